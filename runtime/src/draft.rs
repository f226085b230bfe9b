//! One file standing still, as an editor shows it.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use segue_format::{FileName, ImagePath, Resolved};

use crate::directory::Directory;
use crate::load::{Held, Image, Loader, Ready, Threads};
use crate::setup::Segue;
use crate::spawn::Spot;
use crate::stage::Failure;

/// A scene or a prefab, spawned by the same code as in a game but alone, and never run.
///
/// Unlike a game it makes do: a missing image is a placeholder, and a missing prefab or a component
/// that cannot be read is left out.
pub struct Draft {
    /// The entities.
    pub world: World,
}

impl Draft {
    /// An empty draft of a project.
    pub fn new(segue: &Segue) -> Self {
        let mut segue = segue.clone();
        (segue.project.start, segue.threads) = (None, Threads::InFrame);
        let mut world = World::new();
        segue.install(&mut world);
        Self { world }
    }

    /// Shows a file as its source now has it. If it cannot be read at all, nothing is shown.
    pub fn show(&mut self, file: &FileName) -> Result<(), Failure> {
        let world = &mut self.world;
        let directory = world.resource::<Directory>();
        let (keeper, shown) = (
            directory.keeper,
            directory.scenes.first().map(|scene| scene.entity),
        );
        if let Some(scene) = shown {
            crate::spawn::unload(world, scene);
        }
        crate::spawn::despawn_members(world, keeper, &Default::default());
        world.clear_trackers();

        let template = pollster::block_on(world.resource::<Loader>().shelf.draft(file))?;
        let ready = Ready::new(file.name().into(), Held::loose(template));
        crate::spawn::scene(world, ready, Spot::default());
        crate::components::propagate(world);
        Ok(())
    }

    /// One of the project's images, if it can be read.
    pub fn image(&self, path: &ImagePath) -> Option<Arc<Image>> {
        let (shelf, file) = (
            &self.world.resource::<Loader>().shelf,
            FileName::Image(path.clone()),
        );
        let asset = pollster::block_on(shelf.assets.get_or_load(&file, shelf.asset(&file)));
        asset.ok()?.image().cloned()
    }

    /// The live entity for the one at this index of [`resolved`](Self::resolved).
    pub fn entity(&self, index: usize) -> Option<Entity> {
        let directory = self.world.resource::<Directory>();
        directory.at_slot(directory.scenes.first()?, index)
    }

    /// The file that is shown, with its prefabs expanded.
    pub fn resolved(&self) -> Option<&Resolved> {
        let shown = self.world.resource::<Directory>().scenes.first()?;
        Some(&shown.template.resolved)
    }
}
