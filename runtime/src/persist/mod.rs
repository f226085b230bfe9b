//! What outlasts a scene: entities that are kept, remembered or carried.
//!
//! An entity is stored as its `changes` from what its file says, so that an edit of the file still
//! reaches whatever the player left alone. A scene's own entities are compared with its template.
//! Any other is a *stray*: kept, carried, or spawned while the game ran. A stray bears its `origin`
//! with it.

pub(crate) mod carry;
mod changes;
mod flags;
mod forget;
mod memory;
mod origin;
mod record;
mod refit;
mod rehome;
mod survey;

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::message::Messages;
use bevy_ecs::prelude::*;
use segue_format::{Cause, EntityId, SceneName};

pub(crate) use self::changes::Changes;
pub(crate) use self::flags::{Carried, enrol, reconsider};
pub use self::flags::{Keep, Remember};
pub(crate) use self::forget::{Forgotten, forget};
pub(crate) use self::memory::{Memory, SceneMemory, Stray, Written};
pub(crate) use self::origin::{Authored, Birthplace, Library, Origin};
pub(crate) use self::record::{kept, remembered};
pub(crate) use self::refit::refit;
pub(crate) use self::rehome::{rehome, uproot};
use crate::adopt::{self, Claim};
use crate::directory::Directory;
use crate::scene::Owner;

/// What is remembered of the scenes that are not loaded. An entity is live or stored, never both.
#[derive(Resource, Clone, Default)]
pub(crate) struct Memories(pub BTreeMap<SceneName, Arc<SceneMemory>>);

/// An entity has been put back as it was remembered or saved, and is in its place. This is the
/// moment to rebuild what is not stored. It comes before its scene's `Loaded`, for observers and as
/// a message.
///
/// A file's entity that the player left alone is just spawned, and has none.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
pub struct Restored {
    /// Which.
    pub entity: Entity,
}

/// Stored state that has nothing to go onto any more.
#[derive(Clone, Debug)]
pub(crate) struct Misfit {
    /// Empty for a kept entity or a resource.
    pub scene: SceneName,
    pub id: EntityId,
    pub reason: String,
}

impl Misfit {
    pub fn new(scene: &SceneName, id: &EntityId, reason: impl Into<String>) -> Self {
        Self {
            scene: scene.clone(),
            id: id.clone(),
            reason: reason.into(),
        }
    }

    pub fn cause(&self) -> Cause {
        let Self { scene, id, reason } = self;
        let of = match (scene.is_empty(), id.is_empty()) {
            (true, true) => "a child with no id".to_owned(),
            (false, false) => format!("\"{scene}:{id}\""),
            _ => format!("\"{scene}{id}\""),
        };
        Cause::Misfit {
            of,
            reason: reason.clone(),
        }
    }
}

/// What is to be announced once the scenes that are arriving are in place.
#[derive(Resource, Default)]
pub(crate) struct Outcome {
    pub restored: Vec<Entity>,
    pub misfits: Vec<Misfit>,
}

pub(crate) fn install(world: &mut World) {
    world.init_resource::<Memories>();
    world.init_resource::<Outcome>();
    world.init_resource::<carry::Loans>();
    world.init_resource::<Messages<Restored>>();
}

impl Memories {
    pub fn set(&mut self, scene: SceneName, memory: impl Into<Arc<SceneMemory>>) {
        match memory.into() {
            memory if memory.is_empty() => self.0.remove(&scene),
            memory => self.0.insert(scene, memory),
        };
    }
}

/// Notes what has changed in a scene that is about to be unloaded.
pub(crate) fn record(world: &mut World, scene: Entity) {
    adopt::newcomers(world);
    if let Some(name) = world
        .resource::<Directory>()
        .of(scene)
        .map(|listing| listing.name.clone())
    {
        let memory = remembered(world, scene, false);
        world.resource_mut::<Memories>().set(name, memory);
    }
}

/// Takes what is remembered of a scene that is about to be spawned. A second copy starts as the first stands.
pub(crate) fn recall(world: &mut World, name: &SceneName) -> Arc<SceneMemory> {
    let stored = world.resource_mut::<Memories>().0.remove(name);
    stored.unwrap_or_else(|| {
        let copy = world
            .resource::<Directory>()
            .named(name, None)
            .map(|copy| copy.entity);
        Arc::new(
            copy.map(|copy| remembered(world, copy, false))
                .unwrap_or_default(),
        )
    })
}

/// Tells the game what has been restored, and what could not be.
pub(crate) fn announce(world: &mut World) {
    let Outcome { restored, misfits } = std::mem::take(&mut *world.resource_mut());
    misfits
        .iter()
        .for_each(|misfit| crate::stage::report_misfit(world, misfit));
    let owned: Vec<_> = restored
        .into_iter()
        .filter_map(|entity| Some((*world.get::<Owner>(entity)?, entity)))
        .collect();
    for scene in owned.chunk_by(|a, b| a.0 == b.0) {
        adopt::within(world, scene[0].0.0, Claim::Usual, |world| {
            for &(_, entity) in scene {
                if world.entities().contains_spawned(entity) {
                    world.write_message(Restored { entity });
                    world.trigger(Restored { entity });
                    world.flush();
                }
            }
        });
    }
}
