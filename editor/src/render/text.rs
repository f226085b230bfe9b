//! Lays text out, in a project's font or in the built-in monospaced one.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ab_glyph::{Font as _, FontRef, GlyphId, OutlinedGlyph, PxScale};
use bevy_math::{Rect, Vec2};
use bytes::Bytes;
use harfrust::{Buffer, ShapeOptions, ShaperFont};
use segue::components::{Align, Text};
use segue::draw::Lettering;

/// How many fonts stay ready to be used again.
const RECENT_FONTS: usize = 32;

/// A font that is ready to shape with.
pub(super) struct Font {
    /// No other has had it.
    pub id: u64,
    file: Bytes,
    shaping: harfrust::Font,
}

/// A text, set. Places are in its own space.
pub(super) struct Setting {
    pub font: Rc<Font>,
    /// Each glyph with the start of its baseline.
    pub glyphs: Vec<(GlyphId, Vec2)>,
    /// Empty text has a small box, so that it can be clicked.
    pub bounds: Rect,
}

impl Font {
    /// Files are told apart by their address, which none can reuse while it is among the recent.
    fn of(file: Option<&Bytes>) -> Option<Rc<Self>> {
        thread_local!(static RECENT: RefCell<Vec<Rc<Font>>> = RefCell::default());
        static IDS: AtomicU64 = AtomicU64::new(0);
        static BUILT_IN: Bytes = Bytes::from_static(epaint_default_fonts::HACK_REGULAR);
        let file = file.unwrap_or(&BUILT_IN);
        RECENT.with_borrow_mut(|recent| {
            if let Some(known) = recent
                .iter()
                .find(|font| font.file.as_ptr() == file.as_ptr())
            {
                return Some(known.clone());
            }
            let shared: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(file.clone());
            let font = Rc::new(Self {
                id: IDS.fetch_add(1, Ordering::Relaxed),
                shaping: harfrust::Font::new(shared, 0)?,
                file: file.clone(),
            });
            recent.truncate(RECENT_FONTS - 1);
            recent.insert(0, font.clone());
            Some(font)
        })
    }

    /// A glyph whose em is so many pixels high.
    pub fn outline(&self, id: GlyphId, pixels: f32) -> Option<OutlinedGlyph> {
        let face = FontRef::try_from_slice(&self.file).ok()?;
        let scale = PxScale::from(pixels * face.height_unscaled() / face.units_per_em()?);
        face.outline_glyph(id.with_scale(scale))
    }
}

pub(super) fn set(text: &Lettering) -> Option<Setting> {
    let font = Font::of(text.font_file.as_ref())?;
    let face = FontRef::try_from_slice(&font.file).ok()?;
    let shaper = ShaperFont::new(&font.shaping);
    let (unit, height) = (
        text.size / face.units_per_em()?,
        text.size * Text::LINE_HEIGHT,
    );
    let middle = (face.ascent_unscaled() + face.descent_unscaled()) * unit / 2.0;
    let mut top = text.text.lines().count() as f32 * height / 2.0;
    let (mut glyphs, mut bounds) = (Vec::new(), None::<Rect>);
    for line in text.lines() {
        let mut shaped = Buffer::new();
        shaped.push_str(&line);
        shaped.guess_segment_properties();
        harfrust::shape(&shaper, &mut shaped, ShapeOptions::new()).ok()?;
        let places = shaped.glyph_positions();
        let width = places
            .iter()
            .map(|place| place.x_advance as f32 * unit)
            .sum::<f32>();
        let left = match text.align {
            Align::Left => 0.0,
            Align::Center => -width / 2.0,
            Align::Right => -width,
        };
        let mut pen = Vec2::new(left, top - height / 2.0 - middle);
        for (glyph, place) in shaped.glyph_infos().iter().zip(places) {
            let offset = Vec2::new(place.x_offset as f32, place.y_offset as f32) * unit;
            glyphs.push((GlyphId(glyph.glyph_id as u16), pen + offset));
            pen.x += place.x_advance as f32 * unit;
        }
        let rect = Rect::new(left, top - height, left + width, top);
        bounds = Some(bounds.map_or(rect, |above| above.union(rect)));
        top -= height;
    }
    let small = Rect::from_corners(Vec2::splat(-text.size / 2.0), Vec2::splat(text.size / 2.0));
    Some(Setting {
        font: font.clone(),
        glyphs,
        bounds: bounds.unwrap_or(small),
    })
}
