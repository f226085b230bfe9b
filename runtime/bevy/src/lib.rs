//! Runs [Segue](segue)'s scenes in a Bevy game.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use segue_bevy::prelude::*;
//!
//! #[derive(Component, Reflect, Default)]
//! #[reflect(Component, Default)]
//! struct Spin { speed: f32 }
//!
//! fn spin(time: Res<Time>, mut spinners: Query<(&Spin, &mut Transform)>) {
//!     for (spin, mut transform) in &mut spinners {
//!         transform.rotate_z(spin.speed * time.delta_secs());
//!     }
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, SeguePlugin::default()))
//!     .add_systems(Update, spin)
//!     .run();
//! ```
//!
//! That opens the `start` scene of `assets/project.ron`, whose files can name `Spin`.
//!
//! | To | Use |
//! |---|---|
//! | change scene | [`Stage::request`](segue::Stage::request) |
//! | hear of it | [`SceneEvent`](segue::SceneEvent), as a message or with an observer |
//! | run a system only in some scene | a [`Scoped`](segue::Scoped) schedule, or the [`conditions`](segue::conditions) |
//! | keep a new sprite, sound or UI from going with its scene | [`Unowned`](segue::Unowned) |
//! | have what you spawn, and your resources, saved | [`Keep`](segue::Keep), [`Remember`](segue::Remember) and [`Saved`](segue::ReflectSaved) |
//! | find the camera, or bring your own | [`StageCamera`] |
//! | edit your components in the editor | [`SeguePlugin::export_schema`] |
//! | test a flow with your systems running | [`Headless`] |

#[cfg(feature = "audio")]
mod audio;
mod export;
mod files;
mod fixed;
mod gamepads;
mod headless;
mod hidden;
mod input;
mod look;
mod plugin;
mod render;
mod report;
mod start;
mod time;
mod types;
mod view;

pub use headless::Headless;
pub use plugin::SeguePlugin;
pub use segue;
pub use view::StageCamera;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;

/// What most games need. None of these names is in Bevy's prelude.
pub mod prelude {
    pub use segue::prelude::*;

    pub use crate::{SeguePlugin, StageCamera};
}
