//! Brings the strays that a file wrote up to date with it, live or stored.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_math::Vec2;
use foldhash::HashMap;
use segue_format::{EntityId, FileName};

use super::amendment::Amendment;
use crate::components::{Placement, world_position};
use crate::directory::Directory;
use crate::load::{Loader, Part, Ready};
use crate::persist::{self, Authored, Birthplace, Keep, Library, Memories, Origin, Outcome, Stray};
use crate::scene::{Kept, Owner};
use crate::spawn;

fn live(world: &mut World) -> Vec<(Entity, Origin)> {
    let all = |strays: Query<(Entity, &Origin), Allow<Disabled>>| {
        Vec::from_iter(
            strays
                .iter()
                .map(|(entity, origin)| (entity, origin.clone())),
        )
    };
    world
        .run_system_cached(all)
        .expect("a query is always valid")
}

/// The files that wrote strays, and that are stale as of those strays' editions.
pub(super) fn sources(
    world: &mut World,
    is_stale: impl Fn(&FileName, u64) -> bool,
) -> BTreeSet<FileName> {
    let live = live(world);
    let stored = world
        .resource::<Memories>()
        .0
        .values()
        .flat_map(|memory| &memory.strays)
        .filter_map(|stray| stray.authored.as_ref());
    let all = live
        .iter()
        .map(|(_, origin)| &origin.authored)
        .chain(stored);
    let editions: BTreeSet<_> = all
        .map(|authored| (authored.birthplace.file(), authored.edition))
        .collect();
    editions
        .into_iter()
        .filter(|(file, edition)| is_stale(file, *edition))
        .map(|(file, _)| file)
        .collect()
}

pub(super) fn apply(world: &mut World, file: FileName, ready: &Ready) {
    let types = world.resource::<Loader>().shelf.types.clone();
    let mut library = Library::new(
        &types,
        HashMap::from_iter([(file, Some(ready.template.clone()))]),
    );
    refit_stored(world, &mut library);

    let mut strays = live(world);
    strays.retain(|(_, origin)| library.covers(&origin.authored.birthplace));
    // An instance's entities together, since the library builds one instance at a time.
    strays.sort_by(|(_, a), (_, b)| a.authored.id.cmp(&b.authored.id));
    let mut kin = Kin(strays
        .iter()
        .map(|(entity, origin)| {
            (
                Kin::key(
                    world,
                    *entity,
                    &origin.authored.birthplace,
                    &origin.authored.id,
                ),
                *entity,
            )
        })
        .collect());
    let (mut amended, mut deleted) = (Vec::new(), Vec::new());
    for (
        entity,
        Origin {
            authored: old,
            offset,
        },
    ) in strays
    {
        let Some(new) = library.find(&old.birthplace, &old.id) else {
            deleted.push(entity);
            continue;
        };
        for child in new
            .children
            .iter()
            .filter(|child| !old.has_child(&child.id))
        {
            kin.grow(world, entity, &old.birthplace, &child.id, &mut library);
        }
        let amendment = Amendment::between(&old, &new, &types);
        if let Ok(mut live) = world.get_entity_mut(entity) {
            live.insert(Origin {
                authored: new.clone(),
                offset,
            });
            let was_root = amendment.detach(world, entity);
            // One that has outlived its parent moves as far as its file has moved it.
            let is_orphan = was_root && old.parent.is_some() && amendment.parent.is_none();
            let written = old
                .parts
                .iter()
                .find_map(Part::downcast_ref::<Placement>)
                .map_or(Vec2::ZERO, |place| place.position);
            let offset = if is_orphan {
                world_position(world, entity) - written
            } else {
                offset
            };
            amended.push((entity, new, amendment, was_root, offset));
        }
    }
    for (entity, new, amendment, was_root, offset) in amended {
        amendment.apply(
            world,
            entity,
            kin.parent_of(world, entity, &new),
            was_root,
            offset,
        );
        send_home(world, entity, &new);
    }
    deleted
        .into_iter()
        .for_each(|entity| spawn::despawn_tree(world, entity));
}

/// One that its file no longer has kept goes back to that scene, if it is loaded.
fn send_home(world: &mut World, entity: Entity, authored: &Authored) -> Option<()> {
    let live = world.get_entity(entity).ok()?;
    let (Birthplace::Scene(name), true) = (
        &authored.birthplace,
        live.contains::<Kept>() && !live.contains::<Keep>() && !live.contains::<ChildOf>(),
    ) else {
        return None;
    };
    let home = Owner(world.resource::<Directory>().named(name, None)?.entity);
    world.entity_mut(entity).insert(home);
    Some(())
}

fn refit_stored(world: &mut World, library: &mut Library) {
    world.resource_scope(|world, mut memories: Mut<Memories>| {
        let misfits = &mut world.resource_mut::<Outcome>().into_inner().misfits;
        for (scene, memory) in &mut memories.0 {
            if memory
                .strays
                .iter()
                .filter_map(|stray| stray.from.as_ref())
                .any(|from| library.covers(from))
            {
                persist::refit(&mut Arc::make_mut(memory).strays, scene, library, misfits);
            }
        }
    });
}

/// The live strays from one file.
struct Kin(HashMap<(Option<Entity>, EntityId), Entity>);

impl Kin {
    /// Instances in different scenes may have the same ids, so those go by the owner of the `relative` that asks.
    fn key(
        world: &World,
        relative: Entity,
        birthplace: &Birthplace,
        id: &EntityId,
    ) -> (Option<Entity>, EntityId) {
        let owner = world
            .get::<Owner>(relative)
            .filter(|_| matches!(birthplace, Birthplace::Prefab(..)));
        (owner.map(|owner| owner.0), id.clone())
    }

    /// What the file calls `id`, among them or in its scene.
    fn find(
        &self,
        world: &World,
        relative: Entity,
        birthplace: &Birthplace,
        id: &EntityId,
    ) -> Option<Entity> {
        self.0
            .get(&Self::key(world, relative, birthplace, id))
            .copied()
            .filter(|&entity| world.entities().contains_spawned(entity))
            .or_else(|| {
                let (Birthplace::Scene(name), directory) =
                    (birthplace, world.resource::<Directory>())
                else {
                    return None;
                };
                directory.inside(world.entities(), directory.named(name, None)?, id)
            })
    }

    fn parent_of(&self, world: &World, child: Entity, authored: &Authored) -> Option<Entity> {
        self.find(
            world,
            child,
            &authored.birthplace,
            authored.parent.as_ref()?,
        )
    }

    /// Spawns a child that the file has gained, and all under it, but for those that are alive.
    fn grow(
        &mut self,
        world: &mut World,
        parent: Entity,
        birthplace: &Birthplace,
        child: &EntityId,
        library: &mut Library,
    ) {
        let mut open = vec![(parent, child.clone())];
        while let Some((parent, id)) = open.pop() {
            let new = library
                .find(birthplace, &id)
                .filter(|_| self.find(world, parent, birthplace, &id).is_none());
            let Some((new, &Owner(owner))) = new.zip(world.get(parent)) else {
                continue;
            };
            let entity =
                spawn::strays(world, &[Stray::unchanged(new.clone())], owner, Some(parent))[0];
            persist::reconsider(&mut world.into(), entity);
            self.0
                .insert(Self::key(world, entity, birthplace, &id), entity);
            open.extend(
                new.children
                    .iter()
                    .rev()
                    .map(|child| (entity, child.id.clone())),
            );
        }
    }
}
