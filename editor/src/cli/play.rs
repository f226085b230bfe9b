//! `segue play`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use segue::{EventKind, Failure, Segue};

use crate::preview::Preview;
use crate::ui;

#[derive(clap::Args)]
pub(super) struct Play {
    /// The project
    #[arg(default_value = ".")]
    project: PathBuf,
    /// The scene to open with [default: the project's `start`]
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
}

impl Play {
    pub fn run(self) -> Result<ExitCode> {
        let (mut segue, folder) = super::open(&self.project)?;
        match Segue::watch(folder.root()) {
            Ok(mut watched) => {
                watched.effects = segue.effects;
                segue = watched;
            }
            Err(problem) => eprintln!("warning: edits will not be reloaded: {}", problem.cause),
        }
        let scene = self.scene.as_deref().or(segue.project.start.as_deref());
        let scene =
            scene.context("project.ron names no `start` scene; give it one, or use --scene")?;
        let scene = super::existing_scene(&folder, scene)?;
        let mut game = Preview::start(&segue, scene.clone());
        game.observe(|event| match &event.failure {
            Some(Failure::File(problem)) => {
                eprintln!("{}", super::report(problem, std::io::stderr()))
            }
            Some(failure) if event.kind == EventKind::Skipped => eprintln!("warning: {failure}"),
            Some(failure) => eprintln!("error: {failure}"),
            None => {}
        });
        let first = game.stage().newest_request(&scene).cloned();
        ui::play(&segue.project.name, game)?;
        Ok(super::status(
            first.is_some_and(|first| first.failure().is_some()),
        ))
    }
}
