//! Has text rasterised at the size that it has in the window, so that it stays sharp.
//!
//! Bevy takes that size from the scale factor of a camera that saw some text in the last frame,
//! and knows nothing of zoom. So each layer with text gets a camera that never draws, but always
//! claims to see some and has the right factor. New text then also shows in its first frame.

use std::any::TypeId;
use std::collections::BTreeMap;

use bevy::camera::visibility::VisibleEntities;
use bevy::camera::{CameraUpdateSystems, RenderTarget};
use bevy::core_pipeline::Core2d;
use bevy::prelude::*;
use bevy::render::camera::CameraRenderGraph;
use bevy::sprite::update_text2d_layout;
use segue::draw::Layout;

use super::cameras::Keyed;
use super::{Layer, Picture};
use crate::look::LARGEST_GLYPH;

#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LetteringCamera(Layer);

#[derive(Component)]
struct Factor(f32);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        claim
            .after(CameraUpdateSystems)
            .before(update_text2d_layout),
    );
}

pub(super) fn measure(
    (picture, layout): (If<Res<Picture>>, Res<Layout>),
    texts: Query<(&TextFont, Option<&Layer>), With<Text2d>>,
    mut cameras: Keyed<LetteringCamera>,
) {
    let mut largest = BTreeMap::<Layer, f32>::new();
    for (font, layer) in &texts {
        let size = largest
            .entry(layer.copied().unwrap_or_default())
            .or_insert(1.0);
        if let FontSize::Px(pixels) = font.font_size {
            *size = size.max(pixels);
        }
    }
    for (LetteringCamera(layer), entity) in
        cameras.keep(largest.keys().copied().map(LetteringCamera).collect())
    {
        let exact = picture.scale() * layer.shown(&layout).view.x_axis.length();
        let factor = stepped(exact.min(LARGEST_GLYPH / largest[&layer]));
        let idle = (
            Camera {
                is_active: false,
                ..default()
            },
            CameraRenderGraph::new(Core2d),
            RenderTarget::None { size: UVec2::ONE },
            Projection::default(),
            layer.render_layers(),
        );
        cameras
            .commands
            .entity(entity)
            .insert_if_new(idle)
            .insert(Factor(factor));
    }
}

/// Each factor fills an atlas that Bevy never frees, so a zoom or a resize must pass through few.
fn stepped(factor: f32) -> f32 {
    let step = if factor < 4.0 { 0.25 } else { 1.0 };
    ((factor / step).round() * step).clamp(0.25, 16.0)
}

fn claim(mut cameras: Query<(&Factor, &mut Camera, &mut VisibleEntities)>) {
    for (factor, mut camera, mut seen) in &mut cameras {
        camera
            .computed
            .target_info
            .get_or_insert_default()
            .scale_factor = factor.0;
        *seen.get_mut(TypeId::of::<Sprite>()) = vec![Entity::PLACEHOLDER];
    }
}
