//! Segue, through the API that a game calls.

use std::fmt::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use bevy_ecs::world::World;
use segue::format::Project;
use segue::source::Memory;
use segue::{Action, Segue, Stage, Threads};

use crate::Result;
use crate::workload::{Layout, Monster, Workload};

const FILES: [&str; 3] = ["big.scene.ron", "monster.prefab.ron", "sheet.png"];
const PREFAB: &str = r#"(root: (components: [Sprite(image: "sheet.png"), Monster(speed: 1.5)]))"#;

/// Writes the workload as the editor lays a scene out.
pub fn write(workload: &Workload, folder: &Path) -> Result<()> {
    let (prefab, image, speed) = match workload.layout {
        Layout::Instances => (r#"prefab: "monster", "#, "", ""),
        _ => ("", r#"image: "sheet.png", "#, "speed: 1.5, "),
    };
    let mut text = "(\n    version: 1,\n    entities: {\n".to_owned();
    for index in 0..workload.count {
        let (
            name,
            place,
            sprite,
            Monster {
                health,
                awake,
                mood,
                ..
            },
        ) = Workload::components(index);
        let (x, y, z, column) = (
            place.position.x,
            place.position.y,
            place.z,
            sprite.rect.unwrap_or_default().x,
        );
        let parent = workload
            .parent(index)
            .map(|parent| format!(r#"parent: "monster-{parent}", "#));
        writeln!(
            text,
            r#"        "monster-{index}": (name: "{name}", {}{prefab}components: [
            Transform(position: ({x}, {y}), z: {z}),
            Sprite({image}rect: ({column}, 32, 16, 16)),
            Monster(health: {health}, {speed}awake: {awake}, mood: {mood:?}),
        ]),"#,
            parent.unwrap_or_default(),
        )?;
    }
    std::fs::write(folder.join(FILES[0]), text + "    },\n)\n")?;
    std::fs::write(folder.join(FILES[1]), PREFAB)?;
    Ok(image::RgbaImage::new(128, 48).save(folder.join(FILES[2]))?)
}

/// What [`write`] has written.
pub fn files(folder: &Path) -> Result<Memory> {
    let add = |source: Memory, file| Ok(source.with(file, std::fs::read(folder.join(file))?));
    FILES.into_iter().try_fold(Memory::default(), add)
}

/// A game with an empty stage.
pub fn game(source: Memory, threads: Threads) -> World {
    let mut segue = Segue::new(Project::default(), source).register::<Monster>();
    segue.threads = threads;
    let mut world = World::new();
    segue.install(&mut world);
    // A game has run frames before it asks for a scene, so its schedules are built.
    segue::frame(&mut world, 0.0);
    segue::draw::picture(&mut world);
    world
}

pub fn load(folder: &Path) -> Result<(World, Duration)> {
    let mut world = game(files(folder)?, Threads::InFrame);
    let start = Instant::now();
    let request = world.resource_mut::<Stage>().request(Action::go("big"));
    segue::frame(&mut world, 0.0);
    std::hint::black_box(segue::draw::picture(&mut world));
    let time = start.elapsed();
    request
        .failure()
        .map_or(Ok((world, time)), |failure| Err(failure.into()))
}
