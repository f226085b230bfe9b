//! The game's resources that saves hold.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use segue_format::Value;

use crate::adopt::Unowned;
use crate::load::Loader;
use crate::persist::{Misfit, Outcome};

fn holder(world: &World, resource: TypeId) -> Option<Entity> {
    world
        .resource_entities()
        .get(world.components().get_valid_id(resource)?)
}

fn put(world: &mut World, resource: TypeId, value: Box<dyn Reflect>) {
    let holder = holder(world, resource).unwrap_or_else(|| world.spawn(Unowned).id());
    crate::spawn::insert(world, holder, value);
}

pub(super) fn capture(world: &World) -> Vec<Value> {
    let types = &world.resource::<Loader>().shelf.types;
    let value = |(ty, resource)| {
        Some(
            types.encode_saved(
                ty,
                types
                    .get(ty)
                    .reflect
                    .as_ref()?
                    .reflect(world.entity(holder(world, resource)?))?,
            ),
        )
    };
    types.resources().filter_map(value).collect()
}

/// Gives the world those that it lacks.
pub(crate) fn init_resources(world: &mut World) {
    let types = world.resource::<Loader>().shelf.types.clone();
    for (ty, resource) in types.resources() {
        if holder(world, resource).is_none() {
            put(world, resource, types.default_of(ty));
        }
    }
}

/// Sets each to its default, with what `saved` has of it laid over that.
pub(crate) fn reset_resources(world: &mut World, saved: &[Value]) {
    let types = world.resource::<Loader>().shelf.types.clone();
    let mut saved = Vec::from_iter(saved);
    let mut misfits = Vec::new();
    let mut skip =
        |name: &str, reason: String| misfits.push(Misfit::new(&"".into(), &name.into(), reason));
    for (ty, resource) in types.resources() {
        let (name, mut value) = (types.get(ty).name, types.default_of(ty));
        for over in saved
            .extract_if(.., |over| over.name() == Some(name))
            .take(1)
        {
            types.overlay_what_fits(ty, over, &mut *value, &mut |reason| skip(name, reason));
        }
        put(world, resource, value);
    }
    for unknown in saved {
        skip(
            unknown.name().unwrap_or_default(),
            "this program saves no such resource".into(),
        );
    }
    world.resource_mut::<Outcome>().misfits.extend(misfits);
}
