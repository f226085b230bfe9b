//! The requests that leave the stack alone: `Spawn`, `Destroy`, `Emit` and `Quit`.

use bevy_ecs::prelude::*;
use segue_format::{Cause, Noun};

use super::announce::send;
use super::{Action, Emitted, Failure, Handle, Stage, Status};
use crate::directory::Directory;
use crate::spawn;

pub(super) fn act(world: &mut World, request: &Handle) -> Result<Status, Failure> {
    match request.action() {
        Action::Spawn { position, id, .. } => {
            let load = world.resource_mut::<Stage>().into_inner().load_of(request);
            let (prefab, scene) = load
                .and_then(|load| load.batch.pop().zip(load.home))
                .ok_or(Failure::EmptyStage)?;
            let Some(root) = spawn::instance(world, prefab, scene, id.clone(), *position)? else {
                return Ok(Status::Cancelled);
            };
            request.set_spawned(root);
        }
        Action::Destroy(address) => {
            let directory = world.resource::<Directory>();
            let found = directory.find(world.entities(), address, request.asker());
            let unknown = || Cause::unknown(Noun::Entity, &address.to_string(), [""; 0]);
            let entity = found.filter(|_| !address.id.is_empty()).ok_or_else(unknown);
            spawn::despawn_tree(world, entity.map_err(Failure::Named)?);
        }
        Action::Emit(name) => {
            let (name, sender) = (name.clone(), request.asker().map(|asker| asker.entity));
            send(world, Emitted { name, sender });
        }
        _ => world.resource_mut::<Stage>().quit = true,
    }
    Ok(Status::Active)
}
