//! Despawns children first and last child first, which Bevy does in constant time for each.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;

use crate::adopt::Unowned;
use crate::components::reparent;
use crate::directory::Directory;
use crate::persist::Keep;
use crate::scene::{Members, Owner, Scene};

/// Has an entity, and all under it, despawned near the end of this frame. Until then every system
/// still finds it, and marking it twice does no harm.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct DespawnLater;

pub(crate) fn despawn_marked(world: &mut World) {
    let marked = |marked: Query<Entity, (With<DespawnLater>, Without<Scene>, Allow<Disabled>)>| {
        Vec::from_iter(&marked)
    };
    for entity in world.run_system_cached(marked).into_iter().flatten().rev() {
        despawn_tree(world, entity);
    }
}

/// Despawns a scene with all that it owns.
pub(crate) fn unload(world: &mut World, scene: Entity) {
    despawn_members(world, scene, &EntityHashSet::new());
    // Such as the loot that an observer drops when an enemy is despawned.
    let late = Members::of(world, scene);
    let mut directory = world.resource_mut::<Directory>();
    directory.leftovers.extend(late);
    directory.scenes.retain(|listing| listing.entity != scene);
    world.try_despawn(scene).ok();
}

/// Despawns what belongs to a scene that has gone.
pub(crate) fn despawn_leftovers(world: &mut World) {
    for entity in std::mem::take(&mut world.resource_mut::<Directory>().leftovers) {
        let owner = world.get::<Owner>(entity);
        if owner.is_some_and(|owner| !world.entities().contains_spawned(owner.0)) {
            despawn_tree(world, entity);
        }
    }
}

/// Despawns what a scene owns, but for some whole trees.
pub(crate) fn despawn_members(world: &mut World, scene: Entity, spared: &EntityHashSet) {
    let mut children = Vec::new();
    for entity in Members::take_all_but(world, scene, spared)
        .into_iter()
        .rev()
    {
        match world.get_entity_mut(entity) {
            Ok(gone_elsewhere) if gone_elsewhere.get() != Some(&Owner(scene)) => {}
            // Going tree by tree takes each entity off the end of its table, where no other has to move.
            Ok(child) if child.contains::<ChildOf>() => children.push(entity),
            Ok(leaf) if !leaf.contains::<Children>() => leaf.despawn(),
            _ => despawn_tree(world, entity),
        }
    }
    // Those whose parent was another's.
    for child in children {
        if world.get(child) == Some(&Owner(scene)) {
            despawn_tree(world, child);
        }
    }
}

/// Despawns an entity and all under it. A child that is flagged to be kept, or to be unowned, stays
/// where it is in the world, without a parent.
pub(crate) fn despawn_tree(world: &mut World, root: Entity) {
    let mut above = Vec::new();
    let mut current = Some(root);
    while let Some(entity) = current {
        let Ok(doomed) = world.get_entity_mut(entity) else {
            current = above.pop();
            continue;
        };
        match doomed
            .get::<Children>()
            .and_then(|children| children.last().copied())
        {
            Some(child) if outlives_its_parent(world, child) => reparent(world, child, None),
            // Coming back to the root means that the game has made a loop of parents.
            Some(child) if world.entities().contains_spawned(child) && child != root => {
                above.push(entity);
                current = Some(child);
            }
            _ => {
                world.despawn(entity);
                current = above.pop();
            }
        }
    }
}

fn outlives_its_parent(world: &World, child: Entity) -> bool {
    world
        .get_entity(child)
        .is_ok_and(|child| child.contains::<Unowned>() || child.contains::<Keep>())
}
