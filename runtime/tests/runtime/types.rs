//! A game's own components: read by reflection, described for the editor, and merged by the same
//! rule as components that have no type.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_math::{IVec2, Vec2};
use bevy_reflect::prelude::*;
use segue::format::{Value, check_component};
use segue::script::Run;
use segue::{Action, Segue, live};

use crate::game::{entity, project};

/// Everything at once.
#[derive(Component, Reflect, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Stats {
    /// How fast.
    speed: f32,
    level: u8,
    resist: Resist,
    ward: Option<Resist>,
    loot: Vec<Loot>,
    best: Loot,
    cell: IVec2,
    pair: (bool, char),
    grid: [i16; 2],
    prices: BTreeMap<String, Vec2>,
    tags: HashSet<String>,
    rest: Duration,
    #[reflect(ignore)]
    secret: u32,
}

impl Default for Stats {
    fn default() -> Self {
        Self {
            speed: 1.0,
            level: 1,
            resist: Resist { fire: 5, ice: 5 },
            ward: None,
            loot: vec![Loot::Key],
            best: Loot::Key,
            cell: IVec2::ZERO,
            pair: (false, 'a'),
            grid: [0; 2],
            prices: BTreeMap::new(),
            tags: HashSet::new(),
            rest: Duration::ZERO,
            secret: 7,
        }
    }
}

#[derive(Reflect, Debug, PartialEq)]
struct Resist {
    fire: i32,
    ice: i32,
}

#[derive(Reflect, Debug, PartialEq)]
#[reflect(no_field_bounds)]
enum Loot {
    Key,
    Gold(u32),
    Bag { items: Vec<Loot>, tied: bool },
}

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Health(u32, u32);

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[reflect(Component, Default)]
struct Player;

#[derive(Component, Reflect, Default, Debug, PartialEq)]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Player)]
enum Facing {
    #[default]
    Right,
    Left,
}

fn typed(files: &[(&str, &str)]) -> Segue {
    project(files)
        .register::<Stats>()
        .register::<Health>()
        .register::<Player>()
        .register::<Facing>()
}

fn with(components: &str) -> Result<Run, String> {
    Run::launch(&typed(&[(
        "a",
        &format!("\"it\": (components: [\n{components}])"),
    )]))
}

const EVERYTHING: &str = r#"Stats(
    speed: 2, resist: (fire: -1), ward: (ice: 3), loot: [Gold(5), Bag(items: [Key, Gold(1)])], best: Gold(0x10),
    cell: (1, -2), pair: (true, 'é'), grid: (7, 8), prices: {"tea": (1.5, 2)}, tags: ["old"],
    rest: (secs: 2, nanos: 0), unheard_of: [1],
)"#;

fn everything() -> Stats {
    Stats {
        speed: 2.0,
        resist: Resist { fire: -1, ice: 5 },
        ward: Some(Resist { fire: 0, ice: 3 }),
        loot: vec![
            Loot::Gold(5),
            Loot::Bag {
                items: vec![Loot::Key, Loot::Gold(1)],
                tied: false,
            },
        ],
        best: Loot::Gold(16),
        cell: IVec2::new(1, -2),
        pair: (true, 'é'),
        grid: [7, 8],
        prices: [("tea".to_owned(), Vec2::new(1.5, 2.0))].into(),
        tags: ["old".to_owned()].into(),
        rest: Duration::from_secs(2),
        ..Stats::default()
    }
}

#[test]
fn every_kind_of_field_is_read_and_written_back() {
    let run = with(EVERYTHING).unwrap();
    assert_eq!(run.world.get(entity(&run, "it")), Some(&everything()));
    let written = live::component(&run.world, entity(&run, "it"), "Stats")
        .unwrap()
        .to_string();
    let again = with(&written).unwrap();
    assert_eq!(
        again.world.get(entity(&again, "it")),
        Some(&everything()),
        "{written}"
    );
}

#[test]
fn tuple_unit_and_enum_components_are_written_as_in_rust() {
    let mut run = with("Health(10), Facing(Left)").unwrap();
    let it = entity(&run, "it");
    assert_eq!(
        run.world
            .entity(it)
            .get_components::<(&Health, &Facing, &Player)>()
            .ok(),
        Some((&Health(10, 0), &Facing::Left, &Player))
    );
    live::merge(&mut run.world, it, &"Facing(Right)".parse().unwrap()).unwrap();
    assert_eq!(run.world.get(it), Some(&Facing::Right));
}

#[test]
fn a_merge_keeps_what_reflection_cannot_see_and_a_bad_one_changes_nothing() {
    let mut run = with("Stats()").unwrap();
    let it = entity(&run, "it");
    run.world.get_mut::<Stats>(it).unwrap().secret = 99;
    live::merge(&mut run.world, it, &"Stats(level: 2)".parse().unwrap()).unwrap();
    live::merge(
        &mut run.world,
        it,
        &"Stats(speed: 9, level: 999)".parse().unwrap(),
    )
    .unwrap_err();
    assert_eq!(
        run.world.get(it),
        Some(&Stats {
            level: 2,
            secret: 99,
            ..Stats::default()
        })
    );
}

