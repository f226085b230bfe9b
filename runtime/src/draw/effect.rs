//! Each transition's look, as a pure function from its progress to a few triangles.

use std::f32::consts::TAU;
use std::fmt;
use std::sync::Arc;

use bevy_math::{Rect, Vec2};
use foldhash::HashMap;
use segue_format::{Color, Direction, Effect, Zoom};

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
    /// The old scene's last picture. Only an effect that blends has one.
    Frozen,
    /// White.
    Flat,
}

/// One moment of a transition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// From 0 to 1, with easing: how much is covered, or how far a blend has come.
    pub progress: f32,
    /// For a covering effect that leaves another way than it came. It changes only at full cover.
    pub is_past_swap: bool,
    /// The size of the screen in pixels.
    pub screen: Vec2,
}

/// An effect of the game's own, for `Custom("name")`: a function from a [`Moment`] to the triangles
/// to lay over the stage, back to front. It needs no shader, and so looks the same in every host.
///
/// ```
/// # use bevy_math::Rect;
/// # use segue::{Color, draw::*};
/// let blinds = CustomEffect::covering(|moment| {
///     let slat = |top: f32| Rect::new(0.0, top, 1.0, top + moment.progress / 8.0);
///     (0..8).flat_map(|n| panel(Fill::Flat, slat(n as f32 / 8.0), Color::BLACK)).collect()
/// });
/// # let segue = segue::Segue::new(Default::default(), segue::source::Memory::default());
/// let segue = segue.effect("blinds", blinds);
/// ```
#[derive(Clone)]
pub struct CustomEffect {
    pub(crate) covers: bool,
    paint: Arc<dyn Fn(Moment) -> Vec<Triangle> + Send + Sync>,
}

impl CustomEffect {
    /// One that hides the screen at a progress of 1, as `Fade` does, and swaps there.
    pub fn covering(paint: impl Fn(Moment) -> Vec<Triangle> + Send + Sync + 'static) -> Self {
        Self {
            covers: true,
            paint: Arc::new(paint),
        }
    }

    /// One that swaps at its start, as `Slide` does, and takes the [`Fill::Frozen`] picture away.
    pub fn blending(paint: impl Fn(Moment) -> Vec<Triangle> + Send + Sync + 'static) -> Self {
        Self {
            covers: false,
            ..Self::covering(paint)
        }
    }

    pub(crate) fn triangles(&self, moment: Moment) -> Vec<Triangle> {
        over_live((self.paint)(moment))
    }
}

impl fmt::Debug for CustomEffect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("CustomEffect")
            .field("covers", &self.covers)
            .finish_non_exhaustive()
    }
}

/// The `Custom` effects that a program has.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub(crate) custom: HashMap<String, CustomEffect>,
    /// For a tool, which lacks the game's code: has a fade stand in for any that is not registered.
    pub fades_for_unknown: bool,
}

/// The screen at one moment of a built-in effect, back to front.
pub fn triangles(effect: &Effect, moment: Moment) -> Vec<Triangle> {
    let progress = moment.progress;
    let fading = Color::WHITE.faded(1.0 - progress);
    match *effect {
        Effect::Cut | Effect::Custom(_) => over_live([]),
        Effect::Fade { color } => over_live(sheet(Fill::Flat, Vec2::ZERO, color.faded(progress))),
        Effect::Wipe { direction, color } => {
            let side = if moment.is_past_swap { 1.0 } else { -1.0 };
            over_live(sheet(
                Fill::Flat,
                towards(direction) * side * (1.0 - progress),
                color,
            ))
        }
        Effect::Iris { center, color } => over_live(iris(center.into(), color, moment)),
        Effect::Slide(direction) => {
            let way = towards(direction);
            let old = sheet(Fill::Frozen, way * progress, Color::WHITE);
            [old, sheet(Fill::Live, way * (progress - 1.0), Color::WHITE)].concat()
        }
        Effect::Dissolve => over_live(sheet(Fill::Frozen, Vec2::ZERO, fading)),
        Effect::Zoom(way) => {
            let scale = match way {
                Zoom::In => 4.0_f32.powf(progress),
                Zoom::Out => 1.0 - progress,
            };
            let grow = |triangle: Triangle| Triangle {
                corners: triangle.corners.map(|corner| (corner - 0.5) * scale + 0.5),
                ..triangle
            };
            over_live(sheet(Fill::Frozen, Vec2::ZERO, fading).map(grow))
        }
    }
}

fn over_live(top: impl IntoIterator<Item = Triangle>) -> Vec<Triangle> {
    sheet(Fill::Live, Vec2::ZERO, Color::WHITE)
        .into_iter()
        .chain(top)
        .collect()
}

/// A ring whose hole just holds the screen at first, and whose rim is always beyond it.
fn iris(
    center: Vec2,
    color: Color,
    Moment {
        progress, screen, ..
    }: Moment,
) -> impl Iterator<Item = Triangle> {
    const SIDES: u8 = 96;
    let reach = 1.001 * (center.abs() + screen / 2.0).length();
    let point = move |side: u8, radius: f32| {
        let pixel =
            center + Vec2::from_angle(f32::from(side % SIDES) * TAU / f32::from(SIDES)) * radius;
        Vec2::new(pixel.x, -pixel.y) / screen + 0.5
    };
    (0..SIDES).flat_map(move |side| {
        let [hole, rim] = [1.0 - progress, 1.1]
            .map(|share| [side, side + 1].map(|side| point(side, share * reach)));
        [[hole[0], hole[1], rim[0]], [rim[0], hole[1], rim[1]]].map(|corners| Triangle {
            corners,
            uv: corners,
            fill: Fill::Flat,
            color,
        })
    })
}

/// A part of the screen, showing that same part of its fill.
pub fn panel(fill: Fill, part: Rect, color: Color) -> [Triangle; 2] {
    [
        [Vec2::ZERO, Vec2::X, Vec2::Y],
        [Vec2::ONE, Vec2::Y, Vec2::X],
    ]
    .map(|corners| {
        let corners = corners.map(|corner| part.min + corner * part.size());
        Triangle {
            corners,
            uv: corners,
            fill,
            color,
        }
    })
}

/// A whole screen, moved by `offset`.
pub fn sheet(fill: Fill, offset: Vec2, color: Color) -> [Triangle; 2] {
    panel(fill, Rect::new(0.0, 0.0, 1.0, 1.0), color).map(|triangle| Triangle {
        corners: triangle.corners.map(|corner| corner + offset),
        ..triangle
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
