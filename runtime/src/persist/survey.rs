//! Finds which of an owner's entities are to be stored.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;

use super::{Carried, Keep, Remember};
use crate::data::Data;
use crate::directory::{Directory, Listing, Slot};
use crate::host::Derived;
use crate::load::Loader;
use crate::scene::{DrawOrder, Id, Owner, ancestors, family};
use crate::types::Unsaved;

pub(super) struct Survey<'w> {
    pub world: &'w World,
    owner: Owner,
    /// None for the kept entities.
    pub listing: Option<&'w Listing>,
    /// The scene's own, by their indexes, destroyed ones too.
    pub own: Vec<usize>,
    /// Each with its depth, parents first.
    pub strays: Vec<(Entity, u32)>,
    pub found: EntityHashSet,
}

/// The strays of an owner that are stored by their own flag, parents first.
pub(super) fn flagged(world: &mut World, owner: Entity, with_guests: bool) -> Vec<Entity> {
    type Flagged = (
        Or<(With<Keep>, With<Remember>, With<Carried>)>,
        Without<Unsaved>,
        Allow<Disabled>,
    );
    let find = |In((owner, with_guests)): In<(Entity, bool)>,
                all: Query<(Entity, &Owner, Has<Keep>, Has<Remember>), Flagged>| {
        let wanted = all.iter().filter(|&(_, own, keep, remember)| {
            own.0 == owner && (keep || remember || with_guests)
        });
        Vec::from_iter(wanted.map(|(entity, ..)| entity))
    };
    let mut flagged = world
        .run_system_cached_with(find, (owner, with_guests))
        .expect("a query is always valid");
    flagged.sort_by_cached_key(|&entity| {
        let id = world.get(entity).map(|Id(id)| (id.len(), id.clone()));
        (ancestors(world, entity).count(), id)
    });
    flagged
}

impl<'w> Survey<'w> {
    pub fn new(world: &'w World, owner: Entity, flagged: &[Entity]) -> Self {
        let listing = world.resource::<Directory>().of(owner);
        let mut survey = Self {
            world,
            owner: Owner(owner),
            listing,
            own: Vec::new(),
            strays: Vec::new(),
            found: EntityHashSet::new(),
        };
        if let Some(listing) = listing {
            let remembered = listing
                .template
                .family
                .remembered
                .iter()
                .map(|&index| index as usize);
            survey
                .own
                .extend(remembered.filter(|&index| listing.slots[index] != Slot::Kept));
        }
        let mut searched = survey.search_own(0);
        for &entity in flagged {
            survey.add(entity);
            searched = survey.search_own(searched);
        }
        // They are spawned again in this order, and so drawn.
        let mut trees = Vec::from_iter(survey.strays.chunk_by(|_, &(_, depth)| depth > 0));
        trees.sort_by_key(|tree| world.get::<DrawOrder>(tree[0].0).copied());
        survey.strays = trees.concat();
        survey
    }

    /// Looks under the own entities from the one at `next` on, and returns how many there then are.
    fn search_own(&mut self, mut next: usize) -> usize {
        while let Some(&index) = self.own.get(next) {
            let parent = self
                .listing
                .and_then(|listing| listing.own(self.world, index));
            for &child in parent
                .and_then(|parent| self.world.get::<Children>(parent))
                .into_iter()
                .flatten()
            {
                self.add(child);
            }
            next += 1;
        }
        next
    }

    fn add(&mut self, root: Entity) {
        let mut open = vec![(root, 0)];
        while let Some((entity, depth)) = open.pop() {
            if let Some((listing, index)) = self
                .listing
                .and_then(|listing| Some((listing, listing.own_index(self.world, entity)?)))
            {
                if !listing.template.family.is_remembered(index) && self.found.insert(entity) {
                    self.own.push(index);
                }
            } else if self.is_worth_storing(entity) && self.found.insert(entity) {
                self.strays.push((entity, depth));
                let children = self.world.get::<Children>(entity).into_iter().flatten();
                open.extend(children.rev().map(|&child| (child, depth + 1)));
            }
        }
    }

    /// What has neither an id nor state of the game's, in it or under it, is taken for decoration,
    /// which the game makes again. Storing that would double it.
    fn is_worth_storing(&self, entity: Entity) -> bool {
        let (world, types) = (self.world, &self.world.resource::<Loader>().shelf.types);
        let may_be_stored = |entity| {
            world.get(entity) == Some(&self.owner)
                && world.get::<Unsaved>(entity).is_none()
                && world.get::<Derived>(entity).is_none()
        };
        let has_state = |entity| {
            may_be_stored(entity)
                && (world.get::<Id>(entity).is_some()
                    || world.get::<Data>(entity).is_some()
                    || types.has_saved_state(world, entity))
        };
        has_state(entity)
            || may_be_stored(entity) && family(world, entity).into_iter().any(has_state)
    }
}
