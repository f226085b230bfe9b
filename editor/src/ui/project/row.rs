//! One file's or folder's row.

use bevy_math::Vec2;
use eframe::egui::{self, Response, Sense, Stroke, Ui};
use egui_material_icons::icons;
use segue_format::{FileName, Value};

use super::ProjectPanel;
use super::lines::Line;
use crate::editing::{Command, Edit, NewEntity, Standing, Subject};
use crate::ui::list::{Row, drag_label, fold_arrow};
use crate::ui::verb::{Menu, Verb};
use crate::ui::widgets::paint_icon;
use crate::ui::{Context, kinds, theme, thumbnails};

const FILE: Menu = &[
    &[Verb::Rename, Verb::Duplicate, Verb::Delete],
    &[Verb::FindUsages],
];

impl ProjectPanel {
    pub(super) fn row(&mut self, ui: &mut Ui, context: &mut Context, line: &Line, middle: Vec2) {
        let (editor, subject, colors) = (context.editor, &line.subject, theme::of(ui));
        let file = if let Subject::File(file) = subject {
            Some(file)
        } else {
            None
        };
        let standing = file.and_then(|file| match editor.standing(file) {
            Standing::Saved => None,
            Standing::Unsaved => Some((icons::ICON_EDIT, colors.accent)),
            Standing::Clash | Standing::Broken => Some((icons::ICON_ERROR, colors.error)),
        });
        let is_start = matches!(file, Some(FileName::Scene(scene)) if editor.project().start.as_ref() == Some(scene));
        let (kind, icon) = file.map_or(("Folder", icons::ICON_FOLDER), |file| {
            kinds::of_file(Some(file))
        });
        let sort = file
            .filter(|file| !file.is_asset())
            .map(|_| (icon, colors.text_weak));
        let badges = Vec::from_iter(
            sort.into_iter()
                .chain(is_start.then_some((icons::ICON_FLAG, colors.text_weak)))
                .chain(standing),
        );
        let (folder, label) = subject
            .name()
            .rsplit_once('/')
            .unwrap_or(("", subject.name()));
        let selected = context
            .state
            .file
            .map_or(file.is_some() && editor.current() == file, |chosen| {
                chosen == subject
            });
        let row = Row {
            label,
            kind,
            indent: (line.depth + 1) as f32 * theme::INDENT,
            selected,
            badges: &badges,
            has_tooltip: true,
            ..Row::default()
        };
        let (response, square) = ui
            .scope_builder(
                egui::UiBuilder::new().scope_id(egui::Id::unique(subject)),
                |ui| row.show(ui, Sense::click_and_drag()),
            )
            .inner;
        if !file.is_some_and(|file| {
            context
                .graphics
                .thumbnail(ui, editor, file, square.expand(2.0))
        }) {
            paint_icon(ui, square, icon, colors.text_weak);
        }
        response.dnd_set_drag_payload(subject.clone());
        drag_label(&response, subject.name());
        take_drop(
            ui,
            context,
            &response,
            if file.is_some() {
                folder
            } else {
                subject.name()
            },
        );
        if response.clicked() || response.secondary_clicked() {
            self.selected = Some(subject.clone());
            ui.request_repaint();
        }
        match subject {
            Subject::Folder(folder)
                if fold_arrow(ui, &response, square, label, line.is_open)
                    || response.double_clicked() =>
            {
                self.lines.toggle(folder)
            }
            Subject::File(file) if !file.is_asset() && response.clicked() => {
                context.emit(Command::Open(file.clone()))
            }
            Subject::File(file)
                if file.is_asset() && kinds::can_be_placed(file) && response.double_clicked() =>
            {
                context.emit(Edit::Add(NewEntity::of_file(file, middle)))
            }
            _ => {}
        }
        response.context_menu(|ui| menu(ui, context, file, middle));
        // Beside the list, where it hides none of it.
        let mut beside = egui::Tooltip::for_enabled(&response);
        beside.popup = beside.popup.align(egui::RectAlign::RIGHT_START).gap(12.0);
        beside.show(|ui| tooltip(ui, context, subject));
    }
}

fn menu(ui: &mut Ui, context: &mut Context, file: Option<&FileName>, middle: Vec2) {
    if let Some(file) =
        file.filter(|file| kinds::can_be_placed(file) && context.editor.document().is_some())
        && ui.button("Place in the scene").clicked()
    {
        context.emit(Edit::Add(NewEntity::of_file(file, middle)));
    }
    match file {
        Some(FileName::Scene(scene)) if ui.button("Start the game here").clicked() => context.emit(
            Edit::ProjectSetting("start".into(), Some(Value::from(&**scene))),
        ),
        Some(FileName::Prefab(_)) => context.menu(ui, &[&[Verb::MakeVariant]]),
        None => context.menu(ui, &[&[Verb::NewScene, Verb::Import]]),
        _ => {}
    }
    ui.separator();
    context.menu(ui, FILE);
}

fn tooltip(ui: &mut Ui, context: &mut Context, subject: &Subject) {
    ui.label(subject.name());
    let Subject::File(file) = subject else { return };
    if matches!(
        file,
        FileName::Scene(_) | FileName::Prefab(_) | FileName::Image(_)
    ) {
        let (room, _) = ui.allocate_exact_size(egui::Vec2::splat(thumbnails::SIDE), Sense::hover());
        context.graphics.thumbnail(ui, context.editor, file, room);
    }
    ui.weak(match file {
        FileName::Scene(_) => "Click to open it. Drag it into the scene for a door or a room.",
        FileName::Prefab(_) => "Click to open it. Drag it into the scene to place it.",
        FileName::Data(_) => "Only the game can read it.",
        _ => "Drag it into the scene, or onto a field.",
    });
}

/// What is dropped on a folder, or on a file in it, moves there.
pub(super) fn take_drop(ui: &Ui, context: &mut Context, response: &Response, folder: &str) {
    let Some(subject) = response.dnd_hover_payload::<Subject>() else {
        return;
    };
    let leaf = subject.name().rsplit('/').next().unwrap_or_default();
    let name = format!("{folder}/{leaf}")
        .trim_start_matches('/')
        .to_owned();
    let is_inside_itself =
        matches!(*subject, Subject::Folder(_)) && name.starts_with(&format!("{}/", subject.name()));
    let is_moved = name != subject.name() && !is_inside_itself;
    if is_moved && response.rect.height() <= theme::ROW {
        ui.painter().rect_stroke(
            response.rect,
            4,
            Stroke::new(1.0, theme::of(ui).accent),
            egui::StrokeKind::Inside,
        );
    }
    if response.dnd_release_payload::<Subject>().is_some() && is_moved {
        context.emit(Edit::Rename((*subject).clone(), name));
    }
}
