//! Loads that fail, and large ones.

use segue::components::Walker;
use segue::prelude::*;

use crate::game::{entity, launch, play};

#[test]
fn a_request_that_cannot_be_met_names_its_cause_and_changes_nothing() {
    let mut run = launch(&[
        ("a", r#""door": ()"#),
        (
            "no-image",
            r#""x": (components: [Sprite(image: "gone.png")])"#,
        ),
        (
            "bad-image",
            r#""x": (components: [Sprite(image: "text.png")])"#,
        ),
        ("text.png", "not a picture"),
        ("no-prefab", r#""x": (prefab: "gone")"#),
        (
            "escape",
            r#""x": (components: [Sprite(image: "../dot.png")])"#,
        ),
        ("twice", r#""x": (), "x": ()"#),
        ("no-friend", r#"(with: ["gone"])"#),
        ("no-data", r#"(needs: ["dot.png", "lines.csv"])"#),
        (
            "bad-sound",
            r#""x": (components: [Sound(file: "dot.png")])"#,
        ),
        ("bad-font", r#""x": (components: [Text(font: "beep.wav")])"#),
        ("bad-clock", "(clock: (fixed_hz: 0))"),
    ]);
    let cases = [
        (Action::go("gone"), r#"no scene is named "gone""#),
        (
            Action::go("/etc/a"),
            r#""/etc/a" leads outside the project"#,
        ),
        (
            Action::Go(Entry::new("a").transition("fad")),
            r#"no transition is named "fad"; did you mean "fade"?"#,
        ),
        (
            Action::Go(Entry::new("a").at("dor")),
            r#"no entity is named "dor"; did you mean "door"?"#,
        ),
        (
            Action::go("no-image"),
            r#"no-image.scene.ron:1:46: no image is named "gone.png""#,
        ),
        (
            Action::go("bad-image"),
            r#"bad-image.scene.ron:1:46: the image "text.png" cannot be used: it is not a PNG"#,
        ),
        (
            Action::go("no-prefab"),
            r#"no-prefab.scene.ron:1:27: no prefab is named "gone""#,
        ),
        (
            Action::go("escape"),
            r#"escape.scene.ron:1:46: "../dot.png" leads outside the project"#,
        ),
        (
            Action::push("twice"),
            "twice.scene.ron:1:22: the entity `x` is written twice",
        ),
        (Action::additive("no-friend"), r#"no scene is named "gone""#),
        (
            Action::go("no-data"),
            r#"no-data.scene.ron:1:21: no file is named "lines.csv""#,
        ),
        (
            Action::go("bad-sound"),
            r#"bad-sound.scene.ron:1:44: the sound "dot.png" cannot be used"#,
        ),
        (
            Action::go("bad-font"),
            r#"bad-font.scene.ron:1:43: the font "beep.wav" cannot be used"#,
        ),
        (
            Action::go("bad-clock"),
            "bad-clock.scene.ron:1:20: expected a number of 1 or more, found `0`",
        ),
        (
            Action::Go(Entry::new("a").loading("gone")),
            r#"no scene is named "gone""#,
        ),
        (
            Action::Go(Entry::new("a").transition("custom")),
            r#"no effect is registered as "mine""#,
        ),
        (
            Action::spawn("gone", Default::default()),
            r#"no prefab is named "gone""#,
        ),
        (Action::pop(), "the last level cannot be popped"),
        (Action::Remove("a".into()), r#""a" is a main scene"#),
        (
            Action::Destroy("ghost".into()),
            r#"no entity is named "ghost""#,
        ),
    ];
    let door = entity(&run, "door");
    for (action, message) in cases {
        let request = run.request(action);
        run.settle().unwrap();
        let failure = request.failure().expect(message).to_string();
        assert!(failure.starts_with(message), "{failure}");
        assert_eq!(run.events.last().unwrap().failure, request.failure());
        assert_eq!(
            (entity(&run, "door"), run.stage().levels().len()),
            (door, 1)
        );
    }
}

/// Large enough to be read and decoded on several threads.
fn crowd(slip_at: Option<usize>) -> String {
    let speed = |n| {
        if slip_at == Some(n) {
            "fast".to_owned()
        } else {
            n.to_string()
        }
    };
    let line = |n| {
        format!(
            "\n    \"{n}\": (prefab: \"p\", components: [\n        Walker(speed: {}),\n    ]),",
            speed(n)
        )
    };
    (0..40_000).map(line).collect()
}

const WALKER: (&str, &str) = ("p.prefab.ron", "(root: (components: [Walker(), Traveler]))");

#[test]
fn a_large_scene_loads_whole() {
    let mut run = launch(&[("a", &crowd(None)), WALKER]);
    let mut walkers = run
        .world
        .query::<(&segue::Id, &Walker, &segue::DrawOrder)>();
    let right = walkers.iter(&run.world).filter(|(id, walker, order)| {
        *id.0 == walker.speed.to_string() && order.0 == walker.speed as u64
    });
    assert_eq!(right.count(), 40_000);
}

#[test]
fn a_slip_late_in_a_large_scene_is_found_at_its_line() {
    let mut run = launch(&[("a", "()"), ("b", &crowd(Some(39_000))), WALKER]);
    let request = run.request(Action::go("b"));
    run.settle().unwrap();
    assert_eq!(
        request.failure().unwrap().to_string(),
        "b.scene.ron:117003:23: expected a number, found `fast`"
    );
}

#[test]
fn requests_act_on_the_level_that_is_on_top_in_their_turn() {
    let cases = [
        (
            r#"Do(Add(scene: "hud")), Do(Push(scene: "b")), Do(Remove("hud"))"#,
            r#"["a", "hud"], ["b"]"#,
        ),
        (
            r#"Delay("hud", 20), Do(Add(scene: "hud")), Do(Push(scene: "b")), Frames(1), Do(Pop()), Do(Remove("hud"))"#,
            r#"["a"]"#,
        ),
        (
            r#"Do(Add(scene: "hud", hold: true)), Do(Push(scene: "b")), Do(Add(scene: "hud"))"#,
            r#"["a"], ["b", "hud"]"#,
        ),
        (
            r#"Delay("hud", 20), Do(Push(scene: "b")), Do(Add(scene: "hud")), Frames(1), Do(Pop())"#,
            r#"["a"]"#,
        ),
        (
            r#"Delay("hud", 30), Do(Add(scene: "hud")), Frames(2), Do(Push(scene: "b")), Frames(2), Do(Add(scene: "hud"))"#,
            r#"["a", "hud"], ["b", "hud"]"#,
        ),
        (
            r#"Do(Push(scene: "b")), Settle, Do(Pop(state: [Walker(speed: "wrong")]))"#,
            r#"["a"], ["b"]"#,
        ),
    ];
    for (steps, stack) in cases {
        play(
            &[("a", "()"), ("b", "()"), ("hud", "()")],
            &format!("{steps}, Settle, Expect(Stack([{stack}]))"),
        );
    }
}
