//! Reads an [`Outline`] from text.

use std::ops::Range;
use std::sync::Arc;

use super::{Entry, Instance, Outline, Persist, Written};
use crate::color::Color;
use crate::names::EntityId;
use crate::problem::{Cause, Noun, Result};
use crate::syntax::{Bracket, Items, Reader, Span, Spanned};
use crate::text::read_version;

const SCENE_FIELDS: &[&str] = &[
    "version",
    "background",
    "overlay",
    "with",
    "preload",
    "needs",
    "transition",
    "checkpoint",
    "clock",
    "state",
    "entities",
];
const PREFAB_FIELDS: &[&str] = &["version", "root", "entities"];
/// In the order in which the editor writes them.
pub(crate) const ENTITY_FIELDS: &[&str] = &[
    "name",
    "parent",
    "prefab",
    "persist",
    "group",
    "components",
    "remove",
    "overrides",
];
const OVERRIDE_FIELDS: &[&str] = &[
    "name",
    "persist",
    "group",
    "components",
    "remove",
    "removed",
];

impl Outline {
    pub(super) fn read_file(&mut self, text: &str) -> Result<()> {
        let reader = &mut Reader::of_file(text)?;
        let (owner, known) = match self.is_prefab() {
            true => ("a prefab", PREFAB_FIELDS),
            false => ("a scene", SCENE_FIELDS),
        };
        if self.is_prefab() {
            self.entries.push(Entry::new(Spanned {
                value: EntityId::ROOT,
                span: Span::default(),
            }));
        }
        self.fields(reader, owner, known, |outline, reader, field| {
            let header = &mut outline.header;
            match field {
                "version" => read_version(reader)?,
                "background" => header.background = optional(reader, Color::read)?,
                "overlay" => header.overlay = reader.bool()?,
                "checkpoint" => header.checkpoint = reader.bool()?,
                "with" => header.with = list(reader, name)?,
                "preload" => header.preload = list(reader, name)?,
                "needs" => header.needs = list(reader, name)?,
                "clock" => outline.clock(reader)?,
                "transition" => header.transition = optional(reader, name)?,
                "state" => outline.header.state = outline.component_list(reader)?,
                "root" => {
                    let id = Spanned {
                        value: EntityId::ROOT,
                        span: Span::default(),
                    };
                    outline.entries[0] = outline.entry(reader, id, ENTITY_FIELDS)?;
                }
                _ => outline.entities(reader)?,
            }
            Ok(())
        })?;
        reader.finish()
    }

    fn clock(&mut self, reader: &mut Reader) -> Result<()> {
        let known = &["scale", "fixed_hz", "max_steps"];
        self.fields(reader, "a clock", known, |outline, reader, field| {
            let clock = &mut outline.header.clock;
            match field {
                "scale" => clock.scale = at_least(reader, 0.0)?,
                "fixed_hz" => clock.fixed_hz = optional(reader, |reader| at_least(reader, 1.0))?,
                _ => clock.max_steps = reader.integer(1, u32::MAX.into())? as u32,
            }
            Ok(())
        })
    }

