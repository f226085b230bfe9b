//! The editor's tests: its commands, its window and its command line.

mod cli;
mod disk;
mod driver;
mod editing;
#[path = "../../../runtime/tests/effects/mod.rs"]
mod effects;
#[cfg(unix)]
mod launch;
mod player;
mod project;
mod schema;
mod window;
