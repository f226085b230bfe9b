//! Putting the runtime into a world.

use std::path::Path;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::{GetTypeRegistration, Reflect, TypePath};
use segue_format::{Problem, Project, SceneName};

use crate::blueprint::Blueprint;
use crate::directory::Directory;
use crate::draw::{CustomEffect, Effects};
use crate::input::Input;
use crate::load::{Faults, Loader, Shelf, Threads};
use crate::save::{self, SaveFolder, Saves, Store};
use crate::scene::{Activity, Scene, follow_parent};
use crate::source::{Folder, Source};
use crate::stage::{Action, Handle, Stage};
use crate::types::Types;

/// A project with the game's component types, ready to be installed in any number of worlds.
#[derive(Clone)]
pub struct Segue {
    /// The project's settings. Change `start` to open with another scene.
    pub project: Project,
    /// Where loads run.
    pub threads: Threads,
    /// The game's `Custom` effects.
    pub effects: Effects,
    /// Where saves go. By default that is the project's [`SaveFolder`].
    pub saves: Arc<dyn Store>,
    source: Arc<dyn Source>,
    blueprints: Vec<(SceneName, Arc<Blueprint>)>,
    pub(crate) faults: Option<Arc<Faults>>,
    types: Arc<Types>,
}

/// The project's settings, in a world.
#[derive(Resource, Clone, Debug)]
pub struct Settings(pub Project);

impl Settings {
    /// The size of the screen in pixels.
    pub fn screen(&self) -> Vec2 {
        Vec2::new(self.0.screen.0 as f32, self.0.screen.1 as f32).max(Vec2::ONE)
    }
}

impl Segue {
    /// The project whose `project.ron` is in this folder.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Problem> {
        let (project, source) = Folder::open(folder.as_ref())?;
        Ok(Self::new(project, source))
    }

    /// The same, and what is then edited on disk is reloaded into the running game.
    #[cfg(feature = "hot-reload")]
    pub fn watch(folder: impl AsRef<Path>) -> Result<Self, Problem> {
        let (project, source) = Folder::open(folder.as_ref())?;
        let unwatchable = |error| {
            Problem::of_file(
                "project.ron",
                segue_format::Cause::Invalid(format!("its folder cannot be watched: {error}")),
            )
        };
        Ok(Self::new(
            project,
            crate::watch::Watched::new(source.clone(), source).map_err(unwatchable)?,
        ))
    }

    /// A project whose files come from `source`.
    pub fn new(project: Project, source: impl Source) -> Self {
        Self {
            saves: Arc::new(SaveFolder::of(&project)),
            project,
            threads: Threads::default(),
            effects: Effects::default(),
            source: Arc::new(source),
            blueprints: Vec::new(),
            faults: None,
            types: Arc::default(),
        }
    }

    /// Lets files name one of the game's components, by the name of its type.
    ///
    /// # Panics
    ///
    /// If another type has that name already.
    pub fn register<T>(mut self) -> Self
    where
        T: Component + Reflect + TypePath + GetTypeRegistration + Default,
    {
        self.types_mut().register::<T>();
        self
    }

    /// Has saves hold one of the game's resources. It starts at its default, and a `Reset` puts it back to that.
    pub fn save_resource<T>(mut self) -> Self
    where
        T: Resource + Reflect + TypePath + GetTypeRegistration + Default,
    {
        self.types_mut().save_resource::<T>();
        self
    }

    /// Has `name` mean a scene that is built in Rust, in place of any file. Once the game runs,
    /// [`Loader::define`] does the same.
    pub fn scene(mut self, name: &str, blueprint: impl Into<Arc<Blueprint>>) -> Self {
        self.blueprints.push((name.into(), blueprint.into()));
        self
    }

    /// Lets the project's transitions have the effect `Custom(name)`.
    pub fn effect(mut self, name: &str, effect: CustomEffect) -> Self {
        self.effects.custom.insert(name.to_owned(), effect);
        self
    }

    /// The component types that files can name.
    pub fn types(&self) -> &Types {
        &self.types
    }

    /// The same, to change.
    pub fn types_mut(&mut self) -> &mut Types {
        Arc::make_mut(&mut self.types)
    }

    /// Adds the runtime to a world and asks for the project's `start` scene, if it has one.
    pub fn install(&self, world: &mut World) -> Option<Handle> {
        self.install_with(world, Loader::new(Arc::new(self.shelf()), self.threads));
        let start = self.project.start.as_ref()?;
        Some(world.resource_mut::<Stage>().request(Action::go(start)))
    }

    pub(crate) fn shelf(&self) -> Shelf {
        let shelf = Shelf::new(self.source.clone(), self.types.clone(), self.faults.clone());
        for (name, blueprint) in &self.blueprints {
            shelf.define(name.clone(), blueprint.clone());
        }
        shelf
    }

    fn install_with(&self, world: &mut World, loader: Loader) {
        for reflect in self.types.all().iter().filter_map(|ty| ty.reflect.as_ref()) {
            reflect.register_component(world);
        }
        let keeper = Scene {
            name: None,
            level: 0,
            activity: Activity::Running,
        };
        let keeper = world.spawn((Name::new("Kept"), keeper)).id();
        world.insert_resource(Directory::new(keeper));
        world.insert_resource(loader);
        world.get_resource_or_init::<Input>().bind(&self.project);
        let settings = Settings(self.project.clone());
        world.insert_resource(Stage::new(&settings, self.effects.clone()));
        world.insert_resource(settings);
        world.insert_resource(Installed(self.clone()));
        world.insert_resource(Saves::new(self.saves.clone(), &self.project));
        world.init_resource::<crate::reload::Reloads>();
        save::init_resources(world);
        crate::persist::install(world);
        crate::stream::install(world);
        world.add_observer(follow_parent);
        crate::frame::install(world);
        crate::components::install(world);
    }
}

#[derive(Resource)]
struct Installed(Segue);

/// A new world with a stage of its own, which has been asked to enter `scene`.
///
/// It has the project, the component types and the caches of `world`, but none of its entities,
/// resources or systems. Run it with [`frame`](crate::frame), and move entities between the two
/// with a [`Handover`](crate::Handover).
///
/// # Panics
///
/// If the runtime is not installed in `world`.
pub fn world_apart(world: &World, scene: &str) -> (World, Handle) {
    let ours = world.resource::<Loader>();
    let mut loader = Loader::new(ours.shelf.clone(), ours.threads);
    (loader.budget, loader.streaming_budget) = (ours.budget, ours.streaming_budget);
    let mut apart = World::new();
    world
        .resource::<Installed>()
        .0
        .install_with(&mut apart, loader);
    let request = apart.resource_mut::<Stage>().request(Action::go(scene));
    (apart, request)
}
