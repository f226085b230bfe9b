//! What lasting state costs: `cargo run --release -p segue-bench -- state`.

use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use segue::format::{FileName, Project};
use segue::save::SaveFolder;
use segue::source::{Folder, Memory};
use segue::{Action, Loader, Segue, Stage, Threads};
use segue_bench::workload::{Layout, Monster, Workload};
use segue_bench::{Result, ours};

use crate::RUNS;
use crate::stage::{perform, time};

const SIZES: [usize; 3] = [100, 10_000, 100_000];

const ROWS: [&str; 7] = [
    "Leave a scene, all remembered and a tenth changed",
    "Enter it again",
    "`Save` there, its frame",
    "`Save`, until it is on disk",
    "`Load` that save",
    "Reload one field from disk",
    "The same, its longest frame",
];

/// Prints both tables.
pub fn compare() -> Result<()> {
    println!(
        "| Work, in ms | {} |\n|---|--:|--:|--:|",
        SIZES.map(|size| size.to_string()).join(" | ")
    );
    let mut columns = Vec::new();
    for size in SIZES {
        let runs: Vec<_> = (0..RUNS).map(|_| persist(size)).collect::<Result<_>>()?;
        columns.push(std::array::from_fn::<_, 7, _>(|row| {
            runs.iter().map(|run| run[row]).fold(f64::MAX, f64::min)
        }));
    }
    for (row, work) in ROWS.iter().enumerate() {
        let cells: Vec<_> = columns
            .iter()
            .map(|column| format!("{:.2}", column[row]))
            .collect();
        println!("| {work} | {} |", cells.join(" | "));
    }
    println!(
        "\n| Cells | Entities in each | Frames | Median, ms | 99th percentile | Longest |\n|---|--:|--:|--:|--:|--:|"
    );
    for (side, count, flag) in [
        (100, 20, ""),
        (100, 1000, ""),
        (100, 1000, "persist: Remember, "),
        (12, 10_000, ""),
        (12, 10_000, "persist: Remember, "),
    ] {
        let frames = walk(side, count, flag)?;
        let at = |share: f64| frames[((frames.len() - 1) as f64 * share) as usize];
        let note = if flag.is_empty() {
            ""
        } else {
            ", all remembered"
        };
        println!(
            "| {side} × {side} | {count}{note} | {} | {:.2} | {:.2} | {:.2} |",
            frames.len(),
            at(0.5),
            at(0.99),
            at(1.0)
        );
    }
    Ok(())
}

/// The workload's scene with `flag` on each entity, and its folder.
fn scene(count: usize, flag: &str) -> Result<(String, tempfile::TempDir)> {
    let folder = tempfile::tempdir()?;
    ours::write(
        &Workload::new(count, Layout::EveryFifthAChild),
        folder.path(),
    )?;
    let text = std::fs::read_to_string(folder.path().join("big.scene.ron"))?;
    Ok((
        text.replace("components:", &format!("{flag}components:")),
        folder,
    ))
}

/// The milliseconds of each of [`ROWS`].
fn persist(count: usize) -> Result<[f64; 7]> {
    let (text, folder) = scene(count, "persist: Remember, ")?;
    let path = folder.path().join("big.scene.ron");
    std::fs::write(&path, &text)?;
    std::fs::write(folder.path().join("empty.scene.ron"), "()")?;
    let mut segue = Segue::new(
        Project::default(),
        Folder::new(folder.path(), &Project::default()),
    )
    .register::<Monster>();
    segue.saves = Arc::new(SaveFolder::new(folder.path()));
    let world = &mut World::new();
    segue.install(world);
    world.resource_mut::<Loader>().budget = u64::MAX;
    perform(world, [Action::Preload("empty".into()), Action::go("big")]);
    let hurt = |world: &mut World| {
        world
            .query::<&Monster>()
            .iter(world)
            .filter(|monster| monster.health == u32::MAX)
            .count()
    };
    world
        .query::<&mut Monster>()
        .iter_mut(world)
        .step_by(10)
        .for_each(|mut monster| monster.health = u32::MAX);

    let leave = time(|| perform(world, [Action::go("empty")]));
    let enter = time(|| perform(world, [Action::go("big")]));
    let (frame, save) = longest_frame(world, |world| {
        _ = world.resource_mut::<Stage>().request(Action::save("one"))
    });
    let load = time(|| perform(world, [Action::load("one")]));
    std::fs::write(&path, text.replacen("speed: 1.5", "speed: 2.5", 1))?;
    let (hitch, reload) = longest_frame(world, |world| {
        world
            .resource_mut::<Loader>()
            .reload(FileName::Scene("big".into()))
    });
    assert_eq!(hurt(world), count / 10);
    assert_eq!(
        world
            .query::<&Monster>()
            .iter(world)
            .filter(|monster| monster.speed == 2.5)
            .count(),
        1
    );
    Ok([leave, enter, frame, save, load, reload, hitch])
}

/// Runs until what `begin` has set off is over. Gives the longest frame, and the whole time.
fn longest_frame(world: &mut World, begin: impl FnOnce(&mut World)) -> (f64, f64) {
    let mut longest = 0.0_f64;
    let whole = time(|| {
        begin(world);
        loop {
            longest = longest.max(time(|| segue::frame(world, 0.0)));
            if world.resource::<Stage>().is_settled() {
                break;
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    });
    (longest, whole)
}

/// Goes along the diagonal of a square of cells, as fast as they stream. Gives the milliseconds of each
/// frame in which they did, shortest first.
fn walk(side: i32, count: usize, flag: &str) -> Result<Vec<f64>> {
    let (cell, folder) = scene(count, flag)?;
    let (cell, cells) = (bytes::Bytes::from(cell), -side / 2..side / 2);
    let mut files: Memory = ours::files(folder.path())?;
    let mut text = r#"(entities: {"scout": (persist: Keep, components: [Transform(position: (1e9, 0)), StreamAnchor(radius: 60, margin: 20)]),"#.to_owned();
    for (x, y) in cells
        .clone()
        .flat_map(|x| cells.clone().map(move |y| (x, y)))
    {
        files = files.with(&format!("{x}_{y}.scene.ron"), cell.clone());
        text += &format!(
            r#""{x}_{y}": (components: [Transform(position: ({x}00, {y}00)), Streamed(scene: "{x}_{y}", size: (100, 100))]),"#
        );
    }
    let world = &mut ours::game(
        files.with("world.scene.ron", text + "})"),
        Threads::Background,
    );
    perform(world, [Action::go("world")]);
    let (scout, mut frames) = (
        segue::find(world, "scout").ok_or("the world has no scout")?,
        Vec::new(),
    );
    for step in cells.start * 4..cells.end * 4 {
        world.entity_mut(scout).insert(Transform::from_translation(
            Vec2::splat(25.0 * step as f32).extend(0.0),
        ));
        loop {
            let millis = time(|| segue::frame(world, 0.0));
            // The rest of a frame, in which the loads go on.
            std::thread::sleep(Duration::from_millis(2));
            frames.push(millis);
            if world.resource::<Stage>().is_settled() {
                break;
            }
        }
    }
    assert!(world.query::<&Monster>().iter(world).count() >= count);
    frames.sort_by(f64::total_cmp);
    Ok(frames)
}
