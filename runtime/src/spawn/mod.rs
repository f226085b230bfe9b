//! Puts a scene's entities into a world, and takes them out again.

mod bundle;
mod despawn;

use std::sync::Arc;

use bevy_ecs::bundle::BundleScratch;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;
use segue_format::{Persist, SceneName};

use self::bundle::Parcel;
pub(crate) use self::despawn::{despawn_members, despawn_strays, despawn_tree, unload};
use crate::components::Placement;
use crate::data::Data;
use crate::directory::{Directory, Listing, Slot};
use crate::load::{Loader, Part, Template};
use crate::scene::{Activity, DrawOrder, Id, Kept, Members, Owner, Scene};
use crate::types::Types;

/// Spawns a scene into `level`, moved by `offset`, and returns the entity that stands for it.
pub(crate) fn spawn(
    world: &mut World,
    name: SceneName,
    template: Arc<Template>,
    level: usize,
    offset: Vec2,
) -> Entity {
    let types = world.resource::<Loader>().shelf.types.clone();
    let count = template.resolved.nodes().len();
    let mut scratch = BundleScratch::default();
    let mut parcel = Parcel::new(world, &mut scratch);
    parcel.push(Name::new(name.to_string()));
    parcel.push(Scene {
        name: Some(name.clone()),
        level,
        activity: Activity::Running,
    });
    parcel.push(Members::spawning(count));
    push_parts(&mut parcel, &types, template.state());
    let scene = parcel.deliver(None);

    let mut directory = world.resource_mut::<Directory>();
    let (keeper, first_order) = (directory.keeper, directory.spawned);
    directory.spawned += count as u64;
    // Listed first, so that an observer of its entities can spawn into it by name.
    let listed = directory.scenes.len();
    directory.scenes.push(Listing {
        entity: scene,
        name: name.clone(),
        level,
        template: template.clone(),
        slots: Vec::new(),
        first_order,
        offset,
    });
    let mut spawner = Spawner {
        template: &template,
        types: &types,
        name: &name,
        scene,
        keeper,
        first_order,
        offset,
        scratch,
        fates: vec![Fate::Skipped; count],
        child_counts: child_counts(&template),
    };
    spawner.stand_aside_for_kept(world);
    for &index in template.resolved.parents_first() {
        spawner.spawn(world, index as usize);
    }
    if let Some(mut members) = world.get_mut::<Members>(scene) {
        members.is_spawning = false;
    }
    let slot = |fate| {
        if let Fate::Own(entity) = fate {
            Slot::Own(entity)
        } else {
            Slot::Kept
        }
    };
    let slots = spawner.fates.into_iter().map(slot).collect();
    world.resource_mut::<Directory>().scenes[listed].slots = slots;
    scene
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

/// Puts one component on an entity, in place of any of its type.
pub(crate) fn insert(world: &mut World, entity: Entity, component: Box<dyn Reflect>) {
    let mut scratch = BundleScratch::default();
    let mut parcel = Parcel::new(world, &mut scratch);
    parcel.push_boxed(component);
    parcel.deliver(Some(entity));
}

/// What became of one of a template's entities.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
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
    types: &'a Types,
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
        let mut transform = push_parts(&mut parcel, self.types, self.template.parts(index as u32));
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
fn push_parts<'a>(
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
