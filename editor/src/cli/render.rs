//! `segue render`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use bevy_ecs::world::World;
use bevy_math::{Affine2, Rect, UVec2, Vec2};
use image::RgbaImage;
use segue::components::box_around;
use segue::draw::{self, Layer};
use segue::{Failure, Threads};
use segue_format::Color;

use crate::disk;
use crate::render::{Gpu, Renderer, item_rect};

/// A large picture is drawn in squares of this side, which every device can hold.
const TILE: u32 = 2048;
/// A gibibyte of pixels.
const MOST_PIXELS: f32 = (1 << 28) as f32;

#[derive(clap::Args)]
pub(super) struct Render {
    /// The project
    #[arg(default_value = ".")]
    project: PathBuf,
    /// The scene to draw, as it is on entering
    #[arg(long, value_name = "NAME")]
    scene: String,
    /// The file to write
    #[arg(long, value_name = "F.png")]
    out: PathBuf,
    /// Draw all of the content at 1:1, not what the camera sees
    #[arg(long)]
    whole: bool,
    /// Leave the background out
    #[arg(long)]
    transparent: bool,
}

impl Render {
    pub fn run(self) -> Result<ExitCode> {
        if !self
            .out
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
        {
            super::misuse(format!(
                "--out must name a .png file, not {}",
                self.out.display()
            ));
        }
        let mut world = self.enter()?;
        let mut list = if self.whole {
            draw::everything(&mut world)
        } else {
            draw::visible(&mut world)
        };
        let screen = Rect::from_center_size(Vec2::ZERO, list.screen);
        let shown = if self.whole {
            unframe(&mut list.layers).unwrap_or(screen)
        } else {
            screen
        };
        if self.transparent {
            list.layers
                .iter_mut()
                .for_each(|layer| layer.background = None);
        }
        let size = shown.size();
        ensure!(
            size.element_product() <= MOST_PIXELS,
            "the picture would be {} by {} pixels, which is too large",
            size.x,
            size.y
        );
        let picture = paint(
            &list.layers,
            shown,
            if self.transparent {
                Color::CLEAR
            } else {
                Color::BLACK
            },
        )?;
        let mut png = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut png, image::ImageFormat::Png)?;
        disk::write(&std::path::absolute(&self.out)?, png.get_ref())
            .with_context(|| format!("{} cannot be written", self.out.display()))?;
        Ok(ExitCode::SUCCESS)
    }

    /// A world in which the scene has just arrived.
    fn enter(&self) -> Result<World> {
        let (mut segue, folder) = super::open(&self.project)?;
        segue.project.start = Some(super::existing_scene(&folder, &self.scene)?);
        segue.threads = Threads::InFrame;
        let mut world = World::new();
        let request = segue.install(&mut world);
        segue::frame(&mut world, 0.0);
        match request.and_then(|request| request.failure()) {
            Some(Failure::File(problem)) => Err(problem.into()),
            Some(failure) => Err(failure.into()),
            None => Ok(world),
        }
    }
}

/// Takes the camera away, and returns the box of whole pixels around the content. What is pinned to
/// the screen has no place in the world, and stays only if there is nothing else.
fn unframe(layers: &mut [Layer]) -> Option<Rect> {
    let has_world = layers
        .iter()
        .any(|layer| !layer.pinned && !layer.items.is_empty());
    for layer in &mut *layers {
        layer.view = Affine2::IDENTITY;
        layer.items.retain(|_| !(layer.pinned && has_world));
    }
    let boxes = layers
        .iter()
        .flat_map(|layer| &layer.items)
        .map(|item| box_around(item_rect(item), item.transform));
    let all = boxes
        .filter(|rect| rect.size().is_finite())
        .reduce(|a, b| a.union(b))?;
    // Measured from the top left corner, so that content at half pixels gains no empty row.
    let size = (all.size() - 1e-3).ceil().max(Vec2::ONE);
    Some(Rect::new(
        all.min.x,
        all.max.y - size.y,
        all.min.x + size.x,
        all.max.y,
    ))
}

fn paint(layers: &[Layer], shown: Rect, clear: Color) -> Result<RgbaImage> {
    let mut renderer = Renderer::new(Gpu::headless()?);
    let size = shown.size().round().as_uvec2();
    let target = renderer.gpu.target(size.min(UVec2::splat(TILE)));
    let mut picture = RgbaImage::new(size.x, size.y);
    for y in (0..size.y).step_by(TILE as usize) {
        for x in (0..size.x).step_by(TILE as usize) {
            let top_left = Vec2::new(shown.min.x + x as f32, shown.max.y - y as f32);
            let tile = Rect::from_corners(
                top_left,
                top_left + target.size().as_vec2() * Vec2::new(1.0, -1.0),
            );
            renderer.layers(&target, clear, layers, tile);
            image::imageops::replace(
                &mut picture,
                &renderer.gpu.read(&target)?,
                x.into(),
                y.into(),
            );
        }
    }
    for image::Rgba([red, green, blue, alpha]) in picture
        .pixels_mut()
        .filter(|pixel| (1..255).contains(&pixel[3]))
    {
        for part in [red, green, blue] {
            *part = (f32::from(*part) * 255.0 / f32::from(*alpha)).round() as u8;
        }
    }
    Ok(picture)
}
