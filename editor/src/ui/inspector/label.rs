//! What stands beside a value on its row: its label, and the buttons of an override.

use eframe::egui::{self, Align, Layout, RichText, Ui};
use egui_material_icons::icons;

use crate::ui::theme;
use crate::ui::widgets::icon_button;

/// What can be done with an override.
#[derive(Clone, Copy)]
pub(super) enum Settle {
    Revert,
    Apply,
}

impl Settle {
    pub fn buttons(ui: &mut Ui, path: &str, can_apply: bool) -> Option<Self> {
        let gap = std::mem::take(&mut ui.spacing_mut().item_spacing.x);
        let revert = icon_button(
            ui,
            icons::ICON_UNDO,
            &format!("Revert {path} to the prefab's"),
        )
        .clicked();
        let apply = can_apply
            && icon_button(
                ui,
                icons::ICON_PUBLISH,
                &format!("Apply {path} to the prefab"),
            )
            .clicked();
        ui.spacing_mut().item_spacing.x = gap;
        revert
            .then_some(Self::Revert)
            .or(apply.then_some(Self::Apply))
    }
}

/// The left column of a row.
pub(super) struct Label<'a> {
    pub text: &'a str,
    pub doc: &'a str,
    pub is_marked: bool,
    pub is_mixed: bool,
}

impl Label<'_> {
    pub fn row(self, ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
        let color = if self.is_marked {
            theme::of(ui).accent
        } else {
            theme::of(ui).text_weak
        };
        let (mark, note) = if self.is_mixed {
            (
                " *",
                " * The selected entities differ in this. The newest one's is shown.",
            )
        } else {
            ("", "")
        };
        ui.horizontal(|ui| {
            ui.allocate_ui_with_layout(
                egui::vec2(theme::LABEL, ui.spacing().interact_size.y),
                Layout::left_to_right(Align::Center),
                |ui| {
                    ui.set_min_width(theme::LABEL);
                    let response = ui.add(
                        egui::Label::new(
                            RichText::new(format!("{}{mark}", self.text)).color(color),
                        )
                        .truncate(),
                    );
                    if !self.doc.is_empty() || self.is_mixed {
                        response.on_hover_text(format!("{}{note}", self.doc).trim());
                    }
                },
            );
            add(ui);
        });
    }
}

/// A row with a plain label.
pub(super) fn labelled(ui: &mut Ui, text: &str, doc: &str, add: impl FnOnce(&mut Ui)) {
    Label {
        text,
        doc,
        is_marked: false,
        is_mixed: false,
    }
    .row(ui, add);
}
