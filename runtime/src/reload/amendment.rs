//! What an edit has done to one entity of a file.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use segue_format::{EntityId, Value};

use crate::components::attach;
use crate::live;
use crate::load::Part;
use crate::persist::{self, Authored, Keep};
use crate::types::Types;

#[derive(Default, PartialEq)]
pub(super) struct Amendment {
    label: Option<String>,
    /// Its new parent, or none.
    pub parent: Option<Option<EntityId>>,
    is_kept: Option<bool>,
    components: Vec<Edit>,
}

#[derive(PartialEq)]
enum Edit {
    Add(Value),
    Change { old: Value, new: Value },
    Remove(String),
}

impl Amendment {
    pub fn between(old: &Authored, new: &Authored, types: &Types) -> Self {
        fn changed<T: Clone + PartialEq>(old: &T, new: &T) -> Option<T> {
            (old != new).then(|| new.clone())
        }
        Self {
            label: changed(&old.label, &new.label),
            parent: changed(&old.parent, &new.parent),
            is_kept: changed(&old.is_kept, &new.is_kept),
            ..Self::of_components(old.parts.iter(), new.parts.iter(), types)
        }
    }

    pub fn of_components<'a>(
        old: impl Iterator<Item = &'a Part>,
        new: impl Iterator<Item = &'a Part>,
        types: &Types,
    ) -> Self {
        let mut old = Vec::from_iter(old);
        // No file needs to write it, and no entity is without it.
        let identity = |name: &str| {
            (name == "Transform").then(|| types.encode_placement(&Transform::IDENTITY))
        };
        let edit = |before: Option<Value>, after: Option<Value>| match (before, after) {
            (Some(old), Some(new)) => (old != new).then_some(Edit::Change { old, new }),
            (Some(old), None) => Some(Edit::Remove(old.name()?.to_owned())),
            (None, new) => new.map(Edit::Add),
        };
        let mut components = Vec::new();
        for part in new {
            let twin = old
                .iter()
                .position(|old| old.name(types) == part.name(types))
                .map(|index| old.remove(index));
            if !twin.is_some_and(|twin| twin.is_like(part)) {
                components.extend(edit(
                    twin.map_or_else(|| identity(part.name(types)), |twin| twin.value(types)),
                    part.value(types),
                ));
            }
        }
        components.extend(
            old.into_iter()
                .filter_map(|part| edit(part.value(types), identity(part.name(types)))),
        );
        Self {
            components,
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Takes the entity from a parent that it is to leave. Doing that for all first leaves no room for a loop.
    /// Says whether it had none to begin with.
    pub fn detach(&self, world: &mut World, entity: Entity) -> bool {
        let was_root = world.get::<ChildOf>(entity).is_none();
        if self.parent.is_some() {
            attach(world, entity, None);
        }
        was_root
    }

    /// `parent` is the entity for the new [`parent`](Self::parent), and `offset` how far roots are moved.
    pub fn apply(
        &self,
        world: &mut World,
        entity: Entity,
        parent: Option<Entity>,
        was_root: bool,
        offset: Vec2,
    ) {
        if self.parent.is_some() {
            attach(world, entity, parent);
            persist::reconsider(&mut world.into(), entity);
        }
        self.apply_components(world, entity);
        let Ok(mut live) = world.get_entity_mut(entity) else {
            return;
        };
        let has_offset = was_root && !self.components.iter().any(Edit::moves);
        let needs_offset = !live.contains::<ChildOf>();
        if has_offset != needs_offset
            && let Some(mut transform) = live.get_mut::<Transform>()
        {
            transform.translation += if needs_offset { offset } else { -offset }.extend(0.0);
        }
        if let Some(label) = &self.label {
            live.insert(Name::new(label.clone()));
        }
        match self.is_kept {
            Some(true) => _ = live.insert(Keep),
            Some(false) => _ = live.remove::<Keep>(),
            None => {}
        }
    }

    pub fn apply_components(&self, world: &mut World, entity: Entity) {
        for edit in &self.components {
            let result = match edit {
                // An observer of the last edit has despawned it.
                _ if !world.entities().contains_spawned(entity) => return,
                Edit::Add(new) => live::merge(world, entity, new),
                Edit::Change { old, new } => live::follow(world, entity, old, new),
                Edit::Remove(name) => {
                    live::remove(world, entity, name);
                    Ok(())
                }
            };
            if let Err(error) = result {
                crate::stage::report(world, error.cause().clone());
            }
        }
    }
}

impl Edit {
    fn moves(&self) -> bool {
        matches!(self, Self::Change { old, new } if new.name() == Some("Transform") && old.field("position") != new.field("position"))
    }
}
