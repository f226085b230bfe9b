//! Keeps rasterised glyphs in one texture.

use ab_glyph::GlyphId;
use bevy_math::{Rect, UVec2, Vec2};
use eframe::wgpu;
use etagere::{AtlasAllocator, size2};
use foldhash::HashMap;

use super::gpu::{Gpu, Texture};
use super::text::Font;

const ATLAS_SIDE: u32 = 2048;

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
    glyphs: HashMap<(u64, GlyphId, u16), Option<Glyph>>,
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
    pub fn glyph(&mut self, gpu: &Gpu, font: &Font, id: GlyphId, pixels: u16) -> Option<Glyph> {
        *self.glyphs.entry((font.id, id, pixels)).or_insert_with(|| {
            let outline = font.outline(id, pixels.into())?;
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
