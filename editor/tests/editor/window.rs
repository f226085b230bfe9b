//! Editing and playing in the real window.

use bevy_ecs::prelude::*;
use eframe::egui::{Event, Key, Modifiers, Pos2, vec2};
use segue::components::Sprite;

use crate::driver::Window;
use crate::project::Project;

#[test]
fn a_door_is_authored_played_saved_and_loaded_by_a_game() {
    let project = Project::sample();
    let before = project.read("town.scene.ron");
    let mut window = Window::open(&project.root);
    window.click("Scene town");
    window.click("Search files");
    window.enter("door");
    window.drag(window.middle_of("Image door.png"), window.at(40.0, -20.0));
    for label in ["Add component", "Trigger", "Add to Trigger on_enter"] {
        window.click(label);
    }
    for (field, choice) in [
        ("scene", "cave"),
        ("at", "entrance"),
        ("transition", "fade"),
    ] {
        window.click(&format!("Trigger on_enter 1 {field}"));
        window.click(&format!("Choose {choice}"));
    }

    window.click("Play");
    window.until("the town arrived", |window| {
        window.stack() == r#"[["town", "hud"]]"#
    });
    window.0.step();
    assert_eq!(window.ground(), [0x4e, 0x8f, 0x58, 255]);
    window.0.key_down(Key::ArrowRight);
    window.until("the fade was half way", |window| window.cover() > 0.5);
    assert!((0x20..0x70).contains(&window.ground()[1]) && window.stack().contains("town"));
    window.until("the cave was uncovered", |window| {
        window.stack() == r#"[["cave", "hud"]]"# && window.cover() == 0.0
    });
    window.0.run_steps(2);
    assert_eq!(window.ground(), [0x2e, 0x2b, 0x4a, 255]);
    assert!(window.shows("Loaded(\"cave\")"));
    assert_eq!(
        project.read("town.scene.ron"),
        before,
        "playing saves nothing"
    );

    window.click("Save");
    let saved = project.read("town.scene.ron");
    assert!(saved.starts_with(before.trim_end_matches("    },\n)\n")));
    assert!(saved.contains(
        r#"Trigger(size: (24, 22), on_enter: [Go(scene: "cave", at: "entrance", transition: "fade")]),"#
    ));
    let mut game = segue::Segue::open(&project.root).unwrap();
    game.project.start = Some("town".into());
    let mut run = segue::script::Run::launch(&game).unwrap();
    let mut sprites = run.world.query::<(Entity, &Name, &Sprite)>();
    let (door, ..) = sprites
        .iter(&run.world)
        .find(|(_, name, sprite)| name.as_str() == "door" && &*sprite.image == "door.png")
        .unwrap();
    assert_eq!(
        segue::components::world_position(&run.world, door).to_array(),
        [40.0, -20.0]
    );
}

