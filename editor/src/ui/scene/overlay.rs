//! What the scene view draws over the scene: the grid, the camera's frame, boxes, icons and the selection.

use bevy_math::{Rect, Vec2};
use eframe::egui::{self, Align2, Color32, FontId, Painter, Pos2, Shape, Stroke};
use segue::components::{Camera, Streamed};
use segue_format::FileName;

use super::focus::Focus;
use super::viewport::Viewport;
use super::{Surface, links};
use crate::editing::{Editor, Node, Outline, OutlineKind};
use crate::ui::{Context, kinds, theme};

/// Past this many entities in sight their boxes hide the scene, and only the selection's are drawn.
const MOST: usize = 1500;

pub(super) fn paint(painter: &Painter, context: &Context, focus: &Focus, viewport: Viewport) {
    let (editor, view) = (context.editor, context.editor.view());
    if context.state.options.shows_grid {
        grid(painter, viewport, context.state.options.grid.max(1).into());
    }
    frame(painter, editor, viewport);
    let mut in_sight = Vec::from_iter(view.touching(viewport.shown()).take(MOST + 1));
    if in_sight.len() > MOST {
        in_sight.clear();
    }
    for node in in_sight.iter().map(|&key| &view[key]) {
        node.outlines
            .iter()
            .for_each(|outline| unselected(painter, viewport, node, outline));
    }
    links::paint(painter, editor, &in_sight, viewport);
    let selected = editor
        .selection()
        .iter()
        .take(MOST)
        .filter_map(|id| view.get(id));
    selected
        .clone()
        .for_each(|node| chosen(painter, viewport, node, editor.selection().len() == 1));
    // A group has no shape of its own, so it is shown by the box around what it holds.
    if let Some(all) = focus.bounds.filter(|_| {
        editor.selection().len() > 1 || selected.clone().any(|node| node.outlines.is_empty())
    }) {
        painter.rect_stroke(
            viewport.rect(all).expand(3.0),
            2,
            Stroke::new(1.0, theme::CHOSEN.gamma_multiply(0.7)),
            egui::StrokeKind::Middle,
        );
    }
}

/// What the camera sees or, in a prefab, where its origin is.
fn frame(painter: &Painter, editor: &Editor, viewport: Viewport) {
    let stroke = Stroke::new(1.0, theme::CAMERA);
    if matches!(editor.current(), Some(FileName::Prefab(_))) {
        let origin = viewport.to_panel(Vec2::ZERO);
        painter.hline(
            viewport.panel.x_range(),
            origin.y,
            Stroke::new(1.0, theme::CAMERA.gamma_multiply(0.4)),
        );
        painter.vline(
            origin.x,
            viewport.panel.y_range(),
            Stroke::new(1.0, theme::CAMERA.gamma_multiply(0.4)),
        );
        return;
    }
    let (width, height) = editor.project().screen;
    let rect = Rect::from_center_size(Vec2::ZERO, Vec2::new(width as f32, height as f32));
    trace(
        painter,
        viewport,
        &Outline {
            kind: OutlineKind::Drawn,
            transform: editor.view().frame(),
            rect,
        },
        stroke,
    );
}

fn unselected(painter: &Painter, viewport: Viewport, node: &Node, outline: &Outline) {
    let color = match outline.kind {
        OutlineKind::Drawn => return,
        OutlineKind::Point => return badge(painter, viewport, node, theme::DARK.text),
        OutlineKind::Sensor => theme::SENSOR,
        OutlineKind::Solid => theme::SOLID.gamma_multiply(0.7),
        OutlineKind::Edge | OutlineKind::Room => theme::AREA,
    };
    trace(painter, viewport, outline, Stroke::new(1.0, color));
    if let Some(room) = node
        .component::<Streamed>()
        .filter(|room| outline.kind == OutlineKind::Room && room.size.x * viewport.zoom > 80.0)
    {
        let corner = viewport.to_panel(outline.corners()[3]);
        caption(
            painter,
            corner + egui::vec2(6.0, 5.0),
            Align2::LEFT_TOP,
            &room.scene,
            color,
        );
    }
}

