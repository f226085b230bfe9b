//! The files of a project, and what one holds.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use segue::source::Folder;
use segue_format::{Document, FileName, Outline, Problem, Schema, TextFile};
use smol_str::SmolStr;

/// Any file that the editor may write.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ProjectFile {
    /// One that other files can name.
    Named(FileName),
    /// A schema or a play script, by its path from the project's folder.
    Other(SmolStr),
}

impl ProjectFile {
    /// The game's schema.
    pub const SCHEMA: Self = Self::Other(SmolStr::new_static(Schema::FILE));
    /// The schema that the editor writes.
    pub const DESIGNER_SCHEMA: Self = Self::Other(SmolStr::new_static(Schema::DESIGNER_FILE));

    /// Whether it is one of those two.
    pub fn is_schema(&self) -> bool {
        [Self::SCHEMA, Self::DESIGNER_SCHEMA].contains(self)
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&FileName> {
        match self {
            Self::Named(name) => Some(name),
            Self::Other(_) => None,
        }
    }

    pub(crate) fn is_asset(&self) -> bool {
        self.name().is_some_and(FileName::is_asset)
    }

    pub(crate) fn has_entities(&self) -> bool {
        matches!(self, Self::Named(FileName::Scene(_) | FileName::Prefab(_)))
    }

    pub(crate) fn place(&self, folder: &Folder) -> PathBuf {
        match self {
            Self::Named(name) => folder.path(name),
            Self::Other(path) => folder.root().join(&**path),
        }
    }

    /// The folder that its path is from.
    pub(super) fn top<'a>(&self, folder: &'a Folder) -> &'a Path {
        if self.is_asset() {
            folder.assets()
        } else {
            folder.root()
        }
    }

    /// Its bytes, or none if there is no such file.
    pub(super) fn on_disk(&self, folder: &Folder) -> io::Result<Option<Bytes>> {
        match std::fs::read(self.place(folder)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => Ok(Some(read?.into())),
        }
    }
}

impl From<FileName> for ProjectFile {
    fn from(name: FileName) -> Self {
        Self::Named(name)
    }
}

impl fmt::Display for ProjectFile {
    /// Its path from the project's folder or, for an asset, from the assets folder.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(&name.path()),
            Self::Other(path) => f.write_str(path),
        }
    }
}

/// What a file holds. Cloning it copies nothing.
#[derive(Clone, PartialEq)]
pub(super) enum Content {
    Absent,
    Text(Document),
    Asset(Bytes),
    Unreadable(Bytes, Problem),
}

impl Content {
    pub fn of(file: &ProjectFile, bytes: Option<Bytes>) -> Self {
        // An edit assumes the structure of a scene, and would write over what has another.
        let read = |text: TextFile| {
            if file.has_entities() {
                Outline::read(text.clone())?;
            }
            Document::read(&text)
        };
        match bytes {
            None => Self::Absent,
            Some(bytes) if file.is_asset() => Self::Asset(bytes),
            Some(bytes) => {
                match TextFile::from_bytes(&file.to_string(), bytes.clone()).and_then(read) {
                    Ok(document) => Self::Text(document),
                    Err(problem) => Self::Unreadable(bytes, problem),
                }
            }
        }
    }

    /// A file with nothing in it yet.
    pub fn blank(file: &ProjectFile) -> Self {
        let text = match file {
            ProjectFile::Named(FileName::Prefab(_)) => "(\n    version: 1,\n    root: (),\n)\n",
            ProjectFile::Named(_) => "(\n    version: 1,\n    entities: {},\n)\n",
            ProjectFile::Other(_) => "(\n    version: 1,\n)\n",
        };
        Self::of(file, Some(text.into()))
    }

    pub fn document(&self) -> Option<&Document> {
        match self {
            Self::Text(document) => Some(document),
            _ => None,
        }
    }

    pub fn bytes(&self) -> Option<Bytes> {
        match self {
            Self::Absent => None,
            Self::Text(document) => Some(document.text().into()),
            Self::Asset(bytes) | Self::Unreadable(bytes, _) => Some(bytes.clone()),
        }
    }
}
