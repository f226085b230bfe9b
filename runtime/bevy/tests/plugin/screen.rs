//! A game that is rendered into an image.

use bevy::camera::RenderTarget;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use segue_bevy::prelude::*;
use segue_bevy::segue;

use crate::game::{Game, assets, project};

pub const BLACK: [u8; 3] = [0, 0, 0];
pub const WHITE: [u8; 3] = [255, 255, 255];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

/// The project's screen is 64 by 32. The image is twice as large, with bars of 8 above and below.
const SIZE: UVec2 = uvec2(128, 80);

#[derive(Deref, DerefMut)]
pub struct Screen {
    #[deref]
    game: Game,
    image: Handle<Image>,
}

#[derive(Component)]
pub struct Shot(Vec<u8>);

impl Screen {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::through(files, ())
    }

    /// With more on the stage's camera.
    pub fn through(files: &[(&str, &str)], camera: impl Bundle) -> Self {
        let (mut app, folder) = (App::new(), project(files));
        let renderer = RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        };
        let plugins = DefaultPlugins.set(assets(folder.path())).set(renderer);
        let plugins = plugins
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        #[cfg(feature = "audio")]
        let plugins = plugins.disable::<bevy::audio::AudioPlugin>();
        app.add_plugins((
            plugins,
            SeguePlugin::default().effect("blinds", crate::pictured::blinds()),
        ));
        let mut image =
            Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let image = app.world_mut().add_asset(image);
        app.world_mut()
            .spawn((StageCamera, RenderTarget::from(image.clone()), camera));
        let mut screen = Self {
            game: Game::start(app, folder),
            image,
        };
        screen.warm_up();
        screen
    }

    /// Bevy's shaders are assets, and nothing is drawn until they have loaded.
    fn warm_up(&mut self) {
        let front = |x| Transform::from_xyz(x, 0.0, 900.0);
        let world = self.world_mut();
        let sprite = Sprite::from_color(Color::srgb_u8(1, 2, 3), Vec2::splat(8.0));
        let text = segue::components::Text {
            text: "█".into(),
            color: segue::Color([4, 5, 6, 255]),
            ..default()
        };
        let pinned = segue::components::Screen::default;
        let samples = [
            world.spawn((sprite, pinned(), front(0.0))).id(),
            world.spawn((text, pinned(), front(20.0))).id(),
            world.spawn(box_of([7, 8, 9], 0.0)).id(),
        ];
        let is_drawn =
            (0..2000).any(|_| self.shot().row([0, 20, -30]) == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]);
        assert!(is_drawn, "the renderer never drew");
        samples
            .into_iter()
            .for_each(|sample| _ = self.world_mut().despawn(sample));
    }

    /// The next frame. Those that it takes to read it back last no time.
    pub fn shot(&mut self) -> Shot {
        let readback = Readback::texture(self.image.clone());
        let mut reader = self.world_mut().spawn(readback);
        reader.observe(|read: On<ReadbackComplete>, mut commands: Commands| {
            commands
                .entity(read.entity)
                .try_insert_if_new(Shot(read.data.clone()));
        });
        let reader = reader.id();
        self.frames(1);
        self.world_mut().entity_mut(reader).remove::<Readback>();
        self.collect(reader)
    }

    /// The picture as Bevy's own screenshots see it.
    pub fn screenshot(&mut self) -> Shot {
        let holder = self.world_mut().spawn_empty().id();
        let screenshot = Screenshot::image(self.image.clone());
        self.world_mut().spawn(screenshot).observe(
            move |taken: On<ScreenshotCaptured>, mut commands: Commands| {
                commands
                    .entity(holder)
                    .insert(Shot(taken.image.data.clone().unwrap()));
            },
        );
        self.frames(1);
        self.collect(holder)
    }

    fn collect(&mut self, holder: Entity) -> Shot {
        let frozen = TimeUpdateStrategy::ManualDuration(default());
        let running = std::mem::replace(&mut *self.world_mut().resource_mut(), frozen);
        self.until(|game| game.world().entity(holder).contains::<Shot>());
        self.insert_resource(running);
        self.world_mut().entity_mut(holder).take().unwrap()
    }

    /// The frame in which a request swaps.
    pub fn shot_of(&mut self, action: Action) -> Shot {
        let held = |entry| Entry {
            hold: true,
            ..entry
        };
        let request = match action {
            Action::Go(entry) => self.request(Action::Go(held(entry))),
            Action::Push(entry) => self.request(Action::Push(held(entry))),
            other => self.request(other),
        };
        if request.action().scene().is_some() {
            self.until(|_| request.status() == Status::Ready);
            request.allow();
        }
        self.shot()
    }
}

impl Shot {
    /// The colour at a point of the screen, from its middle with Y up.
    pub fn at(&self, x: i32, y: i32) -> [u8; 3] {
        let pixel = SIZE.as_ivec2() / 2 + ivec2(x, -y) * 2;
        let start = (pixel.y as usize * SIZE.x as usize + pixel.x as usize) * 4;
        self.0[start..start + 3].try_into().unwrap()
    }

    /// The colours at these places along the middle row.
    pub fn row<const N: usize>(&self, xs: [i32; N]) -> [[u8; 3]; N] {
        xs.map(|x| self.at(x, 0))
    }

    pub fn count(&self, color: [u8; 3]) -> usize {
        self.0.chunks(4).filter(|pixel| pixel[..3] == color).count()
    }
}

/// UI that covers a quarter of the screen's width, from this many percent in.
pub fn box_of([red, green, blue]: [u8; 3], left: f32) -> impl Bundle {
    let node = Node {
        left: percent(left),
        width: percent(25),
        height: percent(100),
        ..default()
    };
    (node, BackgroundColor(Color::srgb_u8(red, green, blue)))
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [[u8; 3]; N], expected: [[u8; 3]; N]) {
    let mut pairs = found.as_flattened().iter().zip(expected.as_flattened());
    assert!(
        pairs.all(|(a, b)| a.abs_diff(*b) <= 2),
        "expected {expected:?}, found {found:?}"
    );
}
