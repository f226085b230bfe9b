//! Actions on a key, and after a time.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use segue_format::InputName;

use super::Requests;
use crate::clock::Clocks;
use crate::input::Input;
use crate::scene::Owner;
use crate::stage::Action;

/// Acts when a key goes down.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct OnKey {
    /// A key, or one of the project's inputs.
    pub key: InputName,
    /// What it does.
    pub actions: Vec<Action>,
}

impl Default for OnKey {
    fn default() -> Self {
        Self {
            key: "Space".into(),
            actions: Vec::new(),
        }
    }
}

pub(super) fn on_key(
    keys: Query<(Entity, &OnKey, &Owner)>,
    input: Res<Input>,
    clocks: Clocks,
    mut requests: Requests,
) {
    for (entity, on_key, &owner) in &keys {
        if input.was_pressed(&on_key.key) && clocks.is_running(owner) {
            requests.make(entity, &on_key.actions);
        }
    }
}

/// Acts once, after some of its scene's time.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Waited)]
pub struct Timer {
    /// How long to wait. Time stands still while the scene is paused.
    pub seconds: f32,
    /// What it does.
    pub actions: Vec<Action>,
}

impl Default for Timer {
    fn default() -> Self {
        Self {
            seconds: 1.0,
            actions: Vec::new(),
        }
    }
}

/// How far a [`Timer`] has come.
#[derive(Component, Default, Reflect)]
pub(crate) struct Waited {
    seconds: f64,
    fired: bool,
}

impl Waited {
    pub fn has_begun(entity: EntityRef) -> bool {
        entity.contains::<Timer>()
            && entity
                .get::<Self>()
                .is_some_and(|waited| waited.fired || waited.seconds > 0.0)
    }
}

pub(super) fn tick(
    mut timers: Query<(Entity, &Timer, &mut Waited, &Owner)>,
    clocks: Clocks,
    mut requests: Requests,
) {
    for (entity, timer, mut waited, &owner) in &mut timers {
        if waited.fired || !clocks.is_running(owner) {
            continue;
        }
        waited.seconds += f64::from(clocks.delta(owner));
        if waited.seconds as f32 >= timer.seconds {
            waited.fired = true;
            requests.make(entity, &timer.actions);
        }
    }
}
