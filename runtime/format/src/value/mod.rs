//! Any RON value, names included, and the rule by which one is laid over another.
//!
//! Loading a typed component never builds one of these. They serve editing, scripts and
//! components that have no Rust type.

mod read;
mod write;

use bevy_reflect::Reflect;
use smol_str::SmolStr;

use crate::problem::{Cause, Result};
use crate::syntax::Span;

pub(crate) use write::Layout;

/// A RON value.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Clone, Debug, PartialEq)]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A number written without a fraction.
    Int(i128),
    /// A finite number written with a fraction or an exponent.
    Float(f64),
    /// `'c'`.
    Char(char),
    /// `"text"`.
    Text(String),
    /// A name alone: `Player`, `Left`, `None`.
    Name(SmolStr),
    /// `(1, 2)` or `Gold(5)`. Never empty: `()` is a [`Struct`](Self::Struct) with no fields.
    Tuple(Option<SmolStr>, Vec<Value>),
    /// `(fire: 1)` or `Chest(open: true)`.
    Struct(Option<SmolStr>, Vec<(SmolStr, Value)>),
    /// `[1, 2]`.
    List(Vec<Value>),
    /// `{"key": 1}`.
    Map(Vec<(Value, Value)>),
    /// A rare literal, kept as it was written: bytes, a range, `7u8`, `inf` or `NaN`.
    Verbatim(String),
}

impl Default for Value {
    /// `()`.
    fn default() -> Self {
        Self::Struct(None, Vec::new())
    }
}

impl Value {
    /// `None`.
    pub const NONE: Self = Self::Name(SmolStr::new_inline("None"));

