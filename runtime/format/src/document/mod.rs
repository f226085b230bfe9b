//! Holds a file and edits it without disturbing what was not edited.
//!
//! A [`Document`] is the file's exact text, cut into one immutable record for each entity. Clones
//! share their records, so keeping one is all that an undo needs, and comparing two costs what differs.

mod arrange;
mod entity;
mod parts;
mod records;
mod rewrite;
mod split;

pub use self::entity::Authored;
use self::parts::{Frame, Record};
pub use self::records::Rank;
use self::records::Records;
use self::rewrite::{Style, rewrite};
use crate::names::EntityId;
use crate::problem::{Cause, Noun, Problem, Result};
use crate::syntax::Span;
use crate::text::TextFile;
use crate::value::Value;

/// A scene or a prefab, open for editing. Any other file of Segue's is one with no entities.
///
/// ```
/// # use segue_format::{Document, TextFile};
/// let file = TextFile::new("town.scene.ron", r#"(entities: {"door": ( /* oak */ )})"#);
/// let mut document = Document::read(&file)?;
/// let before = document.clone();
///
/// document.edit(&"door".into(), |door| door.set("name", Some("Gate".into())))?;
/// assert_eq!(document.text(), r#"(entities: {"door": (name: "Gate" /* oak */ )})"#);
/// assert_eq!(document.changed_since(&before), ["door".into()]);
/// assert_eq!(before.text(), *file.text);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Document {
    is_prefab: bool,
    style: Style,
    frame: Frame,
    records: Records,
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.frame == other.frame && self.records.differing(&other.records).next().is_none()
    }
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
        self.framed(self.records.iter().map(|(_, record)| &*record.0).collect())
    }

    /// The text that the file would have with only those of its entities that are among `ids`.
    pub fn excerpt(&self, ids: &[EntityId]) -> String {
        let mut ranked = Vec::from_iter(
            ids.iter()
                .filter_map(|id| Some((self.rank(id)?, &*self.records.get(id)?.0))),
        );
        ranked.sort_unstable();
        self.framed(ranked.into_iter().map(|(_, text)| text).collect())
    }

    fn framed<'a>(&'a self, mut parts: Vec<&'a str>) -> String {
        let Frame { head, tail } = &self.frame;
        parts.splice(..0, [&**head]);
        parts.extend(tail.as_deref());
        parts.concat()
    }

    /// The text with its `entities` empty.
    pub fn header_text(&self) -> String {
        self.frame.text()
    }

    /// The text that says anything about an entity: its own, or that of the instance that it is in.
    pub fn text_of(&self, id: &EntityId) -> Option<&str> {
        Some(&self.records.get(id.split('/').next()?)?.0)
    }

    /// The file's own entities, in order, each with its text.
    pub fn entities(&self) -> impl Iterator<Item = (&EntityId, &str)> {
        self.records.iter().map(|(id, record)| (id, &*record.0))
    }

    /// Whether the file itself has an entity with this id.
    pub fn contains(&self, id: &str) -> bool {
        self.rank(id).is_some()
    }

    /// Where one of the file's own entities stands among the others.
    pub fn rank(&self, id: &str) -> Option<Rank> {
        self.records.rank(id)
    }

    /// The entity that is written after this one.
    pub fn after(&self, id: &str) -> Option<&EntityId> {
        self.records.after(id)
    }

    /// The entities that have come, gone, moved or changed since the document was `old`.
    pub fn changed_since(&self, old: &Self) -> Vec<EntityId> {
        let mut ids = Vec::from_iter(self.records.differing(&old.records).cloned());
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The entity whose text holds the byte at `offset`.
    pub fn entity_at(&self, offset: usize) -> Option<&EntityId> {
        let mut end = self.frame.head.len();
        self.entities().find_map(|(id, text)| {
            let start = end;
            end += text.len();
            (start..end).contains(&offset).then_some(id)
        })
    }

    /// The file's fields, with its `entities` empty.
    pub fn header(&self) -> Result<Value> {
        self.header_text().parse()
    }

    /// Writes or clears one of the file's settings.
    pub fn set_setting(&mut self, field: &str, value: Option<Value>) -> Result<()> {
        self.edit_header(|header| set_setting(header, field, value))
    }

    /// Changes the file's fields other than `entities`.
    pub fn edit_header(&mut self, change: impl FnOnce(&mut Value)) -> Result<()> {
        self.frame = self.frame.edited(&self.style, change)?;
        Ok(())
    }

    /// What this file itself writes about an entity: its entry, or the override for one inside an
    /// instance.
    pub fn authored(&self, id: &EntityId) -> Result<Authored> {
        if id.is_empty() {
            return Ok(scene_itself(&self.header()?));
        }
        let (record, inner) = self.route(id)?;
        let entry = match record {
            Some((_, record)) => record.value()?,
            None => self.header()?.field("root").cloned().unwrap_or_default(),
        };
        Ok(Authored::of(entry, inner))
    }

    /// Changes what this file writes about an entity. The empty id is the scene itself, whose
    /// components are its `state`.
    pub fn edit(&mut self, id: &EntityId, change: impl FnOnce(&mut Authored)) -> Result<()> {
        if id.is_empty() {
            return self.edit_header(|header| {
                let mut scene = scene_itself(header);
                change(&mut scene);
                set_setting(header, "state", scene.get("components").cloned());
            });
        }
        let (record, inner) = self.route(id)?;
        let change = |entry: &mut Value| Authored::edit(entry, inner, change);
        let Some((own, old)) = record else {
            return self.edit_header(|header| {
                let mut root = header.field("root").cloned().unwrap_or_default();
                change(&mut root);
                if root != Value::default() || header.field("root").is_some() {
                    set_setting(header, "root", Some(root));
                }
            });
        };
        let new = Record(rewrite(&old.0, old.at_value()?.start(), &self.style, change)?.into());
        self.records.replace(own, new);
        Ok(())
    }

    /// The record that holds an entity, with its id, or none for a prefab's root. Then the entity's
    /// id inside that instance.
    fn route<'a>(&self, id: &'a EntityId) -> Result<(Option<(&'a str, &Record)>, Option<&'a str>)> {
        let (own, inner) = id
            .split_once('/')
            .map_or((&**id, None), |(own, inner)| (own, Some(inner)));
        let is_variant = || Some(self.header().ok()?.field("root")?.field("prefab").is_some());
        match self.records.get(own) {
            Some(record) => Ok((Some((own, record)), inner)),
            None if id.is_root() && self.is_prefab => Ok((None, None)),
            None if is_variant() == Some(true) => Ok((None, Some(id))),
            None => Err(self.unknown(id)),
        }
    }

    fn record(&self, id: &EntityId) -> Result<&Record> {
        self.records.get(id).ok_or_else(|| self.unknown(id))
    }

    fn unknown(&self, id: &EntityId) -> crate::Error {
        Cause::unknown(Noun::Entity, id, self.entities().map(|(id, _)| id)).at(Span::default())
    }
}

fn scene_itself(header: &Value) -> Authored {
    let mut scene = Authored::default();
    scene.set("components", header.field("state").cloned());
    scene
}

/// A new setting goes before the long lists, where it can be seen.
fn set_setting(header: &mut Value, field: &str, value: Option<Value>) {
    match value {
        Some(value) => {
            *header.field_before(field, |other| matches!(other, "entities" | "renames")) = value
        }
        None => header.remove_field(field),
    }
}
