//! `segue test`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use segue::Segue;
use segue::script::Script;
use segue_format::{Problem, TextFile};

use crate::disk;
use crate::editing::Files;

#[derive(clap::Args)]
pub(super) struct Test {
    /// The project, or a first script in it
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Scripts, or folders of them [default: every *.play.ron in the project]
    #[arg(value_name = "SCRIPT")]
    scripts: Vec<PathBuf>,
}

impl Test {
    pub fn run(self) -> Result<ExitCode> {
        let (mut segue, folder) = super::open(&self.project)?;
        segue
            .types_mut()
            .assume_defaults(&Files::on_disk(folder.clone()).schema()?);
        let root = folder.root();
        let scripts = self.scripts(root);
        let mut failed = 0;
        for path in &scripts {
            let inside = path
                .canonicalize()
                .ok()
                .and_then(|path| disk::relative(root, &path));
            let name = inside.unwrap_or_else(|| path.display().to_string());
            match play(path, &name, &segue) {
                Ok(()) => writeln!(stdout(), "ok   {name}")?,
                Err(problem) => {
                    writeln!(
                        stdout(),
                        "FAIL {name}\n{}\n",
                        super::report(&problem, stdout())
                    )?;
                    failed += 1;
                }
            }
        }
        writeln!(
            stdout(),
            "{} passed, {failed} failed",
            scripts.len() - failed
        )?;
        Ok(super::status(failed > 0))
    }

    /// A script is looked for from the current folder, then from the project's.
    fn scripts(self, root: &Path) -> Vec<PathBuf> {
        let first =
            Some(self.project).filter(|path| path.to_string_lossy().ends_with(disk::SCRIPT));
        let mut named: Vec<_> = first.into_iter().chain(self.scripts).collect();
        if named.is_empty() {
            named.push(root.to_owned());
        }
        let expand = |path: PathBuf| match [path.clone(), root.join(&path)]
            .into_iter()
            .find(|path| path.exists())
        {
            Some(folder) if folder.is_dir() => {
                let scripts = disk::walk(&folder).filter(|(name, _)| name.ends_with(disk::SCRIPT));
                scripts.map(|(_, entry)| entry.into_path()).collect()
            }
            Some(script) => vec![script],
            None => super::misuse(format!("the script {} does not exist", path.display())),
        };
        named.into_iter().flat_map(expand).collect()
    }
}

fn play(path: &Path, name: &str, segue: &Segue) -> Result<(), Problem> {
    let file = TextFile::from_read(name, std::fs::read(path).map(Into::into))?;
    Script::read(file)?.play(segue)
}
