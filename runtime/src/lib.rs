//! Scenes for 2D games on `bevy_ecs`: loading, a stack of levels, transitions and kept entities.
//!
//! The runtime has no window and no GPU. A host gives it time and [`Input`], and paints the
//! [`draw::Picture`] that it gives back.
//!
//! ```
//! use bevy_ecs::prelude::*;
//! use bevy_reflect::prelude::*;
//! use segue::prelude::*;
//!
//! #[derive(Component, Reflect, Default)]
//! #[reflect(Component, Default)]
//! struct Health { current: u32, max: u32 }
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
//! let mut world = World::new();
//! Segue::open("scenes")?.register::<Health>().install(&mut world);
//!
//! let request = world.resource_mut::<Stage>().request(Action::go("town"));
//! while !request.is_finished() {
//!     segue::frame(&mut world, 1.0 / 60.0);
//!     let picture = segue::draw::picture(&mut world); // for the host to paint
//! }
//!
//! let hero = segue::find(&world, "hero").expect("the town has a hero");
//! assert_eq!(world.get::<Health>(hero).map(|health| health.max), Some(3));
//! # Ok(()) }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | change scene | [`Stage::request`] with an [`Action`] |
//! | hear of it | [`SceneEvent`], as a message or with an observer |
//! | run your own systems | the [`Frame`] schedule and its [`Phase`]s, with [`Clocks`] |
//! | refer to another entity | an [`Address`] field, with [`Addresses`] |
//! | spawn into a scene | [`InScene`], [`Owner`], or a parent |
//! | run a system only in some scene | the [`conditions`] |
//! | test a flow | a [`script::Script`] |

pub mod components;
pub mod conditions;
pub mod draw;
pub mod host;
pub mod live;
pub mod script;
pub mod source;

mod clock;
mod data;
mod directory;
mod draft;
mod frame;
mod hide;
mod input;
mod load;
mod remember;
mod scene;
mod setup;
mod spawn;
mod stage;
mod types;

pub use clock::{Clocks, FrameTime};
pub use data::Data;
pub use directory::{Addresses, Asker, find};
pub use draft::Draft;
pub use frame::{Frame, Phase, frame};
pub use input::Input;
pub use load::{Image, Loader, Threads};
pub use scene::{Activity, DrawOrder, Id, InScene, Kept, Owner, Scene};
pub use segue_format::{self as format, Address, Color, ImagePath, SceneName};
pub use setup::{Segue, Settings};
pub use stage::{
    Action, Arrival, Curtain, Emitted, Entry, EventKind, Failure, Handle, Level, SceneEvent, Stage,
    Status,
};
pub use types::{ReflectSaved, Types};

#[cfg(doctest)]
#[doc = include_str!("../../docs/runtime.md")]
struct Manual;

/// What most games need. None of these names is in Bevy's prelude.
pub mod prelude {
    pub use crate::conditions::*;
    pub use crate::{
        Action, Address, Addresses, Clocks, Emitted, Entry, EventKind, Frame, InScene, Owner,
        Phase, ReflectSaved, SceneEvent, Segue, Stage, Status,
    };
}
