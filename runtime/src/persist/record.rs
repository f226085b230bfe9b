//! From live entities to stored ones.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use foldhash::HashSet;
use segue_format::{Address, EntityId};

use super::changes::Stance;
use super::survey::{Survey, flagged};
use super::{
    Birthplace, Carried, Changes, Keep, Memory, Origin, Remember, SceneMemory, Stray, Written,
};
use crate::components::unparented;
use crate::directory::{Directory, Listing, Slot};
use crate::load::Loader;
use crate::scene::{Id, Kept, Owner, ancestors, lineage};

/// What a loaded scene would be remembered by if it went now. A save holds its guests too.
pub(crate) fn remembered(world: &mut World, scene: Entity, with_guests: bool) -> SceneMemory {
    let flagged = flagged(world, scene, with_guests);
    let survey = Survey::new(world, scene, &flagged);
    let Some(listing) = survey.listing else {
        return SceneMemory::default();
    };
    let own = survey.own.iter().map(|&index| own(&survey, listing, index));
    let own = own.filter_map(|memory| listing.forgotten.since(memory?));
    let place = |parent| {
        Some(Address {
            scene: None,
            id: own_id(world, listing, parent)?.clone(),
        })
    };
    let trees = survey.strays.chunk_by(|_, &(_, depth)| depth > 0);
    let trees = trees.filter(|tree| {
        !listing.forgotten.has(tree[0].0)
            || with_guests && world.get::<Carried>(tree[0].0).is_some()
    });
    let mut strays: Vec<_> = trees
        .flatten()
        .map(|&found| stray(&survey, found, place))
        .collect();
    strays.extend_from_slice(&listing.unspent.strays);
    let namesakes = strays
        .iter()
        .filter_map(|stray| listing.index_of(&stray.id));
    let displaced = namesakes.filter(|&index| listing.own(world, index).is_none());
    let absent = displaced
        .map(|index| Written::of(&listing.template.resolved, index))
        .collect();
    let is_unspent = |memory: &&Memory| {
        listing
            .index_of(&memory.id)
            .is_some_and(|index| listing.slots[index] == Slot::Kept)
    };
    let entities = own
        .chain(listing.unspent.entities.iter().filter(is_unspent).cloned())
        .collect();
    SceneMemory {
        entities,
        strays,
        absent,
    }
}

/// The kept entities. One stays under a parent in a scene only if what is `saved` of that scene brings it back.
pub(crate) fn kept<'a>(
    world: &mut World,
    saved: impl Fn(&Listing) -> Option<&'a SceneMemory>,
) -> Vec<Stray> {
    let keeper = world.resource::<Directory>().keeper;
    let flagged = flagged(world, keeper, false);
    let survey = Survey::new(world, keeper, &flagged);
    let place = |parent| {
        let listing = world
            .resource::<Directory>()
            .of(world.get::<Owner>(parent)?.0)?;
        let (memory, Id(id)) = (saved(listing)?, world.get(parent)?);
        let returns = listing.own_index(world, parent).is_some()
            || memory.strays.iter().any(|stray| stray.id == *id);
        (returns && !lineage(world, parent).any(|above| has_strayed(world, listing, above))).then(
            || Address {
                scene: Some(listing.name.clone()),
                id: id.clone(),
            },
        )
    };
    survey
        .strays
        .iter()
        .map(|&found| stray(&survey, found, place))
        .collect()
}

/// Whether it is the scene's own, has moved, and will be back where its file has it.
fn has_strayed(world: &World, listing: &Listing, entity: Entity) -> bool {
    let index = listing
        .own_index(world, entity)
        .filter(|&index| !listing.template.family.is_remembered(index));
    index.is_some_and(|index| {
        let stance = stance(
            world,
            entity,
            world.get::<ChildOf>(entity).is_some(),
            listing.offset,
        );
        stance
            .difference(listing.template.component(index))
            .is_some()
    })
}

fn own_id<'a>(world: &World, listing: &'a Listing, entity: Entity) -> Option<&'a EntityId> {
    Some(
        listing
            .template
            .resolved
            .nodes()
            .get_index(listing.own_index(world, entity)?)?
            .0,
    )
}

/// One whose parent will not be there again is stored where it is in the world.
fn stance(world: &World, entity: Entity, keeps_parent: bool, offset: Vec2) -> Stance {
    let transform = match world.get::<ChildOf>(entity) {
        Some(_) if !keeps_parent => unparented(world, entity),
        _ => world.get::<Transform>(entity).copied().unwrap_or_default(),
    };
    Stance {
        transform,
        offset: if keeps_parent { Vec2::ZERO } else { offset },
    }
}

