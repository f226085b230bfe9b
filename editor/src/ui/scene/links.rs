//! Arrows from entities to those that they refer to, and the names of the scenes that they lead to.

use eframe::egui::{self, Align2, Color32, Painter, Pos2, Stroke};

use super::overlay::caption;
use super::viewport::Viewport;
use crate::editing::{Editor, Key, Link, Node};
use crate::ui::theme;

/// With more entities in sight, only the selection's are drawn.
const MOST: usize = 300;

pub(super) fn paint(painter: &Painter, editor: &Editor, in_sight: &[Key], viewport: Viewport) {
    let (view, selection) = (editor.view(), editor.selection());
    let others = in_sight
        .iter()
        .map(|&key| &view[key])
        .filter(|node| in_sight.len() <= MOST && !selection.contains(&node.id));
    let place = |node: &Node| viewport.to_panel(node.transform().translation);
    for node in others.chain(selection.iter().take(MOST).filter_map(|id| view.get(id))) {
        let mut line = 0.0;
        for link in node.links(editor.schema()) {
            let is_chosen = |id| selection.contains(id);
            match link {
                Link::Entity(id) => {
                    let color = if is_chosen(&node.id) || is_chosen(id) {
                        theme::CHOSEN
                    } else {
                        theme::CAMERA
                    };
                    view.get(id)
                        .into_iter()
                        .for_each(|target| arrow(painter, place(node), place(target), color));
                }
                Link::Scene(scene) if is_chosen(&node.id) => {
                    let below = node
                        .outlines
                        .iter()
                        .flat_map(|outline| outline.corners())
                        .map(|corner| viewport.to_panel(corner).y)
                        .fold(place(node).y + 8.0, f32::max);
                    caption(
                        painter,
                        egui::pos2(place(node).x, below + 10.0 + line),
                        Align2::CENTER_TOP,
                        &format!("to {scene}"),
                        theme::SENSOR,
                    );
                    line += 18.0;
                }
                Link::Scene(_) => {}
            }
        }
    }
}

/// It stops short of both ends, where icons may be.
fn arrow(painter: &Painter, from: Pos2, to: Pos2, color: Color32) {
    let way = (to - from).normalized();
    if (28.0..1e7).contains(&from.distance(to)) {
        let tip = to - way * 10.0;
        painter.line_segment([from + way * 10.0, tip], Stroke::new(1.5, color));
        let head = vec![
            tip,
            tip - way * 9.0 + way.rot90() * 4.0,
            tip - way * 9.0 - way.rot90() * 4.0,
        ];
        painter.add(egui::Shape::convex_polygon(head, color, Stroke::NONE));
    }
}
