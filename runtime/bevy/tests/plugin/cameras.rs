//! The game's own cameras.

use bevy::camera::{CompositingSpace, Hdr, RenderTarget, Viewport};
use bevy::picking::hover::Hovered;
use bevy::picking::pointer::{Location, PointerLocation};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use segue_bevy::prelude::*;
use segue_bevy::segue::Input;

use crate::game::{pop, push};
use crate::screen::{BLUE, GREEN, RED, Screen, assert_near, box_of};

const SCENE: (&str, &str) = (
    "a",
    r##"(background: "#0000ff", entities: {
        "it": (components: [Sprite(color: "#ff0000", size: (4, 4)), Button(size: (4, 4), on_click: [Destroy(".")])]),
        "heart": (components: [Transform(position: (4, 0)), Screen(anchor: Left), Shape(fill: "#00ff0080", size: (4, 4))]),
    })"##,
);

fn remove_stage_camera(world: &mut World) {
    let mut cameras = world.query_filtered::<Entity, With<StageCamera>>();
    world.despawn(cameras.single(world).unwrap());
}

#[test]
fn a_stage_camera_of_any_kind_lies_under_the_same_hud_and_ui() {
    let mut screen = Screen::through(&[SCENE], (Hdr, Msaa::Sample4, CompositingSpace::Linear));
    screen.world_mut().spawn(box_of([100; 3], 75.0));
    screen.frames(3);
    assert_near(
        screen.shot().row([-28, -10, 0, 24]),
        [[0, 128, 127], BLUE, RED, [100; 3]],
    );
}

#[test]
fn a_scenes_own_bevy_camera_hides_with_it() {
    let mut screen = Screen::new(&[SCENE, ("b", r##"(background: "#ff0000")"##)]);
    let world = screen.world_mut();
    let target = world
        .query_filtered::<&RenderTarget, With<StageCamera>>()
        .single(world)
        .unwrap()
        .clone();
    let minimap = Camera {
        order: 1,
        viewport: Some(Viewport {
            physical_position: uvec2(100, 30),
            physical_size: uvec2(20, 20),
            ..default()
        }),
        clear_color: Color::srgb(0.0, 1.0, 0.0).into(),
        ..default()
    };
    world.spawn((Camera2d, minimap, target, InScene::new("a")));
    screen.frames(3);
    assert_eq!(screen.shot().row([10, 19, 23]), [BLUE, GREEN, RED]);
    assert_eq!(screen.shot_of(push("b")).row([10, 19, 23]), [RED; 3]);
    assert_eq!(screen.shot_of(pop()).row([10, 19, 23]), [BLUE, GREEN, RED]);
}

/// Nothing is drawn here, since the window is never opened.
#[test]
fn a_plain_camera_is_left_alone_and_clicks_go_through_it() {
    let mut screen = Screen::new(&[SCENE]);
    remove_stage_camera(screen.world_mut());
    screen.frames(1);
    assert_eq!(screen.count::<StageCamera>(), 1);

    let place = Transform::from_xyz(100.0, 50.0, 0.0);
    let camera = screen.world_mut().spawn((Camera2d, place)).id();
    screen.frames(2);
    assert_eq!(screen.count::<StageCamera>(), 0);
    assert_eq!(screen.world().get(camera), Some(&place));
    assert_eq!(
        screen.world().resource::<ClearColor>().0,
        Color::srgb(0.0, 0.0, 1.0)
    );

    let world = screen.world_mut();
    let (window, mut state) = world
        .query_filtered::<(Entity, &mut Window), With<PrimaryWindow>>()
        .single_mut(world)
        .unwrap();
    let middle = state.size() / 2.0;
    state.set_cursor_position(Some(middle + vec2(-100.0, 50.0)));
    let state = bevy::input::ButtonState::Pressed;
    world.write_message(bevy::input::mouse::MouseButtonInput {
        button: MouseButton::Left,
        state,
        window,
    });
    screen.frames(2);
    assert_eq!(
        screen.world().resource::<Input>().pointer(),
        Some(vec2(-5.0, -2.5))
    );
    assert_eq!(segue_bevy::segue::find(screen.world(), "it"), None);
}

#[test]
fn under_a_plain_camera_what_is_pinned_reaches_the_edges_of_the_window() {
    let scene = r#""corner": (components: [Screen(anchor: TopRight)])"#;
    let mut screen = Screen::new(&[("a", scene)]);
    assert_eq!(
        screen.get::<GlobalTransform>("corner").translation(),
        vec3(32.0, 16.0, 0.0)
    );
    remove_stage_camera(screen.world_mut());
    screen.world_mut().spawn(Camera2d);
    screen.frames(2);
    // The window is 1280 by 720, and the project's screen fits into it 20 times.
    assert_eq!(
        screen.get::<GlobalTransform>("corner").translation(),
        vec3(32.0, 18.0, 0.0)
    );
}

#[test]
fn the_pointer_reaches_a_scenes_ui_only_while_it_has_input() {
    let mut screen = Screen::new(&[("a", "()")]);
    let world = screen.world_mut();
    remove_stage_camera(world);
    world.spawn(Camera2d);
    let button = world
        .spawn((box_of(RED, 0.0), Hovered(false), InScene::new("a")))
        .id();
    let window = world
        .query_filtered::<Entity, With<PrimaryWindow>>()
        .single(world)
        .unwrap();
    let target = RenderTarget::default().normalize(Some(window)).unwrap();
    let mut pointer = world
        .query::<&mut PointerLocation>()
        .single_mut(world)
        .unwrap();
    pointer.location = Some(Location {
        target,
        position: vec2(10.0, 300.0),
    });
    let is_hovered = |screen: &mut Screen| {
        screen.frames(2);
        screen.world().get::<Hovered>(button).unwrap().0
    };
    assert!(is_hovered(&mut screen));
    screen.perform(push("pause"));
    assert!(!is_hovered(&mut screen));
    screen.perform(pop());
    assert!(is_hovered(&mut screen));
    screen.request(Action::Push(Entry::new("pause").transition("fade")));
    assert!(!is_hovered(&mut screen) && !screen.stage().is_under_overlay());
}
