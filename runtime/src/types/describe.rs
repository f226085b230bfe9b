//! From Rust types to the [`Schema`] that the inspector and the checks work from.

use std::ops::{RangeFrom, RangeInclusive};

use bevy_reflect::PartialReflect;
use bevy_reflect::attributes::CustomAttributes;
use segue_format::schema::{self, Definition, Schema, Type};

use super::form::{Field, FormId, Forms, Record, Shape, Style, field};
use super::{Origin, Types};

impl Types {
    /// The name in a [`schema`](Self::schema) of the type of a scene's `clock`.
    pub const PACE: &str = "segue_format::outline::Pace";

    /// Describes every component, with its docs and defaults, and a scene's `clock`.
    pub fn schema(&self) -> Schema {
        let mut own = Self::empty();
        let pace = own.describe::<segue_format::Pace>();
        let mut describer = Describer {
            forms: &own.forms,
            schema: self.describe_where(|origin| matches!(origin, Origin::Engine | Origin::Game)),
        };
        describer.ty(pace);
        describer.schema
    }

    /// Describes the game's own components, for its [schema file](Schema::to_file).
    pub fn game_schema(&self) -> Schema {
        let components = self
            .refused
            .iter()
            .filter(|(_, refusal)| refusal.is_component);
        Schema {
            refused: components
                .map(|(&name, refusal)| (name.into(), refusal.mend.clone()))
                .collect(),
            ..self.describe_where(|origin| origin == Origin::Game)
        }
    }

    /// Describes all that a save can hold.
    pub(crate) fn saved_schema(&self) -> Schema {
        self.describe_where(|_| true)
    }

    fn describe_where(&self, wanted: impl Fn(Origin) -> bool) -> Schema {
        let mut describer = Describer {
            forms: &self.forms,
            schema: Schema::default(),
        };
        for (index, component) in self.indexed().filter(|(_, ty)| wanted(ty.origin)) {
            let default = self.default_of(index);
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
                        default: self
                            .forms
                            .encode(component.form, &*default)
                            .unwrap_or_default(),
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
            Shape::StandIn(stand_in) => self.ty(stand_in.form),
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
        let describe = |(index, part): (usize, &Field)| schema::Field {
            name: (written.style == Style::Named).then(|| part.name.into()),
            doc: summary(part.doc),
            ty: within(self.ty(part.form), part.attributes.and_then(range)),
            default: match default {
                Some(default) => forms.encode(part.form, field(default, index)),
                None => forms
                    .blank(part.form)
                    .and_then(|blank| forms.encode(part.form, &*blank)),
            }
            .unwrap_or_default(),
        };
        // A field that cannot be written is not offered, unless it holds a position.
        let is_offered =
            |(_, part): &(_, &Field)| written.style != Style::Named || !forms.is_closed(part.form);
        let fields = written
            .fields
            .iter()
            .enumerate()
            .filter(is_offered)
            .map(describe)
            .collect();
        schema::Record {
            name: record.name.into(),
            doc: summary(record.doc),
            fields,
        }
    }
}

/// The bounds in a field's `#[reflect(@0..=10)]` or `#[reflect(@0.5..)]`.
fn range(attributes: &CustomAttributes) -> Option<(f64, f64)> {
    // By way of text, so that the `f32` 0.1 is 0.1.
    let wide = |bound: &dyn ToString| bound.to_string().parse::<f64>().ok();
    macro_rules! find {
        ($($number:ty)*) => {$(
            if let Some(range) = attributes.get::<RangeInclusive<$number>>() {
                return wide(range.start()).zip(wide(range.end())).filter(|(min, max)| min <= max);
            }
            if let Some(range) = attributes.get::<RangeFrom<$number>>() {
                return wide(&range.start).zip(Some(f64::INFINITY));
            }
        )*};
    }
    find!(f32 f64 u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
    None
}

/// Puts a range on the numbers in a type.
fn within(ty: Type, range: Option<(f64, f64)>) -> Type {
    let inside = |inner: Box<Type>| Box::new(within(*inner, range));
    match (ty, range) {
        (number @ (Type::Int(..) | Type::Float), Some((min, max))) => {
            Type::Within(number.into(), min, max)
        }
        (Type::Option(inner), _) => Type::Option(inside(inner)),
        (Type::List(item), _) => Type::List(inside(item)),
        (Type::Vector(item, labels), _) => Type::Vector(inside(item), labels),
        (other, _) => other,
    }
}

/// The first paragraph of a doc comment, on one line and without the brackets of links.
fn summary(doc: &str) -> String {
    let lines = doc
        .lines()
        .map(str::trim)
        .take_while(|line| !line.is_empty());
    lines
        .collect::<Vec<_>>()
        .join(" ")
        .replace("[`", "`")
        .replace("`]", "`")
}
