//! The one pipeline, and textures to draw from and into.

use anyhow::Context;
use bevy_math::UVec2;
use eframe::wgpu::{self, util::DeviceExt};

use super::batch::{Batch, Instance, View};

/// Colours are blended as they are stored, in sRGB, as egui and most 2D tools do.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A device, with the one pipeline that draws everything.
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
}

/// A picture on the GPU.
#[derive(Clone, PartialEq)]
pub struct Texture {
    /// All of it.
    pub view: wgpu::TextureView,
    binding: wgpu::BindGroup,
}

impl Texture {
    /// In pixels.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.view.texture().width(), self.view.texture().height())
    }
}

impl Gpu {
    /// Opens a device that needs no window.
    pub fn headless() -> anyhow::Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
            .context("no graphics driver was found; Mesa's software one is enough")?;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self::new(device, queue))
    }

    /// Uses a window's device.
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Float32, 6 => Uint32
            ],
        };
        let views = wgpu::VertexBufferLayout {
            array_stride: size_of::<View>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![7 => Float32x4, 8 => Float32x2, 9 => Float32],
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("segue"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(instances), Some(views)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    blend,
                    ..FORMAT.into()
                })],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self {
            device,
            queue,
            pipeline,
        }
    }

    /// The longest side that a texture can have.
    pub fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// A texture to draw into, as near to `size` as the device allows.
    pub fn target(&self, size: UVec2) -> Texture {
        let size = size.clamp(UVec2::ONE, UVec2::splat(self.max_side()));
        self.texture(
            size,
            wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        )
    }

    pub(super) fn texture(&self, size: UVec2, usage: wgpu::TextureUsages) -> Texture {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let view = texture.create_view(&Default::default());
        let binding = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&view),
            }],
        });
        Texture { view, binding }
    }

    pub(super) fn upload(&self, texture: &Texture, corner: UVec2, size: UVec2, rgba: &[u8]) {
        let origin = wgpu::Origin3d {
            x: corner.x,
            y: corner.y,
            z: 0,
        };
        let destination = wgpu::TexelCopyTextureInfo {
            origin,
            ..texture.view.texture().as_image_copy()
        };
        self.queue
            .write_texture(destination, rgba, rows(size.x * 4), extent(size));
    }

    pub(super) fn buffer(&self, contents: &[u8]) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::VERTEX;
        self.device
            .create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
    }

    /// Clears `target` and draws a batch into it.
    pub(super) fn draw(&self, target: &Texture, clear: wgpu::Color, batch: &Batch) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(clear),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        let own = self.buffer(bytemuck::cast_slice(&batch.instances));
        let views = self.buffer(bytemuck::cast_slice(&batch.views));
        pass.set_pipeline(&self.pipeline);
        let (mut bound_instances, mut bound_view) = (None, None);
        for run in &batch.runs {
            let (instances, view) = (run.kept.as_ref().unwrap_or(&own), run.view);
            if bound_instances.replace(instances) != Some(instances) {
                pass.set_vertex_buffer(0, instances.slice(..));
            }
            if bound_view.replace(view) != Some(view) {
                pass.set_vertex_buffer(1, views.slice((view * size_of::<[View; 4]>()) as u64..));
            }
            pass.set_bind_group(0, &run.texture.binding, &[]);
            pass.draw(0..4, run.instances.clone());
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    /// Waits for a target's pixels. Their alpha is premultiplied.
    pub fn read(&self, target: &Texture) -> anyhow::Result<image::RgbaImage> {
        let size = target.size();
        let stride = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride) * u64::from(size.y),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout: rows(stride),
        };
        encoder.copy_texture_to_buffer(
            target.view.texture().as_image_copy(),
            destination,
            extent(size),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let mapped = buffer.get_mapped_range(..)?;
        let rows: Vec<_> = mapped
            .chunks(stride as usize)
            .map(|row| &row[..size.x as usize * 4])
            .collect();
        image::RgbaImage::from_raw(size.x, size.y, rows.concat())
            .context("the picture came back short")
    }
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    }
}

fn rows(stride: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(stride),
        rows_per_image: None,
    }
}
