//! The components that are drawn.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use segue_format::{Color, FontPath, ImagePath};

use super::{Flipbook, Page};

/// A picture, or part of one.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Sprite {
    /// A PNG in the assets folder. With none, the sprite is a plain box of its colour.
    pub image: ImagePath,
    /// The part to show, in pixels from the image's top left. All of it if left out.
    pub rect: Option<Region>,
    /// A tint that the picture is multiplied by.
    pub color: Color,
    /// How large to draw it. One pixel to a pixel if left out.
    pub size: Option<Vec2>,
    /// The point that sits on the entity: (0, 0) is the middle, (-0.5, -0.5) the lower left corner.
    pub anchor: Vec2,
    /// Mirrors it left to right.
    pub flip_x: bool,
    /// Mirrors it top to bottom.
    pub flip_y: bool,
}

impl Sprite {
    /// The pixels that it shows of an image of this size.
    #[inline]
    pub fn part(&self, extent: Vec2, flipbook: Option<(&Flipbook, &Page)>) -> Rect {
        let (image, own) = (
            Rect::from_corners(Vec2::ZERO, extent),
            self.rect.map(Rect::from),
        );
        flipbook.map_or(own.unwrap_or(image), |(book, page)| {
            book.part(page, extent, own)
        })
    }

    /// What it covers in its own space when it shows that [`part`](Self::part).
    #[inline]
    pub fn cover(&self, part: Rect) -> Rect {
        let size = self.size.unwrap_or(part.size());
        Rect::from_corners((-0.5 - self.anchor) * size, (0.5 - self.anchor) * size)
    }
}

/// Draws its descendants of equal `z` in the order of their feet, so that what stands lower is in
/// front. The children of one that has a look go with it.
///
/// Feet are the lowest point of a sprite or a shape, or else the entity's own place.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct YSort;

/// A rectangle, written `(x, y, width, height)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Clone)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Region {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl From<Region> for Rect {
    fn from(
        Region {
            x,
            y,
            width,
            height,
        }: Region,
    ) -> Self {
        Self::new(x, y, x + width, y + height)
    }
}

/// A filled and outlined rectangle or ellipse.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Shape {
    /// Which shape.
    pub figure: Figure,
    /// Its width and height.
    pub size: Vec2,
    /// The colour inside.
    pub fill: Color,
    /// The colour of its edge.
    pub outline: Color,
    /// How far the outline reaches inwards. Zero draws none.
    pub thickness: f32,
}

impl Default for Shape {
    fn default() -> Self {
        let (fill, outline) = (Color::WHITE, Color::BLACK);
        Self {
            figure: Figure::Rectangle,
            size: Vec2::splat(32.0),
            fill,
            outline,
            thickness: 0.0,
        }
    }
}

/// The kinds of [`Shape`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub enum Figure {
    /// A box.
    Rectangle,
    /// A circle or an oval.
    Ellipse,
}

/// Words.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Text {
    /// What it says. It may have several lines.
    pub text: String,
    /// A TrueType or OpenType file in the assets folder. With none, it is monospaced.
    pub font: FontPath,
    /// The height of the font, in pixels.
    pub size: f32,
    /// The colour of the letters.
    pub color: Color,
    /// Which part of each line is at the entity.
    pub align: Align,
}

impl Text {
    /// From one line to the next, as a multiple of the size.
    pub const LINE_HEIGHT: f32 = 1.2;

    /// Its lines as they are set. A tab is a space, since few fonts have a glyph for it.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.text.lines().map(|line| line.replace('\t', " "))
    }
}

impl Default for Text {
    fn default() -> Self {
        Self {
            text: String::new(),
            font: FontPath::default(),
            size: 16.0,
            color: Color::WHITE,
            align: Align::Center,
        }
    }
}

/// Which part of a line of [`Text`] is at its entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Center,
    /// Its end.
    Right,
}
