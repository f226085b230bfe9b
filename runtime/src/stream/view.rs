//! Which rooms are near the anchors of the level that runs.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use foldhash::HashSet;
use indexmap::IndexMap;
use segue_format::SceneName;

use super::rooms::{Rooms, distance};
use crate::components::{StreamAnchor, Streamed, Visiting, world_position};
use crate::directory::{Directory, Listing};
use crate::scene::{Activity, Members, Owner, Scene};
use crate::stage::{self, EventKind, SceneEvent};

pub(super) struct View {
    pub level: usize,
    /// That level's main scene.
    pub main: Entity,
    /// The rooms that may stay, nearest first.
    pub near: IndexMap<SceneName, Near, foldhash::fast::RandomState>,
}

#[derive(Clone, Copy)]
pub(super) struct Near {
    pub corner: Vec2,
    /// Whether it is near enough to come.
    pub is_due: bool,
}

/// Whether an entity's scene runs. A kept one then goes with the level that does.
fn runs(world: &World, entity: Entity) -> bool {
    let scene = world.get(entity).and_then(|&Owner(scene)| world.get(scene));
    scene.map(Scene::activity) == Some(Activity::Running)
}

fn anchors(world: &mut World) -> Vec<Entity> {
    let all = |anchors: Query<Entity, With<StreamAnchor>>| Vec::from_iter(&anchors);
    let mut anchors = world
        .run_system_cached(all)
        .expect("a query is always valid");
    anchors.retain(|&anchor| runs(world, anchor));
    anchors
}

impl View {
    pub fn of(world: &mut World) -> Option<Self> {
        let anchors = anchors(world);
        let (directory, rooms) = (world.resource::<Directory>(), world.resource::<Rooms>());
        let main = directory.top_main().filter(|main| {
            world.get(main.entity).map(Scene::activity) == Some(Activity::Running)
        })?;
        let mut found = Vec::new();
        for anchor in anchors {
            let (position, (radius, reach)) = (
                world_position(world, anchor),
                world.get::<StreamAnchor>(anchor)?.reach(),
            );
            for (room, area) in rooms
                .near(position, reach)
                .filter(|&(room, _)| runs(world, room))
            {
                let scene = world
                    .get::<Streamed>(room)
                    .map(|streamed| &streamed.scene)
                    .filter(|scene| !scene.is_empty());
                // A room inside itself would run away from its own box.
                let owner = world
                    .get(room)
                    .and_then(|&Owner(owner)| world.get::<Scene>(owner)?.name());
                let scene = scene.filter(|&scene| Some(scene) != owner);
                let distance = distance(position, area);
                let near = Near {
                    corner: area.min,
                    is_due: distance <= radius,
                };
                found.extend(
                    scene
                        .filter(|_| distance <= reach)
                        .map(|scene| (distance, scene, near)),
                );
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)));
        let mut near = IndexMap::<_, Near, _>::default();
        for (_, scene, new) in found {
            near.entry(scene.clone()).or_insert(new).is_due |= new.is_due;
        }
        Some(Self {
            level: main.level,
            main: main.entity,
            near,
        })
    }

    /// A streamed scene that is not near, and came `with` none that stays.
    pub fn next_to_leave(&self, world: &World) -> Option<Entity> {
        let level = || world.resource::<Directory>().level(self.level);
        let (mut staying, mut far): (Vec<_>, Vec<_>) =
            level().partition(|scene| !scene.is_streamed || self.near.contains_key(&scene.name));
        while let Some(scene) = staying.pop() {
            staying.extend(far.extract_if(.., |other| comes_with(other, scene)));
        }
        Some(far.last()?.entity)
    }

    /// Has each loaded room follow its box, with the scenes that came with it.
    pub fn move_rooms(&self, world: &mut World) {
        let streamed = || {
            world
                .resource::<Directory>()
                .level(self.level)
                .filter(|scene| scene.is_streamed)
        };
        let mut moves = Vec::new();
        for room in streamed() {
            if let Some(near) = self
                .near
                .get(&room.name)
                .filter(|near| near.corner != room.offset)
            {
                let companions = streamed().filter(|other| {
                    comes_with(other, room) && !self.near.contains_key(&other.name)
                });
                moves.extend(
                    companions
                        .chain([room])
                        .map(|scene| (scene.entity, near.corner)),
                );
            }
        }
        for (scene, corner) in moves {
            shift(world, scene, corner);
        }
    }
}

fn comes_with(companion: &Listing, scene: &Listing) -> bool {
    scene
        .template
        .header()
        .with
        .iter()
        .any(|name| name.value == companion.name)
}

fn shift(world: &mut World, scene: Entity, offset: Vec2) {
    let Some(listing) = world.resource_mut::<Directory>().into_inner().of_mut(scene) else {
        return;
    };
    let old = std::mem::replace(&mut listing.offset, offset);
    for member in HashSet::from_iter(Members::of(world, scene)) {
        if world.get::<ChildOf>(member).is_none()
            && let Some(mut transform) = world.get_mut::<Transform>(member)
        {
            transform.translation += (offset - old).extend(0.0);
        }
    }
}

/// Announces each room that an anchor has come into.
pub(super) fn announce_entries(world: &mut World) {
    for anchor in anchors(world) {
        let around = world
            .resource::<Rooms>()
            .around(world_position(world, anchor));
        let mut now: Vec<_> = around
            .map(|(room, _)| room)
            .filter(|&room| runs(world, room))
            .collect();
        now.sort();
        let Some(mut visiting) = world.get_mut::<Visiting>(anchor) else {
            continue;
        };
        let before = std::mem::replace(&mut visiting.0, now.clone());
        for room in now.into_iter().filter(|room| !before.contains(room)) {
            if let Some(Streamed { scene, .. }) = world.get(room) {
                let event = SceneEvent {
                    anchor: Some(anchor),
                    ..SceneEvent::new(EventKind::Entered, scene.clone())
                };
                stage::announce(world, event, None);
            }
        }
    }
}
