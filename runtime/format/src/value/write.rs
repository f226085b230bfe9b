//! From a [`Value`] to text.

use std::fmt::{self, Write};

use super::Value;

/// The white space of the file that a value is written into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout<'a> {
    pub newline: &'a str,
    /// One level of indentation.
    pub step: &'a str,
    /// The indentation of the line on which the value starts.
    pub indent: &'a str,
}

impl Layout<'_> {
    /// Writes `key: value`, or the value alone.
    pub fn item(self, key: Option<&Value>, value: &Value) -> String {
        let key_text = key.map(|key| format!("{key}: ")).unwrap_or_default();
        format!("{key_text}{}", self.value(key, value))
    }

    /// Writes the value of `key`. It takes one line, except that each of an entity's components
    /// and overrides, and each item of the project's long lists, has a line to itself, so that diffs and merges stay small.
    pub fn value(self, key: Option<&Value>, value: &Value) -> impl fmt::Display {
        let tall = matches!(
            key.and_then(Value::name),
            Some("components" | "overrides" | "renames" | "transitions" | "fields")
        );
        fmt::from_fn(move |f| write(f, value, Some(self), tall))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write(f, self, None, false)
    }
}

impl Value {
    /// Its items, each with its field name or map key if it has one.
    pub(crate) fn keyed_items(&self) -> Vec<(Option<Value>, &Value)> {
        match self {
            Self::Struct(_, fields) => fields
                .iter()
                .map(|(name, value)| (Some(Self::Name(name.clone())), value))
                .collect(),
            Self::Map(entries) => entries
                .iter()
                .map(|(key, value)| (Some(key.clone()), value))
                .collect(),
            _ => self.items().iter().map(|value| (None, value)).collect(),
        }
    }
}

fn write(f: &mut fmt::Formatter, value: &Value, layout: Option<Layout>, tall: bool) -> fmt::Result {
    if let Some(name) = value.name() {
        let plain = name.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c))
            && name.chars().all(unicode_ident::is_xid_continue);
        write!(f, "{}{name}", if plain { "" } else { "r#" })?;
    }
    let (open, close) = match value {
        Value::Name(_) => return Ok(()),
        Value::Bool(flag) => return write!(f, "{flag}"),
        Value::Int(number) => return write!(f, "{number}"),
        Value::Float(number) => return write!(f, "{number:?}"),
        Value::Char(character) => return write!(f, "{character:?}"),
        Value::Text(text) => return write_text(f, text),
        Value::Verbatim(text) => return f.write_str(text),
        Value::Tuple(..) | Value::Struct(..) => ('(', ')'),
        Value::List(_) => ('[', ']'),
        Value::Map(_) => ('{', '}'),
    };
    f.write_char(open)?;
    let items = value.keyed_items();
    if let Some(outer) = layout.filter(|_| tall && !items.is_empty()) {
        let indent = &format!("{}{}", outer.indent, outer.step);
        for (key, item) in items {
            let item = Layout { indent, ..outer }.item(key.as_ref(), item);
            write!(f, "{}{indent}{item},", outer.newline)?;
        }
        return write!(f, "{}{}{close}", outer.newline, outer.indent);
    }
    for (index, (key, item)) in items.iter().enumerate() {
        f.write_str(if index == 0 { "" } else { ", " })?;
        match (layout, key) {
            (Some(layout), key) => f.write_str(&layout.item(key.as_ref(), item))?,
            (None, Some(key)) => write!(f, "{key}: {item}")?,
            (None, None) => write!(f, "{item}")?,
        }
    }
    f.write_char(close)
}

/// Escapes only what has to be, so that apostrophes, accents and emoji stay as they were typed.
fn write_text(f: &mut fmt::Formatter, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for character in text.chars() {
        if character.is_control() || matches!(character, '"' | '\\') {
            write!(f, "{}", character.escape_debug())?;
        } else {
            f.write_char(character)?;
        }
    }
    f.write_char('"')
}
