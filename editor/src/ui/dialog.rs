//! The questions that the window asks: for a path, about unsaved work, and whether to run a project's
//! command.
//!
//! A path can always be typed, since not every desktop has a file dialog to offer.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use eframe::egui::{self, Key, RichText, Ui};
use segue_format::FileName;

use super::theme;
use crate::disk;
use crate::editing::{Command, Editor};
use crate::launch::Launch;

pub(super) enum Dialog {
    Path(PathDialog),
    /// What is about to happen, and the files that it would lose.
    Unsaved(Leaving, Vec<String>),
    Allow(Launch),
}

#[derive(Clone)]
pub(super) enum Leaving {
    Quit,
    Open(PathBuf),
}

pub(super) enum Answer {
    Open(PathBuf),
    NewProject(PathBuf),
    Command(Command),
    Leave { leaving: Leaving, save: bool },
    Allow(Launch),
    Cancel,
}

pub(super) struct PathDialog {
    purpose: Purpose,
    text: String,
    refusal: Option<String>,
    /// The system's dialog, while it is up.
    browsing: Option<mpsc::Receiver<Option<PathBuf>>>,
    is_new: bool,
}

#[derive(Clone, PartialEq)]
enum Purpose {
    Open,
    NewProject,
    NewScene,
    SaveAs(FileName),
}

impl Dialog {
    fn path(purpose: Purpose, text: String) -> Self {
        Self::Path(PathDialog {
            purpose,
            text,
            refusal: None,
            browsing: None,
            is_new: true,
        })
    }

    pub fn open(folder: &Path) -> Self {
        Self::path(Purpose::Open, folder.display().to_string())
    }

    pub fn new_project() -> Self {
        let folder = std::env::home_dir().unwrap_or_default().join("my-game");
        Self::path(Purpose::NewProject, folder.display().to_string())
    }

    pub fn new_scene() -> Self {
        Self::path(Purpose::NewScene, String::new())
    }

    pub fn save_as(file: &FileName) -> Self {
        Self::path(Purpose::SaveAs(file.clone()), file.name().to_owned())
    }

    /// Shows why the answer was refused, if this dialog can take another.
    pub fn refuse(&mut self, message: String) -> bool {
        let Self::Path(dialog) = self else {
            return false;
        };
        (dialog.refusal, dialog.is_new) = (Some(message), true);
        true
    }

    pub fn show(&mut self, ctx: &egui::Context, editor: Option<&Editor>) -> Option<Answer> {
        let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(16);
        let modal = egui::Modal::new(egui::Id::unique("dialog"))
            .frame(frame)
            .show(ctx, |ui| {
                ui.set_width(440.0);
                ui.spacing_mut().item_spacing.y = 8.0;
                match self {
                    Self::Path(dialog) => dialog.show(ui, editor),
                    Self::Unsaved(leaving, files) => unsaved(ui, leaving, files),
                    Self::Allow(launch) => allow(ui, launch),
                }
            });
        let dismissed = modal.should_close().then_some(Answer::Cancel);
        modal.inner.or(dismissed)
    }
}

fn unsaved(ui: &mut Ui, leaving: &Leaving, files: &[String]) -> Option<Answer> {
    ui.heading("Save your changes?");
    ui.weak(files.join(", "));
    let leave = |save| Answer::Leave {
        leaving: leaving.clone(),
        save,
    };
    buttons(
        ui,
        [
            ("Save changes", leave(true)),
            ("Discard changes", leave(false)),
        ],
    )
}

/// A row of these buttons, then Cancel. Gives the answer of the one that was clicked.
fn buttons<const N: usize>(ui: &mut Ui, choices: [(&str, Answer); N]) -> Option<Answer> {
    let choices = choices.into_iter().chain([("Cancel", Answer::Cancel)]);
    let row = ui.horizontal(|ui| {
        choices
            .filter(|(label, _)| ui.button(*label).clicked())
            .last()
    });
    row.inner.map(|(_, answer)| answer)
}

fn allow(ui: &mut Ui, launch: &Launch) -> Option<Answer> {
    ui.heading("Run this project's command?");
    theme::card().show(ui, |ui| {
        let area = egui::ScrollArea::vertical()
            .max_height(200.0)
            .auto_shrink([false, true]);
        area.show(ui, |ui| {
            ui.label(RichText::new(launch.to_string()).monospace())
        });
    });
    ui.weak(format!("in {}", launch.folder.display()));
    ui.label("It can do anything that you can, so allow it only if you trust the project. You are asked again if it changes.");
    buttons(ui, [("Allow and run", Answer::Allow(launch.clone()))])
}

