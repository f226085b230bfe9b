//! The rows of an entity that comes from a prefab: which one, and what is left out of it.

use eframe::egui::{self, Align, Layout, Ui};
use egui_material_icons::icons;

use super::Subject;
use super::label::{Label, labelled};
use crate::editing::{Command, Edit};
use crate::ui::Context;
use crate::ui::verb::Verb;
use crate::ui::widgets::icon_button;

impl Subject<'_> {
    pub(super) fn prefab(&self, ui: &mut Ui, context: &mut Context) {
        let Some((_, prefab)) = self.editor.instance_of(&self.node.id) else {
            return;
        };
        labelled(
            ui,
            "prefab",
            "Fields in colour override this prefab's.",
            |ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    [Verb::Unpack, Verb::RevertAll, Verb::ApplyAll]
                        .into_iter()
                        .for_each(|verb| context.button(ui, verb));
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        let link = ui
                            .add(egui::Button::new(prefab.name()).truncate())
                            .accessible_name("Open the prefab");
                        if link
                            .on_hover_text(format!("Open {}", prefab.name()))
                            .clicked()
                        {
                            context.emit(Command::Open(prefab));
                        }
                    });
                });
            },
        );
    }

    /// Its overrides of parts that the prefab does not have, each with a button that drops it.
    pub(super) fn orphans(&self, ui: &mut Ui, context: &mut Context) {
        let orphans = self.editor.orphans(&self.node.id, &self.authored);
        for target in orphans.filter(|_| !self.is_several()) {
            let doc = "It overrides this part, which the prefab does not have.";
            labelled(ui, "missing", doc, |ui| {
                if icon_button(
                    ui,
                    icons::ICON_DELETE,
                    &format!("Drop the override of {target}"),
                )
                .clicked()
                {
                    let mut rest = self.authored.clone();
                    rest.edit_override(target, |change| *change = Default::default());
                    context.emit(Edit::Entity(
                        self.node.id.clone(),
                        "overrides",
                        rest.get("overrides").cloned(),
                    ));
                }
                ui.add(egui::Label::new(target).truncate());
            });
        }
    }

    /// What it leaves out of its prefab, each with a button that brings it back.
    pub(super) fn removals(&self, ui: &mut Ui, context: &mut Context) {
        let id = &self.node.id;
        let components = self
            .authored
            .removed_components()
            .map(|name| (name, Edit::RestoreComponent(id.clone(), name.into())));
        let entities = self
            .authored
            .removed_entities()
            .map(|local| (local, Edit::Entity(id.join(&local.into()), "removed", None)));
        for (name, restore) in components.chain(entities).filter(|_| !self.is_several()) {
            let label = Label {
                text: "removed",
                doc: "The prefab has it, and this instance does not.",
                is_marked: true,
                is_mixed: false,
            };
            label.row(ui, |ui| {
                if icon_button(ui, icons::ICON_UNDO, &format!("Restore {name}")).clicked() {
                    context.emit(restore);
                }
                ui.add(egui::Label::new(name).truncate());
            });
        }
    }
}
