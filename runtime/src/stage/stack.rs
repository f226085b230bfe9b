//! The stack of levels, and the steps by which it changes.

use std::collections::VecDeque;

use segue_format::{SceneName, TransitionName};

use super::step::Step;
use super::{Action, EventKind, Failure, Handle, SceneEvent};
use crate::scene::Activity;
use crate::spawn::Spot;

/// One main scene and the additive scenes beside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// The main scene, then the others in the order in which they came.
    pub scenes: Vec<SceneName>,
    /// What they are doing.
    pub activity: Activity,
    pub(super) overlay: bool,
}

/// What the stage's rules need to know of a load that has finished.
#[derive(Clone, Debug, Default)]
pub(super) struct Loaded {
    /// The scene, then those that come with it.
    pub scenes: Vec<SceneName>,
    pub overlay: bool,
    /// The scene's own transition.
    pub transition: Option<TransitionName>,
    /// For a save, the levels under this one, bottom first.
    pub below: Vec<Loaded>,
}

#[derive(Debug, Default)]
pub(super) struct Stack {
    pub levels: Vec<Level>,
    /// The request whose loading screen the last level is. It is the next to swap, so only `Add`
    /// and `Remove` happen under a loading screen.
    pub screen_of: Option<Handle>,
    pub steps: VecDeque<Step>,
}

impl Stack {
    /// The levels that requests know of: all but a loading screen.
    fn proper(&self) -> &[Level] {
        &self.levels[..self.levels.len() - usize::from(self.screen_of.is_some())]
    }

    pub fn top(&self) -> Option<usize> {
        self.proper().len().checked_sub(1)
    }

    pub fn top_scene(&self) -> Option<&SceneName> {
        Some(&self.proper().last()?.scenes[0])
    }

    pub fn top_has(&self, scene: &SceneName) -> bool {
        self.proper()
            .last()
            .is_some_and(|top| top.scenes.contains(scene))
    }

    pub fn announce(&mut self, event: SceneEvent) {
        self.steps.push_back(Step::Announce(event, None));
    }

    /// Announces something of a scene that is there.
    fn announce_in(&mut self, level: usize, kind: EventKind, scenes: &[SceneName]) {
        let step =
            |scene: &SceneName| Step::Announce(SceneEvent::new(kind, scene.clone()), Some(level));
        self.steps.extend(scenes.iter().map(step));
    }

    fn announce_last(&mut self, kind: EventKind) {
        if let Some(level) = self.levels.len().checked_sub(1) {
            self.announce_in(level, kind, &self.levels[level].scenes.clone());
        }
    }

    /// Carries out a `Go`, `Reload`, `Reset`, `Load`, `Push` or `Pop`.
    pub fn swap(&mut self, request: &Handle, mut loaded: Loaded) {
        if let Some(level) = self.top()
            && matches!(request.action(), Action::Go(entry) if self.top_scene() != Some(&entry.scene))
        {
            self.steps.push_back(Step::Checkpoint(level));
        }
        self.steps.push_back(Step::Pack(request.clone()));
        // The level under a loading screen hears of no `Resumed` just before it goes or is paused.
        let was_paused = self.screen_of.take().is_some();
        if was_paused {
            self.unload_last();
            // So that its last hooks can read the kept entities.
            self.share_out_activity();
        }
        match request.action() {
            Action::Pop { .. } => return self.pop(Some(request)),
            Action::Push(_) if was_paused => {}
            Action::Push(_) => self.announce_last(EventKind::Paused),
            Action::Reset(_) => self.clear(),
            Action::Load(_) | Action::LoadWith { .. } => {
                self.clear();
                self.steps.push_back(Step::Restore(request.clone()));
                for level in std::mem::take(&mut loaded.below) {
                    self.open_level(request, level);
                    self.announce_last(EventKind::Paused);
                }
            }
            _ => self.unload_last(),
        }
        self.open_level(request, loaded);
    }

    /// Shows what `load` has loaded above everything, as the loading screen of `request`.
    pub fn raise_screen(&mut self, request: &Handle, load: &Handle, loaded: Loaded) {
        self.announce_last(EventKind::Paused);
        self.screen_of = Some(request.clone());
        self.open_level(load, loaded);
    }

