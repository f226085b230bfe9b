//! The inspector: the selected entity, or else the scene's settings.
//!
//! It knows the schema and values, never a Rust type. Looking at a value changes nothing: an edit is
//! emitted only when what a widget holds differs from what it was given.

mod add;
mod form;
mod literal;
mod picker;
mod settings;

use eframe::egui::{self, RichText, Ui};
use egui_material_icons::icons;
use segue_format::prefab::Node;
use segue_format::{Authored, EntityId, Persist, Resolved, Value};

use self::form::{Form, labelled};
use super::widgets::{dropdown, hint, icon_button};
use super::{Context, Intent, theme};
use crate::editing::{Command, Edit, Gesture};

pub(super) fn show(ui: &mut Ui, context: &mut Context) {
    let editor = context.editor;
    let (Some(resolved), Some(document)) = (editor.view().resolved(), editor.document()) else {
        return hint(ui, "Open a scene, and select something in it.");
    };
    let selected = editor
        .selection()
        .last()
        .and_then(|id| Some((resolved.nodes().get_full(id)?, document.authored(id).ok()?)));
    let area = egui::ScrollArea::vertical()
        .id_salt((editor.current(), editor.selection().last()))
        .auto_shrink(false);
    area.show(ui, |ui| match selected {
        Some(((index, id, node), authored)) => Subject {
            resolved,
            index,
            id,
            node,
            authored,
        }
        .show(ui, context),
        None if resolved.outline().is_prefab() => {
            hint(ui, "Select the root or one of its children.")
        }
        None => settings::show(ui, context, &document.header().unwrap_or_default()),
    });
    // What was typed on the way to it may have parsed, and must not stay.
    if let Some(complaint) = literal::take_complaint(ui) {
        context.emit(Command::CancelGesture);
        context.emit(Intent::Complain(complaint));
    }
}

/// The entity that is being inspected.
struct Subject<'a> {
    resolved: &'a Resolved,
    index: usize,
    id: &'a EntityId,
    node: &'a Node,
    /// What the current file itself writes about it.
    authored: Authored,
}

