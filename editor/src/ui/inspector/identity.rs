//! The rows that every entity has: its name, its id, and how it lasts.

use eframe::egui::{Align, Label, Layout, RichText, Ui};
use segue_format::{Persist, Value};

use super::label::labelled;
use super::{Subject, literal};
use crate::editing::{Edit, Node};
use crate::ui::Context;
use crate::ui::verb::Verb;
use crate::ui::widgets::{choice, dropdown};

const PERSISTENCE: [(Option<Persist>, &str, &str); 3] = [
    (None, "No", "It goes with its scene."),
    (
        Some(Persist::Keep),
        "Keep",
        "It and its children outlive the scene.",
    ),
    (
        Some(Persist::Remember),
        "Remember",
        "It goes with its scene, and what changed is put back when it returns.",
    ),
];

impl Subject<'_> {
    pub(super) fn identity(&self, ui: &mut Ui, context: &mut Context) {
        self.words(
            ui,
            context,
            ("name", "A label. Changing it breaks nothing."),
            |node| node.label(),
        );
        if !self.is_several() {
            labelled(
                ui,
                "id",
                "What parents, references, overrides and saves call it.",
                |ui| {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        context.button(ui, Verb::ChangeId);
                        let id = Label::new(RichText::new(&*self.node.id).weak())
                            .truncate()
                            .selectable(true);
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(id));
                    });
                },
            );
        }
        labelled(
            ui,
            "persist",
            "What becomes of it when its scene is left.",
            |ui| {
                let is_current = |persist| self.all(|node| node.persist() == persist);
                let shown = PERSISTENCE
                    .iter()
                    .find(|choice| is_current(choice.0))
                    .map_or("Mixed", |choice| choice.1);
                dropdown(ui, "Entity persist", shown, ui.available_width(), |ui| {
                    for (persist, label, _) in PERSISTENCE
                        .into_iter()
                        .filter(|(_, label, doc)| choice(ui, *label == shown, label, doc))
                    {
                        self.set(
                            context,
                            "persist",
                            persist.map(|_| Value::Name(label.into())),
                        );
                    }
                });
            },
        );
        if self.node.group().is_some() || self.node.persist() == Some(Persist::Remember) {
            let doc = "Forget brings back all that are in a group, such as the enemies.";
            self.words(ui, context, ("group", doc), |node| {
                node.group().unwrap_or_default()
            });
        }
    }

    /// Where they differ, the field starts empty.
    fn words(
        &self,
        ui: &mut Ui,
        context: &mut Context,
        (field, doc): (&'static str, &str),
        of: fn(&Node) -> &str,
    ) {
        labelled(ui, field, doc, |ui| {
            let shown = Some(of(self.node)).filter(|shown| self.all(|node| of(node) == *shown));
            if let Some(text) = literal::parsed(
                ui,
                &format!("Entity {field}"),
                shown.unwrap_or_default(),
                |text| Ok(text.to_owned()),
            ) {
                self.set(
                    context,
                    field,
                    (!text.is_empty()).then(|| text.as_str().into()),
                );
            }
        });
    }

    /// Of a vast selection, only so many are asked as a frame has time for.
    fn all(&self, test: impl Fn(&Node) -> bool) -> bool {
        self.editor
            .selection()
            .iter()
            .rev()
            .take(1000)
            .filter_map(|id| self.editor.view().get(id))
            .all(test)
    }

    fn set(&self, context: &mut Context, field: &'static str, value: Option<Value>) {
        self.gesture(
            context,
            field,
            self.each(|node| [Edit::Entity(node.id.clone(), field, value.clone())]),
        );
    }
}
