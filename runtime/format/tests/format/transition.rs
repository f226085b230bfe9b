//! Effects, as people write them.

use segue_format::{Color, Direction, Effect, Project, TextFile};

fn read(effect: &str) -> Result<Effect, String> {
    let text = format!("(transitions: {{\n\"it\": (effect: {effect}, seconds: 1),\n}})");
    let project = Project::read(&TextFile::new("project.ron", text));
    project
        .map(|project| project.transitions[0].effect.clone())
        .map_err(|problem| problem.to_string())
}

#[test]
fn fields_and_their_names_may_be_left_out() {
    let wipe = |direction, color| Ok(Effect::Wipe { direction, color });
    for written in [
        r##"Wipe(Up, "#ffffff")"##,
        r##"Wipe /* so */ (color: "#ffffff", direction: Up,)"##,
    ] {
        assert_eq!(read(written), wipe(Direction::Up, Color::WHITE));
    }
    for written in ["Wipe", "Wipe()"] {
        assert_eq!(read(written), wipe(Direction::Right, Color::BLACK));
    }
    assert_eq!(
        read("Slide(direction: Down)"),
        Ok(Effect::Slide(Direction::Down))
    );
}

#[test]
fn a_slip_is_named_on_its_line() {
    let cases = [
        ("Fad", "did you mean `Fade`?"),
        (r#""Fade""#, "expected an effect, such as `Fade`"),
        ("Zoom(Left)", "expected `In` or `Out`, found `Left`"),
        (r##"Fade(colour: "#000000")"##, "Fade has no field `colour`"),
        (r#"Fade("black")"#, "is not a colour"),
        ("Dissolve(Up)", "Dissolve has no use for `Up`"),
        ("Iris(center: 5)", "expected a point"),
        ("Custom", r#"expected `Custom("name")`"#),
    ];
    for (written, message) in cases {
        let found = read(written).unwrap_err();
        assert!(
            found.starts_with("project.ron:2:") && found.contains(message),
            "{found}"
        );
    }
}
