//! The points by which an entity's boxes, areas and bounds are dragged into shape.

use bevy_math::{Affine2, Rect, Vec2};
use segue::components::{
    Area, Button, Camera, LoadBar, Placement, Shape, Solid, Sprite, Streamed, Trigger,
};
use segue_format::{EntityId, Value};

use super::motion::tidy;
use super::{Edit, Node};

/// A point to drag. It holds how things were, so it serves a whole drag.
#[derive(Clone, Debug)]
pub struct Handle {
    /// Where it is in the world.
    pub at: Vec2,
    /// Which point it is.
    pub grip: Grip,
    /// The first of the components that it changes.
    pub component: &'static str,
    id: EntityId,
    /// From the space of what it changes to the world.
    space: Affine2,
    subject: Subject,
}

/// Which point of its shape a [`Handle`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    /// A corner or the middle of an edge of a box: each part is -1, 0 or 1.
    Side(Vec2),
    /// The point of an area at this index.
    Point(usize),
    /// A point that dragging adds at this index.
    NewPoint(usize),
}

#[derive(Clone, Debug)]
enum Subject {
    /// Components of this size that are centred on the entity. If nothing else is, the entity moves
    /// from this placement so that the far side stays.
    Boxes(Vec<&'static str>, Vec2, Option<Placement>),
    Room(Vec2),
    Bounds(Rect),
    Points(Vec<Vec2>),
}

const SIDES: [[f32; 2]; 8] = [
    [-1.0, -1.0],
    [1.0, -1.0],
    [1.0, 1.0],
    [-1.0, 1.0],
    [0.0, -1.0],
    [1.0, 0.0],
    [0.0, 1.0],
    [-1.0, 0.0],
];

impl Node {
    /// Its handles.
    pub fn handles(&self) -> Vec<Handle> {
        let (mut handles, own) = (Vec::new(), self.transform());
        let mut add = |component, space: Affine2, subject: &Subject, grip, at| {
            let (id, subject) = (self.id.clone(), subject.clone());
            handles.push(Handle {
                at: space.transform_point2(at),
                grip,
                component,
                id,
                space,
                subject,
            });
        };
        let mut add_box = |component, space, rect: Rect, subject: Subject| {
            // A room's lower left corner is its scene's origin, and goes only with the entity.
            let sides = SIDES
                .map(Vec2::from)
                .into_iter()
                .filter(|side| !matches!(subject, Subject::Room(_)) || side.min_element() >= 0.0);
            sides.for_each(|side| {
                add(
                    component,
                    space,
                    &subject,
                    Grip::Side(side),
                    rect.center() + rect.half_size() * side,
                )
            });
        };
        let groups = self.boxes();
        let is_alone =
            groups.len() == 1 && self.outlines.len() == groups[0].0.len() && !self.has_children();
        for (names, size) in groups {
            let rect = Rect::from_corners(-size / 2.0, size / 2.0);
            add_box(
                names[0],
                own,
                rect,
                Subject::Boxes(names, size, is_alone.then(|| self.placement())),
            );
        }
        if let Some(room) = self.component::<Streamed>() {
            add_box(
                "Streamed",
                Affine2::from_translation(own.translation),
                room.area(Vec2::ZERO),
                Subject::Room(room.size),
            );
        }
        if let Some(bounds) = self
            .component::<Camera>()
            .and_then(|camera| camera.bounds)
            .map(Rect::from)
        {
            add_box("Camera", Affine2::IDENTITY, bounds, Subject::Bounds(bounds));
        }
        if let Some(area) = self.component::<Area>() {
            let subject = Subject::Points(area.points.clone());
            area.points
                .iter()
                .enumerate()
                .for_each(|(index, &point)| add("Area", own, &subject, Grip::Point(index), point));
            (1..).zip(area.edges()).for_each(|(index, [from, to])| {
                add(
                    "Area",
                    own,
                    &subject,
                    Grip::NewPoint(index),
                    from.midpoint(to),
                )
            });
        }
        handles.retain(|handle| handle.at.is_finite() && handle.space.inverse().is_finite());
        handles
    }

