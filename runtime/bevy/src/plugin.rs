//! The plugin, and how it opens its project.

use std::any::TypeId;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::app::MainScheduleOrder;
use bevy::asset::AssetPath;
use bevy::prelude::*;
use segue::components::{OnKey, Sound, Timer};
use segue::draw::CustomEffect;
use segue::format::{Problem, Project, Schema};
use segue::host::{Adopts, Host};
use segue::save::Store;
use segue::source::{Memory, Source};
use segue::{Blueprint, Emitted, Frame, Restored, SceneEvent, Segue};

use crate::files::{self, Files};
use crate::{
    export, fixed, gamepads, hidden, input, look, render, report, start, time, types, view,
};

/// Plays a project. Add it after `DefaultPlugins`.
///
/// The project is the folder `assets`, unless [`in_folder`](Self::in_folder) says otherwise. It
/// opens at its `start` scene, or at the one that the editor's Run game asks for.
#[derive(Clone, Default)]
pub struct SeguePlugin {
    folder: AssetPath<'static>,
    preferred: Vec<TypeId>,
    exports_schema: bool,
    effects: Vec<(String, CustomEffect)>,
    scenes: Vec<(String, Arc<Blueprint>)>,
    saves: Option<Arc<dyn Store>>,
}

impl SeguePlugin {
    /// For a project in a folder of the game's assets: `"levels"` holds `assets/levels/project.ron`.
    pub fn in_folder(folder: impl Into<AssetPath<'static>>) -> Self {
        Self {
            folder: folder.into(),
            ..default()
        }
    }

    /// Has files mean `T` by its name, where several components share it.
    pub fn prefer<T: Component>(mut self) -> Self {
        self.preferred.push(TypeId::of::<T>());
        self
    }

    /// Lets the project's transitions have the effect `Custom(name)`.
    pub fn effect(mut self, name: &str, effect: CustomEffect) -> Self {
        self.effects.push((name.to_owned(), effect));
        self
    }

    /// Has `name` mean a scene that is built in Rust, in place of any file. Once the game runs,
    /// [`Loader::define`](segue::Loader::define) does the same.
    pub fn scene(mut self, name: &str, blueprint: Blueprint) -> Self {
        self.scenes.push((name.to_owned(), Arc::new(blueprint)));
        self
    }

    /// Has saves go here, and not to the project's [`SaveFolder`](segue::save::SaveFolder).
    pub fn saves(mut self, store: impl Store) -> Self {
        self.saves = Some(Arc::new(store));
        self
    }

    /// Keeps the project's `schema.ron` up to date, at each launch, with the game's components:
    /// their defaults, their doc comments, and ranges such as `#[reflect(@0..=10)]`. The editor and
    /// `segue check` then know them.
    pub fn export_schema(mut self) -> Self {
        self.exports_schema = true;
        self
    }
}

impl Plugin for SeguePlugin {
    fn build(&self, app: &mut App) {
        let assets = app.get_added_plugins::<AssetPlugin>();
        let assets = assets.first().expect(
            "add `SeguePlugin` after `DefaultPlugins`, or after `MinimalPlugins` and `AssetPlugin`",
        );
        let unopened = Unopened {
            on_disk: files::on_disk(assets, &self.folder),
            plugin: self.clone(),
        };
        app.insert_resource(unopened)
            .init_resource::<Host>()
            .insert_resource(Adopts(is_the_games))
            .add_message::<SceneEvent>()
            .add_message::<Emitted>()
            .add_message::<Restored>()
            // For an app that is updated by hand, and never finished.
            .add_systems(PreStartup, launch)
            .add_plugins((
                time::plugin,
                fixed::plugin,
                input::plugin,
                gamepads::plugin,
                report::plugin,
                start::plugin,
                hidden::plugin,
                look::plugin,
                view::plugin,
                render::plugin,
                #[cfg(feature = "audio")]
                crate::audio::plugin,
            ));
        let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
        order.insert_before(PostUpdate, Frame);
    }

    fn finish(&self, app: &mut App) {
        launch(app.world_mut());
    }
}

/// Windows, devices, cameras and other plugins' bookkeeping must outlive a scene.
fn is_the_games(entity: EntityRef) -> bool {
    #[cfg(feature = "audio")]
    if entity.contains::<bevy::audio::PlaybackSettings>() {
        return true;
    }
    let is_built_in =
        entity.contains::<Sound>() || entity.contains::<Timer>() || entity.contains::<OnKey>();
    let has_place = entity.contains::<Transform>() || entity.contains::<Node>();
    is_built_in || has_place && !entity.contains::<Camera>()
}

/// The project waits until every plugin has registered its types.
#[derive(Resource)]
pub(crate) struct Unopened {
    plugin: SeguePlugin,
    on_disk: Option<PathBuf>,
}

impl Unopened {
    pub fn open(&self, world: &mut World) -> Result<Segue, Problem> {
        let (project, files) = Files::open(world.resource(), &self.plugin.folder)?;
        let source: Arc<dyn Source> = Arc::new(files.clone());
        #[cfg(feature = "hot-reload")]
        let source = self.watched(source, &project);
        let mut segue = Segue::new(project, source);
        segue.saves = self.plugin.saves.clone().unwrap_or(segue.saves);
        for (name, effect) in &self.plugin.effects {
            segue = segue.effect(name, effect.clone());
        }
        for (name, blueprint) in &self.plugin.scenes {
            segue = segue.scene(name, blueprint.clone());
        }
        types::learn(segue.types_mut(), world, &files, &self.plugin.preferred);
        world.insert_resource(files);
        Ok(segue)
    }

    #[cfg(feature = "hot-reload")]
    fn watched(&self, source: Arc<dyn Source>, project: &Project) -> Arc<dyn Source> {
        let watch = |root| {
            segue::watch::Watched::new(source.clone(), segue::source::Folder::new(root, project))
        };
        match self.on_disk.as_deref().map(watch) {
            Some(Ok(watched)) => return Arc::new(watched),
            Some(Err(error)) => warn!("edits will not be reloaded: {error}"),
            None => {
                warn!("edits will not be reloaded: the project is not in the default asset source")
            }
        }
        source
    }
}

fn launch(world: &mut World) {
    let Some(unopened) = world.remove_resource::<Unopened>() else {
        return;
    };
    match unopened.open(world) {
        Ok(segue) => {
            if let Some(folder) = unopened.on_disk.filter(|_| unopened.plugin.exports_schema) {
                export::write(&folder.join(Schema::FILE), segue.types());
            }
            start::install(segue, world);
        }
        Err(problem) => {
            error!("{}", problem.report(false));
            world.write_message(AppExit::error());
            // The game's systems still have one frame to run, and expect a stage.
            Segue::new(Project::default(), Memory::default()).install(world);
        }
    }
}
