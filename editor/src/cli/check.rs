//! `segue check`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use segue_format::{Problem, Severity, has_errors};

use crate::disk;

#[derive(clap::Args)]
pub(super) struct Check {
    /// The project
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Print one array of {severity, code, file, line, column, message}
    #[arg(long)]
    json: bool,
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
        let (_, folder) = disk::open_project(&super::project_root(&self.project));
        let contents = disk::contents(&folder, Default::default());
        let problems = disk::check(&folder, &contents);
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
                counted(contents.texts.len(), "file")
            )?;
        }
        out.flush()?;
        Ok(super::status(has_errors(&problems)))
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

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
