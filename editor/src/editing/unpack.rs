//! Writes out what a prefab gives an instance, one level deep: instances inside it stay instances.

use segue_format::{Authored, Document, EntityId, FileName, PrefabName, Value};

use super::new_entity::fresh_id;
use super::redirect::Redirect;
use super::references::first_part;
use super::remap::Remap;
use super::{Editor, Refusal};

impl Editor {
    pub(super) fn unpack_selection(&mut self) -> Result<(), Refusal> {
        self.refresh_view();
        let view = self.view();
        let instances = Vec::from_iter(
            self.selection
                .iter()
                .filter_map(|id| view.key(id))
                .filter(|&key| view[key].is_instance()),
        );
        let own = Vec::from_iter(
            instances
                .iter()
                .copied()
                .filter(|&key| !view[key].id.is_root()),
        );
        self.require_own(&own)?;
        let homes = &[self.current.clone().ok_or(Refusal::NothingOpen)?];
        let ids = Vec::from_iter(instances.into_iter().map(|key| view[key].id.clone()));
        let mut document = self.current_mut()?.clone();
        ids.iter()
            .try_for_each(|id| self.check_whole(&document, id))?;
        let remap = &self.unpacked_ids(&document, &ids)?;
        self.rewrite(|editor, documents| {
            Redirect {
                documents,
                homes,
                remap,
            }
            .run(&editor.schema)
        })?;
        document = self.current_mut()?.clone();
        ids.iter()
            .try_for_each(|id| self.unpack(&mut document, id, remap))?;
        *self.current_mut()? = document;
        Ok(())
    }

    /// Refuses an instance that would lose an override, or leave a part with no place.
    fn check_whole(&self, document: &Document, id: &EntityId) -> Result<(), Refusal> {
        if let Some(target) = self.orphans(id, &document.authored(id)?).next() {
            return Err(Refusal::because(format!(
                "\"{id}\" overrides \"{target}\", which its prefab does not have; unpacking would lose that, so drop it in the inspector first"
            )));
        }
        let (name, prefab) = self.prefab_of(document, id)?;
        let draft = self.draft_of(&FileName::Prefab(name.clone()))?;
        for (local, _) in prefab.entities() {
            if let Some(parent) = prefab
                .authored(local)?
                .get("parent")
                .and_then(Value::as_str)
                && !draft.resolved().nodes().contains_key(parent)
            {
                return Err(Refusal::because(format!(
                    "in {name}, \"{local}\" is under \"{parent}\", which is missing; mend that first"
                )));
            }
        }
        Ok(())
    }

    /// A new id for each entity that the instances' prefabs write. A variant's own root passes on the ids
    /// that it has.
    pub(super) fn unpacked_ids(
        &self,
        document: &Document,
        instances: &[EntityId],
    ) -> Result<Remap, Refusal> {
        let (mut remap, mut given) = (Remap::default(), foldhash::HashSet::default());
        for instance in instances.iter().filter(|instance| !instance.is_root()) {
            for (local, _) in self.prefab_of(document, instance)?.1.entities() {
                let new = fresh_id(local, |id| {
                    given.contains(id) || document.contains(id) || self.view().key(id).is_some()
                });
                given.insert(new.clone());
                remap.0.insert(instance.join(local), new);
            }
        }
        Ok(remap)
    }

    fn prefab_of(
        &self,
        document: &Document,
        instance: &EntityId,
    ) -> Result<(PrefabName, Document), Refusal> {
        let name = document.authored(instance)?.prefab().ok_or_else(|| {
            Refusal::because(format!("\"{instance}\" is no instance of a prefab"))
        })?;
        Ok((name.clone(), self.document_of(&FileName::Prefab(name))?))
    }

