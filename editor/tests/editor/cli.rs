//! The `segue` program, as a shell runs it.

use indoc::indoc;

use crate::project::{Project, repository, segue};

#[track_caller]
fn assert_says((status, output): (i32, String), expected_status: i32, expected: &str) {
    assert!(
        status == expected_status && output.contains(expected),
        "exit {status}:\n{output}"
    );
}

#[test]
fn the_sample_checks_clean_and_plays() {
    assert_says(segue(repository(), &["check"]), 0, "0 errors, 0 warnings");
    assert_says(
        segue(repository(), &["test", "scenes/town.scene.ron"]),
        0,
        "2 passed, 0 failed",
    );
}

/// Each RON sample in the manual starts with a comment that names its file.
#[test]
fn the_manuals_samples_are_a_project_that_checks_clean_and_plays() {
    let project = Project::with("()");
    std::fs::create_dir(project.root.join("prefabs")).unwrap();
    for page in [
        include_str!("../../../docs/files.md"),
        include_str!("../../../docs/commands.md"),
    ] {
        for sample in page.split("```ron\n// ").skip(1) {
            let (path, rest) = sample.split_once('\n').unwrap();
            project.write(path, rest.split_once("```").unwrap().0);
        }
    }
    assert_says(
        segue(&project.root, &["check"]),
        0,
        "5 files: 0 errors, 0 warnings",
    );
    assert_says(segue(&project.root, &["test"]), 0, "1 passed, 0 failed");
}

#[test]
fn a_new_project_plays_and_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(
        segue(folder.path(), &["new", "mon jeu é"]),
        0,
        "Made a project",
    );
    assert_says(
        segue(folder.path(), &["check", "mon jeu é"]),
        0,
        "0 errors, 0 warnings",
    );
    assert_says(
        segue(folder.path(), &["test", "mon jeu é"]),
        0,
        "1 passed, 0 failed",
    );
    let project = folder.path().join("mon jeu é/project.ron");
    assert!(
        std::fs::read_to_string(&project)
            .unwrap()
            .contains("name: \"mon jeu é\"")
    );
    std::fs::remove_file(&project).unwrap();
    assert_says(
        segue(folder.path(), &["new", "mon jeu é"]),
        1,
        "exists already, so nothing was written",
    );
    assert!(!project.exists());
}

