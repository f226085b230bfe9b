//! The file's `Transform`, and places in the world. Live entities carry Bevy's own transform.

use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Mat2, Quat, Rect, Vec2};
use bevy_reflect::Reflect;
use bevy_transform::components::{GlobalTransform, Transform};

use crate::scene::{ancestors, lineage};

/// Where the entity is, relative to its parent.
///
/// Files call this `Transform`. It is converted to Bevy's `Transform` on spawning.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
// In a registry its name would make Bevy's `Transform` ambiguous.
#[reflect(Clone, no_auto_register)]
#[type_path = "segue::components"]
#[type_name = "Transform"]
pub struct Placement {
    /// In pixels, with Y up.
    pub position: Vec2,
    /// In degrees, anticlockwise.
    pub rotation: f32,
    /// A negative scale mirrors it.
    pub scale: Vec2,
    /// Higher is drawn in front.
    pub z: f32,
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            position: Vec2::ZERO,
            rotation: 0.0,
            scale: Vec2::ONE,
            z: 0.0,
        }
    }
}

impl Placement {
    /// The one that comes nearest to a transform, which may be skewed.
    pub fn of(flat: Affine2, z: f32) -> Self {
        let across = flat.x_axis.normalize_or(Vec2::X);
        Self {
            position: flat.translation,
            rotation: across.to_angle().to_degrees(),
            scale: Vec2::new(flat.x_axis.length(), across.perp_dot(flat.y_axis)),
            z,
        }
    }
}

impl From<&Placement> for Transform {
    #[inline]
    fn from(placement: &Placement) -> Self {
        Self {
            translation: placement.position.extend(placement.z),
            rotation: Quat::from_rotation_z(placement.rotation.to_radians()),
            scale: placement.scale.extend(1.0),
        }
    }
}

impl From<&Transform> for Placement {
    fn from(transform: &Transform) -> Self {
        let turned = (transform.rotation * Vec2::X.extend(0.0)).truncate();
        Self {
            position: transform.translation.truncate(),
            rotation: turned.to_angle().to_degrees(),
            scale: transform.scale.truncate(),
            z: transform.translation.z,
        }
    }
}

/// A global transform as seen from the front.
#[inline]
pub fn flatten(global: &GlobalTransform) -> Affine2 {
    let affine = global.affine();
    let axes = Mat2::from_cols(affine.x_axis.truncate(), affine.y_axis.truncate());
    Affine2::from_mat2_translation(axes, affine.translation.truncate())
}

/// The upright box that holds `rect` once it is transformed.
#[inline]
pub fn box_around(rect: Rect, transform: Affine2) -> Rect {
    let half = transform.matrix2.abs() * rect.half_size().abs();
    let middle = transform.transform_point2(rect.center());
    // Not `Rect::from_center_half_size`, which panics on the NaN that a file can hold.
    Rect {
        min: middle - half,
        max: middle + half,
    }
}

/// An entity's global transform as of now, even if it has moved since the last frame.
fn world_transform(world: &World, entity: Entity) -> GlobalTransform {
    let locals = lineage(world, entity).filter_map(|entity| world.get::<Transform>(entity));
    locals.fold(GlobalTransform::IDENTITY, |inner, &outer| {
        GlobalTransform::from(outer) * inner
    })
}

/// The transform that leaves an entity where it is when it has no parent.
pub(crate) fn unparented(world: &World, entity: Entity) -> Transform {
    relative_to(world_transform(world, entity), GlobalTransform::IDENTITY)
}

fn relative_to(global: GlobalTransform, parent: GlobalTransform) -> Transform {
    let flat = flatten(&parent).inverse() * flatten(&global);
    Transform::from(&Placement::of(
        flat,
        global.translation().z - parent.translation().z,
    ))
}

/// Puts an entity under `parent`, or under none, unless that would make a loop. Says whether it did.
pub(crate) fn attach(world: &mut World, child: Entity, parent: Option<Entity>) -> bool {
    let loops = parent.is_some_and(|parent| lineage(world, parent).any(|above| above == child));
    let Some(mut child) = world.get_entity_mut(child).ok().filter(|_| !loops) else {
        return false;
    };
    match parent {
        Some(parent) => child.insert(ChildOf(parent)),
        None => child.remove::<ChildOf>(),
    };
    true
}

/// The same, leaving it where it is in the world.
pub(crate) fn reparent(world: &mut World, child: Entity, parent: Option<Entity>) {
    if ancestors(world, child).next() == parent {
        return;
    }
    let above = parent.map(|parent| world_transform(world, parent));
    let place = relative_to(world_transform(world, child), above.unwrap_or_default());
    if attach(world, child, parent)
        && place.is_finite()
        && let Ok(mut child) = world.get_entity_mut(child)
    {
        child.insert(place);
    }
}

/// Where an entity is in the world, even if it has moved since the last frame.
pub fn world_position(world: &World, entity: Entity) -> Vec2 {
    world_transform(world, entity).translation().truncate()
}

/// Moves an entity to a position in the world, whatever its parent.
pub fn place_in_world(world: &mut World, entity: Entity, position: Vec2) {
    let parent = world
        .get::<ChildOf>(entity)
        .map(|parent| world_transform(world, parent.parent()));
    if let Some(transform) = world.get_mut::<Transform>(entity) {
        place(transform, parent.as_ref(), position);
    }
}

/// Sets a transform so that, under `parent`, it is at `position` in the world. Under a parent that
/// is scaled to nothing there is no such transform, and it stays.
pub(super) fn place(
    mut transform: Mut<Transform>,
    parent: Option<&GlobalTransform>,
    position: Vec2,
) {
    let local = parent.map_or(position, |parent| {
        flatten(parent).inverse().transform_point2(position)
    });
    if local.is_finite() && local != transform.translation.truncate() {
        transform.translation = local.extend(transform.translation.z);
    }
}
