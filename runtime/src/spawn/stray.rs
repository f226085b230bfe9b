//! Spawns stored strays.

use bevy_ecs::bundle::BundleScratch;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use segue_format::SceneName;

use super::bundle::Parcel;
use crate::directory::Directory;
use crate::load::Loader;
use crate::persist::carry::Owed;
use crate::persist::{Carried, Origin, Remember, Stray};
use crate::scene::{DrawOrder, Id, Kept, Owner};

/// Spawns a root and all under it for `owner`, and returns them. The root goes under `parent`.
pub(crate) fn strays(
    world: &mut World,
    tree: &[Stray],
    owner: Entity,
    parent: Option<Entity>,
) -> Vec<Entity> {
    let types = world.resource::<Loader>().shelf.types.clone();
    let mut directory = world.resource_mut::<Directory>();
    let first_order = directory.reserve_orders(tree.len());
    let scene = directory
        .of(owner)
        .map(|listing| (listing.name.clone(), listing.offset));
    let (name, offset): (Option<SceneName>, Option<Vec2>) = scene.unzip();
    let (mut scratch, mut lineage, mut spawned) =
        (BundleScratch::default(), Vec::new(), Vec::new());
    for (stray, order) in tree.iter().zip(first_order..) {
        lineage.truncate(stray.depth as usize);
        let parent = lineage
            .last()
            .copied()
            .or(parent)
            .filter(|&parent| world.entities().contains_spawned(parent));
        let (authored, offset) = (stray.authored.as_ref(), offset.unwrap_or(stray.offset));
        let mut parcel = Parcel::new(world, &mut scratch);
        let parts = authored.into_iter().flat_map(|authored| &authored.parts);
        let mut transform = parcel.push_changed(
            &types,
            parts,
            &stray.changes,
            &name.clone().unwrap_or_default(),
            &stray.id,
        );
        match parent {
            Some(parent) => parcel.push(ChildOf(parent)),
            None if stray.parent.is_empty() => transform.translation += offset.extend(0.0),
            None => {}
        }
        if !stray.changes.is_placeless() {
            parcel.push(transform);
        }
        parcel.push(Owner(owner));
        label(&mut parcel, stray, name.is_none());
        if let Some(authored) = authored.cloned() {
            parcel.push(DrawOrder(order));
            parcel.push(Origin { authored, offset });
        }
        let (entity, world) = parcel.deliver(None);
        // Its flags are old news, and what observers have just put under it is decoration.
        world
            .resource_mut::<Directory>()
            .flagged
            .retain(|&flagged| flagged != entity);
        lineage.push(entity);
        spawned.push(entity);
    }
    spawned
}

/// Gives it its name, its id and its flags.
fn label(parcel: &mut Parcel, stray: &Stray, is_kept: bool) {
    if let Some(name) = stray
        .changes
        .name
        .as_ref()
        .or(stray.authored.as_ref().map(|authored| &authored.label))
    {
        parcel.push(Name::new(name.clone()));
    }
    if !stray.id.is_empty() {
        parcel.push(Id(stray.id.clone()));
    }
    parcel.push_flags(
        stray.keep,
        stray.remember.then(|| Remember {
            group: stray.group.clone(),
        }),
    );
    if stray.owed != Owed::default() {
        parcel.push(stray.owed.clone());
    }
    if stray.carried {
        parcel.push(Carried);
    }
    if is_kept {
        parcel.push(Kept {
            source: stray.scene().clone(),
        });
    }
}
