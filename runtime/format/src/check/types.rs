//! Checks a component against the schema, and notes what it refers to.

use crate::color::Color;
use crate::outline::Outline;
use crate::problem::{Cause, Error, Result};
use crate::schema::{Definition, Meaning, Record, Schema, Type};
use crate::syntax::{Bracket, Reader, Span};
use crate::value::Value;

/// A string that names something else in the project.
pub(super) struct Mention {
    pub meaning: Meaning,
    pub text: String,
    pub span: Span,
    /// For an arrival point, the scene that it must be in.
    pub scene: Option<String>,
    /// Whether it is in a request's `carry`.
    pub is_carried: bool,
}

/// Walks components as their types describe them.
pub(super) struct TypeCheck<'a> {
    schema: &'a Schema,
    pub errors: Vec<Error>,
    pub mentions: Vec<Mention>,
}

impl<'a> TypeCheck<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        Self {
            schema,
            errors: Vec::new(),
            mentions: Vec::new(),
        }
    }

    /// Having checked every component of a file.
    pub fn of(outline: &Outline, schema: &'a Schema) -> Self {
        let mut types = Self::new(schema);
        let mut rooms = foldhash::HashSet::default();
        for (index, component) in (0..).zip(&outline.components) {
            let first = types.mentions.len();
            types.component(outline.reader(component.span));
            if let Some(room) = types
                .mentions
                .get(first)
                .filter(|_| outline.name_of(index) == "Streamed")
                && !rooms.insert(room.text.clone())
            {
                types
                    .errors
                    .push(Cause::StreamedTwice(room.text.clone()).at(room.span));
            }
        }
        types
    }

    /// Checks the component at the reader.
    pub fn component(&mut self, mut reader: Reader) {
        let mut whole = reader.clone();
        let start = reader.start();
        let name = reader.name().unwrap_or_default();
        let checked = match self.schema.components.get(name) {
            Some(record) => self.body(&mut reader, record, false),
            None if let Some(mend) = self.schema.refused.get(name) => {
                Err(Cause::Invalid(mend.clone()).at(reader.since(start)))
            }
            None => {
                if let Some(record) = self
                    .schema
                    .components
                    .values()
                    .find(|record| is_slip_for(record, name, &whole))
                {
                    let cause = Cause::NearComponent {
                        name: name.into(),
                        nearest: record.name.clone(),
                    };
                    self.errors.push(cause.at(reader.since(start)));
                }
                whole.skip()
            }
        };
        self.errors.extend(checked.err());
    }

    fn value(&mut self, reader: &mut Reader, ty: &Type) -> Result<()> {
        match ty {
            Type::Bool => reader.bool().map(drop),
            Type::Int(min, max) => reader.integer(*min, *max).map(drop),
            Type::Float => reader.float::<f64>().map(drop),
            &Type::Within(ref number, min, max) => {
                let written = reader.clone().spanned(Reader::float::<f64>);
                self.value(reader, number)?;
                let outside = written
                    .ok()
                    .filter(|found| !(min..=max).contains(&found.value));
                self.errors
                    .extend(outside.map(|found| Cause::OutOfRange { min, max }.at(found.span)));
                Ok(())
            }
            Type::Char => reader.char().map(drop),
            Type::Text(Meaning::Words) => reader.string().map(drop),
            Type::Text(Meaning::Color) => Color::read(reader).map(drop),
            &Type::Text(meaning) => {
                let text = reader.spanned(Reader::string)?;
                let (text, span) = (text.value.into_owned(), text.span);
                self.mentions.push(Mention {
                    meaning,
                    text,
                    span,
                    scene: None,
                    is_carried: false,
                });
                Ok(())
            }
            Type::Vector(item, labels) => {
                reader.positions(labels.len(), true, |reader, _| self.value(reader, item))
            }
            Type::Option(inner) => reader.option(|reader| self.value(reader, inner)).map(drop),
            Type::List(item) => {
                let items = reader.open(Bracket::Square)?;
                reader
                    .collect(items, |reader| self.value(reader, item))
                    .map(drop)
            }
            Type::Map(key, value) => {
                let items = reader.open(Bracket::Curly)?;
                let entry = |reader: &mut Reader| {
                    self.value(reader, key)?;
                    reader.expect(b':')?;
                    self.value(reader, value)
                };
                reader.collect(items, entry).map(drop)
            }
            Type::Named(name) => match self.schema.types.get(name) {
                Some(definition) => self.defined(reader, definition),
                None => reader.skip(),
            },
            Type::Component if reader.clone().name().is_none() => {
                Err(reader.expected("a component, such as `Won`"))
            }
            Type::Component => {
                self.component(reader.clone());
                reader.skip()
            }
            Type::Any => reader.skip(),
        }
    }

    fn defined(&mut self, reader: &mut Reader, definition: &Definition) -> Result<()> {
        let record = match definition {
            Definition::Struct(record) => {
                reader.struct_name(&record.name)?;
                record
            }
            Definition::Enum(name, variants) => {
                &variants[reader.variant(name, variants.iter().map(|variant| &*variant.name))?]
            }
        };
        self.body(reader, record, true)
    }

    /// Checks what follows a record's name. Unless `exact`, positional fields may be left out.
    fn body(&mut self, reader: &mut Reader, record: &Record, exact: bool) -> Result<()> {
        if record.is_positional() {
            let field =
                |reader: &mut Reader, index: usize| self.value(reader, &record.fields[index].ty);
            return reader.positions(record.fields.len(), exact, field);
        }
        let first = self.mentions.len();
        let mut unknown = Vec::new();
        let names = record
            .fields
            .iter()
            .filter_map(|field| field.name.as_deref());
        let start = reader.start();
        let field = |reader: &mut Reader, index: usize| {
            let (field, first) = (&record.fields[index], self.mentions.len());
            let read = self.value(reader, &field.ty);
            if field.name.as_deref() == Some("carry") {
                self.mentions[first..]
                    .iter_mut()
                    .for_each(|mention| mention.is_carried = true);
            }
            read
        };
        let read = reader.fields(&record.name, names, &mut unknown, field);
        // A component's fields may come from a prefab. Nothing fills in an action's.
        let needs_scene = exact
            && record
                .field("scene")
                .is_some_and(|field| field.ty == Type::Text(Meaning::Scene));
        if needs_scene
            && read.is_ok()
            && unknown.is_empty()
            && !self.mentions[first..]
                .iter()
                .any(|mention| mention.meaning == Meaning::Scene)
        {
            self.errors.push(
                Cause::Invalid(format!("{} names no `scene`", record.name)).at(reader.since(start)),
            );
        }
        self.errors.append(&mut unknown);
        self.place_arrivals(first);
        read
    }

    /// Tells the arrival points mentioned since `first` which scene was mentioned beside them.
    fn place_arrivals(&mut self, first: usize) {
        let mentions = &mut self.mentions[first..];
        let scene = mentions
            .iter()
            .find(|mention| mention.meaning == Meaning::Scene);
        let scene = scene.map(|mention| mention.text.clone());
        for mention in mentions
            .iter_mut()
            .filter(|mention| mention.meaning == Meaning::Arrival)
        {
            mention.scene = mention.scene.take().or_else(|| scene.clone());
        }
    }
}

/// Whether the component at `reader`, called `name`, is one key away from `record` and has its
/// fields. A game's own `Talker(line: 1)` is no slip for `Walker`.
fn is_slip_for(record: &Record, name: &str, reader: &Reader) -> bool {
    let has_its_fields = || match Value::read(&mut reader.clone()) {
        Ok(Value::Struct(_, fields)) => fields
            .iter()
            .all(|(field, _)| record.field(field).is_some()),
        Ok(Value::Name(_)) => record.fields.is_empty(),
        _ => record.is_positional(),
    };
    let near = || strsim::osa_distance(&record.name.to_lowercase(), &name.to_lowercase()) <= 1;
    record.name.len().abs_diff(name.len()) <= 1 && near() && has_its_fields()
}
