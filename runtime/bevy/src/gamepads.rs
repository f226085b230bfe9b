//! Tells the built-in components of Bevy's gamepads. They all act as one.

use bevy::input::InputSystems;
use bevy::input::gamepad::{
    RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::prelude::*;
use segue::Input;

const BUTTONS: [(&str, GamepadButton); 14] = [
    ("PadSouth", GamepadButton::South),
    ("PadEast", GamepadButton::East),
    ("PadWest", GamepadButton::West),
    ("PadNorth", GamepadButton::North),
    ("PadStart", GamepadButton::Start),
    ("PadSelect", GamepadButton::Select),
    ("PadLeft", GamepadButton::DPadLeft),
    ("PadRight", GamepadButton::DPadRight),
    ("PadUp", GamepadButton::DPadUp),
    ("PadDown", GamepadButton::DPadDown),
    ("PadLeftBumper", GamepadButton::LeftTrigger),
    ("PadRightBumper", GamepadButton::RightTrigger),
    ("PadLeftTrigger", GamepadButton::LeftTrigger2),
    ("PadRightTrigger", GamepadButton::RightTrigger2),
];

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, report.after(InputSystems));
}

/// Only changes are reported, so that a game can press these keys itself, as from a touch screen.
fn report(
    pads: Query<&Gamepad>,
    mut input: ResMut<Input>,
    mut last: Local<([bool; BUTTONS.len()], Vec2)>,
) {
    let (buttons, stick) = &mut *last;
    for ((name, button), was_down) in BUTTONS.into_iter().zip(buttons) {
        let is_down = pads
            .iter()
            .any(|pad| pad.pressed(button) || pad.just_pressed(button));
        if std::mem::replace(was_down, is_down) != is_down {
            input.set(name, is_down);
        }
    }
    let lean = pads.iter().map(Gamepad::left_stick).sum();
    if std::mem::replace(stick, lean) != lean {
        input.lean(lean);
    }
}

/// Has a gamepad report what it would for one of its keys. One is plugged in if there is none.
pub(crate) fn simulate(world: &mut World, name: &str, is_down: bool) {
    let value = f32::from(is_down);
    let mut pad = || {
        let first = world
            .query_filtered::<Entity, With<Gamepad>>()
            .iter(world)
            .next();
        first.unwrap_or_else(|| world.spawn(Gamepad::default()).id())
    };
    let mut lean =
        |axis, value| RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(pad(), axis, value));
    let event = match name {
        "PadStickLeft" => lean(GamepadAxis::LeftStickX, -value),
        "PadStickRight" => lean(GamepadAxis::LeftStickX, value),
        "PadStickDown" => lean(GamepadAxis::LeftStickY, -value),
        "PadStickUp" => lean(GamepadAxis::LeftStickY, value),
        _ => match BUTTONS.iter().find(|(known, _)| *known == name) {
            Some(&(_, button)) => {
                RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(pad(), button, value))
            }
            None => return,
        },
    };
    world.write_message(event);
}
