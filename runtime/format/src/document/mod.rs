//! Holds a scene or prefab file and edits it without disturbing what was not edited.
//!
//! A [`Document`] is the file's exact text, cut into one immutable record for each entity. An edit
//! makes a [`Change`] that swaps records, and applying a change gives back the one that undoes it.

mod entity;
mod parts;
mod rewrite;
mod split;

use indexmap::IndexMap;

pub use self::entity::Authored;
use self::parts::{Frame, Record};
use self::rewrite::{Style, indent_of, line_start, rewrite};
use crate::names::EntityId;
use crate::problem::{Cause, Noun, Problem, Result};
use crate::syntax::{Reader, Span};
use crate::text::TextFile;
use crate::value::Value;

/// A scene or prefab file, open for editing.
///
/// ```
/// # use segue_format::{Document, TextFile};
/// let file = TextFile::new("town.scene.ron", r#"(entities: {"door": ( /* oak */ )})"#);
/// let mut document = Document::read(&file)?;
///
/// let change = document.edit(&"door".into(), |door| door.set("name", Some("Gate".into())))?;
/// let undo = document.apply(change.expect("the name is new"));
/// assert_eq!(document.text(), r#"(entities: {"door": (name: "Gate" /* oak */ )})"#);
///
/// document.apply(undo);
/// assert_eq!(document.text(), *file.text);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Document {
    is_prefab: bool,
    style: Style,
    frame: Frame,
    records: IndexMap<EntityId, Record, foldhash::fast::RandomState>,
}

/// An edit, ready to apply to the document that made it.
#[derive(Clone, Debug)]
pub struct Change {
    frame: Option<Frame>,
    at: usize,
    replaces: usize,
    records: Vec<(EntityId, Record)>,
}

impl Document {
    /// Cuts a file into records. Any file of RON with distinct ids will do, whatever it means.
    pub fn read(file: &TextFile) -> Result<Self, Problem> {
        let (frame, records) = split::split(&file.text).map_err(|error| file.locate(error))?;
        Ok(Self {
            is_prefab: file.is_prefab(),
            style: Style::of(&file.text),
            frame,
            records,
        })
    }

    /// The text of the file: byte for byte what was read, apart from the edits.
    pub fn text(&self) -> String {
        let records = self.records.values().map(|record| &*record.0);
        let parts = [&*self.frame.head]
            .into_iter()
            .chain(records)
            .chain(self.frame.tail.as_deref());
        let mut text = String::with_capacity(parts.clone().map(str::len).sum());
        text.extend(parts);
        text
    }

    /// Whether the file itself has an entity with this id.
    pub fn contains(&self, id: &str) -> bool {
        self.records.contains_key(id)
    }

    /// The entity whose text holds the byte at `offset`.
    pub fn entity_at(&self, offset: usize) -> Option<&EntityId> {
        let mut end = self.frame.head.len();
        self.records.iter().find_map(|(id, record)| {
            let start = end;
            end += record.0.len();
            (start..end).contains(&offset).then_some(id)
        })
    }

    /// Applies a change, and returns the one that takes it back.
    pub fn apply(&mut self, change: Change) -> Change {
        let Change {
            frame,
            at,
            replaces,
            mut records,
        } = change;
        let frame = frame.map(|frame| std::mem::replace(&mut self.frame, frame));
        let (range, added) = (at..at + replaces, records.len());
        // Splicing shifts every later record, which an edit in place has no need of.
        if self.records[range.clone()]
            .keys()
            .eq(records.iter().map(|(id, _)| id))
        {
            for (old, (_, new)) in self.records[range].values_mut().zip(&mut records) {
                std::mem::swap(old, new);
            }
        } else {
            records = self.records.splice(range, records).collect();
        }
        Change {
            frame,
            at,
            replaces: added,
            records,
        }
    }

    /// The file's fields, with its `entities` empty.
    pub fn header(&self) -> Result<Value> {
        self.frame.text().parse()
    }

    /// Writes or clears one of the file's settings. `None` means that nothing would change.
    pub fn set_setting(&self, field: &str, value: Option<Value>) -> Result<Option<Change>> {
        self.edit_header(|header| set_setting(header, field, value))
    }

    fn edit_header(&self, change: impl FnOnce(&mut Value)) -> Result<Option<Change>> {
        let frame = self.frame.edited(&self.style, change)?;
        let change = |frame| Change {
            frame: Some(frame),
            at: 0,
            replaces: 0,
            records: Vec::new(),
        };
        Ok((frame != self.frame).then(|| change(frame)))
    }

    /// What this file itself writes about an entity: its entry, or the override for one inside an
    /// instance.
    pub fn authored(&self, id: &EntityId) -> Result<Authored> {
        if id.is_empty() {
            return Ok(scene_itself(&self.header()?));
        }
        let (record, inner) = self.route(id)?;
        let entry = match record {
            Some(index) => Value::read(&mut self.records[index].at_value()?)?,
            None => self.header()?.field("root").cloned().unwrap_or_default(),
        };
        Ok(Authored::of(entry, inner))
    }

