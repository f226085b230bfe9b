//! The current file as the runtime spawns it: what to draw, and what lies where.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Rect, Vec2};
use bevy_transform::components::{GlobalTransform, Transform};
use foldhash::HashSet;
use segue::components::{Area, Button, Solid, Streamed, Trigger, box_around, flatten};
use segue::draw::{self, DrawList};
use segue::{Draft, DrawOrder, Failure, Image, Loader, Segue};
use segue_format::{EntityId, FileName, ImagePath, Resolved};

use super::Mover;
use crate::render::item_rect;

/// See the module's documentation.
pub struct View {
    draft: Draft,
    /// Why there is nothing to show.
    pub failure: Option<Failure>,
    /// What it draws. Every layer's `view` leads to the world, where the editor works: what is
    /// pinned to the screen lies inside the camera's frame.
    pub list: DrawList,
    /// From the screen's pixels to the world, as the scene's camera looks at it.
    pub frame: Affine2,
    /// What can be clicked, back to front.
    pub outlines: Vec<Outline>,
}

/// The shape that one part of an entity has in the view.
#[derive(Clone, Debug)]
pub struct Outline {
    /// The entity's index in [`View::resolved`].
    pub index: usize,
    /// What part it is.
    pub kind: OutlineKind,
    /// From the entity's own space to the world.
    pub transform: Affine2,
    /// In the entity's own space.
    pub rect: Rect,
}

/// The kinds of [`Outline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineKind {
    /// A sprite, a shape or text.
    Drawn,
    /// The box of a trigger or a button.
    Sensor,
    /// The box of a streamed room.
    Room,
    /// A solid box.
    Solid,
    /// One edge of an area, from its `rect`'s `min` to its `max`.
    Edge,
    /// The place of an entity that has no other shape and no children.
    Point,
}

impl View {
    pub(super) fn new(segue: &Segue) -> Self {
        let (list, frame) = Default::default();
        Self {
            draft: Draft::new(segue),
            failure: None,
            list,
            frame,
            outlines: Vec::new(),
        }
    }

    pub(super) fn show(&mut self, file: Option<&FileName>, changed: &[FileName]) {
        let mut loader = self.draft.world.resource_mut::<Loader>();
        changed.iter().for_each(|file| loader.forget(file));
        self.failure = file.and_then(|file| self.draft.show(file).err());
        self.list = draw::everything(&mut self.draft.world);
        self.frame = self
            .list
            .layers
            .first()
            .map_or(Affine2::IDENTITY, |world| world.view.inverse());
        for layer in &mut self.list.layers {
            layer.view = if layer.pinned {
                self.frame
            } else {
                Affine2::IDENTITY
            };
        }
        self.outlines = self.trace();
    }

    fn trace(&mut self) -> Vec<Outline> {
        let pins = draw::pins(&mut self.draft.world);
        let world = &self.draft.world;
        let count = self.resolved().map_or(0, |resolved| resolved.nodes().len());
        let order = |entity| Some(world.get::<DrawOrder>(entity)?.0);
        let first = self.draft.entity(0).and_then(order).unwrap_or(0);
        let mut outlines = Vec::new();
        let mut shaped = vec![false; count];
        for (view, item) in self
            .list
            .layers
            .iter()
            .flat_map(|layer| layer.items.iter().map(|item| (layer.view, item)))
        {
            let index = (order(item.entity).unwrap_or(first) - first) as usize;
            shaped[index] = true;
            outlines.push(Outline {
                index,
                kind: OutlineKind::Drawn,
                transform: view * item.transform,
                rect: item_rect(item),
            });
        }
        for (index, entity) in (0..count)
            .filter_map(|index| Some((index, world.get_entity(self.draft.entity(index)?).ok()?)))
        {
            let pin = pins
                .get(&entity.id())
                .map(|&pin| self.frame * Affine2::from_translation(pin));
            let transform = pin.unwrap_or_default()
                * entity
                    .get::<GlobalTransform>()
                    .map(flatten)
                    .unwrap_or_default();

            if let Some(room) = entity.get::<Streamed>() {
                shaped[index] = true;
                let transform = Affine2::from_translation(transform.translation);
                outlines.push(Outline {
                    index,
                    kind: OutlineKind::Room,
                    transform,
                    rect: room.area(Vec2::ZERO),
                });
            }
            let boxes = [
                entity
                    .get::<Solid>()
                    .map(|solid| (OutlineKind::Solid, solid.size)),
                entity
                    .get::<Trigger>()
                    .map(|trigger| (OutlineKind::Sensor, trigger.size)),
                entity
                    .get::<Button>()
                    .map(|button| (OutlineKind::Sensor, button.size)),
            ];
            for [min, max] in entity.get::<Area>().into_iter().flat_map(Area::edges) {
                shaped[index] = true;
                let (kind, rect) = (OutlineKind::Edge, Rect { min, max });
                outlines.push(Outline {
                    index,
                    kind,
                    transform,
                    rect,
                });
            }
            let bare = !shaped[index]
                && boxes.iter().all(Option::is_none)
                && !entity.contains::<Children>();
            for (kind, size) in boxes
                .into_iter()
                .flatten()
                .chain(bare.then_some((OutlineKind::Point, Vec2::ZERO)))
            {
                outlines.push(Outline {
                    index,
                    kind,
                    transform,
                    rect: Rect::from_corners(-size / 2.0, size / 2.0),
                });
            }
        }
        outlines
    }

