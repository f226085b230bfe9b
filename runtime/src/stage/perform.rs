//! Does to the world what the machine decides.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use segue_format::SceneName;

use super::announce::{self, announce, report};
use super::stack::Loaded;
use super::step::Step;
use super::{Action, Handle, Stage, act, arrive, loads};
use crate::adopt::{self, Claim};
use crate::clock::{self, FrameTime};
use crate::directory::Directory;
use crate::hide::set_activity;
use crate::host::Host;
use crate::input::Input;
use crate::load::{self, Batch, Loader};
use crate::remember::{self, Memories};
use crate::scene::Scene;
use crate::spawn::Spot;
use crate::{components, draw, spawn};

/// The first phase of a frame: everything that the requests made so far call for.
pub(crate) fn run_requests(world: &mut World) {
    adopt::newcomers(world);
    world.resource_mut::<Directory>().last_frame = world.increment_change_tick();
    let seconds = world.resource::<FrameTime>().0;
    world.resource_mut::<Stage>().machine.begin_frame(seconds);
    for cause in world.resource_mut::<Loader>().poll_wanted() {
        report(world, cause);
    }
    loads::poll_all(world);
    perform_steps(world);
    announce::resizes(world);
    clock::begin_frame(world);
}

/// Empties the stage at once, outside a frame: every request is cancelled, every scene unloaded
/// with its events and hooks, and all that is kept and remembered dropped.
///
/// Doing it again is harmless, and the stage takes new requests afterwards.
pub fn tear_down(world: &mut World) {
    if world.contains_resource::<Stage>() {
        adopt::newcomers(world);
        world.resource_mut::<Stage>().machine.tear_down();
        perform_steps(world);
        // Those that the scenes made as they went.
        world.resource_mut::<Stage>().machine.queue.abandon();
    }
}

fn perform_steps(world: &mut World) {
    // The stage stays in the world between steps, so that observers can make requests.
    let mut has_spawned = false;
    while let Some(step) = world.resource_mut::<Stage>().machine.next_step() {
        has_spawned |=
            matches!(&step, Step::Act(request) if matches!(request.action(), Action::Spawn { .. }));
        perform(world, step);
    }
    // Once for them all, as it looks at every entity.
    if has_spawned {
        components::settle(world);
    }
    adopt::newcomers(world);
    spawn::despawn_strays(world);
    let mut stage = world.resource_mut::<Stage>();
    if !stage.curtain().is_some_and(|curtain| curtain.blends()) {
        stage.frozen = None;
    }
    world.resource_mut::<Input>().muted = !world.resource::<Stage>().takes_input();
    load::trim(world);
}

fn perform(world: &mut World, step: Step) {
    let keeper = world.resource::<Directory>().keeper;
    match step {
        Step::Load(request, file) => loads::start(world, request, file),
        Step::Release(request) => loads::release(world, &request),
        Step::Validate(request) => {
            let result = arrive::validate(world, request.action(), &Batch::new());
            let machine = &mut world.resource_mut::<Stage>().into_inner().machine;
            machine.report(&request, result.map(|()| Loaded::default()));
        }
        // An engine keeps the last picture itself.
        Step::Freeze if world.contains_resource::<Host>() => {}
        Step::Freeze => {
            let picture = draw::visible(world);
            world.resource_mut::<Stage>().frozen = Some(Arc::new(picture));
        }
        Step::Unload { level, scene } => unload(world, level, &scene),
        Step::ForgetAll => {
            adopt::within(world, keeper, Claim::Usual, |world| {
                spawn::despawn_members(world, keeper)
            });
            // And what was spawned as those went.
            spawn::despawn_members(world, keeper);
            world.resource_mut::<Stage>().returns.clear();
            world.insert_resource(Memories::default());
        }
        Step::Spawn {
            request,
            scenes,
            spot,
        } => spawn_batch(world, &request, &scenes, spot),
        Step::Return { request, level } => arrive::resume(world, request.action(), level),
        Step::SetActivity { level, activity } => {
            let scenes = world.resource::<Directory>().level(level);
            for scene in scenes.map(|scene| scene.entity).collect::<Vec<_>>() {
                set_activity(world, scene, activity);
            }
        }
        Step::KeepWith { level, activity } => {
            set_activity(world, keeper, activity);
            if let Some(mut keeper) = world.get_mut::<Scene>(keeper) {
                keeper.level = level;
            }
        }
        Step::Act(request) => {
            let result = act::act(world, &request);
            adopt::newcomers(world);
            world
                .resource_mut::<Stage>()
                .machine
                .conclude(&request, result);
        }
        Step::Announce(event, level) => announce(world, event, level),
    }
}

fn unload(world: &mut World, level: usize, name: &SceneName) {
    if let Some(listing) = world.resource::<Directory>().named(name, Some(level)) {
        let scene = listing.entity;
        remember::record(world, scene);
        adopt::within(world, scene, Claim::Usual, |world| {
            spawn::unload(world, scene)
        });
        world.resource_mut::<Loader>().release_wanted();
    }
}

fn spawn_batch(world: &mut World, request: &Handle, scenes: &[SceneName], spot: Spot) {
    let stage = world.resource_mut::<Stage>().into_inner();
    let batch = stage
        .load_of(request)
        .map(|load| std::mem::take(&mut load.batch));
    for ready in batch
        .into_iter()
        .flatten()
        .filter(|ready| scenes.contains(&ready.name))
    {
        let mut stage = world.resource_mut::<Stage>();
        for next in &ready.template.header().preload {
            stage.preload(next.value.clone());
        }
        let scene = spawn::scene(world, ready, spot);
        for misfit in remember::restore(world, scene) {
            report(world, misfit);
        }
    }
    if request.action().swaps() {
        arrive::enter(world, request.action(), spot.level);
    }
    components::settle(world);
}
