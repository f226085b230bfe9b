//! What the built-in components do.

use bevy_ecs::message::Messages;
use segue::prelude::*;

use crate::game::{entity, launch, play};

const HERO: &str = r#""hero": (components: [Walker(speed: 60), Traveler, Solid(size: (4, 4))]),"#;

#[test]
fn a_walker_stops_at_a_wall_however_long_the_frame_and_slides_along_it() {
    let scene = format!(
        r#"{HERO} "wall": (components: [Transform(position: (20, 0)), Solid(size: (2, 100))])"#
    );
    play(
        &[("a", &scene)],
        r#"Hold("D", 60), Expect(At("hero", (17, 0))), Hold("Up", 10), Expect(At("hero", (17, 10)))"#,
    );
    let mut run = launch(&[("a", &scene)]);
    run.world.resource_mut::<segue::Input>().press("Right");
    run.frame(10.0);
    assert_eq!(
        segue::components::world_position(&run.world, entity(&run, "hero")).x,
        17.0
    );
}

#[test]
fn a_trigger_fires_on_entering_using_and_leaving() {
    let trigger = r#"Trigger(size: (4, 4), on_enter: [Emit("in")], on_exit: [Emit("out")], on_use: [Emit("use")])"#;
    let mut run = launch(&[(
        "a",
        &format!(r#"{HERO} "mat": (components: [Transform(position: (10, 0)), {trigger}])"#),
    )]);
    let mut cursor = run.world.resource::<Messages<Emitted>>().get_cursor();
    let mut heard = Vec::new();
    for key in ["E"]
        .into_iter()
        .chain(["Right"; 8])
        .chain(["E"])
        .chain(["Right"; 10])
    {
        run.world.resource_mut::<segue::Input>().press(key);
        run.frames(1);
        run.world.resource_mut::<segue::Input>().release(key);
        heard.extend(
            cursor
                .read(run.world.resource::<Messages<Emitted>>())
                .cloned(),
        );
    }
    let sender = Some(entity(&run, "mat"));
    assert_eq!(
        heard,
        ["in", "use", "out"].map(|name| Emitted {
            name: name.to_owned(),
            sender
        })
    );
}

#[test]
fn starting_inside_a_trigger_or_resuming_in_one_is_not_entering() {
    let scene = format!(r#"{HERO} "trap": (components: [Trigger(on_enter: [Destroy("hero")])])"#);
    let steps = r#"Hold("Right", 2), Do(Push(scene: "b")), Settle, Do(Pop()), Frames(5), Expect(Exists("hero"))"#;
    play(&[("a", &scene), ("b", "()")], steps);
}

#[test]
fn a_named_input_answers_to_each_of_its_keys() {
    let scene = r#""a": (components: [OnKey(key: "jump", actions: [Destroy(".")])])"#;
    for key in ["Z", "Space", "jump"] {
        play(
            &[("a", scene)],
            &format!(
                r#"Press("X"), Settle, Expect(Exists("a")), Press("{key}"), Settle, Expect(Absent("a"))"#
            ),
        );
    }
}

#[test]
fn buttons_answer_to_the_keyboard_and_to_clicks_under_any_camera() {
    let scene = r#"
        "camera": (components: [Transform(position: (500, 70), rotation: 30), Camera(zoom: 3)]),
        "first": (components: [Transform(position: (480, 60)), Button(size: (4, 4), on_click: [Destroy(".")])]),
        "pinned": (components: [Screen(anchor: TopRight), Button(size: (4, 4), on_click: [Destroy(".")])])"#;
    play(
        &[("a", scene)],
        r#"Click("first"), Settle, Expect(Absent("first")), Expect(Exists("pinned")), Click("pinned"), Settle, Expect(Absent("pinned"))"#,
    );
    play(
        &[("a", scene)],
        r#"Press("Enter"), Press("Down"), Press("Down"), Press("Enter"), Settle, Expect(Exists("first")), Expect(Absent("pinned"))"#,
    );
}

#[test]
fn a_camera_follows_within_its_bounds_and_takes_its_children_along() {
    let scene = format!(
        r#"{HERO} "camera": (components: [Camera(follow: "hero", zoom: 2, bounds: (-200, -50, 400, 100))]), "sky": (parent: "camera")"#
    );
    let mut run = launch(&[("a", &scene)]);
    run.world.resource_mut::<segue::Input>().press("Right");
    let sky = [30, 60].map(|frames| {
        run.frames(frames);
        run.world
            .get::<bevy_transform::components::GlobalTransform>(entity(&run, "sky"))
            .unwrap()
            .translation()
            .x
            .round()
    });
    assert_eq!(sky, [30.0, 40.0]);
}
