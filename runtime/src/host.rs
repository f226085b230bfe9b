//! For an engine that has a frame and a renderer of its own, such as full Bevy.
//!
//! Such a host inserts a [`Host`], calls [`begin_frame`] before its own updates, and runs the
//! [`Frame`](crate::Frame) schedule after them. It draws the entities itself, as
//! [`draw::layout`](crate::draw::layout) arranges them.

use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Vec2};

use crate::clock::FrameTime;
pub use crate::components::Settle;

/// What the engine decides in the runtime's place.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Host {
    /// How long this frame lasts for the game, which may be slowed down or paused. Overlays and
    /// transitions run on real time.
    pub game_seconds: f32,
    /// From the world to the screen, if the game looks through a camera that no scene moves.
    pub view: Option<Affine2>,
    /// The size of the screen whose edges entities are pinned to, if that is not the project's.
    pub screen: Option<Vec2>,
}

/// Starts a frame that lasts `seconds` of real time: requests take effect, and scenes come and go.
pub fn begin_frame(world: &mut World, seconds: f32) {
    world.resource_mut::<FrameTime>().0 = seconds.max(0.0);
    crate::stage::run_requests(world);
}
