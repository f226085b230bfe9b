//! What surrounds the panels: the menu bar, the line that says why something was refused, and the
//! page that stands in for the panels when no project is open.

use eframe::egui::{self, Align, Button, Layout, Panel, RichText, Ui};
use egui_material_icons::icons;

use super::verb::{MENUS, Verb};
use super::widgets::{icon_button, verb_button};
use super::workspace::Workspace;
use super::{Intent, theme};

pub(super) fn bar(ui: &mut Ui, workspace: Option<&Workspace>, intents: &mut Vec<Intent>) {
    Panel::top("menu")
        .frame(theme::bar(theme::GROUND))
        .show_separator_line(false)
        .show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                for (title, groups) in MENUS {
                    ui.menu_button(title, |ui| menu(ui, groups, workspace, intents));
                }
                let Some(open) = workspace else { return };
                let mut button = |ui: &mut Ui, verb: Verb, on| {
                    if ui
                        .add_enabled_ui(verb.is_enabled(workspace), |ui| verb_button(ui, verb, on))
                        .inner
                        .clicked()
                    {
                        intents.push(verb.into());
                    }
                };
                ui.separator();
                [Verb::Save, Verb::Undo, Verb::Redo]
                    .into_iter()
                    .for_each(|verb| button(ui, verb, false));
                ui.add_space((ui.max_rect().center().x - ui.cursor().left() - 60.0).max(0.0));
                let paused = open.preview.as_ref().map(|preview| preview.paused);
                button(ui, Verb::Play, paused == Some(false));
                button(ui, Verb::Pause, paused == Some(true));
                [Verb::Step, Verb::Stop]
                    .into_iter()
                    .for_each(|verb| button(ui, verb, false));
                ui.separator();
                button(ui, Verb::RunGame, open.game_is_running());
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add(
                        egui::Label::new(RichText::new(&open.editor.project().name).weak())
                            .truncate(),
                    );
                });
            });
        });
}

fn menu(ui: &mut Ui, groups: &[&[Verb]], workspace: Option<&Workspace>, intents: &mut Vec<Intent>) {
    ui.set_min_width(200.0);
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &verb in *group {
            let listing = verb.listing();
            let step = workspace.and_then(|workspace| match verb {
                Verb::Undo => workspace.editor.next_undo(),
                Verb::Redo => workspace.editor.next_redo(),
                _ => None,
            });
            let label = step.map_or(listing.label.to_owned(), |step| {
                format!("{} {step}", listing.label)
            });
            let keys = listing
                .shortcuts
                .first()
                .map(|keys| ui.ctx().format_shortcut(keys))
                .unwrap_or_default();
            if ui
                .add_enabled(
                    verb.is_enabled(workspace),
                    Button::new(label).shortcut_text(keys),
                )
                .clicked()
            {
                intents.push(verb.into());
            }
        }
    }
}

pub(super) fn refusal(ui: &mut Ui, refusal: &mut Option<String>) {
    let Some(message) = refusal.clone() else {
        return;
    };
    Panel::bottom("refusal")
        .frame(theme::bar(theme::ERROR_GROUND))
        .show(ui, |ui| {
            ui.horizontal(|ui| {
                if icon_button(ui, icons::ICON_CLOSE, "Dismiss").clicked() {
                    *refusal = None;
                }
                ui.add(egui::Label::new(RichText::new(message).color(theme::TEXT_STRONG)).wrap());
            });
        });
}

pub(super) fn welcome(ui: &mut Ui, intents: &mut Vec<Intent>) {
    egui::CentralPanel::default().show(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.add_space(ui.available_height() * 0.3);
            ui.label(RichText::new("Segue").size(40.0).color(theme::ACCENT));
            ui.label(
                "Scenes for 2D games. Start with a small project that already plays, or open one.",
            );
            ui.add_space(16.0);
            for verb in [Verb::NewProject, Verb::Open] {
                if ui
                    .add_sized([200.0, 30.0], Button::new(verb.listing().label))
                    .clicked()
                {
                    intents.push(verb.into());
                }
            }
        });
    });
}
