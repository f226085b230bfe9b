//! Paints the runtime's draw lists with wgpu, for the scene view, the preview and `segue render`.

mod atlas;
mod batch;
mod gpu;
mod sheet;
mod text;

use std::sync::{Arc, Weak};

use bevy_math::{Affine2, Rect, UVec2, Vec2};
use eframe::wgpu;
use foldhash::HashMap;
use segue::Image;
use segue::draw::{DrawList, Fill, Item, Layer, Lettering, Paint, Picture};
use segue_format::Color;

use self::atlas::Atlas;
use self::batch::{Batch, Instance, is_in_sight};
pub use self::gpu::{Gpu, Texture};
pub use self::sheet::{Laid, Sheet};

/// Glyphs are rasterised up to this height, and magnified beyond it.
const LARGEST_GLYPH: f32 = 256.0;

/// What an item covers in its own space.
pub fn item_rect(item: &Item) -> Rect {
    match &item.paint {
        Paint::Text(words) => text::set(words).map(|set| set.bounds).unwrap_or_default(),
        _ => item.rect().unwrap_or_default(),
    }
}

/// From the part `shown` of a space to the target.
fn to_clip(shown: Rect) -> Affine2 {
    Affine2::from_scale(shown.half_size().recip()) * Affine2::from_translation(-shown.center())
}

/// Paints into textures, and keeps the images and glyphs that it has uploaded.
pub struct Renderer {
    /// What it paints with.
    pub gpu: Gpu,
    white: Texture,
    atlas: Atlas,
    /// By the address of the image, which the weak reference keeps from being reused.
    images: HashMap<usize, (Weak<Image>, Texture)>,
    /// The live and the frozen picture of a transition.
    stages: Option<[Texture; 2]>,
}

impl Renderer {
    /// One that has uploaded nothing yet.
    pub fn new(gpu: Gpu) -> Self {
        let white = gpu.texture(UVec2::ONE, wgpu::TextureUsages::COPY_DST);
        gpu.upload(&white, UVec2::ZERO, UVec2::ONE, &Color::WHITE.0);
        Self {
            white,
            atlas: Atlas::new(&gpu),
            images: HashMap::default(),
            stages: None,
            gpu,
        }
    }

    /// Fills `target` with what the player sees.
    pub fn picture(&mut self, target: &Texture, picture: &Picture) {
        if picture.transition.is_empty() {
            return self.screen(target, &picture.live);
        }
        let stages = self
            .stages
            .take()
            .filter(|[live, _]| live.size() == target.size());
        let [live, frozen] =
            stages.unwrap_or_else(|| [(); 2].map(|()| self.gpu.target(target.size())));
        self.screen(&live, &picture.live);
        picture
            .frozen
            .iter()
            .for_each(|list| self.screen(&frozen, list));
        let mut batch = Batch::default();
        for triangle in &picture.transition {
            let texture = match triangle.fill {
                Fill::Live => &live,
                Fill::Frozen => &frozen,
                Fill::Flat => &self.white,
            };
            batch.push(texture, Instance::triangle(triangle));
        }
        let shown = Rect::from_center_size(Vec2::ZERO, picture.live.screen);
        self.paint(target, Color::BLACK, batch, &picture.above, shown);
        self.stages = Some([live, frozen]);
    }

    fn screen(&mut self, target: &Texture, list: &DrawList) {
        let shown = Rect::from_center_size(Vec2::ZERO, list.screen);
        self.layers(target, Color::BLACK, &list.layers, shown);
    }

    /// Clears `target`, and fills it with the part `shown` of the space that the layers' views
    /// lead to.
    pub fn layers(&mut self, target: &Texture, clear: Color, layers: &[Layer], shown: Rect) {
        self.paint(target, clear, Batch::default(), layers, shown);
    }

    /// The same, over what is `under` the layers.
    fn paint(
        &mut self,
        target: &Texture,
        clear: Color,
        under: Batch,
        layers: &[Layer],
        shown: Rect,
    ) {
        self.submit(target, clear, |renderer| {
            renderer.batch(
                under.clone(),
                layers,
                to_clip(shown),
                target.size().as_vec2(),
            )
        });
    }

