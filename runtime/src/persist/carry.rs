//! `carry`, and what a `Pop` gives back.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use segue_format::{EntityId, SceneName};

use super::{Carried, Keep, Remember, uproot};
use crate::components::{place_in_world, reparent, world_position};
use crate::directory::{Directory, Slot};
use crate::scene::{Id, Owner, ancestors, family, lineage};

#[derive(Resource, Default)]
pub(crate) struct Loans {
    /// On its way from one scene to the next. The keeper owns it meanwhile.
    luggage: Vec<Entity>,
    /// Kept entities that a `Reset` is to spare.
    pub spared: Vec<Entity>,
    pub lent: Vec<Loan>,
    pub moved: Vec<Move>,
}

/// An entity that a `Push` has carried into `level`.
pub(crate) struct Loan {
    pub level: usize,
    pub entity: Entity,
    pub home: Entity,
    pub parent: Option<Entity>,
    /// Whether it was a guest there too.
    pub was_carried: bool,
}

/// Where a traveler stood before `at` moved it in `level`.
pub(crate) struct Move {
    pub level: usize,
    pub traveler: Entity,
    pub position: Vec2,
}

/// What the `Pop`s have to do for one entity, as a save holds it. A level is past the save's last if it was
/// an overlay. The entity has this as a component while that save is being loaded.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, Clone)]
pub(crate) struct Owed {
    pub loans: Vec<OwedLoan>,
    /// Each level, with where it stood before.
    pub moves: Vec<(usize, Vec2)>,
}

/// See [`Loan`].
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, Clone)]
pub(crate) struct OwedLoan {
    pub level: usize,
    pub home: SceneName,
    pub parent: EntityId,
    pub was_carried: bool,
}

/// Whether an entity, or one above it, has to be given back some day.
pub(super) fn is_on_loan(world: &World, entity: Entity) -> bool {
    let is_lent = |entity| {
        world
            .resource::<Loans>()
            .lent
            .iter()
            .any(|loan| loan.entity == entity)
    };
    lineage(world, entity).any(|entity| {
        is_lent(entity)
            || world
                .get::<Owed>(entity)
                .is_some_and(|owed| !owed.loans.is_empty())
    })
}

/// Takes entities out of their scenes, for the next that is spawned. `lent_to` is the level that a
/// `Push` is about to open.
pub(crate) fn pack(world: &mut World, entities: &[Entity], lent_to: Option<usize>) {
    let keeper = world.resource::<Directory>().keeper;
    let mut roots = entities.to_vec();
    roots.retain(|&entity| !ancestors(world, entity).any(|above| entities.contains(&above)));
    for entity in roots {
        let (parent, was_carried) = (
            ancestors(world, entity).next(),
            world.get::<Carried>(entity).is_some(),
        );
        match world.get::<Owner>(entity).copied() {
            Some(Owner(home)) if home != keeper => {
                world
                    .resource_mut::<Loans>()
                    .lent
                    .extend(lent_to.map(|level| Loan {
                        level,
                        entity,
                        home,
                        parent,
                        was_carried,
                    }));
                lift(world, entity);
                world.resource_mut::<Loans>().luggage.push(entity);
            }
            _ => world.resource_mut::<Loans>().spared.push(entity),
        }
    }
}

/// What is lent to a level, and would be remembered in a scene there that its `Pop` never sees again.
pub(crate) fn would_be_stranded(world: &World, level: usize) -> impl Iterator<Item = Entity> {
    let lent = world
        .resource::<Loans>()
        .lent
        .iter()
        .filter(move |loan| loan.level == level);
    lent.map(|loan| loan.entity)
        .filter(|&entity| world.get::<Remember>(entity).is_some())
}

/// The children that a scene's file has given to a guest, which are not the guest's to take along.
fn hosts_children(world: &World, guest: Entity) -> Option<Vec<Entity>> {
    let listing = world
        .resource::<Directory>()
        .of(world.get::<Owner>(guest)?.0)?;
    let place = listing
        .index_of(&world.get::<Id>(guest)?.0)
        .filter(|&index| listing.slots[index] == Slot::Kept)?;
    let written = listing
        .template
        .family
        .children(place)
        .iter()
        .filter_map(|&child| listing.own(world, child as usize));
    Some(
        written
            .filter(|&child| world.get(child) == Some(&ChildOf(guest)))
            .collect(),
    )
}

