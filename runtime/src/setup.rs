//! Putting the runtime into a world.

use std::path::Path;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::{GetTypeRegistration, Reflect, TypePath};
use segue_format::{Problem, Project};

use crate::directory::Directory;
use crate::input::Input;
use crate::load::{Loader, Shelf, Threads};
use crate::remember::Memories;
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
    pub(crate) source: Arc<dyn Source>,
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

    /// A project whose files come from `source`.
    pub fn new(project: Project, source: impl Source) -> Self {
        Self {
            project,
            threads: Threads::default(),
            source: Arc::new(source),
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
        world.insert_resource(Loader::new(
            Shelf::new(self.source.clone(), self.types.clone()),
            self.threads,
        ));
        world.insert_resource(Input::new(&self.project));
        world.insert_resource(Stage::new(&self.project));
        world.insert_resource(Settings(self.project.clone()));
        world.init_resource::<Memories>();
        world.add_observer(follow_parent);
        crate::frame::install(world);
        crate::components::install(world);
        let start = self.project.start.as_ref()?;
        Some(world.resource_mut::<Stage>().request(Action::go(start)))
    }
}
