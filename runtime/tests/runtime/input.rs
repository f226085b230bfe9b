//! Named inputs and gamepads.

use bevy_math::Vec2;
use segue::components::world_position;
use segue::format::{Project, TextFile};
use segue::{Input, Segue};

use crate::game::{entity, launch, outcome, play, source};

const HERO: &str = r#""hero": (components: [Walker(speed: 60), Traveler]),
    "well": (components: [Trigger(size: (99, 99), on_use: [Destroy(".")])])"#;

#[test]
fn a_gamepad_walks_and_uses() {
    let steps = r#"Hold("PadRight", 10), Hold("PadStickUp", 5), Expect(At("hero", (10, 5))),
        Press("PadSouth"), Frames(1), Expect(Absent("well"))"#;
    play(&[("a", HERO)], steps);
}

#[test]
fn a_gamepad_chooses_and_presses_buttons() {
    let button = r#"(components: [Button(on_click: [Destroy(".")])])"#;
    let steps = r#"Press("PadDown"), Press("PadStickDown"), Press("PadSouth"), Frames(1),
        Expect(Exists("first")), Expect(Absent("second"))"#;
    play(
        &[("a", &format!(r#""first": {button}, "second": {button}"#))],
        steps,
    );
}

#[test]
fn a_project_can_bind_the_standard_inputs_anew() {
    let project = TextFile::new(
        "project.ron",
        r#"(start: "a", inputs: {"move_right": ["L", "PadEast"]})"#,
    );
    let segue = Segue::new(Project::read(&project).unwrap(), source(&[("a", HERO)]));
    let steps = r#"Hold("Right", 9), Hold("PadEast", 2), Hold("move_right", 1), Expect(At("hero", (3, 0)))"#;
    assert_eq!(outcome(&segue, steps), Ok(()));
}

#[test]
fn a_stick_walks_as_far_as_it_leans_and_presses_its_key_once() {
    let mut run = launch(&[("a", HERO)]);
    let mut lean = |x| {
        let mut input = run.world.resource_mut::<Input>();
        input.lean(Vec2::new(x, 0.0));
        let pressed = input.was_pressed("PadStickRight");
        run.frames(10);
        (
            pressed,
            world_position(&run.world, entity(&run, "hero")).x.round(),
        )
    };
    let expected = [
        (false, 0.0),
        (false, 3.0),
        (true, 10.0),
        (false, 15.0),
        (false, 22.0),
        (false, 22.0),
        (true, 32.0),
    ];
    assert_eq!([0.1, 0.3, 0.7, 0.5, 0.7, 0.0, 1.0].map(&mut lean), expected);
}
