//! Lays text out in the built-in monospaced font, and keeps its glyphs in an atlas.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, PxScale, ScaleFont};
use bevy_math::{Rect, UVec2, Vec2};
use eframe::wgpu;
use etagere::{AtlasAllocator, size2};
use foldhash::HashMap;
use segue::components::{Align, Text};

use super::gpu::{Gpu, Texture};

const ATLAS_SIDE: u32 = 2048;

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the built-in font reads")
});

/// The scale at which the font's em is `size` high.
fn scale(size: f32) -> PxScale {
    PxScale::from(size * FONT.height_unscaled() / FONT.units_per_em().unwrap_or(1.0))
}

/// Each line's text and box, in the text's own space.
fn lines(text: &Text) -> impl Iterator<Item = (&str, Rect)> {
    let advance = FONT
        .as_scaled(scale(text.size))
        .h_advance(FONT.glyph_id('0'));
    let height = text.size * Text::LINE_HEIGHT;
    let top = text.text.lines().count() as f32 * height / 2.0;
    text.text.lines().enumerate().map(move |(number, line)| {
        let width = line.chars().count() as f32 * advance;
        let left = match text.align {
            Align::Left => 0.0,
            Align::Center => -width / 2.0,
            Align::Right => -width,
        };
        let top = top - number as f32 * height;
        (line, Rect::new(left, top - height, left + width, top))
    })
}

/// The box around a text, in its own space. Empty text has a small one, so that it can be clicked.
pub fn bounds(text: &Text) -> Rect {
    let all = lines(text).map(|(_, rect)| rect).reduce(|a, b| a.union(b));
    all.unwrap_or(Rect::from_corners(
        Vec2::splat(-text.size / 2.0),
        Vec2::splat(text.size / 2.0),
    ))
}

/// Each glyph with the start of its baseline, in the text's own space.
pub(super) fn glyphs(text: &Text) -> impl Iterator<Item = (GlyphId, Vec2)> {
    let font = FONT.as_scaled(scale(text.size));
    let (advance, middle) = (
        font.h_advance(FONT.glyph_id('0')),
        (font.ascent() + font.descent()) / 2.0,
    );
    lines(text).flat_map(move |(line, rect)| {
        let visible = line
            .chars()
            .enumerate()
            .filter(|(_, character)| !character.is_whitespace());
        visible.map(move |(column, character)| {
            (
                FONT.glyph_id(character),
                Vec2::new(
                    rect.min.x + column as f32 * advance,
                    rect.center().y - middle,
                ),
            )
        })
    })
}

/// A glyph in the atlas.
#[derive(Clone, Copy)]
pub(super) struct Glyph {
    /// From the start of its baseline, in pixels with Y up.
    pub rect: Rect,
    pub uv: [Vec2; 2],
}

/// The glyphs that have been needed, at the sizes that they were needed in.
pub(super) struct Atlas {
    pub texture: Texture,
    space: AtlasAllocator,
    glyphs: HashMap<(GlyphId, u16), Option<Glyph>>,
    /// Whether a glyph has been left out for want of room.
    pub is_full: bool,
}

impl Atlas {
    pub fn new(gpu: &Gpu) -> Self {
        let texture = gpu.texture(UVec2::splat(ATLAS_SIDE), wgpu::TextureUsages::COPY_DST);
        let space = AtlasAllocator::new(size2(ATLAS_SIDE as i32, ATLAS_SIDE as i32));
        Self {
            texture,
            space,
            glyphs: HashMap::default(),
            is_full: false,
        }
    }

    pub fn clear(&mut self) {
        self.space.clear();
        self.glyphs.clear();
        self.is_full = false;
    }

    /// A glyph whose em is `pixels` high.
    pub fn glyph(&mut self, gpu: &Gpu, id: GlyphId, pixels: u16) -> Option<Glyph> {
        *self.glyphs.entry((id, pixels)).or_insert_with(|| {
            let outline = FONT.outline_glyph(id.with_scale(scale(pixels.into())))?;
            let bounds = outline.px_bounds();
            let size = UVec2::new(bounds.width() as u32, bounds.height() as u32).max(UVec2::ONE);
            let place = self.space.allocate(size2(size.x as i32, size.y as i32));
            self.is_full |= place.is_none();
            let corner = place?.rectangle.min;
            let corner = UVec2::new(corner.x as u32, corner.y as u32);
            let mut rgba = vec![[255, 255, 255, 0]; size.element_product() as usize];
            outline.draw(|x, y, coverage| {
                rgba[(y * size.x + x) as usize][3] = (coverage * 255.0) as u8
            });
            gpu.upload(&self.texture, corner, size, rgba.as_flattened());
            let uv = [corner, corner + size].map(|corner| corner.as_vec2() / ATLAS_SIDE as f32);
            Some(Glyph {
                rect: Rect::new(bounds.min.x, -bounds.max.y, bounds.max.x, -bounds.min.y),
                uv,
            })
        })
    }
}
