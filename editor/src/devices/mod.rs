//! The speakers and the gamepads of a game that plays here.
//!
//! On Linux each needs system headers to build, and so is behind a feature.

#[cfg(any(feature = "gamepads", not(target_os = "linux")))]
mod gamepads;
mod speakers;

use self::speakers::Output;
use crate::preview::Preview;

/// What one game has opened. Dropping it silences the game.
#[derive(Default)]
pub struct Devices {
    /// Tried at the first sound.
    output: Option<Option<Output>>,
    #[cfg(any(feature = "gamepads", not(target_os = "linux")))]
    gamepads: gamepads::Gamepads,
}

impl Devices {
    /// Plays the game's sounds as they are now, and reports the gamepads for its next frame.
    /// Says, once, why the sounds cannot be heard.
    pub fn serve(&mut self, game: &mut Preview) -> Option<String> {
        let mut silence = None;
        let voices = game.voices();
        if self.output.is_none() && !voices.is_empty() {
            self.output = Some(Output::open().map_err(|reason| silence = Some(reason)).ok());
        }
        if let Some(Some(output)) = &mut self.output {
            output.speakers.play(voices);
        }
        #[cfg(any(feature = "gamepads", not(target_os = "linux")))]
        self.gamepads.report(&mut game.input());
        silence
    }
}
