//! What one render pass draws: instances, in runs that share a texture.

use std::ops::Range;

use bevy_math::{Affine2, Rect, Vec2};
use segue::components::{Figure, Shape, box_around};
use segue::draw::Triangle;
use segue_format::Color;

use super::gpu::Texture;

/// A corner and two edges, both in clip space and in the texture. The shader has the same fields.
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

    /// A rectangle whose top left and bottom right corners have the coordinates `uv`, unless it
    /// is out of sight.
    #[inline]
    fn rectangle(
        rect: Rect,
        to_clip: Affine2,
        [first, last]: [Vec2; 2],
        color: Color,
        kind: Kind,
    ) -> Option<Self> {
        let around = box_around(rect, to_clip);
        (around.center().abs() - around.half_size())
            .cmple(Vec2::ONE)
            .all()
            .then(|| {
                let corners = [Vec2::new(rect.min.x, rect.max.y), rect.max, rect.min];
                let uv = [
                    first,
                    Vec2::new(last.x, first.y),
                    Vec2::new(first.x, last.y),
                ];
                Self::new(
                    corners.map(|corner| to_clip.transform_point2(corner)),
                    uv,
                    color,
                    kind,
                )
            })
    }

    #[inline]
    pub fn quad(rect: Rect, to_clip: Affine2, uv: [Vec2; 2], color: Color) -> Option<Self> {
        Self::rectangle(rect, to_clip, uv, color, Kind::Textured)
    }

    pub fn shape(shape: &Shape, to_clip: Affine2) -> Option<Self> {
        let kind = match shape.figure {
            Figure::Rectangle => Kind::Rectangle,
            Figure::Ellipse => Kind::Ellipse,
        };
        let half = shape.size.abs() / 2.0;
        let filled = Self::rectangle(
            Rect::from_corners(-half, half),
            to_clip,
            [-half, half],
            shape.fill,
            kind,
        )?;
        Some(Self {
            outline: shape.outline.0,
            thickness: shape.thickness,
            ..filled
        })
    }

    pub fn triangle(triangle: &Triangle) -> Self {
        let corners = triangle
            .corners
            .map(|corner| (corner - 0.5) * Vec2::new(2.0, -2.0));
        Self::new(corners, triangle.uv, triangle.color, Kind::Triangle)
    }
}

#[derive(Clone, Default)]
pub(super) struct Batch {
    pub instances: Vec<Instance>,
    pub runs: Vec<(Texture, Range<u32>)>,
}

impl Batch {
    #[inline]
    pub fn push(&mut self, texture: &Texture, instance: Instance) {
        let index = self.instances.len() as u32;
        self.instances.push(instance);
        match self.runs.last_mut() {
            Some((last, run)) if last == texture => run.end += 1,
            _ => self.runs.push((texture.clone(), index..index + 1)),
        }
    }
}
