//! Lists what uses something, by itself or before that is deleted.

use eframe::egui::{self, Sense, Ui};

use super::{Answer, Dialog, buttons};
use crate::editing::{Declaration, Edit, Editor, Subject, Usage, Usages};
use crate::ui::list::Row;
use crate::ui::widgets::paint_icon;
use crate::ui::{Intent, kinds, theme};

pub(in crate::ui) struct UsagesDialog {
    name: String,
    /// Or why they cannot be told.
    usages: Result<Usages, String>,
    /// What deletes it, and how many files that is.
    deletion: Option<(Edit, usize)>,
}

impl From<UsagesDialog> for Intent {
    fn from(dialog: UsagesDialog) -> Self {
        Dialog::Usages(dialog).into()
    }
}

impl UsagesDialog {
    pub fn find(editor: &Editor, subject: &Subject) -> Self {
        let usages = editor
            .usages(subject)
            .map_err(|refusal| refusal.to_string());
        Self {
            name: subject.name().to_owned(),
            usages,
            deletion: None,
        }
    }

    pub fn delete(editor: &Editor, subject: &Subject) -> Self {
        let doomed = editor.files_of(subject);
        let edit = match subject {
            Subject::Component(name) => Edit::Declare(Declaration::Remove(name.clone())),
            _ => Edit::Each(doomed.iter().cloned().map(Edit::DeleteFile).collect()),
        };
        let mut dialog = Self::find(editor, subject);
        let lists = dialog
            .usages
            .iter_mut()
            .flat_map(|usages| [&mut usages.certain, &mut usages.doubtful]);
        lists.for_each(|usages| {
            usages.retain(|usage| usage.file.name().is_none_or(|file| !doomed.contains(file)))
        });
        Self {
            deletion: Some((edit, doomed.len())),
            ..dialog
        }
    }

    pub(super) fn show(&self, ui: &mut Ui) -> Option<Answer> {
        ui.heading(match &self.deletion {
            Some((_, files @ 2..)) => format!("Delete {}, with its {files} files?", self.name),
            Some(_) => format!("Delete {}?", self.name),
            None => format!("Usages of {}", self.name),
        });
        let (usages, doubtful) = self.usages.as_ref().map_or((&[][..], &[][..]), |usages| {
            (&usages.certain, &usages.doubtful)
        });
        ui.weak(match (&self.usages, usages.len()) {
            (Err(reason), _) => reason.clone(),
            (_, 0) if doubtful.is_empty() => "Nothing in the project uses it.".to_owned(),
            (_, 0) => "Nothing uses it for certain.".to_owned(),
            (_, 1) => "It is used in one place. Click that to go there.".to_owned(),
            (_, count) => format!("It is used in {count} places. Click one to go there."),
        });
        let chosen = list(ui, usages).or(doubts(ui, "These may mean it too:", doubtful));
        let choices = match &self.deletion {
            Some((edit, _)) => vec![
                (
                    if usages.is_empty() && doubtful.is_empty() {
                        "Delete it"
                    } else {
                        "Delete it anyway"
                    },
                    Answer::Command(edit.clone().into()),
                ),
                ("Cancel", Answer::Cancel),
            ],
            None => vec![("Close", Answer::Cancel)],
        };
        buttons(ui, choices).or(chosen)
    }
}

/// The doubtful usages, if there are any, under a heading.
pub(super) fn doubts(ui: &mut Ui, heading: &str, usages: &[Usage]) -> Option<Answer> {
    usages.first()?;
    ui.weak(heading);
    list(ui, usages)
}

fn list(ui: &mut Ui, usages: &[Usage]) -> Option<Answer> {
    usages.first()?;
    let chosen = ui.push_id(usages.as_ptr(), |ui| rows(ui, usages)).inner?;
    Some(Answer::Intent(Intent::Show(chosen.clone()).into()))
}

fn rows<'a>(ui: &mut Ui, usages: &'a [Usage]) -> Option<&'a Usage> {
    ui.spacing_mut().item_spacing.y = 0.0;
    let height = usages.len().min(12) as f32 * theme::ROW;
    let area = egui::ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height);
    let rows = area.show_rows(ui, theme::ROW, usages.len(), |ui, rows| {
        let is_clicked = |usage: &&Usage| {
            let entity = usage
                .entity
                .as_ref()
                .map(|id| format!(": {}", if id.is_root() { "its root" } else { id }));
            let label = &format!("{}{}", usage.file, entity.unwrap_or_default());
            let (response, square) = Row {
                label,
                kind: "Usage",
                ..Row::default()
            }
            .show(ui, Sense::click());
            paint_icon(
                ui,
                square,
                kinds::of_file(usage.file.name()).1,
                theme::of(ui).text_weak,
            );
            response.clicked()
        };
        usages[rows].iter().filter(is_clicked).last()
    });
    rows.inner
}
