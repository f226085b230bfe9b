//! Play scripts in a Bevy app.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use segue::Segue;
use segue::script::Program;

use crate::plugin::Unopened;
use crate::{gamepads, input};

/// A game with no window, for a [`Script`](segue::script::Script) or a [`Run`](segue::script::Run)
/// to play with all of its systems running. It holds the function that builds the app.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use segue_bevy::{Headless, prelude::*};
/// # use segue_bevy::segue::{format::TextFile, script::Script};
/// # fn my_game(_: &mut App) {}
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let game = Headless(|app: &mut App| {
///     app.add_plugins((MinimalPlugins, AssetPlugin::default(), SeguePlugin::default(), my_game));
/// });
/// let path = "assets/tests/first_door.play.ron";
/// Script::read(TextFile::new(path, std::fs::read_to_string(path)?))?.play(&game)?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Headless<F>(pub F);

impl<F: Fn(&mut App) + Send + Sync + 'static> Program for Headless<F> {
    fn prepare(&self) -> Result<(World, Segue), String> {
        let mut app = App::new();
        (self.0)(&mut app);
        let unopened = app.world_mut().remove_resource::<Unopened>();
        let unopened = unopened.ok_or("the app has no `SeguePlugin`")?;
        app.finish();
        app.cleanup();
        let mut world = std::mem::take(app.world_mut());
        // A script's frames are as long as it says.
        world
            .resource_mut::<Time<Virtual>>()
            .set_max_delta(Duration::MAX);
        world
            .resource_mut::<Time<Real>>()
            .update_with_duration(Duration::ZERO);
        let segue = unopened
            .open(&mut world)
            .map_err(|problem| problem.to_string())?;
        Ok((world, segue))
    }

    fn frame(&self, world: &mut World, seconds: f32) {
        let length = Duration::try_from_secs_f32(seconds).unwrap_or_default();
        world.insert_resource(TimeUpdateStrategy::ManualDuration(length));
        world.run_schedule(Main);
        world.clear_trackers();
    }

    fn set_key(&self, world: &mut World, key: &str, down: bool) {
        world.write_message_batch(input::event(key, down));
        gamepads::simulate(world, key, down);
    }
}
