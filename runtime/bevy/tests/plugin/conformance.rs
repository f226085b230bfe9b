//! The scripts that state the stage's rules, and the sample's own, in a Bevy app.

use std::path::Path;

use bevy::input::common_conditions::input_pressed;
use bevy::prelude::*;
use segue_bevy::Headless;
use segue_bevy::prelude::*;
use segue_bevy::segue::format::{KEYS, TextFile};
use segue_bevy::segue::script::Script;

use crate::game::{assets, project};

/// Plays every script in a folder of a project, and returns how many there were.
fn play_all(project: &'static str, folder: &str) -> usize {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let scripts = root.join(project).join(folder).read_dir().unwrap();
    let game = Headless(move |app: &mut App| {
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            assets(&root),
            SeguePlugin::in_folder(project),
        ));
    });
    let play = |entry: std::io::Result<std::fs::DirEntry>| {
        let path = entry.unwrap().path();
        let file = TextFile::new(
            &path.to_string_lossy(),
            std::fs::read_to_string(&path).unwrap(),
        );
        if let Err(problem) = Script::read(file).and_then(|script| script.play(&game)) {
            panic!("{}", problem.report(false));
        }
    };
    scripts.map(play).count()
}

#[test]
fn the_conformance_scripts_pass() {
    let counts = [
        "basics",
        "lifecycle",
        "persistence",
        "prefabs",
        "reload",
        "streaming",
    ]
    .map(|folder| play_all("runtime/tests/conformance", &format!("tests/{folder}")));
    assert_eq!(counts, [9, 20, 8, 2, 3, 2]);
}

#[test]
fn the_samples_script_passes() {
    assert_eq!(play_all("scenes", "tests"), 2);
}

fn play(scene: &str, steps: &str, add: fn(&mut App)) {
    let folder = project(&[("a", scene)]);
    let root = folder.path().to_owned();
    let game = Headless(move |app: &mut App| {
        add(app.add_plugins((MinimalPlugins, assets(&root), SeguePlugin::default())));
    });
    let script = Script::read(TextFile::new(
        "test.play.ron",
        format!("(steps: [{steps}])"),
    ));
    assert_eq!(
        script
            .unwrap()
            .play(&game)
            .map_err(|problem| problem.to_string()),
        Ok(())
    );
}

#[test]
fn every_key_of_bevys_reaches_the_built_in_components() {
    let listener =
        |key| format!(r#""{key}": (components: [OnKey(key: "{key}", actions: [Destroy(".")])]),"#);
    let steps = |key| {
        format!(r#"Expect(Exists("{key}")), Press("{key}"), Frames(1), Expect(Absent("{key}")),"#)
    };
    let keys = || KEYS.iter().copied();
    play(
        &keys().map(listener).collect::<String>(),
        &keys().map(steps).collect::<String>(),
        |_| {},
    );
}

#[test]
fn a_scripts_keys_reach_the_games_systems() {
    let steps = r#"Hold("Up", 3), Frames(2), Expect(At("kite", (0, 3)))"#;
    play(r#""kite": (components: [Traveler])"#, steps, |app| {
        let rise = |mut kite: Single<&mut Transform, With<Owner>>| kite.translation.y += 1.0;
        app.add_systems(Update, rise.run_if(input_pressed(KeyCode::ArrowUp)));
    });
}
