//! Which of Bevy's types, and the game's, files can name, and how some of them are written.

use std::any::TypeId;

use bevy::prelude::*;
use bevy::reflect::{GetTypeRegistration, Typed};
use bevy::sprite::Anchor;
use segue::{FontPath, ImagePath, Types};

use crate::files::Files;

/// What follows `bevy_` in the names of Bevy's own crates. The prefix alone does not tell, since
/// many games and plugins have it too.
#[rustfmt::skip]
const BEVY_CRATES: &[&str] = &[
    "a11y", "animation", "anti_alias", "app", "asset", "audio", "camera", "camera_controller",
    "clipboard", "color", "core_pipeline", "curve", "dev_tools", "diagnostic", "ecs", "extract",
    "feathers", "gilrs", "gizmos", "gizmos_render", "gltf", "image", "input", "input_focus",
    "light", "log", "material", "math", "mesh", "pbr", "picking", "platform", "post_process",
    "reflect", "remote", "render", "scene", "settings", "shader", "shape", "solari", "sprite",
    "sprite_render", "state", "tasks", "text", "time", "transform", "ui", "ui_render",
    "ui_widgets", "utils", "window", "winit", "world_serialization",
];

/// The other crates whose types Bevy reflects.
#[rustfmt::skip]
const BEVY_DEPENDENCIES: &[&str] = &[
    "accesskit", "petgraph", "smol_str", "uuid", "wgpu_types",
];

/// Teaches `types` the components that the app reflects.
pub(crate) fn learn(types: &mut Types, world: &World, files: &Files, preferred: &[TypeId]) {
    types.write_as(
        |color: &Color| Some(from_bevy(color.to_srgba())),
        |&color| to_bevy(color),
    );
    types.write_as(
        |&color| Some(from_bevy(color)),
        |&color| to_bevy(color).to_srgba(),
    );
    write_as_path::<_, ImagePath>(types, files, Files::image);
    write_as_path::<Font, FontPath>(types, files, Files::load);
    #[cfg(feature = "audio")]
    write_as_path::<bevy::audio::AudioSource, segue::SoundPath>(types, files, Files::load);
    types.discover(
        &world.resource::<AppTypeRegistry>().read(),
        preferred,
        is_bevy,
    );
    save_looks(types);
}

/// What an entity that code has spawned looks like. Where a built-in sprite is mirrored, that is stored instead.
fn save_looks(types: &mut Types) {
    fn is_games_own(entity: EntityRef) -> bool {
        entity.contains::<Sprite>() && !entity.contains::<segue::components::Sprite>()
    }
    types.save_as::<Sprite>("BevySprite", is_games_own);
    types.save_as::<Anchor>("BevyAnchor", |entity| {
        is_games_own(entity) && entity.get() != Some(&Anchor::CENTER)
    });
    types.save_as::<Visibility>("BevyVisibility", |entity| {
        is_games_own(entity) && entity.get() != Some(&Visibility::Inherited)
    });
}

fn write_as_path<A: Asset, P>(types: &mut Types, files: &Files, load: fn(&Files, &str) -> Handle<A>)
where
    P: Reflect + Typed + GetTypeRegistration + Default + AsRef<str> + for<'a> From<&'a str>,
{
    let (namer, loader) = (files.clone(), files.clone());
    types.write_as(
        move |asset| namer.path_of(asset),
        move |path: &P| load(&loader, path.as_ref()),
    );
}

fn is_bevy(crate_name: &str) -> bool {
    let rest = crate_name.strip_prefix("bevy_");
    rest.is_some_and(|rest| BEVY_CRATES.contains(&rest)) || BEVY_DEPENDENCIES.contains(&crate_name)
}

pub(crate) fn to_bevy(segue::Color(bytes): segue::Color) -> Color {
    Srgba::from_u8_array(bytes).into()
}

fn from_bevy(color: Srgba) -> segue::Color {
    segue::Color(color.to_u8_array())
}
