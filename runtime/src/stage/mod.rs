//! The stage: a stack of levels, and the requests that change it.
//!
//! `machine` holds the rules, over a `queue` of requests, a `stack` of levels and a `curtain`. It
//! only decides. `perform` does what it decides to the world.

mod action;
mod arrive;
mod curtain;
mod event;
mod handle;
mod machine;
mod perform;
mod queue;
mod stack;

use bevy_ecs::prelude::*;
use foldhash::HashMap;
use segue_format::{Project, SceneName};

pub use self::action::{Action, Arrival, Entry};
pub use self::curtain::Curtain;
pub use self::event::{Emitted, EventKind, SceneEvent};
pub use self::handle::{Failure, Handle, Status};
use self::machine::Machine;
pub(crate) use self::perform::{report, run_requests};
pub use self::stack::Level;
use crate::directory::Asker;
use crate::draw::DrawList;
use crate::scene::Activity;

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
    loads: Vec<perform::Load>,
    /// What `at` has moved in pushed levels, for `Pop` to put back.
    returns: Vec<arrive::Return>,
    /// The old scene's last picture, during a blend.
    pub(crate) frozen: Option<std::sync::Arc<DrawList>>,
    /// The newest request to load each scene.
    newest: HashMap<SceneName, Handle>,
    quit: bool,
}

impl Stage {
    pub(crate) fn new(project: &Project) -> Self {
        let machine = Machine::new(project.transitions.clone());
        Self {
            machine,
            loads: Vec::new(),
            returns: Vec::new(),
            frozen: None,
            newest: HashMap::default(),
            quit: false,
        }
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
        let request = self.machine.queue.submit(action, asker);
        if let Some(scene) = request
            .action()
            .scene()
            .filter(|_| !matches!(request.action(), Action::Remove(_)))
        {
            self.newest.insert(scene.clone(), request.clone());
        }
        request
    }

    /// The newest `Go`, `Push`, `Reset`, `Add` or `Preload` of a scene, whoever made it.
    pub fn newest_request(&self, scene: &SceneName) -> Option<&Handle> {
        self.newest.get(scene)
    }

    /// The levels, bottom first.
    pub fn levels(&self) -> &[Level] {
        &self.machine.stack.levels
    }

    /// Whether a scene is in the top level, which alone has time and input.
    pub fn is_running(&self, scene: &SceneName) -> bool {
        self.machine.stack.top_has(scene)
    }

    /// Whether an overlay has paused the level that is shown under it.
    pub fn is_under_overlay(&self) -> bool {
        self.levels()
            .iter()
            .any(|level| level.activity == Activity::Paused)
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

    /// Whether no request or transition is under way, apart from held requests and all that waits
    /// on them.
    pub fn is_settled(&self) -> bool {
        self.machine.is_settled()
    }

    /// Whether `Quit` has been asked for. Ending the program is the host's job.
    pub fn wants_to_quit(&self) -> bool {
        self.quit
    }
}
