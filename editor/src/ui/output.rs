//! The output panel: what the project's own game prints.

use eframe::egui::{self, Label, RichText, TextStyle, Ui};
use egui_material_icons::icons;

use super::theme;
use super::widgets::{hint, icon_button};
use crate::launch::{Game, State};

pub(super) fn show(ui: &mut Ui, game: Option<&Game>) {
    let Some(game) = game else {
        return hint(
            ui,
            "Save and run game starts your own program at this scene. What it prints appears here.",
        );
    };
    let (state, color) = match game.state {
        State::Running => ("Running".to_owned(), theme::of(ui).accent),
        State::Stopped => ("Stopped".to_owned(), theme::of(ui).text),
        State::Ended(status) if status.success() => ("Ended".to_owned(), theme::of(ui).text),
        State::Ended(status) => (format!("Failed ({status})"), theme::of(ui).error),
    };
    ui.horizontal(|ui| {
        if icon_button(ui, icons::ICON_CONTENT_COPY, "Copy the output").clicked() {
            let lines = game.output.iter().map(|line| format!("{line}\n"));
            ui.copy_text(lines.collect());
        }
        ui.label(RichText::new(state).color(color));
        ui.add(Label::new(RichText::new(game.launch.to_string()).weak()).truncate());
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    let height = ui.text_style_height(&TextStyle::Monospace);
    let area = egui::ScrollArea::both()
        .auto_shrink(false)
        .stick_to_bottom(true);
    area.show_rows(ui, height, game.output.len(), |ui, rows| {
        for line in game.output.range(rows) {
            let is_error = line.starts_with("error") || line.contains(" ERROR ");
            let color = if is_error {
                theme::of(ui).error
            } else {
                theme::of(ui).text
            };
            ui.add(Label::new(RichText::new(line).monospace().color(color)).extend());
        }
    });
}
