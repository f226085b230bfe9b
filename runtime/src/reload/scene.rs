//! Brings a loaded scene up to date with a newer template.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use segue_format::SceneName;
use segue_format::outline::Header;

use super::Reloads;
use super::plan::Plan;
use crate::adopt::{self, Claim};
use crate::clock::Clock;
use crate::components::attach;
use crate::deadline::Deadline;
use crate::directory::{Directory, Listing, Slot};
use crate::hide::set_hidden;
use crate::load::Ready;
use crate::persist::{Birthplace, Origin};
use crate::scene::{Activity, DrawOrder, Members, Scene, lineage};
use crate::spawn::{self, Fate, Site, Spawner};
use crate::stage::{Action, Stage};

/// Returns the scene's level, unless it has gone or changed meanwhile.
pub(super) fn apply(world: &mut World, plan: &Plan, ready: &Ready) -> Option<usize> {
    let listing = world.resource::<Directory>().of(plan.scene)?;
    if !std::ptr::eq(&*listing.template, &*plan.old) {
        world.resource_mut::<Reloads>().is_due = true;
        return None;
    }
    let level = listing.level;
    let deleted: Vec<_> = plan
        .deleted
        .iter()
        .filter_map(|&index| listing.own(world, index))
        .collect();
    adopt::within(world, plan.scene, Claim::Usual, |world| {
        spawn_new(world, plan, ready)?;
        amend(world, plan)?;
        deleted
            .into_iter()
            .for_each(|entity| spawn::despawn_tree(world, entity));

        plan.state.apply_components(world, plan.scene);
        follow_settings(
            world,
            plan.scene,
            plan.old.header(),
            ready.template.header(),
        )
    });
    world.entity_mut(plan.scene).insert(ready.holds.clone());

    Some(level)
}

/// Gives the scene its new template, and spawns the entities that the old one lacks.
fn spawn_new(world: &mut World, plan: &Plan, ready: &Ready) -> Option<()> {
    let listing = world
        .resource_mut::<Directory>()
        .into_inner()
        .of_mut(plan.scene)?;
    let slot = |twin: &Option<u32>| twin.map_or(Slot::Gone, |twin| listing.slots[twin as usize]);
    listing.slots = plan.twins.iter().map(slot).collect();
    listing.template = ready.template.clone();

    let directory = world.resource::<Directory>();
    let listing = directory.of(plan.scene)?;
    let site = Site {
        scene: plan.scene,
        name: listing.name.clone(),
        offset: listing.offset,
        first_order: listing.first_order,
    };
    let mut spawner = Spawner::new(
        world,
        ready.template.clone(),
        Birthplace::Scene(ready.name.clone()),
        site,
    );
    let ids = ready.template.resolved.nodes().keys();
    for (index, (fate, twin)) in spawner.fates.iter_mut().zip(&plan.twins).enumerate() {
        let guest = || directory.inside(world.entities(), listing, &ids[index]);
        *fate = match listing.slots[index] {
            // What its file has gained under a stray comes with the strays.
            Slot::Own(entity) if world.get::<Origin>(entity).is_some() => Fate::StoodFor(entity),
            Slot::Own(entity) => Fate::Own(entity),
            Slot::Kept => guest().map_or(Fate::Gone, Fate::StoodFor),
            Slot::Gone => guest()
                .map_or(if twin.is_some() { Fate::Gone } else { *fate }, |guest| {
                    Fate::of_guest(world, guest, &listing.name)
                }),
        };
    }
    spawner.advance(world, Deadline::default());
    if world.get(plan.scene).map(Scene::activity) == Some(Activity::Hidden) {
        Members::of(world, plan.scene)
            .into_iter()
            .for_each(|member| set_hidden(world, member, true));
    }
    world
        .resource_mut::<Directory>()
        .of_mut(plan.scene)?
        .learn(&spawner.fates);
    Some(())
}

