//! The requests that leave the stack alone: `Spawn`, `Destroy`, `Forget`, `Emit` and `Quit`.

use bevy_ecs::prelude::*;
use segue_format::{Address, Cause, FileName, Noun, SceneName};

use super::announce::send;
use super::{Action, Emitted, Failure, Handle, Stage, Status};
use crate::components::world_position;
use crate::directory::Directory;
use crate::load::Loader;
use crate::persist::{self, Memories};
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
        Action::Destroy(address) => match find(world, address, request) {
            Ok(entity) => spawn::despawn_tree(world, entity),
            Err(failure) => pending_spawn(world, address, request)
                .ok_or(failure)?
                .cancel(),
        },
        Action::Forget {
            scene: None,
            group: None,
        } => {
            return Err(
                Cause::Invalid("Forget names neither a `scene` nor a `group`".into()).into(),
            );
        }
        Action::Forget { scene, group } => {
            scene.iter().try_for_each(|scene| exists(world, scene))?;
            persist::forget(world, scene.as_ref(), group.as_deref());
        }
        Action::Emit(name) => {
            let (name, sender) = (name.clone(), request.asker().map(|asker| asker.entity));
            send(world, Emitted { name, sender });
        }
        Action::Quit => {
            world.resource::<crate::save::Saves>().flush();
            world.resource_mut::<Stage>().quit = true;
        }
        other => unreachable!("the machine carries out {other:?} itself"),
    }
    Ok(Status::Active)
}

/// Only a scene that the game has not met is looked for in the source.
fn exists(world: &World, scene: &SceneName) -> Result<(), Cause> {
    let (shelf, file) = (
        &world.resource::<Loader>().shelf,
        FileName::Scene(scene.clone()),
    );
    let is_known = world.resource::<Memories>().0.contains_key(scene)
        || world.resource::<Directory>().named(scene, None).is_some()
        || shelf.templates.get(&file).is_some();
    match is_known || shelf.has(&file) {
        true => Ok(()),
        false => Err(Cause::unknown_file(&file, [])),
    }
}

/// The entity that an address in a request means. A scene itself is none.
fn find(world: &World, address: &Address, request: &Handle) -> Result<Entity, Failure> {
    let found = world
        .resource::<Directory>()
        .find(world.entities(), address, request.asker());
    let unknown = || Failure::Named(Cause::unknown(Noun::Entity, &address.to_string(), [""; 0]));
    found.filter(|_| !address.id.is_empty()).ok_or_else(unknown)
}

/// The `Spawn` whose entity would be at that address, had it loaded already.
fn pending_spawn<'w>(world: &'w World, address: &Address, request: &Handle) -> Option<&'w Handle> {
    let directory = world.resource::<Directory>();
    let scene = match &address.scene {
        Some(name) => directory.named(name, None)?.entity,
        None => directory.scene_for(request.asker())?,
    };
    world.resource::<Stage>().pending_spawn(scene, &address.id)
}
