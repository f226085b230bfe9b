//! Isolation: hidden scenes, a scene in a world of its own, and handing entities over.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use segue::components::{Walker, world_position};
use segue::prelude::*;
use segue::script::Run;
use segue::{Data, Failure, Handover, Id, Kept, Loader};

use crate::game::{entity, perform, project};

#[derive(Component, Reflect, Default)]
struct Health(u32);

#[derive(Component)]
struct Wields(#[entities] Entity);

const TOWN: &str = r#"
    "cart": (components: [Transform(position: (10, 0))]),
    "pet": (parent: "cart", persist: Remember, components: [Transform(position: (1, 2)), Health(9), Walker(), Mood(Calm)]),
    "fang": (parent: "pet", components: [Transform(position: (3, 0)), Sprite(image: "dot.png")]),
    "hero": (persist: Keep)"#;

fn two_worlds() -> (Run, World) {
    let files = [("a", TOWN), ("battle", r#""bat": (), "cart": ()"#)];
    let mut run = Run::launch(&project(&files).register::<Health>()).unwrap();
    perform(&mut run, Action::Preload("battle".into()));
    let (mut battle, request) = segue::world_apart(&run.world, "battle");
    segue::frame(&mut battle, 0.0);
    assert_eq!(request.status(), Status::Active);
    (run, battle)
}

fn ids(world: &mut World) -> Vec<String> {
    let mut ids: Vec<_> = world
        .query::<&Id>()
        .iter(world)
        .map(|id| id.0.to_string())
        .collect();
    ids.sort();
    ids
}

#[test]
fn a_hidden_scene_is_out_of_ordinary_queries_with_all_that_was_spawned_into_it() {
    let (mut run, _) = two_worlds();
    run.world.spawn(Health(1));
    perform(&mut run, Action::push("battle"));
    let healthy = |world: &mut World| world.query::<&Health>().iter(world).count();
    assert_eq!(
        (ids(&mut run.world), healthy(&mut run.world)),
        (["bat", "cart", "hero"].map(String::from).into(), 0)
    );
    perform(&mut run, Action::pop());
    assert_eq!(healthy(&mut run.world), 2);
}

#[test]
fn a_world_apart_has_its_scene_alone_and_shares_the_caches() {
    let (run, mut battle) = two_worlds();
    assert_eq!(ids(&mut battle), ["bat", "cart"]);
    assert_eq!(segue::find(&run.world, "battle:bat"), None);
    assert_eq!(battle.resource::<Loader>().scenes().held, 2);
}

#[test]
fn an_entity_goes_over_with_its_children_and_the_chosen_components_and_comes_back() {
    let (mut run, mut battle) = two_worlds();
    let [pet, fang] = ["pet", "fang"].map(|id| entity(&run, id));
    run.world.entity_mut(pet).insert(Wields(fang));
    let there = Handover::default()
        .without::<Walker>()
        .with::<Wields>()
        .at(Vec2::new(-50.0, 0.0));
    let pet = there.send(&mut run.world, pet, &mut battle).unwrap();
    assert_eq!(ids(&mut run.world), ["cart", "hero"]);
    let (fang, sent) = (segue::find(&battle, "fang").unwrap(), battle.entity(pet));
    assert_eq!(
        (
            sent.get::<Wields>().unwrap().0,
            world_position(&battle, fang)
        ),
        (fang, Vec2::new(-47.0, 0.0))
    );
    assert!(sent.contains::<Data>() && !sent.contains::<Walker>());
    segue::frame(&mut battle, 0.0);
    assert_eq!(
        segue::draw::picture(&mut battle).live.layers[0].items[0].entity,
        fang
    );

    battle.get_mut::<Health>(pet).unwrap().0 = 4;
    Handover::default()
        .send(&mut battle, pet, &mut run.world)
        .unwrap();
    perform(&mut run, Action::go("a"));
    let pet = entity(&run, "pet");
    assert_eq!(
        (
            run.world.get::<Health>(pet).unwrap().0,
            world_position(&run.world, pet).x
        ),
        (4, -50.0)
    );
}

#[test]
fn a_bare_one_keeps_its_place_in_the_world_and_a_kept_one_stays_kept() {
    let (mut run, mut battle) = two_worlds();
    let [pet, hero] = ["pet", "hero"].map(|id| {
        let entity = entity(&run, id);
        Handover::bare()
            .with::<Walker>()
            .send(&mut run.world, entity, &mut battle)
            .unwrap()
    });
    let sent = battle.entity(pet);
    assert_eq!(
        [
            sent.contains::<Walker>(),
            sent.contains::<Health>(),
            sent.contains::<Data>()
        ],
        [true, false, false]
    );
    assert_eq!(world_position(&battle, pet), Vec2::new(11.0, 2.0));
    battle.resource_mut::<Stage>().request(Action::go("a"));
    segue::frame(&mut battle, 0.0);
    assert!(battle.get_entity(pet).is_err() && battle.entity(hero).contains::<Kept>());
    assert_eq!(segue::find(&battle, "hero"), Some(hero));
}

#[test]
fn a_handover_that_cannot_be_made_loses_nothing() {
    let (mut run, mut battle) = two_worlds();
    let cart = entity(&run, "cart");
    let mut send = |to: &mut World| {
        Handover::default()
            .send(&mut run.world, cart, to)
            .unwrap_err()
    };
    assert_eq!(
        [send(&mut battle), send(&mut World::new())],
        [Failure::IdTaken("cart".into()), Failure::EmptyStage]
    );
    assert_eq!(ids(&mut run.world), ["cart", "fang", "hero", "pet"]);
}

#[test]
fn a_timer_and_a_flipbook_go_on_from_where_they_were() {
    let scene = r#""x": (components: [Timer(seconds: 0, actions: [Quit]), Flipbook(repeat: Once, fps: 999, on_end: [Quit])])"#;
    let mut run = Run::launch(&project(&[("a", scene), ("b", "()")])).unwrap();
    let (mut other, _) = segue::world_apart(&run.world, "b");
    segue::frame(&mut other, 0.0);
    let spent = entity(&run, "x");
    Handover::default()
        .send(&mut run.world, spent, &mut other)
        .unwrap();
    (0..3).for_each(|_| segue::frame(&mut other, 1.0));
    assert_eq!(
        [run.stage(), other.resource()].map(Stage::wants_to_quit),
        [true, false]
    );
}
