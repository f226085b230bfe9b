//! Changes the components of the current file's entities.

use bevy_math::Vec2;
use segue_format::schema::Record;
use segue_format::{Authored, Cause, EntityId, Noun, Value, check_component};

use super::{Editor, Node, OutlineKind, Refusal};

impl Editor {
    /// A component of this type, to add. No game has the defaults of one that was declared in the editor,
    /// so all its fields are written.
    pub fn blank(&self, record: &Record) -> Value {
        match self.declared.components.contains_key(&record.name) {
            true => record.defaults(),
            false => record.blank(),
        }
    }

    /// The same for an entity: a box starts at the size of what that draws.
    pub fn blank_for(&self, node: &Node, record: &Record) -> Value {
        let mut component = self.blank(record);
        let drawn = node
            .outlines
            .iter()
            .filter(|outline| outline.kind == OutlineKind::Drawn);
        let size = drawn
            .map(|outline| outline.rect.size().round())
            .reduce(Vec2::max);
        if let Some(size) = size.filter(|size| size.min_element() > 0.0)
            && matches!(&*record.name, "Solid" | "Trigger" | "Button")
        {
            *component.field_mut("size") = size.to_array().into();
        }
        component
    }

    pub(super) fn change(
        &mut self,
        id: &EntityId,
        change: impl FnOnce(&mut Authored),
    ) -> Result<(), Refusal> {
        Ok(self.current_mut()?.edit(id, change)?)
    }

    fn inherits(&mut self, id: &EntityId, component: &str) -> bool {
        self.show_current();
        self.view()
            .get(id)
            .is_some_and(|node| node.inherits(component))
    }

    pub(super) fn remove_component(&mut self, id: &EntityId, name: &str) -> Result<(), Refusal> {
        let is_inherited = self.inherits(id, name);
        self.change(id, |entity| {
            let was_replaced = entity.removed_components().any(|removed| removed == name);
            entity.unset_component(name);
            if is_inherited && !was_replaced {
                entity.set_removed(name, true);
            }
        })
    }

    pub(super) fn merge(&mut self, id: &EntityId, component: &Value) -> Result<(), Refusal> {
        let name = component.component_name()?;
        let errors = check_component(&component.to_string(), &self.schema);
        if let Some(error) = errors
            .into_iter()
            .find(|error| error.cause().severity() == segue_format::Severity::Error)
        {
            return Err(error.into());
        }
        if !id.is_empty() && !self.current_mut()?.contains(id) {
            self.refresh_view();
            let view = self.view();
            if view.key(id).is_none() {
                return Err(
                    Cause::unknown(Noun::Entity, id, view.all().map(|key| &view[key].id)).into(),
                );
            }
        }
        let written = self.current_mut()?.authored(id)?;
        let by_position = |value: &Value| !value.items().is_empty();
        let by_name = |value: &Value| !value.fields().is_empty();
        if let Some(old) = written.component(name).filter(|old| {
            by_position(old) && by_name(component) || by_name(old) && by_position(component)
        }) {
            let cause = Cause::Invalid(format!(
                "`{component}` cannot be merged into `{old}`: one names its fields and the other does not"
            ));
            return Err(Refusal::Wrong(cause));
        }
        self.change(id, |entity| {
            // One that is written here and also removed stands in place of the prefab's, and stays so.
            if entity.component(name).is_none() {
                entity.set_removed(name, false);
            }
            entity.merge_component(component);
        })
    }

    /// Writes or clears fields of a component.
    pub(super) fn set_fields<'a>(
        &mut self,
        id: &EntityId,
        name: &str,
        fields: impl IntoIterator<Item = (&'a str, Option<Value>)>,
    ) -> Result<(), Refusal> {
        let is_inherited = self.inherits(id, name);
        let mut component = self
            .current_mut()?
            .authored(id)?
            .component(name)
            .cloned()
            .unwrap_or_else(|| Value::named(name, []));
        let record = self.schema.components.get(name);
        // On an instance even a default is written, since it overrides the prefab's value.
        let omits_defaults = !is_inherited && !self.declared.components.contains_key(name);
        for (field, value) in fields {
            let default = record
                .and_then(|record| record.field(field))
                .filter(|_| omits_defaults);
            match (
                value.filter(|value| default.is_none_or(|field| field.default != *value)),
                record,
            ) {
                (Some(value), Some(record)) => *record.slot(&mut component, field) = value,
                (Some(value), None) => *component.field_mut(field) = value,
                (None, _) => component.remove_field(field),
            }
        }
        self.change(id, |entity| {
            match component.fields().is_empty() && (is_inherited || name == "Transform") {
                true => entity.unset_component(name),
                false => entity.set_component(component),
            }
        })
    }
}