/// None if the entity at `index` is as its file has it.
pub(super) fn own(survey: &Survey, listing: &Listing, index: usize) -> Option<Memory> {
    let (world, resolved) = (survey.world, &listing.template.resolved);
    let (ids, mut memory) = (resolved.nodes().keys(), Memory::default());
    if let Some(entity) = listing.own(world, index) {
        let stray_id = |parent| {
            world
                .get(parent)
                .filter(|_| survey.found.contains(&parent))
                .map(|Id(id)| id)
        };
        let parent = ancestors(world, entity)
            .next()
            .and_then(|parent| own_id(world, listing, parent).or_else(|| stray_id(parent)));
        if parent
            != resolved.nodes()[index]
                .parent
                .map(|parent| &ids[parent as usize])
        {
            memory.parent = Some(parent.cloned().unwrap_or_default());
        }
        let (types, stance) = (
            &world.resource::<Loader>().shelf.types,
            stance(world, entity, parent.is_some(), listing.offset),
        );
        memory.changes = Changes::of(
            world,
            types,
            entity,
            stance,
            Some(resolved.label(index)),
            listing.template.parts(index as u32),
        );
    } else {
        memory.destroyed = true;
    }
    (!memory.is_empty()).then(|| Memory {
        id: ids[index].clone(),
        via: resolved.via(&ids[index]),
        group: resolved.group(index).map(str::to_owned),
        ..memory
    })
}

/// `place` gives the address of a parent that will be there again.
fn stray(
    survey: &Survey,
    (entity, depth): (Entity, u32),
    place: impl Fn(Entity) -> Option<Address>,
) -> Stray {
    let (world, live) = (survey.world, survey.world.entity(entity));
    let origin = live.get::<Origin>();
    let authored = origin.map(|origin| &origin.authored);
    let above = ancestors(world, entity).next();
    let parent = above.filter(|_| depth == 0).and_then(place);
    let own_offset = origin
        .filter(|_| survey.listing.is_none())
        .map_or(Vec2::ZERO, |origin| origin.offset);
    let stance = stance(
        world,
        entity,
        depth > 0 || parent.is_some(),
        survey.listing.map_or(own_offset, |listing| listing.offset),
    );
    let (label, parts) = (
        authored.map(|authored| &*authored.label),
        authored.map_or(&[][..], |authored| &authored.parts),
    );
    let children = live
        .get::<Children>()
        .into_iter()
        .flatten()
        .filter(|&child| survey.found.contains(child));
    let children: HashSet<_> = children
        .filter_map(|&child| world.get(child))
        .map(|Id(id)| id)
        .collect();
    let lost = authored
        .into_iter()
        .flat_map(|authored| &authored.children)
        .filter(|child| !children.contains(&child.id));
    let from = authored.map(|authored| authored.birthplace.clone());
    let own_group = live.get::<Remember>().and_then(|flag| flag.group.clone());
    let kept = live
        .get::<Kept>()
        .filter(|_| !matches!(from, Some(Birthplace::Scene(_))));
    Stray {
        id: live.get().map(|Id(id)| id.clone()).unwrap_or_default(),
        via: authored
            .map(|authored| authored.via.clone())
            .unwrap_or_default(),
        depth,
        parent: parent.unwrap_or_default(),
        moved: depth > 0
            && authored.is_some_and(|authored| {
                authored.parent.as_ref()
                    != above.and_then(|parent| world.get(parent)).map(|Id(id)| id)
            }),
        keep: live.contains::<Keep>(),
        remember: live.contains::<Remember>(),
        carried: live.contains::<Carried>(),
        parents_group: (depth == 0 && own_group.is_none() && survey.listing.is_some())
            .then(|| group(survey, entity))
            .flatten()
            .map(str::to_owned),
        group: own_group,
        offset: own_offset,
        source: kept.map(|kept| kept.source.clone()).unwrap_or_default(),
        lost: lost.cloned().collect(),
        owed: Default::default(),
        live: Some(entity),
        changes: Changes::of(
            world,
            &world.resource::<Loader>().shelf.types,
            entity,
            stance,
            label,
            parts.iter(),
        ),
        authored: authored.cloned(),
        from,
    }
}

/// A stray's own group, or else that of the nearest above it.
pub(super) fn group<'w>(survey: &Survey<'w>, entity: Entity) -> Option<&'w str> {
    let world = survey.world;
    lineage(world, entity).find_map(|entity| {
        let written = || {
            survey.listing.and_then(|listing| {
                listing
                    .template
                    .resolved
                    .group(listing.own_index(world, entity)?)
            })
        };
        world
            .get::<Remember>(entity)
            .and_then(|flag| flag.group.as_deref())
            .or_else(written)
    })
}
