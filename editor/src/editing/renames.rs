//! Gives something another name in every file that refers to it, and finds those files.

use segue_format::schema::{Meaning, Reference};
use segue_format::{Cause, EntityId, FileName, Rename, Value};

use super::redirect::Redirect;
use super::references::{Documents, Finding, Rewritten};
use super::remap::Remap;
use super::{Editor, ProjectFile, Refusal, Subject, Usages};

/// What uses something is found by trying a rename to this, which suits any kind of subject.
pub(super) const STAND_IN: &str = "_any_other_name_";

impl Editor {
    /// Every place that refers to something.
    pub fn usages(&self, subject: &Subject) -> Result<Usages, Refusal> {
        Ok(self
            .references_following(&self.documents()?, subject, STAND_IN)?
            .usages)
    }

    /// The scenes, prefabs and assets that are, or are in, a subject.
    pub fn files_of(&self, subject: &Subject) -> Vec<FileName> {
        let rename = subject.entry(STAND_IN);
        self.file_names()
            .filter(|file| follow_file(&rename, file) != **file)
            .cloned()
            .collect()
    }

    pub(super) fn rename(&mut self, subject: &Subject, to: &str) -> Result<(), Refusal> {
        if subject.name() == to {
            return Ok(());
        }
        let moves = self.moves(subject, to)?;
        let mut renamed = vec![subject.clone()];
        self.rewrite(|editor, documents| {
            editor.check_rename(documents, subject, to)?;
            if let Subject::Entity(file, id) = subject {
                renamed = homes(documents, file, id)
                    .into_iter()
                    .map(|home| Subject::Entity(home, id.clone()))
                    .collect();
            }
            editor.references_following(documents, subject, to)
        })?;
        moves
            .into_iter()
            .try_for_each(|(from, to)| self.move_file(from, to))?;
        for subject in renamed {
            match &subject {
                Subject::Entity(file, id) => self.rename_id(file, id, to.into())?,
                Subject::Component(_) | Subject::Field(..) => self.rename_type(&subject, to)?,
                _ => {}
            }
            let mut entries = self
                .document_mut(FileName::Project)?
                .header()?
                .field("renames")
                .cloned()
                .unwrap_or_default();
            entries.list_mut().push(subject.entry(to).to_value());
            self.document_mut(FileName::Project)?
                .set_setting("renames", Some(entries))?;
        }
        Ok(())
    }

    pub(super) fn references_following(
        &self,
        documents: &Documents,
        subject: &Subject,
        to: &str,
    ) -> Result<Rewritten, Refusal> {
        if let Subject::Entity(file, id) = subject {
            let (homes, remap) = (
                &homes(documents, file, id),
                &Remap::single(id.clone(), to.into()),
            );
            return Redirect {
                documents,
                homes,
                remap,
            }
            .run(&self.schema);
        }
        let rename = subject.entry(to);
        documents.rewrite(&self.schema, &[subject.name()], |_, reference| {
            match reference {
                Reference::Text(meaning, text) => rename.text("", meaning, text),
                Reference::Address(text, _) => rename.text("", Meaning::Address, text),
                Reference::Component(component) => rename.component(component),
                Reference::ComponentName(name) => rename.component_name(name),
                Reference::Name(name) => {
                    let mut kinds = [Meaning::Scene, Meaning::Prefab, Meaning::Asset].into_iter();
                    let kind = kinds.find(|kind| {
                        kind.file(name).is_some_and(|file| {
                            self.exists(&file) || *subject == Subject::File(file)
                        })
                    });
                    kind.into_iter().for_each(|kind| rename.file(kind, name));
                }
                Reference::Path(path) => {
                    *path = follow_file(
                        &rename,
                        &FileName::from_path(path).unwrap_or_else(|| FileName::asset(path)),
                    )
                    .path()
                }
                Reference::Untyped(text) if could_follow(&rename, text) => {
                    return Finding::Doubtful;
                }
                Reference::Override(_) | Reference::Untyped(_) => {}
            }
            Finding::Settled
        })
    }

