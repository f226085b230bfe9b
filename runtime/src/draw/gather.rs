//! Builds a [`DrawList`] from the entities.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_math::{Affine2, FloatOrd, Rect, Vec2};
use bevy_transform::components::GlobalTransform;
use foldhash::HashMap;
use segue_format::Color;

use super::{DrawList, Item, Layer, Paint, Quad};
use crate::components::{Button, Focus, Shape, Sprite, Text, Views, box_around, flatten};
use crate::directory::Directory;
use crate::load::{ImageState, Loader};
use crate::scene::{Activity, DrawOrder, Owner};

/// The size and the colour of a sprite whose image is missing.
const PLACEHOLDER: (Vec2, Color) = (Vec2::splat(16.0), Color([255, 0, 255, 255]));

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Screen,
    Everything,
}

pub(super) fn gather(world: &mut World, reach: Reach) -> DrawList {
    world
        .run_system_cached_with(build, reach)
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
    sprites: Query<'w, 's, (Place, &'static Sprite)>,
    texts: Query<'w, 's, (Place, &'static Text)>,
    buttons: Query<'w, 's, (Place, &'static Button)>,
    focus: Res<'w, Focus>,
}

fn build(
    In(reach): In<Reach>,
    visuals: Visuals,
    views: Views,
    directory: Res<Directory>,
    mut loader: ResMut<Loader>,
) -> DrawList {
    let mut sorter = Sorter::new(reach, &views, &directory);
    for (place, shape) in &visuals.shapes {
        sorter.add(&place, Paint::Shape(shape.clone()));
    }
    let mut images = HashMap::default();
    for (place, sprite) in &visuals.sprites {
        let image = images
            .entry(&sprite.image)
            .or_insert_with(|| (!sprite.image.is_empty()).then(|| loader.image(&sprite.image)));
        if let Some(quad) = quad(sprite, image.as_ref()) {
            sorter.add(&place, Paint::Quad(quad));
        }
    }
    for (place, text) in &visuals.texts {
        sorter.add(&place, Paint::Text(Box::new(text.clone())));
    }
    if let Some((place, button)) = visuals
        .focus
        .shown()
        .and_then(|entity| visuals.buttons.get(entity).ok())
    {
        let ring = Shape {
            size: button.size.abs() + 4.0,
            fill: Color::CLEAR,
            outline: Color::WHITE,
            thickness: 1.0,
            ..Shape::default()
        };
        sorter.add(&place, Paint::Shape(ring));
    }
    sorter.finish()
}

#[inline]
fn quad(sprite: &Sprite, image: Option<&ImageState>) -> Option<Quad> {
    let (image, color) = match image {
        Some(ImageState::Ready(image)) => (Some(image.clone()), sprite.color),
        Some(ImageState::Loading) => return None,
        Some(ImageState::Missing) => (None, PLACEHOLDER.1),
        None => (None, sprite.color),
    };
    let extent = image.as_ref().map_or(PLACEHOLDER.0, |image| image.extent());
    let part = sprite
        .rect
        .map_or(Rect::from_corners(Vec2::ZERO, extent), Rect::from);
    let size = sprite.size.unwrap_or(part.size());
    let [mut first, mut last] = [part.min / extent, part.max / extent];
    if sprite.flip_x {
        std::mem::swap(&mut first.x, &mut last.x);
    }
    if sprite.flip_y {
        std::mem::swap(&mut first.y, &mut last.y);
    }
    let rect = Rect::from_corners((-0.5 - sprite.anchor) * size, (0.5 - sprite.anchor) * size);
    Some(Quad {
        image,
        rect,
        uv: [first, last],
        color,
    })
}

/// Deals items into their layers, and puts each layer in order.
struct Sorter {
    reach: Reach,
    list: DrawList,
    /// For each layer, its items with their `z` and order.
    unsorted: Vec<Vec<((FloatOrd, u64), Item)>>,
    /// For each owner that is shown, its level's first layer, and the first order in that level.
    owners: EntityHashMap<(usize, u64)>,
    pins: EntityHashMap<Vec2>,
}

impl Sorter {
    fn new(reach: Reach, views: &Views, directory: &Directory) -> Self {
        let mut list = DrawList {
            screen: views.settings.screen(),
            layers: Vec::new(),
        };
        let mut owners = EntityHashMap::default();
        let shown = |scene| {
            views
                .scenes
                .get(scene)
                .ok()
                .filter(|scene| scene.activity != Activity::Hidden)
        };
        let mains = (0..).map_while(|level| directory.level(level).next());
        for main in mains.filter(|main| shown(main.entity).is_some()) {
            let keeper = shown(directory.keeper)
                .is_some_and(|keeper| keeper.level == main.level)
                .then_some(directory.keeper);
            let scenes = directory
                .level(main.level)
                .map(|scene| scene.entity)
                .chain(keeper);
            owners.extend(scenes.map(|scene| (scene, (list.layers.len(), main.first_order))));
            let (background, view) = (
                main.template.header().background,
                views.of_level(main.level),
            );
            list.layers.push(Layer {
                background,
                view,
                ..Layer::default()
            });
            list.layers.push(Layer {
                pinned: true,
                ..Layer::default()
            });
        }
        Self {
            reach,
            unsorted: vec![Vec::new(); list.layers.len()],
            list,
            owners,
            pins: views.pins(),
        }
    }

    #[inline]
    fn add(&mut self, place: &PlaceItem, paint: Paint) {
        let Some(&(first_layer, first_order)) = self.owners.get(&place.owner.0) else {
            return;
        };
        let pin = self.pins.get(&place.entity);
        let index = first_layer + usize::from(pin.is_some());
        let transform =
            Affine2::from_translation(pin.copied().unwrap_or_default()) * flatten(place.global);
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
        // What was kept from an earlier scene, or spawned from code, goes over this one's floor.
        let order = match place.order {
            Some(&DrawOrder(order)) if order >= first_order => order,
            Some(&DrawOrder(order)) => order + u64::MAX / 2,
            None => u64::MAX,
        };
        self.unsorted[index].push(((FloatOrd(place.global.translation().z), order), item));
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
