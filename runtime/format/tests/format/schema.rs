//! The schema file.

use segue_format::{Schema, TextFile};

fn read(text: &str) -> Result<Schema, String> {
    let file = TextFile::new("schema.ron", text);
    Schema::default()
        .with_file(&file)
        .map_err(|problem| problem.to_string())
}

const TREE: &str = r#"(
    components: [(name: "Tree", doc: "Says \"hi\"\nin\\two lines", fields: [
        (name: "age", type: Within(Int(0, 18446744073709551615), 1, inf)),
        (name: "root", type: Named("Node"), default: (label: "a // b")),
        (name: "fruit", type: Option(Map(Char, Vector(Float, ["x", "y"]))), default: {'a': (0.1, 2)}),
    ])],
    types: {"Node": Struct((name: "Node", fields: [
        (name: "label", type: Text(Words)), (name: "branches", type: List(Named("Node"))),
    ]))},
)"#;

#[test]
fn a_schema_reads_back_as_it_was_written_however_it_is_saved() {
    let schema = read(TREE).unwrap();
    let defaults = r#"Tree(age: 1, root: (label: "a // b"), fruit: {'a': (0.1, 2)})"#;
    assert_eq!(schema.components["Tree"].defaults().to_string(), defaults);
    let text = schema.to_file();
    for saved in [
        text.clone(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
    ] {
        assert!(Schema::is_exported(&saved));
        assert_eq!(read(&saved), Ok(schema.clone()));
    }
}

#[test]
fn what_no_type_could_be_is_refused_at_its_place() {
    let cases = [
        (
            r#"Named("Node"), d"#,
            r#"Named("Nod"), d"#,
            r#"2:25: no type is named "Nod"; did you mean "Node"?"#,
        ),
        ("1, inf", "2, 1", "2:25: a range here ends before it starts"),
        (
            "1, inf",
            "NaN, 1",
            "2:25: a range here ends before it starts",
        ),
        (
            r#"name: "age", "#,
            "",
            "2:25: `Tree` must name all of its fields, or none",
        ),
        (
            r#"List(Named("Node"))"#,
            r#"Named("Node")"#,
            "2:25: this type contains itself: Node > Node",
        ),
        (
            "(\n    components",
            "(version: 9,\n    components",
            "1:11: this file is of version 9",
        ),
    ];
    for (from, to, message) in cases {
        let error = read(&TREE.replace(from, to)).unwrap_err();
        assert!(
            error.starts_with(&format!("schema.ron:{message}")),
            "{error}"
        );
    }
}

#[test]
fn a_default_that_is_left_out_is_filled_at_every_depth() {
    let text = r#"(
        components: [(name: "Chest", fields: [(name: "drop", type: Named("Loot"))])],
        types: {"Loot": Enum("Loot", [(name: "Gold", fields: [(type: Int(1, 9))])])},
    )"#;
    assert_eq!(
        read(text).unwrap().components["Chest"]
            .defaults()
            .to_string(),
        "Chest(drop: Gold(1))"
    );
}
