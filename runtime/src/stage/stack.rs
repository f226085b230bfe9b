//! The stack of levels, and the steps by which it changes.

use std::collections::VecDeque;

use segue_format::{SceneName, TransitionName};

use super::{Action, EventKind, Failure, Handle, SceneEvent};
use crate::scene::Activity;

/// One main scene and the additive scenes beside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// The main scene, then the others in the order in which they came.
    pub scenes: Vec<SceneName>,
    /// What they are doing.
    pub activity: Activity,
    overlay: bool,
}

/// What the stage's rules need to know of a load that has finished.
#[derive(Clone, Debug, Default)]
pub(super) struct Loaded {
    /// The scene, then those that come with it.
    pub scenes: Vec<SceneName>,
    pub overlay: bool,
    /// The scene's own transition.
    pub transition: Option<TransitionName>,
}

/// One thing that the stage has decided, for others to do.
#[derive(Debug, PartialEq)]
pub(super) enum Step {
    /// Start loading a scene, and report how that ends.
    Load(Handle, SceneName),
    /// Check a request that has nothing to load, and report whether it can be met.
    Validate(Handle),
    /// Keep the picture as it is now, for a blend.
    Freeze,
    Unload {
        level: usize,
        scene: SceneName,
    },
    /// Drop the kept entities and all that is remembered.
    ForgetAll,
    /// Spawn these of the scenes that the request loaded.
    Spawn {
        request: Handle,
        level: usize,
        scenes: Vec<SceneName>,
    },
    /// Give `level` what the `Pop` above it hands back.
    Return {
        request: Handle,
        level: usize,
    },
    SetActivity {
        level: usize,
        activity: Activity,
    },
    /// The kept entities now go with this level.
    KeepWith {
        level: usize,
        activity: Activity,
    },
    /// Carry out a request that does not concern the stack. It can still fail.
    Act(Handle),
    Announce(SceneEvent),
}

#[derive(Debug, Default)]
pub(super) struct Stack {
    pub levels: Vec<Level>,
    pub steps: VecDeque<Step>,
}

impl Stack {
    pub fn top(&self) -> Option<usize> {
        self.levels.len().checked_sub(1)
    }

    pub fn top_scene(&self) -> Option<&SceneName> {
        Some(&self.levels.last()?.scenes[0])
    }

    pub fn announce(&mut self, kind: EventKind, scene: SceneName) {
        self.steps.push_back(Step::Announce(SceneEvent {
            kind,
            scene,
            failure: None,
        }));
    }

    /// Carries out a `Go`, `Reload`, `Reset`, `Push` or `Pop`.
    pub fn swap(&mut self, request: &Handle, loaded: Loaded) {
        match request.action() {
            Action::Pop { .. } => return self.pop(request),
            Action::Push(_) => self.announce_top(EventKind::Paused),
            Action::Reset(_) => {
                while !self.levels.is_empty() {
                    self.unload_top();
                }
                self.steps.push_back(Step::ForgetAll);
            }
            _ => self.unload_top(),
        }
        let level = Level {
            scenes: Vec::new(),
            activity: Activity::Running,
            overlay: loaded.overlay,
        };
        self.levels.push(level);
        self.share_out_activity();
        self.add(request, self.levels.len() - 1, loaded);
    }

    fn pop(&mut self, request: &Handle) {
        self.unload_top();
        self.share_out_activity();
        self.steps.push_back(Step::Return {
            request: request.clone(),
            level: self.levels.len() - 1,
        });
        self.announce_top(EventKind::Resumed);
    }

    /// Spawns those of the loaded scenes that `level` does not have.
    pub fn add(&mut self, request: &Handle, level: usize, Loaded { mut scenes, .. }: Loaded) {
        let Level {
            scenes: present,
            activity,
            ..
        } = &mut self.levels[level];
        scenes.retain(|scene| !present.contains(scene));
        present.extend(scenes.iter().cloned());
        self.steps.push_back(Step::Spawn {
            request: request.clone(),
            level,
            scenes: scenes.clone(),
        });
        self.steps.push_back(Step::SetActivity {
            level,
            activity: *activity,
        });
        scenes
            .into_iter()
            .for_each(|scene| self.announce(EventKind::Loaded, scene));
    }

    pub fn top_has(&self, scene: &SceneName) -> bool {
        self.levels
            .last()
            .is_some_and(|top| top.scenes.contains(scene))
    }

    /// Takes an added scene out of the top level, if it is there.
    pub fn remove(&mut self, scene: &SceneName) -> Result<(), Failure> {
        let scenes = self.levels.last().map_or(&[][..], |top| &top.scenes);
        match scenes.iter().position(|other| other == scene) {
            Some(0) => return Err(Failure::MainScene(scene.clone())),
            Some(index) => self.unload(index),
            None => {}
        }
        Ok(())
    }

    /// Unloads the scene at `index` in the top level.
    fn unload(&mut self, index: usize) {
        let level = self.levels.len() - 1;
        let scene = self.levels[level].scenes.remove(index);
        self.announce(EventKind::Unloading, scene.clone());
        self.steps.push_back(Step::Unload {
            level,
            scene: scene.clone(),
        });
        self.announce(EventKind::Unloaded, scene);
    }

    fn unload_top(&mut self) {
        let count = self.levels.last().map_or(0, |level| level.scenes.len());
        (0..count).rev().for_each(|index| self.unload(index));
        self.levels.pop();
    }

    fn announce_top(&mut self, kind: EventKind) {
        let scenes = self
            .levels
            .last()
            .map(|level| level.scenes.clone())
            .unwrap_or_default();
        scenes
            .into_iter()
            .for_each(|scene| self.announce(kind, scene));
    }

    /// The top level runs. Those down to the highest that is not an overlay are drawn.
    fn share_out_activity(&mut self) {
        let top = self.levels.len() - 1;
        let ground = self
            .levels
            .iter()
            .rposition(|level| !level.overlay)
            .unwrap_or(0);
        for (index, level) in self.levels.iter_mut().enumerate() {
            let activity = match index {
                _ if index == top => Activity::Running,
                _ if index >= ground => Activity::Paused,
                _ => Activity::Hidden,
            };
            if std::mem::replace(&mut level.activity, activity) != activity {
                self.steps.push_back(Step::SetActivity {
                    level: index,
                    activity,
                });
            }
        }
        self.steps.push_back(Step::KeepWith {
            level: ground,
            activity: self.levels[ground].activity,
        });
    }
}
