//! When work has to leave the rest of a frame to the game.

use std::time::Duration;

use bevy_platform::time::Instant;

/// By default there is none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Deadline(Option<Instant>);

impl Deadline {
    pub fn after(time: Duration) -> Self {
        Self(Instant::now().checked_add(time))
    }

    pub fn exists(self) -> bool {
        self.0.is_some()
    }

    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }

    /// The items that there is time for. There is always time for a few, so that work ends.
    pub fn ration<I: IntoIterator>(self, items: I) -> impl Iterator<Item = I::Item> {
        const BETWEEN_LOOKS: usize = 16;
        let in_time = (0..).take_while(move |count| {
            count % BETWEEN_LOOKS != BETWEEN_LOOKS - 1 || !self.has_passed()
        });
        in_time.zip(items).map(|(_, item)| item)
    }
}
