//! A file's text together with its name.

use bytes::Bytes;
use bytestring::ByteString;
use smol_str::SmolStr;

use crate::names::FileName;
use crate::problem::{Cause, Problem, Result};
use crate::syntax::{Bracket, Reader, Span};
use crate::{VERSION, limits};

/// The text of a file. Cloning it copies no text.
#[derive(Clone, Debug, PartialEq)]
pub struct TextFile {
    /// The path that messages show, relative to the project.
    pub path: SmolStr,
    /// The exact text, byte-order mark and line ends included.
    pub text: ByteString,
}

impl TextFile {
    /// A file with this text.
    pub fn new(path: &str, text: impl Into<ByteString>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
        }
    }

    /// The file that a read gave, or why there is none.
    pub fn from_read(path: &str, read: std::io::Result<Bytes>) -> Result<Self, Problem> {
        let unreadable =
            |error: std::io::Error| Problem::of_file(path, Cause::Unreadable(error.to_string()));
        Self::from_bytes(path, read.map_err(unreadable)?)
    }

    /// A file with these bytes, which must be UTF-8 and within the size limit.
    pub fn from_bytes(path: &str, bytes: Bytes) -> Result<Self, Problem> {
        if bytes.len() > limits::FILE_BYTES {
            return Err(Problem::of_file(path, Cause::TooLarge));
        }
        match ByteString::try_from(bytes.clone()) {
            Ok(text) => Ok(Self::new(path, text)),
            Err(error) => {
                let place = Span::new(error.valid_up_to(), error.valid_up_to());
                let readable = Self::new(path, &*String::from_utf8_lossy(&bytes));
                Err(readable.locate(Cause::NotUtf8.at(place)))
            }
        }
    }

    /// Whether its name is a prefab's.
    pub fn is_prefab(&self) -> bool {
        matches!(FileName::from_path(&self.path), Some(FileName::Prefab(_)))
    }

    /// Checks that the text is RON, of a version that this program reads. A newer version is
    /// reported before anything that follows it.
    pub fn validate(&self) -> Result<()> {
        let mut reader = Reader::of_file(&self.text)?;
        reader.name();
        let mut fields = reader.open(Bracket::Round)?;
        while reader.more(&mut fields)? {
            match reader.field()?.value {
                "version" => read_version(&mut reader)?,
                _ => reader.skip()?,
            }
        }
        reader.finish()
    }
}

/// Reads the value of a `version` field, and refuses a newer one.
pub fn read_version(reader: &mut Reader) -> Result<()> {
    let version = reader.spanned(|reader| reader.integer(1, u32::MAX.into()))?;
    match version.value as u32 {
        ..=VERSION => Ok(()),
        newer => Err(Cause::NewerVersion(newer).at(version.span)),
    }
}
