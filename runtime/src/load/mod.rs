//! Turns a scene's name into everything needed to spawn it.

mod asset;
mod batch;
mod budget;
mod cache;
mod edits;
mod family;
mod faults;
mod image;
mod job;
mod layers;
mod part;
mod progress;
mod shelf;
mod template;

use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::resource::Resource;
use foldhash::HashMap;
use segue_format::{Cause, FileName};

pub use self::asset::Asset;
pub(crate) use self::batch::{Batch, Holds, Order, Ready, item};
pub(crate) use self::budget::trim;
pub use self::cache::Counts;
pub(crate) use self::cache::Held;
pub(crate) use self::edits::Edits;
use self::family::Family;
pub(crate) use self::faults::{Fault, Faults};
pub use self::image::Image;
pub use self::job::Threads;
pub(crate) use self::job::{Job, turn};
pub(crate) use self::part::Part;
pub use self::progress::Progress;
pub(crate) use self::progress::Tally;
pub(crate) use self::shelf::Shelf;
pub(crate) use self::template::Template;
use crate::blueprint::Blueprint;
use crate::stage::Failure;

/// Starts loads, and keeps what they have loaded.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use segue::Loader;
/// // The scene has `needs: ["lines.csv"]`, so the file is there by the time that it loads.
/// fn read_lines(mut loader: ResMut<Loader>) {
///     let lines = loader.asset("lines.csv").and_then(|asset| asset.bytes());
/// }
/// ```
#[derive(Resource)]
pub struct Loader {
    pub(crate) shelf: Arc<Shelf>,
    /// Where loads run.
    pub threads: Threads,
    /// How many bytes of assets to keep; 100 MB at first. Past it, those that are not in use are
    /// dropped, least recently used first. Parsed scenes have as much again.
    pub budget: u64,
    /// How much of a frame streaming may take; 2 ms at first. It has no limit with [`Threads::InFrame`].
    pub streaming_budget: Duration,
    /// The assets that are being asked for by name, each with whether it has been in this frame.
    wanted: HashMap<FileName, (Wanted, bool)>,
    /// Why some of those did not load, until the stage announces it.
    complaints: Vec<Cause>,
    /// The budget, and the count of releases, when the caches were last trimmed.
    trimmed: (u64, u64),
}

/// How an asset stands that has been asked for by name.
pub(crate) enum Wanted {
    Loading(Job<Result<Held<Asset>, Cause>>),
    Ready(Held<Asset>),
    Missing,
}

impl Loader {
    pub(crate) fn new(shelf: Arc<Shelf>, threads: Threads) -> Self {
        Self {
            shelf,
            threads,
            budget: 100_000_000,
            streaming_budget: Duration::from_millis(2),
            wanted: HashMap::default(),
            complaints: Vec::new(),
            trimmed: (0, 0),
        }
    }

    /// The load of a scene or a prefab, with all that it needs.
    pub(crate) fn load(&self, order: Order, tally: Arc<Tally>) -> Job<Result<Batch, Failure>> {
        let shelf = self.shelf.clone();
        Job::new(
            self.threads,
            async move { order.load(&shelf, &tally).await },
        )
    }

    /// The asset at this path from the assets folder. If no scene has loaded it, it starts to load,
    /// and a later call has it. If it cannot be loaded, a `Failed` event says why.
    pub fn asset(&mut self, path: &str) -> Option<&Asset> {
        self.file(FileName::asset(path))
    }

    /// The same, of a given kind whatever its extension.
    pub fn file(&mut self, file: FileName) -> Option<&Asset> {
        self.want(file).ready()
    }

    pub(crate) fn want(&mut self, file: FileName) -> &Wanted {
        let start = |file: &FileName| {
            let (shelf, file) = (self.shelf.clone(), file.clone());
            Wanted::Loading(Job::new(self.threads, async move {
                batch::item(&shelf.assets, &file, shelf.asset(&file), &Tally::default()).await
            }))
        };
        let (wanted, is_recent) = self
            .wanted
            .entry(file)
            .or_insert_with_key(|file| (start(file), true));
        *is_recent = true;
        self.complaints.extend(wanted.poll());
        wanted
    }

    /// Lets go of what was not asked for in the last frame. Drives the loads on, since a scene's may
    /// be waiting for one of them, and returns why some have failed.
    pub(crate) fn poll_wanted(&mut self) -> Vec<Cause> {
        self.wanted.retain(|_, (wanted, is_recent)| {
            std::mem::take(is_recent) || matches!(wanted, Wanted::Loading(_))
        });
        let failed = self
            .wanted
            .values_mut()
            .filter_map(|(wanted, _)| wanted.poll());
        self.complaints.drain(..).chain(failed).collect()
    }

    /// Lets go of what has been asked for by name. What is still needed will be asked for again.
    pub(crate) fn release_wanted(&mut self) {
        self.wanted.clear();
    }

    /// What the cache of assets has in it.
    pub fn assets(&self) -> Counts {
        self.shelf.assets.counts()
    }

    /// What the cache of parsed scenes has in it.
    pub fn scenes(&self) -> Counts {
        self.shelf.templates.counts()
    }

    /// Has `name` mean this scene from its next entry on, in place of any file.
    pub fn define(&mut self, name: &str, blueprint: Blueprint) {
        self.shelf.define(name.into(), Arc::new(blueprint));
    }

    /// Says that a file has changed. It is read again, and what differs is applied to the running game.
    pub fn reload(&mut self, file: FileName) {
        self.shelf.reload(file);
    }

    /// Drops what was loaded from a file, so that the next load reads it again. Entities that have
    /// been spawned stay as they are.
    pub fn forget(&mut self, file: &FileName) {
        self.shelf.forget(file);
        self.release_wanted();
        self.complaints.clear();
    }
}

impl Wanted {
    /// Returns the cause if it fails now.
    fn poll(&mut self) -> Option<Cause> {
        let Self::Loading(job) = self else {
            return None;
        };
        let result = job.poll()?;
        let cause = result.as_ref().err().cloned();
        *self = result.map_or(Self::Missing, Self::Ready);
        cause
    }

    pub fn ready(&self) -> Option<&Asset> {
        match self {
            Self::Ready(asset) => Some(asset),
            _ => None,
        }
    }
}
