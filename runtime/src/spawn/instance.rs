//! Spawns a prefab into a running scene, as if that scene's file had one more instance of it.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use segue_format::{Cause, EntityId, FileName, Outline, PrefabName, Resolved, TextFile, Value};

use super::spawner::{Fate, populate};
use crate::adopt::{self, Claim};
use crate::directory::Directory;
use crate::load::{Loader, Ready, Template};
use crate::stage::Failure;

/// `position` is from `origin`, or else from that of `scene`. Returns the root, or nothing if `scene` has gone.
pub(crate) fn instance(
    world: &mut World,
    prefab: Ready,
    scene: Entity,
    id: Option<EntityId>,
    origin: Option<Vec2>,
    position: Vec2,
) -> Result<Option<Entity>, Failure> {
    let directory = world.resource::<Directory>();
    let Some(listing) = directory.of(scene) else {
        return Ok(None);
    };
    let stem = prefab.name.rsplit('/').next().unwrap_or_default();
    let is_nameless = id.is_none() && prefab.template.resolved.outline().entries[0].name.is_none();
    let id = id.unwrap_or_else(|| format!("{stem}~{}", directory.spawned).as_str().into());
    if !id.is_valid() {
        return Err(Failure::Named(Cause::BadId(id)));
    } else if directory
        .in_or_kept(world.entities(), listing, &id)
        .is_some()
    {
        return Err(Failure::IdTaken(id));
    }
    let (name, offset) = (listing.name.clone(), origin.unwrap_or(listing.offset));
    let template = template(world, &prefab, &id, is_nameless.then_some(stem), position)?;
    let fates = adopt::within(world, scene, Claim::Usual, |world| {
        populate(world, &template, &name, scene, offset)
    });
    let mut root = None;
    for (id, fate) in template.resolved.nodes().keys().zip(fates) {
        if let Fate::Own(entity) | Fate::Kept(entity) = fate {
            root = root.or(Some(entity));
            Directory::bind(world, scene, id, entity);
        }
    }
    if let Some(mut root) = root.and_then(|root| world.get_entity_mut(root).ok()) {
        root.insert(prefab.holds);
    }
    Ok(root)
}

/// A scene that holds nothing but the instance.
fn template(
    world: &World,
    prefab: &Ready,
    id: &EntityId,
    label: Option<&str>,
    position: Vec2,
) -> Result<Template, Failure> {
    let place = Value::named("Transform", [("position", position.to_array().into())]);
    let (id, name) = (Value::from(&**id), Value::from(&*prefab.name));
    let label = label.map_or(Value::NONE, Value::from);
    let text =
        format!("(entities: {{{id}: (name: {label}, prefab: {name}, components: [{place}])}})");
    let outline = Arc::new(Outline::read(TextFile::new("Spawn", text))?);
    let used = |name: &PrefabName| {
        let path = FileName::Prefab(name.clone()).path();
        let mut outlines = prefab.template.resolved.outlines();
        outlines.find(|outline| outline.file.path == path).cloned()
    };
    let types = &world.resource::<Loader>().shelf.types;
    Template::new(Resolved::new(outline, used), Vec::new(), types).checked()
}
