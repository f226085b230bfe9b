//! Rooms that come and go with the anchors.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use segue::prelude::*;
use segue::script::Run;
use segue::{Loader, Threads, live};

use crate::game::{Notes, add_systems, entity, launch, news, perform, play, play_both, project};

/// Three rooms in a row, from -100 to 200.
const ROOMS: &str = r#"
    "w": (components: [Transform(position: (-100, 0)), Streamed(scene: "west", size: (100, 100))]),
    "m": (components: [Streamed(scene: "mid", size: (100, 100))]),
    "e": (components: [Transform(position: (100, 0)), Streamed(scene: "east", size: (100, 100))]),
    "gate": (components: [Transform(position: (-50, 50))]),"#;

const SCOUT: &str = r#""scout": (components: [Transform(position: (50, 50)), StreamAnchor(radius: 10, margin: 10)]),"#;
const HERO: &str =
    r#""hero": (persist: Keep, components: [Traveler, StreamAnchor(radius: 10, margin: 10)])"#;
const ROOM: &str =
    r#""rock": (persist: Remember, components: [Transform(position: (50, 50)), Ore(left: 3)])"#;

fn world_with<T>(more: &str, run: impl FnOnce(&[(&str, &str)]) -> T) -> T {
    let world = format!("{ROOMS}{more}");
    run(&[
        ("a", &world),
        ("west", ROOM),
        ("mid", ROOM),
        ("east", ROOM),
        ("house", HERO),
        ("pause", "(overlay: true)"),
        ("deco", "()"),
    ])
}

fn walk(more: &str, steps: &str) {
    world_with(more, |files| play_both(files, steps));
}

fn put(run: &mut Run, x: f32) {
    let scout = entity(run, "scout");
    run.world.get_mut::<Transform>(scout).unwrap().translation.x = x;
}

#[test]
fn a_room_stays_while_any_anchor_is_near() {
    walk(
        &format!(
            r#"{SCOUT} "bird": (components: [Transform(position: (-50, 500)), StreamAnchor(radius: 400, margin: 0)])"#
        ),
        r#"
        Expect(Stack([["a", "mid", "west"]])),
        Set("scout", Transform(position: (-50, 50))), Set("bird", Transform(position: (-50, 501))), Settle, Expect(Stack([["a", "west"]])),
        Set("scout", Transform(position: (210, 50))), Settle, Expect(Stack([["a", "east"]])),
        Set("scout", Transform(position: (220, 50))), Settle, Expect(Stack([["a", "east"]])),
        Set("scout", Transform(position: (215, 115))), Settle, Expect(Stack([["a"]])), Expect(Times(Unloaded("east"), 1))"#,
    );
}

#[test]
fn the_rooms_in_range_arrive_with_their_scene_however_slow_they_are() {
    for (at, room, place) in [
        ("gate", "west", "(-50, 50)"),
        ("east:rock", "east", "(150, 50)"),
    ] {
        walk(
            "",
            &format!(
                r#"
            Do(Go(scene: "house")), Settle, Delay("{room}", 20), Delay("mid", 500), Set("hero", Transform(position: (0, 900))),
            Do(Go(scene: "a", at: "{at}")), Frames(19), Expect(Stack([["house"]])), Frames(3),
            Expect(Stack([["a", "{room}"]])), Expect(At("hero", {place})), Expect(Events([Unloaded("house"), Loaded("a"), Loaded("{room}")])),
            Set("hero", Transform(position: (0, 900))), Settle, Expect(Stack([["a"]])),
            Do(Go(scene: "a", at: "east:nothing")), Settle, Expect(Status("a", Failed)),
            Do(Go(scene: "a", at: "deco:rock")), Settle, Expect(Status("a", Failed))"#
            ),
        );
    }
}

#[test]
fn the_load_hook_of_a_scene_finds_its_rooms() {
    let mut run = world_with(SCOUT, launch);
    add_systems(&mut run, Hook::Load.of("a"), |world: &mut World| {
        let rocks = live::count(world, "Ore").to_string();
        world.get_resource_or_init::<Notes>().0.push(rocks);
    });
    perform(&mut run, Action::Reload { transition: None });
    assert_eq!(Notes::take(&mut run), "1");
}

