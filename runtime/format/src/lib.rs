//! Segue's files: scenes, prefabs and the project file, in RON.
//!
//! This crate reads, edits and checks text. It has no ECS and opens no file.
//!
//! | To | Use |
//! |---|---|
//! | load a scene quickly | [`Outline`], then [`Resolved`], then a [`Reader`] on each component |
//! | edit one and lose nothing | [`Document`] |
//! | find what is wrong | [`check()`] |

pub mod limits;
pub mod outline;
pub mod prefab;
pub mod schema;
pub mod syntax;

mod check;
mod color;
mod document;
mod keys;
mod names;
mod problem;
mod project;
mod rename;
mod ron_file;
mod text;
mod transition;
mod value;

pub use check::{Contents, check, check_component, has_errors};
pub use color::Color;
pub use document::{Authored, Document, Rank};
pub use keys::{KEYS, STANDARD_INPUTS};
pub use names::{
    Address, AssetFile, EntityId, FileName, FontPath, ImagePath, InputName, PrefabName, SceneName,
    SoundPath, TransitionName,
};
pub use outline::{Outline, Pace, Persist};
pub use prefab::Resolved;
pub use problem::{Cause, Error, Noun, Problem, Result, Severity};
pub use project::Project;
pub use rename::Rename;
pub use schema::Schema;
pub use syntax::Reader;
pub use text::{TextFile, read_version};
pub use transition::{Direction, Ease, Effect, Transition, Zoom};
pub use value::Value;

/// How many threads to give work that could keep `useful` of them busy. At least one.
pub fn threads_for(useful: usize) -> usize {
    match useful {
        0 | 1 => 1,
        _ => useful.min(std::thread::available_parallelism().map_or(1, usize::from)),
    }
}

/// The version of the file format that this crate writes, and the newest that it reads.
pub const VERSION: u32 = 1;
