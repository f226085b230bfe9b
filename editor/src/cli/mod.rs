//! The `segue` program's commands.

mod check;
mod mv;
mod play;
mod render;
mod set;
mod test;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use segue::source::Folder;
use segue::{Failure, Segue};
use segue_format::{Cause, EntityId, FileName, Problem, SceneName};

use crate::editing::{Editor, ProjectFile, Refusal};
use crate::{disk, template, ui};

/// A scene editor and runtime for 2D games. With no command, opens the editor.
#[derive(Parser)]
#[command(name = "segue", version, args_conflicts_with_subcommands = true, after_help = AFTER_HELP)]
struct Arguments {
    /// The project to edit, or a scene in it [default: the current folder]
    project: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

const AFTER_HELP: &str = "\
PROJECT is a project's folder, a folder that holds scenes/project.ron or assets/project.ron, or
any file in the project.

Exit status: 0 fine, 1 the project or a test has errors, 2 wrong usage.";

#[derive(Subcommand)]
enum Command {
    /// Play the game in a plain window.
    Play(play::Play),
    /// Make a small project that already plays. Never overwrites.
    New {
        /// The folder to make it in
        dir: PathBuf,
    },
    /// Report every error and warning, with its place and a suggested mend.
    Check(check::Check),
    /// Run play scripts.
    Test(test::Test),
    /// Merge fields into a component on disk, changing nothing else.
    Set(set::Set),
    /// Rename or move something, and every reference to it.
    Mv(mv::Move),
    /// Draw a scene into a PNG file.
    Render(render::Render),
}

/// Runs the program with the process's arguments.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        None => edit(arguments.project.as_deref()),
        Some(Command::New { dir }) => new(&dir),
        Some(Command::Play(play)) => play.run(),
        Some(Command::Check(check)) => check.run(),
        Some(Command::Test(test)) => test.run(),
        Some(Command::Set(set)) => set.run(),
        Some(Command::Mv(mv)) => mv.run(),
        Some(Command::Render(render)) => render.run(),
    };
    outcome.unwrap_or_else(|error| {
        match (
            error.downcast_ref::<Problem>(),
            error.downcast_ref::<Refusal>(),
        ) {
            (Some(problem), _) | (_, Some(Refusal::File(problem))) => {
                eprintln!("{}", report(problem, std::io::stderr()))
            }
            _ => eprintln!("error: {error:#}"),
        }
        ExitCode::FAILURE
    })
}

fn edit(path: Option<&Path>) -> Result<ExitCode> {
    if let Some(missing) = path.filter(|path| !path.exists()) {
        misuse(format!(
            "`{}` is neither a command nor a path that exists",
            missing.display()
        ));
    }
    ui::run(path.unwrap_or(Path::new(".")))?;
    Ok(ExitCode::SUCCESS)
}

fn new(folder: &Path) -> Result<ExitCode> {
    template::create(folder)?;
    println!(
        "Made a project in {0}. Open it with: segue {0}",
        folder.display()
    );
    Ok(ExitCode::SUCCESS)
}

/// The folder of the project at `path`. If there is none, the program ends.
fn project_root(path: &Path) -> PathBuf {
    disk::find_project(path).unwrap_or_else(|| match path.exists() {
        true => misuse(format!(
            "there is no project.ron in or above {}; `segue new` makes a project",
            path.display()
        )),
        false => misuse(format!("{} does not exist", path.display())),
    })
}

/// The runtime for the project at `path`, with none of the game's own code.
fn open(path: &Path) -> Result<(Segue, Folder)> {
    let (project, folder) = Folder::open(&project_root(path))?;
    let mut segue = Segue::new(project, folder.clone());
    segue.effects.fades_for_unknown = true;
    Ok((segue, folder))
}

/// A scene that was named on the command line, or else the nearest one as a suggestion.
fn existing_scene(folder: &Folder, name: &str) -> Result<SceneName> {
    let file = FileName::Scene(name.into());
    file.validate().map_err(Failure::Named)?;
    ensure!(
        folder.path(&file).exists(),
        Cause::unknown_file(
            &file,
            disk::list(folder).keys().filter_map(ProjectFile::name)
        )
        .message()
    );
    Ok(name.into())
}

/// The file that an address on the command line starts with.
fn scene_or_prefab(editor: &Editor, name: &str, id: &EntityId) -> FileName {
    let (scene, prefab) = (FileName::Scene(name.into()), FileName::Prefab(name.into()));
    let is_prefab = editor.exists(&prefab) && (id.is_root() || !editor.exists(&scene));
    FileName::from_path(name).unwrap_or(if is_prefab { prefab } else { scene })
}

fn misuse(message: String) -> ! {
    Arguments::command()
        .error(ErrorKind::InvalidValue, message)
        .exit()
}

/// A problem with its line quoted, in colour if it is going to a terminal.
fn report(problem: &Problem, stream: impl IsTerminal) -> String {
    problem.report(stream.is_terminal() && std::env::var_os("NO_COLOR").is_none())
}

fn status(failed: bool) -> ExitCode {
    if failed {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
