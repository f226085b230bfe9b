//! How a game has an entity of its own kept or remembered.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::world::DeferredWorld;

use super::carry::Loans;
use super::{Origin, rehome, uproot};
use crate::adopt::Unowned;
use crate::directory::Directory;

use crate::scene::{Id, Kept, Owner, family};
use crate::spawn::DespawnLater;
use crate::types::Unsaved;

/// Has an entity, with its children, outlive its scene and go into saves, as `persist: Keep` does.
/// Taking it off gives the entity back to a scene.
///
/// An [`Id`] lets addresses find it. If a kept entity has that id already, the newcomer is despawned,
/// so a hook can spawn the player at each entry.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use segue::{Id, Keep, components::Walker};
/// fn spawn_player(mut commands: Commands) {
///     commands.spawn((Keep, Id::new("player"), Walker::default()));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(on_add = mark, on_remove = mark)]
pub struct Keep;

/// Has an entity, with its children, come back with its scene, as `persist: Remember` does.
///
/// If it has an [`Id`] that its scene has already, the newcomer is despawned.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(on_add = mark)]
pub struct Remember {
    /// What `Forget` knows it by.
    pub group: Option<String>,
}

impl Remember {
    /// Until this group is forgotten.
    pub fn in_group(group: &str) -> Self {
        Self {
            group: Some(group.to_owned()),
        }
    }
}

/// Marks a guest in a scene, which a save holds whether or not it is remembered.
#[derive(Component)]
pub(crate) struct Carried;

fn mark(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    reconsider(&mut world, entity);
}

/// Has the next [`enrol`] look at an entity's flags.
pub(crate) fn reconsider(world: &mut DeferredWorld, entity: Entity) {
    if let Some(mut directory) = world.get_resource_mut::<Directory>() {
        directory.flagged.push(entity);
    }
}

/// Acts on the flags that have come and gone, and on what has been taken from under a kept entity.
/// By now a new entity has its children.
pub(crate) fn enrol(world: &mut World) {
    let dropped = |dropped: Query<
        Entity,
        (With<Kept>, Without<Keep>, Without<ChildOf>, Allow<Disabled>),
    >| Vec::from_iter(&dropped);
    let dropped = world
        .run_system_cached(dropped)
        .expect("a query is always valid");
    for entity in std::mem::take(&mut world.resource_mut::<Directory>().flagged)
        .into_iter()
        .chain(dropped)
    {
        match world.get_entity(entity) {
            Ok(flagged) if flagged.contains::<Unowned>() || flagged.contains::<DespawnLater>() => {}
            Ok(flagged) if flagged.contains::<Keep>() => keep(world, entity),
            Ok(_) => {
                release(world, entity);
                if world.get::<Remember>(entity).is_some() {
                    remember(world, entity);
                }
            }
            Err(_) => {}
        }
    }
}

fn keep(world: &mut World, entity: Entity) {
    let directory = world.resource::<Directory>();
    let keeper = directory.keeper;
    let namesake = world
        .get(entity)
        .and_then(|Id(id)| directory.living_kept(world.entities(), id));
    if namesake.is_some_and(|other| other != entity && world.get::<Keep>(other).is_some()) {
        return discard(world, entity);
    }
    give_ids(world, entity);
    settle(world, entity, keeper);
}

/// An entity that has no reason left to be kept goes to the scene that is here.
fn release(world: &mut World, entity: Entity) {
    let is_loose =
        world.get::<Kept>(entity).is_some() && !world.resource::<Loans>().is_packed(entity);
    let parent = world
        .get::<ChildOf>(entity)
        .and_then(|parent| world.get::<Owner>(parent.parent()));
    let owner = parent
        .map(|owner| owner.0)
        .or_else(|| world.resource::<Directory>().here());
    if let Some(owner) = owner.filter(|_| is_loose) {
        settle(world, entity, owner);
    }
}

fn remember(world: &mut World, entity: Entity) {
    let directory = world.resource::<Directory>();
    let Some(scene) = world
        .get::<Owner>(entity)
        .map(|owner| owner.0)
        .or_else(|| directory.here())
    else {
        return;
    };
    if let Some((listing, Id(id))) = directory.of(scene).zip(world.get(entity)) {
        if directory
            .inside(world.entities(), listing, id)
            .is_some_and(|other| other != entity)
        {
            return discard(world, entity);
        }
        match listing.own_index(world, entity) {
            Some(index) if listing.template.family.is_remembered(index) => return,
            Some(_) => uproot(world, entity),
            None => {}
        }
    }
    give_ids(world, entity);
    settle(world, entity, scene);
}

fn settle(world: &mut World, root: Entity, owner: Entity) {
    if world.get(root) != Some(&Owner(owner)) {
        world.entity_mut(root).insert(Owner(owner));
    }
    family(world, root)
        .into_iter()
        .for_each(|entity| rehome(world, entity));
}

/// Later, since the commands that follow may still name it.
fn discard(world: &mut World, entity: Entity) {
    world
        .entity_mut(entity)
        .insert((DespawnLater, Disabled, Unsaved));
}

/// To an entity that code has spawned, and to the children that it has now.
fn give_ids(world: &mut World, root: Entity) {
    if Origin::of(world, root).is_some() {
        return;
    }
    for entity in family(world, root) {
        let nameless = world.entity(entity);
        if !(nameless.contains::<Id>() || nameless.contains::<Unsaved>()) {
            let id = world.resource_mut::<Directory>().fresh_id("");
            world.entity_mut(entity).insert(Id(id));
        }
    }
}
