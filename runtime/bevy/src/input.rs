//! Tells the built-in components of Bevy's keys, mouse and touches.

use bevy::input::InputSystems;
use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput, NativeKey};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::reflect::enums::{DynamicEnum, Enum};
use bevy::window::PrimaryWindow;
use segue::Input;
use segue::format::KEYS;

use crate::view::Picture;

/// What Bevy's names for keys have before Segue's.
const PREFIXES: [&str; 5] = ["", "Key", "Digit", "Arrow", "Numpad"];

pub(crate) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<bevy::input::InputPlugin>() {
        app.add_plugins(bevy::input::InputPlugin);
    }
    app.add_systems(PreUpdate, (keys, pointer).after(InputSystems));
}

fn keys(
    mut events: MessageReader<KeyboardInput>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    mut input: ResMut<Input>,
    // A key keeps the name that it went down with, whatever happens to Shift.
    mut held: Local<HashMap<KeyCode, &'static str>>,
) {
    for event in events.read().filter(|event| !event.repeat) {
        if let Some(name) = held.remove(&event.key_code) {
            input.release(name);
        }
        if let Some(name) = name_of(event).filter(|_| event.state.is_pressed()) {
            held.insert(event.key_code, name);
            input.press(name);
        }
    }
    if focus_lost.read().count() > 0 {
        held.clear();
        input.release_all();
    }
}

/// As in the editor's preview: by what is printed on the key, or else by its place.
fn name_of(event: &KeyboardInput) -> Option<&'static str> {
    let printed = match &event.logical_key {
        Key::Character(character) => character.to_uppercase(),
        named => named.variant_name().to_owned(),
    };
    let known = |name: &str| KEYS.iter().copied().find(|key| *key == name);
    [&printed, event.key_code.variant_name()]
        .iter()
        .find_map(|name| {
            PREFIXES
                .iter()
                .find_map(|prefix| known(name.strip_prefix(prefix)?))
        })
}

/// What a window would report for one of [`KEYS`].
pub(crate) fn event(name: &str, down: bool) -> Option<KeyboardInput> {
    let code = |prefix| KeyCode::from_reflect(&DynamicEnum::new(format!("{prefix}{name}"), ()));
    Some(KeyboardInput {
        key_code: PREFIXES.into_iter().find_map(code)?,
        logical_key: Key::Unidentified(NativeKey::Unidentified),
        state: if down {
            bevy::input::ButtonState::Pressed
        } else {
            bevy::input::ButtonState::Released
        },
        text: None,
        repeat: false,
        window: Entity::PLACEHOLDER,
    })
}

fn pointer(
    window: Single<&Window, With<PrimaryWindow>>,
    picture: If<Res<Picture>>,
    (mouse, touches): (Res<ButtonInput<MouseButton>>, Res<Touches>),
    mut input: ResMut<Input>,
) {
    if !picture.is_in_window() {
        return;
    }
    let on_screen = |position: Vec2| {
        let pixel = position * window.scale_factor();
        picture
            .area
            .as_rect()
            .contains(pixel)
            .then(|| picture.to_screen(pixel))
    };
    let cursor = window.cursor_position().and_then(on_screen);
    input.point(cursor);
    let click = cursor.filter(|_| mouse.just_pressed(MouseButton::Left));
    let tap = || on_screen(touches.iter_just_pressed().next()?.position());
    if let Some(position) = click.or_else(tap) {
        input.click(position);
    }
}
