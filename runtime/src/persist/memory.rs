//! Stored entities. A save writes these types as they are.

use std::sync::Arc;

use bevy_ecs::entity::Entity;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use segue_format::{Address, EntityId, FileName, PrefabName, Resolved, SceneName};

use super::carry::Owed;
use super::{Authored, Birthplace, Changes};
use crate::types::Types;

/// What is remembered of one scene.
#[derive(Clone, Default, Reflect)]
#[reflect(Default, Clone)]
pub(crate) struct SceneMemory {
    /// Those of its file's entities that have changed.
    pub entities: Vec<Memory>,
    pub strays: Vec<Stray>,
    /// Those of its file's entities that are not to be spawned, whatever their flags: a stray has their
    /// place or, in a save, they had been carried off or were kept and destroyed.
    pub absent: Vec<Written>,
}

/// An entity of a file.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, Clone)]
pub(crate) struct Written {
    pub id: EntityId,
    /// The prefab that writes each later part of the id, so that a rename there finds it.
    pub via: Vec<PrefabName>,
}

impl Written {
    pub fn of(resolved: &Resolved, index: usize) -> Self {
        let id = resolved.nodes().keys()[index].clone();
        Self {
            via: resolved.via(&id),
            id,
        }
    }
}

/// What became of one of a scene's own entities.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, Clone)]
pub(crate) struct Memory {
    pub id: EntityId,
    /// See [`Written`].
    pub via: Vec<PrefabName>,
    pub group: Option<String>,
    pub destroyed: bool,
    /// Its new parent, or the empty id if it has lost the one that it had.
    pub parent: Option<EntityId>,
    pub changes: Changes,
}

/// An entity that the file of its owner does not have. In a list, each is followed by those under it.
#[derive(Clone, Default, Reflect)]
#[reflect(Default, Clone)]
pub(crate) struct Stray {
    /// Empty if it has none.
    pub id: EntityId,
    /// None if code spawned it.
    pub from: Option<Birthplace>,
    pub via: Vec<PrefabName>,
    /// How many of its ancestors are in the list.
    pub depth: u32,
    /// For one with none there: the scene's entity that it is under.
    pub parent: Address,
    /// Whether the game has given it another parent than its file does.
    pub moved: bool,
    pub keep: bool,
    pub remember: bool,
    pub carried: bool,
    pub group: Option<String>,
    /// For a root with no group of its own, that of the entity that it is under.
    pub parents_group: Option<String>,
    /// For a kept one, how far its file's roots had been moved.
    pub offset: Vec2,
    /// For a kept one that no scene's file has, where its addresses are looked up.
    pub source: SceneName,
    /// The children that its file gives it, and that it has lost.
    pub lost: Vec<Written>,
    pub changes: Changes,
    /// In a save only.
    pub owed: Owed,
    /// The entity that it was taken from.
    #[reflect(ignore)]
    pub live: Option<Entity>,
    /// What its file says. A save leaves it out, and [`refit`](super::refit) finds it again.
    #[reflect(ignore)]
    pub authored: Option<Arc<Authored>>,
}

impl SceneMemory {
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty() && self.strays.is_empty() && self.absent.is_empty()
    }

    /// The assets and the prefabs that putting it back may call for.
    pub fn files(&self, types: &Types) -> Vec<FileName> {
        let changes = self
            .entities
            .iter()
            .map(|entity| &entity.changes)
            .chain(self.strays.iter().map(|stray| &stray.changes));
        let mut files: Vec<_> = changes
            .flat_map(Changes::values)
            .flat_map(|value| types.files_in(value))
            .collect();
        for authored in self
            .strays
            .iter()
            .filter_map(|stray| stray.authored.as_ref())
        {
            match &authored.birthplace {
                prefab @ Birthplace::Prefab(..) => files.push(prefab.file()),
                Birthplace::Scene(_) => {
                    let values = authored.parts.iter().filter_map(|part| part.value(types));
                    files.extend(values.flat_map(|value| types.files_in(&value)));
                }
            }
        }
        files
    }
}

impl Stray {
    /// Each root of a list, with all under it.
    pub fn trees(strays: &[Self]) -> impl Iterator<Item = &[Self]> {
        strays.chunk_by(|_, next| next.depth > 0)
    }

    pub fn written(&self) -> Written {
        Written {
            id: self.id.clone(),
            via: self.via.clone(),
        }
    }

    /// The scene that wrote it, or else that in which a kept one's addresses are looked up.
    pub fn scene(&self) -> &SceneName {
        match &self.from {
            Some(Birthplace::Scene(scene)) => scene,
            _ => &self.source,
        }
    }

    /// One that is just as its file has it.
    pub fn unchanged(authored: Arc<Authored>) -> Self {
        Self {
            id: authored.id.clone(),
            from: Some(authored.birthplace.clone()),
            via: authored.via.clone(),
            keep: authored.is_kept,
            authored: Some(authored),
            ..Self::default()
        }
    }
}

impl Memory {
    /// The entity that it has been put under, in place of its file's choice.
    pub fn new_parent(&self) -> Option<&EntityId> {
        self.parent.as_ref().filter(|parent| !parent.is_empty())
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.destroyed && self.parent.is_none() && self.changes.is_empty()
    }
}