    /// Changes what this file writes about an entity. The empty id is the scene itself, whose
    /// components are its `state`. `None` means that nothing would change.
    pub fn edit(
        &self,
        id: &EntityId,
        change: impl FnOnce(&mut Authored),
    ) -> Result<Option<Change>> {
        if id.is_empty() {
            return self.edit_header(|header| {
                let mut scene = scene_itself(header);
                change(&mut scene);
                set_setting(header, "state", scene.get("components").cloned());
            });
        }
        let (record, inner) = self.route(id)?;
        let change = |entry: &mut Value| Authored::edit(entry, inner, change);
        let Some(at) = record else {
            return self.edit_header(|header| change(header.field_mut("root")));
        };
        let (id, old) = self.entry(at);
        let new = Record(rewrite(&old.0, old.at_value()?.start(), &self.style, change)?.into());
        Ok((new != old).then(|| Change {
            frame: None,
            at,
            replaces: 1,
            records: vec![(id, new)],
        }))
    }

    /// Adds an entity after the others.
    pub fn insert(&self, id: EntityId, entity: &Authored) -> Result<Change> {
        if !id.is_valid() {
            return Err(Cause::BadId(id).at(Span::default()));
        } else if self.contains(&id) {
            return Err(Cause::repeated(Noun::Entity, &id).at(Span::default()));
        }
        let newline = self.style.newline;
        let mut change = Change {
            frame: None,
            at: self.records.len(),
            replaces: 0,
            records: Vec::new(),
        };
        let (line_break, indent) = match self.records.len().checked_sub(1) {
            Some(at) => {
                let (last_id, last) = self.entry(at);
                let line = &last.0[line_start(&last.0, Reader::new(&last.0, 0).start())..];
                (change.at, change.replaces) = (at, 1);
                change.records.push((last_id, last.with_comma()?));
                (
                    if last.0.ends_with('\n') { "" } else { newline },
                    indent_of(line).to_owned(),
                )
            }
            None => {
                let (frame, indent) = self.frame.opened(&self.style)?;
                change.frame = Some(frame);
                ("", indent)
            }
        };
        let entry = self
            .style
            .at(&indent)
            .item(Some(&Value::from(&*id)), entity.as_value());
        let text = format!("{line_break}{indent}{entry},{newline}");
        change.records.push((id, Record(text.into())));
        Ok(change)
    }

    /// Takes one of the file's own entities out. The comment lines above it stay, as they may head
    /// those that follow too.
    pub fn remove(&self, id: &EntityId) -> Result<Change> {
        let at = self
            .records
            .get_index_of(id)
            .ok_or_else(|| self.unknown(id))?;
        let text = &self.records[at].0;
        let above = &text[..Reader::new(text, 0).start()];
        let mut change = Change {
            frame: None,
            at,
            replaces: 1,
            records: Vec::new(),
        };
        if above.trim().is_empty() {
            return Ok(change);
        }
        let before = |text: &str| format!("{}{text}", above.trim_end_matches([' ', '\t'])).into();
        if at + 1 < self.records.len() {
            let (next_id, next) = self.entry(at + 1);
            change.replaces = 2;
            change.records.push((next_id, Record(before(&next.0))));
        } else {
            let tail = self.frame.tail.as_deref().map(before);
            change.frame = Some(Frame {
                tail,
                ..self.frame.clone()
            });
        }
        Ok(change)
    }

    fn entry(&self, index: usize) -> (EntityId, Record) {
        let (id, record) = self
            .records
            .get_index(index)
            .expect("the index of a record");
        (id.clone(), record.clone())
    }

    /// The record that holds an entity, or none for a prefab's root, and the entity's id inside
    /// that instance.
    fn route<'a>(&self, id: &'a EntityId) -> Result<(Option<usize>, Option<&'a str>)> {
        let (own, inner) = id
            .split_once('/')
            .map_or((&**id, None), |(own, inner)| (own, Some(inner)));
        let is_variant = || Some(self.header().ok()?.field("root")?.field("prefab").is_some());
        match self.records.get_index_of(own) {
            Some(index) => Ok((Some(index), inner)),
            None if id.is_root() && self.is_prefab => Ok((None, None)),
            None if is_variant() == Some(true) => Ok((None, Some(id))),
            None => Err(self.unknown(id)),
        }
    }

    fn unknown(&self, id: &EntityId) -> crate::Error {
        Cause::unknown(Noun::Entity, id, self.records.keys()).at(Span::default())
    }
}

fn scene_itself(header: &Value) -> Authored {
    let mut scene = Authored::default();
    scene.set("components", header.field("state").cloned());
    scene
}

/// A new setting goes before the entities, where it can be seen.
fn set_setting(header: &mut Value, field: &str, value: Option<Value>) {
    match value {
        Some(value) => *header.field_before(field, |other| other == "entities") = value,
        None => header.remove_field(field),
    }
}
