//! Asks for a path. It can always be typed, since not every desktop has a file dialog to offer.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use eframe::egui::{self, RichText, Ui};
use segue_format::FileName;

use super::{Answer, file_called};
use crate::editing::{Command, Editor};
use crate::ui::theme;
use crate::ui::widgets::{prompt_field, was_entered};

pub(in crate::ui) struct PathDialog {
    purpose: Purpose,
    text: String,
    refusal: Option<String>,
    /// The system's dialog, while it is up.
    browsing: Option<mpsc::Receiver<Option<PathBuf>>>,
    is_new: bool,
}

#[derive(Clone, PartialEq)]
pub(in crate::ui) enum Purpose {
    Open,
    NewProject,
    Import,
    SaveAs(FileName),
}

impl PathDialog {
    pub fn new(purpose: Purpose, text: String) -> Self {
        Self {
            purpose,
            text,
            refusal: None,
            browsing: None,
            is_new: true,
        }
    }

    pub(super) fn refuse(&mut self, message: String) {
        (self.refusal, self.is_new) = (Some(message), true);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, editor: Option<&Editor>) -> Option<Answer> {
        let was_browsed = self.take_browsed();
        let replaces = editor.is_some_and(|editor| self.would_replace(editor));
        let (title, prompt, accept) = match self.purpose {
            Purpose::Open => (
                "Open",
                "A project's folder, or a scene or prefab file",
                "Open",
            ),
            Purpose::NewProject => ("New project", "The folder to make it in", "Create"),
            Purpose::Import => (
                "Import",
                "A file, or a folder of them, to copy into the project",
                "Import",
            ),
            Purpose::SaveAs(_) => (
                "Save as",
                "The new name, such as levels/forest",
                if replaces { "Replace" } else { "Save" },
            ),
        };
        ui.heading(title);
        let label = ui.weak(prompt);
        let field =
            prompt_field(ui, &mut self.text, &mut self.is_new, 0..usize::MAX).labelled_by(label.id);
        self.refusal.take_if(|_| field.changed());
        let entered = was_entered(&field);
        match (&self.refusal, replaces) {
            (Some(refusal), _) => _ = ui.label(RichText::new(refusal).color(theme::of(ui).error)),
            (None, true) => {
                _ = ui
                    .label(RichText::new("A file of that name exists.").color(theme::of(ui).accent))
            }
            (None, false) => {}
        }
        let filled = !self.text.trim().is_empty();
        let (accepted, cancelled) = ui
            .horizontal(|ui| {
                let accepted = ui.add_enabled(filled, egui::Button::new(accept)).clicked();
                if ui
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

    fn answer(&self, editor: Option<&Editor>) -> Option<Answer> {
        let path = PathBuf::from(self.text.trim());
        Some(match self.purpose {
            Purpose::Open => Answer::Open(path),
            Purpose::NewProject => Answer::NewProject(path),
            Purpose::Import => Answer::Import(path),
            Purpose::SaveAs(_) => Answer::Command(Command::SaveAs(self.file(editor?))),
        })
    }

    fn would_replace(&self, editor: &Editor) -> bool {
        let file = self.file(editor);
        matches!(&self.purpose, Purpose::SaveAs(old) if file != *old && editor.exists(&file))
    }

    fn file(&self, editor: &Editor) -> FileName {
        match &self.purpose {
            Purpose::SaveAs(old) => file_called(editor, old, &self.text),
            _ => FileName::Project,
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
            Purpose::Import => Box::pin(dialog.pick_file()),
            Purpose::NewProject => Box::pin(dialog.pick_folder()),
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
