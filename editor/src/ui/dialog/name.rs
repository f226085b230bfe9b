//! Asks for a name, for something new or for something to be renamed.

use eframe::egui::{RichText, Ui};
use segue_format::{FileName, PrefabName};

use super::usages::doubts;
use super::{Answer, Dialog, buttons, file_called};
use crate::editing::{Declaration, Edit, Editor, Subject, Usage};
use crate::ui::widgets::{prompt_field, was_entered};
use crate::ui::{Intent, theme};

const IN_FOLDER: &str =
    "Its name. One with a / in it, such as levels/forest, goes into that folder.";

pub(in crate::ui) struct NameDialog {
    title: String,
    prompt: &'static str,
    accept: &'static str,
    text: String,
    edit: Box<dyn Fn(&Editor, &str) -> Edit>,
    doubtful: Vec<Usage>,
    refusal: Option<String>,
    is_new: bool,
}

impl From<NameDialog> for Intent {
    fn from(dialog: NameDialog) -> Self {
        Dialog::Name(dialog).into()
    }
}

impl NameDialog {
    fn new(
        title: impl Into<String>,
        text: &str,
        edit: impl Fn(&Editor, &str) -> Edit + 'static,
    ) -> Self {
        let (title, text, edit) = (title.into(), text.to_owned(), Box::new(edit));
        Self {
            title,
            prompt: IN_FOLDER,
            accept: "Create",
            text,
            edit,
            doubtful: Vec::new(),
            refusal: None,
            is_new: true,
        }
    }

    /// For a file like `suggestion`.
    fn file(
        title: impl Into<String>,
        suggestion: FileName,
        edit: impl Fn(FileName) -> Edit + 'static,
    ) -> Self {
        let text = suggestion.name().to_owned();
        Self::new(title, &text, move |editor, text| {
            edit(file_called(editor, &suggestion, text))
        })
    }

    pub fn create(suggestion: FileName) -> Self {
        Self::file(
            format!("New {}", suggestion.noun()),
            suggestion,
            Edit::Create,
        )
    }

    pub fn make_prefab(editor: &Editor) -> Self {
        let node = editor
            .selection()
            .first()
            .and_then(|id| editor.view().get(id));
        let leaf = node
            .map_or("prefab", |node| node.label())
            .to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "-");
        let suggestion = editor.free_name(&FileName::Prefab(
            format!("{}{leaf}", prefab_folder(editor)).as_str().into(),
        ));
        Self::file("Make a prefab of the selection", suggestion, |file| {
            Edit::MakePrefab(file.name().into())
        })
    }

    pub fn new_prefab(editor: &Editor) -> Self {
        Self::create(FileName::Prefab(prefab_folder(editor).as_str().into()))
    }

    pub fn variant(editor: &Editor, base: PrefabName) -> Self {
        let suggestion = editor.free_name(&FileName::Prefab(base.clone()));
        Self::file(format!("New variant of {base}"), suggestion, move |file| {
            Edit::MakeVariant(file.name().into(), base.clone())
        })
    }

    pub fn duplicate(editor: &Editor, from: FileName) -> Self {
        Self::file(
            format!("Duplicate {}", from.name()),
            editor.free_name(&from),
            move |to| Edit::CopyFile(from.clone(), to),
        )
    }

    pub fn component() -> Self {
        let dialog = Self::new("New component type", "", |_, name| {
            Edit::Declare(Declaration::New(name.into()))
        });
        Self {
            prompt: "Its name, such as Chest.",
            ..dialog
        }
    }

    pub fn rename(editor: &Editor, subject: Subject) -> Self {
        let prompt = match subject {
            Subject::File(_) | Subject::Folder(_) => {
                "Its new name or folder. All that refers to it follows."
            }
            Subject::Entity(..) => {
                "Its new id. All that refers to it follows, and so do older saves."
            }
            Subject::Component(_) | Subject::Field(..) => {
                "Its new name. Every file follows, and so do older saves."
            }
        };
        let name = subject.name().to_owned();
        let doubtful = editor.usages(&subject).unwrap_or_default().doubtful;
        let edit = move |editor: &Editor, text: &str| match &subject {
            Subject::File(file) => Edit::Rename(
                subject.clone(),
                file_called(editor, file, text).name().to_owned(),
            ),
            _ => Edit::Rename(subject.clone(), text.trim_end_matches('/').to_owned()),
        };
        Self {
            prompt,
            accept: "Rename",
            doubtful,
            ..Self::new(format!("Rename {name}"), &name, edit)
        }
    }

    pub(super) fn refuse(&mut self, message: String) {
        (self.refusal, self.is_new) = (Some(message), true);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, editor: &Editor) -> Option<Answer> {
        ui.heading(&self.title);
        let label = ui.weak(self.prompt);
        // Typing replaces the name, and leaves the folder and the extension.
        let start = self.text.rfind('/').map_or(0, |slash| slash + 1);
        let end = self.text[start..]
            .rfind('.')
            .map_or(self.text.len(), |dot| start + dot);
        let [start, end] = [start, end].map(|byte| self.text[..byte].chars().count());
        let field =
            prompt_field(ui, &mut self.text, &mut self.is_new, start..end).labelled_by(label.id);
        self.refusal.take_if(|_| field.changed());
        if let Some(refusal) = &self.refusal {
            ui.label(RichText::new(refusal).color(theme::of(ui).error));
        }
        let chosen = doubts(
            ui,
            "These may mean it or something else, and stay as they are:",
            &self.doubtful,
        );
        let accepted = || Answer::Command((self.edit)(editor, self.text.trim()).into());
        buttons(ui, [(self.accept, accepted()), ("Cancel", Answer::Cancel)])
            .or_else(|| was_entered(&field).then(accepted))
            .or(chosen)
    }
}

/// The folder of the project's first prefab, with its slash.
fn prefab_folder(editor: &Editor) -> String {
    let first = editor
        .file_names()
        .find(|file| matches!(file, FileName::Prefab(_)));
    first
        .map_or("prefabs/", |file| {
            file.name().trim_end_matches(|c| c != '/')
        })
        .to_owned()
}
