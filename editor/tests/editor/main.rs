//! The editor's tests: its commands, its window and its command line.

mod cli;
mod copies;
mod disk;
mod driver;
mod editing;
#[path = "../../../runtime/tests/effects/mod.rs"]
mod effects;
mod hierarchy;
mod inspector;
#[cfg(unix)]
mod launch;
mod player;
mod prefabs;
mod project;
mod random;
mod renames;
mod schema;
mod tools;
mod window;
mod workspace;