fn lift(world: &mut World, entity: Entity) {
    for child in hosts_children(world, entity).unwrap_or_default() {
        reparent(world, child, None);
    }
    uproot(world, entity);
    reparent(world, entity, None);
    let keeper = world.resource::<Directory>().keeper;
    world.entity_mut(entity).insert((Owner(keeper), Carried));
}

impl Loans {
    pub fn is_packed(&self, entity: Entity) -> bool {
        self.luggage.contains(&entity)
    }

    /// What is to outlive a `Reset`.
    pub fn survivors(&self) -> impl Iterator<Item = Entity> {
        self.luggage.iter().chain(&self.spared).copied()
    }
}

/// Gives what has been packed to `scene`, and returns it with all under it.
pub(crate) fn unpack(world: &mut World, scene: Entity) -> Vec<Entity> {
    let mut loans = world.resource_mut::<Loans>();
    loans.spared.clear();
    let mut guests = Vec::new();
    for root in std::mem::take(&mut loans.luggage) {
        if let Ok(mut guest) = world.get_entity_mut(root) {
            guest.insert(Owner(scene));
            guests.extend(
                family(world, root)
                    .into_iter()
                    .filter(|&guest| world.get(guest) == Some(&Owner(scene))),
            );
        }
    }
    guests
}

/// Moves travelers to `destination`. Above the bottom level, where the kept and the carried ones stood is
/// noted, once for each.
pub(crate) fn move_travelers(
    world: &mut World,
    travelers: &[Entity],
    level: usize,
    destination: Vec2,
) {
    let has_come_along = |traveler| {
        lineage(world, traveler).any(|above| {
            world.get::<Keep>(above).is_some() || world.get::<Carried>(above).is_some()
        })
    };
    let is_noted = |traveler| {
        world
            .resource::<Loans>()
            .moved
            .iter()
            .any(|old| (old.level, old.traveler) == (level, traveler))
    };
    let new = travelers
        .iter()
        .filter(|&&traveler| level > 0 && has_come_along(traveler) && !is_noted(traveler));
    let new: Vec<_> = new
        .map(|&traveler| Move {
            level,
            traveler,
            position: world_position(world, traveler),
        })
        .collect();
    world.resource_mut::<Loans>().moved.extend(new);
    travelers
        .iter()
        .for_each(|&traveler| place_in_world(world, traveler, destination));
}

/// Gives the scenes up to `level` what was lent to those above it, if that is still there and has not
/// become kept meanwhile.
pub(crate) fn give_back(world: &mut World, level: usize) {
    let due: Vec<_> = world
        .resource_mut::<Loans>()
        .lent
        .extract_if(.., |loan| loan.level > level)
        .collect();
    for Loan {
        entity,
        home,
        parent,
        was_carried,
        ..
    } in due.into_iter().rev()
    {
        let directory = world.resource::<Directory>();
        let is_in_a_scene = world
            .get(entity)
            .is_some_and(|&Owner(owner)| owner != directory.keeper);
        let Some(home) = directory
            .of(home)
            .or_else(|| directory.level(level).next())
            .filter(|_| is_in_a_scene)
        else {
            continue;
        };
        let home = home.entity;
        lift(world, entity);
        if !was_carried {
            world.entity_mut(entity).remove::<Carried>();
        }
        world.entity_mut(entity).insert(Owner(home));
        reparent(
            world,
            entity,
            parent.filter(|&parent| world.entities().contains_spawned(parent)),
        );
    }
}

/// Returns the travelers that `at` moved above `level` to where they stood, and says whether there were any.
pub(crate) fn move_back(world: &mut World, level: usize) -> bool {
    let mut due: Vec<_> = world
        .resource_mut::<Loans>()
        .moved
        .extract_if(.., |moved| moved.level > level)
        .collect();
    // Of several levels the lowest has the last word. In each, parents come first.
    due.sort_by_cached_key(|moved| {
        (
            std::cmp::Reverse(moved.level),
            ancestors(world, moved.traveler).count(),
        )
    });
    due.iter()
        .for_each(|moved| place_in_world(world, moved.traveler, moved.position));
    !due.is_empty()
}
