//! Scenes that are built in Rust.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use segue::components::{Sprite, Text};
use segue::prelude::*;
use segue::{Color, Loader, Persist};

use crate::game::{entity, launch, outcome, perform, project};

#[derive(Component, Reflect, Default)]
struct Depth(u32);

#[test]
fn it_loads_and_behaves_as_a_file_does() {
    let sprite = Sprite {
        image: "dot.png".into(),
        ..Sprite::default()
    };
    let maze = Blueprint::default()
        .background(Color::WHITE)
        .transition("fade")
        .with("hud")
        .state(Depth(3))
        .entity(
            Piece::new("gate")
                .with(Transform::from_xyz(5.0, 6.0, 0.0))
                .persist(Persist::Remember),
        )
        .entity(Piece::new("guard").prefab("p").parent("gate").with(sprite));
    let files = [
        ("a", r#""hero": (persist: Keep, components: [Traveler])"#),
        ("maze", r#""stand-in": ()"#),
        ("hud", "()"),
        ("p.prefab.ron", r#"(entities: {"sword": ()})"#),
    ];
    let steps = r#"
        Delay("maze", 5), Do(Go(scene: "maze", at: "gate")), Frames(4), Expect(Status("maze", Loading)),
        Settle, Expect(Stack([["maze", "hud"]])), Expect(Times(TransitionEnded("maze"), 1)),
        Expect(At("hero", (5, 6))), Expect(At("guard/sword", (5, 6))), Expect(Has("maze:", Depth(3))),
        Expect(Absent("stand-in")), Do(Destroy("guard")), Do(Reload()), Settle, Expect(Absent("guard")),
        Fail("dot.png"), Do(Go(scene: "maze")), Settle, Expect(Status("maze", Failed))"#;
    assert_eq!(
        outcome(
            &project(&files).register::<Depth>().scene("maze", maze),
            steps
        ),
        Ok(())
    );
}

#[test]
fn it_can_be_defined_anew_while_the_game_runs_and_its_text_stays_text() {
    let mut run = launch(&[("a", "()")]);
    for words in ["first", "\"]), \\ ünï\r\n// cödé"] {
        let text = Text {
            text: words.into(),
            ..Text::default()
        };
        let sign = Blueprint::default().entity(Piece::new("sign").name(words).with(text));
        run.world.resource_mut::<Loader>().define("b", sign);
        perform(&mut run, Action::go("b"));
        let sign = run.world.entity(entity(&run, "sign"));
        assert_eq!(
            [
                &*sign.get::<Text>().unwrap().text,
                sign.get::<Name>().unwrap()
            ],
            [words; 2]
        );
    }
}

#[test]
fn a_component_that_is_not_registered_fails_its_request() {
    let mut run = launch(&[("a", "()")]);
    run.world.resource_mut::<Loader>().define(
        "b",
        Blueprint::default().entity(Piece::new("x").with(Depth(1))),
    );
    let failure = perform(&mut run, Action::go("b"))
        .failure()
        .unwrap()
        .to_string();
    assert!(
        failure.starts_with(
            r#"in the blueprint of "b", at "x", files cannot name `runtime::blueprints::Depth`"#
        ),
        "{failure}"
    );
}
