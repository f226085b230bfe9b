//! Ownership: every entity belongs to one scene, or is kept.
//!
//! A loaded scene is itself an entity, which holds its [`Scene`], its clock and its scoped state.
//! Kept entities belong to one more such entity, which stands for the stage and never unloads.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::world::DeferredWorld;
use segue_format::{Cause, EntityId, SceneName};

use crate::adopt::{Unowned, disown};
use crate::directory::Directory;
use crate::hide::set_hidden;
use crate::host::Derived;
use crate::persist::{Keep, rehome};

/// A loaded scene, or the owner of the kept entities.
#[derive(Component, Debug)]
#[require(Members)]
pub struct Scene {
    pub(crate) name: Option<SceneName>,
    pub(crate) level: usize,
    pub(crate) activity: Activity,
}

impl Scene {
    /// Its name. The owner of the kept entities has none.
    pub fn name(&self) -> Option<&SceneName> {
        self.name.as_ref()
    }

    /// Its level in the stack, from zero at the bottom.
    pub fn level(&self) -> usize {
        self.level
    }

    /// Whether it runs and is drawn.
    pub fn activity(&self) -> Activity {
        self.activity
    }
}

/// What a scene is doing, which follows from its place in the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// In the top level: it has time and input.
    Running,
    /// Under an overlay: drawn, but its time stands still.
    Paused,
    /// Under a full scene: paused, not drawn, and out of every ordinary query.
    Hidden,
}

/// The [`Scene`] entity that this entity belongs to, and goes with.
///
/// To spawn into a scene from code, insert this or [`InScene`]. A child takes its parent's.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = enrol)]
pub struct Owner(pub Entity);

/// The id that an entity has in its file. A game can give one to an entity that it spawns, so that
/// addresses find it.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct Id(pub EntityId);

impl Id {
    /// With this id, which holds no `/` or `:`.
    pub fn new(id: &str) -> Self {
        Self(id.into())
    }
}

/// Marks an entity that has [`Keep`], or is under one that has. The runtime puts it there.
#[derive(Component, Clone, Debug)]
pub struct Kept {
    /// The scene that spawned it, where its addresses are looked up.
    pub source: SceneName,
}

/// An entity's place among those of equal `z`: file order, and later scenes above earlier ones.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DrawOrder(pub u64);

/// The entities that have joined a scene, oldest first.
///
/// This is not a Bevy relationship, since leaving one costs a search. Those that have left are
/// weeded out when the list would have to grow.
#[derive(Component, Default)]
pub(crate) struct Members {
    joined: Vec<Entity>,
    /// Whether those that join are its file's, which need nothing more.
    is_spawning: bool,
}

fn enrol(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(&owner) = world.get::<Owner>(entity) else {
        return;
    };
    let Some(mut members) = world.get_mut::<Members>(owner.0) else {
        if let Some(mut directory) = world.get_resource_mut::<Directory>() {
            directory.leftovers.push(entity);
        }
        return;
    };
    let is_full = members.joined.len() == members.joined.capacity();
    members.joined.push(entity);
    if members.is_spawning {
        return;
    }
    if is_full {
        let mut joined = Members::of(&world, owner.0);
        joined.reserve(joined.len() + 8);
        if let Some(mut members) = world.get_mut::<Members>(owner.0) {
            members.joined = joined;
        }
    }
    world
        .commands()
        .queue(move |world: &mut World| join(world, entity));
}

/// An entity that has joined a scene brings its children, and is as hidden as the scene.
fn join(world: &mut World, entity: Entity) {
    let Some(&owner) = world.get::<Owner>(entity) else {
        return;
    };
    let children = world
        .get::<Children>(entity)
        .map(|children| children.to_vec());
    rehome(world, entity);
    hand_down(world, children.unwrap_or_default(), owner);
    let activity = world.get::<Scene>(owner.0).map(Scene::activity);
    set_hidden(world, entity, activity == Some(Activity::Hidden));
}

impl Members {
    /// The entities that a scene owns now. One that left and came back may be listed twice.
    pub fn of(world: &World, scene: Entity) -> Vec<Entity> {
        let joined = world
            .get::<Self>(scene)
            .map_or(&[][..], |members| &members.joined);
        joined
            .iter()
            .copied()
            .filter(|&entity| world.get(entity) == Some(&Owner(scene)))
            .collect()
    }

    /// Empties a scene's list, and returns it with those that have left still in it.
    pub fn take(world: &mut World, scene: Entity) -> Vec<Entity> {
        let members = world.get_mut::<Self>(scene);
        members
            .map(|mut members| std::mem::take(&mut members.joined))
            .unwrap_or_default()
    }