    /// Its centred boxes. Those of one size, such as a wall's shape and its solid, are dragged as one.
    fn boxes(&self) -> Vec<(Vec<&'static str>, Vec2)> {
        let sizes = [
            ("Trigger", self.component::<Trigger>().map(|it| it.size)),
            ("Solid", self.component::<Solid>().map(|it| it.size)),
            ("Button", self.component::<Button>().map(|it| it.size)),
            ("Shape", self.component::<Shape>().map(|it| it.size)),
            ("LoadBar", self.component::<LoadBar>().map(|it| it.size)),
            (
                "Sprite",
                self.component::<Sprite>()
                    .filter(|it| it.anchor == Vec2::ZERO)
                    .and_then(|it| it.size),
            ),
        ];
        let mut groups: Vec<(Vec<_>, Vec2)> = Vec::new();
        for (name, size) in sizes
            .into_iter()
            .filter_map(|(name, size)| Some((name, size?)))
        {
            match groups.iter_mut().find(|group| group.1 == size) {
                Some(group) => group.0.push(name),
                None => groups.push((vec![name], size)),
            }
        }
        groups
    }
}

impl Handle {
    /// What dragging it to a point of the world does. With `about_middle`, a box grows on both sides.
    pub fn dragged_to(&self, point: Vec2, about_middle: bool) -> Edit {
        let to = self.space.inverse().transform_point2(point);
        let side = if let Grip::Side(side) = self.grip {
            side
        } else {
            Vec2::ZERO
        };
        let size_of = |name, size: Vec2| Edit::field(&self.id, name, "size", pair(size));
        match &self.subject {
            Subject::Boxes(names, size, placement) => {
                let placement = placement.filter(|_| !about_middle);
                let new = stretched(
                    Rect::from_corners(-size / 2.0, size / 2.0),
                    side,
                    to,
                    placement.is_none(),
                );
                let mut edits = Vec::from_iter(names.iter().map(|name| size_of(name, new.size())));
                edits.extend(placement.filter(|_| new.center() != Vec2::ZERO).map(|old| {
                    let shift = Vec2::from_angle(old.rotation.to_radians())
                        .rotate(new.center() * old.scale);
                    Edit::field(
                        &self.id,
                        "Transform",
                        "position",
                        pair(old.position + shift),
                    )
                }));
                Edit::Each(edits)
            }
            Subject::Room(size) => size_of(
                "Streamed",
                Vec2::select(side.cmpgt(Vec2::ZERO), to.max(Vec2::ONE), *size),
            ),
            Subject::Bounds(old) => {
                let new = stretched(*old, side, to, about_middle);
                Edit::field(
                    &self.id,
                    "Camera",
                    "bounds",
                    [new.min.x, new.min.y, new.width(), new.height()].map(|part| tidy(0.0, part)),
                )
            }
            Subject::Points(points) => {
                let mut points = points.clone();
                match self.grip {
                    Grip::Point(index) => points[index] = to,
                    Grip::NewPoint(index) => points.insert(index, to),
                    Grip::Side(_) => {}
                }
                self.with_points(points)
            }
        }
    }

    /// What takes this point out of its area, if it is one and that leaves a line.
    pub fn removed(&self) -> Option<Edit> {
        let (Subject::Points(points), Grip::Point(index)) = (&self.subject, self.grip) else {
            return None;
        };
        (points.len() > 2)
            .then(|| self.with_points([&points[..index], &points[index + 1..]].concat()))
    }

    fn with_points(&self, points: Vec<Vec2>) -> Edit {
        Edit::field(
            &self.id,
            "Area",
            "points",
            Value::List(points.into_iter().map(pair).collect()),
        )
    }
}

fn pair(vector: Vec2) -> Value {
    vector.to_array().map(|part| tidy(0.0, part)).into()
}

/// `rect` with one side or corner at `to`. It stays at least a pixel wide.
fn stretched(rect: Rect, side: Vec2, to: Vec2, about_middle: bool) -> Rect {
    let fixed = rect.center()
        - if about_middle {
            Vec2::ZERO
        } else {
            rect.half_size() * side
        };
    let reach = ((to - fixed) * side * if about_middle { 2.0 } else { 1.0 }).max(Vec2::ONE);
    let size = Vec2::select(side.cmpeq(Vec2::ZERO), rect.size(), reach);
    let middle = if about_middle {
        fixed
    } else {
        fixed + side * size / 2.0
    };
    Rect {
        min: middle - size / 2.0,
        max: middle + size / 2.0,
    }
}
