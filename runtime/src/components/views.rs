//! From an entity to the screen: through its level's camera, pinned, or lagging behind the camera.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Affine2, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};

use super::transform::flatten;
use super::{Camera, Screen};
use crate::host::Host;
use crate::scene::{DrawOrder, Owner, Scene};
use crate::setup::Settings;

/// Has the entity and its children scroll at another rate than the camera, to look far or near.
/// They are drawn in their own place when the camera is at the origin.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Parallax {
    /// Across and up: 1 is as the world does, less is farther away, and 0 stays with the camera.
    pub rate: Vec2,
}

impl Default for Parallax {
    fn default() -> Self {
        Self {
            rate: Vec2::splat(0.5),
        }
    }
}

/// Where an entity that is pinned to the screen is, in pixels from its middle with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pin {
    /// The point that it is measured from.
    pub anchor: Vec2,
    /// Its place, with the anchor counted in.
    pub place: GlobalTransform,
}

/// An entity under a [`Parallax`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drift {
    place: GlobalTransform,
    rate: Vec2,
}

impl Drift {
    /// Where in the world it is drawn for a camera at `eye`.
    pub fn seen_from(&self, eye: Vec2) -> GlobalTransform {
        GlobalTransform::from_translation((eye * (1.0 - self.rate)).extend(0.0)) * self.place
    }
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
    drifting: Query<'w, 's, (Entity, &'static Parallax)>,
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    transforms: Query<'w, 's, &'static Transform>,
    host: Option<Res<'w, Host>>,
}

impl Views<'_, '_> {
    /// From the world to the screen, by the level's first camera. A kept camera comes last.
    pub fn of_level(&self, level: usize) -> Affine2 {
        if let Some(view) = self.host.as_ref().and_then(|host| host.view)
            && self.scenes.iter().all(|shown| shown.level >= level)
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
                camera.frame(place).inverse()
            })
    }

    /// Every entity that is pinned to the screen.
    pub fn pins(&self) -> EntityHashMap<Pin> {
        let size = self.host.as_ref().and_then(|host| host.screen);
        let mut pins = EntityHashMap::default();
        for (root, screen) in &self.pinned {
            let anchor = screen.anchor.on(size.unwrap_or(self.settings.screen()));
            let shift = GlobalTransform::from_translation(anchor.extend(0.0));
            let riders = self.riders(root, |child| !self.pinned.contains(child));
            pins.extend(riders.map(|(entity, place)| {
                (
                    entity,
                    Pin {
                        anchor,
                        place: shift * place,
                    },
                )
            }));
        }
        pins
    }

    /// Every entity that is under a [`Parallax`]. The nearest counts.
    pub fn drifts(&self) -> EntityHashMap<Drift> {
        let mut drifts = EntityHashMap::default();
        for (root, &Parallax { rate }) in &self.drifting {
            let riders = self.riders(root, |child| !self.drifting.contains(child));
            drifts.extend(riders.map(|(entity, place)| (entity, Drift { place, rate })));
        }
        drifts
    }

    /// `root` and those under it that `ride` along, each with its place in the world. That goes by
    /// local transforms, since an engine may have put where they are drawn into the global ones.
    fn riders(
        &self,
        root: Entity,
        rides: impl Fn(Entity) -> bool,
    ) -> impl Iterator<Item = (Entity, GlobalTransform)> {
        let local = |entity| {
            GlobalTransform::from(self.transforms.get(entity).copied().unwrap_or_default())
        };
        let ancestors = self.parents.iter_ancestors(root);
        let above = ancestors.fold(GlobalTransform::IDENTITY, |inner, outer| {
            local(outer) * inner
        });
        let mut open = vec![(root, above)];
        std::iter::from_fn(move || {
            let (entity, above) = open.pop()?;
            let place = above * local(entity);
            let children = self.children.get(entity).into_iter().flatten().copied();
            open.extend(
                children
                    .filter(|&child| rides(child))
                    .map(|child| (child, place)),
            );
            Some((entity, place))
        })
    }

    /// A function from an entity to the transform from its own space to the screen, and to whether
    /// it is pinned.
    pub fn projector(&self) -> impl Fn(Entity, Owner, &GlobalTransform) -> (Affine2, bool) {
        let (pins, drifts) = (self.pins(), self.drifts());
        move |entity, owner, global| {
            if let Some(pin) = pins.get(&entity) {
                return (flatten(&pin.place), true);
            }
            let view = self.of_level(self.scenes.get(owner.0).map_or(0, |scene| scene.level));
            let drifted = drifts
                .get(&entity)
                .map(|drift| drift.seen_from(view.inverse().translation));
            (view * flatten(drifted.as_ref().unwrap_or(global)), false)
        }
    }
}
