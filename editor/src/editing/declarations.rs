//! The component types that a designer declares, with no Rust.

use segue::Types;
use segue_format::schema::{Definition, Record};
use segue_format::{Schema, Value};
use smol_str::SmolStr;

use super::conform::conform;
use super::{Editor, ProjectFile, Refusal};

/// A change to the designer's schema.
#[derive(Clone, Debug)]
pub enum Declaration {
    /// Adds a component with no fields.
    New(SmolStr),
    /// Replaces the declared component of the same name. Its uses gain and lose the same fields.
    Change(Record),
    /// Removes one. Entities keep what they have of it, as data of no known type.
    Remove(SmolStr),
    /// Adds or replaces a type for fields to have.
    Define(SmolStr, Definition),
}

impl Declaration {
    /// Checks that these can be the variants of a type.
    pub fn check_choices(variants: &[Record]) -> Result<(), Refusal> {
        match variants {
            [] => Err(Refusal::because("a choice needs something to choose")),
            _ => check_names(variants.iter().map(|variant| &variant.name)),
        }
    }
}

impl Editor {
    pub(super) fn declare(&mut self, declaration: Declaration) -> Result<(), Refusal> {
        self.check_declaration(&declaration)?;
        if let Declaration::Change(new) = &declaration
            && let Some(old) = self.declared.components.get(&new.name).cloned()
            && old.defaults() != new.defaults()
        {
            self.rewrite(|editor, documents| conform(documents, &editor.schema, &old, new))?;
        }
        let is_called =
            |record: &Value, name: &str| record.field("name").and_then(Value::as_str) == Some(name);
        let change = |header: &mut Value| {
            let components = header.field_mut("components").list_mut();
            match declaration {
                Declaration::New(name) => components.push(
                    Record {
                        name,
                        doc: String::new(),
                        fields: Vec::new(),
                    }
                    .to_value(),
                ),
                Declaration::Change(new) => components
                    .iter_mut()
                    .filter(|old| is_called(old, &new.name))
                    .for_each(|old| *old = new.to_value()),
                Declaration::Remove(name) => components.retain(|old| !is_called(old, &name)),
                Declaration::Define(name, definition) => {
                    let mut types = header
                        .field("types")
                        .map_or(&[][..], Value::entries)
                        .to_vec();
                    match types
                        .iter_mut()
                        .find(|(key, _)| key.as_str() == Some(&name))
                    {
                        Some((_, old)) => *old = definition.to_value(),
                        None => types.push((name.as_str().into(), definition.to_value())),
                    }
                    *header.field_mut("types") = Value::Map(types);
                }
            }
        };
        Ok(self
            .document_mut(ProjectFile::DESIGNER_SCHEMA)?
            .edit_header(change)?)
    }

    fn check_declaration(&self, declaration: &Declaration) -> Result<(), Refusal> {
        let is_reserved =
            |name: &str| Types::RESERVED.contains(&name) || self.schema.refused.contains_key(name);
        match declaration {
            Declaration::New(name)
                if self.schema.components.contains_key(name) || is_reserved(name) =>
            {
                Err(Refusal::Exists(name.to_string()))
            }
            Declaration::New(name) => check_name(name),
            Declaration::Change(record) => {
                check_names(record.fields.iter().flat_map(|field| &field.name))
            }
            Declaration::Define(_, definition) => Declaration::check_choices(definition.records()),
            Declaration::Remove(_) => Ok(()),
        }
    }
}

fn check_names<'a>(names: impl Iterator<Item = &'a SmolStr>) -> Result<(), Refusal> {
    let mut seen = Vec::new();
    for name in names {
        check_name(name)?;
        if seen.contains(&name) {
            return Err(Refusal::Exists(name.to_string()));
        }
        seen.push(name);
    }
    Ok(())
}

/// Checks that Rust could have the name too, so that a type can take it over later.
pub(super) fn check_name(name: &str) -> Result<(), Refusal> {
    let is_plain = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    match name.parse() {
        Ok(Value::Name(_)) if is_plain && !matches!(name, "Some" | "None") => Ok(()),
        _ => Err(Refusal::because(format!(
            "\"{name}\" cannot be a name here: use letters, digits and _, and start with a letter"
        ))),
    }
}

pub(super) fn without_built_in(mut schema: Schema) -> Schema {
    let built_in = Types::default().schema();
    schema
        .components
        .retain(|name, _| !built_in.components.contains_key(name));
    schema
        .types
        .retain(|name, _| !built_in.types.contains_key(name));
    schema
}
