//! Adds, copies, moves, renames and removes a document's entities.

use super::rewrite::{indent_of, line_start};
use super::{Authored, Document, Record};
use crate::names::EntityId;
use crate::problem::{Cause, Noun, Result};
use crate::syntax::{Reader, Span};
use crate::value::Value;

impl Document {
    /// Adds an entity before `next`, or else after the others.
    pub fn insert(
        &mut self,
        id: EntityId,
        entity: &Authored,
        next: Option<&EntityId>,
    ) -> Result<()> {
        self.admit(&id)?;
        let (line_break, indent) = self.make_room(next)?;
        let entry = self
            .style
            .at(&indent)
            .item(Some(&Value::from(&*id)), entity.as_value());
        let text = format!("{line_break}{indent}{entry},{}", self.style.newline);
        self.records.insert(id, Record(text.into()), next);
        Ok(())
    }

    /// Adds, as `id`, the entity `original` of a document. It keeps its spelling and the comments inside
    /// and beside it, and takes this file's indentation and line ends.
    pub fn insert_copy(
        &mut self,
        id: EntityId,
        (from, original): (&Self, &EntityId),
        next: Option<&EntityId>,
    ) -> Result<()> {
        self.admit(&id)?;
        let source = from.record(original)?.with_comma()?.with_id(&id)?;
        let start = source.id_start();
        let old_indent = indent_of(&source.0[line_start(&source.0, start)..]);
        let (line_break, indent) = self.make_room(next)?;
        let mut text = line_break.to_owned();
        for line in source.0[start..].lines() {
            text.extend([&indent, line.trim_prefix(old_indent), self.style.newline]);
        }
        let copy = Record(text.into());
        // A string that runs over several lines must not be indented.
        if copy.value()? != source.value()? {
            return self.insert(id, &from.authored(original)?, next);
        }
        self.records.insert(id, copy, next);
        Ok(())
    }

    /// Moves one of the file's own entities before `next`, or else after the others, with the comments
    /// above it.
    pub fn reorder(&mut self, id: &EntityId, next: Option<&EntityId>) -> Result<()> {
        let record = self.record(id)?.with_comma()?;
        if next != Some(id) && next != self.after(id) {
            self.records.remove(id);
            self.make_room(next)?;
            self.records.insert(id.clone(), record, next);
        }
        Ok(())
    }

    /// Gives one of the file's own entities another id. What refers to it is not changed.
    pub fn rename(&mut self, old: &EntityId, new: EntityId) -> Result<()> {
        self.admit(&new)?;
        let record = self.record(old)?.with_id(&new)?;
        self.records.rename(old, new, record);
        Ok(())
    }

    /// Takes one of the file's own entities out. The comment lines above it stay, as they may head
    /// those that follow too.
    pub fn remove(&mut self, id: &EntityId) -> Result<()> {
        let record = self.record(id)?.clone();
        let above = record.0[..record.id_start()].trim_end_matches([' ', '\t']);
        let below = |text: &str| format!("{above}{text}").into();
        match self.after(id).cloned() {
            _ if above.trim().is_empty() => {}
            Some(next) => self
                .records
                .replace(&next, Record(below(&self.record(&next)?.0))),
            None => self.frame.tail = self.frame.tail.as_deref().map(below),
        }
        self.records.remove(id);
        Ok(())
    }

    fn admit(&self, id: &EntityId) -> Result<()> {
        let cause = match () {
            () if !id.is_valid() => Cause::BadId(id.clone()),
            () if self.contains(id) => Cause::repeated(Noun::Entity, id),
            () => return Ok(()),
        };
        Err(cause.at(Span::default()))
    }

    /// Readies what stands before `next` for a record to follow. Returns the line break that such a
    /// record has to start with, and its indentation.
    fn make_room(&mut self, next: Option<&EntityId>) -> Result<(&'static str, String)> {
        let (before, model) = match (self.records.before(next).cloned(), next) {
            (Some((id, previous)), _) => {
                self.records.replace(&id, previous.with_comma()?);
                (previous.0.clone(), previous)
            }
            (None, Some(next)) => (self.frame.head.clone(), self.record(next)?.clone()),
            (None, None) => {
                let indent;
                (self.frame, indent) = self.frame.opened(&self.style)?;
                return Ok(("", indent));
            }
        };
        let line = &model.0[line_start(&model.0, model.id_start())..];
        let line_break = if before.ends_with('\n') {
            ""
        } else {
            self.style.newline
        };
        Ok((line_break, indent_of(line).to_owned()))
    }
}

impl Record {
    fn id_start(&self) -> usize {
        Reader::new(&self.0, 0).start()
    }

    fn with_id(&self, id: &EntityId) -> Result<Self> {
        let mut text = self.0.to_string();
        let written = Reader::new(&self.0, 0).spanned(Reader::string)?.span;
        text.replace_range(written.range(), &Value::from(&**id).to_string());
        Ok(Self(text.into()))
    }
}
