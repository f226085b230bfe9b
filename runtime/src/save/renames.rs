//! Reads a save through the renames that have come since it was written.

use segue_format::schema::Meaning;
use segue_format::{Address, Rename, Schema, Value};

use super::file::{Save, memories_mut};
use crate::persist::{Birthplace, Changes, Stray};

impl Save {
    /// `schema` describes the components as they are today.
    pub fn follow(&mut self, renames: &[Rename], schema: impl FnOnce() -> Schema) {
        let renames = renames.get(self.renames..).unwrap_or_default();
        if renames.is_empty() {
            return;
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
                schema.each_text(component, &mut |meaning, text| {
                    rename.text(scene, meaning, text)
                })
            });
            self.rename_entities(rename);
            self.rename_scenes(rename);
        }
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
        // A guest is known by the id that it had at home.
        let homes: Vec<_> = self
            .strays_mut()
            .flat_map(|(_, strays)| {
                strays
                    .iter()
                    .map(|stray| (stray.id.clone(), stray.scene().to_owned()))
            })
            .collect();
        let top = self.header.scene.clone();
        let travelling = |id: &mut _| {
            homes
                .iter()
                .find(|(known, _)| known == id)
                .into_iter()
                .for_each(|(_, home)| rename.id(home, &[], id))
        };
        for loan in &mut self.loans {
            travelling(&mut loan.entity.id);
            rename.id(&loan.home, &[], &mut loan.parent);
        }
        self.moves
            .iter_mut()
            .for_each(|moved| travelling(&mut moved.traveler.id));
        rename.id(self.at.scene.as_ref().unwrap_or(&top), &[], &mut self.at.id);

        for (scene, memory) in memories_mut(&mut self.stack, &mut self.remembered) {
            memory
                .without
                .iter_mut()
                .for_each(|id| rename.id(scene, &[], id));
            for entity in &mut memory.entities {
                rename.id(scene, &entity.via, &mut entity.id);
                entity
                    .parent
                    .iter_mut()
                    .for_each(|parent| rename.id(scene, &[], parent));
                entity
                    .via
                    .iter_mut()
                    .for_each(|prefab| rename.file(Meaning::Prefab, prefab));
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
        let addresses = self
            .loans
            .iter_mut()
            .flat_map(|loan| loan.entity.scene.iter_mut().chain([&mut loan.home]));
        let addresses = addresses
            .chain(
                self.moves
                    .iter_mut()
                    .flat_map(|moved| &mut moved.traveler.scene),
            )
            .chain(&mut self.at.scene);
        let staged = self
            .stack
            .iter_mut()
            .flat_map(|staged| staged.removed.iter_mut().chain([&mut staged.scene]));
        addresses
            .chain(staged)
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
    let Some(from) = &mut stray.from else { return };
    let home = match from {
        Birthplace::Scene(scene) => scene,
        Birthplace::Prefab(..) => "",
    };
    rename.id(home, &stray.via, &mut stray.id);
    stray
        .without
        .iter_mut()
        .for_each(|child| rename.id(home, &stray.via, child));
    stray
        .via
        .iter_mut()
        .for_each(|prefab| rename.file(Meaning::Prefab, prefab));
    match from {
        Birthplace::Scene(scene) => rename.file(Meaning::Scene, scene),
        Birthplace::Prefab(prefab, _) => rename.file(Meaning::Prefab, prefab),
    }
}
