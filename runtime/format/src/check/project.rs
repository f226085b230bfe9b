//! Checks what reading the project file does not: its names, and fields that it does not know.

use super::among;
use crate::keys::KEYS;
use crate::limits::IMAGE_SIDE;
use crate::problem::{Cause, Error, Noun, Result};
use crate::syntax::{Bracket, Reader};
use crate::text::TextFile;

const FIELDS: [&str; 10] = [
    "version",
    "name",
    "start",
    "assets",
    "screen",
    "inputs",
    "transitions",
    "run",
    "save_folder",
    "renames",
];

type Exists<'a> = &'a dyn Fn(&str) -> Result<(), Cause>;

pub(super) fn errors(file: &TextFile, scene: Exists) -> Vec<Error> {
    let (mut errors, mut unknown) = (Vec::new(), Vec::new());
    let mut named = |reader: &mut Reader, exists: Exists| {
        let name = reader.spanned(Reader::string)?;
        errors.extend(exists(&name.value).err().map(|cause| cause.at(name.span)));
        Ok(())
    };
    let read = Reader::of_file(&file.text).and_then(|mut reader| {
        reader.name();
        reader.fields(
            "the project",
            FIELDS.into_iter(),
            &mut unknown,
            |reader, index| match FIELDS[index] {
                "start" => reader.option(|reader| named(reader, scene)).map(drop),
                "screen" => reader.positions(2, true, |reader, _| {
                    reader.integer(1, IMAGE_SIDE.into()).map(drop)
                }),
                "inputs" => each_bound_key(reader, |reader| named(reader, &key)),
                _ => reader.skip(),
            },
        )
    });
    errors
        .into_iter()
        .chain(unknown)
        .chain(read.err())
        .collect()
}

/// Calls `read` at each key in the project's `inputs`.
fn each_bound_key(
    reader: &mut Reader,
    mut read: impl FnMut(&mut Reader) -> Result<()>,
) -> Result<()> {
    let inputs = reader.open(Bracket::Curly)?;
    let input = |reader: &mut Reader| {
        reader.skip()?;
        reader.expect(b':')?;
        let keys = reader.open(Bracket::Square)?;
        reader.collect(keys, &mut read)
    };
    reader.collect(inputs, input).map(drop)
}

fn key(name: &str) -> Result<(), Cause> {
    among(Noun::Key, name, KEYS.iter().copied())
}
