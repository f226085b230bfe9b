//! Prefabs expand, merge and refuse as the manual says.

use std::sync::Arc;

use segue_format::{Address, Outline, Resolved, TextFile};

const SWORD: &str = r#"(root: (components: [Blade(damage: 2)]), entities: {"gem": (components: [Gem(colour: Blue, carats: 1)])})"#;
const GUARD: &str = r#"(
    entities: {"strap": (parent: "shield"), "sword": (prefab: "sword"), "shield": (name: "Buckler")},
    root: (components: [Stats(resist: (fire: 0, ice: 2), tags: ["a", "b"], foe: Orc(size: 1)), Solid]),
)"#;
const VETERAN: &str =
    r#"(root: (prefab: "guard", overrides: {"sword": (components: [Blade(damage: 5)])}))"#;

fn resolve_with(entities: &str, prefab: impl Fn(&str) -> Option<String>) -> Resolved {
    let read =
        |path: &str, text: String| Arc::new(Outline::read(TextFile::new(path, text)).unwrap());
    let scene = read("a.scene.ron", format!("(entities: {{{entities}}})"));
    Resolved::new(scene, |name| {
        Some(read(&format!("{name}.prefab.ron"), prefab(name)?))
    })
}

fn resolve(entities: &str) -> Resolved {
    let prefabs = [("sword", SWORD), ("guard", GUARD), ("veteran", VETERAN)];
    resolve_with(entities, |name| {
        Some(prefabs.iter().find(|prefab| prefab.0 == name)?.1.to_owned())
    })
}

/// One line for each entity: its id, its parent's and its components.
fn listing(resolved: &Resolved) -> Vec<String> {
    let nodes = resolved.nodes();
    let line = |(id, node): (_, &segue_format::prefab::Node)| {
        let parent = node
            .parent
            .map_or("-", |parent| nodes.get_index(parent as usize).unwrap().0);
        let values = resolved
            .components(node)
            .iter()
            .map(|&top| format!(" {}", resolved.value(top).unwrap()));
        format!("{id} < {parent}{}", values.collect::<String>())
    };
    nodes.iter().map(line).collect()
}

fn problems(resolved: &Resolved) -> Vec<String> {
    resolved.problems.iter().map(ToString::to_string).collect()
}

#[test]
fn the_outermost_file_wins_field_by_field() {
    let resolved = resolve(
        r#""plume": (parent: "captain/sword"),
        "captain": (
            prefab: "veteran",
            components: [Stats(resist: (fire: 9), tags: ["c"], foe: Orc(rage: 2)), Boss],
            remove: ["Solid"],
            overrides: {"sword/gem": (components: [Gem(colour: Red)]), "shield": (removed: true)},
        )"#,
    );
    let expected = [
        "plume < captain/sword",
        r#"captain < - Stats(resist: (fire: 9, ice: 2), tags: ["c"], foe: Orc(rage: 2)) Boss"#,
        "captain/sword < captain Blade(damage: 5)",
        "captain/sword/gem < captain/sword Gem(colour: Red, carats: 1)",
    ];
    assert_eq!(listing(&resolved), expected);
    assert_eq!(problems(&resolved), [""; 0]);
}

#[test]
fn a_label_is_the_name_or_the_end_of_the_id() {
    let resolved = resolve(r#""a": (prefab: "guard")"#);
    let labels: Vec<_> = (0..resolved.nodes().len())
        .map(|index| resolved.label(index))
        .collect();
    assert_eq!(labels, ["a", "strap", "sword", "gem", "Buckler"]);
}

#[test]
fn an_address_in_a_prefab_is_local_to_the_instance() {
    let resolved = resolve(r#""a": (prefab: "guard")"#);
    let (id, gem) = resolved.nodes().get_key_value("a/sword/gem").unwrap();
    let layer = resolved.stack(resolved.components(gem)[0])[0];
    let localized = [".", "gem", "hero", "town:gem"].map(|text| {
        let mut address = Address::from(text);
        resolved.localize(&mut address, layer, id);
        address.to_string()
    });
    assert_eq!(localized, ["a/sword", "a/sword/gem", "hero", "town:gem"]);
}

#[test]
fn an_override_without_a_target_is_a_warning() {
    let resolved = resolve(r#""a": (prefab: "sword", overrides: {"gen": ()})"#);
    let message = r#"a.scene.ron:1:48: this override has no effect, because the prefab has no "gen"; did you mean "gem"?"#;
    assert_eq!(problems(&resolved), [message]);
    assert!(!segue_format::has_errors(&resolved.problems));
}

#[test]
fn cycles_are_named() {
    let other = |name: &str| {
        Some(format!(
            r#"(root: (prefab: "{}"))"#,
            if name == "hen" { "egg" } else { "hen" }
        ))
    };
    let resolved = resolve_with(r#""a": (prefab: "hen")"#, other);
    assert_eq!(
        problems(&resolved),
        ["egg.prefab.ron:1:17: this prefab contains itself: hen > egg > hen"]
    );

    let resolved = resolve(r#""c": (parent: "a"), "a": (parent: "b"), "b": (parent: "a")"#);
    assert_eq!(
        problems(&resolved),
        ["a.scene.ron:1:47: this entity contains itself: a > b > a"]
    );
    assert_eq!(resolved.parents_first().len(), 3);
}

#[test]
fn a_prefab_bomb_is_refused_before_it_is_expanded() {
    let doubling = |name: &str| match name.parse::<u32>().unwrap() {
        40 => Some("()".to_owned()),
        n => Some(format!(
            r#"(entities: {{"l": (prefab: "{0}"), "r": (prefab: "{0}")}})"#,
            n + 1
        )),
    };
    let resolved = resolve_with(r#""a": (prefab: "0")"#, doubling);
    assert!(problems(&resolved)[0].contains("more than the limit of 5000000 entities"));
    assert_eq!(listing(&resolved), ["a < -"]);
}

#[test]
fn endless_prefabs_and_parents_meet_their_limits() {
    let endless = |name: &str| Some(format!(r#"(root: (prefab: "{name}x"))"#));
    assert!(problems(&resolve_with(r#""a": (prefab: "x")"#, endless))[0].contains("limit of 64"));

    let chain = |length| {
        (1..=length)
            .map(|n| format!(r#""{n}": (parent: "{}"),"#, n - 1))
            .collect::<String>()
            + r#""0": ()"#
    };
    assert_eq!(problems(&resolve(&chain(1024))), [""; 0]);
    assert!(problems(&resolve(&chain(1025)))[0].contains("limit of 1024"));
}

#[test]
fn a_difference_holds_only_the_fields_that_changed() {
    let [base, new] = [
        "A(x: 1, g: (p: 1, q: 2), n: N(p: 1, q: 2))",
        "A(x: 1, g: (p: 1, q: 3), n: N(p: 1, q: 3))",
    ];
    let [mut base, new] = [base, new].map(|text| text.parse::<segue_format::Value>().unwrap());
    let difference = new.difference_from(&base).unwrap();
    assert_eq!(difference.to_string(), "A(g: (q: 3), n: N(p: 1, q: 3))");
    base.overlay(&difference);
    assert_eq!(new.difference_from(&base), None);
}
