//! From the runtime's view of a level to a camera's place and projection.

use bevy::camera::ScalingMode;
use bevy::math::Affine2;
use bevy::prelude::*;
use segue::Id;

use super::Picture;

/// How far the picture is moved, in the target's pixels. It settles each pixel that lies just
/// between two texels the same way, and as the editor does.
const NUDGE: Vec2 = vec2(-1.0 / 64.0, 1.0 / 64.0);

/// How far before and behind itself a camera sees. The editor draws at any `z`, so it grows.
#[derive(Resource, Clone, Copy)]
pub(super) struct Depth(f32);

impl Default for Depth {
    fn default() -> Self {
        Self(1000.0)
    }
}

pub(super) fn deepen(
    moved: Query<&GlobalTransform, (With<Id>, Changed<GlobalTransform>)>,
    mut depth: ResMut<Depth>,
) {
    let needed = moved.iter().map(|place| 2.0 * place.translation().z.abs());
    depth.0 = needed.filter(|z| z.is_finite()).fold(depth.0, f32::max);
}

/// What has a camera show at least the screen that `view` leads to.
pub(super) fn look_through(
    view: Affine2,
    picture: &Picture,
    Depth(depth): Depth,
) -> (Transform, Projection) {
    let (scale, angle, position) = view.inverse().to_scale_angle_translation();
    let place = Transform::from_translation(position.extend(0.0));
    let projection = OrthographicProjection {
        scaling_mode: ScalingMode::AutoMin {
            min_width: picture.screen.x,
            min_height: picture.screen.y,
        },
        viewport_origin: 0.5 + NUDGE / picture.area.size().as_vec2(),
        scale: scale.x,
        near: -depth,
        far: depth,
        ..OrthographicProjection::default_2d()
    };
    (
        place.with_rotation(Quat::from_rotation_z(angle)),
        Projection::Orthographic(projection),
    )
}
