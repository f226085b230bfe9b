//! What the game itself flags, and what it leaves out.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use segue::prelude::*;
use segue::script::Run;
use segue::{Id, live};

use crate::game::{Notes, add_systems, entity, launch_typed, perform, play, play_both, shown};
use crate::typed::{Flicker, Guard, Health, Leash, Player, Post};

const EMPTY: [(&str, &str); 2] = [("a", "()"), ("b", "()")];

fn round_trip(run: &mut Run) {
    perform(run, Action::go("b"));
    perform(run, Action::go("a"));
}

fn save_and_relaunch(run: &mut Run) {
    assert_eq!(perform(run, Action::save("one")).failure(), None);
    run.relaunch().unwrap();
    assert_eq!(perform(run, Action::load("one")).failure(), None);
}

fn health(current: u32) -> Health {
    Health { current, max: 9 }
}

#[test]
fn a_player_from_code_is_kept_with_its_children_and_survives_a_relaunch() {
    let mut run = launch_typed(&EMPTY);
    run.world.spawn((
        Keep,
        Id::new("player"),
        Name::new("Ada"),
        health(3),
        Transform::from_xyz(5.0, 6.0, 0.0),
        children![
            (Name::new("hat"), Transform::from_xyz(0.0, 8.0, 1.0)),
            (Name::new("glow"), Unsaved),
        ],
    ));
    perform(&mut run, Action::go("b"));
    assert!(segue::find_named(&mut run.world, "Ada/glow").is_some());
    save_and_relaunch(&mut run);
    assert_eq!(run.world.get(entity(&run, "player")), Some(&health(3)));
    let hat = segue::find_named(&mut run.world, "Ada/hat").unwrap();
    assert_eq!(
        segue::components::world_position(&run.world, hat).to_array(),
        [5.0, 14.0]
    );
    assert_eq!(segue::find_named(&mut run.world, "glow"), None);
}

#[test]
fn a_hook_that_spawns_by_id_at_each_entry_doubles_nothing() {
    let mut run = launch_typed(&EMPTY);
    add_systems(&mut run, Hook::Load.of("a"), |mut commands: Commands| {
        commands
            .spawn((Keep, Id::new("player"), Player, health(9)))
            .with_child(Name::new("hat"));
        commands.spawn((Remember::default(), Id::new("dog"), health(9)));
    });
    round_trip(&mut run);
    for id in ["player", "dog"] {
        run.world.entity_mut(entity(&run, id)).insert(health(1));
    }
    round_trip(&mut run);
    round_trip(&mut run);
    let all: Vec<_> = run
        .world
        .iter_entities()
        .filter_map(|entity| entity.get::<Health>())
        .collect();
    assert_eq!(all, [&health(1); 2]);
    assert_eq!(run.world.query::<&ChildOf>().iter(&run.world).count(), 1);
}

#[test]
fn what_code_spawns_is_remembered_in_its_scene_until_its_group_is_forgotten() {
    let mut run = launch_typed(&EMPTY);
    run.world.spawn((Remember::in_group("drops"), health(1)));
    run.world.spawn((Remember::default(), health(2)));
    run.world.spawn(health(3));
    perform(&mut run, Action::go("b"));
    assert_eq!(live::count(&run.world, "Health"), 0);
    save_and_relaunch(&mut run);
    perform(&mut run, Action::go("a"));
    assert_eq!(live::count(&run.world, "Health"), 2);
    run.request(Action::Forget {
        scene: None,
        group: Some("drops".into()),
    });
    round_trip(&mut run);
    assert_eq!(
        run.world.query::<&Health>().single(&run.world).unwrap(),
        &health(2)
    );
}

#[test]
fn a_files_entity_can_be_flagged_and_unflagged_by_the_game() {
    let mut run = launch_typed(&[
        (
            "a",
            r#""dog": (components: [Health(max: 4)]), "crate": (components: [Health(max: 5)])"#,
        ),
        EMPTY[1],
    ]);
    run.world.entity_mut(entity(&run, "dog")).insert(Keep);
    run.world
        .entity_mut(entity(&run, "crate"))
        .insert((Remember::default(), health(1)));
    round_trip(&mut run);
    save_and_relaunch(&mut run);
    assert_eq!(live::count(&run.world, "Health"), 2);
    assert_eq!(shown(&run, "crate", "Health"), "Health(current: 1, max: 9)");
    perform(&mut run, Action::go("b"));
    run.world.entity_mut(entity(&run, "dog")).remove::<Keep>();
    run.frames(1);
    assert!(segue::find(&run.world, "b:dog").is_some());
    perform(&mut run, Action::Reload { transition: None });
    assert_eq!(live::count(&run.world, "Health"), 0);
}

