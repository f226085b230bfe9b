//! A request's `carry`, and what a `Pop` gives back.

use crate::game::play_both;

const FILES: [(&str, &str); 6] = [
    (
        "a",
        r#"
        "hero": (persist: Keep, components: [Traveler, Health(current: 9)]),
        "cart": (components: [Transform(position: (100, 0), rotation: 90, scale: (2, 2))]),
        "pet": (parent: "cart", components: [Transform(position: (5, 0)), Traveler, Barrel(hp: 4)]),
        "collar": (parent: "pet", components: [Transform(position: (1, 0)), Coin]),
        "egg": (persist: Remember, components: [Transform(position: (7, 7)), Ore(left: 1)]),
        "eye": (components: [Camera(follow: "pet")])"#,
    ),
    (
        "b",
        r#""spot": (components: [Transform(position: (50, 50))])"#,
    ),
    (
        "ring",
        r#""pet": (components: [Barrel(hp: 99)]), "halo": (parent: "pet"), "eye": (components: [Camera(follow: "pet")])"#,
    ),
    (
        "bag",
        r#"(overlay: true, entities: {"spot": (components: [Transform(position: (9, 9))])})"#,
    ),
    ("c", "()"),
    ("broken", "("),
];

#[test]
fn a_go_hands_over_an_entity_with_its_children_where_it_stands() {
    play_both(
        &FILES,
        r#"
        Set("pet", Barrel(hp: 1)), Do(Go(scene: "b", carry: ["pet", "collar", "nobody", "hero"])), Settle,
        Expect(Has("b:pet", Barrel(hp: 1))), Expect(At("b:pet", (100, 10))), Expect(At("b:collar", (100, 12))),
        Do(Go(scene: "a", carry: ["pet"])), Settle, Expect(Count("Barrel", 1)), Expect(Count("Coin", 1)), Expect(Has("pet", Barrel(hp: 1))),
        Do(Go(scene: "b")), Settle, Expect(Count("Barrel", 0)), Expect(Exists("hero"))"#,
    );
}

#[test]
fn a_guest_takes_the_place_of_the_entity_with_its_id() {
    play_both(
        &FILES,
        r#"
        Do(Go(scene: "ring", carry: ["pet"])), Settle,
        Expect(Count("Barrel", 1)), Expect(Has("pet", Barrel(hp: 4))), Expect(Follows("eye", "pet")), Expect(At("halo", (100, 10))),
        Do(Save("one")), Settle, Relaunch, Do(Load("one")), Settle, Expect(Count("Barrel", 1)), Expect(Has("pet", Barrel(hp: 4))), Expect(Exists("halo"))"#,
    );
}

#[test]
fn a_request_that_fails_carries_nothing() {
    play_both(
        &FILES,
        r#"Do(Go(scene: "broken", carry: ["pet"])), Settle, Expect(Follows("eye", "a:pet")), Expect(At("pet", (100, 10)))"#,
    );
}

#[test]
fn a_pop_gives_it_back_to_its_parent_through_any_number_of_levels() {
    play_both(
        &FILES,
        r#"
        Do(Push(scene: "b", at: "spot", carry: ["pet"])), Settle, Expect(Absent("a:pet")), Expect(At("b:pet", (50, 50))),
        Do(Push(scene: "c", carry: ["pet"])), Settle, Set("c:pet", Barrel(hp: 2)), Do(Pop()), Settle, Expect(At("b:pet", (50, 50))),
        Do(Go(scene: "ring", carry: ["pet"])), Settle, Do(Pop()), Settle,
        Expect(Has("a:pet", Barrel(hp: 2))), Expect(Has("pet", Transform(position: (5, 0), rotation: 0, scale: (1, 1)))),
        Expect(At("collar", (100, 12))), Expect(Follows("eye", "pet")), Expect(Count("Barrel", 1))"#,
    );
}

#[test]
fn one_that_does_not_survive_stays_gone() {
    play_both(
        &FILES,
        r#"
        Do(Push(scene: "b", carry: ["pet", "egg"])), Settle, Do(Destroy("pet")), Do(Destroy("egg")), Do(Pop()), Settle,
        Expect(Absent("pet")), Expect(Unbound("eye")), Do(Reload()), Settle, Expect(Exists("pet")), Expect(Absent("egg"))"#,
    );
}

#[test]
fn a_remembered_one_is_remembered_where_it_was_left_and_nowhere_else() {
    play_both(
        &FILES,
        r#"
        Set("egg", Ore(left: 5)), Do(Go(scene: "b", carry: ["egg"])), Settle, Do(Go(scene: "a")), Settle, Expect(Count("Ore", 0)),
        Do(Save("one")), Settle, Relaunch, Do(Load("one")), Settle, Do(Go(scene: "b")), Settle, Expect(Has("egg", Ore(left: 5))),
        Do(Go(scene: "a", carry: ["egg"])), Settle, Do(Go(scene: "b")), Settle, Expect(Count("Ore", 0)),
        Do(Go(scene: "a")), Settle, Expect(Has("egg", Ore(left: 5))), Expect(At("egg", (7, 7)))"#,
    );
}

#[test]
fn a_reset_forgets_all_but_what_it_carries() {
    play_both(
        &FILES,
        r#"
        Set("hero", Health(current: 1)), Set("pet", Barrel(hp: 1)), Do(Destroy("egg")), Do(Reset(scene: "a", carry: ["hero", "pet"])), Settle,
        Expect(Has("hero", Health(current: 1))), Expect(Count("Health", 1)), Expect(Has("pet", Barrel(hp: 1))), Expect(Exists("egg")),
        Do(Reset(scene: "a")), Settle, Expect(Has("hero", Health(current: 9)))"#,
    );
}

