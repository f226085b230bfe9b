//! Finds all in a file that names something else, so that it can be listed or made to follow a rename.

use super::{Definition, Meaning, Record, Schema, Type};
use crate::value::Value;

/// Something in a file that names something else.
#[derive(Debug)]
pub enum Reference<'a> {
    /// A string that the schema gives a meaning, other than an address.
    Text(Meaning, &'a mut String),
    /// An entity's address, or a `parent`.
    Address(&'a mut String, Within<'a>),
    /// The target of an override, inside the instance's prefab.
    Override(&'a mut String),
    /// A component, after what it holds.
    Component(&'a mut Value),
    /// The name of one.
    ComponentName(&'a mut String),
    /// In a play script, the name of a file of any kind.
    Name(&'a mut String),
    /// In a play script, a file's path.
    Path(&'a mut String),
    /// A string of which no type says what it means.
    Untyped(&'a mut String),
}

/// Where an address that names no scene is looked up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Within<'a> {
    /// Around the entity that says it.
    Own,
    /// In this scene.
    Scene(&'a str),
    /// In a scene that the text does not tell.
    Untold,
}

/// What is called with each [`Reference`].
pub type Visit<'a> = &'a mut dyn FnMut(Reference);

impl Schema {
    /// Visits what a scene's or a prefab's settings refer to. A prefab's root is left to [`in_entity`](Self::in_entity).
    pub fn in_header(&self, header: &mut Value, visit: Visit) {
        for (field, value) in header.each_field() {
            match field {
                "with" | "preload" => {
                    texts(value, |name| visit(Reference::Text(Meaning::Scene, name)))
                }
                "needs" => texts(value, |path| visit(Reference::Text(Meaning::Asset, path))),
                "state" => value
                    .each_item()
                    .for_each(|state| self.in_component(state, visit)),
                _ => {}
            }
        }
    }

    /// Visits what an entity's entry refers to, with its overrides.
    pub fn in_entity(&self, entry: &mut Value, visit: Visit) {
        for (field, value) in entry.each_field() {
            match (field, value) {
                ("prefab", value) => {
                    texts(value, |name| visit(Reference::Text(Meaning::Prefab, name)))
                }
                ("parent", value) => texts(value, |id| visit(Reference::Address(id, Within::Own))),
                ("remove", value) => texts(value, |name| visit(Reference::ComponentName(name))),
                ("components", value) => value
                    .each_item()
                    .for_each(|item| self.in_component(item, visit)),
                ("overrides", Value::Map(overrides)) => {
                    for (target, change) in overrides {
                        texts(target, |id| visit(Reference::Override(id)));
                        self.in_entity(change, visit);
                    }
                }
                _ => {}
            }
        }
    }

    /// Visits what the defaults of the components' fields refer to, in a schema file.
    pub fn in_defaults(&self, file: &mut Value, visit: Visit) {
        for component in file.each_item_of("components") {
            let name = component.field("name").and_then(Value::as_str);
            let types = name
                .and_then(|name| self.components.get(name))
                .into_iter()
                .flat_map(|record| &record.fields);
            for (field, written) in types.zip(component.each_item_of("fields")) {
                let default = written.each_field().filter(|(name, _)| *name == "default");
                default.for_each(|(_, value)| self.in_value(&field.ty, None, value, visit));
            }
        }
    }

    /// Visits a component, and what it refers to.
    pub fn in_component(&self, component: &mut Value, visit: Visit) {
        match component.name().and_then(|name| self.components.get(name)) {
            Some(record) => self.in_record(record, component, visit),
            None => texts(component, |text| visit(Reference::Untyped(text))),
        }
        visit(Reference::Component(component));
    }

    fn in_record(&self, record: &Record, value: &mut Value, visit: Visit) {
        let scene = value
            .field("scene")
            .and_then(|scene| scene.without_some().as_str())
            .map(str::to_owned);
        for (name, value) in value.each_field() {
            let ty = record.field(name).map_or(&Type::Any, |field| &field.ty);
            self.in_value(ty, scene.as_deref(), value, visit);
        }
        for (field, item) in record.fields.iter().zip(value.each_item()) {
            self.in_value(&field.ty, None, item, visit);
        }
    }

    /// `scene` is what the field of that name beside the value says.
    pub(super) fn in_value(&self, ty: &Type, scene: Option<&str>, value: &mut Value, visit: Visit) {
        match (ty, value) {
            (Type::Text(Meaning::Address), Value::Text(text)) => {
                visit(Reference::Address(text, Within::Own))
            }
            (Type::Text(Meaning::Arrival), Value::Text(text)) => visit(Reference::Address(
                text,
                scene.map_or(Within::Untold, Within::Scene),
            )),
            (&Type::Text(meaning), Value::Text(text)) => visit(Reference::Text(meaning, text)),
            (Type::Option(inner), Value::Tuple(Some(name), items)) if name == "Some" => {
                items
                    .iter_mut()
                    .for_each(|item| self.in_value(inner, scene, item, visit));
            }
            (Type::Option(inner), value) => self.in_value(inner, scene, value, visit),
            (Type::List(inner), Value::List(items)) => {
                items
                    .iter_mut()
                    .for_each(|item| self.in_value(inner, scene, item, visit));
            }
            (Type::Map(keys, values), Value::Map(entries)) => {
                for (key, value) in entries {
                    self.in_value(keys, None, key, visit);
                    self.in_value(values, None, value, visit);
                }
            }
            (Type::Component, value) => self.in_component(value, visit),
            (Type::Any, value) => texts(value, |text| visit(Reference::Untyped(text))),
            (Type::Named(name), value) => {
                let record = self
                    .types
                    .get(name)
                    .and_then(|definition| match definition {
                        Definition::Struct(record) => Some(record),
                        Definition::Enum(_, variants) => variants
                            .iter()
                            .find(|variant| value.name() == Some(&variant.name)),
                    });
                record
                    .into_iter()
                    .for_each(|record| self.in_record(record, value, visit));
            }
            _ => {}
        }
    }
}

/// Calls `visit` with each string in a value, however deep.
pub(super) fn texts(value: &mut Value, mut visit: impl FnMut(&mut String)) {
    let mut open = vec![value];
    while let Some(value) = open.pop() {
        match value {
            Value::Text(text) => visit(text),
            Value::List(items) | Value::Tuple(_, items) => open.extend(items),
            Value::Struct(_, fields) => open.extend(fields.iter_mut().map(|(_, value)| value)),
            Value::Map(entries) => {
                open.extend(entries.iter_mut().flat_map(|(key, value)| [key, value]))
            }
            _ => {}
        }
    }
}
