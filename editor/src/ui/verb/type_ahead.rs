//! Keeps what is typed straight after a shortcut for the field that the shortcut opens.
//!
//! Such a field takes a few frames to get the keys. Without this, on a busy machine the first letters
//! would be lost, or taken for shortcuts of their own.

use eframe::egui::{self, Event, RawInput};

use super::Verb;

/// A dialog is measured in one frame, and takes the keys in the next.
const FRAMES_TO_OPEN: u8 = 2;

#[derive(Default)]
pub(in crate::ui) struct TypeAhead {
    held: Vec<Event>,
    frames_left: u8,
}

impl egui::Plugin for TypeAhead {
    fn debug_name(&self) -> &'static str {
        "TypeAhead"
    }

    fn input_hook(&mut self, _: &egui::Context, input: &mut RawInput) {
        self.held.append(&mut input.events);
        if self.frames_left > 0 {
            self.frames_left -= 1;
        } else if let Some(shortcut) = self.held.iter().position(opens_a_field) {
            input.events.extend(self.held.drain(..=shortcut));
            self.frames_left = FRAMES_TO_OPEN;
        } else {
            input.events.append(&mut self.held);
        }
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if self.frames_left > 0 || !self.held.is_empty() {
            ui.request_repaint();
        }
    }
}

fn opens_a_field(event: &Event) -> bool {
    use Verb::*;
    let &Event::Key {
        key,
        modifiers,
        pressed: true,
        ..
    } = event
    else {
        return false;
    };
    [Palette, NewScene, Open, SaveAs, Rename, MakePrefab, Find]
        .into_iter()
        .flat_map(|verb| verb.listing().shortcuts)
        .any(|keys| keys.logical_key == key && modifiers.matches_exact(keys.modifiers))
}