#[test]
fn the_nearest_comes_first_and_an_anchor_that_enters_a_box_is_announced() {
    let mut run = world_with(
        r#""scout": (components: [Transform(position: (900, 50)), StreamAnchor(radius: 300)])"#,
        launch,
    );
    news(&mut run);
    put(&mut run, -10.0);
    run.frames(3);
    assert_eq!(
        run.events.last().unwrap().anchor,
        Some(entity(&run, "scout"))
    );
    assert_eq!(
        news(&mut run),
        "Loading(west) Loading(mid) Loading(east) Loaded(west) Loaded(mid) Loaded(east) Entered(west)"
    );
    put(&mut run, 0.0);
    run.frames(3);
    assert_eq!(news(&mut run), "Entered(mid)");
}

#[test]
fn a_load_is_cancelled_by_walking_away_or_leaving_and_lands_under_an_overlay() {
    walk(
        SCOUT,
        r#"
        Delay("east", 10), Set("scout", Transform(position: (150, 50))), Frames(3), Expect(Status("east", Loading)),
        Set("scout", Transform(position: (50, 50))), Frames(20), Expect(Times(Cancelled("east"), 1)), Expect(Times(Loaded("east"), 0)),
        Set("scout", Transform(position: (100, 50))), Frames(3), Do(Push(scene: "pause")), Settle,
        Expect(Stack([["a", "mid", "east"], ["pause"]])), Expect(Events([Loaded("east"), Paused("east")])), Do(Pop()), Settle,
        Delay("west", 10), Set("scout", Transform(position: (0, 50))), Frames(3), Do(Go(scene: "house")), Frames(20),
        Expect(Stack([["house"]])), Expect(Times(Cancelled("west"), 1))"#,
    );
}

#[test]
fn a_broken_room_is_reported_once_and_comes_when_it_is_mended() {
    walk(
        SCOUT,
        r#"
        Edit("east.scene.ron", "left: 3", "left: "), Set("scout", Transform(position: (150, 50))), Frames(30),
        Expect(Stack([["a"]])), Expect(Times(Failed("east"), 1)),
        Edit("east.scene.ron", "left: ", "left: 4"), Settle, Expect(Has("east:rock", Ore(left: 4)))"#,
    );
}

