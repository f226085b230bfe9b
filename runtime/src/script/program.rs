//! What a script is played on.

use bevy_ecs::world::World;

use crate::input::Input;
use crate::setup::Segue;

/// A game that a script can start and drive. A [`Segue`] is one, with no systems of its own.
pub trait Program: Send + Sync + 'static {
    /// A fresh world, and the runtime that is yet to be installed in it.
    fn prepare(&self) -> Result<(World, Segue), String>;

    /// Runs one frame of this length.
    fn frame(&self, world: &mut World, seconds: f32);

    /// Presses or releases one of the [`KEYS`](segue_format::KEYS), for the next frame.
    fn set_key(&self, world: &mut World, key: &str, down: bool);
}

impl Program for Segue {
    fn prepare(&self) -> Result<(World, Segue), String> {
        Ok((World::new(), self.clone()))
    }

    fn frame(&self, world: &mut World, seconds: f32) {
        crate::frame(world, seconds);
    }

    fn set_key(&self, world: &mut World, key: &str, down: bool) {
        world.resource_mut::<Input>().set(key, down);
    }
}
