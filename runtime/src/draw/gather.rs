//! Builds a [`DrawList`] from the entities.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_math::FloatOrd;
use bevy_transform::components::GlobalTransform;
use foldhash::HashMap;

use super::paint::{self, Texture};
use super::{DrawList, Item, Layer, Layout, Paint, Shown, layout};
use crate::components::{
    Filled, Flipbook, LoadBar, Page, Shape, Sprite, Text, box_around, flatten,
};
use crate::load::Loader;
use crate::scene::{DrawOrder, Owner};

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
        paint::bar(bar, filled)
            .into_iter()
            .for_each(|part| sorter.add(&place, part));
    }
    for (place, shape) in &visuals.shapes {
        sorter.add(&place, Paint::Shape(shape.clone()));
    }
    let mut images = HashMap::default();
    for (place, sprite, flipbook) in &visuals.sprites {
        let image = images
            .entry(&sprite.image)
            .or_insert_with(|| Texture::of(sprite, &mut loader));
        if let Some(quad) = paint::sprite(sprite, flipbook, image) {
            sorter.add(&place, quad);
        }
    }
    for (place, text) in &visuals.texts {
        if let Some(lettering) = paint::text(text, &mut loader) {
            sorter.add(&place, lettering);
        }
    }
    if let Some((button, ring)) = &layout.ring
        && let Ok(place) = visuals.places.get(*button)
    {
        sorter.add(&place, Paint::Shape(ring.clone()));
    }
    sorter.finish()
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
