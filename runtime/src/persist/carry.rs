//! `carry`, and what a `Pop` gives back.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;

use super::{Carried, uproot};
use crate::components::{place_in_world, reparent, world_position};
use crate::directory::Directory;
use crate::scene::{Owner, ancestors, family};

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
}

/// Where a traveler stood before `at` moved it in `level`.
pub(crate) struct Move {
    pub level: usize,
    pub traveler: Entity,
    pub position: Vec2,
}

/// Takes entities out of their scenes, for the next that is spawned. `lent_to` is the level that a
/// `Push` is about to open.
pub(crate) fn pack(world: &mut World, entities: &[Entity], lent_to: Option<usize>) {
    let keeper = world.resource::<Directory>().keeper;
    let mut roots = entities.to_vec();
    roots.retain(|&entity| !ancestors(world, entity).any(|above| entities.contains(&above)));
    for entity in roots {
        let parent = ancestors(world, entity).next();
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
                    }));
                lift(world, entity);
                world.resource_mut::<Loans>().luggage.push(entity);
            }
            _ => world.resource_mut::<Loans>().spared.push(entity),
        }
    }
}

fn lift(world: &mut World, entity: Entity) {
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
            guests.extend(family(world, root));
        }
    }
    guests
}

/// Moves travelers to `destination`. Above the bottom level, where they stood is noted, once for each.
pub(crate) fn move_travelers(
    world: &mut World,
    travelers: &[Entity],
    level: usize,
    destination: Vec2,
) {
    let is_noted = |traveler| {
        world
            .resource::<Loans>()
            .moved
            .iter()
            .any(|old| (old.level, old.traveler) == (level, traveler))
    };
    let new = travelers
        .iter()
        .filter(|&&traveler| level > 0 && !is_noted(traveler));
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
    due.sort_by_key(|moved| std::cmp::Reverse(moved.level));
    due.iter()
        .for_each(|moved| place_in_world(world, moved.traveler, moved.position));
    !due.is_empty()
}
