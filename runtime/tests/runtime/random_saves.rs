//! A game that is saved at a random moment, and loaded elsewhere, goes on just as the one that was not.

use bevy_ecs::prelude::*;
use fastrand::Rng;
use segue::prelude::*;
use segue::save::Store;
use segue::script::Run;
use segue::{Id, Scene, live};

use crate::game::{assert_same, census, perform, project};
use crate::typed::{Health, Purse, typed};

const SEEDS: u64 = 300;
const MAINS: [&str; 3] = ["a", "b", "c"];

/// All but the fixtures are kept or remembered, since a save holds nothing else.
fn game() -> Segue {
    let scene = |name: &str, more: &str| {
        format!(
            r#"
        "fixture": (components: [Transform(position: (40, 0))]), {more}
        "{name}-chest": (persist: Remember, group: "loot", components: [Transform(position: (8, 8)), Chest(gold: 5), Note(a: 1, b: (x: 1, y: 2))]),
        "{name}-lid": (parent: "{name}-chest", components: [Barrel(hp: 1)]),
        "{name}-pet": (parent: "fixture", prefab: "pet")"#
        )
    };
    let hero = r#""hero": (prefab: "pet", persist: Keep),"#;
    let room = r#""room-fixture": (components: [Transform(position: (100, 0)), Streamed(scene: "room", size: (50, 50))]), "hero": (persist: Keep),"#;
    typed(project(&[
        ("a", &scene("a", hero)),
        ("b", &scene("b", hero)),
        ("c", &scene("c", room)),
        ("hud", &scene("hud", "")),
        (
            "room",
            &scene("room", r#""horse": (persist: Keep, components: [Horse]),"#),
        ),
        (
            "pet.prefab.ron",
            r#"(root: (persist: Remember, components: [Traveler, Health(max: 4), Leash(to: "tag")]), entities: {"tag": (components: [Transform(position: (0, 2))])})"#,
        ),
    ]))
}

/// One of the top level's or the kept entities, in an order that two runs share, with its address.
fn pick(run: &mut Run, rng: &mut Rng, with_fixtures: bool) -> Option<(Entity, Address)> {
    let all = |entities: Query<(Entity, &Id)>, addresses: Addresses| {
        Vec::from_iter(
            entities
                .iter()
                .filter_map(|(entity, _)| Some((entity, addresses.of(entity)?))),
        )
    };
    let mut all = run.world.run_system_cached(all).unwrap();
    all.retain(|(_, address)| with_fixtures || !address.id.ends_with("fixture"));
    all.sort_by_key(|(_, address)| address.to_string());
    rng.choice(all)
}

fn act(run: &mut Run, rng: &mut Rng, step: usize) -> Option<String> {
    let number = rng.u32(..200);
    let (entity, address) = pick(run, rng, false)?;
    // No scene is on stage twice, where an address would not tell its copies apart.
    let is_free = |scene: &str| {
        run.stage()
            .levels()
            .iter()
            .all(|level| level.scenes.iter().all(|other| **other != *scene))
    };
    let entry = rng
        .choice(MAINS)
        .filter(|scene| is_free(scene))
        .map(|scene| Entry {
            at: rng.bool().then(|| "fixture".into()),
            carry: rng.bool().then(|| address.clone()).into_iter().collect(),
            ..Entry::new(scene)
        });
    let action = match rng.u8(..16) {
        0 | 1 => Action::Go(entry?),
        2 => Action::Push(entry?),
        3 => Action::pop(),
        4 if is_free("hud") => Action::Add {
            scene: "hud".into(),
            offset: (0.0, number as f32).into(),
            hold: false,
        },
        4 => Action::Remove("hud".into()),
        5 => Action::Destroy(address),
        6 => Action::spawn("pet", (number as f32, 0.0).into()),
        7 => Action::Forget {
            scene: Some(rng.choice(MAINS).filter(|scene| is_free(scene))?.into()),
            group: rng.bool().then(|| "loot".into()),
        },
        8 => {
            let mut new = run.world.spawn((
                Id::new(&format!("made-{step}")),
                Health {
                    current: number,
                    max: 1,
                },
                bevy_transform::components::Transform::IDENTITY,
            ));
            _ = if rng.bool() {
                new.insert(Keep)
            } else {
                new.insert(Remember::default())
            };
            return Some(format!("spawn made-{step}"));
        }
        9 | 10 => {
            let (parent, name) = pick(run, rng, true)?;
            let is_above = std::iter::successors(Some(parent), |&child| {
                Some(run.world.get::<ChildOf>(child)?.parent())
            })
            .any(|above| above == entity);
            let is_fixture_of_a_kept_one = name.id.ends_with("fixture")
                && run
                    .world
                    .get::<Scene>(run.world.get::<Owner>(entity)?.0)?
                    .name()
                    .is_none();
            if !is_above && !is_fixture_of_a_kept_one {
                run.world.entity_mut(entity).insert(ChildOf(parent));
            }
            return Some(format!("put {address} under {name}"));
        }
        11 => {
            let name = rng.choice(["Note", "Health", "Chest", "Traveler"])?;
            live::remove(&mut run.world, entity, name);
            run.world.resource_mut::<Purse>().coins = number;
            return Some(format!("take {name} off {address}"));
        }
        _ => {
            let components = [
                "Transform(position: (#, 5))",
                "Health(current: #)",
                "Note(b: (x: #))",
                "Chest(loot: [Potion(#)])",
                "Mark(#)",
                "StreamAnchor(radius: #, margin: 20)",
            ];
            let component = rng.choice(components)?.replace('#', &number.to_string());
            live::merge(&mut run.world, entity, &component.parse().unwrap()).unwrap();
            return Some(format!("set {component} on {address}"));
        }
    };
    run.request(action.clone());
    Some(format!("{action:?}"))
}

fn play(run: &mut Run, rng: &mut Rng, step: usize) -> String {
    let deed = act(run, rng, step).unwrap_or_default();
    run.settle().unwrap();
    deed + "\n"
}

fn description(run: &Run) -> Vec<String> {
    let mut lines = census(&run.world);
    lines.push(format!("{:?}", run.world.resource::<Purse>()));
    lines
}

#[test]
fn a_loaded_game_goes_on_as_the_saved_one_does() {
    let game = game();
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let [mut first, mut second] = [(); 2].map(|()| Run::launch(&game).unwrap());
        let mut story = format!("seed {seed}\n");
        let moment = rng.usize(..60);
        (0..moment).for_each(|step| story += &play(&mut first, &mut rng, step));
        perform(&mut first, Action::save("one"));
        let save = first.saves.read("one").unwrap();
        story += &String::from_utf8_lossy(&save);
        second.saves.write("one", &save).unwrap();
        assert_eq!(
            perform(&mut second, Action::load("one")).failure(),
            None,
            "{story}"
        );

        for step in moment..moment + 25 {
            assert_same(&description(&first), &description(&second), &story);
            play(&mut second, &mut rng.clone(), step);
            story += &play(&mut first, &mut rng, step);
        }
        let tour = [Action::pop(), Action::pop()]
            .into_iter()
            .chain(["a", "b", "c", "hud", "room"].map(Action::go));
        for action in tour {
            story += &format!("{action:?}\n");
            for run in [&mut first, &mut second] {
                perform(run, action.clone());
                assert_eq!(
                    run.events
                        .iter()
                        .find(|event| event.kind == EventKind::Skipped),
                    None,
                    "{story}"
                );
            }
            assert_same(&description(&first), &description(&second), &story);
        }
    }
}
