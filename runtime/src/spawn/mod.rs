//! Puts a scene's entities into a world, and takes them out again.

mod bundle;
mod despawn;
mod instance;
mod spawner;

use bevy_ecs::bundle::BundleScratch;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::Reflect;

use self::bundle::Parcel;
pub use self::despawn::DespawnLater;
pub(crate) use self::despawn::{
    despawn_marked, despawn_members, despawn_strays, despawn_tree, unload,
};
pub(crate) use self::instance::instance;
use self::spawner::{Fate, populate, push_parts};
use crate::adopt::{self, Claim};
use crate::clock::Clock;
use crate::directory::{Directory, Listing, Slot};
use crate::load::{Loader, Ready};
use crate::scene::{Activity, Members, Scene};
use crate::stage::Stage;

/// Where a scene goes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spot {
    pub level: usize,
    /// How far its roots are moved.
    pub offset: Vec2,
    pub is_loading_screen: bool,
}

/// Spawns a scene, and returns the entity that stands for it.
pub(crate) fn scene(world: &mut World, ready: Ready, spot: Spot) -> Entity {
    let (name, template) = (ready.name.clone(), ready.template.clone());
    // Listed first, so that an observer of its entities can spawn into it by name.
    let scene = list(world, ready, spot);
    let fates = adopt::within(world, scene, Claim::Usual, |world| {
        let fates = populate(world, &template, &name, scene, spot.offset);
        if let Some(mut members) = world.get_mut::<Members>(scene) {
            members.is_spawning = false;
        }
        fates
    });
    if let Some(listing) = world.resource_mut::<Directory>().of_mut(scene) {
        for (&fate, node) in fates.iter().zip(template.resolved.nodes().values()) {
            listing.slots.push(match fate {
                Fate::Own(entity) => Slot::Own(entity),
                _ => Slot::Kept,
            });
            if let (Fate::StoodFor(kept), Some(parent)) = (fate, node.parent)
                && let Fate::Own(parent) = fates[parent as usize]
            {
                listing.stand_ins.push((kept, parent));
            }
        }
    }
    scene
}

fn list(
    world: &mut World,
    Ready {
        name,
        template,
        holds,
    }: Ready,
    spot: Spot,
) -> Entity {
    let types = world.resource::<Loader>().shelf.types.clone();
    let count = template.resolved.nodes().len();
    let main = world.resource::<Directory>().level(spot.level).next();
    let clock = Clock::new(
        template.header().clock,
        main.and_then(|main| world.get(main.entity)),
    );
    let mut scratch = BundleScratch::default();
    let mut parcel = Parcel::new(world, &mut scratch);
    parcel.push(Name::new(name.to_string()));
    parcel.push(Scene {
        name: Some(name.clone()),
        level: spot.level,
        activity: Activity::Running,
    });
    parcel.push(Members::spawning(count));
    parcel.push(clock);
    parcel.push(holds);
    push_parts(&mut parcel, &types, template.state());
    let entity = parcel.deliver(None);

    let window_size = world.resource::<Stage>().window_size();
    let directory = world.resource_mut::<Directory>().into_inner();
    directory.scenes.push(Listing {
        entity,
        name,
        level: spot.level,
        is_loading_screen: spot.is_loading_screen,
        template,
        slots: Vec::with_capacity(count),
        joined: Default::default(),
        stand_ins: Vec::new(),
        first_order: directory.spawned,
        offset: spot.offset,
        window_size,
    });
    entity
}

/// Puts one component on an entity, in place of any of its type.
pub(crate) fn insert(world: &mut World, entity: Entity, component: Box<dyn Reflect>) {
    let mut scratch = BundleScratch::default();
    let mut parcel = Parcel::new(world, &mut scratch);
    parcel.push_boxed(component);
    parcel.deliver(Some(entity));
}