#[test]
fn each_entry_gives_fresh_values() {
    let mut run = with("Stats()").unwrap();
    run.world
        .get_mut::<Stats>(entity(&run, "it"))
        .unwrap()
        .loot
        .clear();
    run.request(Action::go("a"));
    run.settle().unwrap();
    assert_eq!(run.world.get(entity(&run, "it")), Some(&Stats::default()));
}

#[test]
fn the_loader_and_the_checks_refuse_a_wrong_type_in_the_same_words() {
    let schema = typed(&[]).types().schema();
    let cases = [
        (
            "Stats(level: 300)",
            "14: expected a whole number from 0 to 255, found `300`",
        ),
        (
            "Stats(level: 1.5)",
            "14: expected a whole number, found `1.5`",
        ),
        (
            "Stats(speed: \"fast\")",
            "14: expected a number, found `\"fast\"`",
        ),
        (
            "Stats(speed: 1, speed: 2)",
            "17: the field `speed` is written twice; keep one of them",
        ),
        (
            "Stats(best: Gld(1))",
            "13: Loot has no variant `Gld`; did you mean `Gold`?",
        ),
        (
            "Stats(best: Gold)",
            "17: expected 1 value in parentheses, found `)`",
        ),
        ("Stats(cell: (1, 2, 3))", "13: expected 2 values, found 3"),
        ("Health(1, 2, 3)", "7: expected 2 values, found 3"),
        (
            "Sprite(color: \"red\")",
            "15: \"red\" is not a colour; write \"#rrggbb\" or \"#rrggbbaa\"",
        ),
    ];
    for (component, message) in cases {
        assert_eq!(
            with(component).err(),
            Some(format!("a.scene.ron:2:{message}"))
        );
        let checked = &check_component(component, &schema)[0];
        assert_eq!(
            format!(
                "{}: {}",
                checked.span().start() + 1,
                checked.cause().message()
            ),
            message
        );
    }
}

#[test]
fn the_schema_has_docs_and_defaults() {
    let schema = typed(&[]).types().schema();
    let stats = &schema.components["Stats"];
    assert_eq!(
        (&*stats.doc, &*stats.fields[0].doc),
        ("Everything at once.", "How fast.")
    );
    assert_eq!(
        stats.field("resist").unwrap().default.to_string(),
        "(fire: 5, ice: 5)"
    );
    for record in schema.components.values() {
        assert!(
            with(&record.blank().to_string()).is_ok(),
            "{}",
            record.blank()
        );
    }
}

#[test]
#[should_panic(expected = "scene files already use the name `Timer`")]
fn a_type_cannot_take_a_built_in_name() {
    #[derive(Component, Reflect, Default)]
    struct Timer;
    project(&[]).register::<Timer>();
}

/// Laying the layers onto a Rust value gives what merging their text and reading that gives.
#[test]
fn typed_and_data_components_merge_alike() {
    const FIELDS: [(&str, &[&str]); 6] = [
        ("speed", &["2", "3.5"]),
        (
            "resist",
            &["(fire: 1)", "(ice: 2)", "()", "Resist(fire: 3)", "Resist()"],
        ),
        (
            "ward",
            &[
                "None",
                "(fire: 1)",
                "(ice: 2)",
                "Some((fire: 4))",
                "Resist(ice: 6)",
            ],
        ),
        ("loot", &["[]", "[Gold(1), Key]", "[Bag(tied: true)]"]),
        (
            "best",
            &["Key", "Gold(2)", "Bag(tied: true)", "Bag(items: [Key])"],
        ),
        ("prices", &["{}", "{\"a\": (1, 1)}", "{\"b\": (2, 2)}"]),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..150 {
        let [base, variant, instance] = [(); 3].map(|()| {
            let fields = FIELDS.iter().filter_map(|(name, values)| {
                Some(format!(
                    "{name}: {}",
                    values.get(random.usize(..2 * values.len()))?
                ))
            });
            format!(
                "components: [Stats({})]",
                fields.collect::<Vec<_>>().join(", ")
            )
        });
        let files = [
            ("base.prefab.ron", &*format!("(root: ({base}))")),
            (
                "variant.prefab.ron",
                &*format!("(root: (prefab: \"base\", {variant}))"),
            ),
            ("a", &*format!("\"it\": (prefab: \"variant\", {instance})")),
        ];
        let stats = |run: Run| -> Value {
            live::component(&run.world, entity(&run, "it"), "Stats").unwrap()
        };
        let merged_as_data = stats(Run::launch(&project(&files)).unwrap()).to_string();
        assert_eq!(
            stats(Run::launch(&typed(&files)).unwrap()),
            stats(with(&merged_as_data).unwrap()),
            "{files:?}"
        );
    }
}
