//! How a live entity differs from what its file says, field by field.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use segue_format::Value;

use crate::components::Placement;
use crate::data::{Data, DataComponent};
use crate::load::Part;
use crate::types::{ComponentIndex, Saving, Types};

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, Clone)]
pub(crate) struct Changes {
    pub name: Option<String>,
    /// Fields to lay over the file's components.
    pub changed: Vec<Value>,
    /// Whole components that the file does not write.
    pub added: Vec<Value>,
    /// The same, of no Rust type.
    pub data: Vec<Value>,
    pub removed: Vec<String>,
}

/// Where an entity stands, as it is to be stored.
pub(super) struct Stance {
    pub transform: Transform,
    /// What is added to its position on spawning.
    pub offset: Vec2,
}

impl Stance {
    /// The fields in which it differs from the file's place. The rounding that comes of an offset, or of a
    /// trip to another parent and back, is no change.
    pub fn difference(&self, authored: Option<&Placement>) -> Option<Value> {
        let mut spawned = authored.map(Transform::from).unwrap_or_default();
        spawned.translation += self.offset.extend(0.0);
        if spawned == self.transform {
            return None;
        }
        let [old, new] = [&spawned, &self.transform].map(Placement::from);
        let differs = |old: f32, new: f32| {
            old != new && !(old - new).abs().le(&old.abs().mul_add(1e-6, 1e-4))
        };
        let differ = |old: Vec2, new: Vec2| differs(old.x, new.x) || differs(old.y, new.y);
        let fields = [
            differ(old.position, new.position)
                .then(|| ("position", (new.position - self.offset).to_array().into())),
            differs(old.rotation, new.rotation).then(|| ("rotation", new.rotation.into())),
            differ(old.scale, new.scale).then(|| ("scale", new.scale.to_array().into())),
            differs(old.z, new.z).then(|| ("z", new.z.into())),
        ];
        Some(Value::named("Transform", fields.into_iter().flatten()))
            .filter(|changed| !changed.fields().is_empty())
    }
}

