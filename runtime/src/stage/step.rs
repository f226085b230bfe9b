//! What the stage's rules hand to those who act on the world.

use segue_format::{FileName, SceneName};

use super::{Handle, SceneEvent};
use crate::scene::Activity;
use crate::spawn::Spot;

/// One thing that the stage has decided, for others to do.
#[derive(Debug, PartialEq)]
pub(super) enum Step {
    /// Start loading a scene or a prefab, and report how that ends.
    Load(Handle, FileName),
    /// Drop that load, or what is left of it.
    Release(Handle),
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
        scenes: Vec<SceneName>,
        spot: Spot,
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
    /// Carry out a request that does not concern the stack, and say how it ended.
    Act(Handle),
    /// With the level of its scene, if that is there.
    Announce(SceneEvent, Option<usize>),
}
