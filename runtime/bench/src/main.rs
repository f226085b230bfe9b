//! Times Segue beside Bevy's own scene loader: `cargo run --release -p segue-bench`.
//!
//! Each load runs in a new process, as a game's first load does, from bytes in memory to a world.
//! Segue's time also covers global transforms and the first draw list. Every loaded world is
//! checked against a digest of the workload, so a fast wrong answer stops the run.

mod bevy;
#[cfg(feature = "editor")]
mod editor;
mod stage;
mod state;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use bevy_ecs::world::World;
use segue_bench::workload::{self, Layout, Workload};
use segue_bench::{Result, ours};

const RUNS: usize = 7;
const WORKLOADS: [(&str, Workload); 7] = [
    ("20 entities", Workload::new(20, Layout::EveryFifthAChild)),
    (
        "10,000 entities",
        Workload::new(10_000, Layout::EveryFifthAChild),
    ),
    (
        "100,000 entities",
        Workload::new(100_000, Layout::EveryFifthAChild),
    ),
    (
        "100,000 prefab instances with overrides",
        Workload::new(100_000, Layout::Instances),
    ),
    (
        "100,000 children of one parent",
        Workload::new(100_000, Layout::OneParent),
    ),
    (
        "100,000 in chains 1,000 deep",
        Workload::new(100_000, Layout::Chains),
    ),
    (
        "100,000 with parents after their children",
        Workload::new(100_000, Layout::ParentsLast),
    ),
];

fn main() -> Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [flag, loader, folder] if flag == "--load" => load_once(loader, Path::new(folder)),
        [word, filter @ ..] if word == "stage" => stage::compare(&filter.join(" ")),
        [word] if word == "state" => state::compare(),
        #[cfg(feature = "editor")]
        [word] if word == "editor" => editor::compare(),
        #[cfg(not(feature = "editor"))]
        [word] if word == "editor" => Err("the editor's rows need `--features editor`".into()),
        words => compare(words.first().map_or("", String::as_str)),
    }
}

/// Prints the table, for the workloads whose names contain `filter`.
fn compare(filter: &str) -> Result<()> {
    println!("| Workload | Bevy, ms | Segue, ms | Faster by | Bevy, MB | Segue, MB |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, workload) in WORKLOADS.iter().filter(|(name, _)| name.contains(filter)) {
        let folder = tempfile::tempdir()?;
        let mut world = workload.world();
        let digest = workload::digest(&mut world);
        bevy::write(&mut world, folder.path())?;
        ours::write(workload, folder.path())?;
        let mut best = [Sample {
            millis: f64::MAX,
            megabytes: 0.0,
        }; 2];
        for _ in 0..RUNS {
            for (best, loader) in best.iter_mut().zip(["bevy", "segue"]) {
                let sample = Sample::take(loader, folder.path(), digest)?;
                *best = if sample.millis < best.millis {
                    sample
                } else {
                    *best
                };
            }
        }
        let [bevy, ours] = best;
        let ratio = bevy.millis / ours.millis;
        let times = format!("{:.2} | {:.2} | {ratio:.1}×", bevy.millis, ours.millis);
        println!(
            "| {name} | {times} | {:.0} | {:.0} |",
            bevy.megabytes, ours.megabytes
        );
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Sample {
    millis: f64,
    megabytes: f64,
}

impl Sample {
    fn take(loader: &str, folder: &Path, digest: u64) -> Result<Self> {
        let output = Command::new(std::env::current_exe()?)
            .args(["--load", loader])
            .arg(folder)
            .output()?;
        let report = String::from_utf8(output.stdout)?;
        let [millis, megabytes, found] = report.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(String::from_utf8(output.stderr)?.into());
        };
        if found.parse::<u64>()? != digest {
            return Err(format!("{loader} loaded a world that differs from the workload").into());
        }
        Ok(Self {
            millis: millis.parse()?,
            megabytes: megabytes.parse()?,
        })
    }
}

fn load_once(loader: &str, folder: &Path) -> Result<()> {
    let (mut world, time): (World, Duration) = match loader {
        "bevy" => bevy::load(folder)?,
        _ => ours::load(folder)?,
    };
    let peak = peak_megabytes().unwrap_or(f64::NAN);
    println!(
        "{} {peak} {}",
        time.as_secs_f64() * 1e3,
        workload::digest(&mut world)
    );
    Ok(())
}

/// The most memory that this process has held, the file's text included. Only Linux tells.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}
