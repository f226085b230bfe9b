//! The bar of a loading screen.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use segue_format::Color;

use crate::stage::Stage;

/// A bar that fills from the left as the newest load goes on.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Filled)]
pub struct LoadBar {
    /// Its width and height.
    pub size: Vec2,
    /// The colour of the part that is done.
    pub fill: Color,
    /// The colour of the rest.
    pub track: Color,
}

/// How much of a [`LoadBar`] is filled, from 0 to 1.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Filled(pub f32);

impl Default for Filled {
    /// As an editor shows it, where no load goes on.
    fn default() -> Self {
        Self(0.5)
    }
}

impl Default for LoadBar {
    fn default() -> Self {
        Self {
            size: Vec2::new(200.0, 8.0),
            fill: Color::WHITE,
            track: Color([255, 255, 255, 64]),
        }
    }
}

impl LoadBar {
    /// The boxes to draw, back to front.
    pub fn boxes(&self, Filled(fraction): Filled) -> [(Rect, Color); 2] {
        let whole = Rect::from_corners(-self.size / 2.0, self.size / 2.0);
        let done = Rect::from_corners(
            whole.min,
            whole.min + whole.size() * Vec2::new(fraction, 1.0),
        );
        [(whole, self.track), (done, self.fill)]
    }
}

pub(super) fn fill(mut bars: Query<&mut Filled>, stage: Res<Stage>) {
    for mut filled in &mut bars {
        let fraction = stage
            .newest_load()
            .map_or(1.0, |load| load.progress().fraction());
        filled.set_if_neq(Filled(fraction));
    }
}