impl Changes {
    /// `label` and `parts` are what its file says, if it has one.
    pub(super) fn of<'a>(
        world: &World,
        types: &Types,
        entity: Entity,
        stance: Stance,
        label: Option<&str>,
        parts: impl Iterator<Item = &'a Part> + Clone,
    ) -> Self {
        let live = world.entity(entity);
        let name = live
            .get::<Name>()
            .map(Name::as_str)
            .filter(|&name| Some(name) != label);
        let mut changes = Self {
            name: name.map(str::to_owned),
            ..Self::default()
        };
        changes
            .changed
            .extend(stance.difference(parts.clone().find_map(Part::downcast_ref)));
        if label.is_none() && !live.contains::<Transform>() {
            changes.removed.push("Transform".to_owned());
        }
        let data = live.get::<Data>().map_or(&[][..], |data| &data.0);
        for part in parts.clone() {
            match part {
                Part::Typed(ty, authored) => changes.note_typed(types, *ty, &**authored, live),
                Part::Data(authored) => changes.note_data(types, authored, data),
                Part::Broken => {}
            }
        }
        let is_new = |name: &str| parts.clone().all(|part| part.name(types) != name);
        let typed = types
            .saved_on(world, entity)
            .filter(|&ty| is_new(types.get(ty).name));
        let typed = typed.filter_map(|ty| {
            Some(types.encode_saved(ty, types.get(ty).reflect.as_ref()?.reflect(live)?))
        });
        let data = data.iter().filter(|data| is_new(data.name()));
        changes.added.extend(typed);
        changes.data.extend(data.filter_map(DataComponent::value));
        changes
    }

    fn note_typed(
        &mut self,
        types: &Types,
        ty: ComponentIndex,
        authored: &dyn Reflect,
        live: EntityRef,
    ) {
        let known = types.get(ty);
        let Some(reflect) = known
            .reflect
            .as_ref()
            .filter(|_| !matches!(known.saving, Saving::Never))
        else {
            return;
        };
        match reflect.reflect(live) {
            None => self.removed.push(known.name.to_owned()),
            Some(live) if live.reflect_partial_eq(authored) == Some(true) => {}
            Some(live) => self.changed.extend(
                types
                    .encode_saved(ty, live)
                    .difference_from(&types.encode_saved(ty, authored)),
            ),
        }
    }

    fn note_data(&mut self, types: &Types, authored: &DataComponent, data: &[DataComponent]) {
        let whole = |data: &DataComponent| data.value().map(|value| types.complete(value));
        let Some(live) = data.iter().find(|live| live.name() == authored.name()) else {
            return self.removed.push(authored.name().to_owned());
        };
        let Some((live, mut base)) = (live != authored)
            .then(|| whole(live).zip(whole(authored)))
            .flatten()
        else {
            return;
        };
        let difference = live.difference_from(&base);
        difference
            .iter()
            .for_each(|difference| base.overlay(difference));
        if base.difference_from(&live).is_none() {
            self.changed.extend(difference);
        } else {
            // It has lost a field, which no overlay can say.
            self.removed.push(authored.name().to_owned());
            self.data.push(live);
        }
    }

    /// Copies of the file's components with these changes made. What does not fit is left out, and
    /// `skip` is told why.
    pub fn apply<'a>(
        &self,
        types: &Types,
        parts: impl Iterator<Item = &'a Part>,
        mut skip: impl FnMut(String),
    ) -> Vec<Part> {
        let left = parts.filter(|part| !self.removed.iter().any(|name| name == part.name(types)));
        let mut parts: Vec<_> = left.map(|part| part.copy(types)).collect();
        let typeless = self
            .added
            .iter()
            .filter_map(Value::name)
            .filter(|name| types.index_of(name).is_none() && types.knows_the_game());
        typeless.for_each(|name| {
            skip(format!(
                "the game has no `{name}` any more, so that is only data now"
            ))
        });
        let changed = self
            .changed
            .iter()
            .map(|over| (over, over.name() == Some("Transform")));
        for (over, may_be_new) in
            changed.chain(self.added.iter().chain(&self.data).map(|over| (over, true)))
        {
            let Some(name) = over.name() else {
                skip(format!("`{over}` is not a component"));
                continue;
            };
            match (
                parts.iter_mut().find(|part| part.name(types) == name),
                types.index_of(name),
            ) {
                (Some(Part::Typed(ty, value)), _) => {
                    types.overlay_what_fits(*ty, over, &mut **value, &mut skip)
                }
                (Some(Part::Data(data)), _) => {
                    let mut value = data.value().unwrap_or_default();
                    value.overlay(over);
                    **data = (&value).into();
                }
                _ if !may_be_new => skip(format!("it has no `{name}` any more")),
                (_, Some(ty)) => {
                    let mut value = types.default_of(ty);
                    types.overlay_what_fits(ty, over, &mut *value, &mut skip);
                    parts.push(Part::Typed(ty, value));
                }
                (_, None) => parts.push(Part::Data(Box::new(over.into()))),
            }
        }
        parts
    }

    /// Leaves only what has changed since `earlier`.
    pub(super) fn subtract(&mut self, earlier: &Self) {
        self.name
            .take_if(|name| earlier.name.as_ref() == Some(name));
        self.removed.retain(|name| !earlier.removed.contains(name));
        self.added.retain(|value| !earlier.added.contains(value));
        self.data.retain(|value| !earlier.data.contains(value));
        let since = |value: Value| match earlier
            .changed
            .iter()
            .find(|old| old.name() == value.name())
        {
            Some(old) => value.difference_from(old),
            None => Some(value),
        };
        self.changed = self.changed.drain(..).filter_map(since).collect();
    }

    /// Whether it is of an entity that code spawned with no place.
    pub fn is_placeless(&self) -> bool {
        self.removed.iter().any(|name| name == "Transform")
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.changed.iter().chain(&self.added).chain(&self.data)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
