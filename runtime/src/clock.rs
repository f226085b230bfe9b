//! How much time passes for each scene.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use crate::directory::Directory;
use crate::host::Host;
use crate::scene::{Activity, Owner, Scene};

/// The length of this frame in seconds of real time.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct FrameTime(pub f32);

/// Tells a system whether an entity's scene is running, and how much time has passed for it.
///
/// ```
/// # use segue::prelude::*;
/// # use bevy_ecs::prelude::*;
/// # use bevy_transform::components::Transform;
/// fn fall(clocks: Clocks, mut bodies: Query<(&mut Transform, &Owner)>) {
///     for (mut body, &owner) in &mut bodies {
///         body.translation.y -= 90.0 * clocks.delta(owner);
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Clocks<'w, 's> {
    time: Res<'w, FrameTime>,
    host: Option<Res<'w, Host>>,
    directory: Res<'w, Directory>,
    scenes: Query<'w, 's, &'static Scene>,
}

impl Clocks<'_, '_> {
    /// Whether the scene has time and input.
    pub fn is_running(&self, owner: Owner) -> bool {
        self.scenes
            .get(owner.0)
            .is_ok_and(|scene| scene.activity == Activity::Running)
    }

    /// The seconds that this frame lasts for the scene: zero while it is paused.
    pub fn delta(&self, owner: Owner) -> f32 {
        let level = |scene| self.scenes.get(scene).ok().map(Scene::level);
        match &self.host {
            _ if !self.is_running(owner) => 0.0,
            // Kept entities go with the game's level, and never with an overlay.
            Some(host) if level(owner.0) == level(self.directory.keeper) => host.game_seconds,
            _ => self.time.0,
        }
    }
}
