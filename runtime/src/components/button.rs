//! Buttons, for the pointer, the keyboard and gamepads.

use std::cell::LazyCell;

use bevy_ecs::prelude::*;
use bevy_math::{FloatOrd, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};

use super::{Requests, Views, Walker};
use crate::clock::Clocks;
use crate::input::Input;
use crate::scene::{DrawOrder, Owner};
use crate::stage::Action;

const NEXT: &[&str] = &["Tab", "PadRightBumper"];
const ONWARDS: &[&str] = &[
    "Down",
    "Right",
    "PadDown",
    "PadRight",
    "PadStickDown",
    "PadStickRight",
];
const BACK: &[&str] = &[
    "Up",
    "Left",
    "PadUp",
    "PadLeft",
    "PadStickUp",
    "PadStickLeft",
];
const CONFIRM: &[&str] = &["Enter", "Space", "PadSouth"];

/// A box that acts when it is clicked, or chosen with Tab, the arrow keys or a gamepad and then
/// confirmed.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Button {
    /// Its width and height.
    pub size: Vec2,
    /// What it does.
    pub on_click: Vec<Action>,
}

impl Default for Button {
    fn default() -> Self {
        Self {
            size: Vec2::new(96.0, 24.0),
            on_click: Vec::new(),
        }
    }
}

/// The buttons that the pointer and the keyboard are on.
#[derive(Resource, Default)]
pub(crate) struct Focus {
    hovered: Option<Entity>,
    chosen: Option<Entity>,
}

impl Focus {
    /// The button to draw a ring around.
    pub fn shown(&self) -> Option<Entity> {
        self.hovered.or(self.chosen)
    }
}

type Buttons<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        &'static Button,
        &'static GlobalTransform,
        &'static Owner,
        Option<&'static DrawOrder>,
    ),
>;

pub(super) fn press(
    buttons: Buttons,
    walkers: Query<&Owner, With<Walker>>,
    (input, clocks, views): (Res<Input>, Clocks, Views),
    mut focus: ResMut<Focus>,
    mut requests: Requests,
) {
    let mut live: Vec<_> = buttons
        .iter()
        .filter(|(.., owner, _)| clocks.is_running(**owner))
        .collect();
    live.sort_by_key(|(entity, .., order)| (*order, *entity));
    let project = LazyCell::new(|| views.projector());
    let under = |point: Vec2| {
        let hits = live
            .iter()
            .filter_map(|&(entity, button, global, &owner, _)| {
                let (to_screen, is_pinned) = project(entity, owner, global);
                let local = to_screen.inverse().transform_point2(point);
                let height = (is_pinned, FloatOrd(global.translation().z));
                local
                    .abs()
                    .cmple(button.size.abs() / 2.0)
                    .all()
                    .then_some((height, entity))
            });
        hits.max_by_key(|&(height, _)| height)
            .map(|(_, entity)| entity)
    };
    focus.hovered = input.pointer().and_then(under);

    // While someone walks, the arrow keys are theirs.
    let arrows = !walkers.iter().any(|&owner| clocks.is_running(owner));
    let pressed = |keys: &[&str]| keys.iter().any(|key| input.was_pressed(key));
    let place = live
        .iter()
        .position(|(entity, ..)| Some(*entity) == focus.chosen);
    let place = if pressed(NEXT) || arrows && pressed(ONWARDS) {
        Some(place.map_or(0, |place| place + 1))
    } else if arrows && pressed(BACK) {
        Some(place.map_or(0, |place| place + live.len() - 1))
    } else {
        place
    };
    focus.chosen = place.and_then(|place| Some(live[place.checked_rem(live.len())?].0));

    let activated = input
        .clicked()
        .and_then(under)
        .or(focus.chosen.filter(|_| pressed(CONFIRM)));
    if let Some((entity, button, ..)) = activated.and_then(|entity| buttons.get(entity).ok()) {
        requests.make(entity, &button.on_click);
    }
}
