//! What ends up on the screen.

use bevy::prelude::*;
use segue_bevy::prelude::*;

use crate::game::{pop, push};
use crate::screen::{BLACK, BLUE, GREEN, RED, Screen, WHITE, assert_near, box_of};

const GREY: [u8; 3] = [100, 100, 100];
const RED_SCENE: (&str, &str) = (
    "a",
    r##""it": (components: [Sprite(color: "#ff0000", size: (64, 32))])"##,
);
const BLUE_SCENE: (&str, &str) = (
    "b",
    r##"(entities: {"it": (components: [Shape(fill: "#0000ff", size: (64, 32))])})"##,
);

#[test]
fn equal_z_is_drawn_in_file_order_and_stays_equal() {
    let tile = |(index, x): (usize, i32)| {
        let look = match index % 3 {
            0 => r##"Sprite(color: "#ff0000", size: (8, 8))"##,
            1 => r##"Shape(fill: "#00ff00", size: (8, 8))"##,
            _ => r##"Text(text: "█", size: 14, color: "#0000ff")"##,
        };
        format!(r#""{index}": (components: [Transform(position: ({x}, 0)), {look}]),"#)
    };
    let xs = [-20, -16, -12, -8, -4, 0, 4, 8, 12];
    let scene: String = xs.into_iter().enumerate().map(tile).collect();
    let mut screen = Screen::new(&[("a", &scene)]);
    let expected = [[RED, GREEN, BLUE]; 3];
    // Hiding one, and showing it again, reshuffles Bevy's list.
    for visibility in [Visibility::Hidden, Visibility::Inherited] {
        screen.edit("0").insert(visibility);
        screen.frames(1);
    }
    assert_eq!(
        screen.shot().row(xs.map(|x| x - 2)),
        expected.as_flattened()
    );
    assert_eq!(screen.get::<GlobalTransform>("8").translation().z, 0.0);
}

#[test]
fn one_entitys_looks_stack_a_kept_one_stands_on_the_new_floor_and_any_z_is_drawn() {
    let hero = r##""hero": (persist: Keep, components: [
        Text(text: "█", size: 8, color: "#00ff00"), Sprite(size: (16, 8)), Shape(fill: "#ff0000", size: (32, 8)),
    ]),
    "far": (persist: Keep, components: [Transform(position: (26, 0), z: 50000), Sprite(size: (4, 4))])"##;
    let mut screen = Screen::new(&[("a", hero), BLUE_SCENE]);
    let shot = screen.shot_of(Action::go("b"));
    assert_eq!(
        shot.row([0, 6, 12, 20, 26]),
        [GREEN, WHITE, RED, BLUE, WHITE]
    );
}

#[test]
fn pinned_entities_ignore_the_camera_and_the_bars_are_black() {
    let scene = r##"(background: "#646464", entities: {
        "pin": (components: [Transform(position: (4, 0)), Screen(anchor: Left)]),
        "heart": (parent: "pin", components: [Sprite(color: "#ff0000", size: (4, 4))]),
        "rock": (components: [Transform(position: (105, 0), z: 9), Sprite(size: (2, 2))]),
        "camera": (components: [Transform(position: (100, 0)), Camera(zoom: 2)]),
    })"##;
    let mut screen = Screen::new(&[("a", scene)]);
    let shot = screen.shot();
    assert_eq!(
        shot.row([-28, -20, 7, 8, 11, 12]),
        [RED, GREY, GREY, WHITE, WHITE, GREY]
    );
    assert_eq!([shot.at(0, 16), shot.at(0, 17)], [GREY, BLACK]);

    screen
        .edit("pin")
        .remove::<segue_bevy::segue::components::Screen>();
    screen.set("camera", "Transform(position: (0, 0))");
    assert_eq!(screen.shot().row([-28, 8]), [GREY, RED]);
}

