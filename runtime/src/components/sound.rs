//! Music and sound effects.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use segue_format::SoundPath;

use crate::clock::Clocks;
use crate::scene::Owner;

/// Plays from the moment that its entity is there, pauses with its scene, and stops when it goes.
/// Keep the entity to have music play on.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct Sound {
    /// An Ogg Vorbis or WAV file in the assets folder. Another one starts from its beginning.
    pub file: SoundPath,
    /// From 0, which is silent, to 1, which is as loud as the file.
    #[reflect(@0.0_f32..=1.0)]
    pub volume: f32,
    /// Whether it starts again at its end.
    pub looping: bool,
    /// Holds it where it is.
    pub paused: bool,
}

impl Default for Sound {
    fn default() -> Self {
        Self {
            file: SoundPath::default(),
            volume: 1.0,
            looping: false,
            paused: false,
        }
    }
}

impl Sound {
    /// The volume, within its range whatever was written: 100 for percent would hurt.
    pub fn safe_volume(&self) -> f32 {
        if self.volume > 0.0 {
            self.volume.min(1.0)
        } else {
            0.0
        }
    }

    /// Whether it is to be heard just now, on an entity that has this owner and is disabled or not.
    pub fn plays(&self, owner: Option<&Owner>, is_disabled: bool, clocks: &Clocks) -> bool {
        !self.paused && !is_disabled && owner.is_none_or(|&owner| clocks.is_running(owner))
    }

    /// Whether what began as `earlier` can go on as this.
    pub fn continues(&self, earlier: &Self) -> bool {
        (&self.file, self.looping) == (&earlier.file, earlier.looping)
    }
}
