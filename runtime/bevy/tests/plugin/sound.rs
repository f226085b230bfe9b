//! Sounds pause with their scene.

use bevy::audio::{
    AudioPlayer, AudioSink, AudioSinkPlayback, AudioSource, PlaybackMode, PlaybackSettings,
};
use bevy::prelude::{Assets, Messages};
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

#[test]
fn a_sound_becomes_a_player_that_follows_it_and_its_scene() {
    let mut game = Game::new(&[
        ("a", "()"),
        (
            "c",
            r#""x": (components: [Sound(file: "x.wav", volume: 0.5, looping: true)])"#,
        ),
    ]);
    std::fs::write(
        game.folder.path().join("x.wav"),
        include_bytes!("../../../../assets/chime.wav"),
    )
    .unwrap();
    game.perform(Action::go("c"));
    let source = &game.get::<AudioPlayer>("x").0;
    assert!(
        game.world()
            .resource::<Assets<AudioSource>>()
            .contains(source)
    );
    std::assert_matches!(game.get::<PlaybackSettings>("x").mode, PlaybackMode::Loop);

    // As Bevy would, with an audio device.
    game.edit("x")
        .insert(AudioSink::new(rodio::Player::new().0));
    let heard = |game: &Game| {
        let sink = game.get::<AudioSink>("c:x");
        (!sink.is_paused()).then(|| sink.volume().to_linear())
    };
    game.perform(push("b"));
    assert_eq!(heard(&game), None);
    game.perform(pop());
    assert_eq!(heard(&game), Some(0.5));

    // Bevy would panic on this file.
    game.set("x", r#"Sound(file: "dot.png")"#);
    game.until(|game| {
        game.world()
            .resource::<Messages<SceneEvent>>()
            .iter_current_update_messages()
            .any(|event| event.failure.is_some())
    });
    assert!(!game.has::<AudioSink>("x") && !game.has::<AudioPlayer>("x"));
}