#[test]
fn a_hidden_scene_is_not_drawn_ui_included_and_comes_back_whole() {
    let scene = r##""it": (components: [Sprite(color: "#ff0000", size: (8, 8))]),
        "word": (components: [Transform(position: (-8, 0)), Text(text: "█", size: 8), Screen(anchor: Right)])"##;
    let mut screen = Screen::new(&[("a", scene)]);
    screen.world_mut().spawn((
        box_of(GREY, 0.0),
        InScene::new("a"),
        children![box_of(GREEN, 0.0)],
    ));
    let whole = [GREEN, GREY, RED, WHITE];
    let places = [-31, -20, 0, 24];
    assert_eq!(screen.shot().row(places), whole);
    // With UI of its own, so that the camera that drew the hidden UI is still there.
    screen.world_mut().spawn(Node::default());
    assert_eq!(screen.shot_of(push("b")).row(places), [BLACK; 4]);
    assert_eq!(screen.shot_of(pop()).row(places), whole);
}

#[test]
fn a_scene_that_is_covered_in_the_frame_of_its_arrival_is_drawn_once_uncovered() {
    let mut screen = Screen::new(&[("a", "()"), ("c", RED_SCENE.1), BLUE_SCENE]);
    screen.add_observer(|event: On<SceneEvent>, mut commands: Commands| {
        if event.kind == EventKind::Loaded && &*event.scene == "c" {
            commands.spawn((
                box_of(GREY, 0.0),
                InScene::new("c"),
                children![box_of(GREEN, 0.0)],
            ));
        }
    });
    screen.perform(Action::Preload("b".into()));
    let requests = ["c", "b"].map(|scene| {
        screen.request(Action::Push(Entry {
            hold: true,
            ..Entry::new(scene)
        }))
    });
    screen.until(|_| requests[0].status() == Status::Ready);
    // Loaded at once, from here on.
    screen
        .world_mut()
        .resource_mut::<segue_bevy::segue::Loader>()
        .threads = segue_bevy::segue::Threads::InFrame;
    requests.iter().for_each(|request| request.allow());
    assert_eq!(screen.shot().at(0, 0), BLUE);
    assert_eq!(screen.shot_of(pop()).row([-31, -20, 0]), [GREEN, GREY, RED]);
}

#[test]
fn an_overlay_dims_its_level_and_its_ui_as_the_editor_would() {
    let pause = r##"(overlay: true, background: "#00000080", entities: {
        "glass": (components: [Transform(position: (8, 0)), Shape(fill: "#0000ff80", size: (4, 4))]),
    })"##;
    let mut screen = Screen::new(&[RED_SCENE, ("pause", pause)]);
    screen
        .world_mut()
        .spawn((box_of(GREY, 0.0), InScene::new("a")));
    screen.world_mut().spawn((box_of(GREY, 75.0), Unowned));
    let shot = screen.shot_of(push("pause"));
    assert_near(
        shot.row([-24, 0, 8, 24]),
        [[50, 50, 50], [127, 0, 0], [63, 0, 128], GREY],
    );
}

#[test]
fn ui_of_no_scene_is_in_front_and_a_camera_that_the_game_chooses_stays() {
    let mut screen = Screen::new(&[RED_SCENE]);
    let console = screen.world_mut().spawn((box_of(GREY, 0.0), Unowned)).id();
    screen
        .world_mut()
        .spawn((box_of(GREEN, 10.0), InScene::new("a")));
    assert_eq!(screen.shot().row([-20, -12]), [GREY, GREEN]);

    let elsewhere = UiTargetCamera(screen.world_mut().spawn_empty().id());
    screen
        .world_mut()
        .entity_mut(console)
        .insert(elsewhere.clone());
    assert_eq!(screen.shot().row([-20, -12]), [GREEN, GREEN]);
    assert_eq!(screen.world().get(console), Some(&elsewhere));
}

