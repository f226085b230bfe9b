//! Foresees which rooms will be in range when a scene is entered, so that they load with it.
//!
//! It may name too many. Which of them are spawned is decided from the live entities.

use std::sync::Arc;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_math::Vec2;
use bevy_transform::components::{GlobalTransform, Transform};
use segue_format::{Address, SceneName};

use super::rooms::distance;
use crate::components::{Placement, StreamAnchor, Streamed, world_position};
use crate::directory::Directory;
use crate::load::{Ready, Template};
use crate::persist::SceneMemory;
use crate::scene::Owner;
use crate::types::Types;

#[derive(Default)]
pub(crate) struct Outlook {
    /// Where the travelers will be put.
    pub at: Option<Address>,
    /// How far the scene will be moved.
    pub offset: Vec2,
    /// The position and the radius of each anchor that may come along.
    pub anchors: Vec<(Vec2, f32)>,
    /// What will be put back into the scene.
    pub memory: Arc<SceneMemory>,
}

impl Outlook {
    /// Those that are kept, or else all.
    pub fn live_anchors(world: &mut World, only_kept: bool) -> Vec<(Vec2, f32)> {
        let all = |anchors: Query<(Entity, &StreamAnchor), Allow<Disabled>>| {
            Vec::from_iter(
                anchors
                    .iter()
                    .map(|(entity, anchor)| (entity, anchor.radius)),
            )
        };
        let anchors = world
            .run_system_cached(all)
            .expect("a query is always valid");
        let keeper = Owner(world.resource::<Directory>().keeper);
        anchors
            .into_iter()
            .filter(|&(anchor, _)| !only_kept || world.get(anchor) == Some(&keeper))
            .map(|(anchor, radius)| (world_position(world, anchor), radius))
            .collect()
    }

    /// The room that `at` names, with its corner, if one of these scenes streams it.
    pub fn room_of_arrival(&self, scenes: &[Ready], types: &Types) -> Option<(SceneName, Vec2)> {
        let wanted = self
            .at
            .as_ref()?
            .scene
            .as_ref()
            .filter(|&name| scenes.iter().all(|ready| ready.name != *name))?;
        let (ready, index, _) =
            each::<Streamed>(scenes, types).find(|(.., room)| room.scene == *wanted)?;
        Some((wanted.clone(), self.position(ready, index, types)))
    }

    pub fn rooms_in_range(
        &self,
        scenes: &[Ready],
        types: &Types,
    ) -> impl Iterator<Item = SceneName> + use<> {
        let mut rooms = each::<Streamed>(scenes, types).peekable();
        let anchors = rooms
            .peek()
            .map(|_| self.all_anchors(scenes, types))
            .unwrap_or_default();
        let in_range = rooms.filter(|&(ready, index, room)| {
            let area = room.area(self.position(ready, index, types));
            anchors
                .iter()
                .any(|&(position, radius)| distance(position, area) <= radius.max(0.0))
        });
        Vec::from_iter(in_range.map(|(.., room)| room.scene.clone())).into_iter()
    }

    /// An anchor may be on a camera, or under a traveler. So with an `at`, each is looked for there too.
    fn all_anchors(&self, scenes: &[Ready], types: &Types) -> Vec<(Vec2, f32)> {
        let written = each::<StreamAnchor>(scenes, types)
            .map(|(ready, index, anchor)| (self.position(ready, index, types), anchor.radius));
        let mut anchors: Vec<_> = written.chain(self.anchors.iter().copied()).collect();
        let widest = anchors
            .iter()
            .map(|&(_, radius)| radius)
            .fold(0.0, f32::max);
        let destination = self.at.as_ref().and_then(|at| {
            let ready = scenes
                .iter()
                .find(|ready| at.scene.as_ref().is_none_or(|scene| *scene == ready.name))?;
            Some(self.position(
                ready,
                ready.template.resolved.nodes().get_index_of(&at.id)?,
                types,
            ))
        });
        let followed =
            each::<crate::components::Camera>(scenes, types).filter_map(|(ready, _, camera)| {
                Some(
                    self.position(
                        ready,
                        ready
                            .template
                            .resolved
                            .nodes()
                            .get_index_of(&camera.follow.id)?,
                        types,
                    ),
                )
            });
        anchors.extend(
            destination
                .into_iter()
                .chain(followed)
                .map(|position| (position, widest)),
        );
        anchors
    }

    /// Where an entity of a file will be in the world.
    fn position(&self, ready: &Ready, index: usize, types: &Types) -> Vec2 {
        let template = &ready.template;
        let locals = template
            .resolved
            .lineage(index)
            .map(|index| self.transform(template, index, types));
        let global = locals.fold(GlobalTransform::IDENTITY, |inner, outer| {
            GlobalTransform::from(outer) * inner
        });
        global.translation().truncate() + ready.room.unwrap_or(self.offset)
    }

    fn transform(&self, template: &Template, index: usize, types: &Types) -> Transform {
        let id = &template.resolved.nodes().keys()[index];
        let memory = template
            .family
            .is_remembered(index)
            .then(|| self.memory.entities.iter().find(|memory| memory.id == *id));
        let changed = memory.flatten().map(|memory| {
            memory
                .changes
                .apply(types, template.parts(index as u32), drop)
        });
        let placement = changed
            .iter()
            .flatten()
            .find_map(|part| part.downcast_ref::<Placement>());
        placement
            .or(template.component(index))
            .map(Transform::from)
            .unwrap_or_default()
    }
}

fn each<'a, T: bevy_reflect::Reflect + bevy_reflect::TypePath>(
    scenes: &'a [Ready],
    types: &'a Types,
) -> impl Iterator<Item = (&'a Ready, usize, &'a T)> {
    scenes.iter().flat_map(|ready| {
        ready
            .template
            .each(types)
            .map(move |(index, component)| (ready, index, component))
    })
}
