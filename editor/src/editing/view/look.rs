//! The shapes that an entity has in the view.

use bevy_math::{Affine2, Rect, Vec2};
use segue::components::{Area, Button, Shape, Solid, Sprite, Streamed, Trigger, box_around};
use segue::draw::{Item, Paint};

use super::Node;
use crate::render::item_rect;

/// Past this the index's sums would overflow, and nothing can be seen anyway.
const FARTHEST: f32 = 1e15;

/// The shape of one part of an entity.
#[derive(Clone, Debug)]
pub struct Outline {
    /// What part it is.
    pub kind: OutlineKind,
    /// From the space of `rect` to the world.
    pub transform: Affine2,
    /// Its extent.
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
    /// The place of an entity that has no other shape, and is no mere group.
    Point,
}

pub(super) fn outlines<'a>(
    node: &Node,
    transform: Affine2,
    items: impl Iterator<Item = &'a Item>,
) -> Vec<Outline> {
    let outline = |kind, rect| Outline {
        kind,
        transform,
        rect,
    };
    let centred = |kind, size: Vec2| outline(kind, Rect::from_corners(-size / 2.0, size / 2.0));
    let mut outlines = Vec::with_capacity(1);
    outlines.extend(items.map(|item| outline(OutlineKind::Drawn, item_rect(item))));
    outlines.extend(node.component::<Streamed>().map(|room| Outline {
        transform: Affine2::from_translation(transform.translation),
        ..outline(OutlineKind::Room, room.area(Vec2::ZERO))
    }));
    outlines.extend(
        node.component::<Solid>()
            .map(|solid| centred(OutlineKind::Solid, solid.size)),
    );
    outlines.extend(
        node.component::<Trigger>()
            .map(|trigger| centred(OutlineKind::Sensor, trigger.size)),
    );
    outlines.extend(
        node.component::<Button>()
            .map(|button| centred(OutlineKind::Sensor, button.size)),
    );
    let edges = node.component::<Area>().into_iter().flat_map(Area::edges);
    outlines.extend(edges.map(|[min, max]| outline(OutlineKind::Edge, Rect { min, max })));
    let is_group = || {
        node.has_children()
            && node
                .component_names()
                .all(|name| matches!(name, "Transform" | "YSort" | "Screen" | "Parallax"))
    };
    if outlines.is_empty() && !is_group() {
        outlines.push(centred(OutlineKind::Point, Vec2::ZERO));
    }
    outlines
}

/// The upright box around some outlines.
pub(super) fn bounds<'a>(outlines: impl IntoIterator<Item = &'a Outline>) -> Option<Rect> {
    let boxes = outlines
        .into_iter()
        .map(|outline| box_around(outline.rect, outline.transform));
    let is_near = |rect: &Rect| {
        rect.min.abs().cmplt(Vec2::splat(FARTHEST)).all()
            && rect.max.abs().cmplt(Vec2::splat(FARTHEST)).all()
    };
    boxes.filter(is_near).reduce(|all, rect| all.union(rect))
}

/// The lowest point of an entity's sprite or else of its shape. Those of text are its place.
pub(super) fn feet<'a>(
    node: &Node,
    place: Affine2,
    items: impl DoubleEndedIterator<Item = &'a Item>,
) -> Option<f32> {
    let mut frontmost_first = items.rev().peekable();
    frontmost_first.peek()?;
    let has_body = node.component::<Sprite>().is_some() || node.component::<Shape>().is_some();
    let body = frontmost_first.find(|item| has_body && !matches!(item.paint, Paint::Text(_)));
    Some(body.map_or(place.translation.y, |item| {
        box_around(item_rect(item), place).min.y
    }))
}

impl Outline {
    pub(super) fn is_hit(&self, point: Vec2, reach: f32) -> bool {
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

    pub(super) fn area(&self) -> f32 {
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
