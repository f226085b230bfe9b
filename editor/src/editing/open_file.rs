//! One open file, and how it stands to the disk.

use bytes::Bytes;
use segue::source::Folder;
use segue_format::{Cause, Problem};

use super::{Content, ProjectFile};

/// How a file stands to the disk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// They agree.
    Saved,
    /// It has been edited, made or deleted here.
    Unsaved,
    /// It has been edited here, and also by another program.
    Clash,
    /// What is on disk cannot be read, and there are no edits to lose.
    Broken,
}

#[derive(Clone)]
pub(super) struct OpenFile {
    pub content: Content,
    /// What was on disk when it was last read or written.
    pub base: Option<Bytes>,
    /// The same, as content.
    pub saved: Content,
    pub clashes: bool,
    /// Whether another program has deleted it.
    pub is_gone: bool,
}

impl OpenFile {
    pub fn read(folder: &Folder, file: &ProjectFile) -> Result<Self, Problem> {
        let unreadable = |error: std::io::Error| {
            Problem::of_file(&file.to_string(), Cause::Unreadable(error.to_string()))
        };
        let base = file.on_disk(folder).map_err(unreadable)?;
        Ok(Self::agreed(Content::of(file, base.clone()), base))
    }

    /// One whose content is on disk as `base`.
    pub fn agreed(content: Content, base: Option<Bytes>) -> Self {
        Self {
            saved: content.clone(),
            content,
            base,
            clashes: false,
            is_gone: false,
        }
    }

    pub fn standing(&self) -> Standing {
        match self.content {
            _ if self.clashes => Standing::Clash,
            _ if self.is_gone || self.content != self.saved => Standing::Unsaved,
            Content::Unreadable(..) => Standing::Broken,
            _ => Standing::Saved,
        }
    }

    pub fn has_edits(&self) -> bool {
        matches!(self.standing(), Standing::Unsaved | Standing::Clash)
    }
}