    /// What `document` says of the instance's entities has to have followed `remap` already.
    pub(super) fn unpack(
        &self,
        document: &mut Document,
        instance: &EntityId,
        remap: &Remap,
    ) -> Result<(), Refusal> {
        let ((name, prefab), outer) = (
            self.prefab_of(document, instance)?,
            document.authored(instance)?,
        );
        let draft = self.draft_of(&FileName::Prefab(name))?;
        let resolved = draft.resolved();
        let in_instance = |local: &EntityId| {
            (
                local.clone(),
                remap
                    .of(&instance.join(local))
                    .unwrap_or_else(|| instance.join(local)),
            )
        };
        let locals = Remap(resolved.nodes().keys().map(in_instance).collect());
        let removed = Vec::from_iter(outer.removed_entities());
        let is_gone =
            resolved.at_or_under(|index, _| removed.contains(&&*resolved.nodes().keys()[index]));

        let unpacked = |local: &EntityId| {
            let mut entity = prefab.authored(local)?;
            locals.apply(&mut entity, "", &self.schema);
            self.lay_over(&mut entity, local, &outer, &prefab);
            Ok::<_, Refusal>(entity)
        };
        let next = if instance.is_root() {
            document.entities().next().map(|(id, _)| id)
        } else {
            document.after(instance)
        }
        .cloned();
        for (local, _) in prefab.entities().filter(|(local, _)| {
            resolved
                .nodes()
                .get_index_of(*local)
                .is_some_and(|index| !is_gone[index])
        }) {
            let (id, mut entity) = (locals.0[local].clone(), unpacked(local)?);
            let name = (!self.is_named_by_prefab(&entity)).then_some(("name", local));
            for (field, default) in [("parent", instance)]
                .into_iter()
                .chain(name)
                .filter(|(_, default)| !default.is_root() && **default != id)
            {
                entity.set(
                    field,
                    entity.get(field).cloned().or(Some((**default).into())),
                );
            }
            document.insert_copy(id.clone(), (&prefab, local), next.as_ref())?;
            document.edit(&id, |copy| *copy = entity)?;
        }
        let root = unpacked(&EntityId::ROOT)?;
        Ok(document.edit(instance, |entity| *entity = root)?)
    }

    /// Lays over one of a prefab's entities all that an instance says of it, and of those inside it.
    fn lay_over(
        &self,
        entity: &mut Authored,
        local: &EntityId,
        instance: &Authored,
        prefab: &Document,
    ) {
        let base = entity.prefab();
        let supplies = |inner: &str, component: &str| {
            let draft = base
                .clone()
                .and_then(|base| self.drafter().file(&FileName::Prefab(base)).ok());
            draft.is_some_and(|draft| {
                let resolved = draft.resolved();
                resolved.nodes().get(inner).is_some_and(|node| {
                    resolved.component_names(node).any(|name| name == component)
                })
            })
        };
        if local.is_root() {
            overlay(entity, instance, |component| supplies(".", component));
        }
        for (target, change) in instance.each_override() {
            let inner = match local.is_root() {
                true => (base.is_some() && !prefab.contains(first_part(target))).then_some(target),
                false if target == &**local => Some("."),
                false => target
                    .strip_prefix(&**local)
                    .and_then(|rest| rest.strip_prefix('/')),
            };
            match inner {
                Some(".") => overlay(entity, &change, |component| supplies(".", component)),
                Some(inner) => entity.edit_override(inner, |own| {
                    overlay(own, &change, |component| supplies(inner, component))
                }),
                None => {}
            }
        }
    }
}

/// Lays one entry over another, as one entry. `is_supplied` says which components a prefab has below both.
pub(super) fn overlay(base: &mut Authored, over: &Authored, is_supplied: impl Fn(&str) -> bool) {
    for name in over.removed_components() {
        base.unset_component(name);
        if is_supplied(name) {
            base.set_removed(name, true);
        }
    }
    over.components()
        .iter()
        .for_each(|component| base.merge_component(component));
    for (field, value) in over.as_value().fields() {
        if !matches!(&**field, "prefab" | "components" | "remove" | "overrides")
            && *value != Value::NONE
        {
            base.set(field, Some(value.clone()));
        }
    }
}
