//! The camera that shows the game's world, and so decides where the whole picture goes.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{
    CameraOutputMode, CompositingSpace, NormalizedRenderTarget, RenderTarget, Viewport,
};
use bevy::ecs::system::SystemParam;
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::render::camera::NormalizedRenderTargetExt;
use bevy::render::texture::ManualTextureViews;
use bevy::window::{PrimaryWindow, WindowRef};
use segue::draw::{Layout, Shown};
use segue::host::Host;

use super::cameras::{Depth, Role, look_through};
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

/// Where the picture goes.
#[derive(Resource, Clone)]
pub(crate) struct Picture {
    pub target: NormalizedRenderTarget,
    pub target_size: UVec2,
    /// The part of the target that it fills.
    pub area: URect,
    pub(super) screen: Vec2,
    pub(super) base: Entity,
    pub(super) msaa: Msaa,
}

impl Picture {
    pub fn is_in_window(&self) -> bool {
        matches!(self.target, NormalizedRenderTarget::Window(_))
    }

    /// How many of the target's pixels go to one of the screen's.
    pub(super) fn scale(&self) -> f32 {
        (self.area.size().as_vec2() / self.screen).min_element()
    }

    /// From the target's pixels to the screen's, for a point in the picture.
    pub fn to_screen(&self, pixel: Vec2) -> Option<Vec2> {
        let area = self.area.as_rect();
        area.contains(pixel)
            .then(|| (pixel - area.center()) * vec2(1.0, -1.0) / self.scale())
    }

    pub(super) fn viewport(&self) -> Viewport {
        Viewport {
            physical_position: self.area.min,
            physical_size: self.area.size(),
            ..default()
        }
    }
}

/// The camera that has been chosen.
#[derive(Resource)]
pub(super) struct Base(Entity);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, report_view);
}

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
        (With<Camera2d>, Without<Role>),
    >,
    ours: Query<Entity, (With<StageCamera>, With<Role>)>,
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
                .spawn((StageCamera, Role::Base, Name::new("Stage camera")))
                .id()
        }),
    };
    commands.insert_resource(Base(base));
}

#[derive(SystemParam)]
pub(super) struct Targets<'w, 's> {
    primary: Query<'w, 's, Entity, With<PrimaryWindow>>,
    windows: Query<'w, 's, (Entity, &'static Window)>,
    images: Res<'w, Assets<Image>>,
    views: Res<'w, ManualTextureViews>,
    theirs: Query<'w, 's, (&'static RenderTarget, &'static Msaa), (With<Camera2d>, Without<Role>)>,
}

impl Targets<'_, '_> {
    fn normalize(&self, target: &RenderTarget) -> Option<NormalizedRenderTarget> {
        target.normalize(self.primary.iter().next())
    }

    /// A camera's target and its size, unless it has nothing to draw on.
    fn measure(&self, target: &RenderTarget) -> Option<(NormalizedRenderTarget, UVec2)> {
        let target = self.normalize(target)?;
        let info = target
            .get_render_target_info(self.windows, &self.images, &self.views)
            .ok()?;
        Some((target, info.physical_size)).filter(|(_, size)| size.min_element() > 0)
    }

    /// The 2D cameras of one target share a depth buffer, so the plugin's follow the game's.
    fn msaa(&self, target: &NormalizedRenderTarget) -> Msaa {
        let sharing = self
            .theirs
            .iter()
            .filter(|(other, _)| self.normalize(other).as_ref() == Some(target));
        sharing
            .map(|(_, msaa)| *msaa)
            .max_by_key(Msaa::samples)
            .unwrap_or(Msaa::Off)
    }
}

/// Works out the [`Picture`], and points a [`StageCamera`] at the game's level.
pub(super) fn frame(
    (base, layout, depth): (Res<Base>, Res<Layout>, Res<Depth>),
    mut cameras: Query<(
        &mut Camera,
        &RenderTarget,
        &mut Transform,
        &mut Projection,
        Has<StageCamera>,
    )>,
    targets: Targets,
    (mut clear, mut games_clear): (ResMut<ClearColor>, Local<Option<Color>>),
    mut commands: Commands,
) -> Result {
    let (mut camera, target, transform, projection, is_stage) = cameras.get_mut(base.0)?;
    let Some((target, target_size)) = targets.measure(target) else {
        commands.remove_resource::<Picture>();
        return Ok(());
    };
    let own_area = |viewport: &Viewport| {
        URect::from_corners(
            viewport.physical_position,
            viewport.physical_position + viewport.physical_size,
        )
    };
    let whole = URect::from_corners(UVec2::ZERO, target_size);
    let picture = Picture {
        area: match is_stage {
            true => letterbox(layout.screen, target_size),
            false => camera
                .viewport
                .as_ref()
                .map_or(whole, own_area)
                .intersect(whole),
        },
        msaa: targets.msaa(&target),
        screen: layout.screen,
        base: base.0,
        target,
        target_size,
    };
    let level = layout.levels.first().copied().unwrap_or_default();
    if is_stage {
        camera.viewport = Some(picture.viewport());
        camera.clear_color = background(level).unwrap_or(Color::BLACK).into();
        if let CameraOutputMode::Write { clear_color, .. } = &mut camera.output_mode {
            *clear_color = Color::BLACK.into();
        }
        look_through(level.view, &picture, *depth, transform, projection);
        commands.entity(base.0).insert(picture.msaa);
    }
    match background(level).filter(|_| !is_stage) {
        Some(color) => _ = games_clear.get_or_insert(std::mem::replace(&mut clear.0, color)),
        None => clear.0 = games_clear.take().unwrap_or(clear.0),
    }
    commands.insert_resource(picture);
    Ok(())
}

/// The largest box of the screen's shape in the middle of the target.
fn letterbox(screen: Vec2, target: UVec2) -> URect {
    let scale = (target.as_vec2() / screen).min_element();
    let size = (screen * scale)
        .round()
        .as_uvec2()
        .clamp(UVec2::ONE, target);
    let corner = (target - size) / 2;
    URect::from_corners(corner, corner + size)
}

/// A level's background, over black.
fn background(level: Shown) -> Option<Color> {
    let color = to_bevy(level.background?).to_srgba();
    Some(Srgba::BLACK.mix(&color.with_alpha(1.0), color.alpha).into())
}

/// Tells the runtime what a camera that the game moves was last seen to show, so that a click finds
/// the button under it.
fn report_view(
    picture: If<Res<Picture>>,
    cameras: Query<(&Camera, &GlobalTransform), Without<StageCamera>>,
    mut host: ResMut<Host>,
) {
    host.view = cameras.get(picture.base).ok().map(|(camera, place)| {
        let clip = camera.clip_from_view() * place.to_matrix().inverse();
        let [x, y, origin] = [clip.x_axis, clip.y_axis, clip.w_axis].map(|column| column.xy());
        let half = picture.area.size().as_vec2() / 2.0 / picture.scale();
        Affine2::from_scale(half) * Affine2::from_cols(x, y, origin)
    });
}
