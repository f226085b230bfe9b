//! `Forget`: drops what is remembered of a scene or of a group.

use std::sync::Arc;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use foldhash::{HashMap, HashSet};
use segue_format::{EntityId, SceneName};

use super::survey::{Survey, flagged};
use super::{Memories, Memory, SceneMemory, Stray, record};
use crate::directory::Directory;

/// What had changed in a loaded scene when it was forgotten. Its entities stay as they are, and only
/// what happens to them afterwards is remembered.
#[derive(Default)]
pub(crate) struct Forgotten {
    own: HashMap<EntityId, Memory>,
    strays: EntityHashSet,
}

impl Forgotten {
    /// What is left of a memory without what has been forgotten.
    pub(super) fn since(&self, mut memory: Memory) -> Option<Memory> {
        if let Some(earlier) = self.own.get(&memory.id) {
            memory.destroyed &= !earlier.destroyed;
            // A place means nothing under another parent.
            if memory
                .parent
                .take_if(|parent| earlier.parent.as_ref() == Some(parent))
                .is_some()
            {
                memory
                    .changes
                    .changed
                    .retain(|value| value.name() != Some("Transform"));
            }
            memory.changes.subtract(&earlier.changes);
        }
        (!memory.is_empty()).then_some(memory)
    }

    pub(super) fn has(&self, stray: Entity) -> bool {
        self.strays.contains(&stray)
    }
}

/// None means any scene, or any group.
pub(crate) fn forget(world: &mut World, scene: Option<&SceneName>, group: Option<&str>) {
    let is_meant = |name: &SceneName| scene.is_none_or(|scene| scene == name);
    let is_in_group = |own: Option<&str>| group.is_none() || own == group;
    world.resource_mut::<Memories>().0.retain(|name, memory| {
        if is_meant(name) {
            drop_stored(Arc::make_mut(memory), is_in_group);
        }
        !memory.is_empty()
    });
    let loaded = world
        .resource::<Directory>()
        .scenes
        .iter()
        .filter(|listing| is_meant(&listing.name));
    for scene in Vec::from_iter(loaded.map(|listing| listing.entity)) {
        drop_live(world, scene, is_in_group);
    }
}

fn drop_stored(memory: &mut SceneMemory, is_in_group: impl Fn(Option<&str>) -> bool) {
    memory
        .entities
        .retain(|entity| !is_in_group(entity.group.as_deref()));
    let trees = Stray::trees(&memory.strays).filter(|tree| {
        !is_in_group(
            tree[0]
                .group
                .as_deref()
                .or(tree[0].parents_group.as_deref()),
        )
    });
    memory.strays = trees.flatten().cloned().collect();
    let left: HashSet<_> = memory.strays.iter().map(|stray| &stray.id).collect();
    memory.absent.retain(|absent| left.contains(&absent.id));
}

fn drop_live(world: &mut World, scene: Entity, is_in_group: impl Fn(Option<&str>) -> bool) {
    let flagged = flagged(world, scene, false);
    let survey = Survey::new(world, scene, &flagged);
    let Some(listing) = survey.listing else {
        return;
    };
    let own = survey
        .own
        .iter()
        .filter(|&&index| is_in_group(listing.template.resolved.group(index)));
    let own: Vec<_> = own
        .filter_map(|&index| record::own(&survey, listing, index))
        .collect();
    let roots = survey
        .strays
        .iter()
        .filter(|&&(root, depth)| depth == 0 && is_in_group(record::group(&survey, root)));
    let roots: Vec<_> = roots.map(|&(root, _)| root).collect();
    if let Some(listing) = world.resource_mut::<Directory>().of_mut(scene) {
        listing
            .forgotten
            .own
            .extend(own.into_iter().map(|memory| (memory.id.clone(), memory)));
        listing.forgotten.strays.extend(roots);
        drop_stored(&mut listing.unspent, is_in_group);
    }
}
