//! The peer: Bevy's `DynamicWorld`, from RON.

use std::any::TypeId;
use std::path::Path;
use std::time::{Duration, Instant};

use bevy_asset::{AssetPath, LoadFromPath, UntypedHandle};
use bevy_ecs::prelude::*;
use bevy_reflect::TypeRegistry;
use bevy_transform::components::Transform;
use bevy_world_serialization::DynamicWorldBuilder;
use bevy_world_serialization::serde::WorldDeserializer;
use segue::components::Sprite;
use serde::de::DeserializeSeed;

use segue_bench::Result;
use segue_bench::workload::Monster;

const FILE: &str = "bevy.ron";

/// Only what is authored. What Bevy derives, such as `GlobalTransform`, stays out of its file.
pub fn registry() -> TypeRegistry {
    let mut registry = TypeRegistry::new();
    registry.register::<(Name, Transform, Sprite, Monster, ChildOf, Children)>();
    registry
}

pub fn write(world: &mut World, folder: &Path) -> Result<()> {
    let registry = registry();
    let mut monsters = world.query_filtered::<Entity, With<Monster>>();
    let scene = DynamicWorldBuilder::from_world(world, &registry)
        .extract_entities(monsters.iter(world))
        .build();
    Ok(std::fs::write(
        folder.join(FILE),
        scene.serialize(&registry)?,
    )?)
}

pub fn load(folder: &Path) -> Result<(World, Duration)> {
    let bytes = std::fs::read(folder.join(FILE))?;
    let (type_registry, mut world) = (&registry(), World::new());
    let start = Instant::now();
    let seed = WorldDeserializer {
        type_registry,
        load_from_path: &mut NoAssets,
    };
    let scene = seed.deserialize(&mut ron::Deserializer::from_bytes(&bytes)?)?;
    scene.write_to_world_with(&mut world, &mut Default::default(), type_registry)?;
    Ok((world, start.elapsed()))
}

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, _: AssetPath<'static>) -> UntypedHandle {
        unreachable!("the workload holds no asset handles")
    }
}