#[test]
fn a_save_in_a_battle_holds_what_the_pop_must_give_back() {
    play_both(
        &FILES,
        r#"
        Do(Push(scene: "b", at: "spot", carry: ["pet", "egg"], state: [Foe(level: 3)])), Settle, Set("pet", Barrel(hp: 1)),
        Do(Save("one")), Settle, Relaunch, Do(Load("one")), Settle,
        Expect(Stack([["a"], ["b"]])), Expect(Hidden("a")), Expect(Has("b:", Foe(level: 3))), Expect(At("hero", (50, 50))),
        Expect(Count("Barrel", 1)), Expect(Count("Coin", 1)), Expect(Count("Ore", 1)),
        Do(Pop()), Settle, Expect(Has("a:pet", Barrel(hp: 1))), Expect(Has("pet", Transform(position: (5, 0)))), Expect(At("hero", (0, 0))),
        Do(Reload()), Settle, Expect(Exists("egg"))"#,
    );
}

#[test]
fn a_save_from_an_overlay_is_as_if_that_had_been_popped() {
    play_both(
        &FILES,
        r#"
        Do(Push(scene: "bag", at: "spot", carry: ["pet"])), Settle, Set("pet", Barrel(hp: 1)),
        Do(Save("one")), Settle, Relaunch, Do(Load("one")), Settle,
        Expect(Stack([["a"]])), Expect(Count("Barrel", 1)), Expect(Has("pet", Barrel(hp: 1))),
        Expect(Has("pet", Transform(position: (5, 0)))), Expect(At("hero", (0, 0)))"#,
    );
}

const NAMESAKES: [(&str, &str); 5] = [
    (
        "a",
        r#"(with: ["b"], entities: {"rock": (persist: Remember, components: [Ore(left: 1)])})"#,
    ),
    (
        "b",
        r#""rock": (persist: Remember, components: [Ore(left: 2)]), "moss": (parent: "rock")"#,
    ),
    ("c", "()"),
    ("lone", r#""rock": (components: [Ore(left: 3)])"#),
    (
        "shrine",
        r#""rock": (persist: Keep, components: [Ore(left: 4)])"#,
    ),
];

#[test]
fn the_entity_that_a_guest_or_a_kept_one_stood_in_for_is_still_remembered() {
    play_both(
        &NAMESAKES,
        r#"
        Set("b:rock", Ore(left: 20)), Do(Go(scene: "lone")), Settle, Do(Push(scene: "b", carry: ["rock"])), Settle, Do(Pop()), Settle,
        Do(Go(scene: "shrine")), Settle, Do(Go(scene: "b")), Settle, Expect(Count("Ore", 1)), Do(Destroy("rock")), Do(Reload()), Settle,
        Expect(Has("rock", Ore(left: 20))), Expect(Exists("moss"))"#,
    );
}

#[test]
fn guests_with_one_id_are_neither_lost_nor_mixed_up() {
    play_both(
        &NAMESAKES,
        r#"
        Do(Push(scene: "c", carry: ["a:rock", "b:rock"])), Settle, Do(Save("one")), Settle, Relaunch, Do(Load("one")), Settle, Do(Pop()), Settle,
        Expect(Has("a:rock", Ore(left: 1))), Expect(Has("b:rock", Ore(left: 2))),
        Do(Go(scene: "c", carry: ["a:rock"])), Settle, Do(Go(scene: "b")), Settle, Do(Go(scene: "c", carry: ["rock"])), Settle, Expect(Count("Ore", 2)),
        Do(Go(scene: "shrine")), Settle, Do(Go(scene: "c")), Settle, Expect(Count("Ore", 1)),
        Do(Destroy("rock")), Do(Reload()), Settle, Expect(Count("Ore", 2))"#,
    );
}

#[test]
fn saving_changes_nothing_for_one_that_was_carried_home_or_has_died() {
    let again = r#"Do(Save("one")), Settle, Relaunch, Do(Load("one")), Settle"#;
    play_both(
        &FILES,
        &format!(
            r#"
        Do(Push(scene: "b", carry: ["pet"])), Settle, Do(Destroy("pet")), {again}, {again}, Do(Pop()), Settle, Expect(Count("Barrel", 0)),
        Do(Reload()), Settle, Set("pet", Barrel(hp: 1)), Do(Go(scene: "b", carry: ["pet"])), Settle, Do(Go(scene: "a", carry: ["pet"])), Settle, {again},
        Expect(Has("pet", Barrel(hp: 1))), Expect(Count("Barrel", 1)), Expect(Count("Coin", 1))"#
        ),
    );
}

#[test]
fn a_round_trip_is_no_change_to_remember() {
    let a = r#""wheel": (components: [Transform(position: (70, 9), rotation: 33)]), "fly": (parent: "wheel", persist: Remember, components: [Transform(position: (3, 4))])"#;
    play_both(
        &[("a", a), ("b", "()")],
        r#"
        Do(Push(scene: "b", carry: ["fly"])), Settle, Do(Pop()), Settle, Do(Go(scene: "b")), Settle,
        Edit("a.scene.ron", "(3, 4)", "(5, 6)"), Do(Go(scene: "a")), Settle, Expect(Has("fly", Transform(position: (5, 6))))"#,
    );
}

#[test]
fn a_remembered_one_that_is_lent_is_never_left_behind_in_the_pushed_level() {
    play_both(
        &FILES,
        r#"
        Do(Push(scene: "b", carry: ["egg", "pet"])), Settle, Do(Reload()), Settle, Do(Go(scene: "c")), Settle, Do(Pop()), Settle,
        Expect(Exists("a:egg")), Expect(Absent("pet")), Do(Push(scene: "b")), Settle, Expect(Count("Ore", 1))"#,
    );
}
