//! The problems panel: what `segue check` would say of the documents as they are now.

use eframe::egui::{self, RichText, Sense, Ui};
use egui_material_icons::icons;
use segue_format::{FileName, Problem, Severity, has_errors};

use super::list::Row;
use super::widgets::{hint, paint_icon};
use super::{Context, Intent, theme};

pub(super) fn title(ui: &egui::Context, problems: &[Problem]) -> RichText {
    let color = if has_errors(problems) {
        theme::of(ui).error
    } else {
        theme::of(ui).accent
    };
    match problems.len() {
        0 => "Problems".into(),
        count => RichText::new(format!("Problems ({count})")).color(color),
    }
}

pub(super) fn show(ui: &mut Ui, context: &mut Context, problems: &[Problem]) {
    if problems.is_empty() {
        return hint(ui, "No problems in this project.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        theme::ROW,
        problems.len(),
        |ui, rows| {
            for problem in &problems[rows] {
                let (kind, icon, color) = match problem.cause.severity() {
                    Severity::Error => ("Error", icons::ICON_ERROR, theme::of(ui).error),
                    Severity::Warning => ("Warning", icons::ICON_WARNING, theme::of(ui).accent),
                };
                let row = Row {
                    label: &problem.to_string(),
                    kind,
                    ..Row::default()
                };
                let (response, square) = row.show(ui, Sense::click());
                paint_icon(ui, square, icon, color);
                let file =
                    FileName::from_path(&problem.file).filter(|file| *file != FileName::Project);
                if let Some(file) = file.filter(|_| response.clicked()) {
                    context.emit(Intent::Reveal(file, problem.span.start()));
                }
            }
        },
    );
}
