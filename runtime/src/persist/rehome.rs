//! Keeps an entity's address and origin right when it gets another owner.

use bevy_ecs::prelude::*;
use segue_format::{EntityId, Persist};

use super::carry::is_on_loan;
use super::{Birthplace, Carried, Keep, Origin, Remember};
use crate::directory::{Directory, Slot};
use crate::scene::{Id, Kept, Owner, family, lineage};
use crate::spawn::DespawnLater;

/// Doing it twice is harmless.
pub(crate) fn rehome(world: &mut World, entity: Entity) {
    let Some(&Owner(owner)) = world.get(entity) else {
        return;
    };
    let directory = world.resource::<Directory>();
    let is_kept = owner == directory.keeper;
    let Some(Id(id)) = world.get(entity).cloned() else {
        return rehome_nameless(world, entity, is_kept);
    };
    let is_own = directory
        .of(owner)
        .is_some_and(|listing| listing.own_index(world, entity).is_some());
    if is_own || world.get::<DespawnLater>(entity).is_some() {
        return;
    }
    note_origin(world, entity);
    if is_kept {
        keep(world, entity, id);
    } else {
        settle_in(world, entity, &id, owner);
    }
}

fn rehome_nameless(world: &mut World, entity: Entity, is_kept: bool) {
    let above = world
        .get::<ChildOf>(entity)
        .and_then(|parent| world.get::<Kept>(parent.parent()));
    match above.filter(|_| is_kept).cloned() {
        Some(kept) => _ = world.entity_mut(entity).insert_if_new(kept),
        None if world.get::<Kept>(entity).is_some() && !is_kept => {
            _ = world.entity_mut(entity).remove::<Kept>()
        }
        None => {}
    }
}

/// Makes strays of an entity and all under it, so that its scene's file no longer stands for them.
pub(crate) fn uproot(world: &mut World, root: Entity) {
    for entity in family(world, root) {
        note_origin(world, entity);
        if let Some((Id(id), &Owner(scene))) = world.get(entity).cloned().zip(world.get(entity))
            && let Some(listing) = world.resource_mut::<Directory>().of_mut(scene)
        {
            listing.unbind(&id, entity);
        }
    }
}

/// One that its file has remembered stays so, wherever it goes.
fn note_origin(world: &mut World, entity: Entity) {
    if world.get::<Origin>(entity).is_none()
        && let Some(origin) = Origin::of(world, entity)
    {
        let remember = origin.authored.remember.clone();
        let mut entity = world.entity_mut(entity);
        entity.insert(origin);
        if let Some(remember) = remember {
            entity.insert_if_new(remember);
        }
    }
}

fn keep(world: &mut World, entity: Entity, id: EntityId) {
    let directory = world.resource::<Directory>();
    let source = match world
        .get::<Origin>(entity)
        .map(|origin| &origin.authored.birthplace)
    {
        Some(Birthplace::Scene(name)) => Some(name),
        _ => directory
            .here()
            .and_then(|scene| Some(&directory.of(scene)?.name)),
    };
    let source = source.cloned().unwrap_or_default();
    if world.get::<Keep>(entity).is_some() || directory.living_kept(world.entities(), &id).is_none()
    {
        Directory::bind_kept(world, id, entity);
    }
    world.entity_mut(entity).insert_if_new(Kept { source });
}

fn settle_in(world: &mut World, entity: Entity, id: &EntityId, scene: Entity) {
    if world.entity_mut(entity).take::<Kept>().is_some() {
        let kept = &mut world.resource_mut::<Directory>().into_inner().kept;
        if kept.get(id) == Some(&entity) {
            kept.remove(id);
        }
    }
    let directory = world.resource::<Directory>();
    let is_free = |listing| {
        directory
            .inside(world.entities(), listing, id)
            .is_none_or(|other| other == entity)
    };
    let Some(listing) = directory.of(scene).filter(|&listing| is_free(listing)) else {
        return;
    };
    let birthplace = world
        .get::<Origin>(entity)
        .map(|origin| &origin.authored.birthplace);
    let is_from_here = matches!(birthplace, Some(Birthplace::Scene(name)) if *name == listing.name);
    // As the file's own it would be forgotten if only the game has it stored, or if the file has it kept.

    let is_stored = world.get::<Remember>(entity).is_some()
        || lineage(world, entity).any(|entity| world.get::<Carried>(entity).is_some());
    let (family, resolved) = (&listing.template.family, &listing.template.resolved);
    let loses_nothing = |&index: &usize| {
        (family.is_remembered(index) || !is_stored)
            && resolved
                .lineage(index)
                .all(|above| resolved.nodes()[above].persist != Some(Persist::Keep))
    };
    match listing
        .index_of(id)
        .filter(|_| is_from_here && !is_on_loan(world, entity))
        .filter(loses_nothing)
    {
        Some(index) => {
            if let Some(listing) = world.resource_mut::<Directory>().of_mut(scene) {
                listing.unbind(id, entity);
                listing.slots[index] = Slot::Own(entity);
            }
            world
                .entity_mut(entity)
                .remove::<(Origin, Remember, Carried)>();
        }
        None => Directory::bind(world, scene, id, entity),
    }
}
