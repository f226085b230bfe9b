//! What surrounds the panels: the menu bar, and the lines that say what has gone wrong.

use eframe::egui::{self, Align, Layout, Panel, RichText, Ui};
use egui_material_icons::icons;

use super::verb::{MENUS, State, Verb};
use super::widgets::icon_button;
use super::{Intent, theme};
use crate::editing::{Command, Editor};

pub(super) fn bar(ui: &mut Ui, state: State, intents: &mut Vec<Intent>) {
    Panel::top("menu")
        .frame(theme::bar(theme::of(ui).ground))
        .show_separator_line(false)
        .show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                for (title, groups) in MENUS {
                    ui.menu_button(title, |ui| state.menu(ui, groups, intents));
                }
                let Some(editor) = state.editor else { return };
                let mut buttons = |ui: &mut Ui, verbs: &[Verb]| {
                    verbs
                        .iter()
                        .for_each(|&verb| state.button(ui, verb, intents))
                };
                ui.separator();
                buttons(ui, &[Verb::Save, Verb::Undo, Verb::Redo]);
                ui.add_space((ui.max_rect().center().x - ui.cursor().left() - 60.0).max(0.0));
                buttons(ui, &[Verb::Play, Verb::Pause, Verb::Step, Verb::Stop]);
                ui.separator();
                buttons(ui, &[Verb::RunGame]);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    buttons(ui, &[Verb::Palette]);
                    ui.add(
                        egui::Label::new(RichText::new(&editor.project().name).weak()).truncate(),
                    );
                });
            });
        });
}

pub(super) fn clash(ui: &mut Ui, editor: Option<&Editor>, intents: &mut Vec<Intent>) {
    let Some(file) = editor.and_then(Editor::clash) else {
        return;
    };
    Panel::top("clash")
        .frame(theme::bar(theme::of(ui).error_ground))
        .show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(
                    RichText::new(format!(
                        "Another program changed {file} while you had unsaved edits."
                    ))
                    .color(theme::of(ui).text_strong),
                );
                if ui
                    .button("Keep mine")
                    .on_hover_text("The next save replaces what is on disk.")
                    .clicked()
                {
                    intents.push(Command::KeepMine(file.clone()).into());
                }
                if ui
                    .button("Take theirs")
                    .on_hover_text("Undo brings your edits back.")
                    .clicked()
                {
                    intents.push(Command::TakeTheirs(file.clone()).into());
                }
            });
        });
}

pub(super) fn refusal(ui: &mut Ui, refusal: &mut Option<String>) {
    let Some(message) = refusal.clone() else {
        return;
    };
    Panel::bottom("refusal")
        .frame(theme::bar(theme::of(ui).error_ground))
        .show(ui, |ui| {
            ui.horizontal(|ui| {
                if icon_button(ui, icons::ICON_CLOSE, "Dismiss").clicked() {
                    *refusal = None;
                }
                ui.add(
                    egui::Label::new(RichText::new(message).color(theme::of(ui).text_strong))
                        .wrap(),
                );
            });
        });
}
