//! What a host plays. The runtime opens no audio device.
//!
//! Each frame a host takes the [`voices`] and brings its own players in line with them, or has
//! [`Speakers`] do that on a [`rodio`] mixer.

use std::io::Cursor;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bytes::Bytes;
pub use rodio;
use rodio::mixer::Mixer;
use rodio::{Decoder, Player};
use segue_format::FileName;

use crate::clock::Clocks;
use crate::components::Sound;
use crate::load::Loader;
use crate::scene::Owner;

/// One entity's sound.
#[derive(Clone, Debug)]
pub struct Voice {
    /// Whose it is.
    pub entity: Entity,
    /// How it is to play. It is `paused` too while its scene is.
    pub sound: Sound,
    /// Its file: Ogg Vorbis or WAV.
    pub file: Bytes,
}

/// Every sound that is loaded, in hidden scenes too. One that is no longer among them has stopped.
pub fn voices(world: &mut World) -> Vec<Voice> {
    world
        .run_system_cached(gather)
        .expect("the runtime is installed")
}

fn gather(
    sounds: Query<(Entity, &Sound, Option<&Owner>, Has<Disabled>), Allow<Disabled>>,
    clocks: Clocks,
    mut loader: ResMut<Loader>,
) -> Vec<Voice> {
    let named = sounds
        .iter()
        .filter(|(_, sound, ..)| !sound.file.is_empty());
    let voices = named.filter_map(|(entity, sound, owner, is_disabled)| {
        Some(Voice {
            entity,
            file: loader
                .file(FileName::Sound(sound.file.clone()))?
                .bytes()?
                .clone(),
            sound: Sound {
                paused: !sound.plays(owner, is_disabled, &clocks),
                ..sound.clone()
            },
        })
    });
    voices.collect()
}

/// Plays voices on a mixer, such as an audio device's. Dropping it stops them.
pub struct Speakers {
    mixer: Mixer,
    players: EntityHashMap<(Sound, Player)>,
}

impl Speakers {
    /// With nothing playing yet.
    pub fn new(mixer: Mixer) -> Self {
        Self {
            mixer,
            players: EntityHashMap::default(),
        }
    }

    /// Starts, changes, pauses and stops what plays, so that it is just these.
    pub fn play(&mut self, voices: impl IntoIterator<Item = Voice>) {
        let mut old = std::mem::take(&mut self.players);
        for Voice {
            entity,
            sound,
            file,
        } in voices
        {
            let player = match old.remove(&entity).filter(|(old, _)| sound.continues(old)) {
                Some((_, player)) => tuned(player, &sound),
                None => self.start(&sound, file),
            };
            self.players.insert(entity, (sound, player));
        }
    }

    /// The file was decoded once as it loaded, so that does not fail now.
    fn start(&self, sound: &Sound, file: Bytes) -> Player {
        let (player, output) = Player::new();
        let (player, file) = (tuned(player, sound), Cursor::new(file));
        match sound.looping {
            true => Decoder::new_looped(file)
                .into_iter()
                .for_each(|source| player.append(source)),
            false => Decoder::new(file)
                .into_iter()
                .for_each(|source| player.append(source)),
        }
        // Last, or the mixer would play its start at the rate of the silence before it.
        self.mixer.add(output);
        player
    }
}

fn tuned(player: Player, sound: &Sound) -> Player {
    player.set_volume(sound.safe_volume());
    if sound.paused {
        player.pause()
    } else {
        player.play()
    }
    player
}
