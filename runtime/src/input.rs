//! The keys and the pointer, as a host reports them.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use foldhash::HashSet;
use indexmap::IndexMap;
use segue_format::{InputName, Project};

/// What the player is pressing. During a transition it reads as nothing.
///
/// Keys have the names in [`KEYS`](segue_format::KEYS). A question can also name one of the
/// project's `inputs`. The input `"use"` is Space, Enter or E unless the project says otherwise.
#[derive(Resource, Debug, Default)]
pub struct Input {
    named: IndexMap<InputName, Vec<InputName>>,
    held: HashSet<InputName>,
    pressed: HashSet<InputName>,
    pointer: Option<Vec2>,
    click: Option<Vec2>,
    pub(crate) muted: bool,
}

impl Input {
    pub(crate) fn new(project: &Project) -> Self {
        let mut named = project.inputs.clone();
        named
            .entry("use".into())
            .or_insert_with(|| ["Space", "Enter", "E"].map(Into::into).into());
        Self {
            named,
            ..Self::default()
        }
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
