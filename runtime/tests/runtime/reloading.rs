//! Edits that reach a running game.

use bevy_ecs::prelude::*;
use segue::prelude::*;

use crate::game::{complaints, entity, launch_typed, news, perform, play, play_both, shown};

const FILES: [(&str, &str); 5] = [
    (
        "a",
        r#"(state: [Score(points: 1), Foe(level: 1)], entities: {
        "hero": (prefab: "hero", persist: Keep),
        "chest": (persist: Remember, components: [Transform(position: (1, 1)), Chest(open: false, gold: 5), Barrel(hp: 1)]),
        "lid": (parent: "chest", components: [Transform(position: (0, 8))]),
        "orc": (components: [Stats(speed: 1, resist: (fire: 1, ice: 1))]),
    })"#,
    ),
    ("b", "()"),
    ("hud", "()"),
    (
        "hero.prefab.ron",
        r#"(root: (components: [Health(current: 9, max: 9)]), entities: {"lamp": ()})"#,
    ),
    ("project.ron", r#"(start: "a", transitions: {})"#),
];

#[test]
fn only_the_edited_fields_change_and_the_entities_stay_the_same() {
    let mut run = launch_typed(&FILES);
    let orc = entity(&run, "orc");
    segue::live::merge(
        &mut run.world,
        orc,
        &"Stats(speed: 7, resist: (fire: 7, ice: 7))"
            .parse()
            .unwrap(),
    )
    .unwrap();
    run.world.entity_mut(orc).insert(Unsaved);
    news(&mut run);
    run.edit("a.scene.ron", "ice: 1", "ice: 2").unwrap();
    run.frames(1);
    assert_eq!(
        (entity(&run, "orc"), news(&mut run).as_str()),
        (orc, "Reloaded(a)")
    );
    assert_eq!(
        shown(&run, "orc", "Stats"),
        "Stats(speed: 7, resist: (fire: 7, ice: 2), tags: [])"
    );
    assert!(run.world.get::<Unsaved>(orc).is_some());
}

#[test]
fn what_the_game_has_destroyed_removed_or_spawned_stays_so() {
    play_both(
        &FILES,
        r#"
        Do(Destroy("orc")), Do(Spawn(prefab: "hero", id: "twin", position: (4, 4))), Set("a:", Score(points: 50)), Set("lid", Looted), Settle,
        Edit("a.scene.ron", "speed: 1", "speed: 2"), Edit("a.scene.ron", "Foe(level: 1)", "Foe(level: 2), Won"),
        Edit("a.scene.ron", "\"lid\":", "\"club\": (parent: \"orc\"), \"gem\": (parent: \"chest\"), \"lid\":"), Edit("a.scene.ron", ", Barrel(hp: 1)", ", Coin"), Frames(1),
        Expect(Absent("orc")), Expect(Absent("club")), Expect(At("gem", (1, 1))), Expect(At("twin", (4, 4))), Expect(Has("lid", Looted)),
        Expect(Lacks("chest", "Barrel")), Expect(Has("chest", Coin)),
        Expect(Has("a:", Score(points: 50))), Expect(Has("a:", Foe(level: 2))), Expect(Has("a:", Won))"#,
    );
}

#[test]
fn an_edit_is_not_mistaken_for_something_to_remember() {
    play_both(
        &FILES,
        r#"
        Set("chest", Chest(open: true)), Edit("a.scene.ron", "gold: 5", "gold: 6"), Frames(1), Do(Go(scene: "b")), Settle,
        Edit("a.scene.ron", "gold: 6", "gold: 7"), Do(Go(scene: "a")), Settle, Expect(Has("chest", Chest(open: true, gold: 7)))"#,
    );
}

#[test]
fn kept_carried_spawned_and_hidden_entities_are_reached_too() {
    play_both(
        &FILES,
        r#"
        Set("hero", Health(current: 1)), Do(Go(scene: "b", carry: ["orc"])), Settle, Do(Spawn(prefab: "hero", id: "twin", position: (4, 4))), Settle,
        Do(Push(scene: "hud")), Settle,
        Edit("hero.prefab.ron", "max: 9)", "max: 20), Transform(position: (9, 9))"), Edit("hero.prefab.ron", "\"lamp\"", "\"hat\""), Edit("a.scene.ron", "speed: 1", "speed: 2"), Frames(1),
        Expect(Has("hero", Health(current: 1, max: 20))), Expect(Absent("hero/lamp")), Expect(At("hero/hat", (9, 9))),
        Expect(Has("b:twin", Health(max: 20))), Expect(At("b:twin/hat", (4, 4))), Expect(Has("b:orc", Stats(speed: 2))), Expect(Hidden("b")),
        Do(Pop()), Do(Go(scene: "hud")), Settle, Expect(Exists("hero/hat")), Expect(Count("Health", 1))"#,
    );
}

#[test]
fn what_a_hidden_scene_gains_is_hidden_with_it() {
    let mut run = launch_typed(&FILES);
    perform(&mut run, Action::push("b"));
    run.edit(
        "a.scene.ron",
        "\"orc\":",
        "\"new\": (components: [Coin]), \"orc\":",
    )
    .unwrap();
    for (action, seen) in [(Action::Emit(String::new()), 0), (Action::pop(), 1)] {
        perform(&mut run, action);
        assert_eq!(
            run.world
                .query::<&crate::typed::Coin>()
                .iter(&run.world)
                .count(),
            seen
        );
    }
}

