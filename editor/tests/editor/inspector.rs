//! The inspector's editors, the settings, and the types that a designer declares.

use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use crate::driver::Window;
use crate::project::Project;
use crate::tools::scene;

impl Window {
    fn clicks<const N: usize>(&mut self, labels: [&str; N]) {
        labels.into_iter().for_each(|label| self.click(label));
    }

    fn fill(&mut self, field: &str, text: &str) {
        self.click(field);
        self.enter(text);
    }
}

#[test]
fn a_change_to_several_entities_leaves_each_the_parts_that_it_did_not_touch() {
    let (_project, mut window) = scene(
        r#""a": (components: [Transform(position: (1, 2)), Walker(), Traveler]), "b": (components: [Walker(speed: 5)])"#,
    );
    window.press(Modifiers::COMMAND, Key::A);
    assert!(
        window.shows("position *")
            && !window.shows("rotation *")
            && !window.shows("Remove Traveler")
    );
    window.fill("Transform position x", "7");
    window.clicks(["Remove Walker", "Add component"]);
    window.enter("solid");
    assert_eq!(
        window.entry("a"),
        "(components: [Transform(position: (7, 2)), Traveler, Solid()])"
    );
    assert_eq!(
        window.entry("b"),
        "(components: [Transform(position: (7, 0)), Solid()])"
    );
    assert_eq!(window.editor().history().done(), 3);
}

