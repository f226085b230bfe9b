//! The history panel: every step, to go back or forward to.

use eframe::egui::{Sense, Ui};
use egui_material_icons::icons;

use super::list::{Row, rows};
use super::widgets::{hint, paint_icon};
use super::{Context, theme};
use crate::editing::Command;

#[derive(Default)]
pub(super) struct HistoryPanel {
    /// How many steps were done when it last scrolled to the newest.
    shown: usize,
}

impl HistoryPanel {
    pub fn show(&mut self, ui: &mut Ui, context: &mut Context) {
        let history = context.editor.history();
        let (done, count) = (history.done(), history.steps().count());
        if count == 0 {
            return hint(
                ui,
                "Each change is listed here. Click one to go back to it.",
            );
        }
        let wanted = (std::mem::replace(&mut self.shown, done) != done).then_some(done);
        rows(ui, count + 1, wanted, |ui, index| {
            let step = index
                .checked_sub(1)
                .and_then(|index| history.steps().nth(index));
            let label = &step.map_or(
                "as it was opened".to_owned(),
                |(label, mut files)| match files.len() {
                    1 => format!(
                        "{label}, in {}",
                        files.next().map(ToString::to_string).unwrap_or_default()
                    ),
                    count => format!("{label}, in {count} files"),
                },
            );
            let row = Row {
                label,
                kind: &format!("Step {index}:"),
                selected: index == done,
                is_faint: index > done,
                ..Row::default()
            };
            let (response, square) = row.show(ui, Sense::click());
            paint_icon(
                ui,
                square,
                if index > done {
                    icons::ICON_REDO
                } else {
                    icons::ICON_CHECK
                },
                theme::of(ui).text_weak,
            );
            if response.clicked() {
                context.emit(Command::Travel(index));
            }
        });
    }
}
