//! Moves what is under a `Parallax` to where it is drawn, for just as long as drawing takes.

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::time::TimeSystems;
use segue::Owner;
use segue::draw::Layout;

use super::StageCamera;
use super::base::Base;

pub(super) fn plugin(app: &mut App) {
    let shift = shift
        .after(TransformSystems::Propagate)
        .before(VisibilitySystems::CheckVisibility);
    app.add_systems(PostUpdate, shift)
        .add_systems(First, restore.before(TimeSystems));
}

/// A camera that the game moves is read here, as the layout has it from a frame ago.
fn shift(
    (layout, base): (Res<Layout>, Option<Res<Base>>),
    games_cameras: Query<&GlobalTransform, (With<Camera>, Without<StageCamera>)>,
    mut entities: Query<(&Owner, &mut GlobalTransform), Without<Camera>>,
) {
    let games_eye = base
        .and_then(|base| games_cameras.get(base.0).ok())
        .map(|place| place.translation().xy());
    for (&entity, drift) in &layout.drifts {
        if let Ok((&owner, mut global)) = entities.get_mut(entity)
            && let Some(level) = layout.level_of(owner)
            && !layout.pins.contains_key(&entity)
        {
            let eye = games_eye
                .filter(|_| level == 0)
                .unwrap_or(layout.levels[level].eye());
            global.set_if_neq(drift.seen_from(eye));
        }
    }
}

fn restore(layout: Res<Layout>, mut globals: Query<&mut GlobalTransform, Without<Camera>>) {
    for (&entity, drift) in &layout.drifts {
        if let Ok(mut global) = globals.get_mut(entity) {
            global.set_if_neq(drift.seen_from(Vec2::ZERO));
        }
    }
}
