//! A game's own components, known from its schema file.

use eframe::egui::vec2;

use crate::driver::Window;
use crate::project::Project;

const SCHEMA: &str = r##"(
    components: [
        (name: "Torch", doc: "Lights the way.", fields: [
            (name: "reach", type: Within(Float, 0, 10), default: 2),
            (name: "lit", type: Bool, default: true),
            (name: "tint", type: Text(Color)),
            (name: "fuel", type: Named("Fuel")),
        ]),
    ],
    types: {"Fuel": Enum("Fuel", [(name: "Oil"), (name: "Logs", fields: [(type: Int(0, 9), default: 3)])])},
)"##;

#[test]
fn a_described_component_is_added_and_edited_with_its_own_widgets() {
    let project = Project::with(r#"(entities: {"post": ()})"#);
    let mut window = Window::open(&project.root);
    project.write("schema.ron", SCHEMA);
    let knows = |window: &Window| {
        window
            .0
            .state()
            .editor()
            .unwrap()
            .schema()
            .components
            .contains_key("Torch")
    };
    window.until("the schema was read", knows);
    window.click("Entity post");
    window.click("Add component");
    window.enter("orc");
    window.click("Torch lit");
    window.click("Torch fuel");
    window.click("Logs");
    let slider = window.middle_of("Slide Torch reach");
    window.drag(slider, slider + vec2(300.0, 0.0));
    assert!(window.shows("Pick Torch tint"));
    assert!(
        window
            .text()
            .contains("Torch(reach: 10, lit: false, fuel: Logs(3))"),
        "{}",
        window.text()
    );

    project.write("schema.ron", "(components: [(nam: 1)])");
    window.until("it was reported", |window| window.shows("Problems (1)"));
    assert!(knows(&window));
}