    /// Takes the loading screen of `request` away, and says whether there was one.
    pub fn lower_screen(&mut self, request: &Handle) -> bool {
        let is_shown = self.screen_of.take_if(|owner| owner == request).is_some();
        if is_shown {
            self.pop(None);
        }
        is_shown
    }

    /// Unloads every level, and drops what is kept and remembered.
    pub fn clear(&mut self) {
        while !self.levels.is_empty() {
            self.unload_last();
        }
        self.steps.push_back(Step::ForgetAll);
    }

    fn open_level(&mut self, request: &Handle, loaded: Loaded) {
        self.levels.push(Level {
            scenes: Vec::new(),
            activity: Activity::Running,
            overlay: loaded.overlay,
        });
        self.share_out_activity();
        self.add(request, self.levels.len() - 1, loaded);
    }

    fn pop(&mut self, request: Option<&Handle>) {
        if request.is_some() {
            self.steps.push_back(Step::GiveBack(self.levels.len() - 2));
        }
        self.unload_last();
        self.share_out_activity();
        if let Some((request, level)) = request.cloned().zip(self.top()) {
            self.steps.push_back(Step::Return { request, level });
        }
        self.announce_last(EventKind::Resumed);
    }

    /// Spawns those of the loaded scenes that `level` does not have. In a level that has been
    /// covered meanwhile they are paused only once their `Loaded` has been heard.
    pub fn add(&mut self, request: &Handle, level: usize, Loaded { mut scenes, .. }: Loaded) {
        let Level {
            scenes: present,
            activity,
            ..
        } = &mut self.levels[level];
        let activity = *activity;
        scenes.retain(|scene| !present.contains(scene));
        present.extend(scenes.iter().cloned());
        self.steps.push_back(Step::Spawn {
            request: request.clone(),
            scenes: scenes.clone(),
            spot: Spot {
                level,
                offset: request.action().offset(),
                is_loading_screen: self.top() < Some(level),
                is_streamed: false,
            },
        });
        self.announce_in(level, EventKind::Loaded, &scenes);
        if activity != Activity::Running {
            self.announce_in(level, EventKind::Paused, &scenes);
            self.steps.push_back(Step::SetActivity { level, activity });
        }
    }

    /// Takes an added scene out of the top level, if it is there.
    pub fn remove(&mut self, scene: &SceneName) -> Result<(), Failure> {
        let Some(level) = self.top() else {
            return Ok(());
        };
        match self.levels[level]
            .scenes
            .iter()
            .position(|other| other == scene)
        {
            Some(0) => return Err(Failure::MainScene(scene.clone())),
            Some(index) => self.unload(level, index),
            None => {}
        }
        Ok(())
    }

    fn unload(&mut self, level: usize, index: usize) {
        let scene = self.levels[level].scenes.remove(index);
        self.announce_in(level, EventKind::Unloading, std::slice::from_ref(&scene));
        self.steps.push_back(Step::Unload {
            level,
            scene: scene.clone(),
        });
        self.announce(SceneEvent::new(EventKind::Unloaded, scene));
    }

    fn unload_last(&mut self) {
        if let Some(level) = self.levels.len().checked_sub(1) {
            let count = self.levels[level].scenes.len();
            (0..count).rev().for_each(|index| self.unload(level, index));
            self.levels.pop();
        }
    }

    /// The last level runs. Those down to the highest that is not an overlay are drawn.
    pub fn share_out_activity(&mut self) {
        let ground =
            |levels: &[Level]| levels.iter().rposition(|level| !level.overlay).unwrap_or(0);
        let (count, lowest_shown) = (self.levels.len(), ground(&self.levels));
        for (index, level) in self.levels.iter_mut().enumerate() {
            let activity = match index {
                _ if index + 1 == count => Activity::Running,
                _ if index >= lowest_shown => Activity::Paused,
                _ => Activity::Hidden,
            };
            if std::mem::replace(&mut level.activity, activity) != activity {
                self.steps.push_back(Step::SetActivity {
                    level: index,
                    activity,
                });
            }
        }
        let level = ground(self.proper());
        let activity = self
            .proper()
            .get(level)
            .map_or(Activity::Paused, |level| level.activity);
        self.steps.push_back(Step::KeepWith { level, activity });
    }
}
