//! `segue check`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use segue::Segue;
use segue::source::Folder;
use segue_format::{Problem, Project, Severity, TextFile, has_errors};

use super::counted;
use crate::disk;
use crate::editing::Files;

#[derive(clap::Args)]
pub(super) struct Check {
    /// The project
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Print one array of {severity, code, file, line, column, message}
    #[arg(long)]
    json: bool,
    /// Also say what of this save no longer fits the project
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

#[derive(serde::Serialize)]
struct Record<'a> {
    severity: Severity,
    code: String,
    file: &'a str,
    line: u32,
    column: u32,
    message: String,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let (project, folder) = disk::open_project(&super::project_root(&self.project));
        let files = Files::on_disk(folder.clone());
        let contents = files.contents();
        let mut problems = files.check(&contents);
        if let Some(path) = &self.save {
            let known = problems.clone();
            problems.extend(
                examine(path, project, &folder)
                    .into_iter()
                    .filter(|problem| !known.contains(problem)),
            );
        }
        let mut out = std::io::BufWriter::new(stdout());
        if self.json {
            serde_json::to_writer_pretty(
                &mut out,
                &problems.iter().map(record).collect::<Vec<_>>(),
            )?;
            writeln!(out)?;
        } else {
            for problem in &problems {
                writeln!(out, "{}\n", super::report(problem, stdout()))?;
            }
            let count = |severity| {
                problems
                    .iter()
                    .filter(|problem| problem.cause.severity() == severity)
                    .count()
            };
            let (errors, warnings) = (
                counted(count(Severity::Error), "error"),
                counted(count(Severity::Warning), "warning"),
            );
            writeln!(
                out,
                "Checked {}: {errors}, {warnings}",
                counted(
                    contents.texts.len() + usize::from(self.save.is_some()),
                    "file"
                )
            )?;
        }
        out.flush()?;
        Ok(super::status(has_errors(&problems)))
    }
}

fn examine(path: &Path, project: Project, folder: &Folder) -> Vec<Problem> {
    let segue = Segue::new(project, folder.clone());
    let schema = Files::on_disk(folder.clone())
        .schema()
        .unwrap_or_else(|_| segue.types().schema());
    match TextFile::from_read(&path.to_string_lossy(), std::fs::read(path).map(Into::into)) {
        Ok(save) => segue::save::examine(&segue, &save, &schema),
        Err(problem) => vec![problem],
    }
}

fn record(problem: &Problem) -> Record<'_> {
    let Problem {
        cause,
        file,
        line,
        column,
        ..
    } = problem;
    Record {
        severity: cause.severity(),
        code: cause.code(),
        file,
        line: *line,
        column: *column,
        message: cause.message(),
    }
}
