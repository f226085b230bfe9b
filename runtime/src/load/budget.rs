//! Keeps the caches within the loader's budget.

use std::cell::LazyCell;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use foldhash::HashSet;

use super::{Asset, Loader};
use crate::components::{Sound, Sprite, Text};

/// Drops what is over the budget, if anything has been let go since the last time.
pub(crate) fn trim(world: &mut World) {
    let loader = world.resource_mut::<Loader>().into_inner();
    let shelf = &loader.shelf;
    let state = (
        loader.budget,
        shelf.assets.releases() + shelf.templates.releases(),
    );
    if std::mem::replace(&mut loader.trimmed, state) != state {
        let trimmed = world.run_system_cached(drop_unused);
        trimmed.expect("the runtime is installed");
    }
}

type All<'w, 's, T> = Query<'w, 's, &'static T, Allow<Disabled>>;

/// Game code may have given a component an asset that no file named, and so nothing holds.
fn drop_unused(loader: Res<Loader>, sprites: All<Sprite>, texts: All<Text>, sounds: All<Sound>) {
    let named = LazyCell::new(|| {
        let paths = sprites.iter().map(|sprite| &*sprite.image);
        paths
            .chain(texts.iter().map(|text| &*text.font))
            .chain(sounds.iter().map(|sound| &*sound.file))
            .collect::<HashSet<_>>()
    });
    let shelf = &loader.shelf;
    shelf.templates.trim(loader.budget, |_| false);
    shelf.prefabs.trim(loader.budget, |_| false);
    for (file, asset) in shelf
        .assets
        .trim(loader.budget, |file| named.contains(file.name()))
    {
        // A parsed scene may have the engine's handle to it, which would keep it alive.
        if let Asset::Engine { .. } = asset {
            shelf
                .templates
                .forget(|_, template| template.is_some_and(|template| template.names(&file)));
        }
    }
}
