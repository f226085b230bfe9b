//! What Add, and dropping a file into a scene, put there.

use bevy_math::Vec2;
use segue_format::{Authored, EntityId, FileName, Value};

/// An entity to add.
#[derive(Clone, Debug)]
pub struct NewEntity {
    /// Its label, and the readable start of its id.
    pub stem: String,
    pub(super) entry: Authored,
}

impl NewEntity {
    /// An entity at `position`, with these components.
    pub fn new(stem: &str, position: Vec2, components: impl IntoIterator<Item = Value>) -> Self {
        let mut entry = Authored::default();
        entry.set("name", Some(stem.into()));
        let place = (position != Vec2::ZERO).then(|| at(position));
        place
            .into_iter()
            .chain(components)
            .for_each(|component| entry.set_component(component));
        Self {
            stem: stem.to_owned(),
            entry,
        }
    }

    /// What dropping a file into a scene makes: a sprite, a sound or a text of an asset, an instance
    /// of a prefab, or a door to a scene.
    pub fn of_file(file: &FileName, position: Vec2) -> Self {
        let name = file.name();
        let leaf = name.rsplit('/').next().unwrap_or(name);
        let stem = leaf.rsplit_once('.').map_or(leaf, |(stem, _)| stem);
        let with = |component| Self::new(stem, position, [component]);
        match file {
            FileName::Image(_) => with(Value::named("Sprite", [("image", name.into())])),
            FileName::Sound(_) => with(Value::named("Sound", [("file", name.into())])),
            FileName::Font(_) => with(Value::named(
                "Text",
                [("text", stem.into()), ("font", name.into())],
            )),
            FileName::Prefab(_) => {
                let mut instance = Self::new(leaf, position, [at(position)]);
                instance.entry.set("prefab", Some(name.into()));
                instance
            }
            _ => {
                let actions = Value::List(vec![Value::named("Go", [("scene", name.into())])]);
                Self::new(
                    &format!("door to {leaf}"),
                    position,
                    [Value::named("Trigger", [("on_enter", actions)])],
                )
            }
        }
    }

    /// A readable stem and a random suffix, so that two branches do not make the same id.
    pub(super) fn id(&self) -> EntityId {
        const DIGITS: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";
        let stem = self
            .stem
            .to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "-");
        let suffix: String = (0..4)
            .map(|_| char::from(DIGITS[fastrand::usize(..DIGITS.len())]))
            .collect();
        format!("{stem}-{suffix}").as_str().into()
    }
}

fn at(position: Vec2) -> Value {
    Value::named("Transform", [("position", position.to_array().into())])
}
