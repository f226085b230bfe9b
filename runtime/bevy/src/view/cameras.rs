//! The cameras that the plugin stacks over the game's: they come and go with what they show.

use std::collections::BTreeSet;

use bevy::camera::{CompositingSpace, MsaaWriteback, RenderTarget, ScalingMode};
use bevy::ecs::system::SystemParam;
use bevy::math::Affine2;
use bevy::prelude::*;
use segue::Id;
use segue::draw::Layout;

use super::{Layer, Picture};

/// Leaves room for the game's further cameras, such as a minimap, under the plugin's.
const FIRST_ORDER: isize = 1000;

/// How far the picture is moved, in the target's pixels. It settles each pixel that lies just
/// between two texels the same way, and as the editor does.
const NUDGE: Vec2 = vec2(-1.0 / 64.0, 1.0 / 64.0);

/// What one of the plugin's cameras is for.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Base,
    Layer(Layer),
    /// A shown level's UI.
    Ui(usize),
    /// See [`lettering`](super::lettering).
    Lettering(Layer),
}

/// On a camera that starts from the picture so far, with this colour laid over it. That is how it
/// blends as the editor does, whatever kind of camera came before.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct Underlay(pub Option<segue::Color>);

/// The plugin's cameras.
#[derive(SystemParam)]
pub(super) struct Crew<'w, 's> {
    roles: Query<'w, 's, (Entity, &'static Role)>,
    pub commands: Commands<'w, 's>,
}

impl Crew<'_, '_> {
    /// Has a camera for each of `wanted` and for no other key, where `role` gives a key's role and
    /// `key` a role's key. One that is new has nothing but its role and a name.
    pub fn cast<K: Ord + Copy>(
        &mut self,
        wanted: BTreeSet<K>,
        role: fn(K) -> Role,
        key: fn(Role) -> Option<K>,
    ) -> Vec<(K, Entity)> {
        let mut cast = Vec::new();
        for (entity, key) in self
            .roles
            .iter()
            .filter_map(|(entity, &role)| Some((entity, key(role)?)))
        {
            match wanted.contains(&key) {
                true => cast.push((key, entity)),
                false => self.commands.entity(entity).despawn(),
            }
        }
        for key in wanted {
            if cast.iter().all(|(known, _)| *known != key) {
                let camera = self.commands.spawn((role(key), Name::new("Segue camera")));
                cast.push((key, camera.id()));
            }
        }
        cast
    }
}

/// Makes an entity a camera that draws over the picture, at this step above the game's world.
pub(super) fn stack_on(
    picture: &Picture,
    step: usize,
    finish: impl FnOnce(&mut Camera) + Send + 'static,
) -> impl EntityCommand {
    let picture = picture.clone();
    move |mut entity: EntityWorldMut| {
        let base = entity.world().entity(picture.base);
        let target = base.get::<RenderTarget>().cloned().unwrap_or_default();
        let order = base.get::<Camera>().map_or(0, |base| base.order) + FIRST_ORDER + step as isize;
        entity
            .insert_if_new(Camera2d)
            .insert((target, picture.msaa));
        if let Some(mut camera) = entity.get_mut::<Camera>() {
            camera.order = order;
            camera.viewport = Some(picture.viewport());
            camera.msaa_writeback = MsaaWriteback::Off;
            finish(&mut camera);
        }
    }
}

/// Gives each overlay, and each level's pinned entities, a camera.
pub(super) fn stack(
    (picture, layout, depth): (If<Res<Picture>>, Res<Layout>, Res<Depth>),
    occupied: Query<&Layer>,
    mut crew: Crew,
) {
    let overlays = (1..layout.levels.len()).map(|level| Layer {
        level,
        pinned: false,
    });
    let wanted = overlays.chain(occupied.iter().copied()).collect();
    let layer_of = |role| {
        if let Role::Layer(layer) = role {
            Some(layer)
        } else {
            None
        }
    };
    for (layer, entity) in crew.cast(wanted, Role::Layer, layer_of) {
        let level = layout.levels.get(layer.level).filter(|_| !layer.pinned);
        let level = level.copied().unwrap_or_default();
        let (framing, depth) = (picture.clone(), *depth);
        let step = 3 * layer.level + usize::from(layer.pinned);
        crew.commands
            .entity(entity)
            .insert((
                layer.render_layers(),
                CompositingSpace::Srgb,
                Underlay(level.background),
            ))
            .queue(stack_on(&picture, step, |camera| {
                camera.clear_color = ClearColorConfig::None
            }))
            .queue(move |mut camera: EntityWorldMut| {
                if let Ok((transform, projection)) =
                    camera.get_components_mut::<(&mut Transform, &mut Projection)>()
                {
                    look_through(level.view, &framing, depth, transform, projection);
                }
            });
    }
}

/// How far before and behind itself a camera sees. The editor draws at any `z`, so it grows.
#[derive(Resource, Clone, Copy)]
pub(super) struct Depth(f32);

impl Default for Depth {
    fn default() -> Self {
        Self(1000.0)
    }
}

pub(super) fn fathom(
    moved: Query<&GlobalTransform, (With<Id>, Changed<GlobalTransform>)>,
    mut depth: ResMut<Depth>,
) {
    let needed = moved.iter().map(|place| 2.0 * place.translation().z.abs());
    depth.0 = needed.filter(|z| z.is_finite()).fold(depth.0, f32::max);
}

/// Has a camera show at least the screen that `view` leads to.
pub(super) fn look_through(
    view: Affine2,
    picture: &Picture,
    Depth(depth): Depth,
    mut transform: Mut<Transform>,
    mut projection: Mut<Projection>,
) {
    let (scale, angle, position) = view.inverse().to_scale_angle_translation();
    let place = Transform::from_translation(position.extend(0.0));
    transform.set_if_neq(place.with_rotation(Quat::from_rotation_z(angle)));
    *projection = Projection::Orthographic(OrthographicProjection {
        scaling_mode: ScalingMode::AutoMin {
            min_width: picture.screen.x,
            min_height: picture.screen.y,
        },
        viewport_origin: 0.5 + NUDGE / picture.area.size().as_vec2(),
        scale: scale.x,
        near: -depth,
        far: depth,
        ..OrthographicProjection::default_2d()
    });
}
