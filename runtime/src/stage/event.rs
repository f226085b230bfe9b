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
    /// The cause, for [`EventKind::Failed`].
    pub failure: Option<Failure>,
    /// The scene as an owner of entities, for `Loaded`, `Unloading`, `Paused`, `Resumed` and `Resized`.
    pub owner: Option<Owner>,
    /// The request, for `Loading`, `Progress`, `Failed` and `Cancelled`.
    pub request: Option<Handle>,
}

impl SceneEvent {
    pub(super) fn new(kind: EventKind, scene: SceneName) -> Self {
        Self {
            kind,
            scene,
            failure: None,
            owner: None,
            request: None,
        }
    }

    pub(super) fn of(self, request: &Handle) -> Self {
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
