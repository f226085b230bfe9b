//! The two apps, each with the workload loaded in its own way.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::camera::{RenderTarget, ScalingMode};
use bevy::log::LogPlugin;
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::settings::WgpuSettings;
use bevy::world_serialization::serde::WorldDeserializer;
use segue_bench::Result;
use segue_bench::workload::Monster;
use segue_bevy::prelude::*;
use segue_bevy::segue::{Loader, Threads};
use serde::de::DeserializeSeed;

const BEVY_FILE: &str = "bevy.ron";

#[derive(Clone, Copy, PartialEq)]
pub enum Drawing {
    Off,
    On,
}

pub struct Project {
    folder: PathBuf,
    digest: u64,
}

pub struct Loaded {
    pub app: App,
    pub to_entities: Duration,
    pub to_frame: Duration,
}

#[derive(Resource)]
struct Arrived(Instant);

impl Project {
    /// Completes a folder that has Segue's scene, with Bevy's own save of the same entities.
    pub fn new(folder: &Path) -> Result<Self> {
        std::fs::write(folder.join("project.ron"), r#"(start: "empty")"#)?;
        std::fs::write(folder.join("empty.scene.ron"), "()")?;
        let mut project = Self {
            folder: folder.to_owned(),
            digest: 0,
        };
        let mut app = project.load_with_segue(Drawing::Off)?.app;
        let world = app.world_mut();
        project.digest = digest(world);
        let mut monsters = world.query_filtered::<Entity, With<Monster>>();
        let registry = world.resource::<AppTypeRegistry>().read();
        let saved = DynamicWorldBuilder::from_world(world, &registry)
            .allow_component::<Name>()
            .allow_component::<Transform>()
            .allow_component::<Sprite>()
            .allow_component::<Monster>()
            .allow_component::<ChildOf>()
            .allow_component::<Children>()
            .extract_entities(monsters.iter(world));
        std::fs::write(folder.join(BEVY_FILE), saved.build().serialize(&registry)?)?;
        Ok(project)
    }

    pub fn with_segue(&self, drawing: Drawing) -> Result<Loaded> {
        self.checked(self.load_with_segue(drawing)?)
    }

    fn load_with_segue(&self, drawing: Drawing) -> Result<Loaded> {
        let mut app = self.app(drawing, SeguePlugin::default(), StageCamera);
        while !app.world().resource::<Stage>().is_settled() {
            app.update();
        }
        app.add_observer(|event: On<SceneEvent>, mut commands: Commands| {
            if event.kind == EventKind::Loaded {
                commands.insert_resource(Arrived(Instant::now()));
            }
        });
        // As Bevy's loader is called here, and so that no idle frame competes for the cores.
        app.world_mut().resource_mut::<Loader>().threads = Threads::InFrame;
        let start = Instant::now();
        let request = app
            .world_mut()
            .resource_mut::<Stage>()
            .request(Action::go("big"));
        while !request.is_finished() {
            app.update();
        }
        let to_frame = start.elapsed();
        request.failure().map_or(Ok(()), Err)?;
        let to_entities = app.world().resource::<Arrived>().0 - start;
        Ok(Loaded {
            app,
            to_entities,
            to_frame,
        })
    }

    pub fn alone(&self, drawing: Drawing) -> Result<Loaded> {
        let scaling_mode = ScalingMode::Fixed {
            width: 640.0,
            height: 360.0,
        };
        let view = OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        };
        let mut app = self.app(
            drawing,
            (),
            (Camera2d, Msaa::Off, Projection::Orthographic(view)),
        );
        let registry = app.world().resource::<AppTypeRegistry>().clone();
        let start = Instant::now();
        let bytes = std::fs::read(self.folder.join(BEVY_FILE))?;
        let seed = WorldDeserializer {
            type_registry: &registry.read(),
            load_from_path: &mut app.world().resource::<AssetServer>().clone(),
        };
        let scene = seed.deserialize(&mut ron::Deserializer::from_bytes(&bytes)?)?;
        scene.write_to_world(app.world_mut(), &mut default())?;
        let to_entities = start.elapsed();
        app.update();
        self.checked(Loaded {
            app,
            to_entities,
            to_frame: start.elapsed(),
        })
    }

    /// An app that has run some frames, as a game has when it asks for a scene.
    fn app<M>(
        &self,
        drawing: Drawing,
        plugins: impl bevy::app::Plugins<M>,
        camera: impl Bundle,
    ) -> App {
        let assets = AssetPlugin {
            file_path: self.folder.to_string_lossy().into(),
            ..default()
        };
        let mut settings = WgpuSettings::default();
        settings.backends.take_if(|_| drawing == Drawing::Off);
        let renderer = RenderPlugin {
            render_creation: settings.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        };
        let defaults = DefaultPlugins.set(assets).set(renderer);
        let mut app = App::new();
        app.add_plugins(
            defaults
                .disable::<LogPlugin>()
                .disable::<PipelinedRenderingPlugin>(),
        );
        app.add_plugins(plugins).finish();
        app.cleanup();
        let image = Image::new_target_texture(1280, 720, TextureFormat::Rgba8UnormSrgb, None);
        let target = RenderTarget::from(app.world_mut().add_asset(image));
        app.world_mut().spawn((camera, target));
        (0..10).for_each(|_| app.update());
        app
    }

    fn checked(&self, mut loaded: Loaded) -> Result<Loaded> {
        match digest(loaded.app.world_mut()) == self.digest {
            true => Ok(loaded),
            false => Err("the two apps hold different entities".into()),
        }
    }
}

fn digest(world: &mut World) -> u64 {
    let mut monsters = world.query::<(&Name, &GlobalTransform, &Sprite, &Monster)>();
    let hashes = monsters.iter(world).map(|(name, place, sprite, monster)| {
        let (image, rect) = (sprite.image.path(), sprite.rect);
        FixedHasher.hash_one(format!(
            "{name} {} {image:?} {rect:?} {monster:?}",
            place.translation()
        ))
    });
    hashes.fold(0, u64::wrapping_add)
}
