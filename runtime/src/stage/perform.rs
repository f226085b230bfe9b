//! Does to the world what the machine decides.

use std::sync::Arc;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use segue_format::SceneName;

use super::announce::{self, announce, report};
use super::stack::Loaded;
use super::step::Step;
use super::{Action, Stage, act, arrive, loads, writes};
use crate::adopt::{self, Claim};
use crate::clock::{self, FrameTime};
use crate::directory::Directory;
use crate::hide::set_activity;
use crate::host::Host;
use crate::input::Input;
use crate::load::{self, Batch, Loader};
use crate::persist::carry::{self, Loans};
use crate::persist::{self, Memories};
use crate::reload::Reloads;
use crate::save::Saves;
use crate::scene::{Scene, family};
use crate::stream::{self, Streams};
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
    world.resource::<Loader>().shelf.follow_source();
    loads::poll_all(world);
    writes::poll_all(world);
    perform_steps(world);
    if !world.resource::<Stage>().is_under_overlay() {
        world.resource_mut::<Saves>().played += f64::from(seconds);
    }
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
        world.resource::<Saves>().flush();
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
        if step.needs_whole_scenes() {
            stream::finish(world);
        }
        perform(world, step);
    }
    // Once for them all, as it looks at every entity.
    if has_spawned {
        components::settle(world);
    }
    crate::reload(world);
    stream::run(world);
    adopt::newcomers(world);
    spawn::despawn_leftovers(world);
    let is_busy = world.resource::<Reloads>().is_busy() || world.resource::<Streams>().is_busy();
    let mut stage = world.resource_mut::<Stage>();
    stage.is_busy_aside = is_busy;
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
        Step::Open(request) => loads::open(world, request),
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
        Step::ForgetAll => forget_all(world),
        Step::Restore(request) => loads::restore(world, &request),
        Step::Save(request) => writes::save(world, request),
        Step::Checkpoint(level) => writes::checkpoint(world, level),
        Step::Pack(request) => arrive::pack(world, &request),
        Step::GiveBack(level) => carry::give_back(world, level),
        Step::Spawn {
            request,
            scenes,
            spot,
        } => arrive::spawn(world, &request, &scenes, spot),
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
        persist::record(world, scene);
        adopt::within(world, scene, Claim::Usual, |world| {
            spawn::unload(world, scene)
        });
        world.resource_mut::<Loader>().release_wanted();
    }
}

/// Drops all that a game has gathered, but for what a `Reset` carries.
fn forget_all(world: &mut World) {
    let keeper = world.resource::<Directory>().keeper;
    let survivors = world.resource::<Loans>().survivors();
    let survivors: Vec<_> = survivors.collect();
    survivors
        .iter()
        .for_each(|&root| components::reparent(world, root, None));
    let spared: EntityHashSet = survivors
        .into_iter()
        .flat_map(|root| family(world, root))
        .collect();
    adopt::within(world, keeper, Claim::Usual, |world| {
        spawn::despawn_members(world, keeper, &spared)
    });
    // And what was spawned as those went.
    spawn::despawn_members(world, keeper, &spared);
    let mut loans = world.resource_mut::<Loans>();
    loans.lent.clear();
    loans.moved.clear();
    world.insert_resource(Memories::default());
    Saves::begin_a_game(world);
}
