//! What a request brings into a scene: its travelers and its `state`.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use segue_format::{Cause, Noun, Value};

use super::{Action, Arrival, Failure, Stage};
use crate::components::{self, Traveler, place_in_world, world_position};
use crate::directory::Directory;
use crate::live;
use crate::load::Batch;
use crate::scene::Owner;

/// Where a traveler stood before `at` moved it into a pushed level.
pub(super) struct Return {
    level: usize,
    traveler: Entity,
    position: Vec2,
}

/// Checks, before the old scene is touched, that the request fits what it loaded.
pub(super) fn validate(world: &World, action: &Action, batch: &Batch) -> Result<(), Failure> {
    let keeper = world.resource::<Directory>().keeper;
    for component in action.state() {
        live::merged(world, keeper, component)
            .map_err(|error| Failure::Named(error.cause().clone()))?;
    }
    let Some(Arrival(at)) = action.entry().and_then(|entry| entry.at.as_ref()) else {
        return Ok(());
    };
    let scene = batch
        .iter()
        .find(|ready| at.scene.as_ref().is_none_or(|scene| *scene == ready.name));
    match scene.map(|ready| ready.template.resolved.nodes()) {
        Some(nodes) if nodes.contains_key(&at.id) => Ok(()),
        nodes => {
            let known = nodes.into_iter().flat_map(|nodes| nodes.keys());
            Err(Failure::Named(Cause::unknown(
                Noun::Entity,
                &at.to_string(),
                known,
            )))
        }
    }
}

/// Finishes the entry into `level`, whose scenes have just been spawned.
pub(super) fn enter(world: &mut World, action: &Action, level: usize) {
    put_state(world, action.state(), level);
    let at = action.entry().and_then(|entry| entry.at.as_ref());
    let destination = at
        .and_then(|at| crate::find(world, at.0.clone()))
        .map(|at| world_position(world, at));
    let travelers = arriving_travelers(world, level);
    components::cut_cameras(world, level);
    let Some(destination) = destination else {
        return;
    };
    let stood = |&traveler: &Entity| Return {
        level,
        traveler,
        position: world_position(world, traveler),
    };
    let mut new: Vec<_> = travelers.iter().filter(|_| level > 0).map(stood).collect();
    let returns = &mut world.resource_mut::<Stage>().into_inner().returns;
    new.retain(|new| {
        !returns
            .iter()
            .any(|old| (old.level, old.traveler) == (level, new.traveler))
    });
    returns.append(&mut new);
    travelers
        .into_iter()
        .for_each(|traveler| place_in_world(world, traveler, destination));
}

/// Gives `level` what the `Pop` of the level above it hands back.
pub(super) fn resume(world: &mut World, action: &Action, level: usize) {
    put_state(world, action.state(), level);
    let returns = &mut world.resource_mut::<Stage>().into_inner().returns;
    for back in returns
        .extract_if(.., |back| back.level > level)
        .collect::<Vec<_>>()
    {
        place_in_world(world, back.traveler, back.position);
        components::cut_cameras(world, level);
    }
    arriving_travelers(world, level);
    components::settle(world);
}

/// The travelers that are kept or in `level`, each marked as having been put where it is. Parents
/// come first, since placing one moves its children.
fn arriving_travelers(world: &mut World, level: usize) -> Vec<Entity> {
    let directory = world.resource::<Directory>();
    let owners: Vec<_> = directory
        .level(level)
        .map(|scene| scene.entity)
        .chain([directory.keeper])
        .collect();
    let mut travelers = world.query::<(Entity, &Owner, &mut Traveler)>();
    let arriving = travelers
        .iter_mut(world)
        .filter(|(_, owner, _)| owners.contains(&owner.0));
    let mark = |(entity, _, mut traveler): (_, _, Mut<Traveler>)| {
        traveler.set_changed();
        entity
    };
    let mut arriving: Vec<_> = arriving.map(mark).collect();
    let parent = |&child: &Entity| Some(world.get::<ChildOf>(child)?.parent());
    arriving.sort_by_cached_key(|&traveler| std::iter::successors(Some(traveler), parent).count());
    arriving
}

fn put_state(world: &mut World, state: &[Value], level: usize) {
    let Some(scene) = world
        .resource::<Directory>()
        .level(level)
        .next()
        .map(|scene| scene.entity)
    else {
        return;
    };
    for component in state {
        if let Err(error) = live::merge(world, scene, component) {
            super::report(world, error.cause().clone());
        }
    }
}
