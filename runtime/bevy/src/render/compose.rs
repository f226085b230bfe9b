//! Lays transitions over everything that the cameras draw, whoever made them.
//!
//! The cameras' output is diverted into a texture. From there it is painted onto the real target.
//! That is so in every frame, since a blend may begin in any, from the picture of the one before.

use bevy::core_pipeline::{Core2d, Core2dSystems};
use bevy::prelude::*;
use bevy::render::render_resource::{LoadOp, TextureFormat, TextureView};
use bevy::render::renderer::{
    RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue, ViewQuery,
};
use bevy::render::sync_world::RenderEntity;
use bevy::render::texture::OutputColorAttachment;
use bevy::render::view::{
    ViewTarget, ViewTargetAttachments, prepare_view_attachments, prepare_view_targets,
};
use bevy::render::{Extract, Render, RenderApp, RenderStartup, RenderSystems};
use segue::draw::{self, Fill, Triangle, sheet};
use segue::{EventKind, SceneEvent, Stage};

use super::painter::{Canvas, Mode, Painter, Sheet, Sources};
use crate::view::{Picture, Underlay};

pub(super) fn plugin(app: &mut App) {
    let divert = divert
        .after(prepare_view_attachments)
        .before(prepare_view_targets);
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, |mut commands: Commands| {
            commands.init_resource::<Painter>();
            commands.insert_resource(Sheets::default());
        })
        .init_resource::<Plan>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(
            Render,
            (divert, find_live.after(prepare_view_targets)).in_set(RenderSystems::PrepareViews),
        )
        .add_systems(Core2d, lay_under.before(Core2dSystems::MainPass))
        .add_systems(
            RenderGraph,
            compose
                .after(RenderGraphSystems::Submit)
                .before(RenderGraphSystems::Finish),
        );
}

/// What this frame is to show.
#[derive(Resource, Default)]
struct Plan {
    picture: Option<Picture>,
    transition: Vec<Triangle>,
    /// If so, the transition is painted under that, by its camera's [`Underlay`].
    has_loading_screen: bool,
    /// Whether a transition begins in it.
    freezes: bool,
}

#[derive(Resource, Default)]
struct Sheets {
    /// What the cameras are given to draw on.
    diverted: Option<Sheet>,
    /// What they drew in the last frame before the transition.
    frozen: Option<Sheet>,
    /// What the transition is painted on.
    blended: Option<Sheet>,
    /// For this frame only: what the cameras draw on, and the real target.
    live: Option<TextureView>,
    output: Option<OutputColorAttachment>,
}

fn extract(
    mut plan: ResMut<Plan>,
    (stage, picture): (Extract<Res<Stage>>, Extract<Option<Res<Picture>>>),
    mut events: Extract<MessageReader<SceneEvent>>,
    underlays: Extract<Query<(RenderEntity, &Underlay)>>,
    mut commands: Commands,
) {
    plan.picture = picture.as_deref().cloned();
    plan.transition = draw::transition(&stage);
    plan.has_loading_screen = stage.loading_screen().is_some();
    plan.freezes = events
        .read()
        .filter(|event| event.kind == EventKind::TransitionStarted)
        .count()
        > 0;
    for (camera, &underlay) in &underlays {
        commands.entity(camera).insert(underlay);
    }
}

fn divert(
    plan: Res<Plan>,
    sheets: ResMut<Sheets>,
    mut attachments: ResMut<ViewTargetAttachments>,
    device: Res<RenderDevice>,
) {
    let sheets = sheets.into_inner();
    if plan.freezes {
        std::mem::swap(&mut sheets.diverted, &mut sheets.frozen);
    }
    if let Some(picture) = &plan.picture
        && let Some(attachment) = attachments.get_mut(&picture.target)
    {
        let format = attachment.view_format;
        let view = Sheet::fit(&mut sheets.diverted, &device, picture.target_size, format);
        sheets.output = Some(std::mem::replace(
            attachment,
            OutputColorAttachment::new(view, format),
        ));
    }
}

/// A screenshot diverts the cameras too, before or after us. If after, its texture is both what they
/// draw on and where the picture must end up.
fn find_live(plan: Res<Plan>, mut sheets: ResMut<Sheets>, attachments: Res<ViewTargetAttachments>) {
    let attachment = plan
        .picture
        .as_ref()
        .and_then(|picture| attachments.get(&picture.target));
    if let Some(attachment) = attachment
        && let Some(diverted) = &sheets.diverted
    {
        if attachment.view.id() != diverted.view.id() {
            sheets.output = Some(attachment.clone());
        }
        sheets.live = Some(attachment.view.clone());
    }
}

fn lay_under(
    view: ViewQuery<(&Underlay, &ViewTarget, &Msaa)>,
    (plan, sheets): (Res<Plan>, Res<Sheets>),
    mut painter: ResMut<Painter>,
    mut context: RenderContext,
) {
    let (underlay, target, msaa) = view.into_inner();
    let (Some(picture), Some(live)) = (&plan.picture, &sheets.live) else {
        return;
    };
    let tint = underlay
        .background
        .map(|color| sheet(Fill::Flat, Vec2::ZERO, color));
    let triangles: Vec<_> = all_live()
        .into_iter()
        .chain(
            plan.transition
                .iter()
                .copied()
                .filter(|_| underlay.has_transition),
        )
        .chain(tint.into_iter().flatten())
        .collect();
    let mut attachment = target.get_color_attachment();
    attachment.ops.load = LoadOp::Clear(default());
    let canvas = Canvas {
        attachment,
        format: target.main_texture_format(),
        samples: msaa.samples(),
        mode: Mode::Blend,
    };
    let sources = Sources {
        live,
        frozen: sheets.frozen.as_ref().map_or(live, |sheet| &sheet.view),
        size: picture.target_size,
    };
    painter.paint(
        context.command_encoder(),
        canvas,
        sources,
        &[(picture.area, &triangles)],
    );
}

fn compose(
    plan: Res<Plan>,
    sheets: ResMut<Sheets>,
    mut painter: ResMut<Painter>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
) {
    let sheets = sheets.into_inner();
    let (Some(live), Some(output), Some(picture)) =
        (sheets.live.take(), sheets.output.take(), &plan.picture)
    else {
        return;
    };
    let size = picture.target_size;
    let everything = (URect::from_corners(UVec2::ZERO, size), &all_live()[..]);
    let mut encoder = device.create_command_encoder(&default());
    let (finished, mode) = if plan.transition.is_empty() || plan.has_loading_screen {
        sheets.blended = None;
        (live, Mode::Copy)
    } else {
        let format = TextureFormat::Rgba8Unorm;
        let blended = Sheet::fit(&mut sheets.blended, &device, size, format);
        let frozen = sheets.frozen.as_ref().map_or(&live, |sheet| &sheet.view);
        let (canvas, sources) = (
            Canvas::of(&blended, format, Mode::Blend),
            Sources {
                live: &live,
                frozen,
                size,
            },
        );
        painter.paint(
            &mut encoder,
            canvas,
            sources,
            &[everything, (picture.drawn, &plan.transition)],
        );
        (blended, Mode::ToLinear)
    };
    if finished.id() != output.view.id() {
        let sources = Sources {
            live: &finished,
            frozen: &finished,
            size,
        };
        painter.paint(
            &mut encoder,
            Canvas::of(&output.view, output.view_format, mode),
            sources,
            &[everything],
        );
        queue.submit([encoder.finish()]);
    }
}

fn all_live() -> [Triangle; 2] {
    sheet(Fill::Live, Vec2::ZERO, segue::Color::WHITE)
}
