//! Reads an [`Effect`], whose fields differ in kind and so need no names.

use ron::value::RawValue;
use serde::{Deserialize, Deserializer, de};

use super::{Direction, Effect, Zoom};
use crate::color::Color;
use crate::problem::{Cause, Noun};
use crate::value::Value;

const EFFECTS: &[&str] = &[
    "Cut", "Fade", "Wipe", "Iris", "Slide", "Dissolve", "Zoom", "Custom",
];
const DIRECTIONS: [(&str, Direction); 4] = [
    ("Left", Direction::Left),
    ("Right", Direction::Right),
    ("Up", Direction::Up),
    ("Down", Direction::Down),
];

impl<'de> Deserialize<'de> for Effect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Box::<RawValue>::deserialize(deserializer)?;
        let value = text
            .get_ron()
            .parse()
            .map_err(|error: crate::Error| error.cause().clone());
        value
            .and_then(|value| read(&value))
            .map_err(|cause| de::Error::custom(cause.message()))
    }
}

fn read(written: &Value) -> Result<Effect, Cause> {
    let name = written.name().unwrap_or_default();
    let named = written
        .fields()
        .iter()
        .map(|(field, value)| (Some(&**field), value));
    let mut fields = Fields(
        named
            .chain(written.items().iter().map(|value| (None, value)))
            .collect(),
    );
    let effect = match name {
        "Cut" => Effect::Cut,
        "Fade" => Effect::Fade {
            color: fields.color()?,
        },
        "Wipe" => Effect::Wipe {
            direction: fields.direction(&DIRECTIONS)?.unwrap_or(Direction::Right),
            color: fields.color()?,
        },
        "Iris" => Effect::Iris {
            center: fields.center()?,
            color: fields.color()?,
        },
        "Slide" => Effect::Slide(fields.direction(&DIRECTIONS)?.unwrap_or(Direction::Left)),
        "Dissolve" => Effect::Dissolve,
        "Zoom" => Effect::Zoom(
            fields
                .direction(&[("In", Zoom::In), ("Out", Zoom::Out)])?
                .unwrap_or(Zoom::In),
        ),
        "Custom" => match fields.take("name", |_| true) {
            Some(Value::Text(name)) => Effect::Custom(name.clone()),
            _ => return Err(expected(r#"`Custom("name")`"#, written)),
        },
        "" => return Err(expected("an effect, such as `Fade`", written)),
        _ => {
            return Err(Cause::unknown_member(
                "Effect",
                Noun::Variant,
                name,
                EFFECTS,
            ));
        }
    };
    match fields.0.first() {
        None => Ok(effect),
        Some((Some(field), _)) => Err(Cause::Invalid(format!("{name} has no field `{field}`"))),
        Some((None, value)) => Err(Cause::Invalid(format!("{name} has no use for `{value}`"))),
    }
}

/// Those that have not been taken yet.
struct Fields<'a>(Vec<(Option<&'a str>, &'a Value)>);

impl<'a> Fields<'a> {
    /// The field of this name, or else one with none that is of its kind.
    fn take(&mut self, name: &str, is_of_kind: fn(&Value) -> bool) -> Option<&'a Value> {
        let fits = |&(field, value): &(Option<&str>, &Value)| {
            field.map_or(is_of_kind(value), |field| field == name)
        };
        let index = self.0.iter().position(fits)?;
        Some(self.0.remove(index).1)
    }

    fn color(&mut self) -> Result<Color, Cause> {
        match self.take("color", |value| value.as_str().is_some()) {
            None => Ok(Color::BLACK),
            Some(Value::Text(text)) => text.parse(),
            Some(other) => Err(expected("a colour in quotes", other)),
        }
    }

    fn direction<T: Copy>(&mut self, known: &[(&str, T)]) -> Result<Option<T>, Cause> {
        let Some(value) = self.take("direction", |value| value.name().is_some()) else {
            return Ok(None);
        };
        let found = known
            .iter()
            .find(|(name, _)| *value == Value::Name((*name).into()));
        let all = || {
            known
                .iter()
                .map(|(name, _)| format!("`{name}`"))
                .collect::<Vec<_>>()
                .join(" or ")
        };
        found
            .map(|&(_, way)| Some(way))
            .ok_or_else(|| expected(&all(), value))
    }

    fn center(&mut self) -> Result<(f32, f32), Cause> {
        let Some(value) = self.take("center", |value| matches!(value, Value::Tuple(None, _)))
        else {
            return Ok((0.0, 0.0));
        };
        let number = |item: &Value| Some(item.as_f64()? as f32).filter(|number| number.is_finite());
        match value.items().iter().map(number).collect::<Vec<_>>()[..] {
            [Some(x), Some(y)] => Ok((x, y)),
            _ => Err(expected("a point, such as `(0, 20)`", value)),
        }
    }
}

fn expected(what: &str, found: &Value) -> Cause {
    Cause::Expected {
        what: what.to_owned(),
        found: format!("`{found}`"),
    }
}
