//! The bridge between our renderer's textures and egui.

use std::hash::Hash;

use bevy_math::UVec2;
use eframe::egui::{self, Color32, Rect, TextureHandle, TextureId, Ui, pos2};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;
use foldhash::HashMap;
use segue_format::{FileName, ImagePath};

use crate::editing::View;
use crate::render::{Gpu, Renderer, Texture, shrunk};

/// The longest side of a thumbnail, in pixels.
const THUMBNAIL: f32 = 48.0;

pub(super) struct Graphics {
    state: RenderState,
    renderer: Renderer,
    canvases: HashMap<&'static str, Canvas>,
    thumbnails: HashMap<ImagePath, Option<TextureHandle>>,
}

struct Canvas {
    texture: Texture,
    id: TextureId,
    /// A hash of what it shows.
    shows: Option<u64>,
}

impl Graphics {
    pub fn new(state: RenderState) -> Self {
        let renderer = Renderer::new(Gpu::new(state.device.clone(), state.queue.clone()));
        Self {
            state,
            renderer,
            canvases: HashMap::default(),
            thumbnails: HashMap::default(),
        }
    }

    /// Shows, in `rect`, what `paint` draws into the canvas of this name. It is drawn again only
    /// when `subject` or the size has changed.
    pub fn canvas(
        &mut self,
        ui: &Ui,
        name: &'static str,
        rect: Rect,
        subject: impl Hash,
        paint: impl FnOnce(&mut Renderer, &Texture),
    ) {
        let pixels = (rect.size() * ui.pixels_per_point()).round();
        let size = UVec2::new(pixels.x as u32, pixels.y as u32)
            .clamp(UVec2::ONE, UVec2::splat(self.renderer.gpu.max_side()));
        if let Some(old) = self
            .canvases
            .extract_if(|key, canvas| *key == name && canvas.texture.size() != size)
            .next()
        {
            self.state.renderer.write().free_texture(&old.1.id);
        }
        let canvas = self.canvases.entry(name).or_insert_with(|| {
            let (texture, mut egui) = (self.renderer.gpu.target(size), self.state.renderer.write());
            let id = egui.register_native_texture(
                &self.state.device,
                &texture.view,
                FilterMode::Nearest,
            );
            Canvas {
                texture,
                id,
                shows: None,
            }
        });
        let subject = egui::util::hash(subject);
        if canvas.shows.replace(subject) != Some(subject) {
            paint(&mut self.renderer, &canvas.texture);
        }
        ui.painter().image(canvas.id, rect, whole(), Color32::WHITE);
    }

    /// Drops all that was made from the project that was open.
    pub fn forget_all(&mut self) {
        self.thumbnails.clear();
        self.canvases
            .values_mut()
            .for_each(|canvas| canvas.shows = None);
    }

    /// Paints an image as large as fits in `square`, if it can be read.
    pub fn thumbnail(&mut self, ui: &Ui, view: &View, path: &ImagePath, square: Rect) {
        if !ui.is_rect_visible(square) {
            return;
        }
        let texture = self.thumbnails.entry(path.clone()).or_insert_with(|| {
            let image = view.image(path)?;
            let size = (image.extent() * (THUMBNAIL / image.extent().max_element()).min(1.0))
                .as_uvec2()
                .max(UVec2::ONE);
            let pixels = egui::ColorImage::from_rgba_unmultiplied(
                [size.x as usize, size.y as usize],
                &shrunk(&image, size),
            );
            let options = egui::TextureOptions {
                magnification: egui::TextureFilter::Nearest,
                ..Default::default()
            };
            Some(ui.ctx().load_texture(path.to_string(), pixels, options))
        });
        if let Some(texture) = texture {
            let size = texture.size_vec2() * (square.width() / texture.size_vec2().max_elem());
            ui.painter().image(
                texture.id(),
                Rect::from_center_size(square.center(), size),
                whole(),
                Color32::WHITE,
            );
        }
    }

    /// Drops what was made from a file that has changed, or from any if it is the project file.
    pub fn forget(&mut self, file: &FileName) {
        match file {
            FileName::Image(path) => _ = self.thumbnails.remove(path),
            FileName::Project => self.forget_all(),
            _ => {}
        }
    }
}

fn whole() -> Rect {
    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0))
}
