//! One frame of the game.

use bevy_ecs::message::Messages;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;

use crate::clock::{self, FrameTime, Tempo};
use crate::host::Host;
use crate::input::Input;
use crate::persist::Restored;
use crate::stage::{Emitted, SceneEvent, run_requests};
use crate::{adopt, components, scope, spawn};

/// The schedule that [`frame`] runs.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame;

/// The parts of a frame, in order. The [`FixedStep`](crate::FixedStep)s come between the first two.
///
/// Each is a set in the [`Frame`] schedule, and [`of`](Self::of) gives one scene's own part in it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Requests take effect: scenes come and go.
    Requests,
    /// Things move and act.
    Update,
    /// Global transforms, cameras and triggers catch up with what moved.
    Late,
    /// What is marked [`DespawnLater`](crate::DespawnLater) goes, once this phase's systems have run.
    Despawn,
    /// All is in its place for the picture.
    Draw,
}

pub(crate) fn install(world: &mut World) {
    world.init_resource::<FrameTime>();
    world.init_resource::<Tempo>();
    world.init_resource::<Messages<SceneEvent>>();
    world.init_resource::<Messages<Emitted>>();
    let scoped = |phase| move |world: &mut World| scope::run_phase(world, phase);
    let requests = run_requests.run_if(not(resource_exists::<Host>));
    let mut schedules = world.get_resource_or_init::<Schedules>();
    let phases = (
        (requests, scoped(Phase::Requests))
            .chain()
            .in_set(Phase::Requests),
        clock::fixed_steps
            .after(Phase::Requests)
            .before(Phase::Update),
        scoped(Phase::Update).in_set(Phase::Update),
        adopt::newcomers.after(Phase::Update).before(Phase::Late),
        (components::late, scoped(Phase::Late))
            .chain()
            .in_set(Phase::Late),
        scoped(Phase::Despawn).in_set(Phase::Despawn),
        tidy.after(Phase::Despawn).before(Phase::Draw),
        scoped(Phase::Draw).in_set(Phase::Draw),
        Input::end_frame.after(Phase::Draw),
    );
    schedules.configure_sets(Frame, (Phase::Late, Phase::Despawn).chain());
    schedules.add_systems(Frame, phases);
}

/// Takes in what the late systems have spawned, moved and marked.
fn tidy(world: &mut World) {
    spawn::despawn_marked(world);
    adopt::newcomers(world);
    if components::propagate(world) {
        components::settle(world);
    }
}

/// Runs one frame that lasts `seconds`.
///
/// This also ages the runtime's messages and clears the world's change trackers, as a Bevy `App`
/// would once a frame.
pub fn frame(world: &mut World, seconds: f32) {
    FrameTime::set(world, seconds);
    world.resource_mut::<Messages<SceneEvent>>().update();
    world.resource_mut::<Messages<Emitted>>().update();
    world.resource_mut::<Messages<Restored>>().update();
    world.run_schedule(Frame);
    world.clear_trackers();
}