#[test]
fn a_scene_that_was_loaded_before_the_edit_catches_up_on_arrival() {
    play_both(
        &FILES,
        r#"
        Do(Go(scene: "b")), Settle, Do(Go(scene: "a", hold: true)), Settle, Edit("a.scene.ron", "gold: 5", "gold: 6"), Frames(5),
        Allow("a"), Frames(1), Expect(Has("chest", Chest(gold: 6)))"#,
    );
}

#[test]
fn a_broken_file_is_reported_once_and_cannot_be_entered_until_it_is_mended() {
    let mut run = launch_typed(&FILES);
    perform(&mut run, Action::spawn("hero", Default::default()));
    run.edit("hero.prefab.ron", "max: 9", "max: many").unwrap();
    run.frames(5);
    run.edit("b.scene.ron", "()", "( )").unwrap();
    run.frames(5);
    let failures = complaints(&mut run, EventKind::Failed);
    assert!(
        matches!(&failures[..], [only] if only.starts_with("hero.prefab.ron:1:")),
        "{failures:?}"
    );
    assert_eq!(perform(&mut run, Action::go("a")).status(), Status::Failed);
    run.edit("hero.prefab.ron", "many", "3").unwrap();
    run.frames(1);
    assert_eq!(shown(&run, "hero", "Health"), "Health(current: 9, max: 3)");
}

#[test]
fn the_settings_of_a_scene_and_of_the_project_follow() {
    play(
        &FILES,
        r#"
        Edit("a.scene.ron", "state:", "with: [\"hud\"], state:"), Settle, Expect(Stack([["a", "hud"]])),
        Edit("project.ron", "{}", "{\"slow\": (effect: Fade, seconds: 2)}"), Frames(1),
        Do(Push(scene: "b", transition: "slow")), Frames(30), Expect(Cover(0.5)), Settle, Expect(Hidden("a")),
        Edit("b.scene.ron", "()", "(overlay: true)"), Frames(2), Expect(Shown("a")), Expect(Paused("a"))"#,
    );
}

#[test]
fn an_edit_needs_exactly_one_match() {
    let mut run = launch_typed(&FILES);
    assert_eq!(
        run.edit("a.scene.ron", "persist", "").unwrap_err(),
        r#"a.scene.ron has 2 matches of "persist", where one is needed"#
    );
    assert!(
        run.edit("z.scene.ron", "(", "")
            .unwrap_err()
            .contains("cannot be read")
    );
}

#[cfg(feature = "hot-reload")]
mod from_disk {
    use std::path::Path;
    use std::time::{Duration, Instant};

    use super::*;

    fn until(world: &mut World, what: &str, holds: impl Fn(&mut World) -> bool) {
        let start = Instant::now();
        while !holds(world) {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "{what} never came"
            );
            std::thread::sleep(Duration::from_millis(5));
            segue::frame(world, 0.0);
        }
    }

    fn write_scene(path: &Path, hp: u32) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(
            path,
            format!(
                r#"(entities: {{"it": (components: [Barrel(hp: {hp}), Sprite(image: "it.png")])}})"#
            ),
        )
        .unwrap();
    }

    fn write_image(path: &Path, side: u32) {
        image::RgbaImage::new(side, side).save(path).unwrap();
    }

    #[test]
    fn scenes_and_images_are_reloaded_however_they_are_saved() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        std::fs::write(path("project.ron"), r#"(start: "levels/a")"#).unwrap();
        write_scene(&path("levels/a.scene.ron"), 1);
        write_image(&path("it.png"), 1);
        let mut world = World::new();
        Segue::watch(folder.path()).unwrap().install(&mut world);
        let has_hp = |hp: u32| {
            move |world: &mut World| {
                let barrel = segue::find(world, "it")
                    .and_then(|it| segue::live::component(world, it, "Barrel"));
                barrel.is_some_and(|barrel| barrel.to_string() == format!("Barrel(hp: {hp})"))
            }
        };
        until(&mut world, "the scene", has_hp(1));
        let it = segue::find(&world, "it");

        write_scene(&path("levels/a.scene.ron"), 22);
        until(&mut world, "a save in place", has_hp(22));
        write_scene(&path("draft"), 333);
        std::fs::rename(path("draft"), path("levels/a.scene.ron")).unwrap();
        until(&mut world, "a save by rename", has_hp(333));
        std::fs::remove_dir_all(path("levels")).unwrap();
        until(&mut world, "the complaint", |world| {
            world
                .resource::<Messages<SceneEvent>>()
                .iter_current_update_messages()
                .any(|event| event.kind == EventKind::Failed)
        });
        write_scene(&path("levels/a.scene.ron"), 4444);
        until(&mut world, "a new folder", has_hp(4444));
        assert_eq!(segue::find(&world, "it"), it);

        write_image(&path("it.png"), 40);
        until(&mut world, "the image", |world| {
            let side = world
                .resource_mut::<segue::Loader>()
                .asset("it.png")
                .and_then(|image| image.extent());
            side.expect("the old one stays meanwhile").x == 40.0
        });
    }
}
