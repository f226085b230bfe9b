//! For an engine that has a frame and a renderer of its own, such as full Bevy.
//!
//! Such a host inserts a [`Host`], calls [`begin_frame`] before its own updates, and runs the
//! [`Frame`](crate::Frame) schedule after them. It draws the entities itself, as
//! [`draw::layout`](crate::draw::layout) arranges them.

use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Vec2};

use crate::clock::{self, FrameTime};
pub use crate::components::Settle;

/// What the engine decides in the runtime's place.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Host {
    /// How long this frame lasts for the game, which may be slowed down or paused, before each
    /// scene's own scale. Overlays and transitions run on real time.
    pub game_seconds: f32,
    /// From the world to the screen, if the game looks through a camera that no scene moves.
    pub view: Option<Affine2>,
    /// The size of the screen whose edges entities are pinned to, if that is not the project's.
    pub screen: Option<Vec2>,
}

/// Tells the game's new entities, which join a scene, from the engine's windows and devices.
/// Without this resource they all join one.
#[derive(Resource, Clone, Copy)]
pub struct Adopts(pub fn(EntityRef) -> bool);

/// Marks a child that the engine has added only to show its parent. It is sorted with the parent,
/// and is not handed to another world.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Derived;

/// Starts a frame that lasts `seconds` of real time: requests take effect, and scenes come and go.
pub fn begin_frame(world: &mut World, seconds: f32) {
    FrameTime::set(world, seconds);
    crate::stage::run_requests(world);
}

/// Runs this frame's [`FixedStep`](crate::FixedStep)s now, and not in the `Frame` schedule.
pub fn fixed_steps(world: &mut World) {
    clock::fixed_steps(world);
}

/// The scene whose [`Clock`](crate::Clock) is the game's: the main one of the highest level that is
/// neither an overlay nor a loading screen.
pub fn game_scene(world: &World) -> Option<Entity> {
    clock::game_scene(world)
}
