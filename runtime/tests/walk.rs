//! A walk across a large streamed world leaves nothing behind. It counts memory, so it has a process
//! to itself.

use std::alloc::System;
use std::fmt::Write;

use bevy_ecs::prelude::*;
use bevy_math::{IVec2, Vec2};
use bevy_transform::components::Transform;
use cap::Cap;
use segue::format::Project;
use segue::prelude::*;
use segue::source::Memory;
use segue::{Loader, Threads};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

const CELLS: std::ops::Range<i32> = -50..50;

fn game() -> World {
    let rocks: String = (0..10).map(|index| format!(r#""rock-{index}": (prefab: "rock", components: [Transform(position: ({index}.3, 7))]),"#)).collect();
    let mut files = Memory::default().with("rock.prefab.ron", r#"(root: (persist: Remember, components: [Ore(left: 3), Solid()]), entities: {"moss": ()})"#);
    let mut world = r#"(entities: {"scout": (persist: Keep, components: [StreamAnchor(radius: 120, margin: 40)]),"#.to_owned();
    for (x, y) in CELLS.flat_map(|x| CELLS.map(move |y| (x, y))) {
        files = files.with(
            &format!("{x}_{y}.scene.ron"),
            format!("(entities: {{{rocks}}})"),
        );
        _ = write!(
            world,
            r#""{x}_{y}": (components: [Transform(position: ({x}00, {y}00)), Streamed(scene: "{x}_{y}", size: (100, 100))]),"#
        );
    }
    let project = Project {
        start: Some("world".into()),
        ..Project::default()
    };
    let mut segue = Segue::new(project, files.with("world.scene.ron", world + "})"));
    segue.threads = Threads::InFrame;
    let mut world = World::new();
    segue.install(&mut world);
    segue::frame(&mut world, 0.0);
    world
}

/// Goes through these cells, and then from afar to the origin. Returns what is there and held then.
fn walk(world: &mut World, cells: impl Iterator<Item = IVec2>) -> ([usize; 3], usize) {
    let scout = segue::find(world, "scout").unwrap();
    let places = cells.map(|cell| cell.as_vec2() * 100.0 + 50.0);
    for place in places.chain([Vec2::splat(1e6), Vec2::ZERO]) {
        world.get_mut::<Transform>(scout).unwrap().translation = place.extend(0.0);
        segue::frame(world, 0.0);
    }
    (0..2).for_each(|_| segue::frame(world, 0.0));
    let counts = [
        world.iter_entities().count(),
        world.resource::<Stage>().levels()[0].scenes.len(),
        world.resource::<Loader>().scenes().cached,
    ];
    (counts, HEAP.allocated())
}

#[derive(Resource, Default)]
struct Arrivals(usize);

#[test]
fn a_walk_through_every_cell_ends_as_it_began() {
    let mut world = game();
    world.init_resource::<Arrivals>();
    world.add_observer(|event: On<SceneEvent>, mut count: ResMut<Arrivals>| {
        count.0 += usize::from(event.kind == EventKind::Loaded)
    });
    let rows = |rows: std::ops::Range<i32>| {
        rows.flat_map(|y| CELLS.map(move |x| IVec2::new(if y % 2 == 0 { x } else { -1 - x }, y)))
    };
    // A first few rows, in which the tables and the queues grow to their size.
    let (counts, bytes) = walk(&mut world, rows(-1..2));
    let (counts_after, bytes_after) = walk(&mut world, rows(CELLS));
    assert!(world.resource::<Arrivals>().0 > 10_000);
    assert_eq!(counts_after, counts);
    // Under a byte for each cell.
    assert!(
        bytes_after < bytes + 10_000,
        "{bytes} bytes have become {bytes_after}"
    );
}
