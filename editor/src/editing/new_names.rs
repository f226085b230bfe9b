//! Whether something may take a new name.

use segue_format::{Cause, EntityId, FileName, Noun, Schema};

use super::references::Documents;
use super::renames::{STAND_IN, homes};
use super::{Editor, Refusal, Subject};

impl Editor {
    pub(super) fn check_rename(
        &self,
        documents: &Documents,
        subject: &Subject,
        to: &str,
    ) -> Result<(), Refusal> {
        let component = match subject {
            Subject::File(_) | Subject::Folder(_) => return Ok(()),
            Subject::Entity(file, id) => return self.check_new_id(documents, file, id, to),
            Subject::Component(component) | Subject::Field(component, _) => component,
        };
        let built_in = segue::Types::default().schema();
        if built_in.components.contains_key(component) {
            return Err(Refusal::because(format!(
                "{component} is built in, and keeps its names"
            )));
        }
        super::declarations::check_name(to)?;
        let successor = match subject {
            Subject::Field(..) => Subject::Field(component.clone(), to.into()),
            _ => Subject::Component(to.into()),
        };
        let is_used = |subject| {
            Ok::<_, Refusal>(
                !self
                    .references_following(documents, subject, STAND_IN)?
                    .usages
                    .certain
                    .is_empty(),
            )
        };
        // The game may have exported the new name already, which leaves only the files to follow.
        let is_declared_twice =
            describes(&self.schema, subject) && describes(&self.schema, &successor);
        if is_declared_twice || describes(&built_in, &successor) || is_used(&successor)? {
            return Err(Refusal::Exists(to.to_owned()));
        } else if !describes(&self.schema, subject) && !is_used(subject)? {
            return Err(match self.schema.components.get(component) {
                Some(record) => Cause::unknown_member(
                    component,
                    Noun::Field,
                    subject.name(),
                    record.fields.iter().flat_map(|field| &field.name),
                ),
                None => Cause::unknown(Noun::Component, component, self.schema.components.keys()),
            }
            .into());
        }
        Ok(())
    }

    fn check_new_id(
        &self,
        documents: &Documents,
        file: &FileName,
        id: &EntityId,
        to: &str,
    ) -> Result<(), Refusal> {
        let (document, homes) = (self.document_of(file)?, homes(documents, file, id));
        if id.contains('/') || !document.contains(id) && documents.writer(file, id).is_some() {
            return Err(Refusal::because(format!(
                "\"{id}\" is written in a prefab; rename it there"
            )));
        } else if !document.contains(id) {
            return Err(
                Cause::unknown(Noun::Entity, id, document.entities().map(|(id, _)| id)).into(),
            );
        }
        let mut affected = documents
            .named()
            .map(|(file, _)| file)
            .filter(|file| documents.bases(file).any(|base| homes.contains(&base)));
        match affected.find_map(|file| documents.writer(file, to)) {
            Some(owner) => Err(Refusal::Exists(format!("\"{to}\" in {}", owner.name()))),
            None => Ok(()),
        }
    }
}

fn describes(schema: &Schema, subject: &Subject) -> bool {
    match subject {
        Subject::Field(component, field) => schema
            .components
            .get(component)
            .is_some_and(|record| record.field(field).is_some()),
        other => schema.components.contains_key(other.name()),
    }
}
