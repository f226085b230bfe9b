//! The project panel: scenes, prefabs and assets in their folders, to open, to drag and to rearrange.

mod lines;
mod row;

use bevy_math::Vec2;
use eframe::egui::{Sense, Ui};
use egui_material_icons::icons;
use segue_format::FileName;

use self::lines::Lines;
use super::Context;
use super::list::rows;
use super::verb::{Menu, Verb};
use super::widgets::{hint, icon, search_field};
use crate::editing::{Editor, Subject};

const NEW: Menu = &[&[Verb::NewScene, Verb::NewPrefab], &[Verb::Import]];

#[derive(Default)]
pub(super) struct ProjectPanel {
    lines: Lines,
    search: String,
    selected: Option<Subject>,
}

impl ProjectPanel {
    pub fn selected(&self) -> Option<&Subject> {
        self.selected.as_ref()
    }

    /// Where imported files go: beside the selected asset, or else beside the first image.
    pub fn asset_folder(&self, editor: &Editor) -> String {
        let selected = self
            .selected
            .iter()
            .flat_map(|subject| editor.files_of(subject))
            .find(FileName::is_asset);
        let beside = selected.or_else(|| {
            editor
                .file_names()
                .find(|file| matches!(file, FileName::Image(_)))
                .cloned()
        });
        match (&self.selected, beside) {
            (Some(Subject::Folder(folder)), Some(file)) if file.name().starts_with(&**folder) => {
                folder.to_string()
            }
            (_, file) => file
                .as_ref()
                .and_then(|file| Some(file.name().rsplit_once('/')?.0.to_owned()))
                .unwrap_or_default(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut Context, middle: Vec2) {
        ui.horizontal(|ui| {
            let new = ui.menu_button((icon(icons::ICON_ADD), "New"), |ui| context.menu(ui, NEW));
            new.response.accessible_name("New file");
            search_field(ui, "Search files", &mut self.search);
        });
        if self.lines.follow(context.editor, &self.search) {
            self.selected
                .take_if(|selected| self.lines.iter().all(|line| line.subject != *selected));
        }
        if self.lines.is_empty() {
            return hint(
                ui,
                if self.search.is_empty() {
                    "Press New, or drop images here from the desktop."
                } else {
                    "No file has that in its name."
                },
            );
        }
        let blank = ui.interact(
            ui.available_rect_before_wrap(),
            ui.make_persistent_id("below the rows"),
            Sense::click(),
        );
        // One more than there are, to leave room for dropping outside every folder.
        rows(ui, self.lines.len() + 1, None, |ui, index| {
            self.lines
                .get(index)
                .cloned()
                .into_iter()
                .for_each(|line| self.row(ui, context, &line, middle))
        });
        row::take_drop(ui, context, &blank, "");
        self.selected
            .take_if(|_| blank.clicked() || blank.secondary_clicked());
        blank.context_menu(|ui| context.menu(ui, NEW));
    }
}
