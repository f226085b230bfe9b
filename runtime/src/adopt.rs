//! Gives what the game spawns to a scene, with no bookkeeping by the game.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{Allow, Spawned};
use bevy_ecs::resource::IsResource;
use bevy_ecs::system::SystemIdMarker;
use bevy_ecs::world::DeferredWorld;

use crate::directory::Directory;
use crate::hide::set_hidden;
use crate::host::Adopts;
use crate::persist;
use crate::scene::{InScene, Owner, Scene};

/// Keeps an entity, and all under it, out of every scene. It is then never paused, hidden or
/// despawned by the stage, and is not in the draw list.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(on_add = leave_scene)]
pub struct Unowned;

fn leave_scene(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world
        .commands()
        .queue(move |world: &mut World| disown(world, entity));
}

/// Takes an entity, and all under it, out of its scene.
pub(crate) fn disown(world: &mut World, root: Entity) {
    let mut open = vec![root];
    while let Some(entity) = open.pop() {
        if let Ok(mut owned) = world.get_entity_mut(entity)
            && owned.take::<Owner>().is_some()
        {
            open.extend(owned.get::<Children>().into_iter().flatten());
            set_hidden(world, entity, false);
        }
    }
}

/// Which of the new entities a scene takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Claim {
    /// No observers, and only what the host [`Adopts`].
    Usual,
    /// All, since the scene's own systems have spawned them.
    All,
}

/// Gives what has been spawned since the last time to the scene that is here. With none on stage,
/// those entities stay the program's own.
pub(crate) fn newcomers(world: &mut World) {
    adopt(world, Claim::Usual);
}

/// Does some work as `scene`, which gets what that spawns.
pub(crate) fn within<T>(
    world: &mut World,
    scene: Entity,
    claim: Claim,
    work: impl FnOnce(&mut World) -> T,
) -> T {
    let outer = world.resource_mut::<Directory>().current.replace(scene);
    let result = work(world);
    world.flush();
    adopt(world, claim);
    world.resource_mut::<Directory>().current = outer;
    result
}

type Free = (
    Without<Owner>,
    Without<ChildOf>,
    Without<InScene>,
    Without<Unowned>,
    Allow<Disabled>,
);
type NotMachinery = (Without<Scene>, Without<IsResource>, Without<SystemIdMarker>);

fn adopt(world: &mut World, claim: Claim) {
    persist::enrol(world);
    let spawned = |new: Query<Entity, (Spawned, Free, NotMachinery)>| Vec::from_iter(&new);
    let mut new = world
        .run_system_cached(spawned)
        .expect("a query is always valid");
    let Some(scene) = world.resource::<Directory>().here() else {
        return;
    };
    let adopts = world
        .get_resource::<Adopts>()
        .filter(|_| claim == Claim::Usual);
    new.retain(|&entity| match world.get::<Observer>(entity) {
        // One that watches entities goes with those.
        Some(observer) => claim == Claim::All && observer.descriptor().entities().is_empty(),
        None => adopts.is_none_or(|adopts| adopts.0(world.entity(entity))),
    });
    for entity in new {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.insert(Owner(scene));
        }
    }
}
