//! The requests that leave the stack alone: `Spawn`, `Destroy`, `Emit` and `Quit`.

use bevy_ecs::prelude::*;
use segue_format::{Address, Cause, Noun};

use super::announce::send;
use super::{Action, Emitted, Failure, Handle, Stage, Status};
use crate::components::world_position;
use crate::directory::Directory;
use crate::spawn;

pub(super) fn act(world: &mut World, request: &Handle) -> Result<Status, Failure> {
    match request.action() {
        Action::Spawn {
            position, from, id, ..
        } => {
            let origin = (!from.is_empty())
                .then(|| find(world, from, request))
                .transpose()?;
            let origin = origin.map(|entity| world_position(world, entity));
            let load = world.resource_mut::<Stage>().into_inner().load_of(request);
            let (prefab, scene) = load
                .and_then(|load| load.batch.pop().zip(load.home))
                .ok_or(Failure::EmptyStage)?;
            let Some(root) = spawn::instance(world, prefab, scene, id.clone(), origin, *position)?
            else {
                return Ok(Status::Cancelled);
            };
            request.set_spawned(root);
        }
        Action::Destroy(address) => spawn::despawn_tree(world, find(world, address, request)?),
        Action::Emit(name) => {
            let (name, sender) = (name.clone(), request.asker().map(|asker| asker.entity));
            send(world, Emitted { name, sender });
        }
        _ => world.resource_mut::<Stage>().quit = true,
    }
    Ok(Status::Active)
}

/// The entity that an address in a request means. A scene itself is none.
fn find(world: &World, address: &Address, request: &Handle) -> Result<Entity, Failure> {
    let found = world
        .resource::<Directory>()
        .find(world.entities(), address, request.asker());
    let unknown = || Failure::Named(Cause::unknown(Noun::Entity, &address.to_string(), [""; 0]));
    found.filter(|_| !address.id.is_empty()).ok_or_else(unknown)
}