fn amend(world: &mut World, plan: &Plan) -> Option<()> {
    let directory = world.resource::<Directory>();
    let listing = directory.of(plan.scene)?;
    let own = plan.amendments.iter().filter_map(|(index, amendment)| {
        let parent = amendment
            .parent
            .as_ref()
            .and_then(|id| directory.inside(world.entities(), listing, id.as_ref()?));
        Some((listing.own(world, *index)?, parent, amendment))
    });
    let (own, offset) = (Vec::from_iter(own), listing.offset);
    // A stray may still be under the entity that is now to go under it. It gets its own place next.
    for (entity, parent) in own
        .iter()
        .filter_map(|&(entity, parent, _)| Some((entity, parent?)))
    {
        let below = Vec::from_iter(lineage(world, parent).take_while(|&above| above != entity));
        if let Some(&stray) = below
            .last()
            .filter(|&&last| world.get(last) == Some(&ChildOf(entity)))
            && let Some(origin) = world.get::<Origin>(stray)
        {
            let offset = origin.offset;
            attach(world, stray, None);
            world.get_mut::<Transform>(stray)?.translation += offset.extend(0.0);
        }
    }
    let were_roots: Vec<_> = own
        .iter()
        .map(|&(entity, _, amendment)| amendment.detach(world, entity))
        .collect();
    for ((entity, parent, amendment), was_root) in own.into_iter().zip(were_roots) {
        amendment.apply(world, entity, parent, was_root, offset);
    }
    Some(())
}

/// Has the draw order, and that of siblings, follow the file's.
pub(super) fn reorder(world: &mut World, scene: Entity) -> Option<()> {
    let directory = world.resource::<Directory>();
    let listing = directory.of(scene)?;
    let first = listing.first_order;
    let entities: Vec<_> = (0..listing.slots.len())
        .map(|index| directory.at_slot(listing, index))
        .collect();
    for (entity, order) in entities.iter().zip(first..) {
        // One that was kept from an earlier scene stays above the floor.
        if let Some(mut own) = entity
            .and_then(|entity| world.get_mut::<DrawOrder>(entity))
            .filter(|own| own.0 >= first)
        {
            own.set_if_neq(DrawOrder(order));
        }
    }
    entities
        .into_iter()
        .flatten()
        .for_each(|parent| sort_children(world, parent));
    Some(())
}

fn sort_children(world: &mut World, parent: Entity) {
    let order = |child: &Entity| {
        world
            .get(*child)
            .map_or(u64::MAX, |DrawOrder(order)| *order)
    };
    if let Some(children) = world
        .get::<Children>(parent)
        .filter(|children| !children.is_sorted_by_key(order))
    {
        let orders: bevy_ecs::entity::EntityHashMap<_> = children
            .iter()
            .map(|child| (child, order(&child)))
            .collect();
        world
            .get_mut::<Children>(parent)
            .into_iter()
            .for_each(|mut children| children.sort_by_key(|child| orders[child]));
    }
}

fn follow_settings(world: &mut World, scene: Entity, old: &Header, new: &Header) -> Option<()> {
    let mut clock = world.get_mut::<Clock>(scene)?;
    if old.clock.scale != new.clock.scale {
        clock.scale = new.clock.scale;
    }
    if old.clock.fixed_hz != new.clock.fixed_hz {
        clock.fixed_hz = new.clock.fixed_hz;
    }
    if old.clock.max_steps != new.clock.max_steps {
        clock.max_steps = new.clock.max_steps;
    }
    let directory = world.resource::<Directory>();
    let &Listing { level, offset, .. } = directory.of(scene)?;
    let (is_main, is_on_top) = (
        directory.level(level).next()?.entity == scene,
        directory.top_main()?.level == level,
    );
    let mut stage = world.resource_mut::<Stage>();
    if is_main && old.overlay != new.overlay {
        stage.set_overlay(level, new.overlay);
    }
    if is_on_top {
        only_in(old, new).for_each(|scene| _ = stage.request(Action::Remove(scene)));
        only_in(new, old).for_each(|scene| {
            _ = stage.request(Action::Add {
                scene,
                offset,
                hold: false,
            })
        });
    }
    Some(())
}

/// The scenes that come with `one`, and not with `other`.
fn only_in(one: &Header, other: &Header) -> impl Iterator<Item = SceneName> {
    let names = one.with.iter().map(|name| name.value.clone());
    names.filter(|name| other.with.iter().all(|other| other.value != *name))
}
