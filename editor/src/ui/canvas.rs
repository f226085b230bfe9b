//! The bridge between our renderer's textures and egui.

use std::hash::Hash;
use std::sync::mpsc::{Receiver, Sender, channel};

use bevy_math::UVec2;
use eframe::egui::{self, Color32, Rect, TextureId, Ui, pos2};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;
use foldhash::HashMap;
use segue_format::FileName;

use super::thumbnails::Thumbnails;
use crate::render::{Gpu, Renderer, Texture};

pub(super) struct Graphics {
    state: RenderState,
    pub renderer: Renderer,
    /// Each with a hash of what it shows.
    canvases: HashMap<&'static str, (Target, Option<u64>)>,
    pub thumbnails: Thumbnails,
    retired: Receiver<TextureId>,
    retire: Sender<TextureId>,
}

/// A texture that we draw into and egui shows.
pub(super) struct Target {
    pub texture: Texture,
    pub id: TextureId,
    retire: Sender<TextureId>,
}

impl Target {
    pub fn size(&self) -> egui::Vec2 {
        self.texture.size().as_vec2().to_array().into()
    }
}

impl Drop for Target {
    /// egui may be about to paint it, so it is freed in the next frame.
    fn drop(&mut self) {
        self.retire.send(self.id).ok();
    }
}

impl Graphics {
    pub fn new(state: RenderState) -> Self {
        let renderer = Renderer::new(Gpu::new(state.device.clone(), state.queue.clone()));
        let (retire, retired) = channel();
        Self {
            state,
            renderer,
            canvases: HashMap::default(),
            thumbnails: Thumbnails::default(),
            retired,
            retire,
        }
    }

    /// Frees what earlier frames have dropped.
    pub fn begin_frame(&self) {
        self.retired
            .try_iter()
            .for_each(|id| self.state.renderer.write().free_texture(&id));
    }

    pub fn target(&self, size: UVec2, filter: FilterMode) -> Target {
        let texture = self.renderer.gpu.target(size);
        let id = self.state.renderer.write().register_native_texture(
            &self.state.device,
            &texture.view,
            filter,
        );
        Target {
            texture,
            id,
            retire: self.retire.clone(),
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
        let known = self
            .canvases
            .remove(name)
            .filter(|(target, _)| target.texture.size() == size);
        let (target, shows) =
            known.unwrap_or_else(|| (self.target(size, FilterMode::Nearest), None));
        let subject = Some(egui::util::hash(subject));
        if shows != subject {
            paint(&mut self.renderer, &target.texture);
        }
        paint_texture(ui, target.id, rect);
        self.canvases.insert(name, (target, subject));
    }

    /// Drops what was made from a file that has changed, or from any if it is the project file.
    pub fn forget(&mut self, file: &FileName) {
        self.thumbnails.forget(file);
        if *file == FileName::Project {
            self.canvases
                .values_mut()
                .for_each(|(_, shows)| *shows = None);
        }
    }
}

pub(super) fn paint_texture(ui: &Ui, id: TextureId, rect: Rect) {
    ui.painter().image(
        id,
        rect,
        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
        Color32::WHITE,
    );
}
