//! The stage: a stack of levels, and the requests that change it.
//!
//! `machine` and `swap` hold the rules, over a `queue` of requests, a `stack` of levels and a
//! `curtain`. They only decide. `perform` does each `step` that they decide to the world, with
//! `loads`, `writes`, `arrive`, `act` and `announce`.

mod act;
mod action;
mod announce;
mod arrive;
mod aside;
mod curtain;
mod event;
mod failure;
mod handle;
mod loads;
mod machine;
mod perform;
mod queue;
mod repertoire;
mod stack;
mod step;
mod swap;
mod writes;

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use foldhash::HashMap;
use segue_format::SceneName;

pub use self::action::{Action, Arrival, Entry};
pub(crate) use self::announce::{announce, report, report_misfit};
pub use self::curtain::Curtain;
pub use self::event::{Emitted, EventKind, SceneEvent};
pub use self::failure::Failure;
pub use self::handle::{Handle, Status};
use self::machine::Machine;
pub(crate) use self::perform::run_requests;
pub use self::perform::tear_down;
use self::repertoire::Repertoire;
pub use self::stack::Level;
use crate::directory::Asker;
use crate::draw::{DrawList, Effects};
use crate::load::Template;
use crate::scene::Activity;
use crate::setup::Settings;

/// Takes requests, and tells what is on stage.
///
/// A request returns at once. It takes effect at the start of a frame, never in the middle of one.
///
/// ```
/// # use segue::prelude::*;
/// # use bevy_ecs::prelude::*;
/// fn enter_the_cave(mut stage: ResMut<Stage>) {
///     stage.request(Action::Go(Entry::new("cave").at("entrance").transition("fade")));
/// }
/// ```
#[derive(Resource)]
pub struct Stage {
    machine: Machine,
    /// By their handles' serial numbers.
    loads: BTreeMap<u64, loads::Load>,
    writes: Vec<writes::Write>,
    /// Whether rooms were being streamed, or files reloaded, when this frame's requests were done.
    is_busy_aside: bool,
    /// The old scene's last picture, during a blend.
    pub(crate) frozen: Option<std::sync::Arc<DrawList>>,
    /// The newest request to load each scene.
    newest: HashMap<SceneName, Handle>,
    newest_load: Option<Handle>,
    pub(crate) screen: Vec2,
    window_size: Vec2,
    quit: bool,
}

impl Stage {
    pub(crate) fn new(settings: &Settings, effects: Effects) -> Self {
        let transitions = settings.0.transitions.clone();
        Self {
            machine: Machine {
                repertoire: Repertoire {
                    transitions,
                    effects,
                },
                ..Machine::default()
            },
            loads: BTreeMap::new(),
            writes: Vec::new(),
            is_busy_aside: false,
            frozen: None,
            newest: HashMap::default(),
            newest_load: None,
            screen: settings.screen(),
            window_size: settings.screen(),
            quit: false,
        }
    }

    /// Takes up the settings of a project file that has changed.
    pub(crate) fn follow(&mut self, settings: &Settings) {
        self.machine
            .repertoire
            .transitions
            .clone_from(&settings.0.transitions);
        self.screen = settings.screen();
    }

    /// Asks for something. An address with no scene means the top main scene.
    pub fn request(&mut self, action: Action) -> Handle {
        self.submit(action, None)
    }

    /// Asks for something on an entity's behalf: addresses mean what they mean to it.
    pub fn request_from(&mut self, asker: Asker, action: Action) -> Handle {
        self.submit(action, Some(asker))
    }

    fn submit(&mut self, action: Action, asker: Option<Asker>) -> Handle {
        let request = self.machine.submit(action, asker);
        let action = request.action();
        if let Some(scene) = action
            .scene()
            .filter(|_| !matches!(action, Action::Remove(_)))
        {
            self.newest.insert(scene.clone(), request.clone());
            self.newest_load = Some(request.clone());
        } else if action.slot_to_load().is_some() {
            self.newest_load = Some(request.clone());
        }
        request
    }

    /// For a scene's `preload`, which must not come before a request that someone has made.
    pub(crate) fn preload_for(&mut self, template: &Template) {
        for scene in template
            .header()
            .preload
            .iter()
            .map(|name| name.value.clone())
        {
            let request = self.machine.submit(Action::Preload(scene.clone()), None);
            if self.newest.get(&scene).is_none_or(Handle::is_finished) {
                self.newest.insert(scene, request);
            }
        }
    }

    /// The request whose loading screen is shown, or else the newest that names a scene to load.
    pub fn newest_load(&self) -> Option<&Handle> {
        self.loading_screen().or(self.newest_load.as_ref())
    }

    /// The request whose loading screen is shown. That is then the last of the levels.
    pub fn loading_screen(&self) -> Option<&Handle> {
        self.machine.stack.screen_of.as_ref()
    }

    /// The newest `Go`, `Push`, `Reset`, `Add` or `Preload` of a scene, whoever made it.
    pub fn newest_request(&self, scene: &SceneName) -> Option<&Handle> {
        self.newest.get(scene)
    }

    /// The requests that have not ended, oldest first.
    pub fn pending(&self) -> impl Iterator<Item = &Handle> {
        self.machine.queue.requests()
    }

    /// The levels, bottom first.
    pub fn levels(&self) -> &[Level] {
        &self.machine.stack.levels
    }

    /// Whether a scene is in the top level, which alone has time and input.
    pub fn is_running(&self, scene: &SceneName) -> bool {
        self.levels()
            .last()
            .is_some_and(|last| last.scenes.contains(scene))
    }

    /// Whether an overlay or a loading screen has paused the game under it.
    pub fn is_under_overlay(&self) -> bool {
        let is_paused = |level: &Level| level.activity == Activity::Paused;
        self.loading_screen().is_some() || self.levels().iter().any(is_paused)
    }

    /// Whether the top level gets input. None does during a transition, except for a loading
    /// screen, which is above it.
    pub fn takes_input(&self) -> bool {
        self.curtain().is_none() || self.loading_screen().is_some()
    }

    /// The size that the host has reported for its window, or else the project's `screen`.
    pub fn window_size(&self) -> Vec2 {
        self.window_size
    }

    /// Reports the window's size. If it is new, the scenes hear of it at the start of the next frame.
    pub fn resize(&mut self, size: Vec2) {
        if size.is_finite() {
            self.window_size = size;
        }
    }

    /// The transition that is under way.
    pub fn curtain(&self) -> Option<&Curtain> {
        self.machine.curtain.as_ref()
    }

    /// How much of the screen a transition covers, from 0 to 1.
    pub fn cover(&self) -> f32 {
        self.curtain()
            .filter(|curtain| !curtain.blends())
            .map_or(0.0, Curtain::progress)
    }

    /// Whether no request, transition, streaming or reload is under way, apart from held requests and all that waits
    /// on them.
    pub fn is_settled(&self) -> bool {
        self.machine.is_settled() && self.writes.is_empty() && !self.is_busy_aside
    }

    /// Whether `Quit` has been asked for. Ending the program is the host's job.
    pub fn wants_to_quit(&self) -> bool {
        self.quit
    }
}
