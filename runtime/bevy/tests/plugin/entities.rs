//! What a scene's entities are to Bevy.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::state::app::StatesPlugin;
use segue_bevy::prelude::*;
use segue_bevy::segue::components as built_in;

use crate::game::{Game, pop, push};

#[test]
fn entities_are_whole_and_placed_when_loaded_is_announced() {
    #[derive(Resource)]
    struct Seen(String, Vec3, Option<Rect>, bool);

    let scene = r#"
        "lid": (name: "Lid", parent: "chest", components: [
            Transform(position: (0, 8), z: 1), Sprite(image: "dot.png", rect: (1, 0, 2, 2)),
        ]),
        "chest": (components: [Transform(position: (10, 20), scale: (2, 2), z: 3)])"#;
    let look = |event: On<SceneEvent>,
                lids: Query<(&Name, &GlobalTransform, &Sprite), With<ChildOf>>,
                images: Res<Assets<Image>>,
                mut commands: Commands| {
        for (name, global, sprite) in lids.iter().filter(|_| event.kind == EventKind::Loaded) {
            let is_loaded = images
                .get(&sprite.image)
                .is_some_and(|image| image.width() == 4);
            commands.insert_resource(Seen(
                name.to_string(),
                global.translation(),
                sprite.rect,
                is_loaded,
            ));
        }
    };
    let game = Game::with(&[("a", scene)], default(), |app| _ = app.add_observer(look));
    let Seen(name, place, rect, is_loaded) = game.world().resource();
    assert_eq!(
        (&**name, *place, *is_loaded),
        ("Lid", vec3(10.0, 36.0, 4.0), true)
    );
    assert_eq!(*rect, Some(Rect::new(1.0, 0.0, 3.0, 2.0)));
    assert!(game.has::<Visibility>("chest"));
}

#[test]
fn the_mirror_follows_changes_and_leaves_the_games_own_alone() {
    let mut game = Game::new(&[("a", r#""it": (components: [Sprite(image: "dot.png")])"#)]);
    game.edit("it").get_mut::<Sprite>().unwrap().flip_x = true;
    game.frames(2);
    assert!(game.get::<Sprite>("it").flip_x);

    game.set("it", r##"Sprite(color: "#ff0000", anchor: (0, -0.5))"##);
    game.frames(1);
    assert_eq!(game.get::<Sprite>("it").color, Color::srgb(1.0, 0.0, 0.0));
    assert_eq!(*game.get::<Anchor>("it"), Anchor::BOTTOM_CENTER);
}

#[test]
fn an_entity_wears_its_first_look_and_children_wear_the_rest() {
    let mut game = Game::new(&[("a", r#""it": (components: [Shape(), Text(text: "Hé")])"#)]);
    let worn = |game: &mut Game| {
        game.frames(1);
        let own = [
            game.has::<Sprite>("it"),
            game.has::<Text2d>("it"),
            game.has::<Mesh2d>("it"),
        ];
        (
            own,
            [
                game.count::<Text2d>(),
                game.count::<Mesh2d>(),
                game.count::<ChildOf>(),
            ],
        )
    };
    assert_eq!(worn(&mut game), ([false, true, false], [1, 1, 1]));
    assert_eq!(game.get::<Text2d>("it").0, "Hé");
    game.set("it", "Sprite()");
    assert_eq!(worn(&mut game), ([true, false, false], [1, 1, 2]));
    game.edit("it")
        .remove::<(built_in::Sprite, built_in::Text)>();
    assert_eq!(worn(&mut game), ([false, false, true], [0, 1, 0]));
    game.edit("it").remove::<built_in::Shape>();
    assert_eq!(worn(&mut game), ([false, false, false], [0, 0, 0]));
}

#[test]
fn round_trips_leave_no_entity_and_no_mesh_behind() {
    let scene = r#""it": (components: [Shape(), Text(), Sprite(image: "dot.png"), Screen()])"#;
    let mut game = Game::new(&[("a", scene)]);
    let mut visit = || {
        game.perform(Action::go("b"));
        game.frames(3);
        let counts = (
            game.world().entities().count_spawned(),
            game.world().resource::<Assets<Mesh>>().len(),
        );
        game.perform(Action::go("a"));
        counts
    };
    assert_eq!([visit(), visit()], [visit(); 2]);
    assert_eq!(visit().1, 0);
}

#[test]
fn ui_goes_with_its_scene() {
    let mut game = Game::new(&[("a", "()")]);
    game.world_mut().spawn((
        InScene::new("a"),
        Node::default(),
        children![Node::default()],
    ));
    game.perform(push("b"));
    assert_eq!(game.count::<Node>(), 0);
    game.perform(pop());
    assert_eq!(game.count::<Node>(), 2);
    game.perform(Action::go("b"));
    assert_eq!(game.count::<Node>(), 0);
}

#[test]
fn states_and_scenes_drive_each_other() {
    #[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
    enum Mode {
        #[default]
        Starting,
        Playing,
    }

    let enter = |mut stage: ResMut<Stage>| _ = stage.request(Action::go("b"));
    let follow = |mut mode: ResMut<NextState<Mode>>| mode.set(Mode::Playing);
    let mut game = Game::with(&[("a", "()")], default(), |app| {
        app.add_plugins(StatesPlugin)
            .init_state::<Mode>()
            .add_systems(OnEnter(Mode::Starting), enter)
            .add_systems(
                Update,
                follow.run_if(in_scene("b").and_then(in_state(Mode::Starting))),
            );
    });
    game.frames(1);
    assert_eq!(**game.world().resource::<State<Mode>>(), Mode::Playing);
}

#[test]
fn quit_ends_the_app() {
    let mut game = Game::new(&[("a", "()")]);
    assert_eq!(game.should_exit(), None);
    game.perform(Action::Quit);
    assert_eq!(game.should_exit(), Some(AppExit::Success));
}

/// A name in both preludes would be ambiguous here, and this would not compile.
#[test]
fn every_name_of_the_prelude_can_be_used_beside_bevys() {
    type Names<'a> = (
        (
            Action,
            Address,
            Addresses<'a, 'a>,
            Clocks<'a, 'a>,
            Emitted,
            Entry,
            EventKind,
            Frame,
        ),
        (
            InScene,
            Owner,
            Phase,
            ReflectSaved,
            SceneEvent,
            Segue,
            SeguePlugin,
            Stage,
            StageCamera,
            Status,
        ),
    );
    assert!(!std::any::type_name::<Names>().contains("bevy_ecs"));
}
