//! Where the picture goes: the base camera's target, and the part of it that is drawn on.

use bevy::camera::{NormalizedRenderTarget, RenderTarget, Viewport};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::camera::NormalizedRenderTargetExt;
use bevy::render::texture::ManualTextureViews;
use bevy::window::PrimaryWindow;
use segue::draw::Layout;

use super::base::{Base, StageCamera};
use super::cameras::Ours;

/// Absent while there is nothing to draw on, as when the window is minimised.
#[derive(Resource, Clone)]
pub(crate) struct Picture {
    pub target: NormalizedRenderTarget,
    pub target_size: UVec2,
    /// The part of the target in which the project's screen lies.
    pub area: URect,
    /// That, with all that the game's other cameras draw on. Transitions cover it.
    pub drawn: URect,
    pub(super) screen: Vec2,
    pub(super) base: Entity,
    /// The 2D cameras of one target share a depth buffer, so the plugin's follow the game's in this.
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

    /// From the target's pixels to the screen's.
    pub fn to_screen(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.area.as_rect().center()) * vec2(1.0, -1.0) / self.scale()
    }

    pub(super) fn viewport(&self) -> Viewport {
        Viewport {
            physical_position: self.area.min,
            physical_size: self.area.size(),
            ..default()
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Targets<'w, 's> {
    primary: Query<'w, 's, Entity, With<PrimaryWindow>>,
    windows: Query<'w, 's, (Entity, &'static Window)>,
    images: Res<'w, Assets<Image>>,
    views: Res<'w, ManualTextureViews>,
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
}

pub(super) fn locate(
    (base, layout, targets): (Res<Base>, Res<Layout>, Targets),
    cameras: Query<(&RenderTarget, Has<StageCamera>)>,
    theirs: Query<
        (
            &Camera,
            &RenderTarget,
            &Msaa,
            Has<Camera2d>,
            Has<StageCamera>,
        ),
        Without<Ours>,
    >,
    mut commands: Commands,
) -> Result {
    let (target, is_stage) = cameras.get(base.0)?;
    let Some((target, target_size)) = targets.measure(target) else {
        commands.remove_resource::<Picture>();
        return Ok(());
    };
    let whole = URect::from_corners(UVec2::ZERO, target_size);
    let framed = is_stage.then(|| letterbox(layout.screen, target_size));
    let (mut drawn, mut msaa) = (framed.unwrap_or(URect::EMPTY), Msaa::Off);
    for (camera, other, &samples, is_2d, is_stage) in &theirs {
        if camera.is_active && targets.normalize(other).as_ref() == Some(&target) {
            if is_2d {
                msaa = std::cmp::max_by_key(msaa, samples, Msaa::samples);
            }
            if !is_stage {
                drawn = drawn.union(camera.viewport.as_ref().map_or(whole, area_of));
            }
        }
    }
    let drawn = Some(drawn.intersect(whole))
        .filter(|drawn| !drawn.is_empty())
        .unwrap_or(whole);
    commands.insert_resource(Picture {
        area: framed.unwrap_or(drawn),
        screen: layout.screen,
        base: base.0,
        target,
        target_size,
        drawn,
        msaa,
    });
    Ok(())
}

fn area_of(viewport: &Viewport) -> URect {
    let corner = viewport.physical_position;
    URect::from_corners(corner, corner + viewport.physical_size)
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
