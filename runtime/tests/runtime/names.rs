//! Finding entities by their labels.

use bevy_ecs::system::RunSystemOnce;
use segue::prelude::*;

use crate::game::{entity, launch, perform};

const SCENE: &str = r#"
    "g1": (name: "Guard"), "g2": (name: "Guard"), "s": (name: "Sword", parent: "g2"),
    "gem": (parent: "s"), "sign": (name: "In/Out", parent: "g1"), "long": (name: "Long Sword")"#;

#[test]
fn a_name_or_a_path_finds_the_first_match() {
    let mut run = launch(&[("a", SCENE)]);
    let cases = [
        ("Guard", Some("g1")),
        ("Guard/Sword", Some("s")),
        ("Sword/gem", Some("gem")),
        ("Guard/In/Out", Some("sign")),
        ("Long Sword", Some("long")),
        ("Guard/gem", None),
        ("ord", None),
        ("", None),
    ];
    for (path, id) in cases {
        assert_eq!(
            segue::find_named(&mut run.world, path),
            id.map(|id| entity(&run, id)),
            "{path}"
        );
    }
}

#[test]
fn the_highest_level_wins_unless_a_root_is_given() {
    let mut run = launch(&[
        ("a", SCENE),
        ("b", r#"(overlay: true, entities: {"x": (name: "Sword")})"#),
    ]);
    perform(&mut run, Action::push("b"));
    let [scene, first, second, sword, above] =
        ["a:", "a:g1", "a:g2", "a:s", "b:x"].map(|address| entity(&run, address));
    let search = move |names: Names| {
        (
            names.find("Sword"),
            [scene, second, first].map(|root| names.find_under(root, "Sword")),
        )
    };
    assert_eq!(
        run.world.run_system_once(search).unwrap(),
        (Some(above), [Some(sword), Some(sword), None])
    );
}
