//! Reads the files that `ron` and `serde` handle whole: the project and the schema.

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

use crate::problem::{Cause, Error, Noun, Problem};
use crate::syntax::Span;
use crate::text::TextFile;
use crate::value::Value;

pub(crate) fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

pub(crate) fn read<T: DeserializeOwned>(file: &TextFile) -> Result<T, Problem> {
    file.validate().map_err(|error| file.locate(error))?;
    let body = file.text.trim_start_matches('\u{feff}');
    let parsed = options().from_str(body);
    parsed.map_err(|error| file.locate(from_ron(error, body, file.text.len() - body.len())))
}

pub(crate) fn to_value(value: &impl serde::Serialize) -> Value {
    let text = options().to_string(value).expect("our own types are RON");
    text.parse().expect("our reader agrees with `ron`")
}

/// Says what `ron` found in our own words and spans. `text` starts at `offset` in its file.
fn from_ron(error: ron::error::SpannedError, text: &str, offset: usize) -> Error {
    let byte = |at: ron::error::Position| {
        let line: usize = text
            .split_inclusive('\n')
            .take(at.line - 1)
            .map(str::len)
            .sum();
        let column = text[line..].chars().take(at.col.saturating_sub(1));
        offset + line + column.map(char::len_utf8).sum::<usize>()
    };
    let cause = match error.code {
        ron::Error::NoSuchEnumVariant {
            expected,
            found,
            outer,
        } => Cause::unknown_member(&outer.unwrap_or_default(), Noun::Variant, &found, expected),
        other => Cause::Invalid(other.to_string()),
    };
    cause.at(Span::new(byte(error.span.start), byte(error.span.end)))
}
