//! Spawns what a request has loaded, and gives it what the request brings: its travelers and its `state`.

use bevy_ecs::prelude::*;
use segue_format::{Address, Cause, Noun, SceneName, Value};

use super::{Action, Arrival, Failure, Handle, Stage};
use crate::components::{self, Streamed, Traveler, world_position};
use crate::directory::Directory;
use crate::load::{Batch, Loader};
use crate::persist::{self, carry};
use crate::scene::{Owner, ancestors};
use crate::spawn::{self, Spot};
use crate::{live, stream};

/// Checks, before the old scene is touched, that the request fits what it loaded.
pub(super) fn validate(world: &World, action: &Action, batch: &Batch) -> Result<(), Failure> {
    let keeper = world.resource::<Directory>().keeper;
    for component in action.state() {
        live::merged(world, keeper, component)
            .map_err(|error| Failure::Named(error.cause().clone()))?;
    }
    let Some(Arrival(at)) = action.at() else {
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

/// Takes what a request carries out of the scenes. One that is not there stays behind, so that a dead
/// pet locks no door.
pub(super) fn pack(world: &mut World, request: &Handle) {
    let directory = world.resource::<Directory>();
    let addresses = request
        .action()
        .carry()
        .iter()
        .filter(|address| !address.id.is_empty());
    let mut carried: Vec<_> = addresses
        .filter_map(|address| directory.find(world.entities(), address, request.asker()))
        .collect();
    if matches!(request.action(), Action::Go(_) | Action::Reload { .. }) {
        carried.extend(
            directory
                .top_main()
                .into_iter()
                .flat_map(|main| carry::would_be_stranded(world, main.level)),
        );
    }
    let above = directory.top_main().map(|main| main.level + 1);
    carry::pack(
        world,
        &carried,
        above.filter(|_| matches!(request.action(), Action::Push(_))),
    );
}

/// Spawns these of the scenes that a request has loaded.
pub(super) fn spawn(world: &mut World, request: &Handle, scenes: &[SceneName], spot: Spot) {
    let Some(load) = world.resource_mut::<Stage>().into_inner().load_of(request) else {
        return;
    };
    let batch: Batch = scenes
        .iter()
        .filter_map(|scene| load.batch.iter().find(|ready| ready.name == *scene))
        .cloned()
        .collect();
    let mut opened = load.opened.take();
    let types = world.resource::<Loader>().shelf.types.clone();
    let streams = batch
        .iter()
        .any(|ready| ready.template.each::<Streamed>(&types).next().is_some());
    for (index, ready) in batch.into_iter().enumerate() {
        let (spot, state) = match (&mut opened, ready.room) {
            (Some(opened), _) => opened.prepare(world, &ready.name, spot),
            (None, Some(offset)) => (
                Spot {
                    offset,
                    is_streamed: true,
                    ..spot
                },
                Vec::new(),
            ),
            (None, None) if index == 0 => (spot, request.action().state().to_vec()),
            (None, None) => (spot, Vec::new()),
        };
        world.resource_mut::<Stage>().preload_for(&ready.template);
        let scene = spawn::scene(world, ready, spot);
        put_state(world, &state, scene);
    }
    let at = match &mut opened {
        Some(opened) => opened.link(world, spot.level),
        None => request.action().at().map(|at| at.0.clone()),
    };
    if request.action().swaps() {
        enter(world, at, spot.level);
    }
    components::settle(world);
    let stage = world.resource_mut::<Stage>().into_inner();
    stage
        .load_of(request)
        .into_iter()
        .for_each(|load| load.opened = opened.take());
    if streams && stage.levels().len() == spot.level + 1 {
        stream::fill(world);
    }
    persist::announce(world);
}

fn enter(world: &mut World, at: Option<Address>, level: usize) {
    let destination = at
        .and_then(|at| crate::find(world, at))
        .map(|at| world_position(world, at));
    let travelers = arriving_travelers(world, level);
    components::cut_cameras(world, level);
    if let Some(destination) = destination {
        carry::move_travelers(world, &travelers, level, destination);
    }
}

/// Gives `level` the rest of what the `Pop` of the level above it hands back.
pub(super) fn resume(world: &mut World, action: &Action, level: usize) {
    let main = world
        .resource::<Directory>()
        .level(level)
        .next()
        .map(|main| main.entity);
    main.into_iter()
        .for_each(|main| put_state(world, action.state(), main));
    if carry::move_back(world, level) {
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
    arriving.sort_by_cached_key(|&traveler| ancestors(world, traveler).count());
    arriving
}

/// It is noted too, for a save.
fn put_state(world: &mut World, state: &[Value], scene: Entity) {
    for component in state {
        if let Err(error) = live::merge(world, scene, component) {
            super::report(world, error.cause().clone());
        } else if let Some(listing) = world.resource_mut::<Directory>().of_mut(scene) {
            match listing
                .state
                .iter_mut()
                .find(|old| old.name() == component.name())
            {
                Some(old) => old.overlay(component),
                None => listing.state.push(component.clone()),
            }
        }
    }
}