#[test]
fn a_child_that_is_only_decoration_is_not_doubled_and_one_with_state_is_stored() {
    let mut run = launch_typed(&[
        ("a", r#""orc": (persist: Remember, components: [Player])"#),
        EMPTY[1],
    ]);
    add_systems(
        &mut run,
        Frame,
        |new: Query<Entity, Added<Player>>, mut commands: Commands| {
            new.iter()
                .for_each(|orc| _ = commands.spawn((Name::new("bar"), ChildOf(orc))));
        },
    );
    run.world.spawn((health(1), ChildOf(entity(&run, "orc"))));
    (0..3).for_each(|_| round_trip(&mut run));
    run.frames(1);
    assert_eq!(
        run.world
            .get::<Children>(entity(&run, "orc"))
            .unwrap()
            .len(),
        2
    );
    assert_eq!(live::count(&run.world, "Health"), 1);
}

#[test]
fn unsaved_fields_and_types_come_back_as_the_file_has_them() {
    let mut run = launch_typed(&[
        (
            "a",
            r#""it": (persist: Remember, components: [Guard(rounds: 1, alarm: 2), Flicker(phase: 3)])"#,
        ),
        EMPTY[1],
    ]);
    let guard = Guard {
        rounds: 7,
        alarm: 7,
        posts: vec![Post(7, 7)],
    };
    run.world
        .entity_mut(entity(&run, "it"))
        .insert((guard, Flicker { phase: 7 }));
    round_trip(&mut run);
    assert_eq!(
        shown(&run, "it", "Guard"),
        "Guard(rounds: 7, alarm: 2, posts: [(7, 0)])"
    );
    assert_eq!(shown(&run, "it", "Flicker"), "Flicker(phase: 3)");
}

#[test]
fn observers_see_only_restored_values_and_then_hear_of_it_before_the_scene_is_loaded() {
    let scene = r#""hurt": (persist: Remember, components: [Health(current: 9)]), "dead": (persist: Remember, components: [Health(current: 8)]), "well": (persist: Remember)"#;
    let mut run = launch_typed(&[("a", scene), EMPTY[1]]);
    run.world.entity_mut(entity(&run, "hurt")).insert(health(1));
    run.world.despawn(entity(&run, "dead"));
    perform(&mut run, Action::go("b"));
    run.world.init_resource::<Notes>();
    run.world.add_observer(
        |add: On<Add<Health>>, all: Query<&Health>, mut notes: ResMut<Notes>| {
            notes
                .0
                .push(all.get(add.entity).unwrap().current.to_string())
        },
    );
    run.world.add_observer(
        |event: On<Restored>, all: Query<&Name>, mut notes: ResMut<Notes>| {
            notes.0.push(all.get(event.entity).unwrap().to_string())
        },
    );
    add_systems(&mut run, Hook::Load, crate::game::note("loaded"));
    perform(&mut run, Action::go("a"));
    assert_eq!(Notes::take(&mut run), "1 hurt loaded");
}

#[test]
fn a_reference_made_in_code_binds_again_after_a_relaunch() {
    let mut run = launch_typed(&[("a", r#""post": ()"#), EMPTY[1]]);
    let dog = run.world.spawn((Remember::default(), health(1))).id();
    run.frames(1);
    let to = run
        .world
        .run_system_cached_with(|In(dog), addresses: Addresses| addresses.of(dog), dog)
        .unwrap()
        .unwrap();
    run.world.spawn((Keep, Id::new("owner"), Leash { to }));
    let leashed = |leash: Single<(Entity, &Leash)>, addresses: Addresses, all: Query<&Health>| {
        addresses
            .find(&leash.1.to, leash.0)
            .map(|dog| all.get(dog).unwrap().clone())
    };
    perform(&mut run, Action::go("b"));
    save_and_relaunch(&mut run);
    assert_eq!(run.world.run_system_cached(leashed).unwrap(), None);
    run.world.spawn((Remember::default(), health(2)));
    perform(&mut run, Action::go("a"));
    assert_eq!(
        run.world.run_system_cached(leashed).unwrap(),
        Some(health(1))
    );
}

const CAMP: [(&str, &str); 3] = [
    (
        "a",
        r#""pack": (group: "enemies"), "orc": (parent: "pack", persist: Remember), "imp": (persist: Remember, group: "enemies", components: [Health(current: 5, max: 5)]), "gem": (persist: Remember)"#,
    ),
    ("b", r#""rat": (persist: Remember, group: "enemies")"#),
    ("c", "()"),
];

#[test]
fn forget_drops_a_scene_a_group_or_that_group_in_that_scene() {
    for (which, orc, gem, rat) in [
        (r#"scene: "a""#, "Exists", "Exists", "Absent"),
        (r#"group: "enemies""#, "Exists", "Absent", "Exists"),
        (
            r#"scene: "a", group: "enemies""#,
            "Exists",
            "Absent",
            "Absent",
        ),
    ] {
        play_both(
            &CAMP,
            &format!(
                r#"
            Do(Destroy("orc")), Do(Destroy("gem")), Do(Go(scene: "b")), Settle, Do(Destroy("rat")), Do(Go(scene: "c")), Settle,
            Do(Forget({which})), Do(Go(scene: "a")), Do(Add(scene: "b")), Settle,
            Expect({orc}("orc")), Expect({gem}("gem")), Expect({rat}("b:rat"))"#
            ),
        );
    }
}

#[test]
fn forgetting_a_loaded_scene_counts_from_its_next_entry_and_spares_what_happens_later() {
    play_both(
        &CAMP,
        r#"
        Do(Destroy("orc")), Set("imp", Health(current: 1)), Do(Forget(group: "enemies")), Settle, Expect(Absent("orc")),
        Set("imp", Health(max: 7)), Do(Reload()), Settle,
        Expect(Exists("orc")), Expect(Has("imp", Health(current: 5, max: 7))),
        Do(Forget()), Settle, Expect(Times(Failed("a"), 1)),
        Do(Forget(scene: "c")), Do(Forget(scene: "nope")), Settle, Expect(Times(Failed("c"), 0)), Expect(Times(Failed("nope"), 1))"#,
    );
}

#[test]
fn a_remembered_timer_goes_on_from_where_it_was_and_acts_once() {
    play(
        &[
            (
                "a",
                r#""fuse": (persist: Remember, components: [Timer(seconds: 1, actions: [Spawn(prefab: "coin")])])"#,
            ),
            (
                "coin.prefab.ron",
                "(root: (persist: Keep, components: [Coin]))",
            ),
        ],
        r#"
        Frames(40), Do(Reload()), Frames(30), Expect(Count("Coin", 1)), Do(Reload()), Frames(90), Expect(Count("Coin", 1))"#,
    );
}

#[test]
fn a_spawned_instance_is_remembered_as_its_differences_from_the_prefab() {
    let prefab = r#"(root: (persist: Remember, components: [Health(current: 5, max: 5)]), entities: {"hat": (), "cape": ()})"#;
    play_both(
        &[EMPTY[0], EMPTY[1], ("orc.prefab.ron", prefab)],
        r#"
        Do(Spawn(prefab: "orc", position: (3, 4), id: "boss")), Do(Spawn(prefab: "orc")), Settle,
        Set("boss", Health(current: 1)), Do(Destroy("boss/hat")), Do(Go(scene: "b")), Settle, Do(Save("one")), Settle,
        Edit("orc.prefab.ron", "max: 5", "max: 50"), Edit("orc.prefab.ron", "\"cape\": ()", "\"cape\": (), \"boot\": ()"),
        Do(Go(scene: "a")), Settle, Do(Reload()), Settle,
        Expect(Has("boss", Health(current: 1, max: 50))), Expect(Exists("boss/boot")),
        Relaunch, Do(Load("one")), Settle, Do(Go(scene: "a")), Do(Spawn(prefab: "orc")), Settle,
        Expect(Count("Health", 3)), Expect(At("boss", (3, 4))), Expect(Has("boss", Health(current: 1, max: 50))),
        Expect(Absent("boss/hat")), Expect(Exists("boss/cape")), Expect(Exists("boss/boot"))"#,
    );
}

#[test]
fn an_item_is_kept_while_it_is_held_and_joins_the_scene_where_it_is_dropped() {
    let mut run = launch_typed(&[
        (
            "a",
            r#""hero": (persist: Keep), "sword": (persist: Remember, components: [Health()])"#,
        ),
        EMPTY[1],
    ]);
    let (hero, items) = (
        entity(&run, "hero"),
        [entity(&run, "sword"), run.world.spawn(health(1)).id()],
    );
    for _ in 0..2 {
        run.world.entity_mut(hero).add_children(&items);
        round_trip(&mut run);
        perform(&mut run, Action::go("b"));
        run.world.entity_mut(hero).remove::<Children>();
        run.frames(1);
        let here = Owner(entity(&run, "b:"));
        assert_eq!(
            items.map(|item| run.world.get::<Owner>(item)),
            [Some(&here); 2]
        );
    }
    for (scene, count) in [("a", 0), ("b", 1)] {
        perform(&mut run, Action::go(scene));
        assert_eq!(live::count(&run.world, "Health"), count);
    }
}
