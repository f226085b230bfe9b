//! `persist: Remember`: what changed in an entity is put back when its scene returns.
//!
//! Only differences from the file are held, field by field, so that an edit of the file still
//! reaches whatever the player left alone.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use foldhash::HashMap;
use segue_format::{Cause, EntityId, Persist, SceneName, Value};

use crate::directory::{Directory, Listing, Slot};
use crate::live;
use crate::load::{Loader, Part};
use crate::scene::{Id, Owner};
use crate::types::Types;

/// What is remembered of the scenes that have been left.
#[derive(Resource, Default)]
pub(crate) struct Memories(HashMap<SceneName, Vec<(EntityId, Memory)>>);

#[derive(Clone)]
enum Memory {
    Destroyed,
    Changed(Changes),
}

#[derive(Clone, Default, PartialEq)]
struct Changes {
    /// To be laid over the file's components. A root's position is without its scene's offset.
    merged: Vec<Value>,
    removed: Vec<String>,
    /// Its new parent, or none, if that is not the file's.
    parent: Option<Option<EntityId>>,
}

/// Notes what has changed in a scene that is about to be unloaded.
pub(crate) fn record(world: &mut World, scene: Entity) {
    let Some(listing) = world.resource::<Directory>().of(scene) else {
        return;
    };
    let types = &world.resource::<Loader>().shelf.types;
    let memory = |(index, id, entity): (usize, &EntityId, Entity)| match world.get(entity) {
        Some(&Owner(owner)) if owner == scene => {
            let changes = changes(world, types, listing, index, entity);
            (changes != Changes::default()).then(|| (id.clone(), Memory::Changed(changes)))
        }
        _ => Some((id.clone(), Memory::Destroyed)),
    };
    let (name, memories) = (
        listing.name.clone(),
        remembered(listing).filter_map(memory).collect(),
    );
    world.resource_mut::<Memories>().0.insert(name, memories);
}

/// Puts back what is remembered of a scene that has just been spawned. Returns what no longer fits.
pub(crate) fn restore(world: &mut World, scene: Entity) -> Vec<Cause> {
    let Some(listing) = world.resource::<Directory>().of(scene) else {
        return Vec::new();
    };
    let Some(memories) = world
        .resource::<Memories>()
        .0
        .get(&listing.name)
        .filter(|all| !all.is_empty())
    else {
        return Vec::new();
    };
    let flagged: HashMap<_, _> = remembered(listing)
        .map(|(_, id, entity)| (id, entity))
        .collect();
    let find = |id: &EntityId| {
        world
            .resource::<Directory>()
            .at_slot(listing, listing.template.resolved.nodes().get_index_of(id)?)
    };
    let (mut changed, mut destroyed) = (Vec::new(), Vec::new());
    for (entity, memory) in memories
        .iter()
        .filter_map(|(id, memory)| Some((*flagged.get(id)?, memory)))
    {
        match memory {
            Memory::Changed(changes) => {
                let parent = changes
                    .parent
                    .as_ref()
                    .map(|parent| parent.as_ref().and_then(find));
                changed.push((entity, changes.clone(), parent));
            }
            Memory::Destroyed => destroyed.push(entity),
        }
    }

    let offset = listing.offset;
    let mut misfits = Vec::new();
    for (entity, changes, parent) in changed {
        shift_if_root(world, entity, -offset);
        match parent {
            Some(Some(parent)) => _ = world.entity_mut(entity).insert(ChildOf(parent)),
            Some(None) => _ = world.entity_mut(entity).remove::<ChildOf>(),
            None => {}
        }
        changes
            .removed
            .iter()
            .for_each(|name| live::remove(world, entity, name));
        let errors = changes
            .merged
            .iter()
            .filter_map(|over| live::merge(world, entity, over).err());
        misfits.extend(errors.map(|error| error.cause().clone()));
        shift_if_root(world, entity, offset);
    }
    // Last, so that what was moved out from under a destroyed parent does not go with it.
    destroyed
        .into_iter()
        .rev()
        .for_each(|entity| crate::spawn::despawn_tree(world, entity));
    misfits
}

/// The scene's own entities that are flagged, or lie under one that is.
fn remembered(listing: &Listing) -> impl Iterator<Item = (usize, &EntityId, Entity)> {
    let resolved = &listing.template.resolved;
    let flagged = resolved.at_or_under(|_, node| node.persist == Some(Persist::Remember));
    let entities = resolved.nodes().keys().zip(&listing.slots).enumerate();
    entities.filter_map(move |(index, (id, slot))| match slot {
        &Slot::Own(entity) if flagged[index] => Some((index, id, entity)),
        _ => None,
    })
}

fn changes(
    world: &World,
    types: &Types,
    listing: &Listing,
    index: usize,
    entity: Entity,
) -> Changes {
    let nodes = listing.template.resolved.nodes();
    let parent = world
        .get::<ChildOf>(entity)
        .map(|parent| world.get::<Id>(parent.parent()).map(|id| &id.0));
    let authored_parent = nodes[index]
        .parent
        .and_then(|parent| nodes.get_index(parent as usize))
        .map(|(id, _)| id);
    let mut authored: Vec<_> = listing
        .template
        .parts(index as u32)
        .filter_map(|part| as_spawned(part, types))
        .collect();
    if authored
        .iter()
        .all(|value| value.name() != Some("Transform"))
    {
        authored.push(types.encode_placement(&Transform::IDENTITY));
    }
    let is_authored = |name| authored.iter().any(|value| value.name() == Some(name));
    let mut present = live::components_where(world, entity, |ty| ty.saved || is_authored(ty.name));
    if let Some(mut transform) = world
        .get::<Transform>(entity)
        .copied()
        .filter(|_| parent.is_none())
    {
        transform.translation -= listing.offset.extend(0.0);
        present.retain(|value| value.name() != Some("Transform"));
        present.push(types.encode_placement(&transform));
    }
    let twin = |value: &Value, others: &'_ [Value]| {
        others.iter().position(|other| other.name() == value.name())
    };
    let difference = |value: &Value| match twin(value, &authored) {
        Some(twin) => value.difference_from(&authored[twin]),
        None => Some(value.clone()),
    };
    let removed = authored
        .iter()
        .filter(|value| twin(value, &present).is_none());
    Changes {
        merged: present.iter().filter_map(difference).collect(),
        removed: removed.filter_map(Value::name).map(str::to_owned).collect(),
        parent: (parent.flatten() != authored_parent).then(|| parent.flatten().cloned()),
    }
}

/// A component of the file as a live entity would show it.
fn as_spawned(part: &Part, types: &Types) -> Option<Value> {
    match part {
        Part::Typed(ty, value) => Some(types.encode_as_spawned(*ty, &**value)),
        Part::Data(component) => component.value().map(|data| types.complete(data)),
        Part::Broken => None,
    }
}

fn shift_if_root(world: &mut World, entity: Entity, by: Vec2) {
    if world.get::<ChildOf>(entity).is_none()
        && let Some(mut transform) = world.get_mut::<Transform>(entity)
    {
        transform.translation += by.extend(0.0);
    }
}
