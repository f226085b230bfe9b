//! What Add, and dropping a file into a scene, put there.

use bevy_math::Vec2;
use segue::components::Button;
use segue_format::{Authored, EntityId, FileName, SceneName, Value};

use super::Editor;
use super::motion::tidy;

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

    /// The same, as a child. Its position is then from its parent.
    pub fn under(mut self, parent: &EntityId) -> Self {
        self.entry
            .set("parent", (!parent.is_root()).then(|| (**parent).into()));
        self
    }

    /// A room that streams `scene` in, with its lower left corner at `position`.
    pub(super) fn room(scene: &SceneName, position: Vec2, size: Vec2) -> Self {
        let fields = [
            ("scene", (**scene).into()),
            ("size", size.to_array().into()),
        ];
        Self::new(
            scene.rsplit('/').next().unwrap_or(scene),
            position,
            [Value::named("Streamed", fields)],
        )
    }
}

const DIGITS: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";
const SUFFIX: usize = 5;

/// An id that is not taken: a readable stem and a random suffix, so that two branches do not make the
/// same one. The stem may be an id that has such a suffix already.
pub(super) fn fresh_id(stem: &str, is_taken: impl Fn(&str) -> bool) -> EntityId {
    let is_suffix = |last: &str| {
        last.len() == SUFFIX
            && last.bytes().all(|byte| DIGITS.contains(&byte))
            && last.starts_with(|c: char| c.is_ascii_digit())
    };
    let stem = stem
        .rsplit_once('-')
        .filter(|(_, last)| is_suffix(last))
        .map_or(stem, |(stem, _)| stem);
    let stem = stem
        .to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "-");
    // It starts with a digit, and so spells no word.
    let digit =
        |place| char::from(DIGITS[fastrand::usize(..if place == 0 { 8 } else { DIGITS.len() })]);
    let mut ids =
        std::iter::repeat_with(|| format!("{stem}-{}", String::from_iter((0..SUFFIX).map(digit))));
    ids.find(|id| !is_taken(id))
        .expect("they never end")
        .as_str()
        .into()
}

pub(super) fn at(position: Vec2) -> Value {
    Value::named(
        "Transform",
        [(
            "position",
            position.to_array().map(|part| tidy(0.0, part)).into(),
        )],
    )
}

impl Editor {
    /// An entity of each kind, by its name and with what it is for. Each has enough components to be seen.
    pub fn starters(&self, position: Vec2) -> impl Iterator<Item = (&str, &str, NewEntity)> {
        let empty = (
            "Empty",
            "A place with a name, such as where travelers arrive.",
            NewEntity::new("empty", position, []),
        );
        let records = self
            .schema
            .components
            .values()
            .filter(|record| record.name != "Transform");
        [empty].into_iter().chain(records.map(move |record| {
            let text = Value::named("Text", [("text", record.name.as_str().into())]);
            let face = [
                ("size", Button::default().size.to_array().into()),
                ("fill", "#404040".into()),
            ];
            let components = match record.name.as_str() {
                "Text" => vec![text],
                "Button" => vec![Value::named("Shape", face), text, record.blank()],
                _ => vec![self.blank(record)],
            };
            (
                &*record.name,
                &*record.doc,
                NewEntity::new(&record.name.to_lowercase(), position, components),
            )
        }))
    }
}
