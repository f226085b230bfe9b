//! `Shape`, as a mesh with its colours in its vertices.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::sprite_render::AlphaMode2d;
use segue::components::{Figure, Shape};

use crate::types::to_bevy;

/// How wide the soft edge of an ellipse is, to either side.
const FEATHER: f32 = 0.25;

/// The one material of all shapes, and the meshes that equal shapes share.
#[derive(Resource)]
pub(crate) struct Palette {
    white: Handle<ColorMaterial>,
    meshes: HashMap<Key, AssetId<Mesh>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key(u8, [u32; 3], [[u8; 4]; 2]);

impl FromWorld for Palette {
    fn from_world(world: &mut World) -> Self {
        // Only what is blended is sorted among the sprites.
        let white = world.add_asset(ColorMaterial {
            alpha_mode: AlphaMode2d::Blend,
            ..default()
        });
        Self {
            white,
            meshes: default(),
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Shapes<'w> {
    palette: ResMut<'w, Palette>,
    meshes: ResMut<'w, Assets<Mesh>>,
}

impl Shapes<'_> {
    pub fn paint(&mut self, shape: &Shape) -> impl Bundle {
        let numbers = [shape.size.x, shape.size.y, shape.thickness].map(f32::to_bits);
        let key = Key(shape.figure as u8, numbers, [shape.fill.0, shape.outline.0]);
        let known = &mut self.palette.meshes;
        let shared = known
            .get(&key)
            .and_then(|&id| self.meshes.get_strong_handle(id));
        let mesh = shared.unwrap_or_else(|| {
            if known.len() == known.capacity() {
                known.retain(|_, id| self.meshes.contains(*id));
                known.reserve(known.len());
            }
            let mesh = self.meshes.add(mesh(shape));
            known.insert(key, mesh.id());
            mesh
        });
        (Mesh2d(mesh), MeshMaterial2d(self.palette.white.clone()))
    }
}

/// Rings of the figure, from its edge to its middle, each joined to the next.
fn mesh(shape: &Shape) -> Mesh {
    let half = Some(shape.size.abs() / 2.0)
        .filter(|half| half.is_finite())
        .unwrap_or_default();
    let (feather, corners) = match shape.figure {
        Figure::Rectangle => (
            0.0,
            vec![vec2(1., 1.), vec2(-1., 1.), vec2(-1., -1.), vec2(1., -1.)],
        ),
        Figure::Ellipse => {
            let count = (half.max_element().sqrt() * 10.0).clamp(16.0, 256.0).ceil();
            let corner = |index| Vec2::from_angle(index as f32 * TAU / count);
            (FEATHER, (0..count as u32).map(corner).collect())
        }
    };
    let fill = to_bevy(shape.fill).to_srgba();
    let (thickness, edge) = match shape.thickness > 0.0 {
        true => (
            shape.thickness.max(2.0 * feather),
            over(to_bevy(shape.outline).to_srgba(), fill),
        ),
        false => (2.0 * feather, fill),
    };
    let rings = [
        (-feather, edge.with_alpha(0.0)),
        (feather, edge),
        (thickness - feather, edge),
        (thickness + feather, fill),
        (f32::INFINITY, fill),
    ];
    let (mut positions, mut colors) = (Vec::new(), Vec::new());
    for (depth, color) in rings {
        let reach = (half - depth).max(Vec2::ZERO);
        positions.extend(corners.iter().map(|&corner| (corner * reach).extend(0.0)));
        colors.resize(positions.len(), LinearRgba::from(color).to_vec4());
    }
    let count = corners.len() as u16;
    let quad = |outer: u16| {
        let next = outer - outer % count + (outer + 1) % count;
        [
            outer,
            next,
            outer + count,
            next,
            next + count,
            outer + count,
        ]
    };
    let indices = (0..positions.len() as u16 - count).flat_map(quad);
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, vec![Vec2::ZERO; positions.len()])
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
    .with_inserted_indices(Indices::U16(indices.collect()))
}

/// One colour laid over another.
fn over(top: Srgba, bottom: Srgba) -> Srgba {
    let alpha = top.alpha + bottom.alpha * (1.0 - top.alpha);
    let share = if alpha > 0.0 { top.alpha / alpha } else { 0.0 };
    bottom.mix(&top, share).with_alpha(alpha)
}
