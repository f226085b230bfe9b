//! The hierarchy panel.

use eframe::egui::{Key, Modifiers, vec2};

use crate::driver::Window;
use crate::tools::scene;

const TREE: &str = r#"
    "arm": (components: [Transform(position: (10, 0), rotation: 90, scale: (2, 2), z: 1)]),
    "ring": (components: [Transform(position: (10, 20)), Shape()]),
    // Shiny.
    "gem": (parent: "ring", components: [Sprite()]),
    "hat": (),"#;

fn rows(window: &Window) -> String {
    let view = window.editor().view();
    String::from_iter(view.all().map(|key| {
        format!(
            "{}{} ",
            ">".repeat(view.lineage(key).count() - 1),
            view[key].label()
        )
    }))
}

#[test]
fn dropping_on_a_row_reparents_and_keeps_the_place_in_the_world() {
    let (_project, mut window) = scene(TREE);
    window.drag(
        window.middle_of("Entity ring"),
        window.middle_of("Entity arm"),
    );
    assert_eq!(rows(&window), "arm >ring >>gem hat ");
    assert!(
        window
            .entry("ring")
            .contains("Transform(position: (10, 0), rotation: -90, scale: (0.5, 0.5), z: -1)"),
        "{}",
        window.entry("ring")
    );
    window.drag(
        window.middle_of("Entity ring"),
        window.middle_of("Entity hat") + vec2(0.0, 100.0),
    );
    assert_eq!(rows(&window), "arm hat ring >gem ");
    assert_eq!(
        window.entry("ring"),
        "(components: [Transform(position: (10, 20)), Shape()])"
    );
}

#[test]
fn dropping_between_rows_reorders_the_file_with_children_and_comments() {
    let (_project, mut window) = scene(TREE);
    window.drag(
        window.middle_of("Entity ring"),
        window.middle_of("Entity arm") - vec2(0.0, 8.0),
    );
    assert_eq!(rows(&window), "ring >gem arm hat ");
    assert!(
        window.text().find("// Shiny.\n    \"gem\"").unwrap()
            < window.text().find("\"arm\"").unwrap()
    );
    window.drag(
        window.middle_of("Entity ring"),
        window.middle_of("Entity gem"),
    );
    assert!(window.shows("an entity cannot go under itself"));
}

#[test]
fn f2_renames_and_escape_leaves_the_name() {
    let (_project, mut window) = scene(TREE);
    window.click("Entity hat");
    window.press(Modifiers::NONE, Key::F2);
    window.enter("Top hat");
    window.press(Modifiers::NONE, Key::F2);
    window.send(eframe::egui::Event::Text("x".into()));
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.entry("hat"), r#"(name: "Top hat")"#);
}

#[test]
fn a_search_finds_components_and_shows_the_way_there() {
    let (_project, mut window) = scene(TREE);
    window.press(Modifiers::COMMAND, Key::F);
    window.enter("SPRI");
    assert_eq!(
        ["gem", "ring", "hat"].map(|name| window.shows(&format!("Entity {name}"))),
        [true, true, false]
    );
    assert_eq!(window.selection(), ["gem"]);
}

#[test]
fn shift_selects_a_range_the_arrows_walk_and_a_group_is_one_key() {
    let (_project, mut window) = scene(TREE);
    window.click("Entity arm");
    window.press(Modifiers::NONE, Key::ArrowDown);
    window.holding(Modifiers::SHIFT, |window| {
        window.tap(window.middle_of("Entity hat"))
    });
    assert_eq!(window.selection(), ["ring", "gem", "hat"]);
    window.press(Modifiers::COMMAND, Key::G);
    assert_eq!(rows(&window), "arm group >ring >>gem >hat ");
    assert_eq!(
        window
            .editor()
            .view()
            .get("gem")
            .unwrap()
            .transform()
            .translation
            .to_array(),
        [10.0, 20.0]
    );
}

#[test]
fn what_is_hidden_or_locked_is_not_picked_and_the_file_does_not_change() {
    let (_project, mut window) = scene(TREE);
    for (button, undo, drawn) in [
        ("Hide ring", "Show ring", 0),
        ("Lock ring", "Unlock ring", 1),
    ] {
        window.0.hover_at(window.middle_of("Entity ring"));
        window.0.run_steps(2);
        window.tap(window.middle_of(button));
        window.tap(window.at(10.0, 24.0));
        assert_eq!(
            (
                window.selection().len(),
                window.editor().view().sheets().len()
            ),
            (0, drawn)
        );
        window.tap(window.middle_of(undo));
    }
    window.tap(window.at(10.0, 24.0));
    assert_eq!(
        (window.selection(), window.editor().unsaved_files().count()),
        (vec!["gem"], 0)
    );
}

#[test]
fn only_the_rows_in_sight_are_laid_out_and_a_selection_is_scrolled_to() {
    let many = String::from_iter((0..20_000).map(|number| {
        format!(
            "\"n{number}\": (components: [Transform(position: ({}, 0))]),\n",
            (19_999 - number) * 50
        )
    }));
    let (_project, mut window) = scene(&many);
    assert!(window.shows("Entity n0") && !window.shows("Entity n19999"));
    window.tap(window.at(0.0, 0.0));
    window.0.run_steps(3);
    assert!(window.shows("Entity n19999") && !window.shows("Entity n0"));
}
