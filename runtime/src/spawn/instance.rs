//! Spawns a prefab into a running scene, as if that scene's file had one more instance of it.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use segue_format::{Cause, EntityId, FileName, Outline, PrefabName, Resolved, TextFile, Value};

use super::{Fate, Site, Spawner};
use crate::adopt::{self, Claim};
use crate::deadline::Deadline;
use crate::directory::Directory;
use crate::load::{Held, Loader, Ready, Template};
use crate::persist::Birthplace;
use crate::stage::Failure;
use crate::types::Types;

/// `position` is from `origin`, or else from that of `scene`. Returns the root, or nothing if `scene` has gone.
pub(crate) fn instance(
    world: &mut World,
    prefab: Ready,
    scene: Entity,
    id: Option<EntityId>,
    origin: Option<Vec2>,
    position: Vec2,
) -> Result<Option<Entity>, Failure> {
    crate::reload::review(world, &prefab);
    let name = PrefabName::from(&*prefab.name);
    let id = id.unwrap_or_else(|| world.resource_mut::<Directory>().fresh_id(stem(&name)));
    let directory = world.resource::<Directory>();
    let Some(listing) = directory.of(scene) else {
        return Ok(None);
    };
    if !id.is_valid() {
        return Err(Failure::Named(Cause::BadId(id)));
    } else if directory
        .in_or_kept(world.entities(), listing, &id)
        .is_some()
    {
        return Err(Failure::IdTaken(id));
    }
    let (scene_name, offset) = (listing.name.clone(), listing.offset);
    let position = origin.map_or(position, |origin| origin + position - offset);
    let template = instance_template(
        &world.resource::<Loader>().shelf.types,
        &prefab.template,
        &name,
        &id,
        position,
    )?;
    let first_order = world
        .resource_mut::<Directory>()
        .reserve_orders(template.resolved.nodes().len());
    let site = Site {
        scene,
        name: scene_name,
        offset,
        first_order,
    };
    let mut spawner = Spawner::new(
        world,
        Held::loose(template),
        Birthplace::Prefab(name, position),
        site,
    );
    adopt::within(world, scene, Claim::Usual, |world| {
        spawner.advance(world, Deadline::default())
    });

    // Those that are kept have an address in the scene too, as its file's would.
    for (id, &fate) in spawner.template.resolved.nodes().keys().zip(&spawner.fates) {
        if let Fate::Kept(entity) = fate {
            Directory::bind(world, scene, id, entity);
        }
    }
    let (Fate::Own(root) | Fate::Kept(root)) = spawner.fates[0] else {
        return Ok(None);
    };
    if let Ok(mut root) = world.get_entity_mut(root) {
        root.insert(prefab.holds);
    }
    Ok(Some(root))
}

fn stem(prefab: &PrefabName) -> &str {
    prefab.rsplit('/').next().unwrap_or_default()
}

/// A scene that holds nothing but one instance of a prefab.
pub(crate) fn instance_template(
    types: &Types,
    prefab: &Template,
    name: &PrefabName,
    id: &EntityId,
    position: Vec2,
) -> Result<Template, Failure> {
    let is_nameless =
        Directory::is_fresh_id(id) && prefab.resolved.outline().entries[0].name.is_none();
    let label = if is_nameless {
        stem(name).into()
    } else {
        Value::NONE
    };
    let place = Value::named("Transform", [("position", position.to_array().into())]);
    let (id, name) = (Value::from(&**id), Value::from(&**name));
    let text =
        format!("(entities: {{{id}: (name: {label}, prefab: {name}, components: [{place}])}})");
    let outline = Arc::new(Outline::read(TextFile::new("Spawn", text))?);
    let used = |name: &PrefabName| {
        let path = FileName::Prefab(name.clone()).path();
        prefab
            .resolved
            .outlines()
            .find(|outline| outline.file.path == path)
            .cloned()
    };
    Template::new(
        Resolved::new(outline, used),
        Vec::new(),
        types,
        prefab.edition,
    )
    .checked()
}
