//! Does a script's steps to a running game.

use std::sync::Arc;

use bevy_ecs::message::Messages;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::Vec2;
use bevy_transform::components::GlobalTransform;
use segue_format::{Address, Cause, FileName, KEYS, Noun, Project, SceneName, TextFile};

use super::{Program, Step};
use crate::components::{Button, Views};
use crate::input::Input;
use crate::load::{Fault, Faults, Loader, Threads};
use crate::save::Scratch;
use crate::scene::Owner;
use crate::setup::Settings;
use crate::stage::{Action, Handle, SceneEvent, Stage};

const FRAME: f32 = 1.0 / 60.0;
const PATIENCE: u32 = 3600;

/// A game that runs frame by frame, the same way every time.
pub struct Run {
    /// Its world.
    pub world: World,
    /// What the stage has announced since the launch.
    pub events: Vec<SceneEvent>,
    /// Its saves, which never reach the disk.
    pub saves: Arc<Scratch>,
    program: Arc<dyn Program>,
    faults: Arc<Faults>,
    seen: bevy_ecs::message::MessageCursor<SceneEvent>,
}

impl Run {
    /// Starts the game at the project's `start`, and settles it.
    pub fn launch(program: &(impl Program + Clone)) -> Result<Self, String> {
        Self::launch_at(
            Arc::new(program.clone()),
            None,
            Faults::default(),
            Arc::default(),
        )
    }

    pub(super) fn launch_at(
        program: Arc<dyn Program>,
        scene: Option<SceneName>,
        faults: Faults,
        saves: Arc<Scratch>,
    ) -> Result<Self, String> {
        let (mut world, mut segue) = program.prepare()?;
        if let Some(text) = faults.edited(&FileName::Project) {
            segue.project = Project::read(&TextFile::new(&FileName::Project.path(), text))
                .map_err(|problem| problem.to_string())?;
        }
        let faults = Arc::new(faults);
        segue.saves = saves.clone();
        (segue.faults, segue.threads) = (Some(faults.clone()), Threads::InFrame);
        segue.project.start = scene.or(segue.project.start);
        let start = segue
            .install(&mut world)
            .ok_or("neither the script nor the project names a `start` scene")?;
        let mut run = Self {
            world,
            events: Vec::new(),
            saves,
            program,
            faults,
            seen: Default::default(),
        };
        run.settle()?;
        start
            .failure()
            .map_or(Ok(run), |failure| Err(failure.to_string()))
    }

    /// Runs one frame of this length.
    pub fn frame(&mut self, seconds: f32) {
        self.faults.next_frame();
        self.program.frame(&mut self.world, seconds);
        self.events.extend(
            self.seen
                .read(self.world.resource::<Messages<SceneEvent>>())
                .cloned(),
        );
    }

