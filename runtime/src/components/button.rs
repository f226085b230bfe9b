//! Buttons, for the pointer and the keyboard.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};

use super::{Requests, Views, Walker};
use crate::clock::Clocks;
use crate::input::Input;
use crate::scene::{DrawOrder, Owner};
use crate::stage::Action;

/// A box that acts when it is clicked, or chosen with Tab or the arrow keys and then Enter.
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
    let pins = if live.is_empty() {
        Default::default()
    } else {
        views.pins()
    };
    let under = |point: Vec2| {
        let hit = live.iter().filter(|(entity, button, global, owner, _)| {
            let local = views
                .to_screen(pins.get(entity), **owner, global)
                .inverse()
                .transform_point2(point);
            local.abs().cmple(button.size.abs() / 2.0).all()
        });
        let height =
            |entity, global: &GlobalTransform| (pins.contains_key(entity), global.translation().z);
        let front = hit.max_by(|a, b| {
            height(&a.0, a.2)
                .partial_cmp(&height(&b.0, b.2))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        front.map(|(entity, ..)| *entity)
    };
    focus.hovered = input.pointer().and_then(under);

    // While someone walks, the arrow keys are theirs.
    let arrows = !walkers.iter().any(|&owner| clocks.is_running(owner));
    let pressed = |keys: &[&str]| keys.iter().any(|key| input.was_pressed(key));
    let place = live
        .iter()
        .position(|(entity, ..)| Some(*entity) == focus.chosen);
    let place = if pressed(&["Tab"]) || arrows && pressed(&["Down", "Right"]) {
        Some(place.map_or(0, |place| place + 1))
    } else if arrows && pressed(&["Up", "Left"]) {
        Some(place.map_or(0, |place| place + live.len() - 1))
    } else {
        place
    };
    focus.chosen = place.and_then(|place| Some(live[place.checked_rem(live.len())?].0));

    let activated = input
        .clicked()
        .and_then(under)
        .or(focus.chosen.filter(|_| pressed(&["Enter", "Space"])));
    if let Some((entity, button, ..)) = activated.and_then(|entity| buttons.get(entity).ok()) {
        requests.make(entity, &button.on_click);
    }
}
