//! Scenes and prefabs standing still, as an editor shows them.

use std::sync::Arc;

use bevy_ecs::world::World;
use bevy_reflect::Reflect;
use segue_format::{FileName, ImagePath, Outline, Resolved, SceneName, TextFile};

use crate::components::{Filled, Flipbook, LoadBar, Page, Shape, Sprite, Text};
use crate::draw::{Paint, paint};
use crate::load::{Image, Loader, Template, Threads};
use crate::setup::Segue;
use crate::stage::Failure;

/// A scene or a prefab, expanded and decoded by the same code as in a game, but not spawned.
///
/// Unlike a game it makes do: a missing image is a placeholder, and a missing prefab or a component
/// that cannot be read is left out. Cloning it copies nothing.
#[derive(Clone)]
pub struct Draft(Arc<Template>);

/// Makes the [`Draft`]s of one project, and keeps the prefabs and assets that they share.
pub struct Drafter(Loader);

impl Draft {
    /// The file with its prefabs expanded.
    pub fn resolved(&self) -> &Resolved {
        &self.0.resolved
    }

    /// A component of the entity at this index of [`resolved`](Self::resolved). The file's `Transform`
    /// is a [`Placement`](crate::components::Placement).
    pub fn component<T: Reflect>(&self, index: usize) -> Option<&T> {
        self.0.component(index)
    }

    /// Does to a running scene's components what was done to `old` to make this. Both may be excerpts,
    /// so this costs what was edited. It only runs ahead of [`Loader::reload`], which has to follow.
    pub fn amend(&self, old: &Self, world: &mut World, scene: &SceneName) {
        crate::reload::ahead(world, scene, &old.0, &self.0);
    }
}

impl Drafter {
    /// One that reads through the source of `segue`.
    pub fn new(segue: &Segue) -> Self {
        Self(Loader::new(Arc::new(segue.shelf()), Threads::InFrame))
    }

    /// A file as the source has it.
    pub fn file(&self, file: &FileName) -> Result<Draft, Failure> {
        Ok(Draft(pollster::block_on(self.0.shelf.draft(file))?.into()))
    }

    /// Any text, such as a few entities of a large scene.
    pub fn text(&self, text: TextFile) -> Result<Draft, Failure> {
        let outline = Arc::new(Outline::read(text)?);
        Ok(Draft(
            pollster::block_on(self.0.shelf.expand(outline, 0)).into(),
        ))
    }

    /// Has a file that has changed read again when it is next needed.
    pub fn forget(&mut self, file: &FileName) {
        self.0.forget(file);
    }

    /// One of the project's images, if it can be read.
    pub fn image(&self, path: &ImagePath) -> Option<Arc<Image>> {
        let (shelf, file) = (&self.0.shelf, FileName::Image(path.clone()));
        let asset = pollster::block_on(shelf.assets.get_or_load(&file, shelf.asset(&file)));
        asset.ok()?.image().cloned()
    }

    /// What the entity at `index` draws in its own space, back to front.
    pub fn paints(&mut self, draft: &Draft, index: usize) -> impl Iterator<Item = Paint> + use<> {
        let bar = draft
            .component::<LoadBar>(index)
            .map(|bar| paint::bar(bar, Filled::default()));
        let shape = draft.component::<Shape>(index).cloned().map(Paint::Shape);
        let sprite = draft.component::<Sprite>(index).and_then(|sprite| {
            let (book, page) = (draft.component::<Flipbook>(index), Page::default());
            paint::sprite(
                sprite,
                book.zip(Some(&page)),
                &paint::Texture::of(sprite, &mut self.0),
            )
        });
        let text = draft
            .component::<Text>(index)
            .and_then(|text| paint::text(text, &mut self.0));
        bar.into_iter()
            .flatten()
            .chain(shape)
            .chain(sprite)
            .chain(text)
    }
}
