//! Why a request could not be met.

use segue_format::{Cause, EntityId, Problem, SceneName};

/// Why a request could not be met.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    /// Something that the request names is wrong.
    #[error("{}", .0.message())]
    Named(Cause),
    /// A file is broken, or names something that is missing.
    #[error(transparent)]
    File(#[from] Problem),
    /// `Pop` was asked for with nothing below.
    #[error("the last level cannot be popped")]
    LastLevel,
    /// `Remove` named a level's main scene.
    #[error("\"{0}\" is a main scene, and only added scenes can be removed")]
    MainScene(SceneName),
    /// The request acts on the top level, and there is none.
    #[error("no scene has been entered yet")]
    EmptyStage,
    /// An entity was to join a scene in which another has its id.
    #[error("an entity with the id \"{0}\" is there already")]
    IdTaken(EntityId),
    /// A transition has a `Custom` effect that the game has not registered.
    #[error("no effect is registered as \"{0}\"; add it with `.effect(\"{0}\", …)`")]
    UnknownEffect(String),
    /// The store has refused.
    #[error("the save \"{slot}\" cannot be {verb}: {reason}")]
    Store {
        /// Which save.
        slot: String,
        /// What was to be done with it.
        verb: &'static str,
        /// Why not.
        reason: String,
    },
}

impl Failure {
    pub(crate) fn save(slot: &str, verb: &'static str, reason: impl ToString) -> Self {
        Self::Store {
            slot: slot.to_owned(),
            verb,
            reason: reason.to_string(),
        }
    }
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self::Named(cause)
    }
}
