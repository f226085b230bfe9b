//! The `Spawn` action.

use bevy_math::Vec2;
use segue::Loader;
use segue::prelude::*;

use crate::game::{launch, perform, play};

const COIN: (&str, &str) = (
    "things/coin.prefab.ron",
    r#"(root: (components: [Transform(position: (9, 9), z: 2), Coin(5)]), entities: {
        "glint": (components: [Transform(position: (1, 0)), Sprite(image: "dot.png"), Camera(follow: ".")]),
    })"#,
);

#[test]
fn an_instance_has_its_id_its_place_and_its_own_addresses() {
    let steps = r#"
        Do(Spawn(prefab: "things/coin", position: (5, 6), id: "bonus")), Do(Spawn(prefab: "things/coin")), Frames(1),
        Expect(Has("bonus", Transform(position: (5, 6), z: 2))), Expect(Follows("a:bonus/glint", "bonus")),
        Expect(Count("Coin", 2)), Do(Destroy("bonus")), Frames(1), Expect(Absent("bonus/glint")),
        Do(Spawn(prefab: "things/coin", id: "bonus")), Frames(1), Expect(At("bonus", (0, 0)))"#;
    play(&[("a", "()"), COIN], steps);
}

#[test]
fn it_goes_into_the_askers_scene_and_with_it() {
    let mint = r#""mint": (components: [Timer(seconds: 0, actions: [Spawn(prefab: "things/coin", position: (1, 1), id: "c")])])"#;
    let steps = r#"
        Do(Add(scene: "b", offset: (100, 0))), Frames(2), Expect(At("b:c", (101, 1))), Expect(Absent("a:c")),
        Do(Remove("b")), Frames(1), Expect(Count("Coin", 0))"#;
    play(&[("a", "()"), ("b", mint), COIN], steps);
}

#[test]
fn a_prefab_that_a_scene_spawns_loads_with_it_and_a_missing_one_fails_only_its_spawn() {
    let keys = r#""keys": (components: [OnKey(key: "A", actions: [Spawn(prefab: "gone"), Spawn(prefab: "things/coin")])])"#;
    let steps = r#"
        Delay("dot.png", 20), Do(Go(scene: "b")), Settle, Expect(Times(Failed("b"), 0)),
        Press("A"), Frames(1), Expect(Count("Coin", 1)), Expect(Times(Failed("b"), 1))"#;
    play(&[("a", "()"), ("b", keys), COIN], steps);
}

#[test]
fn a_slow_spawn_is_cancelled_by_its_scenes_end_or_its_own_destroy() {
    for undo in [r#"Go(scene: "a")"#, r#"Destroy("c")"#] {
        let steps = format!(
            r#"Delay("things/coin", 9), Do(Spawn(prefab: "things/coin", id: "c")), Do({undo}), Settle,
            Expect(Count("Coin", 0)), Expect(Times(Cancelled("a"), 1)), Expect(Times(Failed("a"), 0))"#
        );
        play(&[("a", "()"), COIN], &steps);
    }
}

#[test]
fn an_id_that_is_taken_or_bad_is_refused() {
    let mut run = launch(&[("a", r#""door": (), "hero": (persist: Keep)"#), COIN]);
    for (id, message) in [
        ("door", "is there already"),
        ("hero", "is there already"),
        ("a/b", "cannot be an id"),
    ] {
        let spawn = Action::Spawn {
            prefab: "things/coin".into(),
            position: Vec2::ZERO,
            from: Address::default(),
            id: Some(id.into()),
        };
        assert!(
            perform(&mut run, spawn)
                .failure()
                .unwrap()
                .to_string()
                .contains(message)
        );
    }
    assert_eq!(segue::live::count(&run.world, "Coin"), 0);
}

#[test]
fn the_handle_has_the_root_which_holds_the_assets() {
    let mut run = launch(&[("a", "()"), COIN]);
    let root = perform(&mut run, Action::spawn("things/coin", Vec2::ONE))
        .spawned()
        .unwrap();
    assert_eq!(segue::find_named(&mut run.world, "coin"), Some(root));
    assert_eq!(run.world.resource::<Loader>().assets().held, 1);
    run.world.despawn(root);
    assert_eq!(run.world.resource::<Loader>().assets().held, 0);
}

#[test]
fn it_can_come_where_its_asker_stood() {
    let jar = r#""jar": (components: [Transform(position: (5, 5)),
        Timer(seconds: 0, actions: [Spawn(prefab: "things/coin", position: (0, 1), from: ".", id: "c"), Destroy(".")])])"#;
    let steps = r#"Do(Add(scene: "b", offset: (100, 0))), Frames(2), Expect(At("b:c", (105, 6)))"#;
    play(&[("a", "()"), ("b", jar), COIN], steps);
}

#[test]
fn it_is_in_its_place_before_anything_moves() {
    let files = [
        (
            "a",
            r#""hero": (components: [Transform(position: (-8, 0)), Walker(speed: 60)])"#,
        ),
        ("wall.prefab.ron", "(root: (components: [Solid()]))"),
    ];
    play(
        &files,
        r#"Do(Spawn(prefab: "wall", position: (300, 300))), Hold("Right", 1), Expect(At("hero", (-7, 0)))"#,
    );
}

#[test]
fn a_destroy_means_the_living_entity_before_one_that_is_still_loading() {
    let steps = r#"Do(Add(scene: "b")), Settle, Delay("things/coin", 9), Do(Spawn(prefab: "things/coin", id: "x")),
        Do(Destroy("b:x")), Settle, Expect(Absent("b:x")), Expect(Exists("a:x"))"#;
    play(&[("a", "()"), ("b", r#""x": ()"#), COIN], steps);
}

#[test]
fn it_is_not_remembered_as_the_entity_whose_id_it_has_taken() {
    let steps = r#"Do(Destroy("gem")), Do(Spawn(prefab: "things/coin", id: "gem")), Settle, Expect(Has("gem", Coin(5))),
        Do(Reload()), Settle, Expect(Absent("gem"))"#;
    play(&[("a", r#""gem": (persist: Remember)"#), COIN], steps);
}

#[test]
fn a_prefab_that_is_flagged_is_kept() {
    let steps =
        r#"Do(Spawn(prefab: "pet", id: "dog")), Do(Reload()), Settle, Expect(Exists("dog"))"#;
    play(
        &[("a", "()"), ("pet.prefab.ron", "(root: (persist: Keep))")],
        steps,
    );
}