fn chosen(painter: &Painter, viewport: Viewport, node: &Node, is_alone: bool) {
    // A box beside a picture keeps its own colour, which says what it is.
    let is_main = |(index, outline): &(usize, &Outline)| {
        *index == 0 || matches!(outline.kind, OutlineKind::Drawn | OutlineKind::Edge)
    };
    for (_, outline) in node
        .outlines
        .iter()
        .enumerate()
        .filter(is_main)
        .filter(|_| !node.is_hidden())
    {
        if outline.kind != OutlineKind::Point {
            trace(painter, viewport, outline, Stroke::new(1.5, theme::CHOSEN));
            continue;
        }
        badge(painter, viewport, node, theme::CHOSEN);
        if is_alone {
            caption(
                painter,
                viewport.to_panel(outline.transform.translation) + egui::vec2(15.0, 0.0),
                Align2::LEFT_CENTER,
                node.label(),
                theme::CHOSEN,
            );
        }
    }
    if let Some(bounds) = node.component::<Camera>().and_then(|camera| camera.bounds) {
        painter.rect_stroke(
            viewport.rect(bounds.into()),
            0,
            Stroke::new(1.5, theme::DARK.text_strong),
            egui::StrokeKind::Middle,
        );
    }
}

/// The icon of an entity that draws nothing.
fn badge(painter: &Painter, viewport: Viewport, node: &Node, color: Color32) {
    let (place, icon) = (
        viewport.to_panel(node.transform().translation),
        kinds::of_entity(node),
    );
    painter.circle(
        place,
        9.0,
        theme::DARK.ground.gamma_multiply(0.8),
        Stroke::new(1.0, color.gamma_multiply(0.6)),
    );
    painter.text(
        place,
        Align2::CENTER_CENTER,
        icon.codepoint,
        FontId::new(12.0, icon.font_family()),
        color,
    );
}

fn trace(painter: &Painter, viewport: Viewport, outline: &Outline, stroke: Stroke) {
    let corners = outline.corners().map(|corner| viewport.to_panel(corner));
    painter.add(match outline.kind {
        _ if !corners.iter().all(|corner| corner.is_finite()) => Shape::Noop,
        OutlineKind::Edge => Shape::line_segment([corners[0], corners[2]], stroke),
        _ => Shape::closed_line(corners.into(), stroke),
    });
}

/// Lines at each cell, or at every power of two of them that keeps them apart.
fn grid(painter: &Painter, viewport: Viewport, cell: f32) {
    let step = cell * (12.0 / viewport.zoom / cell).log2().ceil().exp2().max(1.0);
    let first = (viewport.shown().min / step).ceil();
    let stroke = Stroke::new(1.0, theme::GRID);
    for number in 0..=(viewport.panel.size().max_elem() / viewport.zoom / step) as u32 {
        let place = viewport.to_panel((first + number as f32) * step);
        painter.vline(place.x, viewport.panel.y_range(), stroke);
        painter.hline(viewport.panel.x_range(), place.y, stroke);
    }
}

/// A few words that can be read over any picture.
pub(super) fn caption(painter: &Painter, at: Pos2, anchor: Align2, text: &str, color: Color32) {
    let text = painter.layout_no_wrap(text.to_owned(), FontId::proportional(11.0), color);
    let rect = anchor.anchor_size(at, text.size());
    painter.rect_filled(
        rect.expand2(egui::vec2(4.0, 2.0)),
        4,
        theme::DARK.ground.gamma_multiply(0.85),
    );
    painter.galley(rect.min, text, color);
}

/// The pointer's place in the world and the zoom, and any advice.
pub(super) fn readout(
    painter: &Painter,
    Surface {
        response, viewport, ..
    }: Surface,
    advice: &str,
) {
    let place = response
        .hover_pos()
        .map(|pointer| viewport.to_world(pointer).round().as_ivec2());
    let place = place
        .map(|place| format!("{}, {}    ", place.x, place.y))
        .unwrap_or_default();
    let inside = viewport.panel.shrink2(egui::vec2(10.0, 8.0));
    caption(
        painter,
        inside.right_bottom(),
        Align2::RIGHT_BOTTOM,
        &format!("{place}{:.0}%", viewport.zoom * 100.0),
        theme::DARK.text,
    );
    if !advice.is_empty() {
        caption(
            painter,
            inside.left_bottom(),
            Align2::LEFT_BOTTOM,
            advice,
            theme::DARK.text,
        );
    }
}
