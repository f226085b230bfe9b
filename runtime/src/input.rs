//! The keys, the gamepads and the pointer, as a host reports them.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use foldhash::HashSet;
use indexmap::IndexMap;
use segue_format::{InputName, Project, STANDARD_INPUTS};

/// The keys that a stick presses, each with the way that it leans for that.
const STICK: [(&str, Vec2); 4] = [
    ("PadStickLeft", Vec2::NEG_X),
    ("PadStickRight", Vec2::X),
    ("PadStickUp", Vec2::Y),
    ("PadStickDown", Vec2::NEG_Y),
];
/// How far a stick leans before it counts at all, before it lets its key go, and to press it.
const LEANS: [f32; 3] = [0.15, 0.4, 0.6];

/// What the player is pressing. During a transition it reads as nothing.
///
/// Keys have the names in [`KEYS`](segue_format::KEYS). A question can also name one of the
/// project's `inputs`, or of the [`STANDARD_INPUTS`].
#[derive(Resource, Debug, Default)]
pub struct Input {
    named: IndexMap<InputName, Vec<InputName>>,
    held: HashSet<InputName>,
    pressed: HashSet<InputName>,
    stick: Vec2,
    pointer: Option<Vec2>,
    click: Option<Vec2>,
    pub(crate) muted: bool,
}

impl Input {
    /// Has the project's inputs mean their keys.
    pub(crate) fn bind(&mut self, project: &Project) {
        let mut named = project.inputs.clone();
        for (name, keys) in STANDARD_INPUTS {
            named
                .entry(name.into())
                .or_insert_with(|| keys.iter().map(|&key| key.into()).collect());
        }
        self.named = named;
    }

    /// Reports that a key went down.
    pub fn press(&mut self, key: &str) {
        if self.held.insert(key.into()) {
            self.pressed.insert(key.into());
        }
    }

    /// Reports that a key came up.
    pub fn release(&mut self, key: &str) {
        self.held.remove(key);
    }

    /// Reports that every key came up, as when the window loses the focus.
    pub fn release_all(&mut self) {
        self.held.clear();
        self.stick = Vec2::ZERO;
    }

    /// Reports a key or a gamepad's button, whether or not it has changed.
    pub fn set(&mut self, key: &str, is_down: bool) {
        if is_down {
            self.press(key)
        } else {
            self.release(key)
        }
    }

    /// Reports how the left stick leans, from -1 to 1 with Y up. That presses the `PadStick…` keys.
    pub fn lean(&mut self, stick: Vec2) {
        let [dead, lets_go, presses] = LEANS;
        self.stick = if stick.length() > dead {
            stick
        } else {
            Vec2::ZERO
        };
        for (key, way) in STICK {
            let enough = if self.held.contains(key) {
                lets_go
            } else {
                presses
            };
            self.set(key, self.stick.dot(way) > enough);
        }
    }

    /// The way that the `move_…` inputs point, no longer than 1. A stick that leans a little gives
    /// a little.
    pub fn movement(&self) -> Vec2 {
        let across = self.strength("move_right") - self.strength("move_left");
        Vec2::new(
            across,
            self.strength("move_up") - self.strength("move_down"),
        )
        .clamp_length_max(1.0)
    }

    fn strength(&self, name: &str) -> f32 {
        let keys = self
            .named
            .get(name)
            .into_iter()
            .flatten()
            .filter(|_| !self.muted);
        let strength = |key: &InputName| match STICK.iter().find(|(name, _)| **name == **key) {
            Some(&(_, way)) if self.stick != Vec2::ZERO => self.stick.dot(way),
            _ => f32::from(self.held.contains(key)),
        };
        keys.map(strength).fold(0.0, f32::max)
    }

    /// Reports where the pointer is, in the screen's pixels from its middle with Y up.
    pub fn point(&mut self, position: Option<Vec2>) {
        self.pointer = position;
    }

    /// Reports a click, in the same pixels as [`point`](Self::point).
    pub fn click(&mut self, position: Vec2) {
        self.click = Some(position);
    }

    /// Whether a key or input is down.
    pub fn is_held(&self, name: &str) -> bool {
        self.among(&self.held, name)
    }

    /// Whether a key or input went down since the last frame.
    pub fn was_pressed(&self, name: &str) -> bool {
        self.among(&self.pressed, name)
    }

    /// Where the pointer is.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer.filter(|_| !self.muted)
    }

    /// Where a click came since the last frame.
    pub fn clicked(&self) -> Option<Vec2> {
        self.click.filter(|_| !self.muted)
    }

    /// The key that presses `name`: the first of an input's, or else the key of that name.
    pub(crate) fn key_for<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        let key = segue_format::KEYS.contains(&name).then_some(name);
        key.or_else(|| Some(&**self.named.get(name)?.first()?))
    }

    fn among(&self, keys: &HashSet<InputName>, name: &str) -> bool {
        let bound = self.named.get(name).map_or(&[][..], Vec::as_slice);
        !self.muted && (keys.contains(name) || bound.iter().any(|key| keys.contains(key)))
    }

    pub(crate) fn end_frame(mut input: ResMut<Self>) {
        input.pressed.clear();
        input.click = None;
    }
}
