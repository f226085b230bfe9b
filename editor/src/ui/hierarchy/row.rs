//! One entity's row: selecting, renaming, hiding and locking it, and dragging it elsewhere.

use bevy_math::Vec2;
use eframe::egui::{self, Response, Sense, Stroke, Ui};
use egui_material_icons::icons;
use segue_format::{EntityId, Persist};

use super::lines::Line;
use super::{Hierarchy, add_menu};
use crate::editing::{Command, Edit, Marks, Node};
use crate::ui::list::{Row, drag_label, fold_arrow, row_button};
use crate::ui::scene::{Picking, select};
use crate::ui::verb::{self, Verb};
use crate::ui::widgets::{paint_icon, prompt_field};
use crate::ui::{Context, kinds, theme};

/// The room for one of the buttons at a row's end.
const BUTTON: f32 = 19.0;

/// The entity that is being dragged. If it is selected, so is the whole selection.
pub(in crate::ui) struct Dragged(pub EntityId);

impl Dragged {
    pub(super) fn land(&self, context: &mut Context, edit: Edit) {
        if !context.editor.selection().contains(&self.0) {
            context.emit(Command::Select(vec![self.0.clone()]));
        }
        context.emit(edit);
    }
}

impl Hierarchy {
    pub(super) fn row(&mut self, ui: &mut Ui, context: &mut Context, line: Line) {
        let (editor, colors) = (context.editor, theme::of(ui));
        let (node, marks) = (&editor.view()[line.key], editor.view().marks());
        let indent = (f32::from(line.depth + 1) * theme::INDENT).min(ui.available_width() / 2.0);
        if self
            .renaming
            .as_ref()
            .is_some_and(|renaming| renaming.id == node.id)
        {
            return self.name_field(ui, context, node, indent);
        }
        let persist = node.persist().map(|persist| {
            (
                if persist == Persist::Keep {
                    icons::ICON_KEEP
                } else {
                    icons::ICON_BOOKMARK
                },
                colors.accent,
            )
        });
        let badges = Vec::from_iter(
            node.is_instance()
                .then_some((icons::ICON_DEPLOYED_CODE, colors.text_weak))
                .into_iter()
                .chain(persist),
        );
        let place = egui::Rect::from_min_size(
            ui.cursor().min,
            egui::vec2(ui.available_width(), theme::ROW),
        );
        let is_hovered = ui.rect_contains_pointer(place) && ui.ctx().dragged_id().is_none();
        let marked = [
            marks.hidden.contains(&node.id),
            marks.locked.contains(&node.id),
        ];
        let row = Row {
            label: node.label(),
            kind: "Entity",
            indent,
            selected: editor.selection().contains(&node.id),
            badges: &badges,
            reserved: if is_hovered || marked != [false; 2] {
                2.0 * BUTTON
            } else {
                0.0
            },
            is_faint: line.is_context || node.is_hidden(),
            has_tooltip: false,
        };
        let (response, square) = ui
            .scope_builder(
                egui::UiBuilder::new().scope_id(egui::Id::unique(("entity", &node.id))),
                |ui| row.show(ui, Sense::click_and_drag()),
            )
            .inner;
        paint_icon(ui, square, kinds::of_entity(node), colors.text_weak);
        if let Some(open) = line
            .open
            .filter(|&open| fold_arrow(ui, &response, square, node.label(), open))
        {
            self.lines.set_open(&node.id, !open);
            ui.request_repaint();
        }
        mark_buttons(ui, context, &response, node, marked, is_hovered);
        self.respond(ui, context, &response, line);
        take_drop(ui, context, &response, line, square.left());
    }

    fn respond(&mut self, ui: &Ui, context: &mut Context, response: &Response, line: Line) {
        let (editor, view) = (context.editor, context.editor.view());
        let id = &view[line.key].id;
        response.dnd_set_drag_payload(Dragged(id.clone()));
        drag_label(response, view[line.key].label());
        let anchor = || {
            self.lines
                .position(view.key(editor.selection().last()?)?)
                .zip(self.lines.position(line.key))
        };
        if response.double_clicked() && editor.selection().last() == Some(id) {
            context.emit(Verb::Frame);
        } else if let Some((from, to)) = (response.clicked()
            && ui.input(|input| input.modifiers.shift))
        .then(anchor)
        .flatten()
        {
            let between = self.lines[from.min(to)..=from.max(to)]
                .iter()
                .map(|line| &view[line.key].id);
            context.emit(Command::Select(
                editor
                    .selection()
                    .iter()
                    .chain(between)
                    .filter(|other| *other != id)
                    .chain([id])
                    .cloned()
                    .collect(),
            ));
        } else if response.clicked() && !Picking::offer(ui, id)
            || response.secondary_clicked() && !editor.selection().contains(id)
        {
            context.emit(select(ui, editor, Some(id)));
        }
        response.context_menu(|ui| {
            ui.menu_button("Add child", |ui| {
                add_menu(ui, context, Vec2::ZERO, Some(id))
            });
            ui.separator();
            context.menu(ui, verb::ENTITY);
        });
    }

