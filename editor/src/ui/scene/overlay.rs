//! What the scene view draws over the scene: the grid, the camera's frame, boxes and the selection.

use bevy_math::Vec2;
use eframe::egui::{self, Align2, FontId, Painter, Shape, Stroke};
use foldhash::HashSet;
use segue::components::box_around;

use super::viewport::Viewport;
use crate::editing::{Editor, Outline, OutlineKind};
use crate::ui::theme;

/// Past this many boxes in sight they hide the scene, and only the selection's are drawn.
const MOST_BOXES: usize = 4000;

pub(super) fn paint(painter: &Painter, editor: &Editor, viewport: Viewport) {
    let view = editor.view();
    let Some(resolved) = view.resolved() else {
        return;
    };
    grid(painter, viewport);
    if !resolved.outline().is_prefab() {
        let corner = |x, y| {
            viewport.to_panel(
                view.frame
                    .transform_point2(view.list.screen * Vec2::new(x, y)),
            )
        };
        let corners = vec![
            corner(-0.5, -0.5),
            corner(0.5, -0.5),
            corner(0.5, 0.5),
            corner(-0.5, 0.5),
        ];
        painter.add(Shape::closed_line(corners, Stroke::new(1.0, theme::CAMERA)));
    }
    let shown = viewport.shown();
    let in_sight = |outline: &&Outline| {
        let around = box_around(outline.rect, outline.transform);
        around.min.cmple(shown.max).all() && around.max.cmpge(shown.min).all()
    };
    let selected: HashSet<_> = editor
        .selection()
        .iter()
        .filter_map(|id| resolved.nodes().get_index_of(id))
        .collect();
    let boxes = view
        .outlines
        .iter()
        .filter(|outline| outline.kind != OutlineKind::Drawn)
        .filter(in_sight);
    if boxes.clone().nth(MOST_BOXES).is_none() {
        for outline in boxes {
            let color = match outline.kind {
                OutlineKind::Sensor => theme::SENSOR,
                OutlineKind::Solid => theme::SOLID,
                OutlineKind::Edge | OutlineKind::Room => theme::AREA,
                _ => theme::TEXT_STRONG,
            };
            trace(painter, viewport, outline, Stroke::new(1.0, color));
        }
    }
    let mut named = HashSet::default();
    for outline in view
        .outlines
        .iter()
        .filter(|outline| selected.contains(&outline.index))
    {
        // A box beside a picture keeps its own colour, which says what it is.
        if named.insert(outline.index)
            || matches!(outline.kind, OutlineKind::Drawn | OutlineKind::Edge)
        {
            trace(painter, viewport, outline, Stroke::new(1.5, theme::ACCENT));
        }
        if outline.kind == OutlineKind::Point {
            let place = viewport.to_panel(outline.transform.translation) + egui::vec2(10.0, 0.0);
            painter.text(
                place,
                Align2::LEFT_CENTER,
                resolved.label(outline.index),
                FontId::proportional(12.0),
                theme::ACCENT,
            );
        }
    }
    // A group has no shape of its own, so it is shown by the box around what it holds.
    if named.len() < selected.len() {
        let under = view.under(editor.selection());
        if let Some(all) = view.bounds(|index| under[index]) {
            let around =
                egui::Rect::from_two_pos(viewport.to_panel(all.min), viewport.to_panel(all.max));
            painter.rect_stroke(
                around.expand(3.0),
                2,
                Stroke::new(1.5, theme::ACCENT),
                egui::StrokeKind::Middle,
            );
        }
    }
}

fn trace(painter: &Painter, viewport: Viewport, outline: &Outline, stroke: Stroke) {
    if outline.kind == OutlineKind::Point {
        let place = viewport.to_panel(outline.transform.translation);
        painter.circle(place, 4.0, theme::GROUND.gamma_multiply(0.6), stroke);
    } else if outline.kind == OutlineKind::Edge {
        let [from, _, to, _] = outline.corners().map(|corner| viewport.to_panel(corner));
        painter.line_segment([from, to], stroke);
    } else {
        painter.add(Shape::closed_line(
            outline
                .corners()
                .map(|corner| viewport.to_panel(corner))
                .into(),
            stroke,
        ));
    }
}

/// Lines every 16 pixels, or every power of two that keeps them apart.
fn grid(painter: &Painter, viewport: Viewport) {
    let step = (28.0 / viewport.zoom).log2().ceil().exp2().max(16.0);
    let first = (viewport.shown().min / step).ceil();
    let stroke = Stroke::new(1.0, theme::GRID);
    for number in 0..=(viewport.panel.size().max_elem() / viewport.zoom / step) as u32 {
        let place = viewport.to_panel((first + number as f32) * step);
        painter.vline(place.x, viewport.panel.y_range(), stroke);
        painter.hline(viewport.panel.x_range(), place.y, stroke);
    }
}
