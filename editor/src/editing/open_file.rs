//! One open document, and how it stands to the disk.

use std::io;

use bytes::Bytes;
use segue::source::Folder;
use segue_format::{Document, FileName, Outline, Problem, TextFile};

const EMPTY_SCENE: &str = "(\n    version: 1,\n    entities: {},\n)\n";

/// How an open file stands to the disk.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    /// They agree.
    Saved,
    /// It has been edited, or is not on disk.
    Unsaved,
    /// It has been edited here, and also by another program.
    Clash,
    /// What is on disk cannot be read, and there are no edits to lose.
    Broken(Problem),
}

pub(super) struct OpenFile {
    pub document: Document,
    /// What was on disk when the document was last read or written.
    pub base: Option<Bytes>,
    pub standing: Standing,
    /// False while the document is only a stand-in for a file that has been broken all along.
    pub was_read: bool,
    /// Whether the file was missing when it was last looked for.
    pub is_gone: bool,
}

impl OpenFile {
    pub fn read(folder: &Folder, file: &FileName) -> Self {
        // An edit assumes the structure of a scene, and would write over what has another.
        let read = |text: TextFile| {
            Outline::read(text.clone())?;
            Ok((Document::read(&text)?, text.text.into_bytes()))
        };
        match folder.text(file).and_then(read) {
            Ok((document, bytes)) => Self {
                document,
                base: Some(bytes),
                standing: Standing::Saved,
                was_read: true,
                is_gone: false,
            },
            Err(problem) => Self {
                base: on_disk(folder, file).unwrap_or_default(),
                standing: Standing::Broken(problem),
                was_read: false,
                ..Self::empty(file)
            },
        }
    }

    pub fn empty(file: &FileName) -> Self {
        let document = Document::read(&TextFile::new(&file.path(), EMPTY_SCENE))
            .expect("an empty scene reads");
        Self {
            document,
            base: None,
            standing: Standing::Unsaved,
            was_read: true,
            is_gone: false,
        }
    }

    pub fn readable(&self) -> Result<(), Problem> {
        match &self.standing {
            Standing::Broken(problem) => Err(problem.clone()),
            _ => Ok(()),
        }
    }

    pub fn editable(&self) -> Option<&Document> {
        self.readable().ok().map(|()| &self.document)
    }

    /// Works out its standing after a change, and returns its text if that is not the disk's.
    pub fn unsaved_text(&mut self, name: &FileName) -> Option<TextFile> {
        let file = TextFile::new(&name.path(), self.editable()?.text());
        if self.standing != Standing::Clash {
            let saved = !self.is_gone && self.base.as_ref() == Some(file.text.as_bytes());
            self.standing = if saved {
                Standing::Saved
            } else {
                Standing::Unsaved
            };
        }
        (self.standing != Standing::Saved).then_some(file)
    }

    pub fn has_edits(&self) -> bool {
        matches!(self.standing, Standing::Unsaved | Standing::Clash)
    }
}

/// A file's bytes, or none if there is no such file.
pub(super) fn on_disk(folder: &Folder, file: &FileName) -> io::Result<Option<Bytes>> {
    match std::fs::read(folder.path(file)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => Ok(Some(read?.into())),
    }
}
