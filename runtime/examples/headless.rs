//! A plain `bevy_ecs` program that loads a project and lists what is in a scene.
//!
//! `cargo run -p segue --example headless -- scenes town`

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::GlobalTransform;
use segue::components::Sprite;
use segue::prelude::*;

#[derive(Component, Reflect, Default, Debug)]
#[reflect(Component, Default)]
struct Health {
    current: u32,
    max: u32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut segue = Segue::open(arguments.next().unwrap_or("scenes".into()))?.register::<Health>();
    segue.project.start = arguments
        .next()
        .map(|scene| scene.as_str().into())
        .or(segue.project.start);

    let mut world = World::new();
    world.add_observer(|event: On<SceneEvent>| println!("{}", *event));
    let start = segue
        .install(&mut world)
        .ok_or("the project has no start scene")?;
    while !start.is_finished() {
        segue::frame(&mut world, 1.0 / 60.0);
    }
    if let Some(failure) = start.failure() {
        return Err(failure.to_string().into());
    }

    let mut sprites = world.query::<(&Name, &Sprite, &GlobalTransform, Option<&Health>)>();
    for (name, sprite, place, health) in sprites.iter(&world) {
        let health = health
            .map(|health| format!(", {health:?}"))
            .unwrap_or_default();
        println!(
            "{name}: {} at {}{health}",
            sprite.image,
            place.translation().truncate()
        );
    }
    Ok(())
}
