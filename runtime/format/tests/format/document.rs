//! Edits change only what they must, and undo gives back the bytes.

use indoc::indoc;
use proptest::prelude::*;
use segue_format::{Authored, Document, Result, TextFile, Value};

use crate::generate::{habits, seeded, untidy, value};

/// The text after a change. On the way, checks that a clone from before it is not affected.
fn after(path: &str, text: &str, change: impl FnOnce(&mut Document) -> Result<()>) -> String {
    let mut document = Document::read(&TextFile::new(path, text)).unwrap();
    let before = document.clone();
    change(&mut document).unwrap();
    assert_eq!(before.text(), text);
    assert_eq!(document == before, document.text() == text);
    document.text()
}

fn edit(text: &str, id: &str, change: impl FnOnce(&mut Authored)) -> String {
    after("a.scene.ron", text, |document| {
        document.edit(&id.into(), change)
    })
}

fn merge(text: &str, id: &str, component: &str) -> String {
    edit(text, id, |entity| {
        entity.merge_component(&component.parse().unwrap())
    })
}

fn insert(text: &str, components: &[&str]) -> String {
    let mut entity = Authored::default();
    components
        .iter()
        .for_each(|text| entity.set_component(text.parse().unwrap()));
    after("a.scene.ron", text, |document| {
        document.insert("new".into(), &entity, None)
    })
}

fn remove(text: &str, id: &str) -> String {
    after("a.scene.ron", text, |document| document.remove(&id.into()))
}

