//! The scene view's tools, used with the mouse and the keys.

use eframe::egui::{Key, Modifiers, vec2};

use crate::driver::Window;
use crate::project::Project;

/// A window at 100% on a scene with these entities.
pub fn scene(entities: &str) -> (Project, Window) {
    let project = Project::with(&format!("(entities: {{\n{entities}\n}})"));
    project.write("project.ron", r#"(start: "a", screen: (560, 300))"#);
    let window = Window::open(&project.root);
    (project, window)
}

const BOXES: &str = r#"
    "a": (components: [Transform(position: (-100, 0)), Shape(size: (20, 20))]),
    "b": (components: [Transform(position: (-50, 40)), Shape(size: (40, 40))]),
    "c": (components: [Transform(position: (100, -30)), Shape(size: (20, 20))]),"#;

fn positions(window: &Window) -> Vec<[f32; 2]> {
    let view = window.editor().view();
    view.all()
        .map(|key| view[key].transform().translation.to_array())
        .collect()
}

#[test]
fn a_box_selects_what_it_encloses_and_shift_adds() {
    let (_project, mut window) = scene(BOXES);
    window.drag(window.at(-150.0, 100.0), window.at(-40.0, -50.0));
    assert_eq!(window.selection(), ["a"]);
    window.holding(Modifiers::SHIFT, |window| {
        window.drag(window.at(-50.0, 40.0), window.at(150.0, -60.0))
    });
    assert_eq!(window.selection(), ["a", "c"]);
    window.holding(Modifiers::COMMAND, |window| {
        window.tap(window.at(-100.0, 0.0))
    });
    assert_eq!(window.selection(), ["c"]);
    window.press(Modifiers::COMMAND, Key::A);
    window.drag(window.at(100.0, -30.0), window.at(130.0, -30.0));
    assert_eq!(
        positions(&window),
        [[-70.0, 0.0], [-20.0, 40.0], [130.0, -30.0]]
    );
}

#[test]
fn the_move_tools_arrow_keeps_to_its_axis() {
    let (_project, mut window) = scene(BOXES);
    window.tap(window.at(-100.0, 0.0));
    window.press(Modifiers::NONE, Key::W);
    window.drag(window.at(-50.0, 0.0), window.at(-20.0, 70.0));
    assert_eq!(positions(&window)[0], [-70.0, 0.0]);
}

#[test]
fn the_ring_turns_one_about_itself_and_several_about_their_middle() {
    let (_project, mut window) = scene(
        r#""a": (components: [Transform(position: (-40, 0)), Shape()]), "b": (components: [Transform(position: (40, 0)), Shape()])"#,
    );
    window.tap(window.at(-40.0, 0.0));
    window.press(Modifiers::NONE, Key::E);
    window.holding(Modifiers::SHIFT, |window| {
        window.drag(window.at(16.0, 0.0), window.at(10.0, 46.0))
    });
    assert!(
        window.entry("a").contains("(-40, 0), rotation: 45)"),
        "{}",
        window.entry("a")
    );
    window.press(Modifiers::COMMAND, Key::Z);
    window.press(Modifiers::COMMAND, Key::A);
    window.drag(window.at(0.0, 56.0), window.at(-56.0, 0.0));
    assert!(
        window.entry("b").contains("(0, 40), rotation: 90)"),
        "{}",
        window.entry("b")
    );
}

#[test]
fn the_scale_tool_stretches_along_an_entitys_own_axis_and_a_key_flips_it() {
    let (_project, mut window) = scene(r#""a": (components: [Transform(rotation: 90), Shape()])"#);
    window.tap(window.at(0.0, 0.0));
    window.press(Modifiers::NONE, Key::R);
    window.drag(window.at(0.0, 64.0), window.at(30.0, 128.0));
    window.press(Modifiers::NONE, Key::X);
    assert!(
        window
            .entry("a")
            .contains("Transform(rotation: 90, scale: (2, -1))"),
        "{}",
        window.entry("a")
    );
}

#[test]
fn snapping_puts_an_origin_on_the_grid_or_a_tile_into_a_cell_and_ctrl_turns_it_off() {
    let (_project, mut window) = scene(
        r#""odd": (components: [Shape(size: (20, 20))]), "tile": (components: [Transform(position: (-101, 3)), Shape(size: (16, 16))])"#,
    );
    window.click("Snap to grid");
    window.drag(window.at(0.0, 0.0), window.at(29.0, 13.0));
    window.drag(window.at(-101.0, 3.0), window.at(-74.0, 21.0));
    assert_eq!(positions(&window), [[32.0, 16.0], [-72.0, 24.0]]);
    window.holding(Modifiers::COMMAND, |window| {
        window.drag(window.at(-72.0, 24.0), window.at(-51.0, 24.0))
    });
    assert_eq!(positions(&window)[1], [-51.0, 24.0]);
}

#[test]
fn the_arrow_keys_nudge_by_a_pixel_or_a_cell() {
    let (_project, mut window) = scene(BOXES);
    window.tap(window.at(-100.0, 0.0));
    window.press(Modifiers::NONE, Key::ArrowRight);
    window.press(Modifiers::SHIFT, Key::ArrowDown);
    assert_eq!(positions(&window)[0], [-99.0, -16.0]);
}

#[test]
fn entities_are_aligned_and_distributed_by_their_boxes() {
    let (_project, mut window) = scene(BOXES);
    window.press(Modifiers::COMMAND, Key::A);
    window.click("Align top edges");
    window.click("Distribute across");
    assert_eq!(
        positions(&window),
        [[-100.0, 50.0], [0.0, 40.0], [100.0, 50.0]]
    );
}

#[test]
fn framing_brings_the_selection_to_the_middle() {
    let (_project, mut window) = scene(BOXES);
    window.click("Entity c");
    window.press(Modifiers::NONE, Key::F);
    assert!(
        window
            .at(100.0, -30.0)
            .distance(window.middle_of("Scene canvas"))
            < 1.0
    );
}

#[test]
fn a_walls_handle_sizes_its_shape_and_its_solid_and_leaves_the_far_side() {
    let (_project, mut window) =
        scene(r#""wall": (components: [Shape(size: (60, 40)), Solid(size: (60, 40))])"#);
    window.click("Entity wall");
    window.drag(window.at(30.0, 0.0), window.at(70.0, 25.0));
    assert_eq!(
        window.entry("wall"),
        "(components: [Shape(size: (100, 40)), Solid(size: (100, 40)), Transform(position: (20, 0))])"
    );
}

#[test]
fn a_triggers_handle_leaves_the_picture_that_it_is_on_in_place() {
    let (_project, mut window) =
        scene(r#""door": (components: [Shape(size: (10, 10)), Trigger(size: (60, 40))])"#);
    window.click("Entity door");
    window.drag(window.at(30.0, 20.0), window.at(50.0, 40.0));
    assert_eq!(
        window.entry("door"),
        "(components: [Shape(size: (10, 10)), Trigger(size: (100, 80))])"
    );
}

#[test]
fn the_points_of_a_path_are_moved_added_and_removed() {
    let (_project, mut window) = scene(
        r#""path": (components: [Area(points: [(0, 0), (100, 0), (100, 80)], closed: false)])"#,
    );
    window.click("Entity path");
    window.drag(window.at(0.0, 0.0), window.at(-20.0, 10.0));
    window.drag(window.at(100.0, 40.0), window.at(140.0, 40.0));
    window.double_tap(window.at(100.0, 0.0));
    assert!(
        window
            .entry("path")
            .contains("points: [(-20, 10), (140, 40), (100, 80)]"),
        "{}",
        window.entry("path")
    );
}

#[test]
fn a_cameras_bounds_have_handles() {
    let (_project, mut window) =
        scene(r#""eye": (components: [Camera(bounds: (-100, -50, 200, 100))])"#);
    window.click("Entity eye");
    window.drag(window.at(-100.0, -50.0), window.at(-130.0, -70.0));
    assert!(
        window
            .entry("eye")
            .contains("bounds: (-130, -70, 230, 120)"),
        "{}",
        window.entry("eye")
    );
}

#[test]
fn a_world_is_laid_out_by_dragging_rooms_which_show_dimmed_and_open_on_a_double_click() {
    let (project, _) = scene("");
    project.write("cellar.scene.ron", r##"(entities: {"floor": (components: [Transform(position: (50, 30)), Shape(size: (100, 60), fill: "#ff0000")])})"##);
    let mut window = Window::open(&project.root);
    window.drag(window.middle_of("Scene cellar"), window.at(-100.0, 0.0));
    window.click("Stream it in as a room");
    window.drag(window.at(-50.0, 30.0), window.at(50.0, 10.0));
    let room = window.selection()[0].to_owned();
    assert!(
        window.entry(&room).contains(
            r#"Transform(position: (0, -20)), Streamed(scene: "cellar", size: (100, 60))"#
        ),
        "{}",
        window.entry(&room)
    );
    let inside = window.at(25.0, -7.0);
    let [red, green, ..] = window.0.render().unwrap()[(inside.x as u32, inside.y as u32)].0;
    assert!((120..160).contains(&red) && green < 40, "{red} {green}");
    window.double_tap(inside);
    assert_eq!(window.editor().current().unwrap().name(), "cellar");
}

#[test]
fn a_companion_opens_on_a_double_click_and_an_instance_is_entered_by_one() {
    let project = Project::sample();
    let mut window = Window::open(&project.root.join("town.scene.ron"));
    window.tap(window.at(7.0, -19.0));
    assert_eq!(window.selection(), ["hero"]);
    window.double_tap(window.at(9.0, -19.0) + vec2(0.0, 1.0));
    assert_eq!(window.selection(), ["hero/lantern"]);
    window.double_tap(window.at(-149.0, 80.0));
    assert_eq!(window.editor().current().unwrap().name(), "hud");
}

#[test]
fn an_arrow_leads_from_an_entity_to_the_one_that_it_refers_to() {
    let (_project, mut window) = scene(
        r#""eye": (components: [Camera(follow: "hero")]), "hero": (components: [Transform(position: (100, 0))])"#,
    );
    window.click("Entity eye");
    let on_the_way = window.at(72.0, 0.0);
    let picture = window.0.render().unwrap();
    assert!(
        [-1.0, 0.0]
            .iter()
            .any(|off| picture[(on_the_way.x as u32, (on_the_way.y + off) as u32)].0[0] > 150)
    );
}

#[test]
fn a_drag_with_alt_leaves_the_original_and_is_one_step() {
    let (_project, mut window) = scene(BOXES);
    window.holding(Modifiers::ALT, |window| {
        window.drag(window.at(100.0, -30.0), window.at(160.0, 0.0))
    });
    assert_eq!(
        (&positions(&window)[2..], window.editor().history().done()),
        (&[[100.0, -30.0], [160.0, 0.0]][..], 1)
    );
}

#[test]
fn a_drag_takes_the_keys_from_a_search_field() {
    let (_project, mut window) = scene(BOXES);
    window.click("Search files");
    window.drag(window.at(100.0, -30.0), window.at(160.0, 0.0));
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(positions(&window).len(), 2);
}

#[test]
fn a_scene_around_its_origin_is_moved_into_its_room_in_the_same_step() {
    let (project, _) = scene("");
    project.write("cellar.scene.ron", r#"(entities: {"floor": (components: [Shape(size: (100, 60))]), "rat": (parent: "floor")})"#);
    let before = project.on_disk();
    let mut window = Window::open(&project.root);
    window.drag(window.middle_of("Scene cellar"), window.at(-100.0, 0.0));
    window.click("Stream it in as a room");
    window.click("Save");
    assert!(
        window
            .text()
            .contains(r#"Streamed(scene: "cellar", size: (100, 60))"#)
    );
    assert_eq!(
        project.read("cellar.scene.ron"),
        r#"(entities: {"floor": (components: [Shape(size: (100, 60)), Transform(position: (50, 30))]), "rat": (parent: "floor")})"#
    );
    window.click("Undo");
    window.click("Save");
    assert!(project.on_disk() == before);
}
