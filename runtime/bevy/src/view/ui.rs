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
use super::cameras::{Crew, Role, stack_on};

/// On a UI root whose camera the plugin chose. One that the game has aimed is left alone.
#[derive(Component)]
pub(super) struct Aimed;

type Roots<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        Option<&'static Owner>,
        Option<&'static UiTargetCamera>,
    ),
    (
        With<Node>,
        Without<ChildOf>,
        Or<(Without<UiTargetCamera>, With<Aimed>)>,
    ),
>;

/// UI that belongs to no scene goes over everything, unless the game has a camera for it.
pub(super) fn aim(
    (picture, layout): (If<Res<Picture>>, Res<Layout>),
    roots: Roots,
    games_camera: Query<(), With<IsDefaultUiCamera>>,
    mut crew: Crew,
) {
    let top = games_camera
        .is_empty()
        .then_some(layout.levels.len().saturating_sub(1));
    let level_of = |owner: Option<&Owner>| owner.map_or(top, |&owner| layout.level_of(owner));
    let wanted = roots
        .iter()
        .filter_map(|(_, owner, _)| level_of(owner))
        .collect();
    let cameras = crew.cast(wanted, Role::Ui, |role| {
        if let Role::Ui(level) = role {
            Some(level)
        } else {
            None
        }
    });
    for &(level, entity) in &cameras {
        let lay_over = |camera: &mut Camera| {
            camera.clear_color = Color::NONE.into();
            camera.output_mode = CameraOutputMode::Write {
                blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                clear_color: ClearColorConfig::None,
            };
        };
        let mut camera = crew.commands.entity(entity);
        camera
            .insert(RenderLayers::none())
            .queue(stack_on(&picture, 3 * level + 2, lay_over));
    }
    for (root, owner, aimed) in &roots {
        let camera = cameras
            .iter()
            .find(|(level, _)| Some(*level) == level_of(owner));
        let mut root = crew.commands.entity(root);
        match camera.map(|&(_, camera)| UiTargetCamera(camera)) {
            unchanged if unchanged.as_ref() == aimed => {}
            Some(camera) => _ = root.insert((camera, Aimed)),
            None => _ = root.remove::<(UiTargetCamera, Aimed)>(),
        }
    }
}
