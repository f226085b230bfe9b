//! One frame of the game.

use bevy_ecs::message::Messages;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;

use crate::clock::FrameTime;
use crate::host::Host;
use crate::input::Input;
use crate::stage::{Emitted, SceneEvent, run_requests};

/// The schedule that [`frame`] runs.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame;

/// The parts of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Requests take effect: scenes come and go.
    Requests,
    /// Things move and act.
    Update,
    /// Global transforms, cameras and triggers catch up with what moved.
    Late,
}

pub(crate) fn install(world: &mut World) {
    world.init_resource::<FrameTime>();
    world.init_resource::<Messages<SceneEvent>>();
    world.init_resource::<Messages<Emitted>>();
    let mut schedules = world.get_resource_or_init::<Schedules>();
    schedules.configure_sets(Frame, (Phase::Requests, Phase::Update, Phase::Late).chain());
    schedules.add_systems(
        Frame,
        (
            run_requests
                .run_if(not(resource_exists::<Host>))
                .in_set(Phase::Requests),
            Input::end_frame.after(Phase::Late),
        ),
    );
}

/// Runs one frame that lasts `seconds`.
///
/// This also ages the runtime's messages and clears the world's change trackers, as a Bevy `App`
/// would once a frame.
pub fn frame(world: &mut World, seconds: f32) {
    world.resource_mut::<FrameTime>().0 = seconds.max(0.0);
    world.resource_mut::<Messages<SceneEvent>>().update();
    world.resource_mut::<Messages<Emitted>>().update();
    world.run_schedule(Frame);
    world.clear_trackers();
}
