//! What a file writes about one entity, as a value to change.

use crate::names::PrefabName;
use crate::outline::ENTITY_FIELDS;
use crate::value::Value;

/// An entity's entry or override. Fields that Segue does not know are carried along.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Authored(Value);

impl Authored {
    /// The whole of it.
    pub fn as_value(&self) -> &Value {
        &self.0
    }

    /// The same, to change.
    pub fn as_value_mut(&mut self) -> &mut Value {
        &mut self.0
    }

    /// The prefab that it is an instance of.
    pub fn prefab(&self) -> Option<PrefabName> {
        Some(self.get("prefab")?.as_str()?.into())
    }

    /// The inherited components that it leaves out.
    pub fn removed_components(&self) -> impl Iterator<Item = &str> {
        let names = self.get("remove").map_or(&[][..], Value::items);
        names.iter().filter_map(Value::as_str)
    }

    /// Each entity inside this instance that it changes, by its id in the prefab, with the change.
    pub fn each_override(&self) -> impl Iterator<Item = (&str, Self)> {
        self.overrides()
            .iter()
            .filter_map(|(target, change)| Some((target.as_str()?, Self(change.clone()))))
    }

    /// Changes its override of an entity inside it. One that is emptied goes.
    pub fn edit_override(&mut self, target: &str, change: impl FnOnce(&mut Self)) {
        Self::edit(&mut self.0, Some(target), change);
    }

    /// One of its fields, such as `name` or `persist`, without any `Some` around it.
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.0
            .field(field)
            .map(Value::without_some)
            .filter(|value| **value != Value::NONE)
    }

    /// Writes one of its fields, or leaves it out.
    pub fn set(&mut self, field: &str, value: Option<Value>) {
        match value {
            Some(value) => *self.slot(field) = value,
            None => self.0.remove_field(field),
        }
    }

    /// The components that it writes.
    pub fn components(&self) -> &[Value] {
        self.get("components").map_or(&[], Value::items)
    }

    /// The component of this name, as far as it is written here.
    pub fn component(&self, name: &str) -> Option<&Value> {
        self.components()
            .iter()
            .find(|component| component.name() == Some(name))
    }

    /// Writes a component in place of any of the same name.
    pub fn set_component(&mut self, component: Value) {
        let components = self.slot("components").list_mut();
        match components
            .iter_mut()
            .find(|old| old.name() == component.name())
        {
            Some(old) => *old = component,
            None => components.push(component),
        }
    }

    /// Lays a component over the one of the same name, or adds it.
    pub fn merge_component(&mut self, over: &Value) {
        let mut component = self
            .component(over.name().unwrap_or_default())
            .unwrap_or(over)
            .clone();
        if !matches!(over, Value::Name(_)) {
            component.overlay(over);
        }
        self.set_component(component);
    }

    /// Stops writing a component. If a prefab supplies it too, the prefab's then stands.
    pub fn unset_component(&mut self, name: &str) {
        self.retain("components", |component| component.name() != Some(name));
    }

    /// Says whether the component that a prefab supplies under this name is left out.
    pub fn set_removed(&mut self, name: &str, removed: bool) {
        self.retain("remove", |other| other.as_str() != Some(name));
        if removed {
            self.slot("remove").list_mut().push(name.into());
        }
    }

    /// Filters a list, and leaves the field out if that empties it.
    fn retain(&mut self, field: &str, keep: impl Fn(&Value) -> bool) {
        let items = self.get(field).map_or(&[][..], Value::items);
        let kept: Vec<_> = items.iter().filter(|item| keep(item)).cloned().collect();
        if kept.len() < items.len() {
            self.set(field, (!kept.is_empty()).then_some(Value::List(kept)));
        }
    }

    /// The field of this name, added at its usual place if it is missing.
    fn slot(&mut self, field: &str) -> &mut Value {
        let rank = |name: &str| ENTITY_FIELDS.iter().position(|known| *known == name);
        self.0
            .field_before(field, |other| rank(other) > rank(field))
    }

    /// The entities inside this instance that it leaves out, by their ids in the prefab.
    pub fn removed_entities(&self) -> impl Iterator<Item = &str> {
        let removed = self
            .overrides()
            .iter()
            .filter(|(_, change)| change.field("removed") == Some(&Value::Bool(true)));
        removed.filter_map(|(target, _)| target.as_str())
    }

    fn overrides(&self) -> &[(Value, Value)] {
        self.get("overrides").map_or(&[], Value::entries)
    }

    /// An entry, or its override of the entity `inner`.
    pub(super) fn of(entry: Value, inner: Option<&str>) -> Self {
        let entry = Self(entry);
        let Some(inner) = inner else { return entry };
        let found = entry
            .overrides()
            .iter()
            .find(|(target, _)| target.as_str() == Some(inner));
        Self(found.map(|(_, value)| value.clone()).unwrap_or_default())
    }

    /// Changes an entry, or its override of the entity `inner`. An override that is emptied goes.
    pub(super) fn edit(entry: &mut Value, inner: Option<&str>, change: impl FnOnce(&mut Self)) {
        let old = Self::of(entry.clone(), inner);
        let mut new = old.clone();
        change(&mut new);
        if new == old {
            return;
        }
        let Some(inner) = inner else {
            *entry = new.0;
            return;
        };
        let mut outer = Self(std::mem::take(entry));
        let mut overrides = outer.overrides().to_vec();
        let place = overrides
            .iter()
            .position(|(target, _)| target.as_str() == Some(inner));
        let replaced = place.map_or(overrides.len()..overrides.len(), |index| index..index + 1);
        overrides.splice(
            replaced,
            (!new.0.fields().is_empty()).then(|| (inner.into(), new.0)),
        );
        outer.set(
            "overrides",
            (!overrides.is_empty()).then_some(Value::Map(overrides)),
        );
        *entry = outer.0;
    }
}
