//! Descriptions of component types, for those who have no Rust type to ask: the inspector and
//! the checks.

mod file;
mod references;
mod script;

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

pub use self::references::{Reference, Visit, Within};
use crate::names::FileName;
use crate::value::Value;

/// The components that a program knows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schema {
    /// Each component, by the name that files use. Its definition's fields are what stands in its
    /// parentheses.
    pub components: IndexMap<SmolStr, Record>,
    /// The structs and enums that fields refer to with [`Type::Named`], by their full Rust path.
    pub types: IndexMap<SmolStr, Definition>,
    /// Names that the game has a type for but will not load, each with the mend.
    pub refused: IndexMap<SmolStr, String>,
}

/// The type of a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Type {
    /// `true` or `false`.
    Bool,
    /// A whole number from the first bound to the second.
    Int(i128, i128),
    /// Any number.
    Float,
    /// A number of this type that is meant to lie from the first bound to the second.
    Within(Box<Type>, f64, f64),
    /// One character.
    Char,
    /// A string, and what it means.
    Text(Meaning),
    /// So many numbers in parentheses, with these labels.
    Vector(Box<Type>, Vec<SmolStr>),
    /// `None`, or the value with or without `Some`.
    Option(Box<Type>),
    /// `[…]`.
    List(Box<Type>),
    /// `{key: value, …}`.
    Map(Box<Type>, Box<Type>),
    /// One of [`Schema::types`].
    Named(SmolStr),
    /// A component of any type.
    Component,
    /// Any RON value.
    Any,
}

/// What a string stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Meaning {
    /// Itself.
    Words,
    /// A colour.
    Color,
    /// A scene's name.
    Scene,
    /// A prefab's name.
    Prefab,
    /// An image's path.
    Image,
    /// A sound's path.
    Sound,
    /// A font's path.
    Font,
    /// The path of any asset.
    Asset,
    /// One of the project's transitions.
    Transition,
    /// A key, or one of the project's inputs.
    Input,
    /// An entity's address.
    Address,
    /// An address in the scene that the `scene` field beside it names.
    Arrival,
}

/// A struct or an enum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Definition {
    /// A struct, a tuple or an array.
    Struct(Record),
    /// An enum's name and its variants.
    Enum(SmolStr, Vec<Record>),
}

/// A component, a struct or a variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// Its name. Empty for a tuple or an array.
    pub name: SmolStr,
    /// What it is for.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub doc: String,
    /// Its fields, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
}

/// One field of a [`Record`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// Its name, unless it is known by its position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<SmolStr>,
    /// What it is for.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub doc: String,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: Type,
    /// What it is when left out.
    #[serde(
        default,
        serialize_with = "file::write_value",
        deserialize_with = "file::read_value"
    )]
    pub default: Value,
}

impl Meaning {
    /// The file that `text` names, if this means one.
    pub fn file(self, text: &str) -> Option<FileName> {
        Some(match self {
            Self::Scene => FileName::Scene(text.into()),
            Self::Prefab => FileName::Prefab(text.into()),
            Self::Image => FileName::Image(text.into()),
            Self::Sound => FileName::Sound(text.into()),
            Self::Font => FileName::Font(text.into()),
            Self::Asset => FileName::asset(text),
            _ => return None,
        })
    }

    /// Whether it means an asset, for which the empty string is none.
    pub fn is_asset(self) -> bool {
        self.file("").is_some_and(|file| file.is_asset())
    }
}

impl Type {
    /// The type without its range, and the range.
    pub fn unbounded(&self) -> (&Self, Option<RangeInclusive<f64>>) {
        match self {
            Self::Within(number, min, max) => (number, Some(*min..=*max)),
            other => (other, None),
        }
    }
}

impl Definition {
    /// The struct, or the variants.
    pub fn records(&self) -> &[Record] {
        match self {
            Self::Struct(record) => std::slice::from_ref(record),
            Self::Enum(_, variants) => variants,
        }
    }

    fn records_mut(&mut self) -> &mut [Record] {
        match self {
            Self::Struct(record) => std::slice::from_mut(record),
            Self::Enum(_, variants) => variants,
        }
    }
}

impl Record {
    /// It with every field written, at its default.
    pub fn defaults(&self) -> Value {
        let named = |field: &Field| Some((field.name.clone()?, field.default.clone()));
        match self.blank() {
            Value::Struct(name, _) => {
                Value::Struct(name, self.fields.iter().filter_map(named).collect())
            }
            whole => whole,
        }
    }

    /// Whether its fields are known by position, as in `Health(10)`.
    pub fn is_positional(&self) -> bool {
        self.fields
            .first()
            .is_some_and(|field| field.name.is_none())
    }

    /// The field of this name.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields
            .iter()
            .find(|field| field.name.as_deref() == Some(name))
    }

    /// The field `name` of a value of this record, added in the declared order if it is missing.
    pub fn slot<'v>(&self, value: &'v mut Value, name: &str) -> &'v mut Value {
        let rank = |name: &str| {
            self.fields
                .iter()
                .position(|field| field.name.as_deref() == Some(name))
        };
        value.field_before(name, |other| rank(other) > rank(name))
    }

    /// The shortest way to write it with every field at its default.
    pub fn blank(&self) -> Value {
        let name = (!self.name.is_empty()).then(|| self.name.clone());
        if self.fields.is_empty() {
            name.map_or_else(Value::default, Value::Name)
        } else if self.is_positional() {
            Value::Tuple(
                name,
                self.fields
                    .iter()
                    .map(|field| field.default.clone())
                    .collect(),
            )
        } else {
            Value::Struct(name, Vec::new())
        }
    }
}

impl Schema {
    /// A value of this type to start from, for a new list item or an option just switched on.
    pub fn blank(&self, ty: &Type) -> Value {
        match ty {
            Type::Bool => Value::Bool(false),
            Type::Int(min, max) => Value::Int(0.clamp(*min, *max)),
            Type::Float => Value::Int(0),
            Type::Within(_, min, max) => 0.0_f64.clamp(*min, *max).into(),
            Type::Char => Value::Char(' '),
            Type::Text(Meaning::Color) => "#ffffff".into(),
            Type::Text(_) => "".into(),
            Type::Vector(item, labels) => Value::Tuple(None, vec![self.blank(item); labels.len()]),
            Type::Option(_) => Value::NONE,
            Type::List(_) => Value::List(Vec::new()),
            Type::Map(..) => Value::Map(Vec::new()),
            Type::Component => Value::Name("Flag".into()),
            Type::Any => Value::default(),
            Type::Named(name) => match self.types.get(name) {
                Some(Definition::Struct(record)) if record.is_positional() => record.blank(),
                Some(Definition::Enum(_, variants)) => {
                    variants.first().map(Record::blank).unwrap_or_default()
                }
                _ => Value::default(),
            },
        }
    }
}
