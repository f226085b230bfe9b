//! The RON panel: the selection, as its file writes it.

use eframe::egui::{self, RichText, Ui};
use segue_format::{Document, EntityId};

use super::Context;
use super::widgets::hint;

/// More would take longer to lay out than anyone would read.
const MOST: usize = 200;

pub(super) fn show(ui: &mut Ui, context: &Context) {
    let Some(document) = context.editor.document() else {
        return hint(
            ui,
            "Open a scene, and select something to see how it is written.",
        );
    };
    let selection = context.editor.selection();
    let mut texts = Vec::from_iter(selection.iter().take(MOST).map(|id| text_of(document, id)));
    texts.dedup();
    if texts.is_empty() {
        texts.push(document.header_text());
    }
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| {
            ui.add(
                egui::Label::new(RichText::new(texts.join("\n")).monospace())
                    .selectable(true)
                    .wrap(),
            );
            if selection.len() > MOST {
                ui.weak(format!("and {} more", selection.len() - MOST));
            }
        });
}

/// An entity's lines, without the indentation that they share.
fn text_of(document: &Document, id: &EntityId) -> String {
    let Some(text) = document.text_of(id) else {
        return document.header_text();
    };
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let indent = lines()
        .map(|line| line.len() - line.trim_start_matches([' ', '\t']).len())
        .min()
        .unwrap_or(0);
    Vec::from_iter(lines().map(|line| &line[indent..])).join("\n")
}
