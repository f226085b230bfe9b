//! Saves of what a Bevy game has spawned, and edits on disk.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use segue_bevy::prelude::*;
use segue_bevy::segue::Id;
use segue_bevy::segue::save::SaveFolder;

use crate::game::Game;

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default, Saved)]
struct Stamina {
    left: u32,
    #[reflect(@Unsaved)]
    panting: bool,
}

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Unmarked;

#[derive(Resource, Reflect, Default)]
#[reflect(Resource, Default, Saved)]
struct Gold(u32);

#[derive(Component)]
struct Rebuilt;

const SCENE: &str = r#""rock": (persist: Remember, components: [Sprite(image: "dot.png"), Shape(), Text(text: "x")])"#;

fn launch(saves: &std::path::Path) -> Game {
    let plugin = SeguePlugin::default().saves(SaveFolder::new(saves));
    Game::with(&[("a", SCENE)], plugin, |app| {
        app.register_type::<(Stamina, Unmarked, Gold)>()
            .add_observer(|event: On<Restored>, mut commands: Commands| {
                commands.entity(event.entity).insert(Rebuilt);
            });
    })
}

#[test]
fn a_player_spawned_from_code_with_a_sprite_handle_survives_a_save_and_a_relaunch() {
    let saves = tempfile::tempdir().unwrap();
    let mut game = launch(saves.path());
    let image = game.world().resource::<AssetServer>().load("dot.png");
    game.world_mut().spawn((
        (
            Keep,
            Id::new("player"),
            Stamina {
                left: 3,
                panting: true,
            },
            Unmarked,
        ),
        (
            Sprite {
                image,
                flip_x: true,
                ..default()
            },
            Anchor::BOTTOM_CENTER,
            Transform::from_xyz(5.0, 6.0, 1.0),
        ),
        children![(
            Sprite::from_color(Color::srgb(1.0, 0.0, 0.0), Vec2::splat(2.0)),
            Visibility::Hidden
        )],
    ));
    game.world_mut().resource_mut::<Gold>().0 = 7;
    game.perform(Action::go("b"));
    assert_eq!(game.perform(Action::save("one")).failure(), None);
    drop(game);
    let text = std::fs::read_to_string(saves.path().join("one.save.ron")).unwrap();
    assert!(
        text.contains(r#"BevySprite(image: "dot.png""#) && !text.contains("rock"),
        "{text}"
    );

    let mut game = launch(saves.path());
    assert_eq!(game.perform(Action::load("one")).failure(), None);
    let sprite = game.get::<Sprite>("player");
    assert_eq!(
        game.world()
            .resource::<Assets<Image>>()
            .get(&sprite.image)
            .unwrap()
            .size(),
        UVec2::splat(4)
    );
    assert!(sprite.flip_x && game.has::<Rebuilt>("player") && !game.has::<Unmarked>("player"));
    assert_eq!(game.get::<Anchor>("player"), &Anchor::BOTTOM_CENTER);
    assert_eq!(
        game.get::<Stamina>("player"),
        &Stamina {
            left: 3,
            panting: false
        }
    );
    assert_eq!(
        game.get::<GlobalTransform>("player").translation(),
        Vec3::new(5.0, 6.0, 1.0)
    );
    let child = game.world().entity(game.get::<Children>("player")[0]);
    assert_eq!(
        (child.get::<Sprite>().unwrap().color, child.get()),
        (Color::srgb(1.0, 0.0, 0.0), Some(&Visibility::Hidden))
    );
    assert_eq!(game.world().resource::<Gold>().0, 7);
}

#[test]
fn what_the_plugin_derives_is_neither_stored_nor_doubled() {
    let saves = tempfile::tempdir().unwrap();
    let mut game = launch(saves.path());
    game.set("rock", "Sprite(flip_y: true)");
    let children = game.get::<Children>("rock").len();
    for action in [Action::save("one"), Action::load("one")] {
        game.perform(action);
    }
    assert!(game.get::<Sprite>("rock").flip_y);
    assert_eq!(game.get::<Children>("rock").len(), children);
    let text = std::fs::read_to_string(saves.path().join("one.save.ron")).unwrap();
    assert!(
        text.contains(r#"(id: "rock", changes: (changed: [Sprite(flip_y: true)]))"#),
        "{text}"
    );
}

#[cfg(feature = "hot-reload")]
#[test]
fn edits_on_disk_reach_the_running_game_and_images_keep_their_handles() {
    let mut game = Game::new(&[("a", SCENE)]);
    let (rock, image) = (
        game.entity("rock"),
        game.get::<Sprite>("rock").image.clone(),
    );
    let edited = SCENE.replace("\"dot.png\"", "\"dot.png\", flip_x: true");
    std::fs::write(
        game.folder.path().join("a.scene.ron"),
        format!("(entities: {{{edited}}})"),
    )
    .unwrap();
    game.until(|game| game.get::<Sprite>("rock").flip_x);
    std::fs::write(
        game.folder.path().join("dot.png"),
        include_bytes!("../../../../assets/hero.png"),
    )
    .unwrap();
    game.until(|game| {
        game.world()
            .resource::<Assets<Image>>()
            .get(&image)
            .unwrap()
            .size()
            != UVec2::splat(4)
    });
    assert_eq!(
        (game.entity("rock"), &game.get::<Sprite>("rock").image),
        (rock, &image)
    );
    assert_eq!(
        game.world()
            .resource::<segue_bevy::segue::Loader>()
            .assets()
            .cached,
        1
    );
}
