//! What comes out of the speakers.

use std::num::NonZero;

use segue::components::Sound;
use segue::prelude::*;
use segue::script::Run;
use segue::sound::rodio::mixer::{MixerSource, mixer};
use segue::sound::{Speakers, voices};

use crate::game::{entity, launch, perform, project_of, ramp, source};

struct Listener {
    run: Run,
    speakers: Speakers,
    output: MixerSource,
}

impl Listener {
    fn new(entities: &str) -> Self {
        let (mixer, output) = mixer(NonZero::<u16>::MIN, NonZero::new(8000).unwrap());
        Self {
            run: launch(&[("a", entities), ("b", "()"), ("pause", "(overlay: true)")]),
            speakers: Speakers::new(mixer),
            output,
        }
    }

    /// The last of so many samples. As the sound counts up, that is how far it has come, in hundreds.
    fn hear(&mut self, samples: usize) -> f32 {
        self.speakers.play(voices(&mut self.run.world));
        let last = (0..samples)
            .map(|_| self.output.next().unwrap_or(0.0))
            .last();
        (last.unwrap() * 327.68).round()
    }

    fn hear_after(&mut self, action: Action, samples: usize) -> f32 {
        perform(&mut self.run, action);
        self.hear(samples)
    }

    fn change(&mut self, change: impl FnOnce(&mut Sound)) {
        change(&mut self.run.world.get_mut(entity(&self.run, "x")).unwrap());
    }
}

#[track_caller]
fn assert_near(heard: f32, expected: f32) {
    assert!(
        (heard - expected).abs() <= 1.0,
        "heard {heard}, not {expected}"
    );
}

#[test]
fn a_sound_pauses_with_its_scene_goes_on_from_there_and_stops_with_it() {
    let mut game = Listener::new(r#""x": (components: [Sound(file: "beep.wav")])"#);
    assert_near(game.hear(2000), 20.0);
    for (above, resumed_at) in [("pause", 30.0), ("b", 40.0)] {
        assert_eq!(game.hear_after(Action::push(above), 3000), 0.0);
        assert_near(game.hear_after(Action::pop(), 1000), resumed_at);
    }
    assert_eq!(game.hear_after(Action::go("b"), 200), 0.0);
}

#[test]
fn kept_music_plays_on_into_the_next_scene_and_loops() {
    let mut game = Listener::new(
        r#""x": (persist: Keep, components: [Sound(file: "beep.wav", looping: true)])"#,
    );
    game.hear(5000);
    assert_near(game.hear_after(Action::go("b"), 1000), 60.0);
    assert_near(game.hear(3000), 10.0);
}

#[test]
fn changes_are_heard_and_one_that_has_ended_stays_silent() {
    let mut game = Listener::new(r#""x": (components: [Sound(file: "beep.wav", volume: 100)])"#);
    assert_near(game.hear(2000), 20.0);
    game.change(|sound| sound.volume = 0.5);
    assert_near(game.hear(2000), 20.0);
    game.change(|sound| sound.paused = true);
    assert_eq!(game.hear(2000), 0.0);
    game.change(|sound| sound.paused = false);
    assert_eq!([game.hear(5000), game.hear(2000)], [0.0; 2]);
}

#[test]
fn a_header_that_the_decoder_chokes_on_fails_the_request() {
    let files = source(&[("a", "()"), ("b", r#"(needs: ["bad.wav"])"#)]).with("bad.wav", ramp(0));
    let mut run = Run::launch(&project_of(files)).unwrap();
    assert_eq!(perform(&mut run, Action::go("b")).status(), Status::Failed);
}
