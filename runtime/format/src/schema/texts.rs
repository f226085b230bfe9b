//! Finds the strings in a value, and says what each stands for.

use super::{Definition, Meaning, Record, Schema, Type};
use crate::value::Value;

type Visit<'a> = &'a mut dyn FnMut(Meaning, &mut String);

impl Schema {
    /// Calls `visit` with each string in a component, as far as this describes it.
    pub fn each_text(&self, component: &mut Value, visit: Visit) {
        if let Some(record) = component.name().and_then(|name| self.components.get(name)) {
            self.in_record(record, component, visit);
        }
    }

    fn in_record(&self, record: &Record, value: &mut Value, visit: Visit) {
        match value {
            Value::Struct(_, fields) => {
                for (name, value) in fields {
                    if let Some(field) = record.field(name) {
                        self.in_value(&field.ty, value, visit);
                    }
                }
            }
            Value::Tuple(_, items) => {
                for (field, item) in record.fields.iter().zip(items) {
                    self.in_value(&field.ty, item, visit);
                }
            }
            _ => {}
        }
    }

    fn in_value(&self, ty: &Type, value: &mut Value, visit: Visit) {
        match (ty, value) {
            (&Type::Text(meaning), Value::Text(text)) => visit(meaning, text),
            (Type::Option(inner), Value::Tuple(Some(name), items)) if name == "Some" => {
                items
                    .iter_mut()
                    .for_each(|item| self.in_value(inner, item, visit));
            }
            (Type::Option(inner), value) => self.in_value(inner, value, visit),
            (Type::List(inner), Value::List(items)) => {
                items
                    .iter_mut()
                    .for_each(|item| self.in_value(inner, item, visit));
            }
            (Type::Map(keys, values), Value::Map(entries)) => {
                for (key, value) in entries {
                    self.in_value(keys, key, visit);
                    self.in_value(values, value, visit);
                }
            }
            (Type::Component, value) => self.each_text(value, visit),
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
