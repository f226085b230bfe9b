//! What the stage costs once a game runs: `cargo run --release -p segue-bench -- stage`.

use std::hint::black_box;
use std::time::Instant;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use bevy_world_serialization::DynamicWorldBuilder;
use segue::components::{Sprite, YSort};
use segue::source::Memory;
use segue::{Action, Stage, Status, Threads};
use segue_bench::workload::{Layout, Monster, Workload};
use segue_bench::{Result, ours};

use crate::RUNS;

const SIZES: [usize; 3] = [100, 10_000, 100_000];

/// The milliseconds for Segue, and for what it is set against.
type Pair = [f64; 2];

const ROWS: [(&str, &str, fn(&Workload, Memory) -> Pair); 7] = [
    (
        "Enter a cached scene",
        "`DynamicWorld::write_to_world`",
        enter_again,
    ),
    ("Unload", "despawning them directly", unload),
    (
        "A frame in which nothing moves",
        "one `Changed<Transform>` scan",
        idle,
    ),
    (
        "A draw list under one `YSort`",
        "the same, unsorted",
        sort_by_feet,
    ),
    ("`Spawn` a tenth as many", "`World::spawn`", spawn),
    (
        "`Add` a hundredth as many small scenes",
        "the same without threads",
        add,
    ),
    ("Load on a thread", "the same without threads", load),
];

/// Prints the table, for the rows whose names contain `filter`.
pub fn compare(filter: &str) -> Result<()> {
    println!(
        "| Work | Against | {} |",
        SIZES.map(|size| size.to_string()).join(" | ")
    );
    println!("|---|---|--:|--:|--:|");
    for (work, peer, run) in ROWS.iter().filter(|(work, ..)| work.contains(filter)) {
        print!("| {work} | {peer} |");
        for size in SIZES {
            let (workload, folder) = (
                Workload::new(size, Layout::EveryFifthAChild),
                tempfile::tempdir()?,
            );
            ours::write(&workload, folder.path())?;
            let files = ours::files(folder.path())?.with("empty.scene.ron", "()");
            let runs = (0..RUNS).map(|_| run(&workload, files.clone()));
            let [ours, theirs] = runs.fold([f64::MAX; 2], |best, run| {
                [0, 1].map(|side| best[side].min(run[side]))
            });
            print!(" {ours:.3} / {theirs:.3} |");
        }
        println!();
    }
    Ok(())
}

pub fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let result = black_box(work());
    let millis = start.elapsed().as_secs_f64() * 1e3;
    drop(result);
    millis
}

/// Makes the requests in one frame, and runs until they have all been met.
pub fn perform(world: &mut World, actions: impl IntoIterator<Item = Action>) {
    let mut stage = world.resource_mut::<Stage>();
    let requests: Vec<_> = actions
        .into_iter()
        .map(|action| stage.request(action))
        .collect();
    segue::frame(world, 0.0);
    while !world.resource::<Stage>().is_settled() {
        std::thread::sleep(std::time::Duration::from_micros(200));
        segue::frame(world, 0.0);
    }
    assert!(
        requests
            .iter()
            .all(|request| matches!(request.status(), Status::Active | Status::Ready))
    );
}

/// A game in `scene`, whose caches have room for all.
fn playing(files: Memory, threads: Threads, scene: &str) -> World {
    let mut world = ours::game(files, threads);
    world.resource_mut::<segue::Loader>().budget = u64::MAX;
    perform(&mut world, [Action::Preload("empty".into())]);
    perform(&mut world, [Action::go(scene)]);
    world
}

fn monsters(world: &mut World) -> Vec<Entity> {
    world
        .query_filtered::<Entity, With<Monster>>()
        .iter(world)
        .collect()
}

fn enter_again(workload: &Workload, files: Memory) -> Pair {
    let mut world = playing(files, Threads::Background, "big");
    perform(&mut world, [Action::go("empty")]);
    let (mut other, registry) = (workload.world(), crate::bevy::registry());
    let all = monsters(&mut other);
    let scene = DynamicWorldBuilder::from_world(&other, &registry)
        .extract_entities(all.iter().copied())
        .build();
    all.into_iter()
        .for_each(|entity| _ = other.try_despawn(entity));
    [
        time(|| perform(&mut world, [Action::go("big")])),
        time(|| {
            scene
                .write_to_world_with(&mut other, &mut Default::default(), &registry)
                .unwrap()
        }),
    ]
}

fn unload(_: &Workload, files: Memory) -> Pair {
    let [mut world, mut twin] =
        [files.clone(), files].map(|files| playing(files, Threads::Background, "big"));
    let all = monsters(&mut twin);
    [
        time(|| perform(&mut world, [Action::go("empty")])),
        time(|| {
            all.iter()
                .rev()
                .for_each(|&entity| _ = twin.try_despawn(entity))
        }),
    ]
}

fn idle(_: &Workload, files: Memory) -> Pair {
    let mut world = playing(files, Threads::Background, "big");
    let mut moved = world.query_filtered::<(), Changed<Transform>>();
    let best = |work: &mut dyn FnMut()| (0..50).map(|_| time(&mut *work)).fold(f64::MAX, f64::min);
    [
        best(&mut || segue::frame(&mut world, 1.0 / 60.0)),
        best(&mut || _ = black_box(moved.iter(&world).count())),
    ]
}

fn sort_by_feet(_: &Workload, files: Memory) -> Pair {
    let mut world = playing(files, Threads::Background, "big");
    let roots: Vec<_> = world
        .query_filtered::<Entity, (With<Monster>, Without<ChildOf>)>()
        .iter(&world)
        .collect();
    let wood = world.spawn(Transform::default()).add_children(&roots).id();
    let draw = |world: &mut World| {
        segue::frame(world, 0.0);
        segue::draw::picture(world);
        time(|| segue::draw::picture(world))
    };
    let unsorted = draw(&mut world);
    world.entity_mut(wood).insert(YSort);
    [draw(&mut world), unsorted]
}

fn spawn(workload: &Workload, files: Memory) -> Pair {
    let mut world = playing(files, Threads::Background, "empty");
    let places = || (0..workload.count / 10).map(|index| Vec2::splat(index as f32));
    let by_hand = |place: Vec2| {
        (
            Name::new("monster"),
            Transform::from_translation(place.extend(0.0)),
            Sprite::default(),
            Monster::default(),
        )
    };
    [
        time(|| {
            perform(
                &mut world,
                places().map(|place| Action::spawn("monster", place)),
            )
        }),
        time(|| places().for_each(|place| _ = world.spawn(by_hand(place)))),
    ]
}

fn add(workload: &Workload, files: Memory) -> Pair {
    let names = || (0..workload.count / 100).map(|index| format!("cell-{index}"));
    let entities: String = (0..20)
        .map(|index| format!(r#""{index}": (prefab: "monster"),"#))
        .collect();
    let cell = |files: Memory, name| {
        files.with(
            &format!("{name}.scene.ron"),
            format!("(entities: {{{entities}}})"),
        )
    };
    let files = names().fold(files, cell);
    [Threads::Background, Threads::InFrame].map(|threads| {
        let mut world = playing(files.clone(), threads, "empty");
        time(|| perform(&mut world, names().map(|name| Action::additive(&name))))
    })
}

fn load(_: &Workload, files: Memory) -> Pair {
    [Threads::Background, Threads::InFrame].map(|threads| {
        let mut world = playing(files.clone(), threads, "empty");
        time(|| perform(&mut world, [Action::go("big")]))
    })
}
