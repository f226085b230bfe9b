//! Each transition's look, as a pure function from its progress to a few triangles.

use bevy_math::Vec2;
use segue_format::{Color, Direction, Effect};

/// A triangle on the screen. Positions and texture coordinates both run from (0, 0) at the top
/// left to (1, 1) at the bottom right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// Its corners.
    pub corners: [Vec2; 3],
    /// The texture's coordinates at those corners.
    pub uv: [Vec2; 3],
    /// Its texture.
    pub fill: Fill,
    /// What the texture is multiplied by.
    pub color: Color,
}

/// What a [`Triangle`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// The stage as it is.
    Live,
    /// The old scene's last picture.
    Frozen,
    /// White.
    Flat,
}

/// The screen at `progress`, back to front. For an effect that covers the screen, progress is how
/// much is covered.
pub fn triangles(effect: &Effect, progress: f32) -> Vec<Triangle> {
    let live = |offset| sheet(Fill::Live, offset, Color::WHITE);
    match *effect {
        Effect::Cut => live(Vec2::ZERO).into(),
        Effect::Fade { color } => [
            live(Vec2::ZERO),
            sheet(Fill::Flat, Vec2::ZERO, color.faded(progress)),
        ]
        .concat(),
        Effect::Slide(direction) => {
            let way = towards(direction);
            [
                sheet(Fill::Frozen, way * progress, Color::WHITE),
                live(way * (progress - 1.0)),
            ]
            .concat()
        }
    }
}

/// A whole screen, moved by `offset`.
pub fn sheet(fill: Fill, offset: Vec2, color: Color) -> [Triangle; 2] {
    [
        [Vec2::ZERO, Vec2::X, Vec2::Y],
        [Vec2::ONE, Vec2::Y, Vec2::X],
    ]
    .map(|uv| Triangle {
        corners: uv.map(|corner| corner + offset),
        uv,
        fill,
        color,
    })
}

fn towards(direction: Direction) -> Vec2 {
    match direction {
        Direction::Left => Vec2::NEG_X,
        Direction::Right => Vec2::X,
        Direction::Up => Vec2::NEG_Y,
        Direction::Down => Vec2::Y,
    }
}
