//! The questions that the window asks, one at a time.

mod name;
mod palette;
mod path;
mod usages;

use std::path::{Path, PathBuf};

use eframe::egui::{self, RichText, Ui};
use segue_format::FileName;

pub(super) use self::name::NameDialog;
pub(super) use self::palette::Palette;
pub(super) use self::path::{PathDialog, Purpose};
pub(super) use self::usages::UsagesDialog;
use super::verb::State;
use super::{Intent, theme};
use crate::disk;
use crate::editing::{Command, Editor, ProjectFile};
use crate::launch::Launch;

pub(super) enum Dialog {
    Path(PathDialog),
    Name(NameDialog),
    Palette(Palette),
    Usages(UsagesDialog),
    /// What is about to happen, and the files that it would lose.
    Unsaved(Leaving, Vec<ProjectFile>),
    Allow(Launch),
}

#[derive(Clone)]
pub(super) enum Leaving {
    Quit,
    Open(PathBuf),
    CloseTab(FileName),
}

pub(super) enum Answer {
    Open(PathBuf),
    NewProject(PathBuf),
    Import(PathBuf),
    Command(Command),
    /// To be carried out once the dialog has gone.
    Intent(Box<Intent>),
    Leave {
        leaving: Leaving,
        save: bool,
    },
    Allow(Launch),
    Cancel,
}

impl From<Dialog> for Intent {
    fn from(dialog: Dialog) -> Self {
        Self::Ask(dialog)
    }
}

impl Dialog {
    /// Shows why the answer was refused, if this dialog can take another.
    pub fn refuse(&mut self, message: String) -> bool {
        match self {
            Self::Path(dialog) => dialog.refuse(message),
            Self::Name(dialog) => dialog.refuse(message),
            _ => return false,
        }
        true
    }

    pub fn show(&mut self, ctx: &egui::Context, state: State) -> Option<Answer> {
        let id = egui::Id::unique("dialog");
        let area = egui::Modal::default_area(id).anchor(
            egui::Align2::CENTER_TOP,
            [0.0, ctx.content_rect().height() * 0.18],
        );
        let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(16);
        let modal = egui::Modal::new(id)
            .area(area)
            .frame(frame)
            .show(ctx, |ui| {
                ui.set_width(440.0);
                ui.spacing_mut().item_spacing.y = 8.0;
                match self {
                    Self::Path(dialog) => dialog.show(ui, state.editor),
                    Self::Name(dialog) => dialog.show(ui, state.editor?),
                    Self::Palette(palette) => palette.show(ui, state),
                    Self::Usages(dialog) => dialog.show(ui),
                    Self::Unsaved(leaving, files) => unsaved(ui, state.editor?, leaving, files),
                    Self::Allow(launch) => allow(ui, launch),
                }
            });
        let dismissed = modal.should_close().then_some(Answer::Cancel);
        modal.inner.or(dismissed)
    }
}

fn unsaved(
    ui: &mut Ui,
    editor: &Editor,
    leaving: &Leaving,
    files: &[ProjectFile],
) -> Option<Answer> {
    const NAMED: usize = 12;
    ui.heading("Save your changes?");
    let more = (files.len() > NAMED).then(|| format!("and {} more", files.len() - NAMED));
    ui.weak(
        Vec::from_iter(
            files
                .iter()
                .take(NAMED)
                .map(ToString::to_string)
                .chain(more),
        )
        .join(", "),
    );
    let leave = |save| Answer::Leave {
        leaving: leaving.clone(),
        save,
    };
    let otherwise = match leaving {
        Leaving::CloseTab(file) if editor.is_tied(file) => {
            ui.label("One step changed this file and others, so it cannot be discarded alone. You can close it now, and save or undo later.");
            (
                "Close for now",
                Answer::Command(Command::Close(file.clone())),
            )
        }
        _ => ("Discard changes", leave(false)),
    };
    buttons(
        ui,
        [
            ("Save changes", leave(true)),
            otherwise,
            ("Cancel", Answer::Cancel),
        ],
    )
}

fn allow(ui: &mut Ui, launch: &Launch) -> Option<Answer> {
    ui.heading("Run this project's command?");
    theme::card(ui).show(ui, |ui| {
        let area = egui::ScrollArea::vertical()
            .max_height(200.0)
            .auto_shrink([false, true]);
        area.show(ui, |ui| {
            ui.label(RichText::new(launch.to_string()).monospace())
        });
    });
    ui.weak(format!("in {}", launch.folder.display()));
    ui.label("It can do anything that you can, so allow it only if you trust the project. You are asked again if it changes.");
    buttons(
        ui,
        [
            ("Allow and run", Answer::Allow(launch.clone())),
            ("Cancel", Answer::Cancel),
        ],
    )
}

/// A row of buttons. Gives the answer of the one that was clicked.
fn buttons<'a>(
    ui: &mut Ui,
    choices: impl IntoIterator<Item = (&'a str, Answer)>,
) -> Option<Answer> {
    let row = ui.horizontal(|ui| {
        choices
            .into_iter()
            .filter(|(label, _)| ui.button(*label).clicked())
            .last()
    });
    row.inner.map(|(_, answer)| answer)
}

/// The file of the same sort as `like` that some text names: as a name or as a path, with or without
/// its extension.
fn file_called(editor: &Editor, like: &FileName, text: &str) -> FileName {
    let text = text.trim();
    let path = disk::relative(editor.folder().root(), Path::new(text)).unwrap_or(text.to_owned());
    match FileName::from_path(&path).filter(|file| *file != FileName::Project) {
        _ if like.is_asset() => like.renamed(&disk::with_extension_of(like.name(), text)),
        Some(named) => like.renamed(named.name()),
        None => like.renamed(path.trim_end_matches(".ron")),
    }
}
