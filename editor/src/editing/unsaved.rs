//! The source through which the view and the preview read: unsaved documents, then the disk.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use segue::source::{Folder, Reading, Source};
use segue_format::{FileName, TextFile};

pub(super) struct Unsaved(Mutex<Files>);

#[derive(Clone)]
pub(super) struct Files {
    pub folder: Folder,
    pub texts: BTreeMap<FileName, TextFile>,
}

impl Unsaved {
    pub fn new(folder: Folder) -> Self {
        Self(Mutex::new(Files {
            folder,
            texts: BTreeMap::new(),
        }))
    }

    pub fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Serves this text for a file or, with none, what is on disk.
    pub fn set(&self, file: &FileName, text: Option<TextFile>) {
        match text {
            Some(text) => self.files().texts.insert(file.clone(), text),
            None => self.files().texts.remove(file),
        };
    }

    pub fn move_to(&self, folder: Folder) {
        self.files().folder = folder;
    }
}

impl Source for Unsaved {
    fn read<'a>(&'a self, file: &'a FileName) -> Reading<'a> {
        let files = self.files();
        let (folder, text) = (files.folder.clone(), files.texts.get(file).cloned());
        Box::pin(async move {
            match text {
                Some(text) => Ok(text.text.into_bytes()),
                None => folder.read(file).await,
            }
        })
    }
}
