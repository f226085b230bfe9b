//! The editor's tests: its commands, its window and its command line.

mod cli;
mod disk;
mod driver;
mod editing;
#[cfg(unix)]
mod launch;
mod project;
mod schema;
mod window;
