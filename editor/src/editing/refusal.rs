//! Why a command was not carried out.

use segue_format::{Cause, EntityId, Problem};

use super::ProjectFile;

/// Why a command was not carried out. No document has changed.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// A file cannot be read.
    #[error(transparent)]
    File(#[from] Problem),
    /// The command names something wrong.
    #[error("{}", .0.message())]
    Wrong(Cause),
    /// There is no current file.
    #[error("no scene is open")]
    NothingOpen,
    /// The name is taken.
    #[error("{0} exists already")]
    Exists(String),
    /// The file to be replaced is open, with edits.
    #[error("{0} has unsaved edits, which replacing it would lose; save or undo them first")]
    HasEdits(ProjectFile),
    /// Another program has written the file since it was read.
    #[error("{0} has changed on disk, so it was not saved; choose which version to keep")]
    ChangedOnDisk(ProjectFile),
    /// The system refused the write.
    #[error("{0} was not saved: {1}")]
    NotSaved(ProjectFile, std::io::Error),
    /// A prefab says where the entity stands.
    #[error("\"{0}\" is part of a prefab; change it there, or unpack the instance first")]
    InPrefab(EntityId),
    /// An address would come to mean an entity of this file instead.
    #[error(
        "a reference to \"{0}\" would come to mean the entity of that id in {1}; change one of the two ids first"
    )]
    Captured(String, String),
    /// The file can only be saved, or left, together with others.
    #[error(
        "{0} was changed in one step with other files, and none of them is saved; save or undo that first"
    )]
    Tied(ProjectFile),
    /// A file that has to follow a rename cannot.
    #[error("{0}\nThat file may hold a reference that has to follow, so mend it first")]
    CannotFollow(Problem),
}

impl Refusal {
    pub(super) fn because(reason: impl Into<String>) -> Self {
        Self::Wrong(Cause::Invalid(reason.into()))
    }
}

impl From<Cause> for Refusal {
    fn from(cause: Cause) -> Self {
        Self::Wrong(cause)
    }
}

impl From<segue_format::Error> for Refusal {
    fn from(error: segue_format::Error) -> Self {
        Self::Wrong(error.cause().clone())
    }
}
