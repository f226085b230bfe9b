//! The hierarchy panel: the current file's entities as a tree. Only the rows in sight are laid out.

mod lines;
mod row;

use bevy_math::Vec2;
use eframe::egui::{self, Key, Modifiers, Sense, Ui};
use egui_material_icons::icons;
use segue_format::EntityId;

use self::lines::Lines;
pub(super) use self::row::Dragged;
use super::Context;
use super::dock::Pane;
use super::list::rows;
use super::verb::Verb;
use super::widgets::{hint, icon, search_field};
use crate::editing::{Command, Edit, Editor};

#[derive(Default)]
pub(super) struct Hierarchy {
    lines: Lines,
    search: String,
    wants_search: bool,
    /// The newest selected entity, as last scrolled to.
    revealed: Option<EntityId>,
    renaming: Option<Renaming>,
}

struct Renaming {
    id: EntityId,
    text: String,
    is_new: bool,
}

impl Hierarchy {
    /// Starts typing over the name of the newest selected entity.
    pub fn rename(&mut self, editor: &Editor) {
        let node = editor
            .selection()
            .last()
            .and_then(|id| editor.view().get(id));
        self.renaming = node.map(|node| Renaming {
            id: node.id.clone(),
            text: node.label().to_owned(),
            is_new: true,
        });
        self.revealed = None;
    }

    pub fn find(&mut self) {
        self.wants_search = true;
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut Context, middle: Vec2) {
        let (editor, view) = (context.editor, context.editor.view());
        if editor.document().is_none() {
            return hint(ui, "Open a scene to see its entities.");
        }
        self.toolbar(ui, context, middle);
        let newest = editor.selection().last();
        let reveal = newest
            .filter(|&id| self.revealed.as_ref() != Some(id))
            .and_then(|id| view.key(id));
        self.revealed = newest.cloned();
        self.renaming
            .take_if(|renaming| Some(&renaming.id) != newest);
        reveal
            .into_iter()
            .for_each(|key| self.lines.open_above(view, key));
        self.lines.follow(editor, &self.search);
        if self.lines.is_empty() {
            return hint(
                ui,
                if self.search.is_empty() {
                    "Nothing here yet. Press Add, or drag an image into the scene."
                } else {
                    "No name, id or component has that in it."
                },
            );
        }
        self.use_keys(ui, context);
        let blank = ui.interact(
            ui.available_rect_before_wrap(),
            ui.make_persistent_id("below the rows"),
            Sense::click(),
        );
        let wanted = reveal.and_then(|key| self.lines.position(key));
        // One more than there are, to leave room for dropping at the end.
        ui.push_id(editor.current(), |ui| {
            rows(ui, self.lines.len() + 1, wanted, |ui, index| {
                self.lines
                    .get(index)
                    .copied()
                    .into_iter()
                    .for_each(|line| self.row(ui, context, line))
            })
        });
        if let Some(dragged) = blank.dnd_release_payload::<Dragged>() {
            dragged.land(
                context,
                Edit::Reparent {
                    parent: None,
                    before: None,
                },
            );
        } else if blank.clicked() {
            context.emit(Command::Select(Vec::new()));
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, context: &mut Context, middle: Vec2) {
        ui.horizontal(|ui| {
            let add = ui.menu_button((icon(icons::ICON_ADD), "Add"), |ui| {
                add_menu(ui, context, middle, None)
            });
            add.response.accessible_name("Add entity");
            context.button(ui, Verb::Delete);
            let field = search_field(ui, "Search entities", &mut self.search);
            if std::mem::take(&mut self.wants_search) {
                field.request_focus();
            }
            if super::widgets::was_entered(&field) && !self.search.is_empty() {
                context.emit(Command::Select(
                    self.lines
                        .found()
                        .map(|key| context.editor.view()[key].id.clone())
                        .collect(),
                ));
            }
        });
    }

    /// Up and down go through the rows, and left and right fold them.
    fn use_keys(&mut self, ui: &Ui, context: &mut Context) {
        let view = context.editor.view();
        let Some(key) = context
            .editor
            .selection()
            .last()
            .and_then(|id| view.key(id))
            .filter(|_| context.has_keys && context.focus == Pane::Hierarchy)
        else {
            return;
        };
        let keys = [
            Key::ArrowUp,
            Key::ArrowDown,
            Key::ArrowLeft,
            Key::ArrowRight,
        ];
        let [up, down, left, right] =
            keys.map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let next = (up || down)
            .then(|| {
                self.lines
                    .get(
                        self.lines
                            .position(key)?
                            .checked_add_signed(if up { -1 } else { 1 })?,
                    )
            })
            .flatten();
        context
            .intents
            .extend(next.map(|line| Command::Select(vec![view[line.key].id.clone()]).into()));
        if left || right {
            self.lines.set_open(&view[key].id, right);
            ui.request_repaint();
        }
    }
}

/// The items that each add an entity, at a position or else under a parent.
pub(super) fn add_menu(
    ui: &mut Ui,
    context: &mut Context,
    position: Vec2,
    parent: Option<&EntityId>,
) {
    egui::ScrollArea::vertical()
        .max_height(ui.content_rect().height() - 80.0)
        .min_scrolled_height(540.0)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (name, doc, entity) in context.editor.starters(position) {
                if ui.button(name).on_hover_text(doc).clicked() {
                    context.emit(Edit::Add(
                        parent
                            .into_iter()
                            .fold(entity, |entity, parent| entity.under(parent)),
                    ));
                }
            }
        });
}
