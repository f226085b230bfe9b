//! The reader agrees with `ron`, and says where a text goes wrong.

use indoc::indoc;
use proptest::prelude::*;
use segue_format::{Outline, Project, Reader, TextFile, Value};

use crate::generate::{habits, seeded, untidy, value};

/// What `ron` reads. It takes `( )` for an empty sequence and `()` for a unit, which are one here.
fn by_ron(text: &str) -> Option<String> {
    let value: ron::Value = ron::from_str(text).ok()?;
    Some(format!("{value:?}").replace("Seq([])", "Unit"))
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_value_reads_back_however_it_is_spaced(value in value(), habits in habits()) {
        let text = untidy(&value, &habits);
        prop_assert_eq!(text.parse::<Value>(), Ok(value.clone()));
        prop_assert_eq!(by_ron(&text).unwrap(), by_ron(&value.to_string()).unwrap());
    }

    #[test]
    fn skimming_ends_where_reading_does(value in value(), habits in habits()) {
        let text = format!("({})", untidy(&value, &habits));
        let padded = format!("{text}, Next()");
        let span = Reader::new(&padded, 0).spanned(Reader::skim).unwrap().span;
        prop_assert_eq!(span.end(), text.len());
    }

    #[test]
    fn a_damaged_scene_is_read_or_refused_without_a_panic(
        value in value(), habits in habits(), cut: prop::sample::Index, junk in "[\"'()\\[\\]{}#/*,:r é]{0,3}",
    ) {
        let mut text = format!(r#"(entities: {{"a": (components: [Data({})])}})"#, untidy(&value, &habits));
        text.insert_str(text.floor_char_boundary(cut.index(text.len())), &junk);
        let file = TextFile::new("a.scene.ron", text);
        if let Err(problem) = Outline::read(file) {
            prop_assert!(problem.report(false).contains("a.scene.ron"));
        }
    }
}

#[test]
fn rare_literals_mean_what_ron_says() {
    let cases = [
        ("0xff", "255"),
        ("-0b11", "-3"),
        ("1_000", "1000"),
        ("7u8", "7u8"),
        ("+5", "5"),
        (".5", "0.5"),
        ("2.", "2.0"),
        ("1e3", "1000.0"),
        ("1.5f32", "1.5f32"),
        ("-inf", "-inf"),
        ("NaN", "NaN"),
        (r###"r#"a "raw" \ one"#"###, r#""a \"raw\" \\ one""#),
        (r#""\u{e9}\x41\n""#, r#""éA\n""#),
        (r"'\''", r"'\''"),
        ("b\"bytes\"", "b\"bytes\""),
        ("r#type", "type"),
        ("#![enable(implicit_some)] 1", "1"),
        ("\u{2028}1 // end", "1"),
    ];
    for (text, plain) in cases {
        assert!(by_ron(text).is_some(), "ron refuses {text}");
        assert_eq!(text.parse::<Value>().expect(text).to_string(), plain);
    }
}

#[test]
fn what_ron_refuses_is_refused() {
    for text in [
        "",
        "(,)",
        "[1 2]",
        "(a: 1, 2)",
        "{1}",
        "1.2.3",
        "0xzz",
        "'ab'",
        "\"\\q\"",
        "/* 1",
        "1 2",
        "A[1]",
        "“a”",
    ] {
        assert_eq!(by_ron(text), None, "{text}");
        assert!(text.parse::<Value>().is_err(), "{text}");
    }
}

#[test]
fn an_f32_is_written_in_its_shortest_exact_form() {
    let written = [0.1_f32, 64.0, -2.5, 1e-7].map(|number| Value::from(number).to_string());
    assert_eq!(written, ["0.1", "64", "-2.5", "1e-7"]);
}

fn refusal(text: &str) -> String {
    Outline::read(TextFile::new("a.scene.ron", text))
        .unwrap_err()
        .to_string()
}

#[test]
fn a_slip_inside_a_component_is_reported_where_it_is() {
    let text = indoc! {r#"
        (entities: {
            "a": (components: [Barrel(hp: ]),
            "b": (),
        })
    "#};
    assert_eq!(
        refusal(text),
        "a.scene.ron:2:35: expected a value, found `]`"
    );
}

#[test]
fn columns_count_characters_and_skip_the_byte_order_mark() {
    let text = "\u{feff}(entities: {\"é\": (persist: Kept)})";
    assert_eq!(
        refusal(text),
        "a.scene.ron:1:28: expected `Keep` or `Remember`, found `Kept`"
    );
}

#[test]
fn a_newer_version_is_refused_before_anything_else() {
    let message = "this file is of version 2, and this Segue reads up to version 1";
    assert!(refusal("(entities: [1], version: 2)").contains(message));
    assert!(refusal("(version: 2, entities: @)").contains(message));
}

#[test]
fn conflict_markers_and_other_encodings_are_named() {
    assert!(
        refusal("(entities: {\n<<<<<<< HEAD\n})")
            .contains("2:1: this file has an unresolved merge conflict")
    );
    assert!(refusal("(// old Mac\r)").contains("lines end in CR alone"));
    assert!(refusal("(\u{a0})").ends_with("found the invisible character \\u{a0}"));
    let latin1 = TextFile::from_bytes("a.scene.ron", b"(\n// caf\xe9\n)"[..].into());
    assert!(
        latin1
            .unwrap_err()
            .to_string()
            .starts_with("a.scene.ron:2:7: this file is not UTF-8")
    );
}

/// A large file is read on several threads, from guesses at where entities start.
#[test]
fn text_that_only_looks_like_entities_does_not_mislead_the_threads() {
    let entities = |ids: std::ops::Range<u32>| {
        ids.map(|id| format!("\n  \"{id}\": (components: [N({id})]),"))
            .collect::<String>()
    };
    for hidden in [0..0, 100_000..140_000] {
        let text = format!(
            "(entities: {{{} /* {} */ {}}})",
            entities(0..20_000),
            entities(hidden),
            entities(20_000..40_000)
        );
        let outline = Outline::read(TextFile::new("a.scene.ron", &*text)).unwrap();
        let written = |entry: &segue_format::outline::Entry| {
            text[outline.components[entry.components.start as usize]
                .span
                .range()]
            .to_owned()
        };
        assert!(
            outline
                .entries
                .iter()
                .map(written)
                .eq((0..40_000).map(|id| format!("N({id})")))
        );
    }
}

#[test]
fn deep_nesting_is_refused_and_does_not_overflow() {
    let text = format!("(junk: {})", "[".repeat(100_000));
    assert!(refusal(&text).contains("nested deeper than the limit of 64"));
}

#[test]
fn the_project_file_reads_with_a_byte_order_mark_and_suggests_an_effect() {
    let read = |text: &str| Project::read(&TextFile::new("project.ron", text));
    assert_eq!(
        read("\u{feff}(\r\n\tstart: \"menu\",\r\n)").unwrap().start,
        Some("menu".into())
    );
    assert_eq!(
        read("(\n  transitions: {\"a\": (effect: Fde())})")
            .unwrap_err()
            .to_string(),
        "project.ron:2:36: Effect has no variant `Fde`; did you mean `Fade`?"
    );
}
