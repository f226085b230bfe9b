//! Flipbooks, sorting by feet, parallax, gliding cameras, fonts and areas.

use bevy_math::Vec2;
use segue::components::Area;
use segue::draw::{self, Item, Paint};
use segue::prelude::*;
use segue::script::Run;

use crate::game::{launch, perform, play};

fn items(run: &mut Run) -> Vec<Item> {
    draw::picture(&mut run.world)
        .live
        .layers
        .swap_remove(0)
        .items
}

/// The ids of what is drawn, back to front.
fn order(run: &mut Run) -> String {
    let items = items(run);
    let ids = items
        .iter()
        .map(|item| &*run.world.get::<segue::Id>(item.entity).unwrap().0);
    ids.collect::<Vec<_>>().join(" ")
}

/// The top left pixel of what a sprite of the 4 by 4 image shows now, and then each second.
fn corners(components: &str, count: usize) -> Vec<(u8, u8)> {
    let mut run = launch(&[("a", &format!(r#""x": (components: [{components}])"#))]);
    let next = |_| {
        let Paint::Quad(quad) = items(&mut run).remove(0).paint else {
            panic!("no sprite")
        };
        run.frame(1.0);
        ((quad.uv[0].x * 4.0) as u8, (quad.uv[0].y * 4.0) as u8)
    };
    (0..count).map(next).collect()
}

#[test]
fn a_flipbook_steps_through_its_frames() {
    let whole = r#"Sprite(image: "dot.png"), Flipbook(frames: 3, columns: 2, fps: 1)"#;
    assert_eq!(corners(whole, 4), [(0, 0), (2, 0), (0, 2), (0, 0)]);
    let row = |repeat| {
        format!(
            r#"Sprite(image: "dot.png", rect: (1, 3, 1, 1)), Flipbook(frames: 3, fps: 1, repeat: {repeat})"#
        )
    };
    assert_eq!(
        corners(&row("PingPong"), 6),
        [1, 2, 3, 2, 1, 2].map(|x| (x, 3))
    );
    assert_eq!(corners(&row("Once"), 5), [1, 2, 3, 3, 3].map(|x| (x, 3)));
    let odd =
        r#"Sprite(image: "dot.png"), Flipbook(frames: 0, columns: 0, fps: inf, repeat: PingPong)"#;
    assert_eq!(corners(odd, 2), [(0, 0); 2]);
}

#[test]
fn a_flipbook_ends_once_pauses_with_its_scene_and_starts_again_when_changed() {
    let scene = r#""x": (components: [Flipbook(frames: 2, fps: 6, repeat: Once, on_end: [Spawn(prefab: "p")])])"#;
    let steps = r#"Frames(10), Do(Push(scene: "pause")), Frames(60), Do(Pop()), Frames(5), Expect(Count("Puff", 0)),
        Frames(60), Expect(Count("Puff", 1)), Set("x", Flipbook(fps: 60)), Frames(4), Expect(Count("Puff", 2))"#;
    play(
        &[
            ("a", scene),
            ("pause", "(overlay: true)"),
            ("p.prefab.ron", "(root: (components: [Puff]))"),
        ],
        steps,
    );
}

const WOOD: &str = r#"
    "wood": (components: [YSort, Shape()]),
    "grove": (parent: "wood", components: [Transform(position: (0, 10))]),
    "tall": (parent: "grove", components: [Sprite(image: "dot.png", size: (4, 40))]),
    "far": (parent: "grove", components: [Sprite(image: "dot.png")]),
    "hero": (parent: "wood", persist: Keep, components: [Sprite(image: "dot.png", anchor: (0, -0.5))]),
    "hat": (parent: "hero", components: [Transform(position: (0, 50)), Shape()]),
    "bird": (parent: "wood", components: [Transform(position: (0, 99), z: 1), Shape()]),
    "sign": (components: [Transform(position: (0, 99)), Shape()])"#;

#[test]
fn feet_decide_among_equal_z_and_children_go_with_their_parent() {
    assert_eq!(
        order(&mut launch(&[("a", WOOD)])),
        "wood far hero hat tall sign bird"
    );
}

#[test]
fn a_kept_entity_is_sorted_where_the_new_scene_has_it() {
    for action in [Action::go("a"), Action::push("a")] {
        let mut run = launch(&[("a", WOOD)]);
        perform(&mut run, action);
        assert_eq!(order(&mut run), "wood far hero hat tall sign bird");
    }
}

#[test]
fn parallax_moves_the_picture_and_the_buttons_but_not_the_entities() {
    let scene = r#"
        "camera": (components: [Transform(position: (100, 40)), Camera()]),
        "hills": (components: [Parallax(rate: (0.25, 1))]),
        "hut": (parent: "hills", components: [Transform(position: (5, 0)), Shape(), Button(size: (2, 2), on_click: [Destroy(".")])])"#;
    let mut run = launch(&[("a", scene)]);
    assert_eq!(
        items(&mut run)[0].transform.translation,
        Vec2::new(80.0, 0.0)
    );
    assert_eq!(
        draw::everything(&mut run.world).layers[0].items[0]
            .transform
            .translation
            .x,
        5.0
    );
    run.world
        .resource_mut::<segue::Input>()
        .click(Vec2::new(-20.0, -40.0));
    run.frames(2);
    assert_eq!(segue::find(&run.world, "hut"), None);
}

#[test]
fn a_smooth_camera_glides_on_its_scenes_time_and_jumps_on_arrival() {
    let scene = r#""hero": (persist: Keep, components: [Transform(position: (8, 0)), Traveler]),
        "eye": (persist: Keep, components: [Camera(follow: "hero", smoothing: 0.5)]), "gate": ()"#;
    let steps = r#"Expect(At("eye", (8, 0))), Set("hero", Transform(position: (88, 0))),
        Frames(30), Expect(At("eye", (48, 0))), Frame(0.5), Expect(At("eye", (68, 0))),
        Do(Push(scene: "pause")), Frames(9), Do(Pop()), Frame(0), Expect(At("eye", (68, 0))),
        Do(Go(scene: "a", at: "gate")), Frames(1), Expect(At("eye", (0, 0)))"#;
    play(&[("a", scene), ("pause", "(overlay: true)")], steps);
}

#[test]
fn text_comes_with_its_font() {
    let mut run = launch(&[(
        "a",
        r#""x": (components: [Text(font: "font.ttf")]), "y": (components: [Text()])"#,
    )]);
    let fonts = items(&mut run).into_iter().map(|item| match item.paint {
        Paint::Text(text) => text.font_file.map(|file| file.len()),
        _ => panic!("no text"),
    });
    assert_eq!(
        fonts.collect::<Vec<_>>(),
        [Some(epaint_default_fonts::UBUNTU_LIGHT.len()), None]
    );
}

#[test]
fn an_area_is_not_drawn_and_knows_its_inside() {
    let mut run = launch(&[(
        "a",
        r#""x": (components: [Area(points: [(0, 0), (9, 0), (1, 1), (0, 9)])])"#,
    )]);
    assert!(items(&mut run).is_empty());
    let area = run.world.query::<&Area>().single(&run.world).unwrap();
    assert_eq!(
        [0.5, 2.0, -1.0].map(|at| area.contains(Vec2::splat(at))),
        [true, false, false]
    );
}
