//! Reads a save through the renames that have come since it was written.

use segue_format::schema::{Meaning, Reference, Within};
use segue_format::{Address, Cause, EntityId, PrefabName, Rename, Schema, Value};

use super::file::{Save, memories_mut};
use crate::persist::{Birthplace, Changes, Stray, Written};

impl Save {
    /// `schema` describes the components as they are today.
    pub fn follow(
        &mut self,
        renames: &[Rename],
        schema: impl FnOnce() -> Schema,
    ) -> Result<(), Cause> {
        let newer = || {
            Cause::Invalid(
                "this save is from a newer version of the game, which has more `renames`".into(),
            )
        };
        let renames = renames.get(self.renames..).ok_or_else(newer)?;
        if renames.is_empty() {
            return Ok(());
        }
        // Components first, so that the schema knows them.
        self.each_component(&mut |_, component| {
            renames
                .iter()
                .for_each(|rename| rename.component(component))
        });
        let schema = schema();
        for rename in renames {
            self.each_component(&mut |scene, component| {
                schema.in_component(component, &mut |reference| match reference {
                    Reference::Text(meaning, text) => rename.text(scene, meaning, text),
                    Reference::Address(text, Within::Scene(entered)) => {
                        rename.text(entered, Meaning::Address, text)
                    }
                    Reference::Address(text, _) => rename.text(scene, Meaning::Address, text),
                    _ => {}
                })
            });
            self.rename_entities(rename);
            self.rename_scenes(rename);
        }
        Ok(())
    }

    /// With the scene whose addresses it uses.
    fn each_component(&mut self, visit: &mut dyn FnMut(&str, &mut Value)) {
        self.resources
            .iter_mut()
            .for_each(|resource| visit("", resource));
        for staged in &mut self.stack {
            staged
                .state
                .iter_mut()
                .for_each(|component| visit(&staged.scene, component));
        }
        let mut each = |scene: &str, changes: &mut Changes| {
            changes
                .changed
                .iter_mut()
                .chain(&mut changes.added)
                .chain(&mut changes.data)
                .for_each(|component| visit(scene, component))
        };
        for (scene, memory) in memories_mut(&mut self.stack, &mut self.remembered) {
            memory
                .entities
                .iter_mut()
                .for_each(|entity| each(scene, &mut entity.changes));
            memory
                .strays
                .iter_mut()
                .for_each(|stray| each(scene, &mut stray.changes));
        }
        for stray in &mut self.kept {
            each(&stray.scene().to_owned(), &mut stray.changes);
        }
    }

    fn rename_entities(&mut self, rename: &Rename) {
        rename.id(
            self.at.scene.as_ref().unwrap_or(&self.header.scene),
            &[],
            &mut self.at.id,
        );
        for (scene, memory) in memories_mut(&mut self.stack, &mut self.remembered) {
            memory
                .absent
                .iter_mut()
                .for_each(|Written { id, via }| rename_written(rename, scene, id, via));
            for entity in &mut memory.entities {
                rename_written(rename, scene, &mut entity.id, &mut entity.via);
                entity
                    .parent
                    .iter_mut()
                    .for_each(|parent| rename.id(scene, &[], parent));

                entity
                    .changes
                    .removed
                    .iter_mut()
                    .for_each(|name| rename.component_name(name));
            }
        }
        for (scene, strays) in self.strays_mut() {
            strays
                .iter_mut()
                .for_each(|stray| rename_stray(rename, &scene, stray));
        }
    }

    fn rename_scenes(&mut self, rename: &Rename) {
        let staged = self
            .stack
            .iter_mut()
            .flat_map(|staged| staged.removed.iter_mut().chain([&mut staged.scene]));
        staged
            .chain(&mut self.at.scene)
            .chain([&mut self.header.scene])
            .for_each(|scene| rename.file(Meaning::Scene, scene));
        for (mut scene, memory) in std::mem::take(&mut self.remembered) {
            let old = scene.clone();
            rename.file(Meaning::Scene, &mut scene);
            // A scene that has taken the name of a deleted one does not get that one's past.
            if scene != old || !self.remembered.contains_key(&scene) {
                self.remembered.insert(scene, memory);
            }
        }
    }
}

fn rename_written(rename: &Rename, scene: &str, id: &mut EntityId, via: &mut [PrefabName]) {
    rename.id(scene, via, id);
    via.iter_mut()
        .for_each(|prefab| rename.file(Meaning::Prefab, prefab));
}

fn rename_stray(rename: &Rename, stored_in: &str, stray: &mut Stray) {
    let Address { scene, id } = &mut stray.parent;
    rename.id(scene.as_deref().unwrap_or(stored_in), &[], id);
    scene
        .iter_mut()
        .chain([&mut stray.source])
        .for_each(|scene| rename.file(Meaning::Scene, scene));
    stray
        .changes
        .removed
        .iter_mut()
        .for_each(|name| rename.component_name(name));
    for loan in &mut stray.owed.loans {
        rename.id(&loan.home, &[], &mut loan.parent);
        rename.file(Meaning::Scene, &mut loan.home);
    }
    let Some(from) = &mut stray.from else { return };
    let home = match from {
        Birthplace::Scene(scene) => scene,
        Birthplace::Prefab(..) => "",
    };
    rename_written(rename, home, &mut stray.id, &mut stray.via);
    stray
        .lost
        .iter_mut()
        .for_each(|Written { id, via }| rename_written(rename, home, id, via));
    match from {
        Birthplace::Scene(scene) => rename.file(Meaning::Scene, scene),
        Birthplace::Prefab(prefab, _) => rename.file(Meaning::Prefab, prefab),
    }
}