#[test]
fn the_preview_adds_unloads_pushes_and_steps() {
    let project = Project::sample();
    let mut window = Window::open(&project.root);
    window.click("Play");
    window.until("the menu arrived", |window| {
        window.stack() == r#"[["menu"]]"#
    });
    for (label, stack) in [
        ("Add", r#"[["menu", "cave", "hud"]]"#),
        ("Unload cave", r#"[["menu", "hud"]]"#),
        ("Push", r#"[["menu", "hud"], ["cave", "hud"]]"#),
        ("Pop", r#"[["menu", "hud"]]"#),
    ] {
        window.click(label);
        window.until(stack, |window| window.stack() == stack);
        window.0.step();
    }
    window.click("Game picture");
    window.until("a click on the game's button was followed", |window| {
        window.stack().contains("town")
    });
    window.click("Pause");
    let frame = window.0.state().preview().unwrap().frame();
    window.click("Step one frame");
    assert_eq!(window.0.state().preview().unwrap().frame(), frame + 1);
    window.click("Stop");
    assert!(window.0.state().preview().is_none());
}

#[test]
fn dragging_moves_escape_cancels_and_delete_is_undone() {
    let project = Project::sample();
    let mut window = Window::open(&project.root.join("town.scene.ron"));
    let before = window.text();
    let house = window.middle_of("Scene canvas") + vec2(-160.0, -44.0);
    window.pull(house, house + vec2(40.0, 0.0));
    assert_ne!(window.text(), before);
    window.press(Modifiers::NONE, Key::Escape);
    window.button(house + vec2(40.0, 0.0), false);
    assert_eq!(
        (window.text(), window.editor().history().next_undo()),
        (before.clone(), None)
    );

    window.drag(house, house + vec2(40.0, 20.0));
    assert_eq!(window.text(), before.replace("(-80, 22)", "(-60, 12)"));
    window.press(Modifiers::NONE, Key::Delete);
    assert!(!window.shows("Entity house"));
    (0..2).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.text(), before);
}

#[test]
fn looking_changes_nothing_and_typing_is_one_step() {
    let text = r#"(entities: {
        "odd": (components: [
            Transform(position: (0.10000001, 1e-7), z: 0x10), Walker(speed: "fast"), Camera(bounds: Some((1, 2, 3, 4))),
            Loot(gold: 18446744073709551615, luck: 1.0, bag: (open: true), items: [Key]), Flag,
        ]),
    })"#;
    let project = Project::with(text);
    let mut window = Window::open(&project.root);
    window.click("Entity odd");
    for field in ["Transform position x", "Loot gold", "Entity name"] {
        window.click(field);
        window.press(Modifiers::NONE, Key::Enter);
    }
    assert_eq!(window.text(), text);
    window.click("Loot luck");
    window.enter("12,5");
    window.click("Entity persist");
    window.click("Keep");
    assert_eq!(
        window.text(),
        text.replace("1.0,", "12.5,")
            .replace("(comp", "(persist: Keep, comp")
    );
    (0..2).for_each(|_| window.click("Undo"));
    assert_eq!(window.text(), text);
}

#[test]
fn outside_changes_arrive_and_a_problem_leads_to_its_entity() {
    let project = Project::with("()");
    let mut window = Window::open(&project.root);
    project.write(
        "next",
        r#"(entities: {"well": (), "gate": (components: [Sprite(image: "gone.png")])})"#,
    );
    std::fs::rename(project.root.join("next"), project.root.join("a.scene.ron")).unwrap();
    window.until("the change was noticed", |window| {
        window.shows("Entity gate") && window.shows("Problems (1)")
    });
    window.click("Problems (1)");
    window.click("Error a.scene.ron:1:61: no image is named \"gone.png\"");
    assert_eq!(window.selection(), ["gate"]);
}

#[test]
fn projects_and_scenes_are_made_and_opened_and_unsaved_work_is_asked_about() {
    let (folder, other) = (tempfile::tempdir().unwrap(), Project::with("()"));
    let mut window = Window::open(folder.path());
    window.click("New project…");
    window.enter(folder.path().join("game").to_str().unwrap());
    window.press(Modifiers::COMMAND, Key::N);
    window.enter("meadow");
    assert!(window.shows("meadow.scene.ron exists already"));
    window.enter("levels/attic");
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.enter("levels/loft.scene.ron");
    for label in ["Add entity", "Text"] {
        window.click(label);
    }
    window.press(Modifiers::COMMAND, Key::O);
    window.enter(other.root.to_str().unwrap());
    window.click("Save changes");
    assert_eq!(window.editor().folder().root(), other.root);
    assert!(
        std::fs::read_to_string(folder.path().join("game/levels/loft.scene.ron"))
            .unwrap()
            .contains("Text(text: \"Text\")")
    );
}

#[test]
fn typing_that_means_nothing_is_refused_with_a_reason_and_leaves_no_part_behind() {
    let text = r#"(entities: {"it": (components: [Text(text: "a"), Loot(items: [Key])])})"#;
    let project = Project::with(text);
    let mut window = Window::open(&project.root);
    window.click("Entity it");
    let cases = [
        ("Transform z", "2,500", "could be 2500 or 2.500"),
        ("Text color", "#00ff00zz", "is not a colour"),
        ("Loot items", "[Gem] [", "expected the end of the text"),
    ];
    for (field, typed, reason) in cases {
        window.click(field);
        window.enter(typed);
        assert!(window.shows(reason), "{reason}");
        assert_eq!(window.text(), text);
    }
    window.click("Text text");
    window.press(Modifiers::SHIFT, Key::Enter);
    window.0.event(Event::Text("b".into()));
    window.0.run_steps(2);
    assert_eq!(window.text(), text.replace("\"a\"", "\"a\\nb\""));
    assert!(!window.shows("expected the end"));
}

#[test]
fn an_instance_is_overridden_and_reverted() {
    let project = Project::sample();
    // So that `Health` is data of no known type.
    std::fs::remove_file(project.root.join("schema.ron")).unwrap();
    let mut window = Window::open(&project.root.join("town.scene.ron"));
    let before = window.text();
    window.click("Entity hero");
    window.click("Health current");
    window.enter("12.5");
    assert!(window.text().contains("Health(current: 12.5)"));
    for label in [
        "Revert Health current to the prefab's",
        "Remove Walker",
        "Unfold hero",
        "Entity lantern",
        "Delete",
        "Entity hero",
    ] {
        window.click(label);
    }
    assert!(window.text().contains("remove: [\"Walker\"]") && !window.shows("Entity lantern"));
    window.click("Restore Walker");
    window.click("Restore lantern");
    assert_eq!(window.text(), before);
}

#[test]
fn the_view_pans_and_zooms_about_the_pointer() {
    let project = Project::with(r#"(entities: {"dot": (components: [Shape(size: (2, 2))])})"#);
    let mut window = Window::open(&project.root);
    let middle = window.middle_of("Scene canvas");
    window.0.key_down(Key::Space);
    window.drag(middle + vec2(100.0, 100.0), middle + vec2(200.0, 100.0));
    window.0.hover_at(middle);
    window.0.event(Event::Zoom(2.0));
    window.0.step();
    let selections = [0.0, 100.0, 200.0].map(|east| {
        window.tap(middle + vec2(east, 0.0));
        window.editor().selection().len()
    });
    assert_eq!(selections, [0, 0, 1]);
}

#[test]
fn random_clicks_drags_and_keys_leave_every_document_readable() {
    let keys = [
        Key::Delete,
        Key::Escape,
        Key::Enter,
        Key::Tab,
        Key::F,
        Key::D,
        Key::G,
        Key::W,
        Key::E,
        Key::R,
        Key::Q,
        Key::H,
        Key::A,
        Key::F2,
        Key::ArrowUp,
        Key::F6,
        Key::F7,
        Key::F8,
        Key::Z,
        Key::Y,
    ];
    for seed in 0..2 {
        let project = Project::sample();
        let (mut random, mut window) = (
            fastrand::Rng::with_seed(seed),
            Window::open(&project.root.join("town.scene.ron")),
        );
        for _ in 0..300 {
            // Below the menu bar, whose dialogs would write outside the test's folder.
            let mut place = || Pos2::new(random.f32() * 1280.0, 120.0 + random.f32() * 600.0);
            let (from, to) = (place(), place());
            match random.u8(..10) {
                0..6 => window.drag(from, from),
                6..8 => window.drag(from, to),
                8 => {
                    // Ctrl with these would leave the project, or start its game.
                    let key = random.choice(keys).unwrap();
                    let modifiers = random
                        .choice([Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND])
                        .filter(|_| ![Key::Q, Key::R].contains(&key));
                    window.press(modifiers.unwrap_or_default(), key)
                }
                _ => window.0.event(Event::Text(
                    random.choice(["-1e30", "0", "\"(", "é"]).unwrap().into(),
                )),
            }
            assert_eq!(window.editor().failure(), None, "seed {seed}");
        }
    }
}

#[test]
fn a_held_request_waits_in_the_preview_until_it_is_allowed() {
    let project = Project::with(
        r#"(entities: {"x": (components: [Timer(seconds: 0, actions: [Go(scene: "b", loading: "wait", hold: true)])])})"#,
    );
    project.write("b.scene.ron", "()");
    project.write("wait.scene.ron", "()");
    let mut window = Window::open(&project.root);
    window.click("Play");
    window.until("the loading screen came", |window| {
        window.shows("loading screen")
    });
    window.click("Allow b");
    window.until("it was entered", |window| window.stack() == r#"[["b"]]"#);
}

#[test]
fn a_sound_can_be_dropped_in_and_the_clock_is_a_setting() {
    let project = Project::sample();
    let mut window = Window::open(&project.root);
    window.click("Set Scene clock fixed_hz");
    window.click("Search files");
    window.enter("wav");
    window.drag(
        window.middle_of("Sound chime.wav"),
        window.middle_of("Scene canvas"),
    );
    let text = window.text();
    assert!(
        text.contains("clock: (fixed_hz: 60),") && text.contains(r#"Sound(file: "chime.wav")"#),
        "{text}"
    );
}

#[test]
fn an_edit_reaches_the_preview_even_while_it_is_paused_and_so_does_its_undo() {
    let project = Project::sample();
    let mut window = Window::open(&project.root.join("town.scene.ron"));
    window.click("Play");
    window.until("the town arrived", |window| window.stack().contains("town"));
    window.click("Pause");
    let house_is_at = |x: f32| {
        move |window: &Window| {
            let world = window.0.state().preview().unwrap().world();
            segue::components::world_position(world, segue::find(world, "house").unwrap()).x == x
        }
    };
    let house = window.middle_of("Scene canvas") + vec2(-160.0, -44.0);
    window.drag(house, house + vec2(40.0, 0.0));
    window.until("the house moved", house_is_at(-60.0));
    window.until("that was logged", |window| window.shows("Reloaded"));
    window.press(Modifiers::COMMAND, Key::Z);
    window.until("the house moved back", house_is_at(-80.0));
}
