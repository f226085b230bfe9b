//! From Rust types to the [`Schema`] that the inspector and the checks work from.

use bevy_reflect::PartialReflect;
use segue_format::Value;
use segue_format::schema::{self, Definition, Schema, Type};

use super::Types;
use super::form::{FormId, Forms, Record, Shape, Style, field};

impl Types {
    /// Describes every component, with its docs and defaults.
    pub fn schema(&self) -> Schema {
        let mut describer = Describer {
            forms: &self.forms,
            schema: Schema::default(),
        };
        for component in &self.components {
            let default = component.default.default();
            let form = &self.forms[component.form];
            let record = match &form.shape {
                Shape::Record(record) => describer.record(record, Some(&*default)),
                _ => schema::Record {
                    name: component.name.into(),
                    doc: summary(form.info.and_then(|info| info.docs()).unwrap_or_default()),
                    fields: vec![schema::Field {
                        name: None,
                        doc: String::new(),
                        ty: describer.ty(component.form),
                        default: self.forms.encode(component.form, &*default),
                    }],
                },
            };
            describer
                .schema
                .components
                .insert(component.name.into(), record);
        }
        describer.schema
    }
}

struct Describer<'a> {
    forms: &'a Forms,
    schema: Schema,
}

impl Describer<'_> {
    fn ty(&mut self, id: FormId) -> Type {
        let form = &self.forms[id];
        match &form.shape {
            Shape::Leaf(leaf) => leaf.ty.clone(),
            Shape::Option(inner) => Type::Option(self.ty(*inner).into()),
            Shape::List(item) | Shape::Set(item) => Type::List(self.ty(*item).into()),
            Shape::Map(key, value) => Type::Map(self.ty(*key).into(), self.ty(*value).into()),
            Shape::Serde(..) | Shape::Closed => Type::Any,
            Shape::Record(record) if record.style == Style::Vector => {
                let labels = record.fields.iter().map(|field| field.name.into());
                Type::Vector(self.ty(record.fields[0].form).into(), labels.collect())
            }
            Shape::Record(record) => self.define(id, |describer| {
                Definition::Struct(describer.record(record, describer.forms.blank(id).as_deref()))
            }),
            Shape::Enum(name, variants) => self.define(id, |describer| {
                let variants = variants
                    .iter()
                    .map(|variant| describer.record(variant, None));
                Definition::Enum((*name).into(), variants.collect())
            }),
        }
    }

    fn define(&mut self, id: FormId, definition: impl FnOnce(&mut Self) -> Definition) -> Type {
        let path = self.forms[id].info.map_or("", |info| info.type_path());
        if !self.schema.types.contains_key(path) {
            // Holds the place, in case the type contains itself.
            self.schema
                .types
                .insert(path.into(), Definition::Enum(path.into(), Vec::new()));
            self.schema.types[path] = definition(self);
        }
        Type::Named(path.into())
    }

    /// Describes a record. Its fields' defaults are those in `default`, or else their types' own.
    fn record(&mut self, record: &Record, default: Option<&dyn PartialReflect>) -> schema::Record {
        let forms = self.forms;
        let written = forms.inlined(record).unwrap_or(record);
        let describe = |(index, part): (usize, &super::form::Field)| schema::Field {
            name: (written.style == Style::Named).then(|| part.name.into()),
            doc: summary(part.doc),
            ty: self.ty(part.form),
            default: match default {
                Some(default) => forms.encode(part.form, field(default, index)),
                None => forms
                    .blank(part.form)
                    .map_or_else(Value::default, |blank| forms.encode(part.form, &*blank)),
            },
        };
        let fields = written.fields.iter().enumerate().map(describe).collect();
        schema::Record {
            name: record.name.into(),
            doc: summary(record.doc),
            fields,
        }
    }
}

/// The first paragraph of a doc comment, on one line.
fn summary(doc: &str) -> String {
    let lines = doc
        .lines()
        .map(str::trim)
        .take_while(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}