#[test]
fn a_smooth_zoom_fills_few_font_atlases() {
    let scene = r#""camera": (components: [Camera()]), "word": (components: [Text(text: "a")])"#;
    let mut screen = Screen::new(&[("a", scene)]);
    let before = screen.world().resource::<Assets<Image>>().len();
    for step in 0..100 {
        screen.set("camera", &format!("Camera(zoom: 1.{step:02})"));
        screen.frames(1);
    }
    assert!((4..=9).contains(&(screen.world().resource::<Assets<Image>>().len() - before)));
}

#[test]
fn a_fade_covers_ui_too() {
    let mut screen = Screen::new(&[RED_SCENE, BLUE_SCENE]);
    screen.world_mut().spawn((box_of(GREEN, 0.0), Unowned));
    screen.request(Action::Go(Entry::new("b").transition("fade")));
    screen.frames(1);
    let half = [[128, 255, 128], [255, 128, 128]];
    let shot = screen.shot();
    assert_near(shot.row([-24, 0]), half);
    assert_eq!(shot.at(0, 18), BLACK);
    assert_near(
        screen.screenshot().row([-24, 0]),
        [[191, 255, 191], [255, 191, 191]],
    );
    assert_eq!(screen.shot().row([-24, 0]), [WHITE; 2]);
    screen.settle();
    assert_eq!(screen.screenshot().row([-24, 0]), [GREEN, BLUE]);
}

#[test]
fn a_slide_carries_the_old_picture_out_with_its_ui() {
    let mut screen = Screen::new(&[RED_SCENE, BLUE_SCENE]);
    screen
        .world_mut()
        .spawn((box_of(GREEN, 75.0), InScene::new("a")));
    let quarters = [-24, -8, 8, 24];
    let first = screen.shot_of(Action::Go(Entry::new("b").transition("slide")));
    assert_eq!(first.row(quarters), [RED, RED, GREEN, BLUE]);
    assert_eq!(screen.shot().row(quarters), [RED, GREEN, BLUE, BLUE]);
    screen.settle();
    assert_eq!(screen.shot().row(quarters), [BLUE; 4]);
}

#[test]
fn a_new_scene_is_whole_in_its_first_frame() {
    let scene = r##""word": (components: [Text(text: "Wé", size: 12), Shape(figure: Ellipse, fill: "#00ff00"), Screen()]),
        "dot": (components: [Transform(position: (24, 0)), Sprite(image: "dot.png")])"##;
    let mut screen = Screen::new(&[("a", "()"), ("b", scene)]);
    let first = screen.shot_of(Action::go("b"));
    screen.frames(5);
    let later = screen.shot();
    assert!(first.count(WHITE) > 20 && first.count(GREEN) > 2000 && first.at(24, 0) != BLACK);
    assert_eq!(
        [WHITE, GREEN, BLACK].map(|color| first.count(color)),
        [WHITE, GREEN, BLACK].map(|color| later.count(color))
    );
}

#[test]
fn no_number_in_a_file_stops_the_renderer() {
    let wild = |(index, number): (usize, &str)| {
        format!(
            r#""{index}": (components: [
                Transform(position: ({number}, 0), z: {number}),
            ]),
            "{index}-looks": (components: [
                Sprite(image: "dot.png", size: ({number}, 1), rect: (0, {number}, {number}, 1), anchor: ({number}, 0)),
                Shape(figure: Ellipse, size: ({number}, 1), thickness: {number}),
                Text(text: "x", size: {number}),
            ]),"#
        )
    };
    let numbers = ["0", "-5", "1e-30", "1e30", "inf", "NaN"];
    let scene = numbers
        .into_iter()
        .enumerate()
        .map(wild)
        .collect::<String>();
    let mut screen = Screen::new(&[("a", "()"), ("c", &scene), BLUE_SCENE]);
    screen.shot_of(Action::go("c"));
    assert_eq!(screen.shot_of(Action::go("b")).at(0, 0), BLUE);
    assert_eq!(screen.should_exit(), None);
}
