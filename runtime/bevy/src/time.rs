//! Starts the stage's frame, and has the game's clock follow its scene's.

use bevy::ecs::message::{MessageUpdateSystems, signal_message_update_system};
use bevy::prelude::*;
use bevy::time::{TimeSystems, update_virtual_time};
use bevy::window::PrimaryWindow;
use segue::host::{self, Host};
use segue::{Clocks, Owner, Stage};

pub(crate) fn plugin(app: &mut App) {
    // Bevy drops old messages after a fixed step. Without this, a system that sat out the pause menu
    // would get all of its keys and clicks afterwards.
    let age_messages =
        signal_message_update_system.run_if(|stage: Res<Stage>| stage.is_under_overlay());
    let begin = (
        report_window,
        begin_frame.pipe(scale_of).pipe(follow_stage),
        age_messages,
    )
        .chain();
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

fn report_window(window: Single<&Window, With<PrimaryWindow>>, mut stage: ResMut<Stage>) {
    stage.resize(window.size());
}

/// Returns the game's scene.
fn begin_frame(world: &mut World) -> Option<Entity> {
    host::begin_frame(world, world.resource::<Time<Real>>().delta_secs());
    host::game_scene(world)
}

fn scale_of(In(scene): In<Option<Entity>>, clocks: Clocks) -> f64 {
    scene.map_or(1.0, |scene| clocks.scale(Owner(scene)).into())
}

/// Requests need the frame's length, so they run after the clock has moved. When they pause,
/// resume or scale it, it is moved again from where it stood, and the game loses or gains no frame.
fn follow_stage(
    In(scale): In<f64>,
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
    let (is_stale, speed) = (game.is_paused() != was_paused, game.relative_speed_f64());
    *clock.before.context_mut() = *game.context();
    let mut move_again = |game: &mut Time<Virtual>, scale| {
        *game = clock.before;
        game.set_relative_speed_f64(speed * scale);
        update_virtual_time(&mut time, game, &real);
        game.set_relative_speed_f64(speed);
    };
    if is_stale {
        move_again(&mut game, 1.0);
    }
    host.game_seconds = game.delta_secs();
    if scale != 1.0 {
        move_again(&mut game, scale);
    }
}
