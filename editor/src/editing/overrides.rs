//! Reverts what an instance overrides, or moves it into the prefab.

use segue_format::{Authored, EntityId, FileName, Value};
use smol_str::SmolStr;

use super::references::first_part;
use super::remap::Remap;
use super::unpack::overlay;
use super::{Editor, Refusal};

/// Some of what an entity overrides.
#[derive(Clone, Debug)]
pub enum Overrides {
    /// All, inside an instance too, but for what makes it this instance: its name, its flags and its `Transform`.
    All,
    /// One component, or its removal.
    Component(SmolStr),
    /// One field of one.
    Field(SmolStr, SmolStr),
}

impl Overrides {
    /// Takes them out of `entity`, and returns them as an entry of their own.
    fn take(&self, entity: &mut Authored) -> Authored {
        let mut taken = Authored::default();
        let is_wanted = |name: &str| match self {
            Self::All => name != "Transform" || entity.prefab().is_none(),
            Self::Component(component) | Self::Field(component, _) => component == name,
        };
        let components = Vec::from_iter(
            entity
                .components()
                .iter()
                .filter(|value| value.name().is_some_and(is_wanted))
                .cloned(),
        );
        let removed = Vec::from_iter(
            entity
                .removed_components()
                .filter(|name| is_wanted(name))
                .map(str::to_owned),
        );
        for mut component in components {
            let name = component.name().unwrap_or_default().to_owned();
            let Self::Field(_, field) = self else {
                entity.unset_component(&name);
                taken.set_component(component);
                continue;
            };
            component.field(field).into_iter().for_each(|value| {
                taken.set_component(Value::named(&name, [(&**field, value.clone())]))
            });
            component.remove_field(field);
            if component.fields().is_empty() {
                entity.unset_component(&name)
            } else {
                entity.set_component(component)
            }
        }
        for name in removed.iter().filter(|_| !matches!(self, Self::Field(..))) {
            entity.set_removed(name, false);
            taken.set_removed(name, true);
        }
        if matches!(self, Self::All) {
            taken.set("overrides", entity.get("overrides").cloned());
            entity.set("overrides", None);
        }
        taken
    }

    /// Whether an entity has any.
    pub fn are_in(&self, entity: &Authored) -> bool {
        self.take(&mut entity.clone()) != Authored::default()
    }
}

impl Editor {
    /// The instance in the current file that an entity is, or is part of, and that instance's prefab.
    pub fn instance_of(&self, id: &EntityId) -> Option<(EntityId, FileName)> {
        let document = self.document()?;
        let instance = Some(first_part(id))
            .filter(|own| document.contains(own))
            .map_or(EntityId::ROOT, EntityId::from);
        let prefab = document.authored(&instance).ok()?.prefab()?;
        Some((instance, FileName::Prefab(prefab)))
    }

    /// The targets of an instance's overrides that its prefab does not have.
    pub fn orphans<'a>(
        &self,
        id: &EntityId,
        instance: &'a Authored,
    ) -> impl Iterator<Item = &'a str> {
        let targets = instance.each_override().map(|(target, _)| target);
        let missing = Vec::from_iter(
            targets.filter(|&target| self.view().key(&id.join(&target.into())).is_none()),
        );
        // One that is left out is missing from the view too.
        let draft = instance
            .prefab()
            .filter(|_| !missing.is_empty())
            .and_then(|prefab| self.drafter().file(&FileName::Prefab(prefab)).ok());
        missing.into_iter().filter(move |target| {
            draft
                .as_ref()
                .is_some_and(|draft| !draft.resolved().nodes().contains_key(*target))
        })
    }

    pub(super) fn revert_overrides(
        &mut self,
        id: &EntityId,
        which: &Overrides,
    ) -> Result<(), Refusal> {
        self.take_overrides(id, which).map(drop)
    }

    fn take_overrides(
        &mut self,
        id: &EntityId,
        which: &Overrides,
    ) -> Result<(EntityId, FileName, Authored), Refusal> {
        let (instance, prefab) = self
            .instance_of(id)
            .ok_or_else(|| Refusal::because(format!("\"{id}\" is no part of a prefab")))?;
        let mut taken = Authored::default();
        self.change(id, |entity| taken = which.take(entity))?;
        Ok((instance, prefab, taken))
    }

    pub(super) fn apply_overrides(
        &mut self,
        id: &EntityId,
        which: &Overrides,
    ) -> Result<(), Refusal> {
        let (instance, file, mut taken) = self.take_overrides(id, which)?;
        let mut prefab = self.document_of(&file)?;
        let draft = self.draft_of(&file)?;
        let (resolved, to_local) = (draft.resolved(), Remap::single(instance, EntityId::ROOT));
        let (local, has) = (to_local.of(id).unwrap_or_else(|| id.clone()), |id: &str| {
            resolved.nodes().contains_key(id)
        });
        let inner = Vec::from_iter(
            taken
                .each_override()
                .map(|(target, change)| (local.join(&target.into()), change)),
        );
        taken.set("overrides", None);
        let (known, orphans): (Vec<_>, Vec<_>) = [(local, taken)]
            .into_iter()
            .chain(inner)
            .partition(|(target, _)| has(target));
        let home = self.current.as_ref().map_or("", FileName::name);
        for (target, mut change) in known {
            to_local.localize(&mut change, home, &self.schema, has)?;
            let (index, _, node) = resolved.nodes().get_full(&target).expect("it is known");
            if change.get("removed") == Some(&Value::Bool(true)) {
                let doomed = resolved
                    .nodes()
                    .keys()
                    .zip(resolved.at_or_under(|other, _| other == index))
                    .filter(|(id, under)| *under && prefab.contains(id));
                let is_own = prefab.contains(&target);
                Vec::from_iter(doomed)
                    .into_iter()
                    .try_for_each(|(id, _)| prefab.remove(id))?;
                if is_own {
                    continue;
                }
            }
            // One that goes with a parent that was removed just now has nothing left to change.
            prefab
                .edit(&target, |entity| {
                    overlay(entity, &change, |component| {
                        resolved.inherits(node, component)
                    })
                })
                .ok();
        }
        // An override whose target has gone stays where it is.
        self.change(id, |entity| {
            orphans
                .into_iter()
                .for_each(|(target, change)| entity.edit_override(&target, |own| *own = change))
        })?;
        *self.document_mut(file)? = prefab;
        Ok(())
    }
}
