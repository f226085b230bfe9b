//! Throws random requests at the stage, and checks what must hold whatever they are.

use std::collections::BTreeMap;

use fastrand::Rng;
use segue::prelude::*;
use segue::script::Run;
use segue::{Handle, Scene};

use crate::game::launch;

const FILES: [(&str, &str); 5] = [
    (
        "a",
        r#""hero": (persist: Keep), "lamp": (parent: "hero"), "rock": ()"#,
    ),
    (
        "b",
        r#"(with: ["hud"], transition: "fade", entities: {"cart": (), "hero": (parent: "cart", persist: Keep)})"#,
    ),
    ("hud", r#"(with: ["b"], entities: {"heart": ()})"#),
    ("pause", "(overlay: true)"),
    ("broken", "(entities: "),
];

fn action(random: &mut Rng) -> Action {
    let scene = segue::SceneName::from(random.choice(FILES).unwrap().0);
    let transition = random
        .choice([None, None, Some("fade"), Some("slide"), Some("unknown")])
        .unwrap()
        .map(Into::into);
    let hold = random.u8(..6) == 0;
    let entry = Entry {
        scene: scene.clone(),
        transition: transition.clone(),
        hold,
        ..Entry::default()
    };
    match random.u8(..12) {
        0..2 => Action::Go(entry),
        2..4 => Action::Push(entry),
        4..6 => Action::Pop {
            transition,
            state: Vec::new(),
        },
        6..8 => Action::Add {
            scene,
            offset: Default::default(),
            hold,
        },
        8 => Action::Remove(scene),
        9 => Action::Reset(entry),
        10 => Action::Reload { transition },
        _ => Action::Destroy("hero".into()),
    }
}

/// The world has the scenes that the stack lists, each with one more `Loaded` than `Unloaded`.
fn assert_consistent(run: &Run) {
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

    let mut balance = BTreeMap::<_, i32>::new();
    listed
        .iter()
        .for_each(|(scene, ..)| *balance.entry(*scene).or_default() -= 1);
    for event in &run.events {
        *balance.entry(&event.scene).or_default() += i32::from(event.kind == EventKind::Loaded)
            - i32::from(event.kind == EventKind::Unloaded);
    }
    assert!(balance.values().all(|&count| count == 0), "{balance:?}");
    assert!(
        run.world
            .iter_entities()
            .filter(|entity| entity.get::<segue::Id>().is_some_and(|id| &*id.0 == "hero"))
            .count()
            <= 1
    );
}

#[test]
fn every_request_ends_the_cover_never_jumps_and_nothing_leaks() {
    let owned = |run: &Run| {
        run.world
            .iter_entities()
            .filter(|entity| entity.contains::<Owner>() || entity.contains::<Scene>())
            .count()
    };
    for seed in 0..60 {
        let (mut random, mut run) = (Rng::with_seed(seed), launch(&FILES));
        let at_launch = owned(&run);
        let mut requests = Vec::<Handle>::new();
        for _ in 0..200 {
            match (
                random.u8(..10),
                random.choice(requests.iter().rev().take(3)),
            ) {
                (0, Some(recent)) => recent.cancel(),
                (1, Some(recent)) => recent.allow(),
                (2..5, _) => requests.push(run.request(action(&mut random))),
                _ => {
                    let (seconds, cover) = (
                        random.choice([0.0, 0.02, 0.1, 0.3, 2.0]).unwrap(),
                        run.stage().cover(),
                    );
                    run.frame(seconds);
                    assert!(
                        (run.stage().cover() - cover).abs() <= 2.0 * seconds + 1e-4,
                        "seed {seed}"
                    );
                    assert_consistent(&run);
                }
            }
        }
        requests.iter().for_each(Handle::allow);
        run.settle().unwrap();
        assert!(
            requests.iter().all(Handle::is_finished) && run.stage().curtain().is_none(),
            "seed {seed}"
        );
        run.request(Action::Reset(Entry::new("a")));
        run.settle().unwrap();
        assert_eq!(owned(&run), at_launch, "seed {seed}");
    }
}
