//! Runs the scenes' fixed steps beside Bevy's, and lends Bevy's the rate that a scene has chosen.

use std::time::Duration;

use bevy::prelude::*;
use segue::{Clock, host};

pub(crate) fn plugin(app: &mut App) {
    let around = (
        lend_rate.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        host::fixed_steps.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
    );
    app.add_systems(RunFixedMainLoop, around)
        .add_systems(FixedLast, stop_catching_up.run_if(resource_exists::<Loan>));
}

/// There while the game's scene has a `fixed_hz`.
#[derive(Resource)]
struct Loan {
    games_own: Duration,
    steps_left: u32,
}

fn lend_rate(world: &mut World) {
    let clock = host::game_scene(world).and_then(|scene| world.get::<Clock>(scene));
    let chosen = clock
        .filter(|clock| clock.fixed_hz.is_some())
        .and_then(|clock| {
            let step = Duration::try_from_secs_f64(clock.step()).ok();
            Some((step.filter(|step| !step.is_zero())?, clock.max_steps))
        });
    let games_own = world.remove_resource::<Loan>().map(|loan| loan.games_own);
    let mut time = world.resource_mut::<Time<Fixed>>();
    let games_own = games_own.unwrap_or(time.timestep());
    let step = chosen.map_or(games_own, |(step, _)| step);
    if step != time.timestep() {
        // What was left of a long step would be many short ones.
        time.discard_overstep(Duration::MAX);
        time.set_timestep(step);
    }
    if let Some((_, steps_left)) = chosen {
        world.insert_resource(Loan {
            games_own,
            steps_left,
        });
    }
}

fn stop_catching_up(mut loan: ResMut<Loan>, mut time: ResMut<Time<Fixed>>) {
    loan.steps_left = loan.steps_left.saturating_sub(1);
    if loan.steps_left == 0 {
        let part =
            Duration::from_nanos_u128(time.overstep().as_nanos() % time.timestep().as_nanos());
        let whole_steps = time.overstep() - part;
        time.discard_overstep(whole_steps);
    }
}
