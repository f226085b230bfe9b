//! Keeps the pointer off the UI of a level that has no input.

use bevy::prelude::*;
use segue::Stage;
use segue::draw::Layout;

use super::cameras::Keyed;
use super::ui::UiCamera;

/// An invisible node in front of all that this camera shows. Picking stops at it.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shield(Entity);

pub(super) fn raise(
    (stage, layout): (Res<Stage>, Res<Layout>),
    cameras: Query<(Entity, &UiCamera)>,
    mut shields: Keyed<Shield>,
) {
    let lacks_input = |camera: &UiCamera| match *camera {
        UiCamera::Level(level) => !stage.takes_input() || level + 1 < layout.levels.len(),
        UiCamera::AboveAll => false,
    };
    let wanted = cameras.iter().filter(|(_, camera)| lacks_input(camera));
    for (Shield(camera), entity) in shields.keep(wanted.map(|(camera, _)| Shield(camera)).collect())
    {
        let node = Node {
            width: percent(100),
            height: percent(100),
            ..default()
        };
        shields.commands.entity(entity).insert_if_new((
            node,
            GlobalZIndex(i32::MAX),
            UiTargetCamera(camera),
        ));
    }
}