impl Subject<'_> {
    fn show(&self, ui: &mut Ui, context: &mut Context) {
        let others = context.editor.selection().len() - 1;
        if others > 0 {
            ui.weak(format!("{} selected. This edits the newest.", others + 1));
        }
        self.identity(ui, context);
        let tops = self.resolved.components(self.node).iter();
        let values = tops.filter_map(|&top| self.resolved.value(top).ok());
        let (transform, mut components): (Vec<_>, Vec<_>) =
            values.partition(|value| value.name() == Some("Transform"));
        components.insert(
            0,
            transform
                .into_iter()
                .next()
                .unwrap_or_else(|| Value::named("Transform", [])),
        );
        for component in &components {
            ui.separator();
            self.component(ui, context, component);
        }
        ui.separator();
        self.removals(ui, context);
        self.add_component(ui, context, &components);
    }

    /// What it leaves out of its prefab, each with a button that brings it back.
    fn removals(&self, ui: &mut Ui, context: &mut Context) {
        let components = self
            .authored
            .get("remove")
            .map_or(&[][..], Value::items)
            .iter()
            .filter_map(Value::as_str);
        let components =
            components.map(|name| (name, Edit::RestoreComponent(self.id.clone(), name.into())));
        let entities = self.authored.removed_entities().map(|local| {
            (
                local,
                Edit::Entity(self.id.join(&local.into()), "removed", None),
            )
        });
        for (name, restore) in components.chain(entities) {
            labelled(
                ui,
                "removed",
                "The prefab has it, and this instance does not.",
                true,
                |ui| {
                    if icon_button(ui, icons::ICON_UNDO, &format!("Restore {name}")).clicked() {
                        context.emit(Command::Edit(restore));
                    }
                    ui.add(egui::Label::new(name).truncate());
                },
            );
        }
    }

    fn identity(&self, ui: &mut Ui, context: &mut Context) {
        let mut set = |field, value| {
            context.emit(Command::Gesture(
                Gesture::on((self.id, field)),
                Edit::Entity(self.id.clone(), field, value),
            ))
        };
        labelled(
            ui,
            "name",
            "A label. Changing it breaks nothing.",
            false,
            |ui| {
                let label = self.resolved.label(self.index);
                if let Some(name) =
                    literal::parsed(ui, "Entity name", label, |text| Ok(text.to_owned()))
                {
                    set("name", (!name.is_empty()).then(|| name.as_str().into()));
                }
            },
        );
        let fact = |ui: &mut Ui, text: &str| {
            _ = ui.add(
                egui::Label::new(RichText::new(text).weak())
                    .truncate()
                    .selectable(true),
            )
        };
        labelled(
            ui,
            "id",
            "What parents, references and overrides call it.",
            false,
            |ui| fact(ui, self.id),
        );
        if let Some(prefab) = self.authored.get("prefab").and_then(Value::as_str) {
            labelled(
                ui,
                "prefab",
                "Fields in colour override this prefab's.",
                false,
                |ui| fact(ui, prefab),
            );
        }
        labelled(
            ui,
            "persist",
            "What becomes of it when its scene is left.",
            false,
            |ui| {
                let choices = [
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
                let shown = choices
                    .iter()
                    .find(|choice| choice.0 == self.node.persist)
                    .map_or("", |choice| choice.1);
                dropdown(ui, "Entity persist", shown, ui.available_width(), |ui| {
                    for (persist, label, doc) in choices {
                        if ui
                            .selectable_label(label == shown, label)
                            .on_hover_text(doc)
                            .clicked()
                        {
                            set("persist", persist.map(|_| Value::Name(label.into())));
                        }
                    }
                });
            },
        );
        let group = self.resolved.group(self.index);
        if group.is_some() || self.node.persist == Some(Persist::Remember) {
            labelled(
                ui,
                "group",
                "Forget brings back all that are in a group, such as the enemies.",
                false,
                |ui| {
                    if let Some(group) =
                        literal::parsed(ui, "Entity group", group.unwrap_or_default(), |text| {
                            Ok(text.to_owned())
                        })
                    {
                        set("group", (!group.is_empty()).then(|| group.as_str().into()));
                    }
                },
            );
        }
    }

    fn component(&self, ui: &mut Ui, context: &mut Context, old: &Value) {
        let name = old.name().unwrap_or_default();
        let editor = context.editor;
        let record = editor.schema().components.get(name);
        let doc = record.map_or(
            "A component of the game's own, edited as it is written.",
            |record| &record.doc,
        );
        let title = |ui: &mut Ui| {
            ui.label(RichText::new(name).color(theme::TEXT_STRONG))
                .on_hover_text(doc)
        };
        let remove = |ui: &mut Ui| {
            name != "Transform"
                && icon_button(ui, icons::ICON_CLOSE, &format!("Remove {name}")).clicked()
        };
        if egui::Sides::new().show(ui, title, remove).1 {
            context.emit(Command::Edit(Edit::RemoveComponent(
                self.id.clone(),
                name.into(),
            )));
        }

        let mut new = old.clone();
        let mut form = Form::new(context, name);
        form.overridden = self
            .authored
            .component(name)
            .filter(|_| editor.view().inherits(self.id, name));
        form.body(ui, record, &mut new, false);
        let reverted = form.reverted;
        let field = |field: &str, value| Edit::Field {
            id: self.id.clone(),
            component: name.into(),
            field: field.into(),
            value,
        };
        if let Some(reverted) = reverted {
            context.emit(Command::Edit(field(&reverted, None)));
        } else if let Some((changed, value)) = new
            .fields()
            .iter()
            .find(|(name, value)| old.field(name) != Some(value))
        {
            context.emit(Command::Gesture(
                Gesture::on((self.id, name, changed)),
                field(changed, Some(value.clone())),
            ));
        } else if new != *old {
            context.emit(Command::Gesture(
                Gesture::on((self.id, name)),
                Edit::Merge(self.id.clone(), new),
            ));
        }
    }

    fn add_component(&self, ui: &mut Ui, context: &mut Context, present: &[Value]) {
        let editor = context.editor;
        let absent = editor.schema().components.values().filter(|record| {
            present
                .iter()
                .all(|value| value.name() != Some(&record.name))
        });
        if let Some(record) = add::menu(ui, absent) {
            context.emit(Command::Edit(Edit::Merge(self.id.clone(), record.blank())));
        }
    }
}
