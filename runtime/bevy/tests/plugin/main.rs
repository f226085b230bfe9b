//! The plugin's tests. None needs a display; those of pictures need a graphics driver.

mod cameras;
mod clocks;
mod conformance;
mod effects;
mod entities;
mod files;
mod game;
#[path = "../../../tests/effects/mod.rs"]
mod pictured;
mod pictures;
mod saves;
mod scopes;
mod screen;
#[cfg(feature = "audio")]
mod sound;
mod types;
