//! Each scene's time, and the phases of a frame.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use segue::prelude::*;
use segue::script::Run;

use crate::game::{Notes, add_systems, entity, launch, note, perform};

/// The steps that an entity has taken, and their time.
#[derive(Component, Default, Debug, PartialEq)]
struct Stepped(u32, f32);

fn stepping(files: &[(&str, &str)], addresses: &[&str]) -> Run {
    let mut run = launch(files);
    for address in addresses {
        run.world
            .entity_mut(entity(&run, address))
            .insert(Stepped::default());
    }
    add_systems(
        &mut run,
        FixedStep,
        |clocks: Clocks, mut all: Query<(&mut Stepped, &Owner)>| {
            for (mut stepped, &owner) in &mut all {
                stepped.0 += u32::from(clocks.delta(owner) > 0.0);
                stepped.1 += clocks.delta(owner);
            }
        },
    );
    run
}

fn steps(run: &Run, address: &str) -> u32 {
    run.world.get::<Stepped>(entity(run, address)).unwrap().0
}

#[test]
fn each_scene_steps_at_its_own_rate_and_kept_entities_with_the_main_one() {
    let main =
        r#"(with: ["slow", "half"], clock: (fixed_hz: 120), entities: {"hero": (persist: Keep)})"#;
    let files = [
        ("a", main),
        ("slow", r#"(clock: (fixed_hz: 10), entities: {"x": ()})"#),
        ("half", r#"(clock: (scale: 0.5), entities: {"x": ()})"#),
    ];
    let all = ["hero", "slow:x", "half:x"];
    let mut run = stepping(&files, &all);
    run.frames(60);
    assert_eq!(all.map(|address| steps(&run, address)), [120, 10, 30]);
    let time = |address| run.world.get::<Stepped>(entity(&run, address)).unwrap().1;
    assert_eq!(
        all.map(|address| (time(address) * 100.0).round()),
        [100.0, 100.0, 50.0]
    );
}

#[test]
fn by_default_there_are_sixty_steps_and_at_most_eight_catch_up() {
    let mut run = stepping(&[("a", r#""x": ()"#)], &["x"]);
    for expected in 1..=600 {
        run.frames(1);
        assert_eq!(steps(&run, "x"), expected);
    }
    run.frame(5.0);
    run.frame(0.0);
    assert_eq!(steps(&run, "x"), 608);
    run.frame(0.025);
    let clock = run.world.get::<Clock>(entity(&run, "a:")).unwrap();
    assert_eq!(
        (steps(&run, "x"), (clock.overstep() * 10.0).round()),
        (609, 5.0)
    );
}

#[test]
fn a_paused_scene_has_no_time_and_no_steps_and_loses_none() {
    let files = [
        ("a", r#""hero": (persist: Keep), "x": ()"#),
        ("pause", "(overlay: true)"),
    ];
    let mut run = stepping(&files, &["hero", "x"]);
    add_systems(&mut run, FixedStep.of("pause"), note("pause"));
    add_systems(&mut run, FixedStep.of("a"), note("a"));
    let elapsed = |run: &Run| run.world.get::<Clock>(entity(run, "a:")).unwrap().elapsed();
    let before = elapsed(&run);
    run.request(Action::push("pause"));
    run.frames(3);
    assert_eq!(
        (steps(&run, "hero"), steps(&run, "a:x"), elapsed(&run)),
        (0, 0, before)
    );
    perform(&mut run, Action::pop());
    assert_eq!(
        (steps(&run, "hero"), Notes::take(&mut run)),
        (1, "pause pause pause a".into())
    );
}

#[test]
fn a_scale_that_a_system_sets_slows_timers_but_not_transitions() {
    let scene = r#""bomb": (components: [Timer(seconds: 0.5, actions: [Destroy(".")])])"#;
    let mut run = launch(&[("a", scene), ("b", "()")]);
    let slow = |_: Here, mut clock: OwnState<&mut Clock>| clock.get_mut().unwrap().scale = 0.1;
    add_systems(&mut run, Phase::Update.of("a"), slow);
    run.frames(60);
    run.request(Action::Go(Entry::new("b").transition("fade")));
    run.frames(15);
    assert_eq!((run.stage().cover() * 100.0).round(), 50.0);
    assert!(segue::find(&run.world, "bomb").is_some());
}

#[test]
fn a_frame_runs_its_phases_in_order() {
    let mut run = launch(&[("a", "()"), ("b", "()")]);
    let phases = [
        (Phase::Draw, "draw"),
        (Phase::Despawn, "despawn"),
        (Phase::Late, "late"),
        (Phase::Update, "update"),
    ];
    for (phase, word) in phases {
        add_systems(&mut run, Frame, note(word).in_set(phase));
        add_systems(&mut run, phase.of("b"), note(word));
        add_systems(&mut run, phase.of("a"), note("never"));
    }
    add_systems(&mut run, FixedStep, note("step"));
    add_systems(&mut run, Phase::Requests.of("b"), note("requests"));
    add_systems(&mut run, Hook::Load, note("load"));
    run.request(Action::go("b"));
    run.frame(2.0 / 60.0);
    assert_eq!(
        Notes::take(&mut run),
        "load requests step step update update late late despawn despawn draw draw"
    );
}

#[test]
fn a_deferred_despawn_comes_after_the_late_systems_and_before_the_picture() {
    let mut run = launch(&[("a", r#""x": (), "child": (parent: "x")"#)]);
    let count = |all: Own<&segue::Id>, mut notes: ResMut<Notes>| {
        notes.0.push(all.iter().count().to_string())
    };
    for phase in [Phase::Late, Phase::Despawn, Phase::Draw] {
        add_systems(&mut run, phase.of("a"), count);
    }
    run.world.init_resource::<Notes>();
    run.world.entity_mut(entity(&run, "x")).insert(DespawnLater);
    run.frames(1);
    assert_eq!(Notes::take(&mut run), "2 2 0");
}

#[test]
fn what_a_late_system_moves_is_drawn_there_in_the_same_frame() {
    let mut run = launch(&[("a", r#""camera": (components: [Camera()])"#)]);
    let shake = |mut all: Own<&mut Transform>| all.iter_mut().next().unwrap().translation.x = 7.0;
    add_systems(&mut run, Phase::Late.of("a"), shake);
    run.frames(1);
    assert_eq!(
        segue::draw::picture(&mut run.world).live.layers[0]
            .view
            .translation
            .x,
        -7.0
    );
}
