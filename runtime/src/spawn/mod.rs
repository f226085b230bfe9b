//! Puts a scene's entities into a world, and takes them out again.

mod arrival;
mod bundle;
mod despawn;
mod instance;
mod parts;
mod recall;
mod spawner;
mod stray;

use bevy_ecs::bundle::BundleScratch;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;

pub(crate) use self::arrival::{Arriving, Spot, scene};
use self::bundle::Parcel;
pub use self::despawn::DespawnLater;
pub(crate) use self::despawn::{
    despawn_leftovers, despawn_marked, despawn_members, despawn_tree, unload,
};
pub(crate) use self::instance::{instance, instance_template};
pub(crate) use self::recall::Recall;
pub(crate) use self::spawner::{Fate, Site, Spawner};
pub(crate) use self::stray::strays;

/// Puts one component on an entity, in place of any of its type.
pub(crate) fn insert(world: &mut World, entity: Entity, component: Box<dyn Reflect>) {
    let mut scratch = BundleScratch::default();
    let mut parcel = Parcel::new(world, &mut scratch);
    parcel.push_boxed(component);
    parcel.deliver(Some(entity));
}
