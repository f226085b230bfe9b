//! Makes prefabs of entities, and variants of prefabs.

use segue_format::{Authored, Document, EntityId, FileName, PrefabName, Value};

use super::copies::{Lifted, blank};
use super::new_entity::at;
use super::redirect::Redirect;
use super::remap::Remap;
use super::{Content, Editor, Key, Refusal};

impl Editor {
    /// One entity becomes the root, and its instance keeps its id. Several get a new root among them.
    pub(super) fn make_prefab(&mut self, name: PrefabName) -> Result<(), Refusal> {
        let (file, tops) = (FileName::Prefab(name.clone()), self.tops());
        self.vacant(&file)?;
        self.require_own(&tops)?;
        match tops[..] {
            [] => return Err(Refusal::because("select what the prefab is to hold")),
            [_] => {}
            _ => self.group_as(name.rsplit('/').next().unwrap_or_default())?,
        }
        let home = self.current.clone().ok_or(Refusal::NothingOpen)?;
        self.touch(&home.clone().into(), None);
        let top = self.tops()[0];
        let (id, lifted) = (self.view()[top].id.clone(), self.lift(&[top])?);
        let children = Vec::from_iter(lifted.ids.iter().filter(|child| **child != id));
        // If it is an instance already, its base may have a part with a child's id.
        let local = |child: &EntityId| match self.view().key(&id.join(child)) {
            Some(_) => self.fresh_id(child),
            None => child.clone(),
        };
        let mut locals = Remap(
            children
                .iter()
                .map(|&child| (child.clone(), local(child)))
                .collect(),
        );
        let remap = &Remap(
            locals
                .0
                .iter()
                .map(|(child, local)| (child.clone(), id.join(local)))
                .collect(),
        );
        locals.0.insert(id.clone(), EntityId::ROOT);

        let (prefab, mut instance) = self.split_off(&lifted, top, &file, locals)?;
        instance.set("prefab", Some((*name).into()));
        self.put(file.into(), Content::Text(prefab))?;
        self.rewrite(|editor, documents| {
            Redirect {
                documents,
                homes: &[home],
                remap,
            }
            .run(&editor.schema)
        })?;
        let document = self.current_mut()?;
        children
            .into_iter()
            .rev()
            .try_for_each(|child| document.remove(child))?;
        Ok(document.edit(&id, |entity| *entity = instance)?)
    }

    /// The prefab, and what stays with the instance: its name, its parent, its position and whether it is kept.
    fn split_off(
        &self,
        lifted: &Lifted,
        top: Key,
        file: &FileName,
        mut locals: Remap,
    ) -> Result<(Document, Authored), Refusal> {
        let (node, home) = (
            &self.view()[top],
            self.current.as_ref().map_or("", FileName::name),
        );
        let (mut prefab, mut root, mut instance) = (
            blank(file),
            lifted.document.authored(&node.id)?,
            Authored::default(),
        );
        let is_kept = root.get("persist").and_then(Value::name) == Some("Keep");
        for field in ["name", "parent"]
            .into_iter()
            .chain(is_kept.then_some("persist"))
        {
            instance.set(field, root.get(field).cloned());
            root.set(field, None);
        }
        instance.set_component(at(node.placement().position));
        let base_has = |id: &str| self.view().key(&node.id.join(&id.into())).is_some();
        locals.localize(&mut root, home, &self.schema, base_has)?;
        if let Some(mut transform) = root.component("Transform").cloned() {
            transform.remove_field("position");
            if transform.fields().is_empty() {
                root.unset_component("Transform")
            } else {
                root.set_component(transform)
            }
        }
        prefab.edit(&EntityId::ROOT, |entity| *entity = root)?;
        for id in lifted.ids.iter().filter(|id| **id != node.id) {
            let (local, mut entity) = (locals.0[id].clone(), lifted.document.authored(id)?);
            // In a scene "." is the entity itself, and in a prefab the root.
            if matches!(self.current, Some(FileName::Scene(_))) {
                locals.0.insert(EntityId::ROOT, local.clone());
            }
            if entity.get("parent").and_then(Value::as_str) == Some(&node.id) {
                entity.set("parent", None);
            }
            locals.localize(&mut entity, home, &self.schema, base_has)?;
            prefab.insert_copy(local.clone(), (&lifted.document, id), None)?;
            prefab.edit(&local, |copy| *copy = entity)?;
        }
        Ok((prefab, instance))
    }

    pub(super) fn make_variant(
        &mut self,
        name: PrefabName,
        base: &PrefabName,
    ) -> Result<(), Refusal> {
        self.document_of(&FileName::Prefab(base.clone()))?;
        self.create(FileName::Prefab(name))?;
        self.select([EntityId::ROOT]);
        self.change(&EntityId::ROOT, |root| {
            root.set("prefab", Some((**base).into()))
        })
    }
}
