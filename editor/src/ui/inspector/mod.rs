//! The inspector: the selected entities, or else the scene's settings. The forms for the project's
//! settings and for component types are made of the same parts.
//!
//! It knows the schema and values, never a Rust type. Looking at a value changes nothing: an edit is
//! emitted only when what a widget holds differs from what it was given.

mod add;
mod collections;
mod component;
mod field_type;
mod form;
mod identity;
mod label;
mod literal;
mod option;
mod picker;
mod prefab;
mod region;
mod settings;
mod shared;
mod types;

use eframe::egui::{self, Ui};
use segue_format::{Authored, FileName, Value};

use self::shared::Shared;
use super::widgets::hint;
use super::{Context, Intent};
use crate::editing::{Command, Edit, Editor, Gesture, Node};

#[derive(Default)]
pub(super) struct Inspector {
    shared: Shared,
}

/// The selection, as it is being inspected. The values shown are the newest entity's.
struct Subject<'a> {
    editor: &'a Editor,
    node: &'a Node,
    /// What the current file itself writes about that one.
    authored: Authored,
    shared: &'a Shared,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, context: &mut Context) {
        let editor = context.editor;
        let Some(document) = editor.document() else {
            return hint(ui, "Open a scene, and select something in it.");
        };
        self.shared.follow(editor);
        let newest = editor.selection().last();
        let subject = newest.and_then(|id| {
            Some(Subject {
                editor,
                node: editor.view().get(id)?,
                authored: document.authored(id).ok()?,
                shared: &self.shared,
            })
        });
        page(
            ui,
            context,
            (editor.current(), newest),
            |ui, context| match subject {
                Some(subject) => subject.show(ui, context),
                None if matches!(editor.current(), Some(FileName::Prefab(_))) => {
                    hint(ui, "Select the root or one of its children.")
                }
                None => settings::show_scene(ui, context, &document.header().unwrap_or_default()),
            },
        );
    }
}

pub(super) fn show_project(ui: &mut Ui, context: &mut Context) {
    page(ui, context, "project", settings::show_project);
}

pub(super) fn show_types(ui: &mut Ui, context: &mut Context) {
    page(ui, context, "types", types::show);
}

fn page(
    ui: &mut Ui,
    context: &mut Context,
    about: impl egui::AsIdSalt,
    show: impl FnOnce(&mut Ui, &mut Context),
) {
    egui::ScrollArea::vertical()
        .id_salt(about)
        .auto_shrink(false)
        .show(ui, |ui| show(ui, context));
    // What was typed on the way to it may have parsed, and must not stay.
    if let Some(complaint) = literal::take_complaint(ui) {
        context.emit(Command::CancelGesture);
        context.emit(Intent::Complain(complaint));
    }
}

impl Subject<'_> {
    fn show(&self, ui: &mut Ui, context: &mut Context) {
        if self.is_several() {
            ui.weak(format!(
                "{} selected. A change is made to all.",
                self.editor.selection().len()
            ));
        }
        self.identity(ui, context);
        self.prefab(ui, context);
        for name in &self.shared.components {
            ui.separator();
            self.component(ui, context, &self.value_of(self.node, name));
        }
        ui.separator();
        self.removals(ui, context);
        self.orphans(ui, context);
        let absent = self
            .editor
            .schema()
            .components
            .values()
            .filter(|record| !self.shared.components.contains(&record.name));
        if let Some(record) = add::menu(ui, absent) {
            let lacks = |node: &Node| node.component_names().all(|name| name != record.name);
            context.emit(self.each(|node| {
                lacks(node)
                    .then(|| Edit::Merge(node.id.clone(), self.editor.blank_for(node, record)))
            }));
        }
    }

    fn is_several(&self) -> bool {
        self.editor.selection().len() > 1
    }

    fn value_of(&self, node: &Node, component: &str) -> Value {
        shared::value_of(self.editor, node, component)
    }

    /// One step, with some edits for each selected entity.
    fn each<Edits: IntoIterator<Item = Edit>>(&self, edits: impl FnMut(&Node) -> Edits) -> Edit {
        Edit::Each(
            self.editor
                .selection()
                .iter()
                .filter_map(|id| self.editor.view().get(id))
                .flat_map(edits)
                .collect(),
        )
    }

    /// Makes an edit as part of the typing or dragging in one field.
    fn gesture(&self, context: &mut Context, field: impl std::hash::Hash, edit: Edit) {
        context.emit(Command::Gesture(Gesture::on((&self.node.id, field)), edit));
    }
}
