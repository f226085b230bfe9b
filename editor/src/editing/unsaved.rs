//! The project as it is in the editor, for other threads: what is unsaved, and then the disk.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use segue::source::{Folder, Reading, Source};
use segue::{Asset, Types};
use segue_format::{Contents, FileName, Problem, Schema, TextFile};

use super::{Content, ProjectFile};
use crate::disk;

pub(super) struct Unsaved(Mutex<Files>);

/// A project's files.
#[derive(Clone)]
pub(crate) struct Files {
    pub(super) folder: Folder,
    edited: BTreeMap<ProjectFile, Content>,
}

impl Unsaved {
    pub fn new(folder: Folder) -> Self {
        Self(Mutex::new(Files::on_disk(folder)))
    }

    pub fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Serves this content for a file or, with none, what is on disk.
    pub fn set(&self, file: &ProjectFile, content: Option<Content>) {
        match content {
            Some(content) => self.files().edited.insert(file.clone(), content),
            None => self.files().edited.remove(file),
        };
    }
}

impl Source for Unsaved {
    fn read<'a>(&'a self, file: &'a FileName) -> Reading<'a> {
        let (file, files) = (ProjectFile::from(file.clone()), self.files());
        // Joining a large document takes too long to hold the lock for.
        let edited = files
            .edited
            .get_key_value(&file)
            .map(|(file, content)| (file.clone(), content.clone()));
        let files = Files {
            folder: files.folder.clone(),
            edited: edited.into_iter().collect(),
        };
        Box::pin(async move { files.read(&file) })
    }
}

impl Files {
    pub fn on_disk(folder: Folder) -> Self {
        Self {
            folder,
            edited: BTreeMap::new(),
        }
    }

    fn read(&self, file: &ProjectFile) -> io::Result<Bytes> {
        match self.edited.get(file) {
            Some(content) => content.bytes().ok_or(io::ErrorKind::NotFound.into()),
            None => std::fs::read(file.place(&self.folder)).map(Bytes::from),
        }
    }

    pub(super) fn text(&self, file: &ProjectFile) -> Result<TextFile, Problem> {
        TextFile::from_read(&file.to_string(), self.read(file))
    }

    /// The built-in components, and those that the project's schema files describe.
    pub fn schema(&self) -> Result<Schema, Problem> {
        let add = |schema: Schema, file: &ProjectFile| match self.read(file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(schema),
            read => schema.with_file(&TextFile::from_read(&file.to_string(), read)?),
        };
        [ProjectFile::SCHEMA, ProjectFile::DESIGNER_SCHEMA]
            .iter()
            .try_fold(Types::default().schema(), add)
    }

    pub fn contents(&self) -> Contents {
        let mut contents = Contents::default();
        let on_disk = disk::list(&self.folder)
            .into_keys()
            .filter(|file| !self.edited.contains_key(file));
        let edited = self
            .edited
            .iter()
            .filter(|(_, content)| **content != Content::Absent)
            .map(|(file, _)| file.clone());
        for file in on_disk.chain(edited) {
            match file.name() {
                Some(name) if name.is_asset() => _ = contents.assets.insert(name.clone()),
                Some(name) => _ = contents.texts.insert(name.clone(), self.text(&file)),
                None => {}
            }
        }
        contents
    }

    /// What is wrong with its contents, and with its schema.
    pub fn check(&self, contents: &Contents) -> Vec<Problem> {
        let probe = |name: &FileName| match self.edited.contains_key(&name.clone().into()) {
            true => Asset::probe(name, self.read(&name.clone().into()).map(io::Cursor::new)),
            false => Asset::probe(
                name,
                std::fs::File::open(self.folder.path(name)).map(io::BufReader::new),
            ),
        };
        let (schema, broken) = match self.schema() {
            Ok(schema) => (schema, None),
            Err(problem) => (Types::default().schema(), Some(problem)),
        };
        broken
            .into_iter()
            .chain(segue_format::check(contents, &schema, &probe))
            .collect()
    }
}
