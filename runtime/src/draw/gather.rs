//! Builds a [`DrawList`] from the entities.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_math::{FloatOrd, Vec2};
use bevy_transform::components::GlobalTransform;
use foldhash::HashMap;
use segue_format::{Color, FileName};

use super::{DrawList, Item, Layer, Layout, Lettering, Paint, Quad, Shown, layout};
use crate::components::{
    Filled, Flipbook, LoadBar, Page, Shape, Sprite, Text, box_around, flatten,
};
use crate::load::{Image, Loader, Wanted};
use crate::scene::{DrawOrder, Owner};

/// The size and the colour of a sprite whose image is missing. One that names none has that size too.
pub const PLACEHOLDER: (Vec2, Color) = (Vec2::splat(16.0), Color([255, 0, 255, 255]));

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Screen,
    Everything,
}

pub(super) fn gather(world: &mut World, reach: Reach) -> DrawList {
    let layout = layout(world);
    world
        .run_system_cached_with(build, (reach, layout))
        .expect("the runtime is installed")
}

#[derive(QueryData)]
struct Place {
    entity: Entity,
    global: &'static GlobalTransform,
    owner: &'static Owner,
    order: Option<&'static DrawOrder>,
}

#[derive(SystemParam)]
struct Visuals<'w, 's> {
    shapes: Query<'w, 's, (Place, &'static Shape)>,
    sprites: Query<
        'w,
        's,
        (
            Place,
            &'static Sprite,
            Option<(&'static Flipbook, &'static Page)>,
        ),
    >,
    texts: Query<'w, 's, (Place, &'static Text)>,
    bars: Query<'w, 's, (Place, &'static LoadBar, &'static Filled)>,
    places: Query<'w, 's, Place>,
}

fn build(
    In((reach, layout)): In<(Reach, Layout)>,
    visuals: Visuals,
    mut loader: ResMut<Loader>,
) -> DrawList {
    let mut sorter = Sorter::new(reach, &layout);
    for (place, bar, &filled) in &visuals.bars {
        for (rect, color) in bar.boxes(filled) {
            let (image, uv) = (None, [Vec2::ZERO, Vec2::ONE]);
            sorter.add(
                &place,
                Paint::Quad(Quad {
                    image,
                    rect,
                    uv,
                    color,
                }),
            );
        }
    }
    for (place, shape) in &visuals.shapes {
        sorter.add(&place, Paint::Shape(shape.clone()));
    }
    let mut images = HashMap::default();
    for (place, sprite, flipbook) in &visuals.sprites {
        let image = images
            .entry(&sprite.image)
            .or_insert_with(|| Texture::of(sprite, &mut loader));
        if let Some(quad) = quad(sprite, flipbook, image) {
            sorter.add(&place, Paint::Quad(quad));
        }
    }
    for (place, text) in &visuals.texts {
        let font =
            match (!text.font.is_empty()).then(|| loader.want(FileName::Font(text.font.clone()))) {
                Some(Wanted::Loading(_)) => continue,
                font => font.and_then(|font| font.ready()?.bytes()).cloned(),
            };
        let words = text.clone();
        sorter.add(
            &place,
            Paint::Text(Box::new(Lettering {
                words,
                font_file: font,
            })),
        );
    }
    if let Some((button, ring)) = &layout.ring
        && let Ok(place) = visuals.places.get(*button)
    {
        sorter.add(&place, Paint::Shape(ring.clone()));
    }
    sorter.finish()
}

/// What a sprite is drawn with.
enum Texture {
    Plain,
    Image(Arc<Image>),
    Loading,
    Missing,
}

impl Texture {
    fn of(sprite: &Sprite, loader: &mut Loader) -> Self {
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
fn quad(sprite: &Sprite, flipbook: Option<(&Flipbook, &Page)>, texture: &Texture) -> Option<Quad> {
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
    Some(Quad {
        image,
        rect,
        uv: [first, last],
        color,
    })
}

/// Deals items into their layers, and puts each layer in order.
struct Sorter<'a> {
    reach: Reach,
    layout: &'a Layout,
    list: DrawList,
    /// For each layer, its items with their `z` and rank.
    unsorted: Vec<Vec<((FloatOrd, u64, u32), Item)>>,
}

impl<'a> Sorter<'a> {
    fn new(reach: Reach, layout: &'a Layout) -> Self {
        let layers_of = |&Shown {
                             background, view, ..
                         }| {
            let world = Layer {
                background,
                view,
                ..Layer::default()
            };
            [
                world,
                Layer {
                    pinned: true,
                    ..Layer::default()
                },
            ]
        };
        let layers: Vec<_> = layout.levels.iter().flat_map(layers_of).collect();
        Self {
            reach,
            layout,
            unsorted: vec![Vec::new(); layers.len()],
            list: DrawList {
                screen: layout.screen,
                layers,
            },
        }
    }

    #[inline]
    fn add(&mut self, place: &PlaceItem, paint: Paint) {
        let Some(level) = self.layout.level_of(*place.owner) else {
            return;
        };
        let pin = self.layout.pins.get(&place.entity);
        let index = 2 * level + usize::from(pin.is_some());
        let drift = self
            .layout
            .drifts
            .get(&place.entity)
            .filter(|_| self.reach == Reach::Screen);
        let transform = match (pin, drift) {
            (Some(pin), _) => flatten(&pin.place),
            (None, Some(drift)) => flatten(&drift.seen_from(self.layout.levels[level].eye())),
            (None, None) => flatten(place.global),
        };
        let item = Item {
            entity: place.entity,
            transform,
            paint,
        };
        let view = self.list.layers[index].view;
        let off_screen = |rect| {
            let rect = box_around(rect, view * transform);
            (rect.center().abs() - rect.half_size())
                .cmpgt(self.list.screen / 2.0)
                .any()
        };
        if self.reach == Reach::Screen && item.rect().is_some_and(off_screen) {
            return;
        }
        let (rank, within) = self.layout.ranks.of(place.entity, place.order.copied());
        self.unsorted[index].push(((FloatOrd(place.global.translation().z), rank, within), item));
    }

    fn finish(mut self) -> DrawList {
        for (layer, mut items) in self.list.layers.iter_mut().zip(self.unsorted) {
            // Stable, so that one entity's shape, sprite and text stay in that order.
            items.sort_by_cached_key(|(key, _)| *key);
            layer.items = items.into_iter().map(|(_, item)| item).collect();
        }
        self.list
    }
}
