//! Where saves go. The runtime opens no file itself.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use segue_format::{Cause, Project};

use crate::stage::Failure;

/// How the name of a save's file ends.
pub(super) const EXTENSION: &str = ".save.ron";

/// Holds saves by the names of their slots: a folder, memory, a console's storage. A name that reaches it
/// is a plain file name on every system.
pub trait Store: Send + Sync + 'static {
    /// An empty slot gives [`io::ErrorKind::NotFound`].
    fn read(&self, slot: &str) -> io::Result<Bytes>;

    /// Replaces the save whole, or not at all.
    fn write(&self, slot: &str, save: &[u8]) -> io::Result<()>;

    /// An empty slot is no error.
    fn delete(&self, slot: &str) -> io::Result<()>;

    /// The slots that hold a save.
    fn slots(&self) -> io::Result<Vec<String>>;
}

fn is_reserved(character: char) -> bool {
    character.is_control() || r#"/\:*?"<>|"#.contains(character)
}

pub(super) fn validate(slot: &str) -> Result<(), Failure> {
    let reason = if slot.is_empty() {
        "is empty, where the name of a save slot is needed"
    } else if slot.starts_with('.') || slot.contains(is_reserved) {
        r#"cannot name a save slot, which starts with no `.` and holds none of `/\:*?"<>|`"#
    } else {
        return Ok(());
    };
    Err(Failure::Named(Cause::BadPath {
        path: slot.into(),
        reason,
    }))
}

/// A folder with a file for each slot, such as `one.save.ron`. The first save makes it.
#[derive(Clone, Debug)]
pub struct SaveFolder(Option<PathBuf>);

impl SaveFolder {
    /// This one.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(Some(path.into()))
    }

    /// `NAME/saves` in the platform's folder for the player's data, where `NAME` is the project's
    /// `save_folder`, or else its name.
    pub fn of(project: &Project) -> Self {
        let name = project
            .save_folder
            .as_ref()
            .unwrap_or(&project.name)
            .replace(is_reserved, "_");
        let name = Some(name.trim_matches(['.', ' '])).filter(|name| !name.is_empty());
        Self(dirs::data_dir().map(|data| data.join(name.unwrap_or("Untitled")).join("saves")))
    }

    /// Where it is, unless the platform has no folder for the player's data.
    pub fn path(&self) -> io::Result<&Path> {
        self.0
            .as_deref()
            .ok_or_else(|| io::Error::other("this system has no folder for the player's data"))
    }

    fn file(&self, slot: &str) -> io::Result<PathBuf> {
        Ok(self.path()?.join(format!("{slot}{EXTENSION}")))
    }
}

impl Store for SaveFolder {
    fn read(&self, slot: &str) -> io::Result<Bytes> {
        std::fs::read(self.file(slot)?).map(Bytes::from)
    }

    fn write(&self, slot: &str, save: &[u8]) -> io::Result<()> {
        std::fs::create_dir_all(self.path()?)?;
        let mut file = atomic_write_file::AtomicWriteFile::open(self.file(slot)?)?;
        file.write_all(save)?;
        file.commit()
    }

    fn delete(&self, slot: &str) -> io::Result<()> {
        or_nothing(std::fs::remove_file(self.file(slot)?))
    }

    fn slots(&self) -> io::Result<Vec<String>> {
        let entries: Vec<_> = or_nothing(self.path()?.read_dir().and_then(Iterator::collect))?;
        let slot = |entry: &std::fs::DirEntry| {
            Some(
                entry
                    .file_name()
                    .to_str()?
                    .strip_suffix(EXTENSION)?
                    .to_owned(),
            )
        };
        Ok(entries
            .iter()
            .filter_map(slot)
            .filter(|slot| validate(slot).is_ok())
            .collect())
    }
}

fn or_nothing<T: Default>(result: io::Result<T>) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        other => other,
    }
}

/// Saves that last only as long as the program: those of a play script, or of the editor's preview.
#[derive(Debug, Default)]
pub struct Scratch(Mutex<BTreeMap<String, Bytes>>);

impl Scratch {
    fn saves(&self) -> MutexGuard<'_, BTreeMap<String, Bytes>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for Scratch {
    fn read(&self, slot: &str) -> io::Result<Bytes> {
        self.saves()
            .get(slot)
            .cloned()
            .ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn write(&self, slot: &str, save: &[u8]) -> io::Result<()> {
        self.saves()
            .insert(slot.to_owned(), Bytes::copy_from_slice(save));
        Ok(())
    }

    fn delete(&self, slot: &str) -> io::Result<()> {
        self.saves().remove(slot);
        Ok(())
    }

    fn slots(&self) -> io::Result<Vec<String>> {
        Ok(self.saves().keys().cloned().collect())
    }
}