    /// Runs frames of a sixtieth of a second.
    pub fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.frame(FRAME));
    }

    /// Runs one frame, and then on until the stage [is settled](Stage::is_settled).
    pub fn settle(&mut self) -> Result<(), String> {
        for _ in 0..PATIENCE {
            self.frame(FRAME);
            if self.stage().is_settled() {
                return Ok(());
            }
        }
        Err(format!("the stage has not settled after {PATIENCE} frames"))
    }

    /// Asks for something, as game code would.
    pub fn request(&mut self, action: Action) -> Handle {
        self.world.resource_mut::<Stage>().request(action)
    }

    /// Drops a scene, a prefab or an asset from the cache, and has its later loads take so many frames.
    pub fn delay(&mut self, name: &str, frames: u32) {
        self.fault(name, |fault| fault.frames = frames);
    }

    /// Drops it from the cache, and has its later loads fail or not.
    pub fn fail(&mut self, name: &str, fails: bool) {
        self.fault(name, |fault| fault.fails = fails);
    }

    /// Replaces the one match of `from` in a file, as an outside editor would. The next frame sees it, and
    /// the disk never does.
    pub fn edit(&mut self, path: &str, from: &str, to: &str) -> Result<(), String> {
        let file = FileName::from_path(path).unwrap_or_else(|| FileName::asset(path));
        file.validate().map_err(|cause| cause.message())?;
        let read =
            || TextFile::from_read(path, self.world.resource::<Loader>().shelf.read_now(&file));
        let text = match self.faults.edited(&file) {
            Some(text) => text,
            None => read()
                .map_err(|problem| problem.to_string())?
                .text
                .to_string(),
        };
        // The script means the same whichever line ends the two files were checked out with.
        let [text, from, to] = [&text, from, to].map(|text| text.replace("\r\n", "\n"));
        let count = text.matches(&from).count();
        if count != 1 {
            return Err(format!(
                "{path} has {count} matches of {from:?}, where one is needed"
            ));
        }
        self.faults.edit(file.clone(), text.replace(&from, &to));
        self.world.resource_mut::<Loader>().reload(file);
        Ok(())
    }

    /// Starts the game afresh. Only saves and edits remain.
    pub fn relaunch(&mut self) -> Result<(), String> {
        let start = self.world.resource::<Settings>().0.start.clone();
        *self = Self::launch_at(
            self.program.clone(),
            start,
            self.faults.relaunched(),
            self.saves.clone(),
        )?;
        Ok(())
    }

    /// The stage.
    pub fn stage(&self) -> &Stage {
        self.world.resource()
    }

    pub(super) fn step(&mut self, step: &Step) -> Result<(), String> {
        match step {
            Step::Do(action) => _ = self.request(action.clone()),
            Step::Frames(count) => self.frames(*count),
            Step::Frame(seconds) => self.frame(*seconds),
            Step::Settle => self.settle()?,
            Step::Click(address) => self.click(address)?,
            Step::Press(key) => self.hold(key, 1)?,
            Step::Hold(key, frames) => self.hold(key, *frames)?,
            Step::Set(address, component) => {
                let entity = self.entity(address)?;
                crate::live::merge(&mut self.world, entity, component)
                    .map_err(|error| error.cause().message())?;
            }
            Step::Delay(name, frames) => self.delay(name, *frames),
            Step::Fail(name) => self.fail(name, true),
            Step::Allow(scene) => self.newest(scene)?.allow(),
            Step::Cancel(scene) => self.newest(scene)?.cancel(),
            Step::Edit(path, from, to) => self.edit(path, from, to)?,
            Step::Relaunch => self.relaunch()?,
            Step::Expect(expectation) => self.expect(expectation)?,
        }
        Ok(())
    }

    fn hold(&mut self, name: &str, frames: u32) -> Result<(), String> {
        let input = self.world.resource::<Input>();
        let key = input
            .key_for(name)
            .ok_or_else(|| Cause::unknown(Noun::Key, name, KEYS).message())?
            .to_owned();
        self.program.set_key(&mut self.world, &key, true);
        self.frames(frames);
        self.program.set_key(&mut self.world, &key, false);
        Ok(())
    }

    fn click(&mut self, address: &Address) -> Result<(), String> {
        let entity = self.entity(address)?;
        if !self.world.entity(entity).contains::<Button>() {
            return Err(format!("\"{address}\" has no Button to click"));
        }
        if let Ok(Some(position)) = self.world.run_system_once_with(screen_position, entity) {
            self.world.resource_mut::<Input>().click(position);
        }
        self.frames(1);
        Ok(())
    }

    fn fault(&mut self, name: &str, change: impl FnOnce(&mut Fault)) {
        self.faults.change(name, change);
        let mut loader = self.world.resource_mut::<Loader>();
        files_named(name)
            .iter()
            .for_each(|file| loader.forget(file));
    }

    /// Whether a file of this name exists, or has been asked for.
    pub(super) fn knows(&self, name: &str) -> bool {
        let shelf = &self.world.resource::<Loader>().shelf;
        self.faults.change(name, |_| {}).was_asked_for
            || files_named(name).iter().any(|file| shelf.has(file))
    }

    pub(super) fn entity(&self, address: &Address) -> Result<Entity, String> {
        crate::find(&self.world, address.clone()).ok_or_else(|| {
            format!(
                "no entity is at \"{address}\"; the stack is {}",
                self.stack_text()
            )
        })
    }

    pub(super) fn newest(&self, scene: &SceneName) -> Result<&Handle, String> {
        self.stage()
            .newest_request(scene)
            .ok_or_else(|| format!("nothing has asked for \"{scene}\""))
    }
}

fn files_named(name: &str) -> [FileName; 4] {
    [
        FileName::Scene(name.into()),
        FileName::Prefab(name.into()),
        FileName::Image(name.into()),
        FileName::asset(name),
    ]
}

fn screen_position(
    In(entity): In<Entity>,
    views: Views,
    places: Query<(&Owner, &GlobalTransform)>,
) -> Option<Vec2> {
    let (&owner, global) = places.get(entity).ok()?;
    Some(views.projector()(entity, owner, global).0.translation)
}
