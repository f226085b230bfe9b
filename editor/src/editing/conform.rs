//! Keeps the uses of a declared component in step with its declaration.
//!
//! No game reads the designer's schema, so a field's default only reaches one if each use writes it.

use std::collections::BTreeSet;

use segue_format::schema::{Record, Reference};
use segue_format::{EntityId, Schema, Value};

use super::references::{Documents, Finding, Rewritten};
use super::renames::STAND_IN;
use super::{ProjectFile, Refusal, Usage};

/// Changes every use of the component `old` to fit `new`.
pub(super) fn conform(
    documents: &Documents,
    schema: &Schema,
    old: &Record,
    new: &Record,
) -> Result<Rewritten, Refusal> {
    let each_use = |change: &dyn Fn(&Usage, &mut Value)| {
        documents.rewrite(schema, &[&old.name], |usage, reference| {
            if let Reference::Component(value) = reference
                && value.name() == Some(&old.name)
            {
                change(usage, value);
            }
            Finding::Settled
        })
    };
    let users = each_use(&|_, value| *value = Value::Name(STAND_IN.into()))?.documents;
    let users = BTreeSet::from_iter(users.iter().filter_map(|(file, _)| file.name()));
    let is_inherited = |file: &ProjectFile, id: &EntityId| {
        let prefab = file.name().and_then(|file| documents.prefab_of(file, id));
        prefab.is_some_and(|prefab| users.iter().any(|user| documents.holds(&prefab, user)))
    };
    each_use(&|usage, value| {
        // A script's expectation names only the fields that it cares about, as an override does.
        let is_partial = !usage.file.has_entities()
            || usage
                .entity
                .as_ref()
                .is_some_and(|id| is_inherited(&usage.file, id));
        fit(value, old, new, is_partial);
    })
}

/// A value that was the default follows the default. Any other is the designer's, and stays.
fn fit(value: &mut Value, old: &Record, new: &Record, is_partial: bool) {
    let names = old.fields.iter().filter_map(|field| field.name.as_deref());
    names
        .filter(|name| new.field(name).is_none())
        .for_each(|name| value.remove_field(name));
    for field in new.fields.iter().filter(|_| !is_partial) {
        let name = field.name.as_deref().unwrap_or_default();
        let is_default =
            |written: &Value| old.field(name).is_some_and(|old| old.default == *written);
        if value.field(name).is_none_or(is_default) {
            *new.slot(value, name) = field.default.clone();
        }
    }
}
