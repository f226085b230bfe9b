//! Does to the world what the machine decides.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use segue_format::{Cause, Noun, SceneName};

use super::stack::{Loaded, Step};
use super::{Action, Emitted, EventKind, Failure, Handle, SceneEvent, Stage, Status, arrive};
use crate::clock::FrameTime;
use crate::directory::Directory;
use crate::hide::set_activity;
use crate::host::Host;
use crate::input::Input;
use crate::load::{Batch, Job, Loader};
use crate::remember::{self, Memories};
use crate::scene::Scene;
use crate::{components, draw, spawn};

/// The load of a request that has not ended.
pub(super) struct Load {
    request: Handle,
    job: Job<Result<Batch, Failure>>,
    batch: Batch,
}

/// The first phase of a frame: everything that the requests made so far call for.
pub(crate) fn run_requests(world: &mut World) {
    world.resource_mut::<Directory>().last_frame = world.increment_change_tick();
    let seconds = world.resource::<FrameTime>().0;
    world.resource_mut::<Stage>().machine.begin_frame(seconds);
    (0..world.resource::<Stage>().loads.len()).for_each(|index| poll(world, index));
    // The stage stays in the world between steps, so that observers can make requests.
    while let Some(step) = world.resource_mut::<Stage>().machine.next_step() {
        perform(world, step);
    }
    spawn::despawn_strays(world);
    let mut stage = world.resource_mut::<Stage>();
    stage.loads.retain(|load| !load.request.is_finished());
    let in_transition = stage.curtain().is_some();
    if !stage.curtain().is_some_and(|curtain| curtain.blends()) {
        stage.frozen = None;
    }
    world.resource_mut::<Input>().muted = in_transition;
}

fn perform(world: &mut World, step: Step) {
    match step {
        Step::Load(request, scene) => {
            let job = world.resource::<Loader>().load(scene);
            let loads = &mut world.resource_mut::<Stage>().into_inner().loads;
            loads.push(Load {
                request,
                job,
                batch: Batch::new(),
            });
            let index = loads.len() - 1;
            poll(world, index);
        }
        Step::Validate(request) => {
            let result = arrive::validate(world, request.action(), &Batch::new());
            world
                .resource_mut::<Stage>()
                .machine
                .report(&request, result.map(|()| Loaded::default()));
        }
        // An engine keeps the last picture itself.
        Step::Freeze if world.contains_resource::<Host>() => {}
        Step::Freeze => {
            let picture = draw::visible(world);
            world.resource_mut::<Stage>().frozen = Some(Arc::new(picture));
        }
        Step::Unload { level, scene } => {
            if let Some(listing) = world.resource::<Directory>().named(&scene, Some(level)) {
                let scene = listing.entity;
                remember::record(world, scene);
                spawn::unload(world, scene);
            }
        }
        Step::ForgetAll => {
            spawn::despawn_members(world, world.resource::<Directory>().keeper);
            world.resource_mut::<Stage>().returns.clear();
            world.insert_resource(Memories::default());
        }
        Step::Spawn {
            request,
            level,
            scenes,
        } => spawn_batch(world, &request, level, &scenes),
        Step::Return { request, level } => arrive::resume(world, request.action(), level),
        Step::SetActivity { level, activity } => {
            let scenes: Vec<_> = world
                .resource::<Directory>()
                .level(level)
                .map(|scene| scene.entity)
                .collect();
            scenes
                .into_iter()
                .for_each(|scene| set_activity(world, scene, activity));
        }
        Step::KeepWith { level, activity } => {
            if let Some(mut keeper) = world.get_mut::<Scene>(world.resource::<Directory>().keeper) {
                (keeper.level, keeper.activity) = (level, activity);
            }
        }
        Step::Act(request) => act(world, &request),
        Step::Announce(event) => announce(world, event),
    }
}

/// Tells the machine of a load that has ended.
fn poll(world: &mut World, index: usize) {
    let load = &mut world.resource_mut::<Stage>().into_inner().loads[index];
    let Some(result) = load.job.poll() else {
        return;
    };
    let request = load.request.clone();
    let result =
        result.and_then(|batch| arrive::validate(world, request.action(), &batch).map(|()| batch));
    let stage = world.resource_mut::<Stage>().into_inner();
    let loaded = result.map(|batch| {
        let header = batch[0].1.header();
        let loaded = Loaded {
            scenes: batch.iter().map(|(name, _)| name.clone()).collect(),
            overlay: header.overlay,
            transition: header.transition.as_ref().map(|name| name.value.clone()),
        };
        stage.loads[index].batch = batch;
        loaded
    });
    stage.machine.report(&request, loaded);
}

fn spawn_batch(world: &mut World, request: &Handle, level: usize, scenes: &[SceneName]) {
    let mut stage = world.resource_mut::<Stage>();
    let load = stage.loads.iter_mut().find(|load| load.request == *request);
    let batch = load
        .map(|load| std::mem::take(&mut load.batch))
        .unwrap_or_default();
    let offset = if let Action::Add { offset, .. } = request.action() {
        *offset
    } else {
        Vec2::ZERO
    };
    for (name, template) in batch.into_iter().filter(|(name, _)| scenes.contains(name)) {
        let scene = spawn::spawn(world, name, template, level, offset);
        for misfit in remember::restore(world, scene) {
            report(world, misfit);
        }
    }
    if request.action().swaps() {
        arrive::enter(world, request.action(), level);
    }
    components::settle(world);
}

fn act(world: &mut World, request: &Handle) {
    match request.action() {
        Action::Destroy(address) => {
            let found =
                world
                    .resource::<Directory>()
                    .find(world.entities(), address, request.asker());
            let Some(entity) = found.filter(|_| !address.id.is_empty()) else {
                let cause = Cause::unknown(Noun::Entity, &address.to_string(), [""; 0]);
                request.finish(Status::Failed, Some(Failure::Named(cause.clone())));
                return report(world, cause);
            };
            spawn::despawn_tree(world, entity);
        }
        Action::Emit(name) => {
            let sender = request.asker().map(|asker| asker.entity);
            announce(
                world,
                Emitted {
                    name: name.clone(),
                    sender,
                },
            );
        }
        _ => world.resource_mut::<Stage>().quit = true,
    }
}

/// Announces a failure in the top main scene.
pub(crate) fn report(world: &mut World, cause: Cause) {
    let scene = world
        .resource::<Stage>()
        .machine
        .stack
        .top_scene()
        .cloned()
        .unwrap_or_default();
    announce(
        world,
        SceneEvent {
            kind: EventKind::Failed,
            scene,
            failure: Some(Failure::Named(cause)),
        },
    );
}

fn announce<E: Message + Clone + for<'a> Event<Trigger<'a>: Default>>(world: &mut World, event: E) {
    world.write_message(event.clone());
    world.trigger(event);
    world.flush();
}
