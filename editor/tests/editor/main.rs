//! The editor's tests: its commands, its window and its command line.

mod cli;
mod disk;
mod editing;
mod project;
mod window;