#[test]
fn maps_lists_options_and_nested_types_have_editors() {
    let project = Project::with(r#"(entities: {"it": (components: [Shop()])})"#);
    project.write("schema.ron", r#"(
        components: [(name: "Shop", fields: [
            (name: "stock", type: Map(Text(Words), Named("Item"))),
            (name: "sign", type: Option(Char)),
            (name: "days", type: List(Int(1, 7))),
        ])],
        types: {"Item": Struct((name: "Item", fields: [(name: "price", doc: "In coins.", type: Int(0, 99))]))},
    )"#);
    let mut window = Window::open(&project.root);
    window.clicks([
        "Entity it",
        "Add to Shop stock",
        "Add to Shop stock",
        "Set Shop sign",
        "Add to Shop days",
        "Add to Shop days",
    ]);
    for (field, text) in [
        ("Shop stock 1 key", "rope"),
        ("Shop stock 1 price", "3"),
        ("Shop sign", "$"),
        ("Shop days 2", "5"),
    ] {
        window.fill(field, text);
    }
    window.clicks(["Remove Shop stock 2", "Move up Shop days 2"]);
    assert_eq!(
        window.entry("it"),
        r#"(components: [Shop(stock: {"rope": (price: 3)}, sign: '$', days: [5, 1])])"#
    );
    window.0.hover_at(window.middle_of("price"));
    window.until("the tooltip came", |window| window.shows("In coins."));
}

#[test]
fn a_region_is_picked_in_the_image() {
    let project = Project::sample();
    let mut window = Window::open(&project.root.join("town.scene.ron"));
    window.clicks(["Entity ground", "Pick Sprite rect in the image"]);
    let corner = window.0.get_by_label("Sheet").rect().min;
    window.drag(corner + vec2(20.0, 40.0), corner + vec2(60.0, 44.0));
    assert!(
        window.entry("ground").contains("rect: (16, 32, 48, 16)"),
        "{}",
        window.entry("ground")
    );
}

#[test]
fn an_entity_field_is_filled_by_picking_by_dragging_and_by_searching() {
    let project = Project::sample();
    let mut window = Window::open(&project.root.join("town.scene.ron"));
    window.clicks(["Entity camera", "Pick Camera follow in the scene"]);
    window.tap(window.at(-80.0, 22.0));
    assert!(
        window.entry("camera").contains(r#"follow: "house""#) && window.selection() == ["camera"]
    );
    window.drag(
        window.middle_of("Entity sign"),
        window.middle_of("Camera follow"),
    );
    assert!(window.entry("camera").contains(r#"follow: "sign""#));
    window.fill("Camera follow", "lant");
    assert!(window.entry("camera").contains(r#"follow: "hero/lantern""#));
}

#[test]
fn the_projects_settings_are_edited_in_place_and_reach_the_runtime() {
    let project = Project::sample();
    let before = project.read("project.ron");
    let mut window = Window::open(&project.root);
    window.click("Settings");
    window.fill("Project screen width", "800");
    window.fill("Project transitions 1 seconds", "2");
    window.clicks(["Project transitions 2 effect", "Dissolve", "Save"]);
    let expected = before
        .replace("(640,", "(800,")
        .replace("0.8", "2")
        .replace("Slide(Left)", "Dissolve");
    assert_eq!(
        (
            project.read("project.ron"),
            window.editor().project().screen
        ),
        (expected, (800, 360))
    );
}

#[test]
fn a_designer_declares_a_component_and_uses_it_with_no_rust() {
    let project = Project::sample();
    let exported = project.read("schema.ron");
    let mut window = Window::open(&project.root.join("cave.scene.ron"));
    window.clicks(["Types", "New component type"]);
    window.enter("Sprite");
    assert!(window.shows("Sprite exists already"));
    window.enter("Loot");
    window.fill("New field of Loot", "gold");
    window.fill("Loot.gold default", "5");
    window.fill("New field of Loot", "rarity");
    window.clicks(["Loot.rarity type", "Choice"]);
    window.fill("Loot.rarity choices", "Common, Rare");
    window.clicks(["Inspector", "Entity chest", "Add component"]);
    window.enter("loot");
    assert!(
        window
            .entry("chest")
            .contains("Loot(gold: 5, rarity: Common)"),
        "{}",
        window.entry("chest")
    );
    window.clicks(["Loot rarity", "Rare", "Types", "Rename Loot.gold"]);
    window.enter("coins");
    window.click("Save");
    assert!(
        project
            .read("cave.scene.ron")
            .contains("Loot(coins: 5, rarity: Rare)")
    );
    assert_eq!(
        (
            project.segue(&["check"]).1.contains("0 errors, 0 warnings"),
            project.read("schema.ron")
        ),
        (true, exported)
    );
    assert!(
        project
            .segue(&["set", "cave:chest", "Loot(rarity: Epic)"])
            .1
            .contains("Epic")
    );
}

#[test]
fn a_new_box_fits_the_shape_and_even_a_short_list_is_typed_into() {
    let (_project, mut window) = scene(r#""it": (components: [Shape(size: (40, 10))])"#);
    window.clicks(["Entity it", "Add component"]);
    window.enter("trigger");
    window.click("Add to Trigger on_enter");
    window.fill("Trigger on_enter 1 scene", "a");
    assert_eq!(
        window.entry("it"),
        r#"(components: [Shape(size: (40, 10)), Trigger(size: (40, 10), on_enter: [Go(scene: "a")])])"#
    );
}

#[test]
fn an_open_list_has_the_letters_and_the_first_escape() {
    let (_project, mut window) = scene(r#""it": (components: [Shape()])"#);
    window.clicks(["Entity it", "Shape figure"]);
    window.press(Modifiers::NONE, Key::X);
    assert_eq!(window.editor().history().done(), 0);
    for selected in [1, 0] {
        window.press(Modifiers::NONE, Key::Escape);
        assert_eq!(window.editor().selection().len(), selected);
    }
}

#[test]
fn uses_follow_a_declared_types_fields_and_overrides_stay_overrides() {
    let project = Project::with(
        r#"(entities: {
        "plain": (components: [Loot(gold: 0)]),
        "rich": (components: [Loot(gold: 9)]),
        "copy": (prefab: "chest", components: [Loot(gold: 0)]),
    })"#,
    );
    project.write("chest.prefab.ron", "(root: (components: [Loot(gold: 2)]))");
    project.write(
        "designer.schema.ron",
        r#"(components: [(name: "Loot", fields: [(name: "gold", type: Float, default: 0)])])"#,
    );
    let mut window = Window::open(&project.root);
    window.clicks(["Entity plain", "Types"]);
    window.fill("Loot.gold default", "5");
    window.press(Modifiers::NONE, Key::Y);
    window.fill("New field of Loot", "keys");
    window.enter("gems");
    window.fill("Loot.gems default", "1");
    window.clicks(["Delete Loot.keys", "Save"]);
    assert_eq!(
        ["plain", "rich", "copy"].map(|id| window.entry(id)),
        [
            "(components: [Loot(gold: 5, gems: 1)])",
            "(components: [Loot(gold: 9, gems: 1)])",
            r#"(prefab: "chest", components: [Loot(gold: 0)])"#
        ]
    );
    assert!(
        project
            .read("chest.prefab.ron")
            .contains("Loot(gold: 2, gems: 1)")
    );
}
