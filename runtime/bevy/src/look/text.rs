//! `Text`.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::text::LineHeight;
use segue::components::{self as built_in, Align};

use crate::files::Files;
use crate::types::to_bevy;

/// In pixels. Bevy panics on a glyph that its atlas cannot hold.
pub(crate) const LARGEST_GLYPH: f32 = 1024.0;

/// DejaVu Sans Mono, which sets lines as wide as the editor's font does. Bevy's own has ASCII only.
#[derive(Resource)]
pub(super) struct Typeface(Handle<Font>);

impl FromWorld for Typeface {
    fn from_world(world: &mut World) -> Self {
        Self(world.add_asset(Font::from_bytes(dejavu::sans_mono::regular().to_vec())))
    }
}

impl Typeface {
    pub fn set(&self, text: &built_in::Text, files: &Files) -> impl Bundle {
        let font = if text.font.is_empty() {
            self.0.clone()
        } else {
            files.load(&text.font)
        };
        let (justify, anchor) = match text.align {
            Align::Left => (Justify::Left, Anchor::CENTER_LEFT),
            Align::Center => (Justify::Center, Anchor::CENTER),
            Align::Right => (Justify::Right, Anchor::CENTER_RIGHT),
        };
        let (words, size) = match text.size > 0.0 {
            true => (text.lines().collect::<Vec<_>>().join("\n"), text.size),
            false => (String::new(), 1.0),
        };
        (
            Text2d(words),
            TextFont::from_font_size(size.min(LARGEST_GLYPH)).with_font(font),
            TextColor(to_bevy(text.color)),
            TextLayout::new(justify, LineBreak::NoWrap),
            LineHeight::RelativeToFont(built_in::Text::LINE_HEIGHT),
            anchor,
        )
    }
}
