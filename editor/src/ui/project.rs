//! The project panel: scenes, prefabs and assets, to open or to drag into the scene.

use bevy_math::Vec2;
use eframe::egui::{self, Sense, Ui};
use egui_material_icons::{MaterialIcon, icons};
use segue_format::FileName;

use super::verb::Verb;
use super::widgets::{Row, heading, paint_icon, verb_button};
use super::{Context, theme};
use crate::editing::{Command, Edit, NewEntity, Standing};

pub(super) fn show(ui: &mut Ui, context: &mut Context, middle: Vec2) {
    let editor = context.editor;
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (title, section) in [
                ("Scenes", "Scene"),
                ("Prefabs", "Prefab"),
                ("Images", "Image"),
                ("Sounds", "Sound"),
                ("Fonts", "Font"),
            ] {
                let mut files = editor
                    .file_names()
                    .filter(|file| kind(file).0 == section)
                    .peekable();
                if files.peek().is_none() && matches!(section, "Sound" | "Font") {
                    continue;
                }
                egui::Sides::new().show(
                    ui,
                    |ui| heading(ui, title),
                    |ui| {
                        if section == "Scene" && verb_button(ui, Verb::NewScene, false).clicked() {
                            context.emit(Verb::NewScene);
                        }
                    },
                );
                if files.peek().is_none() {
                    ui.weak(if section == "Image" {
                        "Put PNG files in the assets folder."
                    } else {
                        "None yet."
                    });
                }
                files.for_each(|file| row(ui, context, file, middle));
                ui.add_space(4.0);
            }
        });
}

fn kind(file: &FileName) -> (&'static str, MaterialIcon) {
    match file {
        FileName::Prefab(_) => ("Prefab", icons::ICON_DEPLOYED_CODE),
        FileName::Image(_) => ("Image", icons::ICON_IMAGE),
        FileName::Sound(_) => ("Sound", icons::ICON_MUSIC_NOTE),
        FileName::Font(_) => ("Font", icons::ICON_TEXT_FIELDS),
        FileName::Data(_) => ("Data", icons::ICON_DESCRIPTION),
        FileName::Scene(_) | FileName::Project => ("Scene", icons::ICON_MAP),
    }
}

fn row(ui: &mut Ui, context: &mut Context, file: &FileName, middle: Vec2) {
    let editor = context.editor;
    let standing = match editor.standing(file) {
        Standing::Saved => None,
        Standing::Unsaved => Some((icons::ICON_EDIT, theme::ACCENT)),
        Standing::Clash | Standing::Broken(_) => Some((icons::ICON_ERROR, theme::ERROR)),
    };
    let is_start =
        matches!(file, FileName::Scene(scene) if editor.project().start.as_ref() == Some(scene));
    let badges: Vec<_> = standing
        .into_iter()
        .chain(is_start.then_some((icons::ICON_FLAG, theme::TEXT_WEAK)))
        .collect();
    let (kind, icon) = kind(file);
    let row = Row {
        label: file.name(),
        kind,
        indent: 0.0,
        selected: editor.current() == Some(file),
        badges: &badges,
    };
    let (response, square) = row.show(ui, Sense::click_and_drag());
    response.dnd_set_drag_payload(file.clone());
    if response.dragged() {
        egui::Tooltip::always_open(
            ui.ctx().clone(),
            ui.layer_id(),
            response.id,
            egui::PopupAnchor::Pointer,
        )
        .gap(16.0)
        .show(|ui| ui.label(file.name()));
    }
    match file {
        FileName::Image(path) => {
            context
                .graphics
                .thumbnail(ui, editor.view(), path, square.expand(1.0))
        }
        _ => paint_icon(ui, square, icon, theme::TEXT_WEAK),
    }
    let response = response.on_hover_text(match file {
        FileName::Scene(_) => "Click to open it, or drag it into the scene to make a door to it",
        FileName::Prefab(_) => "Click to open it, or drag it into the scene to place it",
        _ => "Drag it into the scene",
    });
    if file.is_asset() && response.double_clicked() {
        context.emit(Command::Edit(Edit::Add(NewEntity::of_file(file, middle))));
    } else if !file.is_asset() && response.clicked() {
        context.emit(Command::Open(file.clone()));
    }
}
