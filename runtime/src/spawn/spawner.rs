//! Spawns a template's entities, each in one insertion.

use bevy_ecs::bundle::BundleScratch;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use segue_format::{Persist, SceneName};

use super::bundle::Parcel;
use crate::components::Placement;
use crate::data::Data;
use crate::directory::Directory;
use crate::load::{Holds, Loader, Part, Shelf, Template};
use crate::scene::{DrawOrder, Id, Kept, Owner};
use crate::types::Types;

/// Spawns them into `scene`, whose name is `name`, with the roots moved by `offset`.
pub(super) fn populate(
    world: &mut World,
    template: &Template,
    name: &SceneName,
    scene: Entity,
    offset: Vec2,
) -> Vec<Fate> {
    let shelf = world.resource::<Loader>().shelf.clone();
    let count = template.resolved.nodes().len();
    let mut directory = world.resource_mut::<Directory>();
    let mut spawner = Spawner {
        template,
        shelf: &shelf,
        name,
        scene,
        keeper: directory.keeper,
        first_order: directory.reserve_orders(count),
        offset,
        scratch: BundleScratch::default(),
        fates: vec![Fate::Skipped; count],
        child_counts: child_counts(template),
    };
    spawner.stand_aside_for_kept(world);
    for &index in template.resolved.parents_first() {
        spawner.spawn(world, index as usize);
    }
    spawner.fates
}

fn child_counts(template: &Template) -> Vec<u32> {
    let mut counts = vec![0; template.resolved.nodes().len()];
    for parent in template
        .resolved
        .nodes()
        .values()
        .filter_map(|node| node.parent)
    {
        counts[parent as usize] += 1;
    }
    counts
}

/// What became of one of a template's entities.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    /// It has not been spawned: not yet, or because a kept entity stands for its parent and has
    /// brought its own children.
    Skipped,
    /// A kept entity of its id is alive already.
    StoodFor(Entity),
    Own(Entity),
    Kept(Entity),
}

struct Spawner<'a> {
    template: &'a Template,
    shelf: &'a Shelf,
    name: &'a SceneName,
    scene: Entity,
    keeper: Entity,
    first_order: u64,
    offset: Vec2,
    scratch: BundleScratch,
    fates: Vec<Fate>,
    child_counts: Vec<u32>,
}

impl Spawner<'_> {
    /// No scene spawns another entity with the id of one that is flagged to be kept.
    fn stand_aside_for_kept(&mut self, world: &mut World) {
        world.resource_scope(|world, mut directory: Mut<Directory>| {
            directory
                .kept
                .retain(|_, entity| world.get(*entity) == Some(&Owner(self.keeper)));
            for (id, &entity) in &directory.kept {
                if world.get::<Kept>(entity).is_some_and(|kept| kept.flagged)
                    && let Some(index) = self.template.resolved.nodes().get_index_of(id)
                {
                    self.fates[index] = Fate::StoodFor(entity);
                }
            }
        });
    }

    fn spawn(&mut self, world: &mut World, index: usize) {
        let resolved = &self.template.resolved;
        let (id, node) = resolved
            .nodes()
            .get_index(index)
            .expect("the index of a node");
        let flagged = node.persist == Some(Persist::Keep);
        let above = node.parent.map(|parent| self.fates[parent as usize]);
        let (parent, kept) = match above {
            _ if self.fates[index] != Fate::Skipped => return,
            Some(Fate::Skipped) => return,
            Some(Fate::Kept(parent) | Fate::StoodFor(parent)) => (Some(parent), true),
            Some(Fate::Own(parent)) => (Some(parent), flagged),
            None => (None, flagged),
        };
        if kept && let Some(&living) = world.resource::<Directory>().kept.get(id) {
            self.fates[index] = Fate::StoodFor(living);
            return;
        } else if matches!(above, Some(Fate::StoodFor(_))) && !flagged {
            return;
        }
        let mut parcel = Parcel::new(world, &mut self.scratch);
        let mut transform = push_parts(
            &mut parcel,
            &self.shelf.types,
            self.template.parts(index as u32),
        );
        match parent {
            Some(parent) => parcel.push(ChildOf(parent)),
            None => transform.translation += self.offset.extend(0.0),
        }
        // Given now, so that the first child does not move its parent to another table.
        if let count @ 1.. = self.child_counts[index] {
            parcel.push(Children::with_capacity(count as usize));
        }
        parcel.push(transform);
        parcel.push(Name::new(resolved.label(index).to_owned()));
        parcel.push(Id(id.clone()));
        parcel.push(DrawOrder(self.first_order + index as u64));
        parcel.push(Owner(if kept { self.keeper } else { self.scene }));
        if kept {
            parcel.push(Kept {
                source: self.name.clone(),
                flagged,
            });
            parcel.push(Holds::of(
                self.template.files_of(index, &self.shelf.types),
                self.shelf,
            ));
        }
        let entity = parcel.deliver(None);
        self.fates[index] = if kept {
            Fate::Kept(entity)
        } else {
            Fate::Own(entity)
        };
        if kept {
            world
                .resource_mut::<Directory>()
                .kept
                .insert(id.clone(), entity);
        }
    }
}

/// Pushes copies of components, except the transform, which is returned.
#[inline]
pub(super) fn push_parts<'a>(
    parcel: &mut Parcel,
    types: &Types,
    parts: impl Iterator<Item = &'a Part>,
) -> Transform {
    let mut transform = Transform::IDENTITY;
    let mut data = Vec::new();
    for part in parts {
        match part {
            Part::Typed(ty, value) => match value.downcast_ref::<Placement>() {
                Some(placement) => transform = placement.into(),
                None => parcel.push_boxed(types.copy(*ty, &**value)),
            },
            Part::Data(component) => data.push((**component).clone()),
            Part::Broken => {}
        }
    }
    if !data.is_empty() {
        parcel.push(Data(data));
    }
    transform
}
