//! Reads and changes a live entity's components by the names and values that files use.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;
use segue_format::{Error, Value};

use crate::components::Placement;
use crate::data::Data;
use crate::load::Loader;
use crate::types::{ComponentIndex, Types};

fn types(world: &World) -> Arc<Types> {
    world.resource::<Loader>().shelf.types.clone()
}

/// An entity's component of this name, with every field written.
pub fn component(world: &World, entity: Entity, name: &str) -> Option<Value> {
    let types = types(world);
    match types.index_of(name) {
        Some(ty) => Some(types.encode(ty, &*typed(world, entity, ty, &types)?)),
        None => Some(types.complete(world.get::<Data>(entity)?.get(name)?)),
    }
}

/// All of an entity's components that a file could name: the registered ones, then its data.
pub fn components(world: &World, entity: Entity) -> Vec<Value> {
    let types = types(world);
    let data = world.get::<Data>(entity).into_iter().flat_map(Data::names);
    types
        .names()
        .chain(data)
        .filter_map(|name| component(world, entity, name))
        .collect()
}

/// Takes the component of this name off an entity, if it is there. A `Transform` stays.
pub fn remove(world: &mut World, entity: Entity, name: &str) {
    let types = types(world);
    let Ok(mut entity) = world.get_entity_mut(entity) else {
        return;
    };
    if let Some(reflect) = types
        .index_of(name)
        .and_then(|ty| types.get(ty).reflect.as_ref())
    {
        reflect.remove(&mut entity);
    } else if let Some(mut data) = entity.get_mut::<Data>() {
        data.remove(name);
    }
}

/// What [`merge`] would make of an entity's component, without changing it.
pub fn merged(world: &World, entity: Entity, over: &Value) -> Result<Value, Error> {
    let (types, name) = (types(world), over.component_name()?);
    let Some(ty) = types.index_of(name) else {
        let mut value = component(world, entity, name).unwrap_or_else(|| over.clone());
        value.overlay(over);
        return Ok(value);
    };
    let mut value = typed(world, entity, ty, &types).unwrap_or_else(|| types.default_of(ty));
    types.overlay(ty, over, &mut *value)?;
    Ok(types.encode_as_spawned(ty, &*value))
}

/// Merges fields into an entity's component, or adds the component. On an error nothing changes.
///
/// # Panics
///
/// If the entity does not exist.
pub fn merge(world: &mut World, entity: Entity, over: &Value) -> Result<(), Error> {
    let types = types(world);
    let Some(ty) = types.index_of(over.component_name()?) else {
        let value = merged(world, entity, over)?;
        world
            .entity_mut(entity)
            .entry::<Data>()
            .or_default()
            .get_mut()
            .set(&value);
        return Ok(());
    };
    let mut value = typed(world, entity, ty, &types).unwrap_or_else(|| types.default_of(ty));
    types.overlay(ty, over, &mut *value)?;
    if let Some(placement) = value.downcast_ref::<Placement>() {
        world.entity_mut(entity).insert(Transform::from(placement));
        return Ok(());
    }
    // In place if it can be, as a copy has lost the fields that reflection does not see.
    let info = world
        .components()
        .get_valid_id(value.as_any().type_id())
        .and_then(|id| world.components().get_info(id));
    let reflect = types
        .get(ty)
        .reflect
        .as_ref()
        .filter(|_| info.is_some_and(|info| info.mutable()));
    match reflect.and_then(|reflect| reflect.reflect_mut(world.entity_mut(entity))) {
        Some(mut live) => types.overlay(ty, over, &mut *live)?,
        None => crate::spawn::insert(world, entity, value),
    }
    Ok(())
}

/// Does to an entity's component what was done to `old` to make `new`. One that it has lost stays away.
pub(crate) fn follow(
    world: &mut World,
    entity: Entity,
    old: &Value,
    new: &Value,
) -> Result<(), Error> {
    let name = new.component_name()?;
    let Some(before) = component(world, entity, name) else {
        return Ok(());
    };
    let mut after = before.clone();
    after.follow(old, new);
    if types(world).index_of(name).is_some() {
        return after
            .difference_from(&before)
            .map_or(Ok(()), |over| merge(world, entity, &over));
    }
    // Not merged, which could take no field away.
    world
        .get_mut::<Data>(entity)
        .into_iter()
        .for_each(|mut data| data.set(&after));
    Ok(())
}

/// How many entities have a component of this name, hidden ones included.
pub fn count(world: &World, name: &str) -> usize {
    let types = types(world);
    let has = |entity: &EntityRef| match types.index_of(name).map(|ty| &types.get(ty).reflect) {
        Some(Some(reflect)) => reflect.contains(*entity),
        Some(None) => entity.contains::<Transform>(),
        None => entity
            .get::<Data>()
            .is_some_and(|data| data.names().any(|found| found == name)),
    };
    world.iter_entities().filter(has).count()
}

/// A copy of a component that has a Rust type.
fn typed(
    world: &World,
    entity: Entity,
    ty: ComponentIndex,
    types: &Types,
) -> Option<Box<dyn Reflect>> {
    let entity = world.get_entity(entity).ok()?;
    match &types.get(ty).reflect {
        Some(reflect) => Some(types.copy(ty, reflect.reflect(entity)?)),
        None => Some(Box::new(Placement::from(entity.get::<Transform>()?))),
    }
}
