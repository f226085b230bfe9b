//! The real runtime, playing the documents as they are. It has no rules of its own.

use std::collections::{BTreeSet, VecDeque};

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use segue::draw::{self, Picture};
use segue::sound::{self, Voice};
use segue::{Action, Emitted, EventKind, Handle, Input, Loader, SceneEvent, Segue, Stage};
use segue_format::{FileName, SceneName};

use crate::editing::{Change, Editor};

/// The length of a frame that is stepped.
const STEP: f32 = 1.0 / 60.0;
/// Past this many entities, reading a scene again takes several frames.
const LARGE: usize = 2000;
/// How many lines the log keeps.
const LOG_LINES: usize = 2000;

/// A game in progress.
pub struct Preview {
    world: World,
    /// Whether frames run only when stepped.
    pub paused: bool,
    picture: Picture,
    pictures: u64,
    /// Whether a file has changed, and may not have been applied.
    has_edits: bool,
    /// The files that are to be read again once the gesture under way is over.
    deferred: BTreeSet<FileName>,
}

/// What the stage has announced, oldest first.
#[derive(Resource, Default)]
struct Log {
    frame: u64,
    lines: VecDeque<LogLine>,
}

/// One line of the preview's log.
pub struct LogLine {
    /// The frame in which it happened, from 1.
    pub frame: u64,
    /// What happened, as a play script writes it.
    pub event: String,
    /// Why, if it was a failure.
    pub failure: Option<String>,
}

impl Log {
    fn add(&mut self, event: String, failure: Option<String>) {
        // A drag reloads its scene in every frame.
        self.lines
            .pop_back_if(|last| last.event == event && event.starts_with("Reloaded"));
        self.lines.push_back(LogLine {
            frame: self.frame,
            event,
            failure,
        });
        if self.lines.len() > LOG_LINES {
            self.lines.pop_front();
        }
    }
}

impl Preview {
    /// Starts the game at `scene`.
    pub fn start(segue: &Segue, scene: SceneName) -> Self {
        let mut segue = segue.clone();
        segue.project.start = Some(scene);
        let mut world = World::new();
        world.init_resource::<Log>();
        world.add_observer(|event: On<SceneEvent>, mut log: ResMut<Log>| {
            let is_preloaded = |request: &Handle| {
                matches!(request.action(), Action::Preload(_))
                    && request.progress().fraction() == 1.0
            };
            match event.kind {
                // No other event says that a preload is over.
                EventKind::Progress if event.request.as_ref().is_some_and(is_preloaded) => {
                    log.add(format!("{} complete", *event), None);
                }
                // A large load, or dragging the panel's edge, would bring one in every frame.
                EventKind::Progress | EventKind::Resized => {}
                _ => log.add(
                    event.to_string(),
                    event.failure.as_ref().map(ToString::to_string),
                ),
            }
        });
        world.add_observer(|event: On<Emitted>, mut log: ResMut<Log>| {
            log.add(format!("Emit({:?})", event.name), None)
        });
        segue.install(&mut world);
        Self {
            picture: draw::picture(&mut world),
            world,
            paused: false,
            pictures: 0,
            has_edits: false,
            deferred: BTreeSet::new(),
        }
    }

    /// Runs a frame of this length, unless it is paused.
    pub fn advance(&mut self, seconds: f32) {
        if !self.paused {
            self.run_frame(seconds);
        }
    }

    /// Pauses, and runs one frame.
    pub fn step(&mut self) {
        self.paused = true;
        self.run_frame(STEP);
    }

    fn run_frame(&mut self, seconds: f32) {
        self.world.resource_mut::<Log>().frame += 1;
        segue::frame(&mut self.world, seconds);
        self.draw();
    }

    /// Asks for something, as game code would.
    pub fn request(&mut self, action: Action) {
        self.world.resource_mut::<Stage>().request(action);
    }

    /// Has what has changed in this file applied to the game.
    pub fn reload(&mut self, file: &FileName) {
        self.world.resource_mut::<Loader>().reload(file.clone());
        self.has_edits = true;
    }

    /// The same for an editor's changes. What was done to a scene's components shows at once, however
    /// large the scene is.
    pub fn follow(&mut self, editor: &Editor, changes: &[Change]) {
        if let [
            Change {
                file: file @ FileName::Scene(scene),
                before: Some(before),
            },
        ] = changes
            && let Some([old, new]) = editor.excerpts(file, before)
        {
            new.amend(&old, &mut self.world, scene);
            self.has_edits = true;
        }
        self.deferred
            .extend(changes.iter().map(|change| change.file.clone()));
        if !editor.in_gesture() || editor.view().count() < LARGE {
            std::mem::take(&mut self.deferred)
                .iter()
                .for_each(|file| self.reload(file));
        }
    }

    /// Applies those changes while no frames run, and says whether there were any.
    pub fn follow_edits(&mut self) -> bool {
        let had_edits = self.has_edits;
        if had_edits {
            self.has_edits = segue::reload(&mut self.world);
            self.draw();
        }
        had_edits
    }

    fn draw(&mut self) {
        self.picture = draw::picture(&mut self.world);
        self.pictures += 1;
    }

    /// Tells the game how large its window is.
    pub fn resize(&mut self, size: Vec2) {
        self.world.resource_mut::<Stage>().resize(size);
    }

    /// Has `observer` called with each of the stage's events.
    pub fn observe(&mut self, observer: impl Fn(&SceneEvent) + Send + Sync + 'static) {
        self.world
            .add_observer(move |event: On<SceneEvent>| observer(&event));
    }

    /// Logs that something outside the game has failed.
    pub fn note(&mut self, what: &str, failure: &str) {
        self.world
            .resource_mut::<Log>()
            .add(what.to_owned(), Some(failure.to_owned()));
    }

    /// What is to be heard. All of it is paused while the preview is.
    pub fn voices(&mut self) -> Vec<Voice> {
        let mut voices = sound::voices(&mut self.world);
        voices
            .iter_mut()
            .for_each(|voice| voice.sound.paused |= self.paused);
        voices
    }

    /// Where to report the keys and the pointer.
    pub fn input(&mut self) -> Mut<'_, Input> {
        self.world.resource_mut()
    }

    /// The game's world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// What is on stage.
    pub fn stage(&self) -> &Stage {
        self.world.resource()
    }

    /// The newest frame's picture.
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// A number that changes whenever the picture does.
    pub fn pictures(&self) -> u64 {
        self.pictures
    }

    /// How many frames have run.
    pub fn frame(&self) -> u64 {
        self.world.resource::<Log>().frame
    }

    /// What the stage has announced, oldest first.
    pub fn log(&self) -> &VecDeque<LogLine> {
        &self.world.resource::<Log>().lines
    }
}