    /// The same, leaving some in it.
    pub fn take_all_but(world: &mut World, scene: Entity, spared: &EntityHashSet) -> Vec<Entity> {
        let mut taken = Self::take(world, scene);
        if !spared.is_empty()
            && let Some(mut members) = world.get_mut::<Self>(scene)
        {
            members
                .joined
                .extend(taken.extract_if(.., |member| spared.contains(member)));
        }
        taken
    }

    pub fn with_capacity(count: usize) -> Self {
        Self {
            joined: Vec::with_capacity(count),
            is_spawning: false,
        }
    }

    pub fn set_spawning(world: &mut World, scene: Entity, is_spawning: bool) {
        if let Some(mut members) = world.get_mut::<Self>(scene) {
            members.is_spawning = is_spawning;
        }
    }
}

/// An entity's parent, and so on up. It ends even if the game has made a loop of parents.
pub(crate) fn ancestors(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent = |&child: &Entity| Some(world.get::<ChildOf>(child)?.parent());
    std::iter::successors(parent(&entity), parent).take(world.entities().len() as usize)
}

/// An entity, and then its ancestors.
pub(crate) fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::once(entity).chain(ancestors(world, entity))
}

/// `root` and all under it, parents first, without what an engine has added.
pub(crate) fn family(world: &World, root: Entity) -> Vec<Entity> {
    let mut family = vec![root];
    let mut next = 0;
    while let Some(&parent) = family.get(next) {
        let children = world.get::<Children>(parent).into_iter().flatten();
        family.extend(
            children.filter(|&&child| child != root && world.get::<Derived>(child).is_none()),
        );
        next += 1;
    }
    family
}

/// Gives a new child to its parent's owner.
pub(crate) fn follow_parent(
    inserted: On<Insert<ChildOf>>,
    entities: Query<(Option<&ChildOf>, Option<&Owner>, Has<Unowned>), Allow<Disabled>>,
    mut commands: Commands,
) {
    let child = inserted.entity;
    let parent = |&entity: &Entity| Some(entities.get(entity).ok()?.0?.parent());
    let owner = |entity| entities.get(entity).ok()?.1.copied();
    let mut above =
        std::iter::successors(parent(&child), parent).take_while(|&above| above != child);
    match (owner(child), parent(&child).and_then(owner)) {
        (own, Some(owner)) if own != Some(owner) => {
            commands.queue(move |world: &mut World| hand_down(world, vec![child], owner));
        }
        (Some(_), None)
            if above.any(|above| entities.get(above).is_ok_and(|(.., is_unowned)| is_unowned)) =>
        {
            commands.queue(move |world: &mut World| disown(world, child));
        }
        _ => {}
    }
}

/// Gives these entities, and all under them, to `owner`. Those that are flagged to be kept, or
/// to be unowned, stay so.
fn hand_down(world: &mut World, mut open: Vec<Entity>, owner: Owner) {
    let mut found = Vec::new();
    // Coming back to the first means that the game has made a loop of parents.
    while let Some(entity) = open.pop() {
        if let Ok(entity) = world.get_entity(entity)
            && entity.get() != Some(&owner)
            && !entity.contains::<Keep>()
            && !entity.contains::<Unowned>()
            && found.first() != Some(&entity.id())
        {
            found.push(entity.id());
            open.extend(entity.get::<Children>().into_iter().flatten());
        }
    }
    // Children first, so that joining finds nothing more to hand down however deep the tree is.
    for entity in found.into_iter().rev() {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.insert(owner);
        }
    }
}

/// Puts an entity, and all under it, into the loaded scene of this name: a sprite, a body or the
/// root of some UI. It then pauses, hides and goes with that scene.
///
/// If the scene is not loaded, a `Failed` event says so and the entity belongs to none.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = find_scene)]
pub struct InScene(pub SceneName);

impl InScene {
    /// Into the scene of this name. Of several copies, the highest.
    pub fn new(scene: impl Into<SceneName>) -> Self {
        Self(scene.into())
    }
}

fn find_scene(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().queue(move |world: &mut World| {
        let Some(InScene(name)) = world.get(entity) else {
            return;
        };
        match world.resource::<Directory>().named(name, None) {
            Some(scene) => {
                let owner = Owner(scene.entity);
                world.entity_mut(entity).insert(owner);
            }
            None => {
                let advice = "spawn into it on its `Loaded` event, or later";
                let message = format!("the scene \"{name}\" is not loaded; {advice}");
                crate::stage::report(world, Cause::Invalid(message));
            }
        }
    });
}
