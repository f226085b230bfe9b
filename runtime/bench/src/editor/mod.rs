//! What editing costs: `cargo run --release -p segue-bench --features editor -- editor`.

mod commands;
mod window;

use std::path::Path;

use segue::format::FileName;
use segue_bench::workload::{Layout, Workload};
use segue_bench::{Result, ours};
use segue_editor::editing::{Command, Editor};

use crate::stage::time;
use crate::{RUNS, bevy};

const SIZES: [usize; 2] = [1_000, 100_000];
const LAYOUTS: [(&str, Layout); 3] = [
    ("", Layout::EveryFifthAChild),
    (", instances", Layout::Instances),
    (", one parent", Layout::OneParent),
];

/// Some work's name, and its milliseconds.
type Rows = Vec<(&'static str, f64)>;

/// Prints both tables.
pub fn compare() -> Result<()> {
    println!("| Work | Against | Segue, ms | It, ms | Faster by |\n|---|---|--:|--:|--:|");
    against_peers()?;
    println!("\n| Work, in ms | 1,000 entities | 100,000 | Ratio |\n|---|--:|--:|--:|");
    for (shape, layout) in LAYOUTS {
        let [small, large] = SIZES.map(|count| -> Result<Rows> {
            let folder = project(&Workload::new(count, layout))?;
            let frames = if shape.is_empty() {
                window::rows(folder.path())?
            } else {
                Vec::new()
            };
            Ok([
                commands::rows(open(folder.path())?, !shape.is_empty())?,
                frames,
            ]
            .concat())
        });
        for ((work, small), (_, large)) in small?.into_iter().zip(large?) {
            println!(
                "| {work}{shape} | {small:.4} | {large:.4} | {:.1} |",
                large / small
            );
        }
    }
    Ok(())
}

fn against_peers() -> Result<()> {
    let workload = Workload::new(SIZES[1], Layout::EveryFifthAChild);
    let (folder, mut world) = (project(&workload)?, workload.world());
    let (root, mut editor) = (folder.path(), open(folder.path())?);
    let row = |work, peer, ours: f64, theirs: f64| {
        println!(
            "| {work} | {peer} | {ours:.2} | {theirs:.2} | {:.1}× |",
            theirs / ours
        )
    };
    let their_save = best(|| Ok(time(|| bevy::write(&mut world, root))))?;
    let their_load = best(|| Ok(bevy::load(root)?.1.as_secs_f64() * 1e3))?;
    row(
        "Open",
        "Bevy's RON loader",
        best(|| Ok(time(|| open(root))))?,
        their_load,
    );
    let save = best(|| {
        editor.apply(commands::nudge(&editor, 500))?;
        let took = time(|| editor.apply(Command::Save));
        editor
            .unsaved_files()
            .next()
            .is_none()
            .then_some(took)
            .ok_or("the scene was not saved".into())
    });
    row("Save after one edit", "Bevy's save", save?, their_save);
    let mesh = best(|| Ok(window::mesh(editor.view())))?;
    let peer = "rebuilding an egui `Mesh`";
    row(
        "Panning, all in sight: the sprites",
        peer,
        window::sprites(editor.view())?,
        mesh,
    );
    row(
        "The same, with every panel",
        peer,
        window::panning(root)?,
        mesh,
    );
    Ok(())
}

/// A project whose start scene is the workload. It is in memory if the system allows, where a sync is free.
fn project(workload: &Workload) -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir())?;
    ours::write(workload, folder.path())?;
    std::fs::write(folder.path().join("project.ron"), r#"(start: "big")"#)?;
    Ok(folder)
}

fn open(root: &Path) -> Result<Editor> {
    let mut editor = Editor::open(root);
    editor.apply(Command::Open(FileName::Scene("big".into())))?;
    editor.refresh();
    editor
        .failure()
        .cloned()
        .map_or(Ok(editor), |failure| Err(failure.into()))
}

fn best(mut run: impl FnMut() -> Result<f64>) -> Result<f64> {
    (0..RUNS).try_fold(f64::MAX, |best, _| Ok(best.min(run()?)))
}

/// The median of each row's samples.
fn medians<const N: usize>(names: [&'static str; N], samples: &[[f64; N]]) -> Rows {
    let median = |row: usize| {
        let mut times = Vec::from_iter(samples.iter().map(|sample| sample[row]));
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    (0..N).map(|row| (names[row], median(row))).collect()
}
