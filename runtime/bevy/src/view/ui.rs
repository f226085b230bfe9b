//! Draws each level's UI over that level, and under the overlays above it.
//!
//! UI has cameras of its own because Bevy draws it in linear light only.

use bevy::camera::CameraOutputMode;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy::render::render_resource::BlendState;
use segue::Owner;
use segue::draw::Layout;

use super::Picture;
use super::cameras::{Keyed, Tier, stack_on};

#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum UiCamera {
    Level(usize),
    /// For the UI that belongs to no scene, unless the game has a camera for that.
    AboveAll,
}

/// The camera that the plugin chose for a UI root. A root with any other is left alone.
#[derive(Component)]
pub(super) struct Aimed(Entity);

pub(super) fn aim(
    (picture, layout): (If<Res<Picture>>, Res<Layout>),
    roots: Query<
        (
            Entity,
            Option<&Owner>,
            Option<&UiTargetCamera>,
            Option<&Aimed>,
        ),
        (With<Node>, Without<ChildOf>),
    >,
    games_camera: Query<(), With<IsDefaultUiCamera>>,
    mut cameras: Keyed<UiCamera>,
) {
    let wish = |(root, owner, target, aimed): (
        _,
        Option<&Owner>,
        Option<&UiTargetCamera>,
        Option<&Aimed>,
    )| {
        let present = target.map(UiTargetCamera::entity);
        let wanted = match owner {
            Some(&owner) => layout.level_of(owner).map(UiCamera::Level),
            None => games_camera.is_empty().then_some(UiCamera::AboveAll),
        };
        (present.is_none() || present == aimed.map(|aimed| aimed.0))
            .then_some((root, present, wanted))
    };
    let wishes: Vec<_> = roots.iter().filter_map(wish).collect();
    let entities = cameras.keep(wishes.iter().filter_map(|&(.., wanted)| wanted).collect());
    for (&camera, &entity) in &entities {
        let level = match camera {
            UiCamera::Level(level) => level,
            UiCamera::AboveAll => layout.levels.len(),
        };
        let mut camera = cameras.commands.entity(entity);
        camera
            .insert(RenderLayers::none())
            .queue(stack_on(&picture, (level, Tier::Ui), lay_over));
    }
    for (root, present, wanted) in wishes {
        let mut root = cameras.commands.entity(root);
        match wanted.map(|wanted| entities[&wanted]) {
            unchanged if unchanged == present => {}
            Some(camera) => _ = root.insert((UiTargetCamera(camera), Aimed(camera))),
            None => _ = root.remove::<(UiTargetCamera, Aimed)>(),
        }
    }
}

fn lay_over(camera: &mut Camera) {
    camera.clear_color = Color::NONE.into();
    camera.output_mode = CameraOutputMode::Write {
        blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        clear_color: ClearColorConfig::None,
    };
}
