//! Files and images come through the asset server.

use std::path::Path;

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::prelude::*;
use segue_bevy::Headless;
use segue_bevy::prelude::*;
use segue_bevy::segue::script::Run;

use crate::game::{Game, assets, project};

const DOT: &str = r#""it": (components: [Sprite(image: "dot.png")])"#;

#[test]
fn a_project_can_live_in_any_asset_source() {
    let root = Dir::default();
    root.insert_asset_text(
        Path::new("game/project.ron"),
        "\u{feff}(start: \"a #1\",\r\n assets: \"../art\")",
    );
    root.insert_asset_text(
        Path::new("game/a #1.scene.ron"),
        &format!("(entities: {{{DOT}}})"),
    );
    root.insert_asset(
        Path::new("art/dot.png"),
        include_bytes!("../../../tests/conformance/dot.png"),
    );
    let source =
        AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    let mut app = App::new();
    app.register_asset_source(AssetSourceId::from("memory"), source);
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin::default(),
        SeguePlugin::in_folder("memory://game"),
    ));
    let game = Game::start(app, project(&[]));
    let image = &game.get::<Sprite>("it").image;
    assert_eq!(image.path().unwrap().to_string(), "memory://art/dot.png");
    assert!(game.world().resource::<AssetServer>().is_loaded(image));
}

#[test]
fn an_image_that_is_missing_or_broken_fails_the_request_at_its_place_until_it_is_mended() {
    let scene = r#""it": (components: [Sprite(image: "new.png")])"#;
    let mut game = Game::new(&[("a", scene)]);
    assert_eq!(
        game.failure(),
        r#"a.scene.ron:1:47: no image is named "new.png""#
    );

    assert_eq!(game.should_exit(), Some(AppExit::error()));

    let folder = game.folder.path().to_owned();
    std::fs::write(folder.join("new.png"), "words").unwrap();
    game.perform(Action::go("a"));
    assert!(
        game.failure()
            .starts_with(r#"a.scene.ron:1:47: the image "new.png" cannot be used"#)
    );

    std::fs::copy(folder.join("dot.png"), folder.join("new.png")).unwrap();
    assert_eq!(game.perform(Action::go("a")).status(), Status::Active);
}

#[test]
fn a_project_that_cannot_be_opened_says_why_and_ends_the_app() {
    let cases = [
        ("(start: 3)", "project.ron:1:8"),
        ("(version: 2)", "of version 2"),
        (r#"(assets: "../art")"#, "set `AssetPlugin::file_path`"),
    ];
    for (text, message) in cases {
        let game = Game::new(&[("project.ron", text)]);
        assert_eq!(game.should_exit(), Some(AppExit::error()));
        let root = game.folder.path().to_owned();
        let headless = Headless(move |app: &mut App| {
            app.add_plugins((MinimalPlugins, assets(&root), SeguePlugin::default()));
        });
        let error = Run::launch(&headless).err().unwrap();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn an_app_that_is_only_ever_updated_plays_too() {
    let (mut app, folder) = (App::new(), project(&[("a", DOT)]));
    app.add_plugins((
        MinimalPlugins,
        assets(folder.path()),
        SeguePlugin::default(),
    ));
    app.update();
    let mut game = Game::start(app, folder);
    assert_eq!(game.count::<Sprite>(), 1);
}

/// The variable belongs to the whole process, so this test runs itself again with it.
#[test]
fn the_editors_scene_wins_over_the_games_own_first_request() {
    if std::env::var_os("SEGUE_SCENE").is_none() {
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let output = again
            .arg("the_editors_scene_wins")
            .env("SEGUE_SCENE", "pause")
            .output()
            .unwrap();
        let report = String::from_utf8(output.stdout).unwrap();
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }
    let enter = |mut stage: ResMut<Stage>| _ = stage.request(Action::go("b"));
    let game = Game::with(&[("a", "()")], default(), |app| {
        _ = app.add_systems(Startup, enter)
    });
    assert_eq!(game.stage().levels()[0].scenes, ["pause".into()]);
}
