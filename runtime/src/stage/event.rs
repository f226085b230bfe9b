//! What the stage announces.
//!
//! Each is triggered for observers at the moment it happens, and also written as a message for
//! systems to read.

use std::fmt;

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use segue_format::SceneName;

use super::{Failure, Handle};
use crate::scene::Owner;

/// Something happened to a scene.
#[derive(Event, Message, Clone, Debug, PartialEq)]
pub struct SceneEvent {
    /// What happened.
    pub kind: EventKind,
    /// To which scene. For a request that names none, the top main scene.
    pub scene: SceneName,
    /// The cause, for [`EventKind::Failed`] and [`EventKind::Skipped`].
    pub failure: Option<Failure>,
    /// The scene as an owner of entities, for `Loaded`, `Unloading`, `Paused`, `Resumed`, `Resized` and `Reloaded`.
    pub owner: Option<Owner>,
    /// The request, for `Loading`, `Progress`, `Failed`, `Cancelled` and `Saved`.
    pub request: Option<Handle>,
    /// The anchor, for `Entered`.
    pub anchor: Option<Entity>,
}

impl SceneEvent {
    pub(crate) fn new(kind: EventKind, scene: SceneName) -> Self {
        Self {
            kind,
            scene,
            failure: None,
            owner: None,
            request: None,
            anchor: None,
        }
    }

    pub(crate) fn of(self, request: &Handle) -> Self {
        Self {
            request: Some(request.clone()),
            ..self
        }
    }
}

/// The things that happen to scenes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum EventKind {
    /// A request for it has been taken up.
    #[default]
    Loading,
    /// More of its files have been loaded.
    Progress,
    /// All its entities are there and placed.
    Loaded,
    /// It is about to go. An observer can still read its entities.
    Unloading,
    /// It has gone.
    Unloaded,
    /// A level is being pushed above it.
    Paused,
    /// It is on top again.
    Resumed,
    /// The window has another size.
    Resized,
    /// An anchor has come into the box of this streamed room.
    Entered,
    /// An edit of its file, or of a prefab in it, has been applied.
    Reloaded,
    /// A save or a checkpoint has been written.
    Saved,
    /// Something that was remembered or saved no longer fits, and has been left out.
    Skipped,
    /// A request could not be met.
    Failed,
    /// A request was cancelled or superseded.
    Cancelled,
    /// A transition to it has begun.
    TransitionStarted,
    /// That transition has reached its swap.
    TransitionSwapped,
    /// That transition is over.
    TransitionEnded,
}

impl fmt::Display for SceneEvent {
    /// As a script writes it: `Loaded("cave")`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}({:?})", self.kind, self.scene)
    }
}

/// The message of an `Emit` action.
#[derive(Event, Message, Clone, Debug, PartialEq)]
pub struct Emitted {
    /// What the action said.
    pub name: String,
    /// The entity whose action it was.
    pub sender: Option<Entity>,
}
