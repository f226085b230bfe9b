//! Run conditions: what is on stage, and who has the input.
//!
//! ```
//! # use segue::prelude::*;
//! # use bevy_ecs::prelude::*;
//! # fn ring_bells() {}
//! # fn jump() {}
//! Schedule::default().add_systems((
//!     ring_bells.run_if(in_scene("town")),
//!     jump.run_if(game_has_input),
//! ));
//! ```

use bevy_ecs::prelude::*;
use segue_format::SceneName;

use crate::stage::Stage;

/// Whether this scene runs: it is in the top level, as the main scene or beside it.
pub fn in_scene(scene: impl Into<SceneName>) -> impl Fn(Res<Stage>) -> bool + Clone {
    let scene = scene.into();
    move |stage| stage.is_running(&scene)
}

/// Whether this scene runs, and [takes input](Stage::takes_input).
pub fn scene_has_input(scene: impl Into<SceneName>) -> impl Fn(Res<Stage>) -> bool + Clone {
    let scene = scene.into();
    move |stage| stage.is_running(&scene) && stage.takes_input()
}

/// Whether there is a scene on stage, and no overlay has paused it.
pub fn game_is_running(stage: Res<Stage>) -> bool {
    !stage.levels().is_empty() && !stage.is_under_overlay()
}

/// Whether the [game is running](game_is_running), and no transition is under way.
pub fn game_has_input(stage: Res<Stage>) -> bool {
    stage.curtain().is_none() && game_is_running(stage)
}
