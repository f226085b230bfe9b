//! Who owns what, and what is left when a scene goes.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use segue::components::Walker;
use segue::prelude::*;

use crate::game::{entity, launch, play};

const EMPTY: (&str, &str) = ("b", "()");

#[test]
fn what_the_game_spawns_goes_with_its_scene_and_nothing_else_does() {
    let mut run = launch(&[("a", r#""chest": (), "hero": (persist: Keep)"#), EMPTY]);
    let [scene, chest, hero] = ["a:", "chest", "hero"].map(|address| entity(&run, address));
    let owned = run.world.spawn(Owner(scene)).id();
    let coin = run.world.spawn(ChildOf(chest)).id();
    let hat = run.world.spawn(ChildOf(hero)).id();
    let stranger = run.world.spawn(Unowned).id();
    run.request(Action::go("b"));
    run.settle().unwrap();
    let alive =
        [scene, owned, coin, hat, stranger].map(|entity| run.world.get_entity(entity).is_ok());
    assert_eq!(alive, [false, false, false, true, true]);
}

#[test]
fn what_a_kept_entity_picks_up_is_kept_with_it() {
    let mut run = launch(&[
        (
            "a",
            r#""sword": (), "gem": (parent: "sword"), "hero": (persist: Keep)"#,
        ),
        EMPTY,
    ]);
    let [sword, gem, hero] = ["sword", "gem", "hero"].map(|address| entity(&run, address));
    run.world.entity_mut(sword).insert(ChildOf(hero));
    run.request(Action::go("b"));
    run.settle().unwrap();
    assert_eq!(run.world.get::<Owner>(gem), run.world.get::<Owner>(hero));
}

#[test]
fn a_kept_child_keeps_its_place_when_its_parent_goes() {
    let scene = r#"
        "cart": (components: [Transform(position: (100, 0), rotation: 90)]),
        "rider": (parent: "cart", persist: Keep, components: [Transform(position: (10, 0))])"#;
    for leaving in [r#"Go(scene: "b")"#, r#"Destroy("cart")"#] {
        play(
            &[("a", scene), EMPTY],
            &format!(
                r#"Do({leaving}), Settle, Expect(Absent("cart")), Expect(At("rider", (100, 10)))"#
            ),
        );
    }
}

#[test]
fn a_destroyed_kept_entity_is_spawned_afresh() {
    let steps = r#"
        Set("hero", Health(1)), Do(Destroy("hero")), Settle, Expect(Absent("hero")),
        Do(Reload()), Settle, Expect(Has("hero", Health(5))), Expect(Exists("a:hero"))"#;
    play(
        &[("a", r#""hero": (persist: Keep, components: [Health(5)])"#)],
        steps,
    );
}

#[test]
fn a_hidden_scene_is_out_of_queries_and_what_the_game_disabled_stays_so() {
    let mut run = launch(&[
        (
            "a",
            r#""awake": (components: [Walker()]), "asleep": (components: [Walker()])"#,
        ),
        EMPTY,
    ]);
    let asleep = entity(&run, "asleep");
    run.world.entity_mut(asleep).insert(Disabled);
    let counts = [Action::push("b"), Action::pop()].map(|action| {
        run.request(action);
        run.settle().unwrap();
        run.world
            .query::<&segue::components::Walker>()
            .iter(&run.world)
            .count()
    });
    assert_eq!(counts, [0, 1]);
}

#[test]
fn observers_see_a_whole_scene_and_may_make_requests() {
    #[derive(Resource, Default)]
    struct Seen(Vec<String>);
    let mut run = launch(&[("a", r#""old": ()"#), ("b", r#""new": ()"#), ("hud", "()")]);
    run.world.init_resource::<Seen>();
    run.world.add_observer(
        |event: On<SceneEvent>,
         ids: Query<&segue::Id>,
         mut seen: ResMut<Seen>,
         mut stage: ResMut<Stage>| {
            seen.0.push(format!(
                "{} {:?}",
                *event,
                ids.iter().map(|id| &id.0).collect::<Vec<_>>()
            ));
            if (event.kind, &*event.scene) == (EventKind::Loaded, "b") {
                stage.request(Action::additive("hud"));
            }
        },
    );
    run.request(Action::go("b"));
    run.frames(1);
    let expected = [
        r#"Loading("b") ["old"]"#,
        r#"Progress("b") ["old"]"#,
        r#"Unloading("a") ["old"]"#,
        r#"Unloaded("a") []"#,
        r#"Loaded("b") ["new"]"#,
    ];
    assert_eq!(run.world.resource::<Seen>().0, expected);
    run.frames(1);
    assert_eq!(run.stage().levels()[0].scenes, ["b".into(), "hud".into()]);
}

#[test]
fn an_address_means_the_askers_own_scene() {
    let added = r#""gate": (), "lever": (components: [Timer(seconds: 0, actions: [Destroy("."), Destroy("gate")])])"#;
    let steps = r#"Do(Add(scene: "b")), Frames(3), Expect(Absent("b:lever")), Expect(Absent("b:gate")), Expect(Exists("a:gate"))"#;
    play(&[("a", r#""gate": ()"#), ("b", added)], steps);
}

#[test]
fn each_instance_reads_its_prefabs_addresses_as_its_own() {
    let prefab = r#"(entities: {"eye": (components: [Camera(follow: "body")]), "spy": (components: [Camera(follow: "body")]), "body": ()})"#;
    let scene = r#""body": (), "x": (prefab: "p"), "y": (prefab: "p", overrides: {
        "eye": (components: [Camera(zoom: 2)]), "spy": (components: [Camera(follow: "body")]),
    })"#;
    let steps = r#"Expect(Follows("x/eye", "x/body")), Expect(Follows("y/eye", "y/body")), Expect(Follows("y/spy", "body"))"#;
    play(&[("a", scene), ("p.prefab.ron", prefab)], steps);
}

#[test]
fn pop_returns_travelers_and_hands_back_state() {
    let hero = r#""hero": (persist: Keep, components: [Transform(position: (1, 2)), Traveler])"#;
    let steps = r#"
        Do(Push(scene: "b", at: "arena", state: [Foe(level: 3)])), Settle,
        Expect(At("hero", (50, 50))), Expect(Has("b:", Foe(level: 3))),
        Do(Pop(state: [Won])), Settle,
        Expect(At("hero", (1, 2))), Expect(Has("a:", Won))"#;
    play(
        &[
            ("a", hero),
            (
                "b",
                r#""arena": (components: [Transform(position: (50, 50))])"#,
            ),
        ],
        steps,
    );
}

#[test]
fn the_deepest_chain_spawns_and_unloads() {
    let link = |n| {
        format!(
            r#""{n}": (parent: "{}", components: [Transform(position: (1, 0))]),"#,
            n - 1
        )
    };
    let chain = (1..=1024).rev().map(link).collect::<String>() + r#""0": ()"#;
    play(
        &[("a", &chain), EMPTY],
        r#"Expect(At("1024", (1024, 0))), Do(Go(scene: "b")), Settle, Expect(Count("Transform", 0))"#,
    );
}

#[test]
fn a_kept_id_is_alive_once_whoever_flags_it() {
    let a = r#""hero": (persist: Keep), "torch": (parent: "hero", components: [Torch])"#;
    let b = r#""torch": (persist: Keep, components: [Torch])"#;
    play(
        &[("a", a), ("b", b)],
        r#"Do(Go(scene: "b")), Settle, Expect(Count("Torch", 1))"#,
    );
}

#[test]
fn a_living_kept_entity_gets_back_only_the_children_that_are_flagged_themselves() {
    let scene = r#""hero": (persist: Keep), "hat": (parent: "hero"), "sword": (parent: "hero", persist: Keep)"#;
    let steps = r#"
        Set("hero", Transform(position: (5, 5))), Do(Destroy("hat")), Do(Destroy("sword")), Do(Reload()), Settle,
        Expect(Absent("hat")), Expect(At("sword", (5, 5)))"#;
    play(&[("a", scene)], steps);
}

#[test]
fn a_kept_child_of_a_mirrored_or_flattened_parent_stays_sound() {
    for scale in ["(1, -1)", "(0, 0)"] {
        let place = format!("position: (3, 0), rotation: 0, scale: {scale}");
        let scene = format!(
            r#""p": (components: [Transform({place})]), "h": (parent: "p", persist: Keep)"#
        );
        play(
            &[("a", &scene), EMPTY],
            &format!(r#"Do(Go(scene: "b")), Settle, Expect(Has("h", Transform({place})))"#),
        );
    }
}

#[test]
fn a_traveler_that_carries_another_arrives_and_returns_with_it() {
    let scene = r#"
        "first": (persist: Keep), "decoy": (parent: "first", components: [Traveler]),
        "pet": (parent: "hero", components: [Traveler, Transform(position: (0, 5))]),
        "hero": (parent: "first", components: [Traveler, Walker()])"#;
    let steps = r#"
        Do(Push(scene: "b", at: "spot")), Settle, Expect(At("pet", (50, 0))),
        Do(Pop()), Settle, Expect(At("pet", (0, 5)))"#;
    play(
        &[
            ("a", scene),
            (
                "b",
                r#""spot": (components: [Transform(position: (50, 0))])"#,
            ),
        ],
        steps,
    );
}

#[test]
fn a_tree_that_joins_a_hidden_scene_hides_and_goes_with_it() {
    let mut run = launch(&[("a", "()"), EMPTY]);
    run.request(Action::Push(Entry::new("b")));
    run.settle().unwrap();
    let root = run.world.spawn_empty().id();
    let leaf = (0..2000).fold(root, |parent, _| run.world.spawn(ChildOf(parent)).id());
    let is_hidden =
        |world: &World| [root, leaf].map(|entity| world.entity(entity).contains::<Disabled>());
    run.world.entity_mut(root).insert(InScene::new("a"));
    assert_eq!(is_hidden(&run.world), [true; 2]);
    run.world.entity_mut(root).insert(InScene::new("b"));
    assert_eq!(is_hidden(&run.world), [false; 2]);
    run.request(Action::go("a"));
    run.settle().unwrap();
    assert!(run.world.get_entity(leaf).is_err());
}

#[test]
fn joining_a_scene_that_is_not_loaded_says_so() {
    let mut run = launch(&[("a", "()")]);
    let stray = run.world.spawn(InScene::new("b")).id();
    run.frames(1);
    let failure = run.events.last().unwrap().failure.as_ref().unwrap();
    assert!(
        failure
            .to_string()
            .starts_with(r#"the scene "b" is not loaded"#)
    );
    assert_eq!(run.world.get::<Owner>(stray), None);
}

#[test]
fn systems_see_once_what_was_added_or_changed_out_of_their_sight() {
    #[derive(Resource, Default)]
    struct Seen(Vec<(f32, bool)>);

    let walker = |speed| format!(r#""it": (components: [Walker(speed: {speed})])"#);
    let mut run = launch(&[("a", &walker(1)), ("c", &walker(2)), EMPTY]);
    let watch = |walkers: Query<Ref<Walker>, Changed<Walker>>, mut seen: ResMut<Seen>| {
        seen.0.extend(
            walkers
                .iter()
                .map(|walker| (walker.speed, walker.is_added())),
        );
    };
    run.world.init_resource::<Seen>();
    run.world
        .resource_mut::<Schedules>()
        .add_systems(Frame, watch.in_set(Phase::Update));
    run.frames(1);
    // Both land in one frame, so no system sees "c" before it is hidden.
    for scene in ["c", "b"] {
        run.request(Action::Push(Entry::new(scene)));
    }
    run.frames(2);
    let hidden = entity(&run, "a:it");
    run.world.get_mut::<Walker>(hidden).unwrap().speed = 3.0;
    for _ in 0..2 {
        run.request(Action::Pop {
            transition: None,
            state: Vec::new(),
        });
        run.frames(2);
    }
    assert_eq!(
        run.world.resource::<Seen>().0,
        [(1.0, true), (2.0, true), (3.0, false)]
    );
}

#[test]
fn what_observers_spawn_into_a_scene_as_it_comes_or_goes_goes_with_it() {
    #[derive(Component)]
    struct Spawned;

    let mut run = launch(&[("a", "()"), ("c", r#""it": (components: [Walker()])"#)]);
    let spawn = |commands: &mut Commands| _ = commands.spawn((Spawned, InScene::new("c")));
    run.world
        .add_observer(move |_: On<Add<Walker>>, mut commands: Commands| spawn(&mut commands));
    run.world
        .add_observer(move |_: On<Remove<Walker>>, mut commands: Commands| spawn(&mut commands));
    run.request(Action::go("c"));
    run.frames(1);
    let scene = Owner(entity(&run, "c:"));
    let mut spawned = run.world.query_filtered::<&Owner, With<Spawned>>();
    assert_eq!(Vec::from_iter(spawned.iter(&run.world)), [&scene]);
    run.request(Action::go("a"));
    run.frames(1);
    assert_eq!(spawned.iter(&run.world).count(), 0);
    run.world.spawn((Spawned, scene));
    run.frames(1);
    assert_eq!(spawned.iter(&run.world).count(), 0);
}
