//! Small games made of text.

use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use segue_bevy::prelude::*;
use segue_bevy::segue::{self, Handle};
use tempfile::TempDir;

pub const FRAME: Duration = Duration::from_micros(15_625);

const PROJECT: &str = r##"(
    start: "a",
    screen: (64, 32),
    transitions: {
        "fade": (effect: Fade(color: "#ffffff"), seconds: 0.125),
        "slide": (effect: Slide(Left), seconds: 0.0625),
    },
)"##;

/// A project that starts at the scene "a". A name with no extension is a scene, and a text that
/// starts with a quote is a scene's entities. The image "dot.png" is 4 pixels square.
pub fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let dot = include_bytes!("../../../tests/conformance/dot.png");
    std::fs::write(folder.path().join("dot.png"), dot).unwrap();
    let others = [
        ("project.ron", PROJECT),
        ("pause", "(overlay: true)"),
        ("b", "()"),
    ];
    for (name, text) in others.iter().chain(files) {
        let path = folder.path().join(name);
        let path = if name.contains('.') {
            path
        } else {
            path.with_extension("scene.ron")
        };
        let is_entities = text.trim_start().starts_with('"');
        let text = if is_entities {
            format!("(entities: {{{text}}})")
        } else {
            text.to_string()
        };
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

pub fn assets(folder: &Path) -> AssetPlugin {
    AssetPlugin {
        file_path: folder.to_str().unwrap().into(),
        ..default()
    }
}

/// An app whose frames are each one of Bevy's fixed steps.
#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    app: App,
    pub folder: TempDir,
}

impl Game {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(files, SeguePlugin::default(), |_| {})
    }

    /// With no renderer. It has run until its first scene is there, or has failed.
    pub fn with(files: &[(&str, &str)], plugin: SeguePlugin, add: impl FnOnce(&mut App)) -> Self {
        let (mut app, folder) = (App::new(), project(files));
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            assets(folder.path()),
            plugin,
        ));
        add(&mut app);
        Self::start(app, folder)
    }

    pub fn start(mut app: App, folder: TempDir) -> Self {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        app.finish();
        app.cleanup();
        let mut game = Self { app, folder };
        game.settle();
        game
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    /// Runs frames until something has happened, which may take another thread a while.
    #[track_caller]
    pub fn until(&mut self, mut happened: impl FnMut(&mut Self) -> bool) {
        for _ in 0..20_000 {
            self.update();
            if happened(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("it never happened");
    }

    #[track_caller]
    pub fn settle(&mut self) {
        self.until(|game| game.stage().is_settled());
    }

    pub fn stage(&self) -> &Stage {
        self.world().resource()
    }

    pub fn request(&mut self, action: Action) -> Handle {
        self.world_mut().resource_mut::<Stage>().request(action)
    }

    /// Runs until the request has ended. The last frame is that of its swap.
    #[track_caller]
    pub fn perform(&mut self, action: Action) -> Handle {
        let request = self.request(action);
        self.until(|_| request.is_finished());
        request
    }

    /// Why the first scene did not load.
    #[track_caller]
    pub fn failure(&self) -> String {
        let start = self.stage().newest_request(&"a".into()).unwrap();
        start.failure().expect("it failed").to_string()
    }

    #[track_caller]
    pub fn entity(&self, address: &str) -> Entity {
        segue::find(self.world(), address).expect(address)
    }

    #[track_caller]
    pub fn get<T: Component>(&self, address: &str) -> &T {
        self.world().get(self.entity(address)).unwrap()
    }

    pub fn has<T: Component>(&self, address: &str) -> bool {
        self.world().entity(self.entity(address)).contains::<T>()
    }

    pub fn edit(&mut self, address: &str) -> EntityWorldMut<'_> {
        let entity = self.entity(address);
        self.world_mut().entity_mut(entity)
    }

    /// Merges a component's fields, written as in a file.
    pub fn set(&mut self, address: &str, component: &str) {
        let entity = self.entity(address);
        segue::live::merge(self.world_mut(), entity, &component.parse().unwrap()).unwrap();
    }

    /// How many an ordinary query finds.
    pub fn count<T: Component>(&mut self) -> usize {
        self.world_mut().query::<&T>().iter(self.world()).count()
    }
}

pub fn push(scene: &str) -> Action {
    Action::Push(Entry::new(scene))
}

pub fn pop() -> Action {
    Action::Pop {
        transition: None,
        state: Vec::new(),
    }
}
