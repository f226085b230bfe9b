//! `schema.ron`: a game's component types, for a program that does not link them.

use indexmap::IndexMap;
use ron::ser::PrettyConfig;
use ron::value::RawValue;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use smol_str::SmolStr;

use super::{Definition, Field, Record, Schema, Type};
use crate::problem::{Cause, Noun, Problem};
use crate::syntax::Span;
use crate::text::TextFile;
use crate::value::Value;
use crate::{VERSION, ron_file};

const HEADING: &str = "// The game's components, for the editor. An export replaces this file.";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    version: u32,
    components: Vec<Record>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    types: IndexMap<SmolStr, Definition>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    refused: IndexMap<SmolStr, String>,
}

impl Schema {
    /// The name of the file, which lies beside `project.ron`.
    pub const FILE: &str = "schema.ron";

    /// The name of a second one, for the types that are declared in the editor. No export touches it.
    pub const DESIGNER_FILE: &str = "designer.schema.ron";

    /// Adds what a schema file describes. What is known already stays as it is.
    pub fn with_file(mut self, file: &TextFile) -> Result<Self, Problem> {
        let File {
            components,
            types,
            refused,
            ..
        } = ron_file::read(file)?;
        self.refused.extend(refused);
        for record in components {
            self.components.entry(record.name.clone()).or_insert(record);
        }
        for (path, definition) in types {
            self.types.entry(path).or_insert(definition);
        }
        for record in self.records() {
            self.check(record).map_err(|cause| {
                let name = format!("\"{}\"", record.name);
                let start = file.text.find(&name);
                let span = start.map(|start| Span::new(start, start + name.len()));
                file.locate(cause.at(span.unwrap_or_default()))
            })?;
        }
        Ok(self.with_defaults())
    }

    /// The text of its file, with one field to a line.
    pub fn to_file(&self) -> String {
        let file = File {
            version: VERSION,
            components: self.components.values().cloned().collect(),
            types: self.types.clone(),
            refused: self.refused.clone(),
        };
        let layout = PrettyConfig::new().depth_limit(4).new_line("\n");
        let text = ron_file::options().to_string_pretty(&file, layout);
        format!("{HEADING}\n{}\n", text.expect("every value is RON"))
    }

    /// Whether a file's text was exported, and so holds nobody's work.
    pub fn is_exported(text: &str) -> bool {
        text.trim_start_matches('\u{feff}').starts_with(HEADING)
    }

    fn records(&self) -> impl Iterator<Item = &Record> {
        let defined = self.types.values().flat_map(Definition::records);
        self.components.values().chain(defined)
    }

    /// Refuses what no Rust type could be.
    fn check(&self, record: &Record) -> Result<(), Cause> {
        let mixed = |field: &Field| field.name.is_none() != record.is_positional();
        if record.fields.iter().any(mixed) {
            let advice = "name all of its fields, or none";
            return Err(Cause::Invalid(format!("`{}` must {advice}", record.name)));
        }
        self.check_nesting(record, &mut Vec::new())?;
        record
            .fields
            .iter()
            .try_for_each(|field| self.check_type(&field.ty))
    }

    fn check_type(&self, ty: &Type) -> Result<(), Cause> {
        let backwards = || Cause::Invalid("a range here ends before it starts".to_owned());
        match ty {
            Type::Int(min, max) if min > max => Err(backwards()),
            Type::Within(_, min, max) if min.partial_cmp(max).is_none() || min > max => {
                Err(backwards())
            }
            Type::Named(path) if !self.types.contains_key(path) => {
                Err(Cause::unknown(Noun::Type, path, self.types.keys()))
            }
            Type::Within(inner, ..)
            | Type::Vector(inner, _)
            | Type::Option(inner)
            | Type::List(inner) => self.check_type(inner),
            Type::Map(key, value) => self.check_type(key).and(self.check_type(value)),
            _ => Ok(()),
        }
    }

    /// A type may hold itself only through a list, a map or an option.
    fn check_nesting(&self, record: &Record, chain: &mut Vec<String>) -> Result<(), Cause> {
        for field in &record.fields {
            let Type::Named(path) = &field.ty else {
                continue;
            };
            let is_repeated = chain.iter().any(|outer| outer == path);
            chain.push(path.to_string());
            if is_repeated {
                let (noun, chain) = (Noun::Type, std::mem::take(chain));
                return Err(Cause::Cycle { noun, chain });
            }
            let mut inner = self
                .types
                .get(path)
                .into_iter()
                .flat_map(Definition::records);
            inner.try_for_each(|record| self.check_nesting(record, chain))?;
            chain.pop();
        }
        Ok(())
    }

    /// Gives each field whose `default` is left out the blank of its type.
    fn with_defaults(&self) -> Self {
        let mut filled = self.clone();
        let defined = filled.types.values_mut().flat_map(Definition::records_mut);
        for record in filled.components.values_mut().chain(defined) {
            for field in &mut record.fields {
                field.default = self.default_of(field);
            }
        }
        filled
    }

    fn default_of(&self, field: &Field) -> Value {
        let first = |path| self.types.get(path)?.records().first();
        match &field.ty {
            _ if field.default != Value::default() => field.default.clone(),
            Type::Named(path)
                if let Some(record) = first(path).filter(|record| record.is_positional()) =>
            {
                let items = record.fields.iter().map(|field| self.default_of(field));
                Value::Tuple(record.blank().name().map(Into::into), items.collect())
            }
            other => self.blank(other),
        }
    }
}

impl Record {
    /// It, as a schema file writes it.
    pub fn to_value(&self) -> Value {
        ron_file::to_value(self)
    }
}

impl Definition {
    /// It, as a schema file writes it.
    pub fn to_value(&self) -> Value {
        ron_file::to_value(self)
    }
}

/// A default stands in the file as it would in a scene.
pub(super) fn write_value<S: Serializer>(value: &Value, serializer: S) -> Result<S::Ok, S::Error> {
    let text = value.to_string();
    let raw = RawValue::from_ron(&text).map_err(ser::Error::custom)?;
    raw.serialize(serializer)
}

pub(super) fn read_value<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    let raw = Box::<RawValue>::deserialize(deserializer)?;
    let value = raw.get_ron().parse::<Value>();
    value.map_err(|error| de::Error::custom(error.cause()))
}
