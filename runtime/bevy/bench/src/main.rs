//! Times the plugin beside a Bevy app without it:
//! `cargo run --release -p segue-bevy-bench [ENTITIES]`.
//!
//! Both end up with the same names, transforms, sprites and game components, and are checked for
//! that. They run all of Bevy's main world, and only the row that says so draws.

mod apps;

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::RenderDevice;
use segue_bench::workload::{Layout, Monster, Workload};
use segue_bench::{Result, ours};
use segue_bevy::prelude::*;

use crate::apps::{Drawing, Project};

const RUNS: usize = 5;
const ROWS: [&str; 5] = [
    "Load, up to the entities",
    "Load, up to the end of that frame",
    "A frame in which nothing moves",
    "A frame in which everything does",
    "Unload, with its frame",
];

fn main() -> Result<()> {
    println!("| Entities | Work | Bevy alone, ms | With Segue, ms |");
    println!("|--:|---|--:|--:|");
    let only = std::env::args()
        .nth(1)
        .map(|count| count.parse())
        .transpose()?;
    for count in only.map_or(vec![20, 10_000, 100_000], |count| vec![count]) {
        let folder = tempfile::tempdir()?;
        ours::write(
            &Workload::new(count, Layout::EveryFifthAChild),
            folder.path(),
        )?;
        let project = Project::new(folder.path())?;
        let mut best = [[Duration::MAX; 2]; ROWS.len()];
        for _ in 0..RUNS {
            for (column, times) in [alone(&project)?, with_segue(&project)?]
                .into_iter()
                .enumerate()
            {
                for (row, time) in best.iter_mut().zip(times) {
                    row[column] = time.min(row[column]);
                }
            }
        }
        let drawn_alone = frame(&mut project.alone(Drawing::On)?.app);
        let drawn = [
            drawn_alone,
            frame(&mut project.with_segue(Drawing::On)?.app),
        ];
        let drawn = ("A frame that is drawn, at 1280×720", drawn);
        for (work, times) in ROWS.into_iter().zip(best).chain([drawn]) {
            let [alone, ours] = times.map(|time| time.as_secs_f64() * 1e3);
            println!("| {count} | {work} | {alone:.2} | {ours:.2} |");
        }
    }
    Ok(())
}

fn alone(project: &Project) -> Result<[Duration; ROWS.len()]> {
    let unload = |world: &mut World| {
        let mut roots = world.query_filtered::<Entity, (With<Monster>, Without<ChildOf>)>();
        for root in Vec::from_iter(roots.iter(world)) {
            world.despawn(root);
        }
    };
    Ok(measure(project.alone(Drawing::Off)?, unload))
}

fn with_segue(project: &Project) -> Result<[Duration; ROWS.len()]> {
    let unload = |world: &mut World| _ = world.resource_mut::<Stage>().request(Action::go("empty"));
    Ok(measure(project.with_segue(Drawing::Off)?, unload))
}

fn measure(mut loaded: apps::Loaded, unload: fn(&mut World)) -> [Duration; ROWS.len()] {
    let app = &mut loaded.app;
    let still = frame(app);
    let walk = |mut monsters: Query<&mut Transform, With<Monster>>| {
        monsters
            .iter_mut()
            .for_each(|mut monster| monster.translation.x += 0.1);
    };
    app.add_systems(Update, walk);
    let moving = frame(app);
    let start = Instant::now();
    unload(app.world_mut());
    app.update();
    let unloaded = start.elapsed();
    assert_eq!(
        app.world_mut()
            .query::<&Monster>()
            .iter(app.world())
            .count(),
        0
    );
    [loaded.to_entities, loaded.to_frame, still, moving, unloaded]
}

/// The median of some frames.
fn frame(app: &mut App) -> Duration {
    let mut times = [(); 21].map(|()| {
        let start = Instant::now();
        app.update();
        if let Some(device) = app.world().get_resource::<RenderDevice>() {
            device
                .poll(PollType::wait_indefinitely())
                .expect("the frame ends");
        }
        start.elapsed()
    });
    times.sort();
    times[times.len() / 2]
}