const TOWN: &str = indoc! {r#"
    (
        entities: {
            // The way out.
            "door": (weird: [1], components: [
                Transform(position: (30, /* level */ 0.50), z: 1), // east
                Mystery(0xff),
            ]),
            "guard": (prefab: "guard"), // on duty
        },
    )
"#};

#[test]
fn a_merge_changes_only_the_bytes_of_the_value() {
    for text in [
        TOWN.to_owned(),
        format!(
            "\u{feff}{}",
            TOWN.replace("    ", "\t").replace('\n', "\r\n")
        ),
    ] {
        assert_eq!(
            merge(&text, "door", "Transform(z: 2)"),
            text.replace("z: 1", "z: 2")
        );
        assert_eq!(
            merge(&text, "door", "Transform(position: (31, 0.5))"),
            text.replace("30", "31")
        );
        assert_eq!(merge(&text, "door", "Transform(z: 1.0)"), text);
        assert_eq!(merge(&text, "door", "Mystery(255)"), text);
    }
}

#[test]
fn additions_follow_the_layout_around_them() {
    assert_eq!(
        merge(TOWN, "door", "Transform(rotation: 9)"),
        TOWN.replace("z: 1", "z: 1, rotation: 9")
    );
    let windows = TOWN.replace("    ", "\t").replace('\n', "\r\n");
    assert_eq!(
        merge(&windows, "door", "Player"),
        windows.replace("0xff),", "0xff),\r\n\t\t\tPlayer,")
    );
}

#[test]
fn an_edit_inside_an_instance_writes_an_override_and_emptying_it_takes_it_away() {
    let overridden = merge(TOWN, "guard/sword", "Blade(damage: 3)");
    let expected = indoc! {r#"
        "guard": (prefab: "guard", overrides: {
                    "sword": (components: [
                        Blade(damage: 3),
                    ]),
                }), // on duty
    "#};
    assert!(overridden.contains(expected), "{overridden}");
    assert_eq!(
        edit(&overridden, "guard/sword", |sword| sword
            .unset_component("Blade")),
        TOWN
    );
}

#[test]
fn a_removed_component_takes_its_line_and_leaves_the_comments() {
    let unset = |name| edit(TOWN, "door", |door| door.unset_component(name));
    assert_eq!(
        unset("Mystery"),
        TOWN.replace("            Mystery(0xff),\n", "")
    );
    assert!(unset("Transform").contains("[\n            // east\n            Mystery"));
}

#[test]
fn a_written_some_stays() {
    let text = r#"(entities: {"a": (name: Some("Old"))})"#;
    assert_eq!(
        edit(text, "a", |a| a.set("name", Some("New".into()))),
        text.replace("Old", "New")
    );
}

#[test]
fn a_new_entity_goes_last_on_lines_of_its_own() {
    let added = "        \"new\": (components: [\n            Player,\n        ]),\n    },";
    assert_eq!(insert(TOWN, &["Player"]), TOWN.replace("    },", added));
    let expected = "(\n    version: 1,\n    entities: {\n        \"new\": (),\n    },\n)";
    assert_eq!(
        insert("(\n    version: 1,\n    entities: {},\n)", &[]),
        expected
    );
    assert_eq!(insert("(\n    version: 1,\n)", &[]), expected);
}

#[test]
fn removing_an_entity_keeps_the_comment_lines_above_it() {
    let expected = indoc! {r#"
        (
            entities: {
                // The way out.
                "guard": (prefab: "guard"), // on duty
            },
        )
    "#};
    assert_eq!(remove(TOWN, "door"), expected);
}

#[test]
fn a_prefabs_root_and_a_variants_children_are_edited_by_id() {
    let text = r#"(root: (prefab: "guard", components: [Health(1)]))"#;
    let set = |id: &str| {
        let change = |entity: &mut Authored| entity.set("name", Some("X".into()));
        after("a.prefab.ron", text, |document| {
            document.edit(&id.into(), change)
        })
    };
    assert_eq!(set("."), text.replace("(prefab", "(name: \"X\", prefab"));
    assert!(set("sword").contains("\"sword\": (name: \"X\"),"));
}

#[test]
fn a_repeated_id_is_refused() {
    let file = TextFile::new("a.scene.ron", r#"(entities: {"a": (), "a": ()})"#);
    let message = "a.scene.ron:1:22: the entity `a` is written twice; give one of them another id";
    assert_eq!(Document::read(&file).unwrap_err().to_string(), message);
}

fn entities(text: &str) -> Vec<(Value, Value)> {
    match text.parse::<Value>().expect(text).field("entities") {
        Some(Value::Map(entities)) => entities.clone(),
        other => panic!("no entities in {other:?}"),
    }
}

/// `base` with some of its parts swapped for, joined by or stripped of parts of `donor`.
fn mutate(base: &Value, donor: &Value, dice: &mut dyn Iterator<Item = u8>) -> Value {
    let mut roll = || dice.next().unwrap();
    let (choice, place) = (roll(), usize::from(roll()));
    let mut new = base.clone();
    match (&mut new, choice) {
        (Value::List(items), 0..3) => items.insert(place % (items.len() + 1), donor.clone()),
        (Value::Struct(_, fields), 0..3) => {
            fields.insert(place % (fields.len() + 1), ("z".into(), donor.clone()))
        }
        (Value::List(items), 3..6) => items.retain(|_| roll() % 2 == 0),
        (Value::Struct(_, fields), 3..6) => fields.retain(|_| roll() % 2 == 0),
        (Value::Map(entries), 3..6) => entries.retain(|_| roll() % 2 == 0),
        (Value::List(items), 6) => items.reverse(),
        (Value::List(items) | Value::Tuple(_, items), _) => {
            items
                .iter_mut()
                .for_each(|item| *item = mutate(item, donor, dice));
        }
        (Value::Struct(_, fields), _) => fields
            .iter_mut()
            .for_each(|(_, item)| *item = mutate(item, donor, dice)),
        (_, 0..6) => new = donor.clone(),
        _ => {}
    }
    new
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn an_edited_text_reads_as_the_new_value(old in value(), donor in value(), habits in habits(), dice in habits()) {
        let text = format!("(entities: {{\"a\": (data: {})}})", untidy(&old, &habits));
        for new in [mutate(&old, &donor, &mut dice.iter().copied().cycle()), donor.clone()] {
            let edited = edit(&text, "a", |entity| entity.set("data", Some(new.clone())));
            prop_assert_eq!(entities(&edited)[0].1.field("data").cloned(), Some(new), "{}", edited);
        }
    }

    #[test]
    fn entities_come_and_go_in_any_layout(count in 0..4_usize, habits in habits()) {
        let mut all: Vec<_> = (0..count).map(|n| (Value::Text(n.to_string()), Value::default())).collect();
        let scene = Value::named("Scene", [("entities", Value::Map(all.clone())), ("overlay", Value::Bool(true))]);
        let text = insert(&untidy(&scene, &habits), &[]);
        all.push(("new".into(), Value::default()));
        prop_assert_eq!(&entities(&text), &all);
        for (index, (id, _)) in all.iter().enumerate() {
            let mut rest = all.clone();
            rest.remove(index);
            prop_assert_eq!(entities(&remove(&text, id.as_str().unwrap())), rest);
        }
    }
}

#[test]
fn a_comment_stays_beside_its_item_when_others_go() {
    let text = "(entities: {\"a\": (components: [Cue(list: [\n  Say(1),\n  Say(2), // two\n  Say(3),\n])])})";
    let expected = text.replace("  Say(1),\n", "").replace("Say(3)", "Say(4)");
    assert_eq!(merge(text, "a", "Cue(list: [Say(2), Say(4)])"), expected);
}

#[test]
fn a_renamed_component_field_or_id_changes_only_its_name() {
    let renamed = |from: &str, to: &str| {
        edit(TOWN, "door", |door| {
            *door.as_value_mut() = door
                .as_value()
                .to_string()
                .replace(from, to)
                .parse()
                .unwrap()
        })
    };
    for (from, to) in [
        ("Transform", "Place"),
        ("position", "spot"),
        ("weird", "odd"),
    ] {
        assert_eq!(renamed(from, to), TOWN.replace(from, to));
    }
    let text = after("a.scene.ron", TOWN, |town| {
        town.rename(&"door".into(), "gate".into())
    });
    assert_eq!(text, TOWN.replace("\"door\"", "\"gate\""));
}

#[test]
fn a_moved_entity_takes_its_comments_and_a_copy_takes_its_new_files_layout() {
    let guard = "        \"guard\": (prefab: \"guard\"), // on duty\n";
    let moved = after("a.scene.ron", TOWN, |town| {
        town.reorder(&"door".into(), None)
    });
    assert_eq!(
        moved,
        TOWN.replace(guard, "")
            .replace("{\n", &format!("{{\n{guard}"))
    );

    let town = Document::read(&TextFile::new("a.scene.ron", TOWN)).unwrap();
    let copied = after(
        "b.scene.ron",
        "(entities: {\r\n\t\"a\": (),\r\n})",
        |other| other.insert_copy("b".into(), (&town, &"guard".into()), Some(&"a".into())),
    );
    assert_eq!(
        copied,
        "(entities: {\r\n\t\"b\": (prefab: \"guard\"), // on duty\r\n\t\"a\": (),\r\n})"
    );
}

#[test]
fn any_number_of_entities_fit_between_two() {
    let mut document = Document::read(&TextFile::new(
        "a.scene.ron",
        r#"(entities: {"first": (), "0": ()})"#,
    ))
    .unwrap();
    for number in 1..100 {
        let [id, next] = [number, number - 1].map(|number| number.to_string().as_str().into());
        document
            .insert(id, &Authored::default(), Some(&next))
            .unwrap();
    }
    let ids = entities(&document.text())
        .into_iter()
        .skip(1)
        .map(|(id, _)| id);
    assert!(ids.eq((0..100).rev().map(|number| Value::Text(number.to_string()))));
}
