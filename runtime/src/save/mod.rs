//! Save slots: where they are stored, and what a menu can read of them.
//!
//! A game saves and loads with [`Action::Save`](crate::Action::Save) and
//! [`Action::Load`](crate::Action::Load). [`Saves`] lists and deletes the slots.

mod capture;
mod desk;
mod examine;
mod file;
mod open;
mod renames;
mod resources;
mod resume;
mod store;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use segue_format::{Project, SceneName};

pub(crate) use self::capture::{Wishes, write};
use self::desk::Desk;
pub use self::examine::examine;
pub(crate) use self::open::{Opened, open};
pub(crate) use self::resources::init_resources;
use self::resources::reset_resources;
pub use self::store::{SaveFolder, Scratch, Store};
use crate::setup::Settings;
use crate::stage::Failure;

/// The slot that a scene with `checkpoint: true` saves to.
pub const CHECKPOINT: &str = "checkpoint";

/// The game's save slots. Each call waits for the store, and for saves that are still being written.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use segue::prelude::*;
/// fn carry_on(saves: Res<Saves>, mut stage: ResMut<Stage>) -> Result {
///     if let Some(newest) = saves.list()?.iter().find(|slot| slot.header.is_ok()) {
///         stage.request(Action::load(&newest.name));
///     }
///     Ok(())
/// }
/// ```
#[derive(Resource)]
pub struct Saves {
    desk: Arc<Desk>,
    /// How many seconds this game has run, over all its sittings.
    pub(crate) played: f64,
    /// How many of the project's renames this game began with. One that is reloaded later has not reached what is remembered.
    renames: usize,
}

/// One save.
#[derive(Clone, Debug)]
pub struct Slot {
    /// What `Load` calls it.
    pub name: String,
    /// What it says of itself, or why that cannot be read.
    pub header: Result<Header, Failure>,
}

/// The start of a save, which is read without the rest.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, Clone)]
pub struct Header {
    /// What the game wrote for its menu, with `SaveWith`.
    pub label: String,
    /// The main scene that it resumes in, by the name that that had then.
    pub scene: SceneName,
    unix_millis: u64,
    played_millis: u64,
}

impl Header {
    /// When it was written.
    pub fn time(&self) -> SystemTime {
        let since_epoch = Duration::from_millis(self.unix_millis);
        SystemTime::UNIX_EPOCH
            .checked_add(since_epoch)
            .unwrap_or(SystemTime::UNIX_EPOCH)
    }

    /// How long the game had run since its launch or its last `Reset`, without the time under overlays.
    pub fn played(&self) -> Duration {
        Duration::from_millis(self.played_millis)
    }
}

impl Saves {
    pub(crate) fn new(store: Arc<dyn Store>, project: &Project) -> Self {
        Self {
            desk: Arc::new(Desk::new(store)),
            played: 0.0,
            renames: project.renames.len(),
        }
    }

    pub(crate) fn begin_a_game(world: &mut World) {
        let renames = world.resource::<Settings>().0.renames.len();
        let mut saves = world.resource_mut::<Self>();
        (saves.played, saves.renames) = (0.0, renames);
        reset_resources(world, &[]);
    }

    /// Every save, newest first, and then those whose header is damaged.
    pub fn list(&self) -> std::io::Result<Vec<Slot>> {
        let slot = |name: String| Slot {
            header: self.header(&name),
            name,
        };
        let mut slots: Vec<_> = self.desk.store().slots()?.into_iter().map(slot).collect();
        slots.sort_by_cached_key(|slot| {
            (
                std::cmp::Reverse(slot.header.as_ref().ok().map(Header::time)),
                slot.name.clone(),
            )
        });
        Ok(slots)
    }

    /// The header of the save in a slot.
    pub fn header(&self, slot: &str) -> Result<Header, Failure> {
        Ok(file::read_header(&self.desk.read(slot)?)?)
    }

    /// Empties a slot, whether or not it held a save.
    pub fn delete(&self, slot: &str) -> Result<(), Failure> {
        store::validate(slot)?;
        self.desk
            .store()
            .delete(slot)
            .map_err(|error| Failure::save(slot, "deleted", error))
    }

    /// Waits until every save is written.
    pub(crate) fn flush(&self) {
        self.desk.store();
    }
}

/// A game that ends right after a save still has it.
impl Drop for Saves {
    fn drop(&mut self) {
        self.flush();
    }
}
