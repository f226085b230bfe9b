//! Transitions, loading screens and the further looks, as Bevy draws them.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use segue_bevy::prelude::*;

use crate::pictured;
use crate::screen::{BLACK, BLUE, GREEN, RED, Screen, WHITE};

fn two_scenes() -> Screen {
    let wait = r#"(overlay: true, entities: {"bar": (components: [LoadBar(size: (20, 4))])})"#;
    let project = pictured::project();
    Screen::new(&[
        ("project.ron", &project),
        ("a", pictured::OLD),
        ("b", pictured::NEW),
        ("wait", wait),
    ])
}

#[test]
fn each_effect_looks_as_in_the_editor() {
    let mut screen = two_scenes();
    screen.perform(Action::Preload("b".into()));
    pictured::assert_as_pictured(|transition| {
        screen.perform(Action::go("a"));
        screen.request(Action::Go(Entry::new("b").transition(transition)));
        [0, 125, 125, 125, 125].map(|milliseconds| {
            screen.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                milliseconds,
            )));
            let shot = screen.shot();
            pictured::sketch(|x, y| shot.at(x, y))
        })
    });
}

#[test]
fn a_loading_screen_is_drawn_over_the_cover() {
    let mut screen = two_scenes();
    let entry = Entry::new("b").transition(r##"effect: Fade(color: "#00ff00")"##);
    let request = screen.request(Action::Go(entry.loading("wait").held()));
    screen.settle();
    assert!(screen.world().resource::<Time<Virtual>>().is_paused());
    assert_eq!(screen.shot().row([-9, 9, 20]), [WHITE, WHITE, GREEN]);
    request.allow();
    assert_eq!(screen.shot().row([0, 20]), [GREEN; 2]);
}

#[test]
fn what_stands_lower_is_in_front_with_all_its_looks() {
    let scene = r##""wood": (components: [YSort]),
        "near": (parent: "wood", components: [Sprite(color: "#ff0000", size: (8, 12)), Shape(fill: "#00ff00", size: (16, 12))]),
        "far": (parent: "wood", components: [Sprite(color: "#0000ff", size: (32, 8))])"##;
    let mut screen = Screen::new(&[("a", scene)]);
    assert_eq!(screen.shot().row([0, 6, 12]), [RED, GREEN, BLUE]);
    screen.set("near", "Transform(position: (0, 4))");
    assert_eq!(screen.shot().row([0, 6, 12]), [BLUE; 3]);
}

#[test]
fn parallax_keeps_up_with_the_camera_and_the_game_sees_the_true_place() {
    let scene = r#""camera": (components: [Camera()]), "hill": (components: [Parallax(rate: (0.25, 1)), Sprite(size: (4, 4))])"#;
    let mut screen = Screen::new(&[("a", scene)]);
    screen.set("camera", "Transform(position: (40, 0))");
    assert_eq!(screen.shot().row([-10, 0]), [WHITE, BLACK]);
    let hill = screen.entity("hill");
    let seen = std::sync::Arc::new(std::sync::Mutex::new(None));
    let noted = seen.clone();
    screen.add_systems(Update, move |places: Query<&GlobalTransform>| {
        *noted.lock().unwrap() = Some(places.get(hill).unwrap().translation().x);
    });
    screen.frames(1);
    assert_eq!(*seen.lock().unwrap(), Some(0.0));
}

#[test]
fn text_is_set_in_its_own_font_from_its_first_frame() {
    let scene = r#""x": (components: [Text(text: "iiiii", font: "font.ttf")])"#;
    let mut screen = Screen::new(&[("a", "()"), ("b", scene)]);
    std::fs::write(screen.folder.path().join("font.ttf"), dejavu::sans::bold()).unwrap();
    let shot = screen.shot_of(Action::go("b"));
    let inked: Vec<_> = (-31..31).filter(|&x| shot.at(x, 0)[0] > 127).collect();
    assert_eq!(inked.last().unwrap() - inked[0], 24);
}
