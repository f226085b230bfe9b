//! `segue mv`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use segue_format::{Address, Cause, FileName};

use super::counted;
use crate::disk;
use crate::editing::{Command, Edit, Editor, Subject};

#[derive(clap::Args)]
pub(super) struct Move {
    /// The project
    project: PathBuf,
    /// A scene or a prefab (levels/town), an asset (hero.png), a folder (levels/), an entity
    /// (town:door), a component (Health) or a field (Health.hp)
    old: String,
    /// Its new name. A file goes into one that ends in a slash, or is a folder already
    new: String,
}

impl Move {
    pub fn run(self) -> Result<ExitCode> {
        let mut editor = Editor::open(&super::project_root(&self.project));
        let subject = self.subject(&editor)?;
        let (name, doubtful) = (
            self.new_name(&editor, &subject)?,
            editor.usages(&subject)?.doubtful,
        );
        editor.apply(Edit::Rename(subject.clone(), name.clone()))?;
        let changed = editor.unsaved_files().count();
        editor.apply(Command::Save)?;
        println!(
            "Renamed {} to {name}: {} changed",
            subject.name(),
            counted(changed, "file")
        );
        for usage in doubtful {
            let entity = usage
                .entity
                .map(|id| format!(", in \"{id}\","))
                .unwrap_or_default();
            eprintln!(
                "warning: {}{entity} may refer to \"{}\" or to something else, and stays as it is",
                usage.file,
                subject.name()
            );
        }
        Ok(ExitCode::SUCCESS)
    }

    /// The one thing that the old name can mean.
    fn subject(&self, editor: &Editor) -> Result<Subject> {
        if let Address {
            scene: Some(file),
            id,
        } = self.old.as_str().into()
        {
            return Ok(Subject::Entity(
                super::scene_or_prefab(editor, &file, &id),
                id,
            ));
        }
        let old = self.old.as_str();
        let files = |name: &str| match FileName::from_path(name) {
            Some(FileName::Project) => vec![],
            Some(file) => vec![file],
            None => vec![
                FileName::Scene(name.into()),
                FileName::Prefab(name.into()),
                FileName::asset(name),
            ],
        };
        let is_there = |file: &FileName| editor.file_names().any(|other| other == file);
        let folder =
            is_folder(editor, old).then(|| Subject::Folder(old.trim_end_matches('/').into()));
        let ty = old
            .split_once('.')
            .map_or(Subject::Component(old.into()), |(component, field)| {
                Subject::Field(component.into(), field.into())
            });
        let is_known = editor
            .schema()
            .components
            .contains_key(old.split('.').next().unwrap_or(old))
            || !editor.usages(&ty)?.certain.is_empty();
        let mut found = Vec::from_iter(
            files(old)
                .into_iter()
                .filter(is_there)
                .map(Subject::File)
                .chain(folder),
        );
        found.extend(
            (is_known
                && found
                    .iter()
                    .all(|subject| !matches!(subject, Subject::File(file) if file.is_asset())))
            .then_some(ty),
        );
        // A file that has been renamed by other means is known by what still refers to it.
        for file in files(old)
            .into_iter()
            .filter(|_| found.is_empty())
            .collect::<Vec<_>>()
        {
            let subject = Subject::File(file);
            found.extend((!editor.usages(&subject)?.certain.is_empty()).then_some(subject));
        }
        match found.len() {
            1 => Ok(found.remove(0)),
            0 => {
                let like = files(old)
                    .pop()
                    .filter(|_| old.contains('.'))
                    .unwrap_or(FileName::Scene(old.into()));
                let known = editor
                    .file_names()
                    .map(FileName::name)
                    .chain(editor.schema().components.keys().map(|name| &**name));
                bail!(
                    "{}",
                    Cause::unknown(like.noun(), old, known).message().replacen(
                        &format!("no {}", like.noun()),
                        "nothing in the project",
                        1
                    )
                )
            }
            _ => bail!(
                "\"{old}\" could be {}; write the one that you mean",
                Vec::from_iter(found.iter().map(spelling)).join(" or ")
            ),
        }
    }

    fn new_name(&self, editor: &Editor, subject: &Subject) -> Result<String> {
        let new = self.new.as_str();
        let leaf = subject.name().rsplit('/').next().unwrap_or_default();
        let within = |owner: &str, separator| match new.rsplit_once(separator) {
            Some((other, _)) if other != owner => bail!(
                "{} can be renamed, but not moved from {owner} to {other}",
                subject.name()
            ),
            parts => Ok(parts.map_or(new, |(_, name)| name).to_owned()),
        };
        Ok(match subject {
            Subject::Entity(file, _) => within(file.name(), ':')?,
            Subject::Field(component, _) => within(component, '.')?,
            Subject::Component(_) => new.to_owned(),
            _ if matches!(new, "." | "./") => leaf.to_owned(),
            Subject::Folder(_) => new.trim_end_matches('/').to_owned(),
            Subject::File(_) if new.ends_with('/') || is_folder(editor, new) => {
                format!("{}/{leaf}", new.trim_end_matches('/'))
            }
            Subject::File(file) if file.is_asset() => disk::with_extension_of(file.name(), new),
            Subject::File(file) => match FileName::from_path(new) {
                Some(other) if other.noun() != file.noun() => {
                    bail!("a {} cannot become a {}", file.noun(), other.noun())
                }
                named => named.as_ref().map_or(new, FileName::name).to_owned(),
            },
        })
    }
}

fn is_folder(editor: &Editor, name: &str) -> bool {
    let start = format!("{}/", name.trim_end_matches('/'));
    editor
        .project_files()
        .iter()
        .any(|file| file.to_string().starts_with(&start))
}

/// How to write a subject so that it means nothing else.
fn spelling(subject: &Subject) -> String {
    match subject {
        Subject::File(file) => file.path(),
        Subject::Folder(folder) => format!("{folder}/"),
        other => format!("the component {}", other.name()),
    }
}
