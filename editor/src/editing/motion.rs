//! Moves, turns and scales entities, by amounts that are measured in the world.

use std::sync::Arc;

use bevy_math::{Affine2, Mat2, Rect, Vec2};
use segue::components::Placement;
use segue_format::{EntityId, Value};

use super::{Editor, Key, Refusal};

/// An entity at the start of a drag.
#[derive(Clone, Debug)]
pub struct Mover {
    id: EntityId,
    start: Placement,
    /// From its parent's space to the world.
    space: Affine2,
}

/// What is done to some [`Mover`]s.
#[derive(Clone, Copy, Debug)]
pub enum Motion {
    /// They go this far.
    Move(Vec2),
    /// They turn.
    Turn {
        /// The point that stays.
        about: Vec2,
        /// How far, anticlockwise.
        degrees: f32,
    },
    /// They grow, and move apart.
    Scale {
        /// The point that stays.
        about: Vec2,
        /// The direction of the first of the two factors, as a unit vector.
        axis: Vec2,
        /// Along that direction, and across it.
        by: Vec2,
    },
}

/// A direction of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Across.
    X,
    /// Up.
    Y,
}

/// A line through a box, at right angles to an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Its left or bottom edge.
    Low(Axis),
    /// Its middle.
    Middle(Axis),
    /// Its right or top edge.
    High(Axis),
}

impl Axis {
    /// The unit vector along it.
    pub fn unit(self) -> Vec2 {
        Vec2::AXES[self as usize]
    }
}

impl Side {
    /// Where that line of `rect` crosses its axis.
    fn of(self, rect: Rect) -> Vec2 {
        match self {
            Self::Low(axis) => rect.min * axis.unit(),
            Self::Middle(axis) => rect.center() * axis.unit(),
            Self::High(axis) => rect.max * axis.unit(),
        }
    }
}

impl Mover {
    pub(super) fn after(&self, motion: Motion) -> Placement {
        let (mut new, origin) = (self.start, self.space.transform_point2(self.start.position));
        let by = match motion {
            Motion::Move(by) => by,
            Motion::Turn { about, degrees } => {
                new.rotation += degrees * self.space.matrix2.determinant().signum();
                Vec2::from_angle(degrees.to_radians()).rotate(origin - about) - (origin - about)
            }
            Motion::Scale { about, axis, by } => {
                // A transform cannot skew, so one that is turned takes the nearer of the two factors.
                let own = self
                    .space
                    .transform_vector2(Vec2::from_angle(new.rotation.to_radians()));
                new.scale *= if own.dot(axis).abs() >= own.perp_dot(axis).abs() {
                    by
                } else {
                    Vec2::new(by.y, by.x)
                };
                let basis = Mat2::from_cols(axis, axis.perp());
                basis * (basis.transpose() * (origin - about) * (by - 1.0))
            }
        };
        new.position += self.space.matrix2.inverse() * by;
        new
    }
}

/// The placement for a transform, with the mirroring and the number of whole turns that `old` has.
pub(super) fn placed_like(old: Placement, transform: Affine2, z: f32) -> Placement {
    let mut new = Placement::of(transform, z);
    if old.scale.x < 0.0 {
        (new.scale, new.rotation) = (-new.scale, new.rotation + 180.0);
    }
    new.rotation -= ((new.rotation - old.rotation) / 360.0).round() * 360.0;
    new
}

/// `new` without the noise that turning leaves in it, or `old` if it is no different or no number.
pub(super) fn tidy(old: f32, new: f32) -> f32 {
    let rounded = ((f64::from(new) * 1e3).round() / 1e3) as f32 + 0.0;
    if (new - old).abs() >= 5e-4 && rounded.is_finite() {
        rounded
    } else {
        old
    }
}

/// The fields of a `Transform` that differ.
pub(super) fn differences(old: Placement, new: Placement) -> Vec<(&'static str, Value)> {
    let number = |old: f32, new| {
        Some(tidy(old, new))
            .filter(|new| new.total_cmp(&old).is_ne())
            .map(Value::from)
    };
    let pair = |old: Vec2, new: Vec2| {
        Some([tidy(old.x, new.x), tidy(old.y, new.y)])
            .filter(|new| *new != old.to_array())
            .map(Value::from)
    };
    let fields = [
        ("position", pair(old.position, new.position)),
        ("rotation", number(old.rotation, new.rotation)),
        ("scale", pair(old.scale, new.scale)),
        ("z", number(old.z, new.z)),
    ];
    fields
        .into_iter()
        .filter_map(|(field, value)| Some((field, value?)))
        .collect()
}

impl Editor {
    /// The selected entities that have no selected ancestor and are not locked, ready to be moved.
    pub fn movers(&self) -> Arc<[Mover]> {
        self.free_tops()
            .into_iter()
            .map(|key| self.mover(key))
            .collect()
    }

    fn free_tops(&self) -> Vec<Key> {
        let view = self.view();
        view.highest(
            self.selection
                .iter()
                .filter(|id| view.get(id).is_some_and(|node| !node.is_locked())),
        )
    }

    pub(super) fn mover(&self, key: Key) -> Mover {
        let view = self.view();
        Mover {
            id: view[key].id.clone(),
            start: view[key].placement(),
            space: view.parent_space(key),
        }
    }

    pub(super) fn transform(&mut self, movers: &[Mover], motion: Motion) -> Result<(), Refusal> {
        movers
            .iter()
            .try_for_each(|mover| self.set_placement(&mover.id, mover.start, mover.after(motion)))
    }

    pub(super) fn set_placement(
        &mut self,
        id: &EntityId,
        old: Placement,
        new: Placement,
    ) -> Result<(), Refusal> {
        match differences(old, new) {
            same if same.is_empty() => Ok(()),
            fields => self.set_fields(
                id,
                "Transform",
                fields
                    .into_iter()
                    .map(|(field, value)| (field, Some(value))),
            ),
        }
    }

    /// The movers, each with its box.
    fn boxes(&mut self) -> Vec<(Mover, Rect)> {
        self.refresh_view();
        let boxed = |key| Some((self.mover(key), self.view().bounds([key])?));
        self.free_tops().into_iter().filter_map(boxed).collect()
    }

    pub(super) fn align(&mut self, side: Side) -> Result<(), Refusal> {
        let boxes = self.boxes();
        let all = boxes
            .iter()
            .fold(Rect::EMPTY, |all, (_, rect)| all.union(*rect));
        boxes.into_iter().try_for_each(|(mover, rect)| {
            self.transform(&[mover], Motion::Move(side.of(all) - side.of(rect)))
        })
    }

    /// The first and the last stay where they are.
    pub(super) fn distribute(&mut self, axis: Axis) -> Result<(), Refusal> {
        let (mut boxes, along) = (self.boxes(), |point: Vec2| point.dot(axis.unit()));
        boxes.sort_by(|(_, a), (_, b)| along(a.center()).total_cmp(&along(b.center())));
        let [(_, first), .., (_, last)] = boxes[..] else {
            return Ok(());
        };
        let filled: f32 = boxes.iter().map(|(_, rect)| along(rect.size())).sum();
        let (gap, mut edge) = (
            (along(last.max - first.min) - filled) / (boxes.len() - 1) as f32,
            along(first.min),
        );
        for (mover, rect) in boxes {
            self.transform(
                &[mover],
                Motion::Move(axis.unit() * (edge - along(rect.min))),
            )?;
            edge += along(rect.size()) + gap;
        }
        Ok(())
    }
}
