//! Small pictures of images, scenes and prefabs, and images at their full size.

use bevy_math::{Rect, UVec2, Vec2};
use eframe::egui::{self, TextureHandle, Ui};
use foldhash::HashMap;
use segue_format::{Color, FileName, ImagePath};

use super::canvas::{Graphics, Target, paint_texture};
use crate::editing::Editor;
use crate::render::{Laid, shrunk};

/// The longest side of a thumbnail, in pixels.
pub(super) const SIDE: f32 = 128.0;
/// A larger scene would hold the window up for a picture in which nothing can be made out.
const MOST_BYTES: u64 = 1 << 20;

/// Behind a scene with no background, such as a HUD, which may draw too little to be seen.
const BACKDROP: Color = Color([96, 100, 112, 255]);

#[derive(Default)]
pub(super) struct Thumbnails {
    /// By the longest side that they were made for.
    images: HashMap<(ImagePath, u32), Option<TextureHandle>>,
    /// Each with whether it is still as its file is.
    scenes: HashMap<FileName, (Option<Sketch>, bool)>,
    wanted: Option<FileName>,
}

/// The picture of a scene or a prefab.
struct Sketch {
    target: Target,
    footprint: Footprint,
}

/// Where a prefab lies when it is placed at the origin.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    /// What it draws.
    pub drawn: Rect,
    /// Its thumbnail, which may have a margin.
    pub picture: Rect,
}

impl Thumbnails {
    pub fn footprint(&self, prefab: &FileName) -> Option<Footprint> {
        Some(self.scenes.get(prefab)?.0.as_ref()?.footprint)
    }

    pub fn forget(&mut self, file: &FileName) {
        self.images
            .retain(|(path, _), _| *file != FileName::Project && **path != *file.name());
        let outdated = self
            .scenes
            .iter_mut()
            .filter(|(other, _)| *other == file || !matches!(file, FileName::Scene(_)));
        outdated.for_each(|(_, (_, is_fresh))| *is_fresh = false);
        if *file == FileName::Project {
            self.scenes.clear();
        }
    }
}

impl Graphics {
    /// An image, shrunk if it is larger than `side`.
    pub fn image(
        &mut self,
        ctx: &egui::Context,
        editor: &Editor,
        path: &ImagePath,
        side: f32,
    ) -> Option<&TextureHandle> {
        let make = || {
            let image = editor.image(path)?;
            let size = (image.extent() * (side / image.extent().max_element()).min(1.0))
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
            Some(ctx.load_texture(path.to_string(), pixels, options))
        };
        self.thumbnails
            .images
            .entry((path.clone(), side as u32))
            .or_insert_with(make)
            .as_ref()
    }

    /// Paints a file's picture as large as fits in `room`, and says whether it has one yet.
    pub fn thumbnail(
        &mut self,
        ui: &Ui,
        editor: &Editor,
        file: &FileName,
        room: egui::Rect,
    ) -> bool {
        let picture = match file {
            _ if !ui.is_rect_visible(room) => None,
            FileName::Image(path) => self
                .image(ui, editor, path, SIDE)
                .map(|texture| (texture.id(), texture.size_vec2())),
            FileName::Scene(_) | FileName::Prefab(_) => {
                let known = self.thumbnails.scenes.get(file);
                // That of the file being edited waits for a save, or each drag would redraw it.
                let is_due = editor.current() != Some(file)
                    || editor.standing(file) == crate::editing::Standing::Saved;
                if known.is_none_or(|(_, is_fresh)| !is_fresh && is_due) {
                    self.thumbnails.wanted.get_or_insert_with(|| file.clone());
                }
                known
                    .and_then(|(sketch, _)| sketch.as_ref())
                    .map(|Sketch { target, .. }| (target.id, target.size()))
            }
            _ => None,
        };
        if let Some((id, size)) = picture {
            paint_texture(
                ui,
                id,
                egui::Rect::from_center_size(room.center(), size * (room.size() / size).min_elem()),
            );
        }
        picture.is_some()
    }

    /// Draws one of the scenes or prefabs that were wanted in this frame, and says whether there was any.
    pub fn draw_a_thumbnail(&mut self, editor: &mut Editor) -> bool {
        let Some(file) = self.thumbnails.wanted.take() else {
            return false;
        };
        let is_small = editor
            .folder()
            .path(&file)
            .metadata()
            .map_or(true, |data| data.len() <= MOST_BYTES);
        let view = is_small
            .then(|| editor.view_of(&file))
            .flatten()
            .filter(|view| !view.sheets().is_empty());
        let sketch = view.and_then(|view| {
            let all = view.drawn_bounds()?;
            let size = (all.size() * SIDE / all.size().max_element()).max(Vec2::splat(SIDE / 2.0));
            let shown =
                Rect::from_center_size(all.center(), size * (all.size() / size).max_element());
            let target = self.target(size.as_uvec2(), eframe::wgpu::FilterMode::Linear);
            let bare = if matches!(file, FileName::Scene(_)) {
                BACKDROP
            } else {
                Color::CLEAR
            };
            let clear = view.header()?.background.unwrap_or(bare);
            self.renderer.sheets(
                &target.texture,
                clear,
                &[Laid {
                    sheets: view.sheets(),
                    offset: Vec2::ZERO,
                    opacity: 1.0,
                }],
                shown,
            );
            let root = view
                .get(".")
                .map_or(Vec2::ZERO, |root| root.transform().translation);
            let [drawn, picture] = [all, shown].map(|rect| rect.translate(-root));
            Some(Sketch {
                target,
                footprint: Footprint { drawn, picture },
            })
        });
        self.thumbnails.scenes.insert(file, (sketch, true));
        true
    }
}
