//! Mirrors the built-in `Sprite`, `Text`, `Shape` and `LoadBar` into Bevy's own components, one way.
//!
//! Bevy draws one thing for an entity. An entity holds the first of the first three that it has, and
//! each other one goes on a child, an [`ExtraLook`].

mod bar;
mod holders;
mod shape;
mod sprite;
mod text;

use bevy::image::{CompressedImageFormats, ImageLoader};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::text::{FontLoader, TextPlugin};
use segue::components as built_in;
use segue::host::Settle;
use segue::{Id, Phase};

pub(crate) use self::holders::{ExtraLook, show_ring};
pub(crate) use self::text::LARGEST_GLYPH;

/// The systems in [`Settle`] that do the mirroring.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mirror;

pub(crate) fn plugin(app: &mut App) {
    // An app with no renderer gets the same components.
    ensure_asset::<Image>(app);
    ensure_asset::<Mesh>(app);
    ensure_asset::<ColorMaterial>(app);
    ensure_asset::<Font>(app);
    if !app.is_plugin_added::<RenderPlugin>() {
        app.register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
    }
    if !app.is_plugin_added::<TextPlugin>() {
        app.init_asset_loader::<FontLoader>();
    }
    // Required, so that they come in the one insertion that spawns the entity.
    app.register_required_components::<Id, Visibility>()
        .register_required_components::<built_in::Sprite, Sprite>()
        .init_resource::<shape::Palette>()
        .init_resource::<text::Typeface>()
        .add_systems(
            Settle,
            (
                holders::mirror,
                bar::mirror,
                sprite::mirror,
                sprite::flip,
                sprite::flip_games_own,
            )
                .chain()
                .in_set(Mirror)
                .after(Phase::Late),
        );
}

fn ensure_asset<A: Asset>(app: &mut App) {
    if !app.world().contains_resource::<Assets<A>>() {
        app.init_asset::<A>();
    }
}