    /// `Name(field: value, …)`.
    pub fn named<'a>(name: &str, fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let fields = fields
            .into_iter()
            .map(|(field, value)| (field.into(), value));
        Self::Struct(Some(name.into()), fields.collect())
    }

    /// The name that it starts with: a component's, a struct's or a variant's.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Name(name) | Self::Tuple(Some(name), _) | Self::Struct(Some(name), _) => {
                Some(name)
            }
            _ => None,
        }
    }

    /// Its name, which it must have to be a component.
    pub fn component_name(&self) -> Result<&str> {
        self.name().ok_or_else(|| {
            let what = "a component, such as `Health(10)`".to_owned();
            let found = format!("`{self}`");
            Cause::Expected { what, found }.at(Span::default())
        })
    }

    /// The text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The number, if it is one.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The items of a list or a tuple. Anything else has none.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) | Self::Tuple(_, items) => items,
            _ => &[],
        }
    }

    /// The fields of a struct. Anything else has none.
    pub fn fields(&self) -> &[(SmolStr, Value)] {
        match self {
            Self::Struct(_, fields) => fields,
            _ => &[],
        }
    }

    /// Each of its [`items`](Self::items), to change.
    pub fn each_item(&mut self) -> std::slice::IterMut<'_, Value> {
        match self {
            Self::List(items) | Self::Tuple(_, items) => items.iter_mut(),
            _ => Default::default(),
        }
    }

    /// Each item of one of its fields, to change.
    pub fn each_item_of<'a>(&'a mut self, field: &'a str) -> impl Iterator<Item = &'a mut Value> {
        let lists = self.each_field().filter(move |(name, _)| *name == field);
        lists.flat_map(|(_, list)| list.each_item())
    }

    /// Each of its [`fields`](Self::fields), to change.
    pub fn each_field(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        let fields = match self {
            Self::Struct(_, fields) => fields.iter_mut(),
            _ => Default::default(),
        };
        fields.map(|(name, value)| (name.as_str(), value))
    }

    /// The entries of a map. Anything else has none.
    pub fn entries(&self) -> &[(Value, Value)] {
        match self {
            Self::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The field of this name.
    pub fn field(&self, name: &str) -> Option<&Value> {
        let found = self.fields().iter().find(|(field, _)| field == name);
        found.map(|(_, value)| value)
    }

    /// The field of this name, added last as `()` if it is missing. What is not a struct becomes
    /// one.
    pub fn field_mut(&mut self, name: &str) -> &mut Value {
        self.field_before(name, |_| false)
    }

    /// As [`field_mut`](Self::field_mut), but a missing field is added before the first that is `later`.
    pub(crate) fn field_before(&mut self, name: &str, later: impl Fn(&str) -> bool) -> &mut Value {
        let fields = self.fields_mut();
        let index = fields
            .iter()
            .position(|(field, _)| field == name)
            .unwrap_or_else(|| {
                let index = fields
                    .iter()
                    .position(|(field, _)| later(field))
                    .unwrap_or(fields.len());
                fields.insert(index, (name.into(), Self::default()));
                index
            });
        &mut fields[index].1
    }

    /// Takes the field of this name out, if it is there.
    pub fn remove_field(&mut self, name: &str) {
        if let Self::Struct(_, fields) = self {
            fields.retain(|(field, _)| field != name);
        }
    }

    /// The fields, to change. What is not a struct becomes an empty one of the same name.
    pub fn fields_mut(&mut self) -> &mut Vec<(SmolStr, Value)> {
        match self {
            Self::Struct(_, fields) => fields,
            other => {
                *other = Self::Struct(other.name().map(SmolStr::new), Vec::new());
                other.fields_mut()
            }
        }
    }

    /// The items, to change. What is not a list becomes an empty one.
    pub fn list_mut(&mut self) -> &mut Vec<Value> {
        match self {
            Self::List(items) => items,
            other => {
                *other = Self::List(Vec::new());
                other.list_mut()
            }
        }
    }

    /// What is inside `Some(…)`, or else the value itself, since `Some` may be left out.
    pub fn without_some(&self) -> &Value {
        match self {
            Self::Tuple(Some(name), inner) if name == "Some" && inner.len() == 1 => &inner[0],
            other => other,
        }
    }

    /// Lays the component `over` on this one.
    ///
    /// The component's fields, and unnamed `(field: …)` groups at any depth, merge field by field.
    /// Any other value is replaced whole.
    ///
    /// ```
    /// # use segue_format::Value;
    /// let mut stats: Value = "Stats(speed: 1, resist: (fire: 0, ice: 2))".parse()?;
    /// stats.overlay(&"Stats(resist: (fire: 9))".parse()?);
    /// assert_eq!(stats.to_string(), "Stats(speed: 1, resist: (fire: 9, ice: 2))");
    /// # Ok::<(), segue_format::Error>(())
    /// ```
    pub fn overlay(&mut self, over: &Value) {
        match over {
            Self::Name(_) | Self::Struct(..) => self.merge_fields(over.fields()),
            _ => *self = over.clone(),
        }
    }

    /// The least that has to be laid over `base` to make this component, unless they are equal.
    /// A field that only `base` has cannot be taken away by an overlay, and does not count.
    pub fn difference_from(&self, base: &Value) -> Option<Value> {
        let (Self::Struct(name, fields), Self::Struct(..)) = (self, base) else {
            return (self != base).then(|| self.clone());
        };
        let changed = fields.iter().filter_map(|(field, value)| {
            let difference = match base.field(field) {
                Some(old) if value.name().is_none() => value.difference_from(old),
                old => (old != Some(value)).then(|| value.clone()),
            };
            Some((field.clone(), difference?))
        });
        Some(Self::Struct(name.clone(), changed.collect()))
            .filter(|changed| !changed.fields().is_empty())
    }

    /// Does to this component what was done to `old` to make `new`, field by field as an
    /// [overlay](Self::overlay) goes, and leaves the rest as it is.
    ///
    /// ```
    /// # use segue_format::Value;
    /// let mut live: Value = "Orc(hp: 1, gold: 5, boss: true)".parse()?;
    /// live.follow(&"Orc(hp: 9, gold: 5, boss: true)".parse()?, &"Orc(hp: 9, gold: 50)".parse()?);
    /// assert_eq!(live.to_string(), "Orc(hp: 1, gold: 50)");
    /// # Ok::<(), segue_format::Error>(())
    /// ```
    pub fn follow(&mut self, old: &Value, new: &Value) {
        let has_fields = |value: &Value| matches!(value, Self::Name(_) | Self::Struct(..));
        if *self == *old || ![&*self, old, new].into_iter().all(has_fields) {
            return self.clone_from(new);
        }
        for (name, _) in old
            .fields()
            .iter()
            .filter(|(name, _)| new.field(name).is_none())
        {
            self.remove_field(name);
        }
        for (name, new) in new
            .fields()
            .iter()
            .filter(|(name, new)| old.field(name) != Some(new))
        {
            let is_group = |value: &Value| matches!(value, Self::Struct(None, _));
            match (self.field_mut(name), old.field(name)) {
                (own, Some(old))
                    if [&*own, old, new].into_iter().all(is_group) && !own.fields().is_empty() =>
                {
                    own.follow(old, new)
                }
                (own, _) => own.clone_from(new),
            }
        }
    }

    fn merge_fields(&mut self, fields: &[(SmolStr, Value)]) {
        for (name, over) in fields {
            self.field_mut(name).merge(over);
        }
    }

    fn merge(&mut self, over: &Value) {
        match (self, over) {
            (base @ Self::Struct(..), Self::Struct(None, fields)) => base.merge_fields(fields),
            (Self::Tuple(Some(name), inner), Self::Struct(None, _)) if name == "Some" => {
                inner.iter_mut().for_each(|inner| inner.merge(over));
            }
            (base, _) => *base = over.clone(),
        }
    }
}

impl From<f64> for Value {
    /// The number in its shortest form: `64`, not `64.0`.
    fn from(number: f64) -> Self {
        if !number.is_finite() {
            Self::Verbatim(number.to_string())
        } else if number.fract() == 0.0 && number.abs() < 1e15 {
            Self::Int(number as i128)
        } else {
            Self::Float(number)
        }
    }
}

impl From<f32> for Value {
    /// The shortest number that reads back as the same `f32`: `0.1`, not `0.10000000149`.
    fn from(number: f32) -> Self {
        number
            .to_string()
            .parse()
            .unwrap_or(f64::from(number))
            .into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl<const N: usize> From<[f32; N]> for Value {
    fn from(numbers: [f32; N]) -> Self {
        Self::Tuple(None, numbers.map(Self::from).into())
    }
}
