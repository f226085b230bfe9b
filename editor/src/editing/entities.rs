//! What each [`Edit`] does to a document.

use std::sync::Arc;

use bevy_math::{Mat2, Vec2};
use segue_format::{Authored, Cause, Document, EntityId, FileName, Noun, Value, check_component};

use super::history::Step;
use super::{Edit, Editor, NewEntity, Refusal};

/// An entity at the start of a move.
#[derive(Clone, Debug)]
pub struct Mover {
    pub(super) id: EntityId,
    pub(super) start: Vec2,
    /// From a distance in the world to one in its parent's space.
    pub(super) to_local: Mat2,
}

impl Editor {
    /// The selected entities that have no selected ancestor, ready to be moved.
    pub fn movers(&self) -> Arc<[Mover]> {
        self.view
            .highest(&self.selection)
            .filter_map(|id| self.view.mover(id))
            .collect()
    }

    pub(super) fn perform(&mut self, edit: Edit, step: &mut Step) -> Result<(), Refusal> {
        match edit {
            Edit::Add(entity) => self.add(&entity, step),
            Edit::Delete => self.delete(step),
            Edit::Move(movers, by) => {
                movers
                    .iter()
                    .filter(|_| by != Vec2::ZERO)
                    .try_for_each(|mover| {
                        // Rounding drops the noise that a turned parent adds.
                        let position =
                            ((mover.start + mover.to_local * by).as_dvec2() * 1e3).round() / 1e3;
                        self.set_field(
                            &mover.id,
                            ("Transform", "position"),
                            Some(position.as_vec2().to_array().into()),
                            step,
                        )
                    })
            }
            Edit::Entity(id, field, value) => {
                self.change(&id, step, |entity| entity.set(field, value))
            }
            Edit::Setting(field, value) => {
                let document = self.document_mut(step);
                step.change(document, document.set_setting(field, value)?);
                Ok(())
            }
            Edit::Merge(id, component) => self.merge(&id, &component, step),
            Edit::Field {
                id,
                component,
                field,
                value,
            } => self.set_field(&id, (&component, &field), value, step),
            Edit::RestoreComponent(id, name) => {
                self.change(&id, step, |entity| entity.set_removed(&name, false))
            }
            Edit::RemoveComponent(id, name) => {
                let inherited = self.view.inherits(&id, &name);
                self.change(&id, step, |entity| {
                    entity.unset_component(&name);
                    entity.set_removed(&name, inherited);
                })
            }
        }
    }

    fn document_mut(&mut self, step: &Step) -> &mut Document {
        &mut self
            .files
            .get_mut(&step.file)
            .expect("the current file is open")
            .document
    }

    fn change(
        &mut self,
        id: &EntityId,
        step: &mut Step,
        change: impl FnOnce(&mut Authored),
    ) -> Result<(), Refusal> {
        let document = self.document_mut(step);
        step.change(document, document.edit(id, change)?);
        Ok(())
    }

    fn add(&mut self, entity: &NewEntity, step: &mut Step) -> Result<(), Refusal> {
        let document = self.document_mut(step);
        let mut id = entity.id();
        while document.contains(&id) {
            id = entity.id();
        }
        step.change(document, document.insert(id.clone(), &entity.entry)?);
        self.selection = vec![id];
        if matches!(step.file, FileName::Prefab(_)) && entity.entry.get("prefab").is_some() {
            self.touch(&step.file);
            self.refresh_view();
            let mut problems = self
                .view
                .resolved()
                .into_iter()
                .flat_map(|resolved| &resolved.problems);
            if let Some(cycle) = problems.find(|problem| {
                matches!(
                    *problem.cause,
                    Cause::Cycle {
                        noun: Noun::Prefab,
                        ..
                    }
                )
            }) {
                return Err(Refusal::Wrong((*cycle.cause).clone()));
            }
        }
        Ok(())
    }

    /// The file's own entities are taken out of it. One that a prefab supplies is marked as removed.
    fn delete(&mut self, step: &mut Step) -> Result<(), Refusal> {
        self.refresh_view();
        self.selection.retain(|id| !id.is_root());
        let selected = std::mem::take(&mut self.selection);
        let highest: Vec<_> = self.view.highest(&selected).cloned().collect();
        let doomed = self.view.with_descendants(&selected);
        let document = self.document_mut(step);
        for id in highest
            .iter()
            .filter(|id| !document.contains(id))
            .collect::<Vec<_>>()
        {
            step.change(
                document,
                document.edit(id, |entity| entity.set("removed", Some(Value::Bool(true))))?,
            );
        }
        for id in doomed.iter().rev() {
            if document.contains(id) {
                step.change(document, document.remove(id)?);
            }
        }
        Ok(())
    }

    fn merge(&mut self, id: &EntityId, component: &Value, step: &mut Step) -> Result<(), Refusal> {
        let name = component.component_name()?;
        let errors = check_component(&component.to_string(), &self.schema);
        if let Some(error) = errors
            .into_iter()
            .find(|error| error.cause().severity() == segue_format::Severity::Error)
        {
            return Err(error.into());
        }
        if !id.is_empty() && !self.document_mut(step).contains(id) {
            self.refresh_view();
            let ids = self.view.resolved().map(|resolved| resolved.nodes());
            if !ids.is_some_and(|ids| ids.contains_key(id)) {
                return Err(Refusal::Wrong(Cause::unknown(
                    Noun::Entity,
                    id,
                    ids.into_iter().flat_map(|ids| ids.keys()),
                )));
            }
        }
        let written = self.document_mut(step).authored(id)?;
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
        self.change(id, step, |entity| {
            // One that is written here and also removed stands in place of the prefab's, and stays so.
            if entity.component(name).is_none() {
                entity.set_removed(name, false);
            }
            entity.merge_component(component);
        })
    }

    fn set_field(
        &mut self,
        id: &EntityId,
        (name, field): (&str, &str),
        value: Option<Value>,
        step: &mut Step,
    ) -> Result<(), Refusal> {
        let inherited = self.view.inherits(id, name);
        let record = self.schema.components.get(name);
        let default = record.and_then(|record| record.field(field));
        // On an instance even a default is written, since it overrides the prefab's value.
        let is_default =
            |value: &Value| !inherited && default.is_some_and(|field| field.default == *value);
        let value = value.filter(|value| !is_default(value));
        let record = record.cloned();
        self.change(id, step, |entity| {
            let mut component = entity
                .component(name)
                .cloned()
                .unwrap_or_else(|| Value::named(name, []));
            match (value, record) {
                (Some(value), Some(record)) => *record.slot(&mut component, field) = value,
                (Some(value), None) => *component.field_mut(field) = value,
                (None, _) => component.remove_field(field),
            }
            if component.fields().is_empty() && (inherited || name == "Transform") {
                entity.unset_component(name);
            } else {
                entity.set_component(component);
            }
        })
    }
}
