//! What each level sees, and what is pinned to the screen.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Affine2, Rect, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};
use segue_format::Address;

use super::transform::{flatten, place};
use super::visual::Region;
use crate::directory::{Addresses, Directory};
use crate::host::Host;
use crate::scene::{DrawOrder, Owner, Scene};
use crate::setup::Settings;

/// The scene's view. A level with none looks at the origin.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Camera {
    /// The entity to keep in the middle.
    pub follow: Address,
    /// Above 1 brings things closer.
    pub zoom: f32,
    /// The box, from its lower left corner, that the view stays inside while it follows.
    pub bounds: Option<Region>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            follow: Address::default(),
            zoom: 1.0,
            bounds: None,
        }
    }
}

impl Camera {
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

pub(super) fn follow(
    mut cameras: Query<(Entity, &Camera, &mut Transform, Option<&ChildOf>)>,
    globals: Query<&GlobalTransform>,
    addresses: Addresses,
    settings: Res<Settings>,
) {
    for (entity, camera, transform, parent) in &mut cameras {
        let target = addresses
            .find(&camera.follow, entity)
            .and_then(|target| globals.get(target).ok());
        let Some(mut position) = target.map(|target| target.translation().truncate()) else {
            continue;
        };
        if let Some(bounds) = camera.bounds.map(Rect::from) {
            let play = (bounds.half_size() - settings.screen() / 2.0 / camera.magnification())
                .max(Vec2::ZERO);
            position = position
                .max(bounds.center() - play)
                .min(bounds.center() + play);
        }
        place(
            transform,
            parent.and_then(|parent| globals.get(parent.parent()).ok()),
            position,
        );
    }
}

pub(super) fn has_moved(moved: Query<(), (With<Camera>, Changed<Transform>)>) -> bool {
    !moved.is_empty()
}

/// Where an entity that is pinned to the screen is, in pixels from its middle with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pin {
    /// The point that it is measured from.
    pub anchor: Vec2,
    /// Its place, with the anchor counted in.
    pub place: GlobalTransform,
}

/// Maps entities to the screen, whose pixels count from its middle with Y up.
#[derive(SystemParam)]
pub(crate) struct Views<'w, 's> {
    pub settings: Res<'w, Settings>,
    pub scenes: Query<'w, 's, &'static Scene>,
    cameras: Query<
        'w,
        's,
        (
            &'static Camera,
            &'static GlobalTransform,
            &'static Owner,
            Option<&'static DrawOrder>,
        ),
    >,
    pinned: Query<'w, 's, (Entity, &'static Screen)>,
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    transforms: Query<'w, 's, &'static Transform>,
    host: Option<Res<'w, Host>>,
    directory: Res<'w, Directory>,
}

impl Views<'_, '_> {
    /// From the world to the screen, by the level's first camera. A kept camera comes last.
    pub fn of_level(&self, level: usize) -> Affine2 {
        let is_game = |keeper: &Scene| keeper.level == level;
        if let Some(view) = self.host.as_ref().and_then(|host| host.view)
            && self.scenes.get(self.directory.keeper).is_ok_and(is_game)
        {
            return view;
        }
        let in_level = self
            .cameras
            .iter()
            .filter_map(|(camera, global, owner, order)| {
                let scene = self
                    .scenes
                    .get(owner.0)
                    .ok()
                    .filter(|scene| scene.level == level)?;
                Some(((scene.name.is_none(), order), camera, flatten(global)))
            });
        in_level
            .min_by_key(|(rank, ..)| *rank)
            .map_or(Affine2::IDENTITY, |(_, camera, place)| {
                let angle = place.x_axis.normalize_or(Vec2::X).to_angle();
                let scale = Vec2::splat(camera.magnification().recip());
                Affine2::from_scale_angle_translation(scale, angle, place.translation).inverse()
            })
    }

    /// Every entity that is pinned to the screen. It goes by local transforms, since an engine
    /// may have put the places that this returns into the global ones.
    pub fn pins(&self) -> EntityHashMap<Pin> {
        let local = |entity| {
            GlobalTransform::from(self.transforms.get(entity).copied().unwrap_or_default())
        };
        let size = self
            .host
            .as_ref()
            .and_then(|host| host.screen)
            .unwrap_or(self.settings.screen());
        let mut pins = EntityHashMap::default();
        for (root, screen) in &self.pinned {
            let anchor = screen.anchor.on(size);
            let ancestors = self.parents.iter_ancestors(root);
            let above = ancestors.fold(GlobalTransform::IDENTITY, |inner, outer| {
                local(outer) * inner
            });
            let mut open = vec![(
                root,
                GlobalTransform::from_translation(anchor.extend(0.0)) * above,
            )];
            while let Some((entity, above)) = open.pop() {
                let place = above * local(entity);
                pins.insert(entity, Pin { anchor, place });
                let children = self.children.get(entity).into_iter().flatten().copied();
                let riders = children.filter(|&child| !self.pinned.contains(child));
                open.extend(riders.map(|child| (child, place)));
            }
        }
        pins
    }

    /// From an entity's own space to the screen.
    pub fn to_screen(&self, pin: Option<&Pin>, owner: Owner, global: &GlobalTransform) -> Affine2 {
        let view = || self.of_level(self.scenes.get(owner.0).map_or(0, |scene| scene.level));
        pin.map_or_else(|| view() * flatten(global), |pin| flatten(&pin.place))
    }
}
