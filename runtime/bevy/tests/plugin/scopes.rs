//! Scenes' own systems and clocks in a Bevy app, and who owns what the game spawns there.

use bevy::prelude::*;
use segue_bevy::prelude::*;
use segue_bevy::segue::{self, Handover, Loader};

use crate::game::{FRAME, Game, pop, push};

#[derive(Component)]
struct Ledger;

#[derive(Resource, Default)]
struct Notes(Vec<&'static str>);

fn note(word: &'static str) -> impl Fn(ResMut<Notes>) {
    move |mut notes| notes.0.push(word)
}

fn notes(game: &mut Game) -> String {
    std::mem::take(&mut game.world_mut().resource_mut::<Notes>().0).join(" ")
}

#[test]
fn what_is_seen_or_heard_goes_with_its_scene_and_the_engines_own_stays() {
    let mut game = Game::with(&[("a", "()")], default(), |app| {
        app.add_systems(Startup, |mut commands: Commands| {
            _ = commands.spawn(Sprite::default())
        })
        .add_systems(Hook::Load.of("a"), |mut commands: Commands| {
            _ = commands.spawn(Ledger)
        });
    });
    let world = game.world_mut();
    let spawned = [
        world.spawn(Sprite::default()).id(),
        world.spawn(Node::default()).id(),
        world.spawn(segue::components::Sound::default()).id(),
        world.spawn((Sprite::default(), Unowned)).id(),
        world.spawn(Camera2d).id(),
        world.spawn(Gamepad::default()).id(),
    ];
    assert_eq!(game.count::<Ledger>(), 1);
    game.perform(Action::go("b"));
    assert_eq!(
        spawned.map(|entity| game.world().get_entity(entity).is_ok()),
        [false, false, false, true, true, true]
    );
    assert_eq!((game.count::<Sprite>(), game.count::<Ledger>()), (2, 0));
}

#[test]
fn a_scenes_steps_come_before_update_and_its_phases_after() {
    let mut game = Game::with(&[("a", "(clock: (fixed_hz: 128))")], default(), |app| {
        app.init_resource::<Notes>()
            .add_systems(FixedUpdate, note("bevy"))
            .add_systems(FixedStep.of("a"), note("step"))
            .add_systems(Update, note("update"))
            .add_systems(Phase::Late.of("a"), note("late"))
            .add_systems(Hook::Resize.of("a"), note("resize"));
    });
    notes(&mut game);
    game.world_mut()
        .spawn((Window::default(), bevy::window::PrimaryWindow));
    game.frames(1);
    assert_eq!(notes(&mut game), "resize bevy bevy step step update late");
}

#[test]
fn the_games_scene_lends_bevy_its_rate_and_its_limit_while_it_is_there() {
    let mut game = Game::with(
        &[("a", "(clock: (fixed_hz: 640, max_steps: 3))")],
        default(),
        |app| {
            app.init_resource::<Notes>()
                .add_systems(FixedUpdate, note("step"));
        },
    );
    let next_frame = |game: &mut Game| {
        notes(game);
        game.frames(1);
        notes(game)
    };
    assert_eq!(next_frame(&mut game), "step step step");
    game.perform(push("b"));
    assert_eq!(next_frame(&mut game), "step");
    game.perform(pop());
    assert_eq!(next_frame(&mut game), "step step step");
}

#[test]
fn the_rest_of_a_long_step_is_not_made_up_for_in_short_ones() {
    let mut game = Game::with(&[("a", "(clock: (fixed_hz: 1))")], default(), |app| {
        app.init_resource::<Notes>()
            .add_systems(FixedUpdate, note("step"));
    });
    game.perform(Action::Preload("b".into()));
    game.until(|game| game.world().resource::<Time<Fixed>>().overstep() == 40 * FRAME);
    notes(&mut game);
    game.perform(Action::go("b"));
    assert_eq!(notes(&mut game), "step");
}

#[test]
fn its_scale_slows_bevys_time_but_not_the_scenes_beside_it() {
    let mut game = Game::new(&[("a", r#"(with: ["b"], clock: (scale: 0.25))"#)]);
    game.world_mut()
        .resource_mut::<Time<Virtual>>()
        .set_relative_speed(2.0);
    let elapsed = |game: &Game| ["a:", "b:"].map(|scene| game.get::<Clock>(scene).elapsed());
    let before = elapsed(&game);
    game.frames(64);
    assert_eq!(
        [0, 1].map(|scene| elapsed(&game)[scene] - before[scene]),
        [0.5, 2.0]
    );
    assert_eq!(game.world().resource::<Time>().delta(), FRAME / 2);
    game.perform(Action::go("b"));
    assert_eq!(game.world().resource::<Time>().delta(), FRAME * 2);
}

#[test]
fn an_image_over_the_budget_leaves_bevy_too() {
    #[derive(Component, Default, Reflect)]
    #[reflect(Component, Default)]
    struct Portrait(Handle<Image>);
    let mut game = Game::new(&[("a", r#""x": (components: [Portrait("dot.png")])"#)]);
    let image = game.get::<Portrait>("x").0.id();
    game.perform(Action::go("b"));
    game.frames(5);
    assert!(game.world().resource::<Assets<Image>>().contains(image));
    assert_eq!(game.world().resource::<Loader>().assets().bytes, 4 * 4 * 4);
    game.world_mut().resource_mut::<Loader>().budget = 63;
    game.until(|game| !game.world().resource::<Assets<Image>>().contains(image));
}

#[test]
fn a_flipbook_turns_bevys_sprite() {
    let mut game = Game::new(&[(
        "a",
        r#""x": (components: [Sprite(image: "dot.png"), Flipbook(frames: 2, fps: 16)])"#,
    )]);
    let left = |game: &Game| game.get::<Sprite>("x").rect.unwrap().min.x;
    assert_eq!(left(&game), 0.0);
    game.frames(4);
    assert_eq!(left(&game), 2.0);

    let book = game.get::<segue::components::Flipbook>("x").clone();
    let own = Sprite::from_image(game.get::<Sprite>("x").image.clone());
    let own = game.world_mut().spawn((own, book)).id();
    game.frames(4);
    assert_eq!(
        game.world().get::<Sprite>(own).unwrap().rect,
        Some(Rect::new(2.0, 0.0, 4.0, 4.0))
    );
}

#[test]
fn a_scene_built_in_rust_plays_apart_and_an_entity_comes_back_with_its_looks_once() {
    let plugin =
        SeguePlugin::default().scene("arena", Blueprint::default().entity(Piece::new("bat")));
    let mut game = Game::with(
        &[("a", r#""x": (components: [Sprite(), Shape(), Text()])"#)],
        plugin,
        |_| {},
    );
    game.perform(Action::Preload("arena".into()));
    let (mut arena, _) = segue::world_apart(game.world(), "arena");
    segue::frame(&mut arena, 0.0);
    assert!(segue::find(&arena, "bat").is_some());
    let here = game.entity("x");
    let there = Handover::default()
        .send(game.world_mut(), here, &mut arena)
        .unwrap();
    assert_eq!(game.count::<Mesh2d>(), 0);
    Handover::default()
        .send(&mut arena, there, game.world_mut())
        .unwrap();
    game.frames(1);
    assert_eq!(
        (
            game.get::<Children>("x").len(),
            game.count::<Sprite>(),
            game.count::<Mesh2d>()
        ),
        (2, 1, 1)
    );
}

#[test]
fn tearing_down_gives_the_game_its_time_back() {
    let mut game = Game::new(&[("a", r#""x": (persist: Keep, components: [Sprite()])"#)]);
    game.perform(push("pause"));
    segue::tear_down(game.world_mut());
    assert_eq!(game.count::<Sprite>(), 0);
    game.frames(1);
    assert_eq!(game.world().resource::<Time>().delta(), FRAME);
}
