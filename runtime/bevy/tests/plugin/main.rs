//! The plugin's tests. None needs a display; those of pictures need a graphics driver.

mod cameras;
mod clocks;
mod conformance;
mod entities;
mod files;
mod game;
mod pictures;
mod screen;
#[cfg(feature = "audio")]
mod sound;
mod types;
