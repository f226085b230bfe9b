//! What each level sees, and what is pinned to the screen.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Affine2, Rect, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};
use segue_format::Address;

use super::Streamed;
use super::transform::place;
use super::visual::Region;
use crate::clock::Clocks;
use crate::directory::Addresses;
use crate::scene::{Owner, Scene};
use crate::setup::Settings;
use crate::stream::Rooms;

/// The scene's view. A level with none looks at the origin.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Tracking)]
pub struct Camera {
    /// The entity to keep in the middle.
    pub follow: Address,
    /// Above 1 brings things closer.
    pub zoom: f32,
    /// The box, from its lower left corner, that the view stays inside while it follows.
    pub bounds: Option<Region>,
    /// Whether the streamed room that its target is in serves as the bounds.
    pub room_bounds: bool,
    /// The seconds in which it halves its distance to what it follows. Zero keeps up exactly.
    #[reflect(@0.0_f32..)]
    pub smoothing: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            follow: Address::default(),
            zoom: 1.0,
            bounds: None,
            room_bounds: false,
            smoothing: 0.0,
        }
    }
}

impl Camera {
    /// From the screen's pixels to the world, for a camera that is at `place`.
    pub fn frame(&self, place: Affine2) -> Affine2 {
        let angle = place.x_axis.normalize_or(Vec2::X).to_angle();
        let scale = Vec2::splat(self.magnification().recip());
        Affine2::from_scale_angle_translation(scale, angle, place.translation)
    }

    /// The nearest place to `target` from which the view stays inside the bounds.
    fn confine(&self, target: Vec2, screen: Vec2, room: Option<Rect>) -> Vec2 {
        let Some(bounds) = room.or(self.bounds.map(Rect::from)) else {
            return target;
        };
        let play = (bounds.half_size() - screen / 2.0 / self.magnification()).max(Vec2::ZERO);
        target
            .max(bounds.center() - play)
            .min(bounds.center() + play)
    }

    fn magnification(&self) -> f32 {
        if self.zoom.is_finite() && self.zoom > 0.0 {
            self.zoom
        } else {
            1.0
        }
    }
}

/// Pins the entity and its children to the screen, in front of the world. Its position is then
/// measured from the anchor.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Screen {
    /// The corner, edge or middle of the screen.
    pub anchor: Anchor,
}

/// A corner, the middle of an edge, or the middle of the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    #[default]
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Anchor {
    /// Where it is on a screen of this size, from the middle.
    pub fn on(self, screen: Vec2) -> Vec2 {
        let (column, row) = (self as u8 % 3, self as u8 / 3);
        Vec2::new(f32::from(column) - 1.0, 1.0 - f32::from(row)) * screen / 2.0
    }
}

#[derive(Component, Default)]
pub(super) struct Tracking {
    /// Whether the camera has found its target since it came there. Until then it does not glide.
    has_target: bool,
    /// The box of the room that its target was last in.
    room: Option<Rect>,
}

/// Has a level's cameras jump to their targets.
pub(crate) fn cut_cameras(world: &mut World, level: usize) {
    let cut = |In(level): In<usize>,
               mut cameras: Query<(&mut Tracking, &Owner)>,
               scenes: Query<&Scene>| {
        for (mut tracking, owner) in &mut cameras {
            if !scenes.get(owner.0).is_ok_and(|scene| scene.level != level) {
                *tracking = Tracking::default();
            }
        }
    };
    world
        .run_system_cached_with(cut, level)
        .expect("a query is always valid");
}

#[derive(SystemParam)]
pub(super) struct Followers<'w, 's> {
    cameras: Query<
        'w,
        's,
        (
            Entity,
            &'static Camera,
            &'static mut Transform,
            &'static mut Tracking,
            Option<&'static ChildOf>,
        ),
    >,
    globals: Query<'w, 's, &'static GlobalTransform>,
    addresses: Addresses<'w, 's>,
    settings: Res<'w, Settings>,
    rooms: Res<'w, Rooms>,
    shown_rooms: Query<'w, 's, (), With<Streamed>>,
}

impl Followers<'_, '_> {
    /// Moves each camera towards its target as it would in the time that `seconds` gives for it.
    fn advance(&mut self, seconds: impl Fn(Entity) -> f32) {
        let position = |entity| Some(self.globals.get(entity).ok()?.translation().truncate());
        for (entity, camera, transform, mut tracking, parent) in &mut self.cameras {
            let Some(target) = self
                .addresses
                .find(&camera.follow, entity)
                .and_then(position)
            else {
                continue;
            };
            let around = || {
                self.rooms
                    .around(target)
                    .filter(|&(room, _)| self.shown_rooms.contains(room))
            };
            let smallest = || {
                around().map(|(_, area)| area).min_by(|a, b| {
                    a.size()
                        .element_product()
                        .total_cmp(&b.size().element_product())
                })
            };
            tracking.room = camera
                .room_bounds
                .then(|| smallest().or(tracking.room))
                .flatten();
            let mut goal = camera.confine(target, self.settings.screen(), tracking.room);
            let parent = parent.and_then(|parent| self.globals.get(parent.parent()).ok());
            if std::mem::replace(&mut tracking.has_target, true) && camera.smoothing > 0.0 {
                let left = 0.5_f32.powf(seconds(entity) / camera.smoothing);
                if left == 1.0 {
                    continue;
                }
                let now = parent
                    .copied()
                    .unwrap_or_default()
                    .transform_point(transform.translation);
                goal += (now.truncate() - goal) * left;
            }
            place(transform, parent, goal);
        }
    }
}

/// Puts the cameras that do not glide on their targets.
pub(super) fn follow(mut followers: Followers) {
    followers.advance(|_| 0.0);
}

/// Gives those that do this frame's time.
pub(super) fn glide(mut followers: Followers, owners: Query<&Owner>, clocks: Clocks) {
    followers.advance(|camera| owners.get(camera).map_or(0.0, |&owner| clocks.delta(owner)));
}

pub(super) fn any_glides(cameras: Query<&Camera>) -> bool {
    cameras.iter().any(|camera| camera.smoothing > 0.0)
}

pub(super) fn has_moved(moved: Query<(), (With<Camera>, Changed<Transform>)>) -> bool {
    !moved.is_empty()
}
