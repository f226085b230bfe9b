//! Scenes for 2D games on `bevy_ecs`. A host gives it time and [`Input`], and paints its picture.
//!
//! ```
//! use bevy_ecs::prelude::*;
//! use bevy_reflect::prelude::*;
//! use segue::prelude::*;
//!
//! #[derive(Component, Reflect, Default)]
//! struct Health { current: u32, max: u32 } // files can write `Health(max: 3)`
//!
//! fn summon(mut commands: Commands) {
//!     commands.spawn(Health { current: 1, max: 1 }); // goes with the cave
//! }
//!
//! fn flee(monsters: Own<&Health>, mut stage: ResMut<Stage>) { // only the cave's
//!     if monsters.iter().any(|health| health.current > 0) {
//!         stage.request(Action::Go(Entry::new("town").at("doorstep").transition("fade")));
//!     }
//! }
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
//! let mut world = World::new();
//! Segue::open("scenes")?.register::<Health>().install(&mut world);
//! world.resource_mut::<Schedules>()
//!     .add_systems(Hook::Load.of("cave"), summon)
//!     .add_systems(Phase::Update.of("cave"), flee);
//!
//! world.resource_mut::<Stage>().request(Action::go("cave"));
//! while segue::find(&world, "town:doorstep").is_none() {
//!     segue::frame(&mut world, 1.0 / 60.0);
//!     let picture = segue::draw::picture(&mut world); // for the host to paint
//! }
//! # Ok(()) }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | change scene, and follow that | [`Stage::request`] with an [`Action`], its [`Handle`], and [`SceneEvent`] |
//! | run systems | the [`Phase`]s of [`Frame`], [`FixedStep`] and [`Hook`]s, [`Scoped`] to a scene or not |
//! | keep time | [`Here::delta`], [`Clocks`], and each scene's [`Clock`] |
//! | find entities and state | [`Own`], [`OwnState`], [`Addresses`] and [`Names`] |
//! | choose who owns one | [`InScene`] and [`Unowned`] |
//! | make state last | [`Keep`], [`Remember`], [`Unsaved`], [`Restored`] and [`Saves`] |
//! | build a scene, or an effect | a [`Blueprint`], or a [`draw::CustomEffect`] |
//! | use a second world | [`world_apart`] and [`Handover`] |
//! | test a flow | a [`script::Script`] |

pub mod components;
pub mod conditions;
pub mod draw;
pub mod host;
pub mod live;
pub mod save;
pub mod script;
pub mod sound;
pub mod source;
#[cfg(feature = "hot-reload")]
pub mod watch;

mod adopt;
mod blueprint;
mod clock;
mod data;
mod deadline;
mod directory;
mod draft;
mod frame;
mod handover;
mod hide;
mod input;
mod listing;
mod load;
mod named;
mod persist;
mod reload;
mod scene;
mod scope;
mod setup;
mod spawn;
mod stage;
mod stream;
mod types;

pub use adopt::Unowned;
pub use bevy_math as math;
pub use blueprint::{Blueprint, Piece};
pub use clock::{Clock, Clocks, FrameTime};
pub use data::Data;
pub use directory::{Addresses, Asker, find};
pub use draft::{Draft, Drafter};
pub use frame::{Frame, Phase, frame};
pub use handover::Handover;
pub use input::Input;
pub use load::{Asset, Counts, Image, Loader, Progress, Threads};
pub use named::{Names, find_named};
pub use persist::{Keep, Remember, Restored};
pub use reload::reload;
pub use save::Saves;
pub use scene::{Activity, DrawOrder, Id, InScene, Kept, Owner, Scene};
pub use scope::{FixedStep, Here, Hook, Own, OwnState, Scoped};
pub use segue_format::{
    self as format, Address, AssetFile, Color, FontPath, ImagePath, Pace, Persist, PrefabName,
    SceneName, SoundPath,
};
pub use setup::{Segue, Settings, world_apart};
pub use spawn::DespawnLater;
pub use stage::{
    Action, Arrival, Curtain, Emitted, Entry, EventKind, Failure, Handle, Level, SceneEvent, Stage,
    Status, tear_down,
};
pub use types::{ReflectSaved, Types, Unsaved};

#[cfg(doctest)]
#[doc = include_str!("../../docs/runtime.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/state.md")]
struct StateManual;

/// What most games need. None of these names is in Bevy's prelude.
pub mod prelude {
    pub use crate::conditions::*;
    pub use crate::{
        Action, Address, Addresses, Blueprint, Clock, Clocks, DespawnLater, Emitted, Entry,
        EventKind, FixedStep, Frame, Here, Hook, InScene, Keep, Names, Own, OwnState, Owner, Phase,
        Piece, ReflectSaved, Remember, Restored, Saves, SceneEvent, Segue, Stage, Status, Unowned,
        Unsaved,
    };
}
