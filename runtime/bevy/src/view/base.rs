//! The base camera, which shows the game's world. All others are stacked over it.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraOutputMode, CompositingSpace, RenderTarget};
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::window::WindowRef;
use segue::draw::Layout;
use segue::host::Host;

use super::Picture;
use super::cameras::Ours;
use super::lens::{Depth, look_through};
use crate::types::to_bevy;

/// The camera that shows the game's world as the scene's `Camera` sees it. It has the shape of the
/// project's `screen`, with black bars beside it, and blends colours as the editor does.
///
/// The plugin spawns one. To give it bloom or a render target, spawn it yourself:
///
/// ```
/// # use bevy::{camera::Hdr, prelude::*};
/// # use segue_bevy::prelude::*;
/// fn setup(mut commands: Commands) {
///     commands.spawn((StageCamera, Hdr));
/// }
/// ```
///
/// To move the camera yourself, spawn a plain `Camera2d` instead. Overlays, pinned entities and
/// transitions are drawn over either.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Camera2d, Msaa::Off, CompositingSpace::Srgb)]
pub struct StageCamera;

/// The camera that has been chosen.
#[derive(Resource)]
pub(super) struct Base(pub Entity);

/// Takes the game's [`StageCamera`], or else its main 2D camera, or else one of the plugin's.
pub(super) fn choose(
    theirs: Query<
        (
            Entity,
            &Camera,
            &RenderTarget,
            Option<&RenderLayers>,
            Has<StageCamera>,
        ),
        (With<Camera2d>, Without<Ours>),
    >,
    ours: Query<Entity, (With<StageCamera>, With<Ours>)>,
    mut commands: Commands,
) {
    let candidates = theirs
        .iter()
        .filter(|&(_, camera, target, layers, is_stage)| {
            let sees_world = layers.is_none_or(|layers| layers.intersects(&default()));
            let in_window = matches!(target, RenderTarget::Window(WindowRef::Primary));
            camera.is_active && (is_stage || sees_world && in_window && camera.order <= 0)
        });
    let best = candidates.max_by_key(|&(_, camera, .., is_stage)| (is_stage, camera.order));
    let base = match best {
        Some((entity, ..)) => {
            ours.iter()
                .for_each(|spare| commands.entity(spare).despawn());
            entity
        }
        None => ours.iter().next().unwrap_or_else(|| {
            commands
                .spawn((StageCamera, Ours, Name::new("Stage camera")))
                .id()
        }),
    };
    commands.insert_resource(Base(base));
}

/// Points a [`StageCamera`] at the game's level.
pub(super) fn steer(
    (picture, layout, depth): (If<Res<Picture>>, Res<Layout>, Res<Depth>),
    mut cameras: Query<&mut Camera, With<StageCamera>>,
    mut commands: Commands,
) {
    let Ok(mut camera) = cameras.get_mut(picture.base) else {
        return;
    };
    camera.viewport = Some(picture.viewport());
    camera.clear_color = background(&layout).unwrap_or(Color::BLACK).into();
    if let CameraOutputMode::Write {
        clear_color: bars, ..
    } = &mut camera.output_mode
    {
        *bars = Color::BLACK.into();
    }
    let view = layout
        .levels
        .first()
        .map_or(Affine2::IDENTITY, |level| level.view);
    commands
        .entity(picture.base)
        .insert((look_through(view, &picture, *depth), picture.msaa));
}

/// Has a camera that the game moves clear to the level's background, while there is one.
pub(super) fn lend_background(
    (base, layout): (Res<Base>, Res<Layout>),
    steered: Query<(), With<StageCamera>>,
    mut clear: ResMut<ClearColor>,
    mut games_own: Local<Option<Color>>,
) {
    let color = match background(&layout).filter(|_| !steered.contains(base.0)) {
        Some(color) => {
            games_own.get_or_insert(clear.0);
            color
        }
        None => games_own.take().unwrap_or(clear.0),
    };
    clear
        .reborrow()
        .map_unchanged(|clear| &mut clear.0)
        .set_if_neq(color);
}

/// That of the game's level, over black.
fn background(layout: &Layout) -> Option<Color> {
    let color = to_bevy(layout.levels.first()?.background?).to_srgba();
    Some(Srgba::BLACK.mix(&color.with_alpha(1.0), color.alpha).into())
}

/// Tells the runtime what a camera that the game moves was last seen to show, so that a click finds
/// the button under it, and what is pinned reaches the edges.
pub(super) fn report_view(
    picture: If<Res<Picture>>,
    cameras: Query<(&Camera, &GlobalTransform), Without<StageCamera>>,
    mut host: ResMut<Host>,
) {
    let fills = picture.area.size().as_vec2() / picture.scale();
    host.screen = cameras.contains(picture.base).then_some(fills);
    host.view = cameras.get(picture.base).ok().and_then(|(camera, place)| {
        let clip = camera.clip_from_view() * place.to_matrix().inverse();
        let [x, y, origin] = [clip.x_axis, clip.y_axis, clip.w_axis].map(|column| column.xy());
        let viewport = camera.physical_viewport_rect()?.as_rect();
        let (half, middle) = (
            viewport.half_size() / picture.scale(),
            picture.to_screen(viewport.center()),
        );
        Some(
            Affine2::from_scale_angle_translation(half, 0.0, middle)
                * Affine2::from_cols(x, y, origin),
        )
    });
}
