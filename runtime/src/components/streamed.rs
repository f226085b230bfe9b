//! Rooms that come and go with whoever is near them.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use segue_format::SceneName;

/// Streams a scene in here while an anchor is near. The entity's position is that scene's origin,
/// and the lower left corner of its box.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Streamed {
    /// The scene. A level has each scene once, so each room needs its own.
    pub scene: SceneName,
    /// The width and height of the box.
    pub size: Vec2,
}

impl Default for Streamed {
    fn default() -> Self {
        Self {
            scene: SceneName::default(),
            size: Vec2::splat(256.0),
        }
    }
}

impl Streamed {
    /// Its box in the world, for an entity at `corner`. It is neither turned nor scaled.
    pub fn area(&self, corner: Vec2) -> Rect {
        Rect {
            min: corner,
            max: corner + self.size.max(Vec2::ZERO),
        }
    }
}

/// Has the streamed rooms near this entity loaded.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visiting)]
pub struct StreamAnchor {
    /// A room comes when its box is this near.
    #[reflect(@0.0_f32..)]
    pub radius: f32,
    /// It goes only when it is this much farther still, so that pacing at the edge loads nothing.
    #[reflect(@0.0_f32..)]
    pub margin: f32,
}

impl Default for StreamAnchor {
    fn default() -> Self {
        Self {
            radius: 400.0,
            margin: 100.0,
        }
    }
}

impl StreamAnchor {
    /// How near a room has to be to come, and to stay.
    pub(crate) fn reach(&self) -> (f32, f32) {
        let radius = self.radius.max(0.0);
        (radius, radius + self.margin.max(0.0))
    }
}

/// The rooms whose boxes an anchor is in.
#[derive(Component, Default)]
pub(crate) struct Visiting(pub Vec<Entity>);
