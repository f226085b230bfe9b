//! What the stage's rules hand to those who act on the world.

use segue_format::{FileName, SceneName};

use super::{Action, EventKind, Handle, SceneEvent};
use crate::scene::Activity;
use crate::spawn::Spot;

/// One thing that the stage has decided, for others to do.
#[derive(Debug, PartialEq)]
pub(super) enum Step {
    /// Start loading a scene or a prefab, and report how that ends.
    Load(Handle, FileName),
    /// The same for a save, with the scenes in it.
    Open(Handle),
    /// Drop that load, or what is left of it.
    Release(Handle),
    /// Check a request that has nothing to load, and report whether it can be met.
    Validate(Handle),
    /// Keep the picture as it is now, for a blend.
    Freeze,
    /// Write a save, and say how that ends.
    Save(Handle),
    /// Write one if this level, which is about to be left, asks for that.
    Checkpoint(usize),
    /// Take what the request carries out of the scenes.
    Pack(Handle),
    /// Give back what was carried out of this level and those below it.
    GiveBack(usize),
    /// Put in all of the request's save but its scenes.
    Restore(Handle),
    Unload {
        level: usize,
        scene: SceneName,
    },
    /// Drop the kept entities and all that is remembered.
    ForgetAll,
    /// Spawn these of the scenes that the request loaded.
    Spawn {
        request: Handle,
        scenes: Vec<SceneName>,
        spot: Spot,
    },
    /// Give `level` the rest of what the `Pop` above it hands back.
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
    /// Carry out a request that does not concern the stack, and say how it ended.
    Act(Handle),
    /// With the level of its scene, if that is there.
    Announce(SceneEvent, Option<usize>),
}

impl Step {
    /// Whether it must not meet a room that is half spawned, or half gone.
    pub fn needs_whole_scenes(&self) -> bool {
        match self {
            Self::Load(..) | Self::Open(_) | Self::Release(_) | Self::Validate(_) => false,
            Self::Act(request) => matches!(request.action(), Action::Forget { .. }),
            Self::Announce(event, level) => level.is_some() && event.kind != EventKind::Loaded,
            _ => true,
        }
    }
}