    /// The file with its prefabs expanded.
    pub fn resolved(&self) -> Option<&Resolved> {
        self.draft.resolved()
    }

    /// One of the project's images.
    pub fn image(&self, path: &ImagePath) -> Option<Arc<Image>> {
        self.draft.image(path)
    }

    /// The box around the outlines of the entities that `wanted` picks by index.
    pub fn bounds(&self, wanted: impl Fn(usize) -> bool) -> Option<Rect> {
        let boxes = self.outlines.iter().filter(|outline| wanted(outline.index));
        boxes
            .map(|outline| box_around(outline.rect, outline.transform))
            .filter(|rect| rect.size().is_finite())
            .reduce(|a, b| a.union(b))
    }

    /// The entity at a point in the world. Points within `reach` come first; then the front-most
    /// thing drawn, unless a box there is smaller.
    pub fn pick(&self, point: Vec2, reach: f32) -> Option<&EntityId> {
        let hits = || {
            self.outlines
                .iter()
                .rev()
                .filter(|outline| outline.is_hit(point, reach))
        };
        let drawn = hits().find(|outline| outline.kind == OutlineKind::Drawn);
        let others = hits().filter(|outline| outline.kind != OutlineKind::Drawn);
        let hit = drawn
            .into_iter()
            .chain(others)
            .min_by(|a, b| a.area().total_cmp(&b.area()))?;
        Some(self.resolved()?.nodes().get_index(hit.index)?.0)
    }

    /// For each entity, whether it is one of `ids` or lies under one.
    pub fn under(&self, ids: &[EntityId]) -> Vec<bool> {
        let Some(resolved) = self.resolved() else {
            return Vec::new();
        };
        let picked: HashSet<_> = ids
            .iter()
            .filter_map(|id| resolved.nodes().get_index_of(id))
            .collect();
        resolved.at_or_under(|index, _| picked.contains(&index))
    }

    /// `ids` and all under them, in file order.
    pub(super) fn with_descendants(&self, ids: &[EntityId]) -> Vec<EntityId> {
        let all = self
            .resolved()
            .into_iter()
            .flat_map(|resolved| resolved.nodes().keys());
        all.zip(self.under(ids))
            .filter(|(_, under)| *under)
            .map(|(id, _)| id.clone())
            .collect()
    }

    /// Those of `ids` that have no ancestor among them.
    pub(super) fn highest<'a>(&'a self, ids: &'a [EntityId]) -> impl Iterator<Item = &'a EntityId> {
        let under = self.under(ids);
        let mut seen = HashSet::default();
        ids.iter().filter(move |&id| {
            let node = self
                .resolved()
                .and_then(|resolved| resolved.nodes().get(id));
            seen.insert(id)
                && node.is_some_and(|node| node.parent.is_none_or(|parent| !under[parent as usize]))
        })
    }

    /// Whether a prefab supplies this component of an entity.
    pub fn inherits(&self, id: &EntityId, component: &str) -> bool {
        let Some(resolved) = self.resolved() else {
            return false;
        };
        let tops = resolved
            .nodes()
            .get(id)
            .map_or(&[][..], |node| resolved.components(node));
        tops.iter().any(|&top| {
            let layer = resolved.layers()[top as usize];
            resolved.name_of(layer) == component
                && ((top as usize) < resolved.inherited_layers() || layer.below.is_some())
        })
    }

    pub(super) fn mover(&self, id: &EntityId) -> Option<Mover> {
        let index = self.resolved()?.nodes().get_index_of(id)?;
        let entity = self
            .draft
            .world
            .get_entity(self.draft.entity(index)?)
            .ok()?;
        let parent = entity
            .get::<ChildOf>()
            .and_then(|parent| self.draft.world.get(parent.parent()))
            .map(flatten);
        let lineage = std::iter::successors(Some(entity), |child| {
            self.draft
                .world
                .get_entity(child.get::<ChildOf>()?.parent())
                .ok()
        });
        let pinned = lineage
            .into_iter()
            .any(|entity| entity.contains::<segue::components::Screen>());
        let space = if pinned {
            self.frame
        } else {
            Affine2::IDENTITY
        } * parent.unwrap_or_default();
        let start = entity.get::<Transform>()?.translation.truncate();
        Some(Mover {
            id: id.clone(),
            start,
            to_local: space.matrix2.inverse(),
        })
        .filter(|mover| mover.to_local.is_finite())
    }
}

impl Outline {
    fn is_hit(&self, point: Vec2, reach: f32) -> bool {
        match self.kind {
            OutlineKind::Point => self.transform.translation.distance(point) <= reach,
            OutlineKind::Edge => {
                let [from, _, to, _] = self.corners();
                let share =
                    (point - from).dot(to - from) / from.distance_squared(to).max(f32::EPSILON);
                from.lerp(to, share.clamp(0.0, 1.0)).distance(point) <= reach
            }
            _ => self
                .rect
                .contains(self.transform.inverse().transform_point2(point)),
        }
    }

    fn area(&self) -> f32 {
        if self.kind == OutlineKind::Edge {
            return 0.0;
        }
        self.rect.size().element_product() * self.transform.matrix2.determinant().abs()
    }

    /// Its corners in the world, going round.
    pub fn corners(&self) -> [Vec2; 4] {
        let Rect { min, max } = self.rect;
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
            .map(|corner| self.transform.transform_point2(corner))
    }
}
