//! Scenes that a game builds in Rust.

use std::fmt::Write;

use bevy_reflect::Reflect;
use segue_format::{Color, Persist, Value};

use crate::types::Types;

/// A scene built in Rust. It has what a scene's file has, and loads and behaves just as one.
///
/// Its components are Bevy's `Transform`, the [built-in ones](crate::components), and those that files can name. For
/// anything else, use its [`Hook::Load`](crate::Hook::Load).
///
/// ```
/// # use bevy_transform::components::Transform;
/// # use segue::{components::Solid, prelude::*};
/// let mut maze = Blueprint::default().with("hud");
/// for step in 0..10 {
///     let place = Transform::from_xyz(16.0 * step as f32, 0.0, 0.0);
///     maze = maze.entity(Piece::new(&format!("wall-{step}")).with(place).with(Solid::default()));
/// }
/// # let segue = Segue::new(Default::default(), segue::source::Memory::default());
/// let segue = segue.scene("maze", maze);
/// ```
#[derive(Debug, Default)]
pub struct Blueprint {
    settings: Fields,
    state: Vec<Box<dyn Reflect>>,
    entities: Vec<Piece>,
}

/// One entity of a [`Blueprint`].
#[derive(Debug)]
pub struct Piece {
    id: Value,
    fields: Fields,
    components: Vec<Box<dyn Reflect>>,
}

#[derive(Debug, Default)]
struct Fields(Value);

impl Blueprint {
    /// Sets what the screen is cleared to.
    pub fn background(self, color: Color) -> Self {
        self.set("background", color.to_string().as_str().into())
    }

    /// Has the scenes below stay drawn when this one is pushed.
    pub fn overlay(self) -> Self {
        self.set("overlay", Value::Bool(true))
    }

    /// Has the game saved just before a `Go` to another scene.
    pub fn checkpoint(self) -> Self {
        self.set("checkpoint", Value::Bool(true))
    }

    /// Sets the transition for a request that names none.
    pub fn transition(self, name: &str) -> Self {
        self.set("transition", name.into())
    }

    /// Adds a scene that arrives together with this one.
    pub fn with(self, scene: &str) -> Self {
        self.list("with", scene)
    }

    /// Adds a scene to make ready once this one runs.
    pub fn preload(self, scene: &str) -> Self {
        self.list("preload", scene)
    }

    /// Adds an asset that none of its components names.
    pub fn needs(self, path: &str) -> Self {
        self.list("needs", path)
    }

    /// Adds a component to the scene itself.
    pub fn state(mut self, component: impl Reflect) -> Self {
        self.state.push(Box::new(component));
        self
    }

    /// Adds an entity.
    pub fn entity(mut self, entity: Piece) -> Self {
        self.entities.push(entity);
        self
    }

    fn set(mut self, field: &str, value: Value) -> Self {
        *self.settings.0.field_mut(field) = value;
        self
    }

    fn list(mut self, field: &str, item: &str) -> Self {
        self.settings
            .0
            .field_mut(field)
            .list_mut()
            .push(item.into());
        self
    }

    /// The file that it stands for, with an entity to a line.
    pub(crate) fn write(&self, types: &Types) -> Result<String, String> {
        let mut text = format!(
            "({}entities: {{\n",
            self.settings.write("state", &self.state, types)?
        );
        for entity in &self.entities {
            let fields = entity.fields.write("components", &entity.components, types);
            let fields = fields.map_err(|reason| format!("at {}, {reason}", entity.id))?;
            _ = writeln!(text, "{}: ({fields}),", entity.id);
        }
        Ok(text + "})")
    }
}

impl Piece {
    /// An entity with this id.
    pub fn new(id: &str) -> Self {
        Self {
            id: id.into(),
            fields: Fields::default(),
            components: Vec::new(),
        }
    }

    /// Adds a component. On an instance, it takes the place of the prefab's.
    pub fn with(mut self, component: impl Reflect) -> Self {
        self.components.push(Box::new(component));
        self
    }

    /// Makes it an instance of a prefab.
    pub fn prefab(self, name: &str) -> Self {
        self.set("prefab", name.into())
    }

    /// Puts it under the entity with this id.
    pub fn parent(self, id: &str) -> Self {
        self.set("parent", id.into())
    }

    /// Sets its label.
    pub fn name(self, name: &str) -> Self {
        self.set("name", name.into())
    }

    /// Has it kept or remembered.
    pub fn persist(self, persist: Persist) -> Self {
        self.set("persist", Value::Name(format!("{persist:?}").into()))
    }

    /// Puts it into a group that `Forget` can name.
    pub fn group(self, group: &str) -> Self {
        self.set("group", group.into())
    }

    fn set(mut self, field: &str, value: Value) -> Self {
        *self.fields.0.field_mut(field) = value;
        self
    }
}

impl Fields {
    /// These, and then `components` as the field `last`, each with a comma after it.
    fn write(
        &self,
        last: &str,
        components: &[Box<dyn Reflect>],
        types: &Types,
    ) -> Result<String, String> {
        let encode = |component: &dyn Reflect| {
            types.encode_any(component).ok_or_else(|| {
                let name = component.reflect_type_path();
                format!(
                    "files cannot name `{name}`; register it, or use one of `segue::components`"
                )
            })
        };
        let components = components.iter().map(|component| encode(&**component));
        let mut all = self.0.clone();
        *all.field_mut(last) = Value::List(components.collect::<Result<_, _>>()?);
        let fields = all.fields().iter();
        Ok(fields
            .map(|(name, value)| format!("{name}: {value}, "))
            .collect())
    }
}
