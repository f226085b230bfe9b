//! Starts the stage's frame, and stops the game's clock under an overlay.

use bevy::ecs::message::{MessageUpdateSystems, signal_message_update_system};
use bevy::prelude::*;
use bevy::time::{TimeSystems, update_virtual_time};
use segue::Stage;
use segue::host::{self, Host};

pub(crate) fn plugin(app: &mut App) {
    // Bevy drops old messages after a fixed step. Without this, a system that sat out the pause menu
    // would get all of its keys and clicks afterwards.
    let age_messages =
        signal_message_update_system.run_if(|stage: Res<Stage>| stage.is_under_overlay());
    let begin = (begin_frame, follow_stage, age_messages).chain();
    app.init_resource::<GameClock>().add_systems(
        First,
        (
            note_clock.before(TimeSystems),
            begin.after(TimeSystems).after(MessageUpdateSystems),
        ),
    );
}

#[derive(Resource, Default)]
struct GameClock {
    /// As it stood before this frame's time was added.
    before: Time<Virtual>,
    /// While an overlay holds it: whether the game has paused it too.
    held: Option<bool>,
}

fn note_clock(mut clock: ResMut<GameClock>, time: Res<Time<Virtual>>) {
    clock.before = *time;
}

fn begin_frame(world: &mut World) {
    host::begin_frame(world, world.resource::<Time<Real>>().delta_secs());
}

/// Requests need the frame's length, so they run after the clock has moved. When they pause or
/// resume it, it is moved again from where it stood, and the game loses or gains no frame.
fn follow_stage(
    stage: Res<Stage>,
    mut clock: ResMut<GameClock>,
    (real, mut game, mut time): (Res<Time<Real>>, ResMut<Time<Virtual>>, ResMut<Time>),
    mut host: ResMut<Host>,
) {
    let was_paused = game.is_paused();
    if stage.is_under_overlay() {
        // A game that ends a pause of its own under an overlay is heeded once the overlay has gone.
        clock.held = Some(clock.held.unwrap_or(true) && was_paused);
        game.pause();
    } else if clock.held.take() == Some(false) {
        game.unpause();
    }
    if game.is_paused() != was_paused {
        *clock.before.context_mut() = *game.context();
        *game = clock.before;
        update_virtual_time(&mut time, &mut game, &real);
    }
    host.game_seconds = game.delta_secs();
}
