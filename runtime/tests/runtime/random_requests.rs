//! Throws random requests, delays, failures, cancellations and frame lengths at the stage, and
//! checks what must hold whatever they are.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;
use bevy_ecs::system::SystemIdMarker;
use bevy_math::Vec2;
use fastrand::Rng;
use segue::prelude::*;
use segue::script::Run;
use segue::{Activity, Handle, Loader, Scene};

use crate::game::{add_systems, launch, perform};

const FILES: [(&str, &str); 7] = [
    (
        "a",
        r#""hero": (persist: Keep, components: [Sound(file: "beep.wav")]), "lamp": (parent: "hero"), "rock": ()"#,
    ),
    (
        "b",
        r#"(with: ["hud"], transition: "fade", entities: {"cart": (), "hero": (parent: "cart", persist: Keep)})"#,
    ),
    (
        "hud",
        r#"(with: ["b"], preload: ["a"], entities: {"heart": (components: [Sprite(image: "dot.png")])})"#,
    ),
    ("pause", r#"(overlay: true, needs: ["font.ttf"])"#),
    ("wait", r#"(entities: {"bar": (components: [LoadBar])})"#),
    ("broken", "(entities: "),
    (
        "coin.prefab.ron",
        r#"(entities: {"glint": (components: [Sprite(image: "dot.png")])})"#,
    ),
];
const SCENES: [&str; 6] = ["a", "b", "hud", "pause", "wait", "broken"];
const FAULTY: [&str; 8] = [
    "a", "b", "hud", "pause", "wait", "coin", "dot.png", "font.ttf",
];

fn action(random: &mut Rng) -> Action {
    let scene = segue::SceneName::from(random.choice(SCENES).unwrap());
    let transitions = [
        None,
        None,
        Some("fade"),
        Some("wipe"),
        Some("slide"),
        Some("unknown"),
    ];
    let transition = random.choice(transitions).unwrap().map(Into::into);
    let hold = random.u8(..6) == 0;
    let entry = Entry {
        scene: scene.clone(),
        transition: transition.clone(),
        loading: random
            .choice(SCENES)
            .filter(|_| random.bool())
            .map(Into::into),
        hold,
        ..Entry::default()
    };
    match random.u8(..14) {
        0..2 => Action::Go(entry),
        2..4 => Action::Push(entry),
        4..6 => Action::Pop {
            transition,
            state: Vec::new(),
        },
        6..8 => Action::Add {
            scene,
            offset: Vec2::ZERO,
            hold,
        },
        8 => Action::Remove(scene),
        9 => Action::Reset(entry),
        10 => Action::Reload { transition },
        11 => Action::Preload(scene),
        12 => Action::spawn("coin", Vec2::ZERO),
        _ => Action::Destroy("hero".into()),
    }
}

/// A game that spawns as it goes, and makes a request from a hook.
fn busy_game() -> Run {
    let mut run = launch(&FILES);
    let spawn = |mut commands: Commands| _ = commands.spawn(children![Name::new("spark")]);
    for hook in [Hook::Load, Hook::Unload, Hook::Pause, Hook::Resume] {
        add_systems(&mut run, hook, spawn);
    }
    add_systems(&mut run, Phase::Update.of("hud"), spawn);
    add_systems(
        &mut run,
        Hook::Load.of("pause"),
        |mut stage: ResMut<Stage>| {
            stage.request(Action::additive("hud"));
        },
    );
    run
}

/// The world has the scenes that the stack lists.
fn assert_as_listed(run: &Run) {
    let levels = run.stage().levels().iter().enumerate();
    let mut listed: Vec<_> = levels
        .flat_map(|(index, level)| {
            level
                .scenes
                .iter()
                .map(move |scene| (scene, index, level.activity))
        })
        .collect();
    let scenes = run
        .world
        .iter_entities()
        .filter_map(|entity| entity.get::<Scene>());
    let mut live: Vec<_> = scenes
        .filter_map(|scene| Some((scene.name()?, scene.level(), scene.activity())))
        .collect();
    for list in [&mut listed, &mut live] {
        list.sort_by_key(|&(scene, level, _)| (level, scene));
    }
    assert_eq!(live, listed);
    let screen = run.stage().loading_screen();
    assert!(screen.is_none_or(|request| !request.is_finished()));
}

/// Each entity has a living owner, and is as hidden as that. The hero is never doubled.
fn assert_owned(run: &Run) {
    for entity in game_entities(run).filter(|entity| !entity.contains::<Scene>()) {
        let scene = run
            .world
            .get::<Scene>(entity.get::<Owner>().unwrap().0)
            .unwrap();
        let is_disabled = entity.contains::<bevy_ecs::entity_disabling::Disabled>();
        assert_eq!(is_disabled, scene.activity() == Activity::Hidden);
    }
    let ids = game_entities(run).filter_map(|entity| entity.get::<segue::Id>());
    assert!(ids.filter(|id| &*id.0 == "hero").count() <= 1);
}

fn game_entities(run: &Run) -> impl Iterator<Item = EntityRef<'_>> {
    let is_machinery = |entity: &EntityRef| {
        entity.contains::<IsResource>()
            || entity.contains::<SystemIdMarker>()
            || entity.contains::<Observer>()
    };
    run.world
        .iter_entities()
        .filter(move |entity| !is_machinery(entity))
}

/// Each copy of a scene that came went through its life in order, and has gone.
fn assert_whole_lives(run: &Run) {
    use EventKind::*;
    let (mut lives, mut leaving) = (BTreeMap::<_, Vec<_>>::new(), None);
    for event in &run.events {
        if event.kind == Unloaded {
            assert_eq!(leaving.take(), Some(&event.scene));
        } else if let Some(owner) = event.owner {
            lives.entry(owner.0).or_default().push(event.kind);
            assert_eq!(leaving, None);
            leaving = (event.kind == Unloading).then_some(&event.scene);
        }
    }
    assert_eq!(leaving, None);
    for life in lives.values() {
        let [Loaded, between @ .., Unloading] = &life[..] else {
            panic!("{life:?}")
        };
        assert!(
            between
                .iter()
                .zip([Paused, Resumed].iter().cycle())
                .all(|(a, b)| a == b),
            "{life:?}"
        );
    }
    let count = |kind| run.events.iter().filter(|event| event.kind == kind).count();
    assert_eq!(count(TransitionStarted), count(TransitionEnded));
}

fn frame(run: &mut Run, seconds: f32, requests: &[Handle]) {
    let fractions = || {
        requests
            .iter()
            .map(|request| request.progress().fraction())
            .collect::<Vec<_>>()
    };
    let (cover, before) = (run.stage().cover(), fractions());
    run.frame(seconds);
    // Every transition here takes a second, and so half of one to cover the screen.
    assert!((run.stage().cover() - cover).abs() <= 2.0 * seconds + 1e-4);
    assert!(
        before
            .iter()
            .zip(fractions())
            .all(|(&before, now)| before <= now)
    );
    assert_as_listed(run);
    assert_owned(run);
    segue::draw::picture(&mut run.world);
}

fn play(mut random: Rng) {
    let mut run = busy_game();
    run.world.resource_mut::<Loader>().budget = random.choice([0, 100_000_000]).unwrap();
    let census = |run: &mut Run| {
        perform(run, Action::Reset(Entry::new("a")));
        let loader = run.world.resource::<Loader>();
        (
            game_entities(run).count(),
            loader.assets().held,
            loader.scenes().held,
        )
    };
    let at_first = census(&mut run);
    let mut requests = Vec::<Handle>::new();
    for _ in 0..250 {
        match (
            random.u8(..24),
            random.choice(requests.iter().rev().take(3)),
        ) {
            (0, Some(recent)) => recent.cancel(),
            (1..3, Some(recent)) => recent.allow(),
            (3..5, _) => run.delay(random.choice(FAULTY).unwrap(), random.u32(..6)),
            (5, _) => run.fail(random.choice(FAULTY).unwrap(), random.u8(..3) == 0),
            (6..11, _) => requests.push(run.request(action(&mut random))),
            _ => frame(
                &mut run,
                random.choice([0.0, 0.02, 0.1, 0.3, 2.0]).unwrap(),
                &requests,
            ),
        }
    }
    requests.iter().for_each(Handle::allow);
    run.settle().unwrap();
    assert!(requests.iter().all(Handle::is_finished) && run.stage().curtain().is_none());
    FAULTY.iter().for_each(|name| run.fail(name, false));
    assert_eq!(census(&mut run), at_first);
    segue::tear_down(&mut run.world);
    run.frames(1);
    assert_whole_lives(&run);
}

#[test]
fn every_request_ends_the_cover_never_jumps_and_nothing_leaks() {
    for seed in 0..300 {
        let played = std::panic::catch_unwind(|| play(Rng::with_seed(seed)));
        assert!(played.is_ok(), "with the seed {seed}");
    }
}
