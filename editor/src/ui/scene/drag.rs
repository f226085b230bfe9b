//! A drag with the primary button, and the edit that it has come to at each moment.

use std::sync::Arc;

use bevy_math::{Rect, Vec2};
use eframe::egui::Modifiers;

use super::focus::Focus;
use super::gizmo::Part;
use crate::editing::{Axis, Edit, Editor, Handle, Motion, Mover};
use crate::ui::preferences::snapped;

/// What turning and scaling snap to.
const DEGREES: f32 = 15.0;
const FACTOR: f32 = 0.25;

/// Each has the point of the world where it began.
pub(super) enum Drag {
    Pan,
    Box(Vec2),
    /// On something that is being selected in this frame, and is moved from the next.
    Grab(Vec2),
    Handle(Vec2, Handle),
    Transform(Vec2, Transform),
}

pub(super) struct Transform {
    movers: Arc<[Mover]>,
    how: How,
    pivot: Vec2,
    bounds: Option<Rect>,
}

enum How {
    Move(Option<Axis>),
    Turn,
    /// With the direction of its first axis, and the length in the world of a drag that doubles it.
    Scale(Option<Axis>, Vec2, f32),
}

/// The point of something that snaps to a grid: the corner of a box that fills whole cells, or else its origin.
pub(super) fn snapping_point(origin: Vec2, bounds: Option<Rect>, step: f32) -> Vec2 {
    let fills_cells = |bounds: &Rect| {
        step > 1.0
            && !bounds.is_empty()
            && snapped(bounds.size(), step).abs_diff_eq(bounds.size(), 0.01)
    };
    bounds
        .filter(fills_cells)
        .map_or(origin, |bounds| bounds.min)
}

impl Drag {
    pub fn of(part: Part, from: Vec2, editor: &Editor, focus: &Focus, zoom: f32) -> Self {
        let how = match part {
            Part::Handle(handle) => return Self::Handle(from, handle.clone()),
            Part::Move(axis) => How::Move(axis),
            Part::Ring => How::Turn,
            Part::Scale(axis) => How::Scale(axis, focus.axis, 64.0 / zoom),
        };
        // Several keep their places among each other, and one of them leads them along the grid.
        let leader = focus.tops.last().filter(|_| matches!(how, How::Move(_)));
        let pivot = leader
            .map(|&key| editor.view()[key].transform().translation)
            .or(focus.pivot)
            .unwrap_or(from);
        Self::Transform(
            from,
            Transform {
                movers: editor.movers(),
                how,
                pivot,
                bounds: focus.bounds,
            },
        )
    }

    pub fn edit(&self, to: Vec2, step: f32, modifiers: Modifiers) -> Option<Edit> {
        match self {
            Self::Handle(from, handle) => {
                Some(handle.dragged_to(moved(handle.at, to - *from, step), modifiers.alt))
            }
            Self::Transform(from, transform) => {
                Some(match transform.motion(*from, to, step, modifiers.shift) {
                    Motion::Move(by) if modifiers.alt => Edit::Duplicate(by),
                    motion => Edit::Transform(transform.movers.clone(), motion),
                })
            }
            _ => None,
        }
    }
}

/// Where a point goes: onto the grid or, with none, by whole pixels.
fn moved(point: Vec2, by: Vec2, step: f32) -> Vec2 {
    if step > 1.0 {
        snapped(point + by, step)
    } else {
        point + by.round()
    }
}

impl Transform {
    /// With `shift` a move is along one axis, and a scale is along both.
    fn motion(&self, from: Vec2, to: Vec2, step: f32, shift: bool) -> Motion {
        let (by, about, snaps) = (to - from, self.pivot, step > 1.0);
        let nearest = |value: f32, step: f32| (value / step).round() * step;
        match self.how {
            How::Move(axis) => {
                let axis = axis.or(shift.then(|| {
                    if by.x.abs() > by.y.abs() {
                        Axis::X
                    } else {
                        Axis::Y
                    }
                }));
                let point = snapping_point(about, self.bounds, step);
                Motion::Move((moved(point, by, step) - point) * axis.map_or(Vec2::ONE, Axis::unit))
            }
            How::Turn => {
                let degrees = ((to - about).to_angle() - (from - about).to_angle()).to_degrees();
                Motion::Turn {
                    about,
                    degrees: nearest(
                        (degrees + 180.0).rem_euclid(360.0) - 180.0,
                        if snaps || shift { DEGREES } else { 1.0 },
                    ),
                }
            }
            How::Scale(only, axis, doubling) => {
                let growth =
                    by.dot(axis.rotate(only.map_or(Vec2::ONE.normalize(), Axis::unit))) / doubling;
                let least = if snaps { FACTOR } else { 0.01 };
                let factor = nearest(1.0 + growth, least).max(least);
                Motion::Scale {
                    about,
                    axis,
                    by: 1.0
                        + (factor - 1.0) * only.filter(|_| !shift).map_or(Vec2::ONE, Axis::unit),
                }
            }
        }
    }
}
