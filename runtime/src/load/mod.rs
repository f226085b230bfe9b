//! Turns a scene's name into everything needed to spawn it.

mod image;
mod job;
mod shelf;
mod template;

use std::sync::Arc;

use bevy_ecs::resource::Resource;
use foldhash::HashMap;
use segue_format::{FileName, ImagePath, SceneName};

pub use self::image::Image;
pub(crate) use self::job::Job;
pub use self::job::Threads;
pub(crate) use self::shelf::{Batch, Shelf};
pub(crate) use self::template::{Part, Template};
use crate::stage::Failure;

/// Starts loads, and keeps what they have loaded.
#[derive(Resource)]
pub struct Loader {
    pub(crate) shelf: Arc<Shelf>,
    /// Where loads run.
    pub threads: Threads,
    /// Images that were wanted for drawing before any scene had named them.
    late_images: HashMap<ImagePath, Job<()>>,
}

/// Whether an image can be drawn.
#[derive(Clone)]
pub(crate) enum ImageState {
    Ready(Arc<Image>),
    Loading,
    Missing,
}

impl Loader {
    pub(crate) fn new(shelf: Shelf, threads: Threads) -> Self {
        Self {
            shelf: Arc::new(shelf),
            threads,
            late_images: HashMap::default(),
        }
    }

    /// Starts loading a scene with its prefabs, its images and the scenes that come `with` it.
    pub(crate) fn load(&self, scene: SceneName) -> Job<Result<Batch, Failure>> {
        let shelf = self.shelf.clone();
        Job::start(self.threads, async move { shelf.batch(scene).await })
    }

    /// An image, which starts to load if game code has named one that no scene did.
    pub(crate) fn image(&mut self, path: &ImagePath) -> ImageState {
        if let Some(image) = self.shelf.cached_image(path) {
            return ImageState::Ready(image);
        }
        let job = self.late_images.entry(path.clone()).or_insert_with(|| {
            let (shelf, path) = (self.shelf.clone(), path.clone());
            Job::start(self.threads, async move { _ = shelf.image(&path).await })
        });
        job.poll();
        match self.shelf.cached_image(path) {
            Some(image) => ImageState::Ready(image),
            None if job.is_over() => ImageState::Missing,
            None => ImageState::Loading,
        }
    }

    /// Drops what was loaded from a file, so that the next load reads it again. Entities that have
    /// been spawned stay as they are.
    pub fn forget(&mut self, file: &FileName) {
        // A load that is under way keeps the old shelf, so it cannot put the old file back.
        self.shelf = Arc::new(self.shelf.without(file));
        self.late_images.clear();
    }
}
