//! The pieces of text that a document is made of.

use bytestring::ByteString;

use super::rewrite::{Style, indent_of, line_start, rewrite};
use super::split;
use crate::problem::Result;
use crate::syntax::Reader;
use crate::value::Value;

/// The text around the entities. Joined, the two parts are a file with no entities.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Frame {
    pub head: ByteString,
    /// Absent if the file has no `entities`, and is all head.
    pub tail: Option<ByteString>,
}

/// An entity's text: the comments above it, `"id": (…),` and the rest of its last line.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Record(pub ByteString);

impl Frame {
    pub fn text(&self) -> String {
        format!("{}{}", self.head, self.tail.as_deref().unwrap_or_default())
    }

    pub fn edited(&self, style: &Style, change: impl FnOnce(&mut Value)) -> Result<Self> {
        let text = self.text();
        let new = rewrite(&text, Reader::of_file(&text)?.start(), style, change)?;
        // Cut at the old place where that is unmoved, so that comments stay on their side of it.
        let cut =
            |tail: &ByteString| match (new.strip_suffix(&**tail), new.strip_prefix(&*self.head)) {
                (Some(head), _) => Some(Self {
                    head: head.into(),
                    tail: Some(tail.clone()),
                }),
                (_, Some(tail)) => Some(Self {
                    head: self.head.clone(),
                    tail: Some(tail.into()),
                }),
                _ => None,
            };
        match self.tail.as_ref().and_then(cut) {
            Some(frame) => Ok(frame),
            None => Ok(split::split(&new.into())?.0),
        }
    }

    /// The frame with an `entities` whose brace ends a line, and the indentation of its entities.
    pub fn opened(&self, style: &Style) -> Result<(Self, String)> {
        let Self { head, tail } = match self.tail {
            Some(_) => self.clone(),
            None => self.edited(style, |header| {
                *header.field_mut("entities") = Value::Map(Vec::new())
            })?,
        };
        let outer = indent_of(&head[line_start(&head, head.trim_end().len())..]);
        let indent = format!("{outer}{}", style.step);
        if head.ends_with('\n') {
            return Ok((Self { head, tail }, indent));
        }
        let tail = tail.map(|tail| format!("{outer}{}", tail.trim_start_matches(' ')).into());
        Ok((
            Self {
                head: format!("{head}{}", style.newline).into(),
                tail,
            },
            indent,
        ))
    }
}

impl Record {
    pub fn at_value(&self) -> Result<Reader<'_>> {
        let mut reader = Reader::new(&self.0, 0);
        reader.string()?;
        reader.expect(b':')?;
        Ok(reader)
    }

    pub fn value(&self) -> Result<Value> {
        Value::read(&mut self.at_value()?)
    }

    /// The record with a comma after its value, so that another can follow.
    pub fn with_comma(&self) -> Result<Self> {
        let mut reader = self.at_value()?;
        let (value, rest) = str::split_at(&self.0, reader.spanned(Reader::skip)?.span.end());
        Ok(if reader.eat(b',') {
            self.clone()
        } else {
            Self(format!("{value},{rest}").into())
        })
    }
}
