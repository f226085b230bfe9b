//! What each component that is drawn comes to.

use std::sync::Arc;

use bevy_math::Vec2;
use segue_format::{Color, FileName};

use super::{Lettering, Paint, Quad};
use crate::components::{Filled, Flipbook, LoadBar, Page, Sprite, Text};
use crate::load::{Image, Loader, Wanted};

/// The size and the colour of a sprite whose image is missing. One that names none has that size too.
pub const PLACEHOLDER: (Vec2, Color) = (Vec2::splat(16.0), Color([255, 0, 255, 255]));

pub(crate) fn bar(bar: &LoadBar, filled: Filled) -> [Paint; 2] {
    let uv = [Vec2::ZERO, Vec2::ONE];
    bar.boxes(filled).map(|(rect, color)| {
        Paint::Quad(Quad {
            image: None,
            rect,
            uv,
            color,
        })
    })
}

/// Nothing, while its font is on its way.
pub(crate) fn text(text: &Text, loader: &mut Loader) -> Option<Paint> {
    let font_file =
        match (!text.font.is_empty()).then(|| loader.want(FileName::Font(text.font.clone()))) {
            Some(Wanted::Loading(_)) => return None,
            font => font.and_then(|font| font.ready()?.bytes()).cloned(),
        };
    let words = text.clone();
    Some(Paint::Text(Box::new(Lettering { words, font_file })))
}

/// What a sprite is drawn with.
pub(crate) enum Texture {
    Plain,
    Image(Arc<Image>),
    Loading,
    Missing,
}

impl Texture {
    pub fn of(sprite: &Sprite, loader: &mut Loader) -> Self {
        match (!sprite.image.is_empty()).then(|| loader.want(FileName::Image(sprite.image.clone())))
        {
            None => Self::Plain,
            Some(Wanted::Loading(_)) => Self::Loading,
            Some(over) => over
                .ready()
                .and_then(|asset| asset.image().cloned())
                .map_or(Self::Missing, Self::Image),
        }
    }
}

#[inline]
pub(crate) fn sprite(
    sprite: &Sprite,
    flipbook: Option<(&Flipbook, &Page)>,
    texture: &Texture,
) -> Option<Paint> {
    let (image, color) = match texture {
        Texture::Plain => (None, sprite.color),
        Texture::Image(image) => (Some(image.clone()), sprite.color),
        Texture::Loading => return None,
        Texture::Missing => (None, PLACEHOLDER.1),
    };
    let extent = image.as_ref().map_or(PLACEHOLDER.0, |image| image.extent());
    let part = sprite.part(extent, flipbook);

    let [mut first, mut last] = [part.min / extent, part.max / extent];
    if sprite.flip_x {
        std::mem::swap(&mut first.x, &mut last.x);
    }
    if sprite.flip_y {
        std::mem::swap(&mut first.y, &mut last.y);
    }
    let rect = sprite.cover(part);
    Some(Paint::Quad(Quad {
        image,
        rect,
        uv: [first, last],
        color,
    }))
}
