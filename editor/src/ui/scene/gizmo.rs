//! The grips on the selection: where they are, how they look, and which one the pointer is on.

use bevy_math::Vec2;
use eframe::egui::{self, Color32, CursorIcon, Painter, Pos2, Shape, Stroke};

use super::focus::Focus;
use super::viewport::Viewport;
use crate::editing::{Axis, Grip, Handle};
use crate::ui::theme;

/// In points: the length of an arm, the radius of the ring, and how near the pointer has to come.
const ARM: f32 = 64.0;
const RING: f32 = 56.0;
const REACH: f32 = 7.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::ui) enum Tool {
    /// Moves, and drags shapes by their handles.
    #[default]
    Select,
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Copy)]
pub(super) enum Part<'a> {
    /// Along one axis, or with none along both.
    Move(Option<Axis>),
    Ring,
    Scale(Option<Axis>),
    Handle(&'a Handle),
}

pub(super) struct Gizmo<'a> {
    pub tool: Tool,
    pub focus: &'a Focus,
    pub viewport: Viewport,
}

impl<'a> Gizmo<'a> {
    /// Each part, with the line that it is grabbed by. Those that lie on top come last.
    fn parts(&self) -> Vec<(Part<'a>, [Pos2; 2])> {
        let Some(pivot) = self.focus.pivot.map(|pivot| self.viewport.to_panel(pivot)) else {
            return Vec::new();
        };
        let arms = |part: fn(Option<Axis>) -> Part<'a>, x: Vec2| {
            let arm = |way: Vec2| [pivot, pivot + egui::vec2(way.x, -way.y) * ARM];
            vec![
                (part(Some(Axis::X)), arm(x)),
                (part(Some(Axis::Y)), arm(x.perp())),
                (part(None), [pivot; 2]),
            ]
        };
        match self.tool {
            Tool::Move => arms(Part::Move, Vec2::X),
            Tool::Scale => arms(Part::Scale, self.focus.axis),
            Tool::Rotate => vec![(Part::Ring, [pivot; 2])],
            Tool::Select => {
                // Handles that crowd the middle of something small would leave nowhere to move it by.
                let middle = self
                    .focus
                    .bounds
                    .map_or(pivot, |bounds| self.viewport.to_panel(bounds.center()));
                let placed = self
                    .focus
                    .handles
                    .iter()
                    .map(|handle| (handle, self.viewport.to_panel(handle.at)));
                let roomy = placed.filter(|(handle, at)| {
                    !matches!(handle.grip, Grip::Side(_)) || at.distance(middle) > 1.6 * REACH
                });
                roomy
                    .map(|(handle, at)| (Part::Handle(handle), [at; 2]))
                    .collect()
            }
        }
    }

    pub fn at(&self, pointer: Pos2) -> Option<Part<'a>> {
        let distance = |(part, [from, to]): (Part<'a>, [Pos2; 2])| {
            let share =
                ((pointer - from).dot(to - from) / from.distance_sq(to).max(1.0)).clamp(0.0, 1.0);
            let distance = from.lerp(to, share).distance(pointer);
            match part {
                Part::Ring => (part, (distance - RING).abs()),
                Part::Move(None) | Part::Scale(None) => (part, distance - REACH),
                _ => (part, distance),
            }
        };
        let near = self
            .parts()
            .into_iter()
            .map(distance)
            .filter(|(_, distance)| *distance <= REACH);
        near.min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(part, _)| part)
    }

    pub fn paint(&self, painter: &Painter) {
        let shadow = Stroke::new(1.0, Color32::from_black_alpha(200));
        let square = |at, side, color| {
            _ = painter.rect(
                egui::Rect::from_center_size(at, egui::Vec2::splat(side)),
                1,
                color,
                shadow,
                egui::StrokeKind::Outside,
            )
        };
        for (part, [from, to]) in self.parts() {
            let color = part.color();
            painter.line_segment([from, to], Stroke::new(2.0, color));
            match part {
                Part::Move(Some(_)) => {
                    let way = (to - from).normalized() * 6.0;
                    painter.add(Shape::convex_polygon(
                        vec![to + way, to - way + way.rot90(), to - way - way.rot90()],
                        color,
                        shadow,
                    ));
                }
                Part::Ring => {
                    painter.circle_stroke(to, RING, Stroke::new(4.0, shadow.color));
                    painter.circle_stroke(to, RING, Stroke::new(2.0, color));
                    painter.circle(to, 2.5, color, shadow);
                }
                Part::Handle(Handle {
                    grip: Grip::NewPoint(_),
                    ..
                }) => _ = painter.circle(to, 2.5, color, shadow),
                Part::Handle(Handle {
                    grip: Grip::Point(_),
                    ..
                }) => _ = painter.circle(to, 4.5, color, shadow),
                Part::Handle(_) => square(to, 6.0, color),
                Part::Move(None) | Part::Scale(_) => square(to, 10.0, color),
            }
        }
    }
}

impl Part<'_> {
    fn color(self) -> Color32 {
        match self {
            Self::Move(Some(axis)) | Self::Scale(Some(axis)) => theme::AXES[axis as usize],
            Self::Handle(handle) => match handle.component {
                "Trigger" | "Button" => theme::SENSOR,
                "Solid" => theme::SOLID,
                "Area" | "Streamed" => theme::AREA,
                _ => theme::DARK.text_strong,
            },
            _ => theme::CHOSEN,
        }
    }

    pub fn cursor(self) -> CursorIcon {
        match self {
            Self::Handle(&Handle {
                grip: Grip::Side(side),
                ..
            }) => match side.to_array() {
                [_, 0.0] => CursorIcon::ResizeHorizontal,
                [0.0, _] => CursorIcon::ResizeVertical,
                [x, y] if x == y => CursorIcon::ResizeNeSw,
                _ => CursorIcon::ResizeNwSe,
            },
            _ => CursorIcon::Grab,
        }
    }
}
