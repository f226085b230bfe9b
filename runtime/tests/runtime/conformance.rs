//! The scripts that state the stage's rules, and the sample's own.

use std::path::Path;

use segue::Segue;
use segue::format::TextFile;
use segue::script::Script;

use crate::game::{outcome, project};
use crate::typed::typed;

/// Plays every script in a folder of a project, and returns how many there were.
fn play_all(project: &str, folder: &str, with_types: fn(Segue) -> Segue) -> usize {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(project);
    let segue = with_types(Segue::open(&root).unwrap());
    let play = |entry: std::io::Result<std::fs::DirEntry>| {
        let path = entry.unwrap().path();
        let file = TextFile::new(
            &path.to_string_lossy(),
            std::fs::read_to_string(&path).unwrap(),
        );
        if let Err(problem) = Script::read(file).and_then(|script| script.play(&segue)) {
            panic!("{}", problem.report(false));
        }
    };
    root.join(folder).read_dir().unwrap().map(play).count()
}

#[test]
fn the_conformance_scripts_pass_with_data_and_with_rust_types() {
    for with_types in [|segue| segue, typed] {
        let counts = [
            "basics",
            "lifecycle",
            "persistence",
            "prefabs",
            "reload",
            "streaming",
        ]
        .map(|folder| play_all("tests/conformance", &format!("tests/{folder}"), with_types));
        assert_eq!(counts, [9, 20, 8, 2, 3, 2]);
    }
}

#[test]
fn the_samples_scripts_pass() {
    assert_eq!(play_all("../scenes", "tests", |segue| segue), 2);
}

#[test]
fn every_false_expectation_says_what_was_found() {
    let scene = r#""door": (components: [Transform(position: (3, 4)), Lock(open: false), Camera(follow: "door")])"#;
    let segue = project(&[("a", scene)]);
    let cases = [
        (r#"Stack([["b"]])"#, r#"the stack [["b"]], found [["a"]]"#),
        (
            r#"Exists("dor")"#,
            r#""dor", found no such entity in [["a"]]"#,
        ),
        (r#"Absent("door")"#, r#"no "door", found that it exists"#),
        (r#"Count("Lock", 2)"#, "2 with Lock, found 1"),
        (
            r#"Has("door", Lock(open: true))"#,
            r#"Lock(open: true) on "door", found Lock(open: false)"#,
        ),
        (
            r#"Has("door", Lock(key: 1))"#,
            r#"Lock(key: 1) on "door", found Lock(open: false)"#,
        ),
        (
            r#"Has("door", Walker())"#,
            r#"Walker() on "door", found no such component"#,
        ),
        (
            r#"Lacks("door", "Lock")"#,
            r#"no Lock on "door", found Lock(open: false)"#,
        ),
        (
            r#"At("door", (3, 4.5))"#,
            r#""door" at (3, 4.5), found it at (3, 4)"#,
        ),
        (
            r#"Unbound("door")"#,
            r#""door" to follow nothing, found that it follows "door""#,
        ),
        (
            r#"Follows("door", "a:")"#,
            r#""door" to follow "a:", found that it follows "door""#,
        ),
        (
            r#"Status("a", Failed)"#,
            r#""a" to be Failed, found it Active"#,
        ),
        (r#"Paused("a")"#, r#""a" paused, found it running"#),
        (r#"Shown("b")"#, r#""b" shown, found it not loaded"#),
        (r#"Progress("a", 0.5)"#, "a progress of 0.5, found 1.00"),
        ("Cover(0.5)", "a cover of 0.5, found 0.00"),
        (
            r#"Times(Loaded("a"), 2)"#,
            r#"Loaded("a") 2 times, found it 1 times"#,
        ),
        (
            r#"Events([Loaded("a"), Loading("a")])"#,
            r#"Loading("a") in that order, found [Loading("a"), Progress("a"), Loaded("a")]"#,
        ),
    ];
    for (expectation, message) in cases {
        let found = outcome(&segue, &format!("Expect({expectation})"));
        assert_eq!(found, Err(format!("test.play.ron:2:1: expected {message}")));
    }
}

#[test]
fn a_slip_in_a_script_fails_it() {
    let segue = project(&[("a", r#""door": ()"#)]);
    let cases = [
        ("Setle", "did you mean `Settle`?"),
        (r#"Do(Go(scen: "a"))"#, "did you mean `scene`?"),
        (r#"Press("Escap")"#, r#"did you mean "Escape"?"#),
        (
            r#"Delay("b", 5)"#,
            r#"no scene, prefab or asset is named "b""#,
        ),
        (
            r#"Do(Spawn(prefab: "p")), Settle, Expect(Count("Coin", 1))"#,
            r#"a request failed: no prefab is named "p""#,
        ),
        (r#"Click("door")"#, "has no Button"),
        (r#"Expect(Times(Loded("a"), 0))"#, "did you mean `Loaded`?"),
        (
            r#"Expect(Has("door", Transform(zz: 1)))"#,
            "did you mean `z`?",
        ),
    ];
    for (step, message) in cases {
        let found = outcome(&segue, step).unwrap_err();
        assert!(
            found.starts_with("test.play.ron:2:") && found.contains(message),
            "{found}"
        );
    }
}