impl PathDialog {
    fn show(&mut self, ui: &mut Ui, editor: Option<&Editor>) -> Option<Answer> {
        let was_browsed = self.take_browsed();
        let replaces = editor.is_some_and(|editor| self.would_replace(editor));
        let (title, prompt, accept) = match self.purpose {
            Purpose::Open => (
                "Open",
                "A project's folder, or a scene or prefab file",
                "Open",
            ),
            Purpose::NewProject => ("New project", "The folder to make it in", "Create"),
            Purpose::NewScene => ("New scene", "Its name, such as levels/forest", "Create"),
            Purpose::SaveAs(_) => (
                "Save as",
                "The new name, such as levels/forest",
                if replaces { "Replace" } else { "Save" },
            ),
        };
        ui.heading(title);
        let label = ui.weak(prompt);
        let entered = self.field(ui, label.id);
        match (&self.refusal, replaces) {
            (Some(refusal), _) => _ = ui.label(RichText::new(refusal).color(theme::ERROR)),
            (None, true) => {
                _ = ui.label(RichText::new("A file of that name exists.").color(theme::ACCENT))
            }
            (None, false) => {}
        }
        let filled = !self.text.trim().is_empty();
        let (accepted, cancelled) = ui
            .horizontal(|ui| {
                let accepted = ui.add_enabled(filled, egui::Button::new(accept)).clicked();
                if self.purpose != Purpose::NewScene
                    && ui
                        .add_enabled(self.browsing.is_none(), egui::Button::new("Browse…"))
                        .clicked()
                {
                    self.browse(ui.ctx().clone(), editor);
                }
                (accepted, ui.button("Cancel").clicked())
            })
            .inner;
        // Only the button replaces a file.
        if accepted || (was_browsed || entered) && filled && !replaces {
            return self.answer(editor);
        }
        cancelled.then_some(Answer::Cancel)
    }

    /// Shows the text field, and says whether Enter was pressed in it.
    fn field(&mut self, ui: &mut Ui, label: egui::Id) -> bool {
        let mut output = egui::TextEdit::singleline(&mut self.text)
            .desired_width(f32::INFINITY)
            .show(ui);
        let response = egui::Response::clone(&output.response).labelled_by(label);
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
            response.request_focus();
            output
                .state
                .cursor
                .set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
            output.state.store(ui.ctx(), response.id);
        }
        if response.changed() {
            self.refusal = None;
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn answer(&self, editor: Option<&Editor>) -> Option<Answer> {
        let path = PathBuf::from(self.text.trim());
        Some(match self.purpose {
            Purpose::Open => Answer::Open(path),
            Purpose::NewProject => Answer::NewProject(path),
            Purpose::NewScene => Answer::Command(Command::NewScene(self.file(editor?))),
            Purpose::SaveAs(_) => Answer::Command(Command::SaveAs(self.file(editor?))),
        })
    }

    fn would_replace(&self, editor: &Editor) -> bool {
        let file = self.file(editor);
        matches!(&self.purpose, Purpose::SaveAs(old) if file != *old && editor.exists(&file))
    }

    /// The file that the text names, as a name or as a path, with or without its extension.
    fn file(&self, editor: &Editor) -> FileName {
        let text = self.text.trim();
        let path =
            disk::relative(editor.folder().root(), Path::new(text)).unwrap_or(text.to_owned());
        let named = FileName::from_path(&path).filter(|file| *file != FileName::Project);
        let name = named
            .as_ref()
            .map_or(path.trim_end_matches(".ron"), FileName::name);
        match self.purpose {
            Purpose::SaveAs(FileName::Prefab(_)) => FileName::Prefab(name.into()),
            _ => FileName::Scene(name.into()),
        }
    }

    fn browse(&mut self, ctx: egui::Context, editor: Option<&Editor>) {
        let dialog = rfd::AsyncFileDialog::new()
            .set_directory(editor.map_or(Path::new("."), |editor| editor.folder().root()));
        let files = dialog.clone().add_filter("Segue files", &["ron"]);
        let choice: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match &self.purpose {
            Purpose::SaveAs(file) => Box::pin(
                files
                    .set_file_name(file.path().rsplit('/').next().unwrap_or_default())
                    .save_file(),
            ),
            Purpose::Open => Box::pin(files.pick_file()),
            _ => Box::pin(dialog.pick_folder()),
        };
        let (sender, receiver) = mpsc::channel();
        self.browsing = Some(receiver);
        std::thread::spawn(move || {
            sender
                .send(pollster::block_on(choice).map(|file| file.path().to_owned()))
                .ok();
            ctx.request_repaint();
        });
    }

    /// Takes the system dialog's choice as the text, and says whether one has come.
    fn take_browsed(&mut self) -> bool {
        let Some(Ok(choice)) = self.browsing.as_ref().map(mpsc::Receiver::try_recv) else {
            return false;
        };
        self.browsing = None;
        let Some(path) = choice else {
            self.refusal =
                Some("Nothing was chosen. If no dialog came up, type the path instead.".to_owned());
            return false;
        };
        self.text = path.display().to_string();
        true
    }
}
