//! The system's gamepads. They all act as one.

use bevy_math::Vec2;
use gilrs::{Axis, Button, Gilrs};
use segue::Input;

const BUTTONS: [(&str, Button); 14] = [
    ("PadSouth", Button::South),
    ("PadEast", Button::East),
    ("PadWest", Button::West),
    ("PadNorth", Button::North),
    ("PadStart", Button::Start),
    ("PadSelect", Button::Select),
    ("PadLeft", Button::DPadLeft),
    ("PadRight", Button::DPadRight),
    ("PadUp", Button::DPadUp),
    ("PadDown", Button::DPadDown),
    ("PadLeftBumper", Button::LeftTrigger),
    ("PadRightBumper", Button::RightTrigger),
    ("PadLeftTrigger", Button::LeftTrigger2),
    ("PadRightTrigger", Button::RightTrigger2),
];

/// Empty on a system that has no way to find any.
pub(super) struct Gamepads(Option<Gilrs>);

impl Default for Gamepads {
    fn default() -> Self {
        Self(Gilrs::new().ok())
    }
}

impl Gamepads {
    /// Reports after each event, so that a tap between two frames is not lost.
    pub fn report(&mut self, input: &mut Input) {
        let Some(gilrs) = &mut self.0 else { return };
        while gilrs.next_event().is_some() {
            for (name, button) in BUTTONS {
                input.set(
                    name,
                    gilrs.gamepads().any(|(_, pad)| pad.is_pressed(button)),
                );
            }
            let sticks = gilrs.gamepads().map(|(_, pad)| {
                Vec2::new(pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY))
            });
            input.lean(sticks.sum());
        }
    }
}
