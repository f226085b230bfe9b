//! The checks that need no component types. Those that do are tested with the runtime's schema.

use indoc::indoc;
use segue_format::{Contents, FileName, Problem, Schema, TextFile, check};

fn problems(files: &[(&str, &str)]) -> Vec<Problem> {
    let text = |&(path, text): &(&str, &str)| {
        (
            FileName::from_path(path).unwrap(),
            Ok(TextFile::new(path, text)),
        )
    };
    let contents = Contents {
        texts: files.iter().map(text).collect(),
        ..Contents::default()
    };
    check(&contents, &Schema::default(), &|_| Ok(()))
}

#[test]
fn a_report_quotes_the_line_and_suggests_a_mend() {
    let found = problems(&[
        ("project.ron", "(\r\n    start: \"cavw\",\r\n)"),
        ("cave.scene.ron", "()"),
    ]);
    let expected = indoc! {r#"
        error: no scene is named "cavw"
         --> project.ron:2:12
          |
        2 |     start: "cavw",
          |            ^^^^^^ did you mean "cave"?"#};
    assert_eq!(found[0].report(false), expected);
}

#[test]
fn names_in_a_scene_are_checked() {
    let scene = indoc! {r#"
        (with: ["../hud"], transition: "fad", colour: 1, entities: {
            "a": (prefab: "Guard", parnet: "b"),
            "b": (parent: "aa", components: [Data(1 2)]),
        })
    "#};
    let project = r#"(transitions: {"fade": ()})"#;
    let found = problems(&[
        ("project.ron", project),
        ("a.scene.ron", scene),
        ("guard.prefab.ron", "()"),
    ]);
    let line = |problem: &Problem| {
        format!(
            "{:?} {} {problem}",
            problem.cause.severity(),
            problem.cause.code()
        )
    };
    let expected = [
        r#"Error bad-path a.scene.ron:1:9: "../hud" leads outside the project; paths are relative, without `..` or `:`"#,
        r#"Error unknown-transition a.scene.ron:1:32: no transition is named "fad"; did you mean "fade"?"#,
        "Warning unknown-field a.scene.ron:1:39: a scene has no field `colour`; it stays in the file, and is ignored",
        r#"Error unknown-prefab a.scene.ron:2:19: no prefab is named "Guard"; did you mean "guard"?"#,
        "Error unknown-field a.scene.ron:2:28: an entity has no field `parnet`; did you mean `parent`?",
        r#"Error unknown-entity a.scene.ron:3:19: no entity is named "aa"; did you mean "a"?"#,
        "Error unexpected a.scene.ron:3:45: expected `,` or `)`, found `2`",
    ];
    assert_eq!(found.iter().map(line).collect::<Vec<_>>(), expected);
}

#[test]
fn a_broken_prefab_is_reported_once_however_many_use_it() {
    let user = r#"(entities: {"a": (prefab: "p")})"#;
    let found = problems(&[
        ("a.scene.ron", user),
        ("b.scene.ron", user),
        ("p.prefab.ron", "(root: "),
    ]);
    let lines: Vec<_> = found.iter().map(ToString::to_string).collect();
    assert_eq!(
        lines,
        ["p.prefab.ron:1:8: expected a value, found the end of the text"]
    );
}

#[test]
fn what_would_silently_do_nothing_is_reported() {
    let scene =
        r#"(entities: {"a": (prefab: "p", remove: ["Soild"]), "b": (overrides: {"x": ()})})"#;
    let project = r#"(inputs: {"pause": ["Escpae", "PadStart"]}, screen: (0, 1))"#;
    let found = problems(&[
        ("project.ron", project),
        ("a.scene.ron", scene),
        ("p.prefab.ron", "(root: (components: [Solid]))"),
    ]);
    let expected = [
        r#"this override has no effect, because the prefab has no "Soild"; did you mean "Solid"?"#,
        r#"this override has no effect, because the prefab has no "x""#,
        r#"no key is named "Escpae"; did you mean "Escape"?"#,
        "expected a whole number from 1 to 16384, found `0`",
    ];
    assert_eq!(
        found
            .iter()
            .map(|problem| problem.cause.message())
            .collect::<Vec<_>>(),
        expected
    );
}
