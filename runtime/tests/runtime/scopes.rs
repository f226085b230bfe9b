//! Hooks, systems that are limited to a scene, and who owns what the game spawns.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use segue::Id;
use segue::components::Shape;
use segue::prelude::*;
use segue::script::Run;

use crate::game::{Notes, add_systems, entity, launch, news, note, perform};

const FILES: [(&str, &str); 4] = [
    (
        "a",
        r#"(with: ["hud"], entities: {"rock": (), "hero": (persist: Keep)})"#,
    ),
    ("hud", r#""heart": ()"#),
    ("b", r#""bat": ()"#),
    ("pause", "(overlay: true)"),
];

#[derive(Component)]
struct Spark;

#[derive(Event)]
struct Bang;

/// Notes a word with the ids of the scene that it runs for.
fn roll_call(word: &'static str) -> impl Fn(Own<&Id>, ResMut<Notes>) {
    move |ids, mut notes| {
        notes.0.push(
            format!(
                "{word}{:?}",
                ids.iter().map(|id| &*id.0).collect::<Vec<_>>()
            )
            .replace('"', ""),
        )
    }
}

fn start() -> Run {
    let mut run = launch(&FILES);
    run.world.init_resource::<Notes>();
    run
}

/// The scenes of the sparks, hidden ones too.
fn spark_owners(run: &Run) -> Vec<String> {
    let sparks = run
        .world
        .iter_entities()
        .filter(|entity| entity.contains::<Spark>());
    let name = |owner: &Owner| run.world.get::<Name>(owner.0).unwrap().to_string();
    let mut owners: Vec<_> = sparks
        .map(|spark| spark.get().map_or("none".to_owned(), name))
        .collect();
    owners.sort();
    owners
}

#[test]
fn hooks_see_their_own_scene_even_if_it_is_hidden() {
    let mut run = start();
    let hooks = [
        (Hook::Load, "load"),
        (Hook::Unload, "unload"),
        (Hook::Pause, "pause"),
        (Hook::Resume, "resume"),
    ];
    for (hook, word) in hooks {
        add_systems(&mut run, hook, roll_call(word));
    }
    let mut heard = |action| {
        perform(&mut run, action);
        Notes::take(&mut run)
    };
    assert_eq!(
        heard(Action::push("b")),
        "pause[rock] pause[heart] load[bat]"
    );
    assert_eq!(
        heard(Action::pop()),
        "unload[bat] resume[rock] resume[heart]"
    );
    heard(Action::push("b"));
    assert_eq!(
        heard(Action::Reset(Entry::new("pause"))),
        "unload[bat] unload[heart] unload[rock] load[]"
    );
}

#[test]
fn a_scene_that_lands_in_a_covered_level_is_loaded_and_then_paused() {
    let mut run = start();
    add_systems(&mut run, Hook::Load.of("b"), roll_call("load"));
    add_systems(&mut run, Hook::Pause.of("b"), roll_call("pause"));
    run.delay("b", 5);
    run.request(Action::additive("b"));
    perform(&mut run, Action::push("hud"));
    assert_eq!(Notes::take(&mut run), "load[bat] pause[bat]");
    assert_eq!(run.world.query::<&Id>().iter(&run.world).count(), 2);
}

#[test]
fn a_hidden_scene_hears_of_a_new_size_once_it_is_shown() {
    let mut run = start();
    add_systems(&mut run, Hook::Resize.of("a"), roll_call("resize"));
    perform(&mut run, Action::push("b"));
    news(&mut run);
    run.world
        .resource_mut::<Stage>()
        .resize(Vec2::new(800.0, 600.0));
    run.frames(3);
    assert_eq!(
        (news(&mut run), Notes::take(&mut run)),
        ("Resized(b)".into(), String::new())
    );
    perform(&mut run, Action::pop());
    assert_eq!(Notes::take(&mut run), "resize[rock]");
}

#[test]
fn a_scenes_systems_run_for_its_running_copy_alone() {
    let mut run = start();
    add_systems(&mut run, Phase::Update.of("hud"), roll_call("update"));
    add_systems(&mut run, Phase::Draw.of("hud"), note("draw"));
    perform(&mut run, Action::push("pause"));
    assert_eq!(Notes::take(&mut run), "draw");
    perform(&mut run, Action::additive("hud"));
    assert_eq!(Notes::take(&mut run), "update[heart] draw draw");
}

#[test]
fn state_that_a_hook_gives_a_scene_is_fresh_at_each_entry() {
    #[derive(Component)]
    struct Turns(u32);
    let mut run = start();
    add_systems(
        &mut run,
        Hook::Load.of("b"),
        |here: Here, mut commands: Commands| {
            commands.entity(here.scene()).insert(Turns(0));
        },
    );
    add_systems(
        &mut run,
        Phase::Update.of("b"),
        |mut turns: OwnState<&mut Turns>| turns.get_mut().unwrap().0 += 1,
    );
    for frames in [5, 2] {
        run.request(Action::go("b"));
        run.frames(frames);
        assert_eq!(
            run.world.get::<Turns>(entity(&run, "b:")).unwrap().0,
            frames
        );
    }
}

#[test]
fn what_is_spawned_joins_the_scene_whose_code_spawned_it_or_else_the_top_main_one() {
    let spark = |mut commands: Commands| _ = commands.spawn((Spark, Shape::default()));
    let mut run = start();
    add_systems(
        &mut run,
        Frame,
        spark.run_if(run_once).in_set(Phase::Update),
    );
    add_systems(&mut run, Phase::Update.of("hud"), spark.run_if(run_once));
    run.frames(1);
    assert_eq!(spark_owners(&run), ["a", "hud"]);
    assert_eq!(
        segue::draw::picture(&mut run.world).live.layers[0]
            .items
            .len(),
        2
    );

    run.world.spawn(Spark);
    run.world
        .add_observer(|event: On<SceneEvent>, mut commands: Commands| {
            if matches!(event.kind, EventKind::Loaded | EventKind::Unloading) {
                commands.spawn(Spark);
            }
        });
    perform(&mut run, Action::push("b"));
    assert_eq!(spark_owners(&run), ["a", "a", "b", "hud"]);
    perform(&mut run, Action::Reset(Entry::new("pause")));
    assert_eq!(spark_owners(&run), ["pause"]);
}

#[test]
fn what_is_unowned_or_older_than_the_first_scene_stays() {
    let mut run = start();
    let freed = run.world.spawn((Spark, children![Spark])).id();
    run.frames(1);
    run.world.entity_mut(freed).insert(Unowned);
    segue::tear_down(&mut run.world);
    run.world.spawn(Spark);
    perform(&mut run, Action::go("a"));
    perform(&mut run, Action::go("b"));
    assert_eq!(spark_owners(&run), ["none"; 3]);
}

#[test]
fn unowned_holds_under_a_scenes_entity_and_for_what_is_put_under_it() {
    let mut run = start();
    let rock = entity(&run, "rock");
    let free = run.world.spawn((Spark, Unowned, ChildOf(rock))).id();
    let inner = run.world.spawn(ChildOf(free)).id();
    run.world
        .entity_mut(entity(&run, "hud:heart"))
        .insert((Spark, ChildOf(inner)));
    perform(&mut run, Action::go("b"));
    assert_eq!(spark_owners(&run), ["none"; 2]);
}

#[test]
fn clearing_a_scenes_entities_leaves_the_scene() {
    let mut run = start();
    let clear = |all: Own<Entity>, mut commands: Commands| {
        all.iter()
            .for_each(|entity| commands.entity(entity).despawn())
    };
    add_systems(&mut run, Phase::Update.of("a"), clear);
    run.frames(1);
    assert_eq!(
        ["rock", "a:"].map(|address| segue::find(&run.world, address).is_some()),
        [false, true]
    );
}

#[test]
fn a_scenes_observers_go_with_it_and_resources_and_other_observers_stay() {
    #[derive(Resource)]
    struct Service;
    let hear =
        |word: &'static str| move |_: On<Bang>, mut notes: ResMut<Notes>| notes.0.push(word.into());
    let mut run = start();
    run.world.add_observer(hear("game"));
    add_systems(
        &mut run,
        Hook::Load.of("b"),
        move |mut commands: Commands| {
            commands.add_observer(hear("b"));
            commands.insert_resource(Service);
            commands.run_system_cached(|| {});
        },
    );
    for (scene, heard) in [("b", 2), ("b", 2), ("a", 1)] {
        perform(&mut run, Action::go(scene));
        run.world.trigger(Bang);
        assert_eq!(Notes::take(&mut run).split(' ').count(), heard);
    }
    assert!(run.world.contains_resource::<Service>());
}
