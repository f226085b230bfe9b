//! Bevy's clocks and run conditions follow the stage.

use avian2d::prelude::*;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use segue_bevy::prelude::*;

use crate::game::{FRAME, Game, pop, push};

#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Collider::circle(1.0))]
struct Ball;

fn falling() -> Game {
    let scene =
        r#""ball": (components: [Transform(position: (5, 100)), RigidBody(Dynamic), Ball])"#;
    let floor =
        r#""floor": (components: [Transform(position: (5, 100)), RigidBody(Static), Ball])"#;
    Game::with(&[("a", scene), ("b", floor)], default(), |app| {
        app.add_plugins(PhysicsPlugins::default());
    })
}

fn place(game: &Game) -> Vec3 {
    game.get::<Transform>("a:ball").translation
}

/// Where the ball is after each of the next frames.
fn track(game: &mut Game, frames: usize) -> Vec<Vec3> {
    let next = |_| {
        game.frames(1);
        place(game)
    };
    (0..frames).map(next).collect()
}

/// Runs until the scene above is ready, then lets it in: how long a load takes is up to a thread.
fn interrupt(game: &mut Game, scene: &str) {
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    let request = game.request(Action::Push(Entry {
        hold: true,
        ..Entry::new(scene)
    }));
    game.until(|_| request.status() == Status::Ready);
    game.world_mut().resource_mut::<Time<Virtual>>().unpause();
    request.allow();
}

#[test]
fn a_body_stops_under_an_overlay_is_gone_under_a_scene_and_falls_on_as_if_nothing_had_happened() {
    let undisturbed = track(&mut falling(), 30);
    assert!(undisturbed[29].y < 99.0);

    let mut game = falling();
    assert_eq!(track(&mut game, 10), undisturbed[..10]);
    interrupt(&mut game, "pause");
    assert_eq!(track(&mut game, 20), [undisturbed[9]; 20]);
    assert_eq!(game.count::<Ball>(), 1);
    game.request(pop());
    assert_eq!(track(&mut game, 10), undisturbed[10..20]);

    interrupt(&mut game, "b");
    assert_eq!(track(&mut game, 20), [undisturbed[19]; 20]);
    let seen = game
        .world_mut()
        .query::<(&RigidBody, &Name)>()
        .iter(game.world())
        .map(|(_, name)| name.to_string())
        .collect::<Vec<_>>();
    assert_eq!(seen, ["floor"]);
    game.request(pop());
    assert_eq!(track(&mut game, 10), undisturbed[20..]);
}

#[test]
fn an_overlay_runs_on_real_time_and_the_game_on_its_own() {
    let timer =
        r#"entities: {"timer": (components: [Timer(seconds: 0.15, actions: [Destroy(".")])])}"#;
    let mut game = Game::new(&[
        ("a", &format!("({timer})")),
        ("pause", &format!("(overlay: true, {timer})")),
    ]);
    let is_there =
        |game: &Game, address: &str| segue_bevy::segue::find(game.world(), address).is_some();
    game.world_mut()
        .resource_mut::<Time<Virtual>>()
        .set_relative_speed(0.0);
    game.perform(push("pause"));
    game.frames(12);
    assert_eq!(
        [is_there(&game, "a:timer"), is_there(&game, "pause:timer")],
        [true, false]
    );

    game.perform(pop());
    game.world_mut()
        .resource_mut::<Time<Virtual>>()
        .set_relative_speed(0.5);
    game.frames(12);
    assert!(is_there(&game, "a:timer"));
    game.frames(12);
    assert!(!is_there(&game, "a:timer"));
}

#[test]
fn a_pause_of_the_games_own_outlasts_an_overlay() {
    let mut game = Game::new(&[("a", "()")]);
    let clock = |game: &Game| {
        let time = game.world().resource::<Time<Virtual>>();
        (time.is_paused(), time.delta())
    };
    game.perform(push("pause"));
    assert_eq!(clock(&game), (true, default()));
    game.perform(Action::Reset(Entry::new("a")));
    assert_eq!(clock(&game), (false, FRAME));

    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.perform(push("pause"));
    game.perform(pop());
    assert_eq!(clock(&game), (true, default()));
}

#[test]
fn the_game_cannot_unpause_under_an_overlay_but_is_heeded_afterwards() {
    let mut game = Game::new(&[("a", "()")]);
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.perform(push("pause"));
    game.world_mut().resource_mut::<Time<Virtual>>().unpause();
    game.frames(1);
    assert_eq!(game.world().resource::<Time>().delta(), default());
    game.perform(pop());
    assert_eq!(game.world().resource::<Time>().delta(), FRAME);
}

#[test]
fn messages_from_under_an_overlay_do_not_wait_for_the_game() {
    let mut game = Game::new(&[("a", "()")]);
    game.perform(push("pause"));
    game.perform(Action::Emit("click".into()));
    let waiting = |game: &Game| game.world().resource::<Messages<Emitted>>().len();
    assert_eq!(waiting(&game), 1);
    game.frames(2);
    assert_eq!(waiting(&game), 0);
}

#[test]
fn run_conditions_say_who_runs_and_who_has_input() {
    let mut game = Game::new(&[("a", r#"(with: ["b"])"#)]);
    let answers = |game: &mut Game| {
        let world = game.world_mut();
        [
            world.run_system_once(in_scene("a")),
            world.run_system_once(in_scene("b")),
            world.run_system_once(scene_has_input("a")),
            world.run_system_once(scene_has_input("pause")),
            world.run_system_once(game_is_running),
            world.run_system_once(game_has_input),
        ]
        .map(Result::unwrap)
    };
    assert_eq!(answers(&mut game), [true, true, true, false, true, true]);
    game.request(Action::Push(Entry::new("pause").transition("fade")));
    game.frames(1);
    assert_eq!(answers(&mut game), [true, true, false, false, true, false]);
    game.settle();
    assert_eq!(
        answers(&mut game),
        [false, false, false, true, false, false]
    );
}
