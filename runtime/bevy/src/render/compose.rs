//! Lays transitions over everything that the cameras draw, whoever made them.
//!
//! The cameras' output is diverted into a texture. From there it is painted onto the real target,
//! by way of a sheet that is kept, so that a blend can start from the last frame's picture.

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

use super::painter::{Canvas, Painter, Sheet, Sources, Space};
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
    /// Whether a transition has begun since the last picture was made.
    freezes: bool,
}

#[derive(Resource, Default)]
struct Sheets {
    /// What the cameras are given to draw on.
    diverted: Option<Sheet>,
    /// The finished picture, and the one from before the transition.
    finished: Option<Sheet>,
    frozen: Option<Sheet>,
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
    for event in events.read() {
        plan.freezes |= event.kind == EventKind::TransitionStarted;
    }
    for (camera, &underlay) in &underlays {
        commands.entity(camera).insert(underlay);
    }
}

fn divert(
    plan: Res<Plan>,
    mut sheets: ResMut<Sheets>,
    mut attachments: ResMut<ViewTargetAttachments>,
    device: Res<RenderDevice>,
) {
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
    let (Underlay(background), target, msaa) = view.into_inner();
    let (Some(picture), Some(live)) = (&plan.picture, &sheets.live) else {
        return;
    };
    let tint = background.map(|color| sheet(Fill::Flat, Vec2::ZERO, color));
    let triangles: Vec<_> = whole(Fill::Live)
        .into_iter()
        .chain(tint.into_iter().flatten())
        .collect();
    let mut attachment = target.get_color_attachment();
    attachment.ops.load = LoadOp::Clear(default());
    let canvas = Canvas {
        attachment,
        format: target.main_texture_format(),
        samples: msaa.samples(),
        space: Space::Srgb,
    };
    let sources = Sources {
        live,
        frozen: live,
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
    mut plan: ResMut<Plan>,
    sheets: ResMut<Sheets>,
    mut painter: ResMut<Painter>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
) {
    let sheets = sheets.into_inner();
    let (Some(live), Some(output), Some(picture)) = (
        sheets.live.take(),
        sheets.output.take(),
        plan.picture.take(),
    ) else {
        return;
    };
    if std::mem::take(&mut plan.freezes) {
        std::mem::swap(&mut sheets.finished, &mut sheets.frozen);
    }
    let (size, format) = (picture.target_size, TextureFormat::Rgba8Unorm);
    let finished = Sheet::fit(&mut sheets.finished, &device, size, format);
    let frozen = sheets.frozen.as_ref().map_or(&live, |sheet| &sheet.view);
    let everywhere = URect::from_corners(UVec2::ZERO, size);
    let mut encoder = device.create_command_encoder(&default());

    let strokes = [
        (everywhere, &whole(Fill::Live)[..]),
        (picture.drawn, &plan.transition),
    ];
    let sources = Sources {
        live: &live,
        frozen,
        size,
    };
    painter.paint(
        &mut encoder,
        Canvas::of(&finished, format, Space::Srgb),
        sources,
        &strokes,
    );

    // It is in sRGB, as a frozen picture is.
    let sources = Sources {
        live: &finished,
        frozen: &finished,
        size,
    };
    let canvas = Canvas::of(&output.view, output.view_format, Space::Linear);
    painter.paint(
        &mut encoder,
        canvas,
        sources,
        &[(everywhere, &whole(Fill::Frozen))],
    );
    queue.submit([encoder.finish()]);
}

fn whole(fill: Fill) -> [Triangle; 2] {
    sheet(fill, Vec2::ZERO, segue::Color::WHITE)
}
