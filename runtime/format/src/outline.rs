//! The structure of a scene or prefab file: its settings, its entities, and where each of their
//! components stands. The components themselves are left for whoever knows their types.

use std::ops::Range;

use bevy_reflect::Reflect;

use crate::color::Color;
use crate::names::{EntityId, FileName, PrefabName, SceneName, TransitionName};
use crate::problem::{Cause, Error, Noun, Problem, Result};
use crate::syntax::{Bracket, Reader, Span, Spanned};
use crate::text::{TextFile, read_version};

/// A scene or prefab file, read as far as its structure.
#[derive(Debug)]
pub struct Outline {
    /// The text that the spans point into.
    pub file: TextFile,
    /// The scene's settings.
    pub header: Header,
    /// The entities in file order. A prefab's first is its root, with the id `"."`.
    pub entries: Vec<Entry>,
    /// Every component in the file, in the order written. Entries hold ranges of these.
    pub components: Vec<Written>,
    /// What was not understood but does no harm.
    pub warnings: Vec<Error>,
}

/// The settings of a scene.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// What the screen is cleared to.
    pub background: Option<Color>,
    /// Whether the scenes below stay drawn when this one is pushed.
    pub overlay: bool,
    /// Additive scenes that arrive together with this one.
    pub with: Vec<Spanned<SceneName>>,
    /// Used on entering when the request names none.
    pub transition: Option<Spanned<TransitionName>>,
    /// The components of the scene itself.
    pub state: Range<u32>,
}

/// What becomes of an entity when its scene is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub enum Persist {
    /// It and its children outlive the scene.
    Keep,
    /// It goes with the scene, and what changed is put back when it returns.
    Remember,
}

/// One entity of a file, or one override of an entity inside a prefab instance.
#[derive(Debug)]
pub struct Entry {
    /// Its id. For an override, the id of the target inside the prefab.
    pub id: Spanned<EntityId>,
    /// Where its label is written, if it has one.
    pub name: Option<Span>,
    /// Where its parent's id is written, if it has one.
    pub parent: Option<Span>,
    /// Its persistence flag.
    pub persist: Option<Persist>,
    /// Its part of [`Outline::components`].
    pub components: Range<u32>,
    /// What it does with prefabs, if anything.
    pub instance: Option<Box<Instance>>,
}

/// The fields of an [`Entry`] that concern prefabs.
#[derive(Debug, Default)]
pub struct Instance {
    /// The prefab that this is an instance of.
    pub prefab: Option<Spanned<PrefabName>>,
    /// The inherited components to leave out.
    pub remove: Vec<Spanned<smol_str::SmolStr>>,
    /// Changes to the prefab's other entities.
    pub overrides: Vec<Entry>,
    /// For an override: whether the target and its children are left out.
    pub removed: bool,
}

/// Where a component is written.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    /// All of it.
    pub span: Span,
    /// Its name.
    pub name: Span,
}

const SCENE_FIELDS: &[&str] = &[
    "version",
    "background",
    "overlay",
    "with",
    "transition",
    "state",
    "entities",
];
const PREFAB_FIELDS: &[&str] = &["version", "root", "entities"];
const ENTITY_FIELDS: &[&str] = &[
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
    /// Reads a scene or, if the file's name says so, a prefab.
    pub fn read(file: TextFile) -> Result<Self, Problem> {
        let mut outline = Self {
            file: file.clone(),
            header: Header::default(),
            entries: Vec::new(),
            components: Vec::new(),
            warnings: Vec::new(),
        };
        match outline.read_file(&file.text) {
            Ok(()) => Ok(outline),
            // Components are only skimmed, so a slip inside one surfaces somewhere after it. The
            // careful reading finds the slip itself, and puts a newer version before all else.
            Err(error) => Err(file.locate(file.validate().err().unwrap_or(error))),
        }
    }

    /// Whether this is a prefab.
    pub fn is_prefab(&self) -> bool {
        matches!(
            FileName::from_path(&self.file.path),
            Some(FileName::Prefab(_))
        )
    }

    /// The string written at `span`, which an [`Entry`] gave.
    #[inline]
    pub fn string(&self, span: Span) -> std::borrow::Cow<'_, str> {
        self.reader(span).string().unwrap_or_default()
    }

    /// A reader placed at the start of `span`.
    #[inline]
    pub fn reader(&self, span: Span) -> Reader<'_> {
        Reader::new(&self.file.text, span.start())
    }

    /// The name of a component of this file.
    #[inline]
    pub fn name_of(&self, component: u32) -> &str {
        &self.file.text[self.components[component as usize].name.range()]
    }

    /// The prefab of each instance in this file.
    pub fn prefabs(&self) -> impl Iterator<Item = &Spanned<PrefabName>> {
        self.entries
            .iter()
            .filter_map(|entry| entry.instance.as_ref()?.prefab.as_ref())
    }

    fn read_file(&mut self, text: &str) -> Result<()> {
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
                "with" => header.with = list(reader, name)?,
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

    fn entities(&mut self, reader: &mut Reader) -> Result<()> {
        let mut items = reader.open(Bracket::Curly)?;
        while reader.more(&mut items)? {
            let id: Spanned<EntityId> = name(reader)?;
            if !id.value.is_valid() {
                return Err(Cause::BadId(id.value).at(id.span));
            }
            reader.expect(b':')?;
            let entry = self.entry(reader, id, ENTITY_FIELDS)?;
            self.entries.push(entry);
        }
        Ok(())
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
                "name" => entry.name = optional(reader, string)?,
                "parent" => entry.parent = optional(reader, string)?,
                "group" => _ = optional(reader, string)?,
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
