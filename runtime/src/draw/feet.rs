//! Puts what is under a `YSort` in the order of its feet.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_math::{FloatOrd, Rect};
use bevy_transform::components::GlobalTransform;
use segue_format::FileName;

use super::PLACEHOLDER;
use crate::components::{Flipbook, Page, Shape, Sprite, Text, YSort, box_around, flatten};
use crate::directory::Directory;
use crate::host::Derived;
use crate::load::{Asset, Loader};
use crate::scene::DrawOrder;

/// An entity's place in the draw order: that of its outermost `YSort`, and then its own within that.
pub(super) type Sorted = (Option<DrawOrder>, u32);

#[derive(QueryData)]
struct Node {
    global: &'static GlobalTransform,
    order: Option<&'static DrawOrder>,
    children: Option<&'static Children>,
    sorts: Has<YSort>,
    sprite: Option<&'static Sprite>,
    flipbook: Option<(&'static Flipbook, &'static Page)>,
    shape: Option<&'static Shape>,
    has_text: Has<Text>,
}

#[derive(SystemParam)]
pub(super) struct Feet<'w, 's> {
    sorters: Query<'w, 's, Entity, With<YSort>>,
    nodes: Query<'w, 's, Node, Without<Derived>>,
    parents: Query<'w, 's, &'static ChildOf>,
    directory: Res<'w, Directory>,
    loader: ResMut<'w, Loader>,
}

/// What an entity is sorted by: the feet and the order of the one that it goes with, then its own.
type Key = ((FloatOrd, u64), u64);

impl Feet<'_, '_> {
    pub fn sort(&mut self) -> EntityHashMap<Sorted> {
        let is_inner = |&root: &Entity| {
            self.parents
                .iter_ancestors(root)
                .any(|above| self.sorters.contains(above))
        };
        let roots: Vec<_> = self.sorters.iter().filter(|root| !is_inner(root)).collect();
        let mut sorted = EntityHashMap::default();
        for root in roots {
            let order = self
                .nodes
                .get(root)
                .ok()
                .and_then(|node| node.order.copied());
            let mut keyed = self.keys(root);
            keyed.sort_unstable();
            sorted.extend(
                (1..)
                    .zip(keyed)
                    .map(|(place, (_, entity))| (entity, (order, place))),
            );
        }
        sorted
    }

    fn keys(&mut self, root: Entity) -> Vec<(Key, Entity)> {
        // A kept entity is sorted where the scene's file has it, unless its own parent is shown.
        let is_placed = |kept| {
            self.parents
                .get(kept)
                .is_ok_and(|child| self.nodes.contains(child.parent()))
        };
        let stand_ins = self
            .directory
            .scenes
            .iter()
            .flat_map(|scene| &scene.stand_ins);
        let stand_ins: Vec<_> = stand_ins
            .filter(|(kept, _)| !is_placed(*kept))
            .copied()
            .collect();
        let (mut keyed, mut open) = (Vec::new(), vec![(root, None)]);
        while let Some((entity, above)) = open.pop() {
            let Ok(node) = self.nodes.get(entity) else {
                continue;
            };
            let order = node.order.map_or(u64::MAX, |order| order.0);
            let own = || {
                let is_group = node.children.is_some() && !node.has_text;
                let feet = feet(&node, &mut self.loader)
                    .or((!is_group).then(|| node.global.translation().y));
                feet.map(|feet| (FloatOrd(-feet), order))
            };
            let unit = above.or_else(own);
            if entity != root {
                keyed.extend(unit.map(|unit| ((unit, order), entity)));
            }
            let adopted = stand_ins
                .iter()
                .filter(|&&(kept, parent)| parent == entity && kept != root);
            let children = node
                .children
                .into_iter()
                .flatten()
                .chain(adopted.map(|(kept, _)| kept));
            open.extend(children.map(|&child| (child, unit.filter(|_| !node.sorts))));
        }
        keyed
    }
}

/// The lowest point of an entity's sprite, or else of its shape.
fn feet(node: &NodeItem, loader: &mut Loader) -> Option<f32> {
    let sprite = node.sprite.map(|sprite| {
        let image =
            (!sprite.image.is_empty()).then(|| loader.want(FileName::Image(sprite.image.clone())));
        let extent = image.and_then(|image| image.ready().and_then(Asset::extent));
        sprite.cover(sprite.part(extent.unwrap_or(PLACEHOLDER.0), node.flipbook))
    });
    let shape = || {
        node.shape
            .map(|shape| Rect::from_corners(-shape.size / 2.0, shape.size / 2.0))
    };
    Some(
        box_around(sprite.or_else(shape)?, flatten(node.global))
            .min
            .y,
    )
}