#[test]
fn a_room_follows_its_box_and_takes_its_companions_along() {
    let world = format!("{ROOMS}{SCOUT}");
    play(
        &[
            ("a", &world),
            ("mid", r#"(with: ["deco", "hud"], entities: {"rock": ()})"#),
            ("deco", r#"(with: ["mid"], entities: {"moss": ()})"#),
            ("hud", "()"),
        ],
        r#"
        Do(Remove("hud")), Do(Add(scene: "hud")), Set("m", Transform(position: (5, 0))), Frames(2),
        Expect(At("mid:rock", (5, 0))), Expect(At("deco:moss", (5, 0))),
        Set("scout", Transform(position: (50, 900))), Settle, Expect(Stack([["a", "hud"]]))"#,
    );
}

#[test]
fn a_save_holds_the_rooms_that_were_loaded_and_they_go_on_streaming() {
    walk(
        HERO,
        r#"
        Set("hero", Transform(position: (100, 50))), Settle, Set("east:rock", Ore(left: 1)), Set("hero", Transform(position: (85, 50))), Settle,
        Do(Save("one")), Do(SaveWith(slot: "two", scene: "a", at: "west:rock")), Settle, Relaunch, Do(Load("one")), Settle,
        Expect(Stack([["a", "mid", "east"]])), Expect(Has("east:rock", Ore(left: 1))), Expect(At("east:rock", (150, 50))),
        Set("hero", Transform(position: (50, 50))), Settle, Expect(Stack([["a", "mid"]])),
        Do(Load("two")), Frames(1), Expect(Stack([["a", "west"]])), Expect(At("hero", (-50, 50)))"#,
    );
}

#[test]
fn a_camera_can_stay_inside_the_room_of_its_target() {
    let world = r#""hall": (components: [Streamed(scene: "b", size: (1000, 360))]), "cell": (components: [Transform(position: (1000, 0)), Streamed(scene: "c", size: (640, 360))]),
        "hero": (components: [Transform(position: (10, 10))]), "eye": (components: [Camera(follow: "hero", room_bounds: true)])"#;
    play(
        &[("a", world)],
        r#"
        Expect(At("eye", (320, 180))), Set("hero", Transform(position: (999, 10))), Frames(1), Expect(At("eye", (680, 180))),
        Set("hero", Transform(position: (1001, 10))), Frames(1), Expect(At("eye", (1320, 180))),
        Set("hero", Transform(position: (1001, -90))), Frames(1), Expect(At("eye", (1320, 180)))"#,
    );
}

#[test]
fn a_thousand_round_trips_double_nothing_and_store_nothing_for_what_is_untouched() {
    let room = r#""rock": (persist: Remember, components: [Transform(position: (0.1, 0.7), rotation: 200), Ore]), "horse": (persist: Keep, components: [Horse])"#;
    let world = format!("{ROOMS}{SCOUT}");
    let mut run = launch(&[("a", &world), ("mid", "()"), ("east", room)]);
    for x in [150.0, 50.0].repeat(1000) {
        put(&mut run, x);
        run.frames(1);
    }
    assert_eq!(
        ["Ore", "Horse"].map(|name| live::count(&run.world, name)),
        [0, 1]
    );
    perform(&mut run, Action::save("one"));
    let save = segue::save::Store::read(&*run.saves, "one").unwrap();
    assert!(!String::from_utf8_lossy(&save).contains("rock"));
}

/// A game whose east room is spawned a few entities in each frame, and has just begun to be.
fn half_spawned() -> World {
    let rocks: String = (0..200)
        .map(|index| format!(r#""{index}": (persist: Remember, components: [Ore]),"#))
        .collect();
    let mut segue = project(&[
        ("a", &format!("{ROOMS}{SCOUT}")),
        ("mid", "()"),
        ("east", &rocks),
        ("b", "()"),
    ]);
    (segue.threads, segue.saves) = (
        Threads::Sliced,
        std::sync::Arc::new(segue::save::Scratch::default()),
    );
    let mut world = World::new();
    segue.install(&mut world);
    world.resource_mut::<Loader>().streaming_budget = Duration::ZERO;
    world.init_resource::<Notes>();
    world.add_observer(
        |event: On<SceneEvent>, rocks: Query<&segue::Data>, mut notes: ResMut<Notes>| {
            if &*event.scene == "east" && event.kind != EventKind::Entered {
                notes.0.push(format!("{:?} {}", event.kind, rocks.count()));
            }
        },
    );
    until(&mut world, |world| segue::find(world, "scout").is_some());
    move_scout(&mut world, 150.0);
    until(&mut world, |world| live::count(world, "Ore") > 0);
    assert!(live::count(&world, "Ore") < 50);
    world
}

fn move_scout(world: &mut World, x: f32) {
    let scout = segue::find(world, "scout").unwrap();
    world.get_mut::<Transform>(scout).unwrap().translation.x = x;
}

fn until(world: &mut World, is_done: impl Fn(&World) -> bool) {
    let frames = (0..1000).find(|_| {
        segue::frame(world, 0.0);
        is_done(world)
    });
    assert!(frames.is_some());
}

fn settle(world: &mut World) -> String {
    until(world, |world| world.resource::<Stage>().is_settled());
    std::mem::take(&mut world.resource_mut::<Notes>().0).join(", ")
}

#[test]
fn a_large_room_comes_and_goes_over_several_frames() {
    let mut world = half_spawned();
    assert_eq!(settle(&mut world), "Loading 0, Loaded 200");
    move_scout(&mut world, 50.0);
    segue::frame(&mut world, 0.0);
    assert!((150..200).contains(&live::count(&world, "Ore")));
    move_scout(&mut world, 150.0);
    assert_eq!(
        settle(&mut world),
        "Unloading 200, Loading 185, Unloaded 0, Loaded 200"
    );
}

#[test]
fn no_request_meets_half_a_room() {
    let cases = [
        (
            Action::go("b"),
            "Loading 0, Loaded 200, Unloading 200, Unloaded 0",
        ),
        (Action::push("b"), "Loading 0, Loaded 200, Paused 200"),
        (Action::save("one"), "Loading 0, Loaded 200"),
    ];
    for (action, expected) in cases {
        let mut world = half_spawned();
        world.resource_mut::<Stage>().request(action);
        assert_eq!(settle(&mut world), expected);
        // None of its rocks has been taken for destroyed.
        for again in [Action::load("one"), Action::go("east")] {
            world.resource_mut::<Stage>().request(again);
            settle(&mut world);
        }
        assert!(segue::find(&world, "199").is_some());
    }
}