#[test]
fn the_basic_scripts_pass_and_a_false_expectation_says_what_it_found() {
    assert_says(
        segue(
            repository(),
            &["test", "runtime/tests/conformance", "tests/basics"],
        ),
        0,
        "9 passed, 0 failed",
    );
    let project = Project::with("()");
    project.write(
        "wrong.play.ron",
        "(steps: [\n    Expect(Stack([[\"cave\"]])),\n])",
    );
    let expected = indoc! {r#"
        FAIL wrong.play.ron
        error: expected the stack [["cave"]], found [["a"]]
         --> wrong.play.ron:2:5
    "#};
    assert_says(
        segue(&project.root, &["test", "wrong.play.ron"]),
        1,
        expected,
    );
}

#[test]
fn check_names_each_problem_with_its_place() {
    let project = Project::with(indoc! {r#"
        (entities: {
            "door": (components: [
                Sprite(image: "Door.png", colr: 1),
                Trigger(on_enter: [Go(scene: "cavw"), Go(at: "dor", scene: "a"), Push()]),
                Camera(follow: "ghost"), OnKey(key: "Esc"), Soild(),
            ]),
        })
    "#});
    project.write("cave.scene.ron", "()");
    project.write("door.png", "");
    let (status, json) = segue(&project.root, &["check", "--json"]);
    let line = |record: &serde_json::Value| {
        let text = |key: &str| record[key].as_str().unwrap();
        format!(
            "{} {} {}:{}:{} {}",
            text("severity"),
            text("code"),
            text("file"),
            record["line"],
            record["column"],
            text("message")
        )
    };
    let found: Vec<_> = serde_json::from_str::<Vec<_>>(&json)
        .unwrap()
        .iter()
        .map(line)
        .collect();
    let expected = [
        r#"error unknown-image a.scene.ron:3:23 no image is named "Door.png"; did you mean "door.png"?"#,
        "error unknown-field a.scene.ron:3:35 Sprite has no field `colr`; did you mean `color`?",
        r#"error unknown-scene a.scene.ron:4:38 no scene is named "cavw"; did you mean "cave"?"#,
        r#"error unknown-entity a.scene.ron:4:54 the scene "a" has no entity `dor`; did you mean `door`?"#,
        "error bad-value a.scene.ron:4:78 Push names no `scene`",
        r#"warning unbound-address a.scene.ron:5:24 "ghost" matches no entity in its scene, and no kept one"#,
        r#"error unknown-key a.scene.ron:5:45 no key is named "Esc"; did you mean "Escape"?"#,
        "warning unknown-component a.scene.ron:5:53 `Soild` is not a known component, so it is kept as data; did you mean `Solid`?",
    ];
    assert_eq!((status, found), (1, expected.map(String::from).into()));
    assert_says(
        segue(&project.root, &["check"]),
        1,
        "^^^^^^ did you mean \"cave\"?",
    );
}

#[test]
fn set_changes_only_the_bytes_of_the_value() {
    let clean = "(\n    state: [Score(points: 0)],\n    entities: {\n        // a door\n        \"door\": (components: [Transform(z: /* low */ 1 ,)]), // oak\n    },\n)";
    for text in [
        clean.to_owned(),
        format!(
            "\u{feff}{}",
            clean.replace("    ", "\t").replace('\n', "\r\n")
        ),
    ] {
        let project = Project::with(&text);
        assert_eq!(
            segue(&project.root, &["set", ".", "a:door", "Transform(z: 2.5)"]),
            (0, String::new())
        );
        assert_eq!(
            segue(&project.root, &["set", ".", "a:", "Score(points: 7)"]),
            (0, String::new())
        );
        assert_eq!(
            project.read("a.scene.ron"),
            text.replace("1 ,", "2.5 ,")
                .replace("points: 0", "points: 7")
        );
    }
}

#[test]
fn set_reaches_into_instances_and_prefabs() {
    let project = Project::sample();
    let hero = project.read("prefabs/hero.prefab.ron");
    assert_eq!(
        segue(
            &project.root,
            &["set", ".", "town:hero/lantern", "Sprite(flip_x: true)"]
        )
        .0,
        0
    );
    assert_eq!(
        segue(
            &project.root,
            &["set", ".", "prefabs/hero:.", "Walker(speed: 90)"]
        )
        .0,
        0
    );
    assert!(
        project
            .read("town.scene.ron")
            .contains("\"lantern\": (components: [")
    );
    assert_eq!(
        project.read("prefabs/hero.prefab.ron"),
        hero.replace("70", "90")
    );
}

#[test]
fn a_wrong_set_says_why_and_writes_nothing() {
    let text = r#"(entities: {"door": ()})"#;
    let project = Project::with(text);
    project.write("new.scene.ron", "(version: 9)");
    let cases = [
        (
            "a:dor",
            "Player",
            1,
            "no entity is named \"dor\"; did you mean \"door\"?",
        ),
        (
            "a:door/knob",
            "Player",
            1,
            "no entity is named \"door/knob\"",
        ),
        ("b:door", "Player", 1, "no scene is named \"b\""),
        ("new:door", "Player", 1, "this file is of version 9"),
        ("a:door", "Transform(z: \"up\")", 1, "expected a number"),
        (
            "a:door",
            "Transform(positon: (1, 2))",
            1,
            "did you mean `position`?",
        ),
        ("a:door", "5", 1, "expected a component"),
        ("a:door", "Transform(z: ", 2, "expected a value"),
        ("door", "Player", 2, "it needs a scene before it"),
    ];
    for (address, component, status, message) in cases {
        assert_says(
            segue(&project.root, &["set", ".", address, component]),
            status,
            message,
        );
    }
    assert_eq!(
        [project.read("a.scene.ron"), project.read("new.scene.ron")],
        [text, "(version: 9)"]
    );
}

#[test]
fn wrong_usage_exits_with_2() {
    let nowhere = tempfile::tempdir().unwrap();
    assert_says(
        segue(nowhere.path(), &["chek"]),
        2,
        "neither a command nor a path",
    );
    assert_says(
        segue(nowhere.path(), &["check"]),
        2,
        "there is no project.ron",
    );
    assert_says(
        segue(repository(), &["test", ".", "gone.play.ron"]),
        2,
        "does not exist",
    );
}

#[test]
fn render_draws_what_the_camera_sees_or_all_of_it() {
    let project = Project::with(indoc! {r##"
        (background: "#0000ff", entities: {
            "camera": (components: [Transform(position: (100, 0)), Camera(zoom: 2)]),
            "sheet": (components: [Transform(position: (100, 0)), Sprite(image: "sheet.png", rect: (1, 0, 2, 1), flip_x: true, size: (8, 4))]),
            "far": (components: [Transform(position: (3000, 10)), Shape(size: (4, 4), fill: "#ff000080")]),
        })
    "##});
    let [black, red, green, blue] = [
        [0, 0, 0, 255],
        [255, 0, 0, 255],
        [0, 255, 0, 255],
        [0, 0, 255, 255],
    ];
    image::RgbaImage::from_raw(3, 1, [black, red, green].concat())
        .unwrap()
        .save(project.root.join("sheet.png"))
        .unwrap();
    let render = |flags: &[&str]| {
        assert_says(
            segue(
                &project.root,
                &[&["render", "--scene", "a", "--out", "out.png"], flags].concat(),
            ),
            0,
            "",
        );
        image::open(project.root.join("out.png"))
            .unwrap()
            .into_rgba8()
    };
    let seen = render(&[]);
    assert_eq!(seen.dimensions(), (64, 32));
    assert_eq!(
        [23, 24, 31, 32, 39, 40].map(|x| seen[(x, 16)].0),
        [blue, green, green, red, red, blue]
    );

    let whole = render(&["--whole", "--transparent"]);
    assert_eq!(whole.dimensions(), (2906, 14));
    assert_eq!(
        [(0, 13), (7, 10), (8, 10), (2905, 0)].map(|place| whole[place].0),
        [green, red, [0; 4], [255, 0, 0, 128]]
    );
    assert_says(
        segue(
            &project.root,
            &["render", "--scene", "A", "--out", "out.png"],
        ),
        1,
        "did you mean \"a\"?",
    );
}

#[test]
fn set_never_writes_over_what_has_another_shape() {
    for entity in [
        "(Chest(gold: 5), Lid)",
        "[Chest(gold: 5)]",
        "(components: (Chest(gold: 5)))",
        "(components: [Chest(5)])",
    ] {
        let text = format!("(entities: {{\"it\": {entity}}})");
        let project = Project::with(&text);
        assert_says(
            segue(&project.root, &["set", ".", "a:it", "Chest(open: true)"]),
            1,
            "error: ",
        );
        assert_eq!(project.read("a.scene.ron"), text);
    }
}

#[test]
fn check_opens_images_and_state_and_leaves_a_games_own_components_alone() {
    let project = Project::with(indoc! {r#"
        (entities: {
            "a": (components: [Sprite(image: "text.png"), Talker(line: 1), Time(3)]),
            "b": (components: [Sprite(image: ".art/dot.png"), Timer(actions: [Pop(state: [Walker(speed: "x")])])]),
        })
    "#});
    project.write("text.png", "not a picture");
    std::fs::create_dir(project.root.join(".art")).unwrap();
    image::RgbaImage::new(1, 1)
        .save(project.root.join(".art/dot.png"))
        .unwrap();
    for expected in [
        "it is not a PNG",
        "expected a number",
        "2 errors, 0 warnings",
    ] {
        assert_says(segue(&project.root, &["check"]), 1, expected);
    }
}

#[test]
fn a_schema_file_has_a_games_components_checked_set_and_tested_with_their_defaults() {
    let project = Project::with(r#"(entities: {"hero": (components: [Health(max: 12)])})"#);
    let schema = r#"(components: [(name: "Health", fields: [
        (name: "current", type: Int(0, 255), default: 3), (name: "max", type: Within(Int(0, 255), 1, 9)),
    ])])"#;
    project.write("schema.ron", schema);
    project.write(
        "a.play.ron",
        r#"(steps: [Expect(Has("hero", Health(current: 3)))])"#,
    );
    let run = |arguments: &[&str]| segue(&project.root, arguments);
    assert_says(
        run(&["check"]),
        0,
        "warning: this number is meant to be from 1 to 9",
    );
    assert_says(
        run(&["set", ".", "a:hero", "Health(curent: 1)"]),
        1,
        "did you mean `current`?",
    );
    assert_says(run(&["test"]), 0, "1 passed");

    project.write("schema.ron", &schema.replace("Within", "Withn"));
    assert_says(run(&["check"]), 1, "schema.ron:2:");
}

#[test]
fn check_says_what_of_a_save_no_longer_fits() {
    let old = repository().join("runtime/tests/saves/1");
    assert_says(
        segue(&old, &["check", "--save", "old.save.ron"]),
        0,
        "0 errors, 0 warnings",
    );
    let project = Project::with("()");
    let save = r#"(version: 1, stack: [(scene: "a", memory: (entities: [(id: "gem", destroyed: true)]))])"#;
    project.write("one.save.ron", save);
    let check = || segue(&project.root, &["check", "--save", "one.save.ron"]);
    assert_says(
        check(),
        0,
        "\"a:gem\" is skipped: its scene does not have it any more\n --> one.save.ron:1:60",
    );
    project.write("one.save.ron", &save[..40]);
    assert_says(check(), 1, "one.save.ron:1:");
}

#[test]
fn check_knows_what_is_carried_and_warns_of_a_room_that_is_streamed_twice() {
    let project = Project::with(
        r#"(entities: {"pet": (components: [Timer(actions: [Go(scene: "b", carry: ["pet"]), Forget(group: "x")])])})"#,
    );
    let rooms = r#"(entities: {"1": (components: [Camera(follow: "pet"), Streamed(scene: "a")]), "2": (components: [Streamed(scene: "a")])})"#;
    project.write("b.scene.ron", rooms);
    assert_says(segue(&project.root, &["check"]), 0, "0 errors, 1 warning");
    assert_says(segue(&project.root, &["check"]), 0, "is streamed twice");
}