    /// The files that get another name, each with that name.
    fn moves(
        &self,
        subject: &Subject,
        to: &str,
    ) -> Result<Vec<(ProjectFile, ProjectFile)>, Refusal> {
        let rename = subject.entry(to);
        let moved = |file: &ProjectFile| match (file, subject) {
            (ProjectFile::Named(name), _) => follow_file(&rename, name).into(),
            (ProjectFile::Other(path), Subject::Folder(_)) => {
                ProjectFile::Other(follow_file(&rename, &FileName::asset(path)).name().into())
            }
            _ => file.clone(),
        };
        let all = self
            .project_files()
            .into_iter()
            .map(|file| (file.clone(), moved(file)));
        let moves = Vec::from_iter(all.filter(|(from, to)| from != to));
        match subject {
            Subject::File(file) if file.renamed(to).noun() != file.noun() => {
                Err(Refusal::because(format!(
                    "{to} is another kind of file than {}; keep the extension",
                    file.name()
                )))
            }
            // One that was renamed by other means has only its references left to follow.
            Subject::File(file) if moves.is_empty() && !self.exists(&file.renamed(to)) => {
                Err(Cause::unknown_file(file, self.file_names()).into())
            }
            Subject::Folder(folder) if moves.is_empty() => {
                Err(Refusal::because(format!("no folder is named \"{folder}\"")))
            }
            _ => Ok(moves),
        }
    }

    fn move_file(&mut self, from: ProjectFile, to: ProjectFile) -> Result<(), Refusal> {
        let content = self.take_away(from.clone())?;
        match from.name().zip(to.name()) {
            Some((from, to)) => {
                self.vacant(to)?;
                self.move_tab(from, to);
            }
            None if self.has(&to) => return Err(Refusal::Exists(to.to_string())),
            None => FileName::asset(&to.to_string()).validate()?,
        }
        self.put(to, content)
    }

    fn rename_id(&mut self, file: &FileName, old: &EntityId, new: EntityId) -> Result<(), Refusal> {
        self.document_mut(file.clone())?.rename(old, new.clone())?;
        if self.current.as_ref() == Some(file) {
            let remap = Remap::single(old.clone(), new);
            self.select(Vec::from_iter(
                self.selection
                    .iter()
                    .map(|id| remap.of(id).unwrap_or_else(|| id.clone())),
            ));
        }
        Ok(())
    }

    /// Has the schema files follow the rename of a component or a field.
    fn rename_type(&mut self, subject: &Subject, to: &str) -> Result<(), Refusal> {
        let is_called = |value: &Value, name: &str| {
            value
                .field("name")
                .and_then(|name| name.without_some().as_str())
                == Some(name)
        };
        let rename = |value: &mut Value| {
            if is_called(value, subject.name()) {
                *value.field_mut("name") = to.into();
            }
        };
        for file in [ProjectFile::SCHEMA, ProjectFile::DESIGNER_SCHEMA]
            .into_iter()
            .filter(|file| self.has(file))
            .collect::<Vec<_>>()
        {
            self.document_mut(file)?.edit_header(|header| {
                for record in header.each_item_of("components") {
                    match subject {
                        Subject::Field(component, _) if is_called(record, component) => {
                            record.each_item_of("fields").for_each(rename)
                        }
                        Subject::Field(..) => {}
                        _ => rename(record),
                    }
                }
            })?;
        }
        Ok(())
    }
}

/// The files in which an id is one and the same entity. A kept one is so in every scene that keeps it.
pub(super) fn homes(documents: &Documents, file: &FileName, id: &EntityId) -> Vec<FileName> {
    let keeps = |file: &FileName| matches!(file, FileName::Scene(_)) && documents.is_kept(file, id);
    match keeps(file) {
        true => documents
            .named()
            .map(|(file, _)| file)
            .filter(|file| keeps(file))
            .cloned()
            .collect(),
        false => vec![file.clone()],
    }
}

/// Whether the rename would change some text, or a string that it quotes, under any meaning.
fn could_follow(rename: &Rename, text: &str) -> bool {
    let changes = |old: &str| {
        let mut new = old.to_owned();
        for meaning in [
            Meaning::Scene,
            Meaning::Prefab,
            Meaning::Asset,
            Meaning::Address,
        ] {
            rename.text("", meaning, &mut new);
        }
        rename.component_name(&mut new);
        new != old
    };
    text.split('"').any(changes)
}

fn follow_file(rename: &Rename, file: &FileName) -> FileName {
    let mut name = file.name().to_owned();
    match file {
        FileName::Project => {}
        FileName::Scene(_) => rename.file(Meaning::Scene, &mut name),
        FileName::Prefab(_) => rename.file(Meaning::Prefab, &mut name),
        _ => rename.file(Meaning::Asset, &mut name),
    }
    file.renamed(&name)
}
