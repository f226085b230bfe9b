//! What is in the draw list, and in which order.

use bevy_math::{Rect, Vec2};
use segue::draw::{self, DrawList, Fill, Paint};
use segue::prelude::*;
use segue::script::Run;

use crate::game::{entity, launch};

/// The ids in each layer.
fn drawn(run: &mut Run) -> Vec<String> {
    let list = draw::picture(&mut run.world).live;
    let ids = |layer: &draw::Layer| {
        layer
            .items
            .iter()
            .map(|item| &*run.world.get::<segue::Id>(item.entity).unwrap().0)
            .collect::<Vec<_>>()
            .join(" ")
    };
    list.layers.iter().map(ids).collect()
}

fn after(run: &mut Run, action: Action) -> Vec<String> {
    run.request(action);
    run.settle().unwrap();
    drawn(run)
}

#[test]
fn order_is_by_z_then_by_file_and_what_is_off_screen_is_left_out() {
    let scene = r#"
        "child": (parent: "parent", components: [Shape()]),
        "front": (components: [Transform(z: 1), Sprite(image: "dot.png")]),
        "parent": (components: [Text(text: "x")]),
        "far": (components: [Transform(position: (400, 0)), Shape()]),
        "back": (components: [Transform(z: -1), Sprite()]),
        "pinned": (components: [Transform(z: -9), Screen(anchor: Left), Shape()])"#;
    assert_eq!(
        drawn(&mut launch(&[("a", scene)])),
        ["back child parent front", "pinned"]
    );
}

#[test]
fn an_overlay_leaves_the_scenes_below_drawn_and_kept_entities_stand_on_the_new_floor() {
    let mut run = launch(&[
        (
            "a",
            r#""hero": (persist: Keep, components: [Shape()]), "roof": (components: [Shape()])"#,
        ),
        ("b", r#""floor": (components: [Shape()])"#),
        (
            "menu",
            r#"(overlay: true, entities: {"title": (components: [Shape()])})"#,
        ),
    ]);
    assert_eq!(
        after(&mut run, Action::push("menu")),
        ["hero roof", "", "title", ""]
    );
    assert_eq!(after(&mut run, Action::go("b")), ["floor hero", ""]);
    assert_eq!(after(&mut run, Action::pop()), ["hero roof", ""]);
}

#[test]
fn a_sprite_is_cut_flipped_and_anchored() {
    let mut run = launch(&[(
        "a",
        r#""a": (components: [Sprite(image: "dot.png", rect: (1, 0, 2, 1), flip_x: true, anchor: (-0.5, -0.5))])"#,
    )]);
    let Paint::Quad(quad) = &draw::picture(&mut run.world).live.layers[0].items[0].paint else {
        panic!("not a quad")
    };
    assert_eq!(
        (quad.rect, quad.uv),
        (
            Rect::new(0.0, 0.0, 2.0, 1.0),
            [Vec2::new(0.75, 0.0), Vec2::new(0.25, 0.25)]
        )
    );
}

#[test]
fn an_image_that_only_the_games_code_names_is_loaded() {
    let mut run = launch(&[("a", r#""a": (components: [Sprite()])"#)]);
    run.world
        .get_mut::<segue::components::Sprite>(entity(&run, "a"))
        .unwrap()
        .image = "dot.png".into();
    assert_eq!(
        draw::picture(&mut run.world).live.layers[0].items[0]
            .rect()
            .unwrap()
            .size(),
        Vec2::splat(4.0)
    );
}

#[test]
fn a_fade_covers_the_live_picture_and_a_slide_moves_the_old_one_out() {
    let mut run = launch(&[
        ("a", r##"(background: "#aa0000")"##),
        ("b", r##"(background: "#0000bb")"##),
    ]);
    let background = |list: &DrawList| list.layers[0].background.unwrap().to_string();
    run.request(Action::Go(Entry::new("b").transition("fade")));
    run.frame(0.25);
    let picture = draw::picture(&mut run.world);
    let cover = picture.transition.last().unwrap();
    assert_eq!(
        (
            background(&picture.live),
            cover.fill,
            cover.color.to_string()
        ),
        ("#aa0000".into(), Fill::Flat, "#10203080".into())
    );

    run.settle().unwrap();
    run.request(Action::Go(Entry::new("a").transition("slide")));
    run.frame(0.25);
    let picture = draw::picture(&mut run.world);
    assert_eq!(
        [
            background(&picture.frozen.unwrap()),
            background(&picture.live)
        ],
        ["#0000bb", "#aa0000"]
    );
    let left_edges: Vec<_> = picture
        .transition
        .iter()
        .step_by(2)
        .map(|triangle| (triangle.fill, triangle.corners[0].x))
        .collect();
    assert_eq!(left_edges, [(Fill::Frozen, -0.25), (Fill::Live, 0.75)]);

    run.settle().unwrap();
    let picture = draw::picture(&mut run.world);
    assert!(picture.transition.is_empty() && picture.frozen.is_none());
}

#[test]
fn numbers_that_are_not_finite_upset_nothing_else() {
    let scene = r#"
        "odd": (components: [Transform(rotation: NaN), Traveler, Walker(speed: inf), Trigger(size: (1e39, 1))]),
        "camera": (components: [Camera(follow: "fine", zoom: NaN, bounds: (0, 0, NaN, -1))]),
        "fine": (components: [Shape()])"#;
    let mut run = launch(&[("a", scene)]);
    run.world.resource_mut::<segue::Input>().press("Right");
    run.frames(2);
    assert_eq!(drawn(&mut run), ["fine", ""]);
}