    /// Clears `target`, and draws what `build` gives.
    fn submit(&mut self, target: &Texture, clear: Color, build: impl Fn(&mut Self) -> Batch) {
        self.images.retain(|_, (image, _)| image.strong_count() > 0);
        let mut batch = build(self);
        if self.atlas.is_full {
            self.atlas.clear();
            batch = build(self);
        }
        let [r, g, b, a] = clear.0.map(|part| f64::from(part) / 255.0);
        self.gpu.draw(
            target,
            wgpu::Color {
                r: r * a,
                g: g * a,
                b: b * a,
                a,
            },
            &batch,
        );
    }

    fn batch(
        &mut self,
        mut batch: Batch,
        layers: &[Layer],
        to_clip: Affine2,
        pixels: Vec2,
    ) -> Batch {
        let whole = Rect::new(-1.0, -1.0, 1.0, 1.0);
        for layer in layers {
            if let Some(color) = layer.background {
                batch.push(
                    &self.white,
                    Instance::quad(whole, Affine2::IDENTITY, [Vec2::ZERO, Vec2::ONE], color),
                );
            }
            let view = to_clip * layer.view;
            layer
                .items
                .iter()
                .for_each(|item| self.item(&mut batch, item, view, pixels));
        }
        batch
    }

    #[inline]
    fn item(&mut self, batch: &mut Batch, item: &Item, view: Affine2, pixels: Vec2) {
        let to_clip = view * item.transform;
        match &item.paint {
            _ if item.rect().is_some_and(|rect| !is_in_sight(rect, to_clip)) => {}
            Paint::Quad(quad) => batch.push(
                self.texture(quad.image.as_ref()),
                Instance::quad(quad.rect, to_clip, quad.uv, quad.color),
            ),
            Paint::Shape(shape) => batch.push(&self.white, Instance::shape(shape, to_clip)),
            Paint::Text(words) => self.text(batch, words, to_clip, pixels),
        }
    }

    /// Glyphs are rasterised at the size that they have on the target, and set on its pixels.
    fn text(&mut self, batch: &mut Batch, words: &Lettering, to_clip: Affine2, pixels: Vec2) {
        let from_pixels = Affine2::from_scale_angle_translation(2.0 / pixels, 0.0, Vec2::NEG_ONE);
        let to_pixels = from_pixels.inverse() * to_clip;
        let wanted = words.size * to_pixels.y_axis.length();
        let height = wanted.round().min(LARGEST_GLYPH);
        let set = (height >= 1.0).then(|| text::set(words)).flatten();
        let Some(set) = set.filter(|set| is_in_sight(set.bounds, to_clip)) else {
            return;
        };
        let axes = to_pixels.matrix2 * (words.size / wanted.min(LARGEST_GLYPH));
        for (id, pen) in set.glyphs {
            let place =
                Affine2::from_mat2_translation(axes, to_pixels.transform_point2(pen).round());
            let glyph = self.atlas.glyph(&self.gpu, &set.font, id, height as u16);
            if let Some(glyph) = glyph {
                batch.push(
                    &self.atlas.texture,
                    Instance::quad(glyph.rect, from_pixels * place, glyph.uv, words.color),
                );
            }
        }
    }

    fn texture(&mut self, image: Option<&Arc<Image>>) -> &Texture {
        let Some(image) = image else {
            return &self.white;
        };
        let upload = || (Arc::downgrade(image), upload(&self.gpu, image));
        &self
            .images
            .entry(Arc::as_ptr(image).addr())
            .or_insert_with(upload)
            .1
    }
}

/// An image that is too large for the device is shrunk until it fits.
fn upload(gpu: &Gpu, image: &Image) -> Texture {
    let size = image.size.min(UVec2::splat(gpu.max_side()));
    let texture = gpu.texture(size, wgpu::TextureUsages::COPY_DST);
    gpu.upload(&texture, UVec2::ZERO, size, &shrunk(image, size));
    texture
}

/// An image's pixels at a size no larger than its own.
pub fn shrunk(image: &Image, size: UVec2) -> std::borrow::Cow<'_, [u8]> {
    let pixels = image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(
        image.size.x,
        image.size.y,
        &image.rgba[..],
    );
    let smaller = pixels
        .filter(|_| size != image.size)
        .map(|pixels| image::imageops::thumbnail(&pixels, size.x, size.y));
    smaller.map_or((&image.rgba).into(), |smaller| smaller.into_raw().into())
}
