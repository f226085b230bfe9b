//! Cuts a file's text into its frame and its records.

use bytestring::ByteString;

use super::rewrite::next_line;
use super::{Frame, Record, Records};
use crate::names::EntityId;
use crate::problem::{Cause, Noun, Result};
use crate::syntax::{Bracket, Reader};
use crate::text::read_version;

pub(super) fn split(text: &ByteString) -> Result<(Frame, Records)> {
    let mut frame = Frame {
        head: text.clone(),
        tail: None,
    };
    let mut records = Records::default();
    let reader = &mut Reader::of_file(text)?;
    reader.name();
    let mut fields = reader.open(Bracket::Round)?;
    while reader.more(&mut fields)? {
        let field = reader.field()?;
        match field.value {
            "version" => read_version(reader)?,
            "entities" if frame.tail.is_none() => frame = entities(text, reader, &mut records)?,
            "entities" => return Err(Cause::repeated(Noun::Field, field.value).at(field.span)),
            _ => reader.skip()?,
        }
    }
    reader.finish()?;
    Ok((frame, records))
}

fn entities(text: &ByteString, reader: &mut Reader, records: &mut Records) -> Result<Frame> {
    // A cut takes in the rest of its line, since a comment there is about what came before it.
    let cut_after = |at| next_line(text, at).unwrap_or(at);
    let brace = reader.start();
    let mut items = reader.open(Bracket::Curly)?;
    let mut cut = cut_after(brace + 1);
    let head = text.slice_ref(&text[..cut]);
    while reader.more(&mut items)? {
        let id = reader.spanned(Reader::string)?;
        reader.expect(b':')?;
        let value = reader.spanned(Reader::skip)?.span;
        let end = cut_after(if reader.peek() == b',' {
            reader.start() + 1
        } else {
            value.end()
        });
        let record = Record(text.slice_ref(&text[cut..end]));
        if !records.push(EntityId::from(&*id.value), record) {
            return Err(Cause::repeated(Noun::Entity, &id.value).at(id.span));
        }
        cut = end;
    }
    Ok(Frame {
        head,
        tail: Some(text.slice_ref(&text[cut..])),
    })
}
