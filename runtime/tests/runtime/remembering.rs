//! What `persist: Remember` puts back.

use bevy_ecs::prelude::*;
use segue::components::{Solid, Walker};
use segue::prelude::*;
use segue::script::Run;

use crate::game::{entity, launch, play};

const EMPTY: (&str, &str) = ("b", "()");

fn round_trip(run: &mut Run) {
    for scene in ["b", "a"] {
        run.request(Action::go(scene));
        run.settle().unwrap();
    }
}

#[test]
fn typed_components_that_changed_came_or_went_stay_so_over_many_visits() {
    let mut run = launch(&[
        (
            "a",
            r#""it": (persist: Remember, components: [Walker(speed: 5), Traveler])"#,
        ),
        EMPTY,
    ]);
    let mut it = run.world.entity_mut(entity(&run, "it"));
    it.insert((Walker { speed: 9.0 }, Solid::default()))
        .remove::<segue::components::Traveler>();
    for _ in 0..3 {
        round_trip(&mut run);
        let components = segue::live::components(&run.world, entity(&run, "it"));
        assert_eq!(
            components[1..]
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>(),
            ["Walker(speed: 9)", "Solid(size: (16, 16))"]
        );
    }
}

#[test]
fn a_new_parent_is_remembered_and_a_new_owner_counts_as_gone() {
    let scene = r#"
        "box": (persist: Remember), "gem": (parent: "box"), "key": (parent: "box"),
        "shelf": (), "hero": (persist: Keep)"#;
    let mut run = launch(&[("a", scene), EMPTY]);
    for (child, parent) in [("gem", "shelf"), ("key", "hero")] {
        let (child, parent) = (entity(&run, child), entity(&run, parent));
        run.world.entity_mut(child).insert(ChildOf(parent));
    }
    run.request(Action::Destroy("box".into()));
    round_trip(&mut run);
    round_trip(&mut run);
    assert_eq!(
        run.world.get(entity(&run, "gem")),
        Some(&ChildOf(entity(&run, "shelf")))
    );
    assert_eq!(
        ["a:box", "a:key"].map(|id| segue::find(&run.world, id)),
        [None, None]
    );
    assert_eq!(
        run.world.get(entity(&run, "key")),
        Some(&ChildOf(entity(&run, "hero")))
    );
}

#[test]
fn a_place_is_remembered_within_its_scene_wherever_that_is_added_and_reset_forgets_it() {
    let room = r#""moved": (persist: Remember), "still": (persist: Remember, components: [Transform(position: (1, 0), rotation: 270)])"#;
    let steps = r#"
        Do(Add(scene: "b", offset: (100, 0))), Settle, Set("b:moved", Transform(position: (105, 0))), Do(Remove("b")), Settle,
        Do(Add(scene: "b", offset: (0, 50))), Settle, Expect(At("b:moved", (5, 50))), Expect(At("b:still", (1, 50))),
        Do(Reset(scene: "b")), Settle, Expect(At("moved", (0, 0)))"#;
    play(&[("a", "()"), ("b", room)], steps);
}