    /// Reads entities until the map closes, and returns true; or until one starts at or after the
    /// byte `until`, and returns false. The reader starts at an entity.
    pub(super) fn entities_until(
        &mut self,
        reader: &mut Reader,
        items: &mut Items,
        until: usize,
    ) -> Result<bool> {
        while reader.start() < until {
            let id: Spanned<EntityId> = name(reader)?;
            if !id.value.is_valid() {
                return Err(Cause::BadId(id.value).at(id.span));
            }
            reader.expect(b':')?;
            let entry = self.entry(reader, id, ENTITY_FIELDS)?;
            self.entries.push(entry);
            if !reader.more(items)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn entry(
        &mut self,
        reader: &mut Reader,
        id: Spanned<EntityId>,
        known: &[&str],
    ) -> Result<Entry> {
        let mut entry = Entry::new(id);
        let string = |reader: &mut Reader| Ok(reader.spanned(Reader::string)?.span);
        self.fields(reader, "an entity", known, |outline, reader, field| {
            match field {
                "name" => entry.name = optional(reader, name)?.map(|name| name.value),
                "parent" => entry.parent = optional(reader, string)?,
                "group" => entry.group = optional(reader, name)?.map(|group| Arc::new(group.value)),
                "persist" => entry.persist = optional(reader, persist)?,
                "components" => entry.components = outline.component_list(reader)?,
                "prefab" => entry.instance().prefab = optional(reader, name)?,
                "remove" => entry.instance().remove = list(reader, name)?,
                "removed" => entry.instance().removed = reader.bool()?,
                _ => entry.instance().overrides = outline.overrides(reader)?,
            }
            Ok(())
        })?;
        Ok(entry)
    }

    fn overrides(&mut self, reader: &mut Reader) -> Result<Vec<Entry>> {
        let mut overrides = Vec::new();
        let mut targets = foldhash::HashSet::default();
        let mut items = reader.open(Bracket::Curly)?;
        while reader.more(&mut items)? {
            let target: Spanned<EntityId> = name(reader)?;
            if !targets.insert(target.value.clone()) {
                return Err(Cause::repeated(Noun::Entity, &target.value).at(target.span));
            }
            reader.expect(b':')?;
            overrides.push(self.entry(reader, target, OVERRIDE_FIELDS)?);
        }
        Ok(overrides)
    }

    fn component_list(&mut self, reader: &mut Reader) -> Result<Range<u32>> {
        let first = self.components.len();
        let text = reader.text();
        let mut items = reader.open(Bracket::Square)?;
        while reader.more(&mut items)? {
            let start = reader.start();
            let Some(word) = reader.name() else {
                return Err(reader.expected("a component, such as `Sprite(…)`"));
            };
            let mut span = reader.since(start);
            let name = Span::new(span.end() - word.len(), span.end());
            if reader.peek() == b'(' {
                reader.skim()?;
                span = reader.since(start);
            }
            if self.components[first..]
                .iter()
                .any(|other| &text[other.name.range()] == word)
            {
                return Err(Cause::repeated(Noun::Component, word).at(name));
            }
            self.components.push(Written { span, name });
        }
        Ok(first as u32..self.components.len() as u32)
    }

    /// Reads `(field: value, …)`, giving the name of each of the `known` fields to `read`.
    fn fields<'a>(
        &mut self,
        reader: &mut Reader<'a>,
        owner: &str,
        known: &[&str],
        mut read: impl FnMut(&mut Self, &mut Reader<'a>, &str) -> Result<()>,
    ) -> Result<()> {
        // RON lets any struct be written with its type's name in front.
        reader.name();
        if reader.peek() != b'(' {
            return Err(reader.expected(format_args!("{owner} in parentheses")));
        }
        let mut unknown = Vec::new();
        let field = |reader: &mut Reader<'a>, index: usize| read(self, reader, known[index]);
        reader.fields(owner, known.iter().copied(), &mut unknown, field)?;
        self.warnings.append(&mut unknown);
        Ok(())
    }
}

impl Entry {
    fn new(id: Spanned<EntityId>) -> Self {
        Self {
            id,
            name: None,
            parent: None,
            persist: None,
            group: None,
            components: 0..0,
            instance: None,
        }
    }

    fn instance(&mut self) -> &mut Instance {
        self.instance.get_or_insert_default()
    }
}

fn name<T: for<'a> From<&'a str>>(reader: &mut Reader) -> Result<Spanned<T>> {
    reader.spanned(|reader| Ok(T::from(&reader.string()?)))
}

fn at_least(reader: &mut Reader, least: f32) -> Result<f32> {
    let start = reader.clone();
    match reader.float::<f32>()? {
        number if number >= least && number.is_finite() => Ok(number),
        _ => Err({ start }.expected(format_args!("a number of {least} or more"))),
    }
}

fn persist(reader: &mut Reader) -> Result<Persist> {
    if reader.eat_name("Keep") {
        Ok(Persist::Keep)
    } else if reader.eat_name("Remember") {
        Ok(Persist::Remember)
    } else {
        Err(reader.expected("`Keep` or `Remember`"))
    }
}

fn list<T>(reader: &mut Reader, read: fn(&mut Reader) -> Result<T>) -> Result<Vec<T>> {
    let items = reader.open(Bracket::Square)?;
    reader.collect(items, read)
}

fn optional<T>(reader: &mut Reader, read: fn(&mut Reader) -> Result<T>) -> Result<Option<T>> {
    reader.option(read)
}
