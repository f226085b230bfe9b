//! Sounds pause with their scene.

use bevy_audio::{AudioSink, AudioSinkPlayback};
use segue_bevy::prelude::*;

use crate::game::{Game, pop, push};

#[test]
fn a_scenes_sounds_pause_with_it_and_others_play_on() {
    let mut game = Game::new(&[("a", "()")]);
    let sink = || AudioSink::new(rodio::Player::new().0);
    let world = game.world_mut();
    let [playing, paused] = [(); 2].map(|()| world.spawn((sink(), InScene::new("a"))).id());
    let music = world.spawn(sink()).id();
    world.get::<AudioSink>(paused).unwrap().pause();
    let silent = |game: &Game| {
        [playing, paused, music]
            .map(|sound| game.world().get::<AudioSink>(sound).unwrap().is_paused())
    };
    for scene in ["b", "pause"] {
        game.perform(push(scene));
        assert_eq!(silent(&game), [true, true, false]);
        game.perform(pop());
        assert_eq!(silent(&game), [false, true, false]);
    }
}