    fn name_field(&mut self, ui: &mut Ui, context: &mut Context, node: &Node, indent: f32) {
        let Some(renaming) = &mut self.renaming else {
            return;
        };
        let field = ui.allocate_ui_with_layout(
            egui::vec2(ui.available_width(), theme::ROW),
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.add_space(indent + theme::ICON);
                prompt_field(ui, &mut renaming.text, &mut renaming.is_new, 0..usize::MAX)
                    .accessible_name("New name")
            },
        );
        if field.inner.lost_focus() {
            let name = renaming.text.trim();
            if name != node.label() && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                context.emit(Edit::Entity(
                    node.id.clone(),
                    "name",
                    (!name.is_empty()).then(|| name.into()),
                ));
            }
            self.renaming = None;
        }
    }
}

/// `marked` says whether it is itself hidden, and locked.
fn mark_buttons(
    ui: &Ui,
    context: &mut Context,
    row: &Response,
    node: &Node,
    marked: [bool; 2],
    is_hovered: bool,
) {
    let buttons: [(fn(&mut Marks) -> &mut _, _); 2] = [
        (
            Marks::hidden,
            [
                (icons::ICON_VISIBILITY, "Hide"),
                (icons::ICON_VISIBILITY_OFF, "Show"),
            ],
        ),
        (
            Marks::locked,
            [
                (icons::ICON_LOCK_OPEN, "Lock"),
                (icons::ICON_LOCK, "Unlock"),
            ],
        ),
    ];
    for (((which, looks), is_on), place) in buttons
        .into_iter()
        .zip(marked)
        .zip([0.7, 1.7])
        .filter(|((_, is_on), _)| *is_on || is_hovered)
    {
        let square = egui::Rect::from_center_size(
            row.rect.right_center() - egui::vec2(place * BUTTON, 0.0),
            egui::Vec2::splat(theme::ICON - 1.0),
        );
        let (picture, verb) = looks[usize::from(is_on)];
        let button = row_button(
            ui,
            row,
            square,
            picture,
            &format!("{verb} {}", node.label()),
        );
        if let Some(file) = context.editor.current().filter(|_| {
            button
                .on_hover_text(format!("{verb} it, in the editor only"))
                .clicked()
        }) {
            context.emit(Command::Mark(
                file.clone(),
                context
                    .editor
                    .view()
                    .marks()
                    .toggled(which, [&node.id].into_iter()),
            ));
        }
    }
}

/// The top of a row takes what is dropped before its entity, the bottom after it, and the middle under it.
fn take_drop(ui: &Ui, context: &mut Context, row: &Response, line: Line, left: f32) {
    let (Some(_), Some(pointer)) = (row.dnd_hover_payload::<Dragged>(), ui.pointer_latest_pos())
    else {
        return;
    };
    let (view, stroke) = (
        context.editor.view(),
        Stroke::new(2.0, theme::of(ui).accent),
    );
    let (share, parent) = (
        (pointer.y - row.rect.top()) / row.rect.height(),
        view[line.key].parent,
    );
    let rule = |y, left| _ = ui.painter().hline(left..=row.rect.right(), y, stroke);
    let (parent, before) = if share < 0.25 && !view[line.key].id.is_root() {
        rule(row.rect.top(), left);
        (parent, Some(line.key))
    } else if share > 0.75 && line.open == Some(true) {
        rule(row.rect.bottom(), left + theme::INDENT);
        (Some(line.key), view.children(Some(line.key)).next())
    } else if share > 0.75 {
        rule(row.rect.bottom(), left);
        (parent, view.next_sibling(line.key))
    } else {
        ui.painter()
            .rect_stroke(row.rect, 4, stroke, egui::StrokeKind::Inside);
        (Some(line.key), None)
    };
    if let Some(dragged) = row
        .dnd_release_payload::<Dragged>()
        .filter(|dragged| dragged.0 != view[line.key].id)
    {
        let [parent, before] = [parent, before].map(|key| key.map(|key| view[key].id.clone()));
        dragged.land(context, Edit::Reparent { parent, before });
    }
}
