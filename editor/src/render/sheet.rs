//! Items that stand still in the world. They are kept on the GPU, so that panning redoes nothing.

use std::ops::Range;
use std::sync::OnceLock;

use bevy_math::{Affine2, Rect, Vec2};
use eframe::wgpu;
use segue::components::box_around;
use segue::draw::{Item, Paint};
use segue_format::Color;

use super::batch::{Batch, Instance, Run, View, is_in_sight};
use super::{Renderer, Texture, item_rect, to_clip};

/// A thousand or so items, back to front.
#[derive(Default)]
pub struct Sheet {
    items: Vec<Item>,
    baked: OnceLock<Baked>,
}

/// How some sheets are laid on the target.
#[derive(Clone, Copy)]
pub struct Laid<'a> {
    /// Back to front.
    pub sheets: &'a [Sheet],
    /// How far they are moved.
    pub offset: Vec2,
    /// From 0 to 1.
    pub opacity: f32,
}

struct Baked {
    instances: wgpu::Buffer,
    /// Each with the box around it.
    parts: Vec<(Rect, Part)>,
    bounds: Rect,
}

enum Part {
    Run(Texture, Range<u32>),
    /// The item at this index, which is set anew for each zoom.
    Text(usize),
}

impl Sheet {
    /// Its items.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The same, to change.
    pub fn items_mut(&mut self) -> &mut Vec<Item> {
        self.baked.take();
        &mut self.items
    }
}

impl Renderer {
    /// Clears `target`, and fills it with the part `shown` of the world.
    pub fn sheets(&mut self, target: &Texture, clear: Color, piles: &[Laid], shown: Rect) {
        self.submit(target, clear, |renderer| {
            let mut batch = Batch::default();
            piles.iter().for_each(|&pile| {
                renderer.lay(&mut batch, pile, to_clip(shown), target.size().as_vec2())
            });
            batch
        });
    }

    fn lay(&mut self, batch: &mut Batch, pile: Laid, to_clip: Affine2, pixels: Vec2) {
        let to_clip = to_clip * Affine2::from_translation(pile.offset);
        let view = batch.add_view(View::new(to_clip, pile.opacity));
        batch.view = batch.add_view(View::new(Affine2::IDENTITY, pile.opacity));
        for sheet in pile.sheets {
            let baked = sheet.baked.get_or_init(|| self.bake(&sheet.items));
            if !is_in_sight(baked.bounds, to_clip) {
                continue;
            }
            for (_, part) in baked
                .parts
                .iter()
                .filter(|(bounds, _)| is_in_sight(*bounds, to_clip))
            {
                match part {
                    Part::Run(texture, range) => batch.runs.push(Run {
                        kept: Some(baked.instances.clone()),
                        view,
                        texture: texture.clone(),
                        instances: range.clone(),
                    }),
                    Part::Text(index) => self.item(batch, &sheet.items[*index], to_clip, pixels),
                }
            }
        }
    }

    fn bake(&mut self, items: &[Item]) -> Baked {
        let (mut instances, mut parts) =
            (Vec::with_capacity(items.len()), Vec::<(Rect, Part)>::new());
        for (index, item) in items.iter().enumerate() {
            let bounds = box_around(item_rect(item), item.transform);
            let (instance, image) = match &item.paint {
                _ if !bounds.size().is_finite() => continue,
                Paint::Quad(quad) => (
                    Instance::quad(quad.rect, item.transform, quad.uv, quad.color),
                    quad.image.as_ref(),
                ),
                Paint::Shape(shape) => (Instance::shape(shape, item.transform), None),
                Paint::Text(_) => {
                    parts.push((bounds, Part::Text(index)));
                    continue;
                }
            };
            let (texture, number) = (self.texture(image), instances.len() as u32);
            instances.push(instance);
            match parts.last_mut() {
                Some((all, Part::Run(last, run))) if last == texture => {
                    (*all, run.end) = (all.union(bounds), number + 1)
                }
                _ => parts.push((bounds, Part::Run(texture.clone(), number..number + 1))),
            }
        }
        Baked {
            instances: self.gpu.buffer(bytemuck::cast_slice(&instances)),
            bounds: parts
                .iter()
                .fold(Rect::EMPTY, |all, (bounds, _)| all.union(*bounds)),
            parts,
        }
    }
}
