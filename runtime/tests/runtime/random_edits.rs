//! Hot reloading random edits into an untouched scene gives what a fresh load does.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use fastrand::Rng;
use segue::prelude::*;
use segue::script::Run;
use segue::{DrawOrder, Id};

use crate::game::{assert_same, census, perform, project};
use crate::typed::typed;

const SEEDS: u64 = 300;

/// Each may use only those after it.
const PATHS: [&str; 3] = ["b.scene.ron", "p1.prefab.ron", "p2.prefab.ron"];

/// Each component, with the values that each field may have. The first two have no Rust type.
const COMPONENTS: [(&str, &[(&str, &[&str])]); 6] = [
    (
        "Note",
        &[
            ("a", &["1", "2", "(x: 1)"]),
            ("b", &["(x: 1)", "(x: 2)", "(y: [1])", "Up"]),
        ],
    ),
    ("Tag", &[]),
    (
        "Transform",
        &[
            ("position", &["(1, 2)", "(30, 0)"]),
            ("z", &["1", "2"]),
            ("scale", &["(2, 2)"]),
        ],
    ),
    (
        "Stats",
        &[
            ("speed", &["1", "2"]),
            ("resist", &["(fire: 1)", "(ice: 2)"]),
            ("tags", &["[]", r#"["x"]"#]),
        ],
    ),
    ("Leash", &[("to", &[r#"".""#, r#""e1""#, r#""e2""#])]),
    (
        "Sprite",
        &[("size", &["None", "(4, 4)"]), ("flip_x", &["true"])],
    ),
];

#[derive(Clone)]
struct Entry {
    id: String,
    fields: BTreeMap<&'static str, String>,
    components: BTreeMap<&'static str, BTreeMap<&'static str, &'static str>>,
}

impl Entry {
    fn new(id: String) -> Self {
        Self {
            id,
            fields: BTreeMap::new(),
            components: BTreeMap::new(),
        }
    }

    fn text(&self) -> String {
        let component =
            |(name, fields): (_, &BTreeMap<_, _>)| format!("{name}({})", joined(fields));
        let components: Vec<_> = self.components.iter().map(component).collect();
        format!(
            "({}components: [{}])",
            joined(&self.fields),
            components.join(", ")
        )
    }

    fn change_a_component(&mut self, rng: &mut Rng) {
        let (name, fields) = rng.choice(COMPONENTS).unwrap();
        let written = self.components.entry(name).or_default();
        match rng.choice(fields) {
            _ if rng.u8(..6) == 0 => _ = self.components.remove(name),
            Some((field, _)) if rng.u8(..4) == 0 => _ = written.remove(field),
            Some((field, values)) => _ = written.insert(field, rng.choice(*values).unwrap()),
            None => {}
        }
    }
}

fn joined(fields: &BTreeMap<&str, impl std::fmt::Display>) -> String {
    fields
        .iter()
        .map(|(field, value)| format!("{field}: {value}, "))
        .collect()
}

/// A prefab's first entry is its root.
type File = Vec<Entry>;

fn text(index: usize, file: &File) -> String {
    let entities: String = file[1..]
        .iter()
        .map(|entry| format!("{:?}: {},\n", entry.id, entry.text()))
        .collect();
    let root = if index == 0 {
        String::new()
    } else {
        format!("root: {},", file[0].text())
    };
    format!("({root} entities: {{\n{entities}}})")
}

fn edit(rng: &mut Rng, index: usize, file: &mut File) {
    let (count, id) = (file.len(), format!("e{}", rng.u8(1..7)));
    let at = rng.usize(..count);
    let is_set = rng.u8(..3) > 0;
    let mut set = |field, value: String| match is_set {
        true => _ = file[at].fields.insert(field, value),
        false => _ = file[at].fields.remove(field),
    };

    match rng.u8(..14) {
        0 => set("name", format!("\"N{count}\"")),
        1 | 2 if at > 0 => set(
            "parent",
            format!("\"{id}{}\"", rng.choice(["", "", "/e1"]).unwrap()),
        ),
        3 | 4 if index < 2 => set("prefab", format!("\"p{}\"", rng.usize(index + 1..3))),
        5 => set("persist", rng.choice(["Keep", "Remember"]).unwrap().into()),
        6 => set(
            "overrides",
            format!(
                "{{{id:?}: {}}}",
                rng.choice(["(removed: true)", "(components: [Stats(speed: 9)])"])
                    .unwrap()
            ),
        ),
        7 => set("remove", r#"["Stats"]"#.into()),
        8 if at > 0 => _ = file.remove(at),
        9 if at > 0 => file.swap(at, count - 1),
        8..=11 if file.iter().all(|entry| entry.id != id) => file.insert(at + 1, Entry::new(id)),
        _ => (0..3).for_each(|_| file[at].change_a_component(rng)),
    }
}

/// None if the files are not fit to be played.
fn fresh(texts: &[String; 3]) -> Option<Run> {
    let files: Vec<_> = PATHS
        .into_iter()
        .zip(texts.iter().map(String::as_str))
        .chain([("a", "()")])
        .collect();
    let mut run = Run::launch(&typed(project(&files))).unwrap();
    let request = perform(
        &mut run,
        Action::Add {
            scene: "b".into(),
            offset: (100.0, 0.0).into(),
            hold: false,
        },
    );
    request.failure().is_none().then_some(run)
}

/// The census, with each entity's place in the world, its children, and the order of drawing.
fn description(run: &mut Run) -> Vec<String> {
    let mut lines = census(&run.world);
    let mut all = run.world.query::<(
        &DrawOrder,
        &Id,
        &bevy_transform::components::GlobalTransform,
        Option<&Children>,
    )>();
    for (index, (_, Id(id), place, children)) in
        all.iter(&run.world).sort::<&DrawOrder>().enumerate()
    {
        let children: Vec<_> = children
            .into_iter()
            .flatten()
            .map(|&child| &run.world.get::<Id>(child).unwrap().0)
            .collect();
        lines.push(format!(
            "{index}: {id} at {} over {children:?}",
            place.translation()
        ));
    }
    lines
}

#[test]
fn a_reloaded_scene_equals_a_fresh_load() {
    let mut reloads = 0;
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let mut files = PATHS.map(|_| vec![Entry::new(String::new())]);
        let mut texts = [0, 1, 2].map(|index| text(index, &files[index]));
        let mut run = fresh(&texts).unwrap();
        for _ in 0..30 {
            let mut edited = files.clone();
            for _ in 0..rng.u8(1..5) {
                let index = rng.choice([0, 0, 1, 2]).unwrap();
                edit(rng, index, &mut edited[index]);
            }
            let new = [0, 1, 2].map(|index| text(index, &edited[index]));
            let Some(mut expected) = fresh(&new) else {
                continue;
            };
            for index in (0..3).filter(|&index| texts[index] != new[index]) {
                run.edit(PATHS[index], &texts[index], &new[index]).unwrap();
            }
            run.frames(1);
            let story = format!(
                "seed {seed}, from\n{}\nto\n{}",
                texts.join("\n"),
                new.join("\n")
            );
            assert_same(&description(&mut run), &description(&mut expected), &story);
            (files, texts, reloads) = (edited, new, reloads + 1);
        }
    }
    assert!(reloads > SEEDS * 15);
}
