//! Paints the runtime's [`Triangle`]s, blending in sRGB as the editor does.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::texture_2d;
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;
use bevy::{image::ToExtents, mesh::VertexBufferLayout};
use segue::draw::Triangle;

/// A texture to draw on, and then from.
pub(super) struct Sheet {
    pub view: TextureView,
    size: UVec2,
    format: TextureFormat,
}

impl Sheet {
    /// The sheet in `slot`, made anew unless it has this size and format.
    pub fn fit(
        slot: &mut Option<Self>,
        device: &RenderDevice,
        size: UVec2,
        format: TextureFormat,
    ) -> TextureView {
        slot.take_if(|sheet| (sheet.size, sheet.format) != (size, format));
        let new = || {
            let texture = device.create_texture(&TextureDescriptor {
                label: Some("segue_sheet"),
                size: size.to_extents(),
                mip_level_count: 1,
                sample_count: 1,
                dimension: TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            Self {
                view: texture.create_view(&default()),
                size,
                format,
            }
        };
        slot.get_or_insert_with(new).view.clone()
    }
}

/// What is painted on.
pub(super) struct Canvas<'a> {
    pub attachment: RenderPassColorAttachment<'a>,
    pub format: TextureFormat,
    pub samples: u32,
    pub mode: Mode,
}

/// How triangles are put on a canvas. The shader has an entry point for each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mode {
    /// From textures that read as linear light, blended onto a canvas that holds sRGB as it is.
    Blend,
    /// From such a canvas onto one of Bevy's targets, which take linear light.
    ToLinear,
    /// Unchanged.
    Copy,
}

impl<'a> Canvas<'a> {
    /// A texture, cleared.
    pub fn of(view: &'a TextureView, format: TextureFormat, mode: Mode) -> Self {
        let attachment = RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: default(),
        };
        Self {
            attachment,
            format,
            samples: 1,
            mode,
        }
    }
}

/// The textures that triangles name, each as large as the canvas.
pub(super) struct Sources<'a> {
    pub live: &'a TextureView,
    pub frozen: &'a TextureView,
    pub size: UVec2,
}

/// The shader has the same fields.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 2],
    uv: [f32; 2],
    color: [u8; 4],
    fill: u32,
}

#[derive(Resource)]
pub(super) struct Painter {
    device: RenderDevice,
    shader: ShaderModule,
    layout: BindGroupLayout,
    pipelines: HashMap<(TextureFormat, u32, Mode), RenderPipeline>,
}

impl FromWorld for Painter {
    fn from_world(world: &mut World) -> Self {
        let device = world.resource::<RenderDevice>().clone();
        let shader = device.create_and_validate_shader_module(ShaderModuleDescriptor {
            label: Some("segue_painter"),
            source: ShaderSource::Wgsl(include_str!("painter.wgsl").into()),
        });
        let texture = texture_2d(TextureSampleType::Float { filterable: false });
        let entries =
            BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, (texture, texture));
        let layout = device.create_bind_group_layout("segue_painter", &entries);
        Self {
            device,
            shader,
            layout,
            pipelines: default(),
        }
    }
}

impl Painter {
    /// Paints each stroke's triangles into its area of the canvas, from that area of the sources.
    pub fn paint(
        &mut self,
        encoder: &mut CommandEncoder,
        canvas: Canvas,
        sources: Sources,
        strokes: &[(URect, &[Triangle])],
    ) {
        let corners = |&(area, triangles): &(URect, &[Triangle])| {
            triangles
                .iter()
                .flat_map(|triangle| vertices(triangle, area.as_rect(), sources.size))
                .collect::<Vec<_>>()
        };
        let buffer = self.device.create_buffer_with_data(&BufferInitDescriptor {
            label: Some("segue_triangles"),
            contents: bytemuck::cast_slice(&strokes.iter().flat_map(corners).collect::<Vec<_>>()),
            usage: BufferUsages::VERTEX,
        });
        let entries = BindGroupEntries::sequential((sources.live, sources.frozen));
        let textures = self
            .device
            .create_bind_group("segue_painter", &self.layout, &entries);
        let pipeline = self.pipeline(&canvas);
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            label: Some("segue_painter"),
            color_attachments: &[Some(canvas.attachment)],
            ..default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &*textures, &[]);
        pass.set_vertex_buffer(0, *buffer.slice(..));
        let mut first = 0;
        for (area, triangles) in strokes {
            let (area, end) = (area.as_rect(), first + 3 * triangles.len() as u32);
            pass.set_viewport(
                area.min.x,
                area.min.y,
                area.width(),
                area.height(),
                0.0,
                1.0,
            );
            pass.draw(std::mem::replace(&mut first, end)..end, 0..1);
        }
    }

    /// Made on the spot: one from Bevy's cache would come some frames late, and they would be blank.
    fn pipeline(&mut self, canvas: &Canvas) -> RenderPipeline {
        let key = (canvas.format, canvas.samples, canvas.mode);
        let (entry_point, blend) = match canvas.mode {
            Mode::Blend => ("blend", Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
            Mode::ToLinear => ("to_linear", None),
            Mode::Copy => ("copy", None),
        };
        let new = || {
            use VertexFormat::{Float32x2, Uint32, Unorm8x4};
            let vertex = VertexBufferLayout::from_vertex_formats(
                VertexStepMode::Vertex,
                [Float32x2, Float32x2, Unorm8x4, Uint32],
            );
            let layout = self
                .device
                .create_pipeline_layout(&PipelineLayoutDescriptor {
                    bind_group_layouts: &[Some(&self.layout)],
                    ..default()
                });
            self.device
                .create_render_pipeline(&RawRenderPipelineDescriptor {
                    label: Some("segue_painter"),
                    layout: Some(&layout),
                    vertex: RawVertexState {
                        module: &self.shader,
                        entry_point: Some("vertex"),
                        compilation_options: default(),
                        buffers: &[Some(RawVertexBufferLayout {
                            array_stride: vertex.array_stride,
                            step_mode: vertex.step_mode,
                            attributes: &vertex.attributes,
                        })],
                    },
                    fragment: Some(RawFragmentState {
                        module: &self.shader,
                        entry_point: Some(entry_point),
                        compilation_options: default(),
                        targets: &[Some(ColorTargetState {
                            blend,
                            ..canvas.format.into()
                        })],
                    }),
                    multisample: MultisampleState {
                        count: canvas.samples,
                        ..default()
                    },
                    primitive: default(),
                    depth_stencil: None,
                    multiview_mask: None,
                    cache: None,
                })
        };
        self.pipelines.entry(key).or_insert_with(new).clone()
    }
}

fn vertices(triangle: &Triangle, area: Rect, size: UVec2) -> [Vertex; 3] {
    std::array::from_fn(|index| Vertex {
        position: ((triangle.corners[index] - 0.5) * vec2(2.0, -2.0)).into(),
        uv: ((area.min + triangle.uv[index] * area.size()) / size.as_vec2()).into(),
        color: triangle.color.0,
        fill: triangle.fill as u32,
    })
}
