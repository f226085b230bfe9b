//! What one render pass draws: instances, in runs that share a texture.

use std::ops::Range;

use bevy_math::{Affine2, Rect, Vec2};
use eframe::wgpu;
use segue::components::{Figure, Shape, box_around};
use segue::draw::Triangle;
use segue_format::Color;

use super::gpu::Texture;

/// A corner and two edges, both in its run's space and in the texture. The shader has the same fields.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    origins: [[f32; 2]; 2],
    axes: [[f32; 2]; 2],
    uv_axes: [[f32; 2]; 2],
    color: [u8; 4],
    outline: [u8; 4],
    thickness: f32,
    kind: u32,
}

/// The shader has the same numbers.
enum Kind {
    Textured,
    Triangle,
    Rectangle,
    Ellipse,
}

impl Instance {
    fn new(corners: [Vec2; 3], uv: [Vec2; 3], color: Color, kind: Kind) -> Self {
        let edges =
            |[first, across, down]: [Vec2; 3]| [(across - first).into(), (down - first).into()];
        let origins = [corners[0].into(), uv[0].into()];
        Self {
            origins,
            axes: edges(corners),
            uv_axes: edges(uv),
            color: color.0,
            outline: [0; 4],
            thickness: 0.0,
            kind: kind as u32,
        }
    }

    /// A rectangle whose top left and bottom right corners have the coordinates `uv`.
    #[inline]
    fn rectangle(
        rect: Rect,
        place: Affine2,
        [first, last]: [Vec2; 2],
        color: Color,
        kind: Kind,
    ) -> Self {
        let corners = [Vec2::new(rect.min.x, rect.max.y), rect.max, rect.min];
        let uv = [
            first,
            Vec2::new(last.x, first.y),
            Vec2::new(first.x, last.y),
        ];
        Self::new(
            corners.map(|corner| place.transform_point2(corner)),
            uv,
            color,
            kind,
        )
    }

    #[inline]
    pub fn quad(rect: Rect, place: Affine2, uv: [Vec2; 2], color: Color) -> Self {
        Self::rectangle(rect, place, uv, color, Kind::Textured)
    }

    pub fn shape(shape: &Shape, place: Affine2) -> Self {
        let kind = match shape.figure {
            Figure::Rectangle => Kind::Rectangle,
            Figure::Ellipse => Kind::Ellipse,
        };
        let half = shape.size.abs() / 2.0;
        let filled = Self::rectangle(
            Rect::from_corners(-half, half),
            place,
            [-half, half],
            shape.fill,
            kind,
        );
        Self {
            outline: shape.outline.0,
            thickness: shape.thickness,
            ..filled
        }
    }

    pub fn triangle(triangle: &Triangle) -> Self {
        let corners = triangle
            .corners
            .map(|corner| (corner - 0.5) * Vec2::new(2.0, -2.0));
        Self::new(corners, triangle.uv, triangle.color, Kind::Triangle)
    }
}

/// Whether any of a rectangle may be on the target.
#[inline]
pub(super) fn is_in_sight(rect: Rect, to_clip: Affine2) -> bool {
    let around = box_around(rect, to_clip);
    (around.center().abs() - around.half_size())
        .cmple(Vec2::ONE)
        .all()
}

/// How a run's instances come to clip space. The shader has the same fields.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct View {
    axes: [f32; 4],
    origin: [f32; 2],
    opacity: f32,
}

impl View {
    pub fn new(to_clip: Affine2, opacity: f32) -> Self {
        Self {
            axes: to_clip.matrix2.to_cols_array(),
            origin: to_clip.translation.into(),
            opacity,
        }
    }
}

#[derive(Clone)]
pub(super) struct Run {
    /// The buffer that its instances are in, unless they are the batch's own.
    pub kept: Option<wgpu::Buffer>,
    pub view: usize,
    pub texture: Texture,
    pub instances: Range<u32>,
}

#[derive(Clone)]
pub(super) struct Batch {
    pub instances: Vec<Instance>,
    /// Each once for each corner of an instance, as they go to the shader as vertices.
    pub views: Vec<[View; 4]>,
    /// That of the instances which are pushed next.
    pub view: usize,
    pub runs: Vec<Run>,
}

impl Default for Batch {
    fn default() -> Self {
        let views = vec![[View::new(Affine2::IDENTITY, 1.0); 4]];
        Self {
            instances: Vec::new(),
            views,
            view: 0,
            runs: Vec::new(),
        }
    }
}

impl Batch {
    pub fn add_view(&mut self, view: View) -> usize {
        self.views.push([view; 4]);
        self.views.len() - 1
    }

    #[inline]
    pub fn push(&mut self, texture: &Texture, instance: Instance) {
        let (index, view) = (self.instances.len() as u32, self.view);
        self.instances.push(instance);
        match self.runs.last_mut() {
            Some(run) if run.kept.is_none() && run.view == view && run.texture == *texture => {
                run.instances.end += 1
            }
            _ => self.runs.push(Run {
                kept: None,
                view,
                texture: texture.clone(),
                instances: index..index + 1,
            }),
        }
    }
}
