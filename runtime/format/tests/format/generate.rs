//! Random values, and random ways of writing them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use segue_format::Value;

/// The same cases on every run, so that a failure is never a matter of luck.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

pub fn value() -> impl Strategy<Value = Value> {
    let name = || {
        prop::sample::select(&["Gold", "Key", "Épée", "kebab-case", "br"][..]).prop_map(Into::into)
    };
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::Bool),
        any::<i64>().prop_map(|number| Value::Int(number.into())),
        (0..3_i128).prop_map(Value::Int),
        prop::num::f64::NORMAL.prop_map(Value::Float),
        any::<char>().prop_map(Value::Char),
        "[a-c\"'\\\\/*#()\n\t é]{0,6}".prop_map(Value::Text),
        name().prop_map(Value::Name),
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        let field = prop::sample::select(&["a", "b", "r", "größe"][..]);
        let fields = prop::collection::btree_map(field, inner.clone(), 0..4);
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::List),
            prop::collection::vec((inner.clone(), inner.clone()), 0..3).prop_map(Value::Map),
            (prop::option::of(name()), prop::collection::vec(inner, 1..4))
                .prop_map(|(name, items)| Value::Tuple(name, items)),
            (prop::option::of(name()), fields).prop_map(|(name, fields)| {
                Value::Struct(
                    name,
                    fields
                        .into_iter()
                        .map(|(name, value)| (name.into(), value))
                        .collect(),
                )
            }),
        ]
    })
}

/// A supply of white space, comments and trailing commas.
pub fn habits() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(0..12_u8, 1..24)
}

/// Writes `value` with the trivia that `habits` choose between its tokens.
pub fn untidy(value: &Value, habits: &[u8]) -> String {
    write(value, &mut habits.iter().copied().cycle())
}

fn write(value: &Value, habits: &mut dyn Iterator<Item = u8>) -> String {
    fn gap(habits: &mut dyn Iterator<Item = u8>) -> &'static str {
        const GAPS: [&str; 7] = [
            " ",
            "\n  ",
            "\r\n\t",
            " // a ) \"\n",
            "/* ' /* , */ \n*/",
            "\n\n",
            " ",
        ];
        GAPS.get(usize::from(habits.next().unwrap())).unwrap_or(&"")
    }
    let name = |name: &str| Value::Name(name.into()).to_string();
    let (brackets, items): (_, Vec<_>) = match value {
        Value::List(items) => ("[]", items.iter().map(|item| (None, item)).collect()),
        Value::Tuple(_, items) => ("()", items.iter().map(|item| (None, item)).collect()),
        Value::Struct(_, fields) => (
            "()",
            fields
                .iter()
                .map(|(key, item)| (Some(name(key)), item))
                .collect(),
        ),
        Value::Map(entries) => (
            "{}",
            entries
                .iter()
                .map(|(key, item)| (Some(key.to_string()), item))
                .collect(),
        ),
        leaf => return leaf.to_string(),
    };
    let mut text = value.name().map(name).unwrap_or_default() + &brackets[..1];
    for (index, (key, item)) in items.iter().enumerate() {
        text += gap(habits);
        if let Some(key) = key {
            text += &format!("{key}:{}", gap(habits));
        }
        text += &write(item, habits);
        text += gap(habits);
        if index + 1 < items.len() || habits.next().unwrap().is_multiple_of(2) {
            text += ",";
        }
    }
    text + gap(habits) + &brackets[1..]
}
