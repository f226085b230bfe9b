//! Goes through every reference in the project, to change them or to list them.

use std::collections::BTreeMap;

use foldhash::HashMap;
use segue_format::schema::Reference;
use segue_format::{Address, Authored, Document, EntityId, FileName, Schema, limits};

use super::{Content, Editor, ProjectFile, Refusal};

/// A place that refers to something.
#[derive(Clone, Debug, PartialEq)]
pub struct Usage {
    /// The file.
    pub file: ProjectFile,
    /// The entity, unless it is in the file's settings or steps.
    pub entity: Option<EntityId>,
}

/// Every text file of a project, as it was at one moment.
pub(super) struct Documents {
    texts: BTreeMap<ProjectFile, Content>,
    start: String,
}

/// What going through them has changed.
#[derive(Default)]
pub(super) struct Rewritten {
    pub documents: Vec<(ProjectFile, Document)>,
    pub usages: Vec<Usage>,
}

/// New ids for some entities. What is inside one of them follows it.
#[derive(Default)]
pub(super) struct Remap(pub HashMap<EntityId, EntityId>);

impl Remap {
    pub fn of(&self, id: &str) -> Option<EntityId> {
        let mut ends = id
            .match_indices('/')
            .map(|(end, _)| end)
            .chain([id.len()])
            .rev();
        ends.find_map(|end| {
            let new = self.0.get(&id[..end])?;
            Some(
                id.get(end + 1..)
                    .map_or_else(|| new.clone(), |inner| new.join(&inner.into())),
            )
        })
    }

    /// Applies it to what an entity's addresses and `parent` say of its own file, which is called `home`.
    pub fn apply(&self, entity: &mut Authored, home: &str, schema: &Schema) {
        schema.in_entity(entity.as_value_mut(), &mut |reference| {
            if let Reference::Address(text, None) = reference
                && let address = Address::from(text.as_str())
                && address.scene.is_none_or(|scene| *scene == *home)
                && let Some(id) = self.of(&address.id)
            {
                *text = id.to_string();
            }
        });
    }
}

impl Editor {
    pub(super) fn documents(&self) -> Result<Documents, Refusal> {
        let files = self
            .project_files()
            .into_iter()
            .filter(|file| !file.is_asset());
        let texts = files
            .map(|file| Ok((file.clone(), self.content(file)?)))
            .collect::<Result<_, Refusal>>()?;
        Ok(Documents {
            texts,
            start: self
                .project()
                .start
                .as_deref()
                .unwrap_or_default()
                .to_owned(),
        })
    }

    /// Has `rewrite` go through the project, as part of the edit under way.
    pub(super) fn rewrite(
        &mut self,
        rewrite: impl FnOnce(&Self, &Documents) -> Result<Rewritten, Refusal>,
    ) -> Result<(), Refusal> {
        // Each is opened before it is read, so that a save can tell if it has changed since.
        let files = self
            .project_files()
            .into_iter()
            .filter(|file| !file.is_asset() && !self.files.contains_key(*file));
        let closed = Vec::from_iter(files.cloned());
        closed
            .iter()
            .try_for_each(|file| self.track(file).map(drop))?;
        let rewritten = self
            .documents()
            .and_then(|documents| rewrite(self, &documents));
        let outcome = rewritten.and_then(|rewritten| {
            rewritten
                .documents
                .into_iter()
                .try_for_each(|(file, document)| self.put(file, Content::Text(document)))
        });
        closed
            .iter()
            .filter(|file| !self.originals.contains_key(*file))
            .for_each(|file| _ = self.files.remove(file));
        outcome
    }
}

impl Documents {
    pub fn get(&self, file: &FileName) -> Option<&Document> {
        self.texts.get(&file.clone().into())?.document()
    }

    pub fn named(&self) -> impl Iterator<Item = (&FileName, &Document)> {
        self.texts
            .iter()
            .filter_map(|(file, content)| Some((file.name()?, content.document()?)))
    }

    /// Has `change` see the references in each entity and header whose text holds one of the `needles`.
    pub fn rewrite(
        &self,
        schema: &Schema,
        needles: &[&str],
        mut change: impl FnMut(&Usage, Reference),
    ) -> Result<Rewritten, Refusal> {
        // An escape could spell anything, and past a few needles reading all is quicker.
        let matters = |text: &str| {
            needles.len() > 16
                || text.contains('\\')
                || needles.iter().any(|needle| text.contains(needle))
        };
        let (mut rewritten, root_id) = (Rewritten::default(), EntityId::ROOT);
        for (file, content) in self.texts.iter().filter(|(file, _)| !file.is_schema()) {
            let old = match content {
                Content::Text(document) => document,
                Content::Unreadable(bytes, problem) if matters(&String::from_utf8_lossy(bytes)) => {
                    return Err(Refusal::CannotFollow(problem.clone()));
                }
                _ => continue,
            };
            let entities = old
                .entities()
                .filter(|(_, text)| matters(text))
                .map(|(id, _)| Some(id));
            let root = matches!(file.name(), Some(FileName::Prefab(_))).then_some(Some(&root_id));
            let header = [None]
                .into_iter()
                .chain(root)
                .filter(|_| matters(&old.header_text()));
            let mut new = old.clone();
            for entity in header.chain(entities) {
                let usage = Usage {
                    file: file.clone(),
                    entity: entity.cloned(),
                };
                if self.visit(&mut new, &usage, schema, &mut |reference| {
                    change(&usage, reference)
                })? {
                    rewritten.usages.push(usage);
                }
            }
            rewritten
                .documents
                .extend((new != *old).then(|| (file.clone(), new)));
        }
        Ok(rewritten)
    }

    /// Says whether `visit` has changed anything.
    fn visit(
        &self,
        document: &mut Document,
        at: &Usage,
        schema: &Schema,
        visit: &mut dyn FnMut(Reference),
    ) -> Result<bool, Refusal> {
        let mut has_changed = false;
        let mut walk = |value: &mut segue_format::Value| {
            let old = value.clone();
            match (&at.entity, at.file.has_entities()) {
                (Some(_), _) => schema.in_entity(value, visit),
                (None, true) => schema.in_header(value, visit),
                // The project file has a `start` as a script does, and no steps.
                (None, false) => schema.in_script(value, &self.start, visit),
            }
            has_changed = *value != old;
        };
        match &at.entity {
            Some(id) => document.edit(id, |entity| walk(entity.as_value_mut()))?,
            None => document.edit_header(walk)?,
        }
        Ok(has_changed)
    }

    /// Has all that refers to entities which one of the `homes` writes follow `remap`.
    pub fn redirect(
        &self,
        schema: &Schema,
        homes: &[FileName],
        remap: &Remap,
    ) -> Result<Rewritten, Refusal> {
        let needles = Vec::from_iter(remap.0.keys().filter_map(|id| id.rsplit('/').next()));
        let follow = |file: &FileName, id: &str| self.follow(file, id, homes, remap);
        self.rewrite(schema, &needles, |at, reference| match reference {
            Reference::Override(target) => {
                let prefab = at
                    .file
                    .name()
                    .zip(at.entity.as_ref())
                    .and_then(|(file, id)| self.prefab_of(file, id));
                prefab
                    .and_then(|prefab| follow(&prefab, target))
                    .into_iter()
                    .for_each(|new| *target = new.to_string());
            }
            Reference::Address(text, scene) => {
                let Address { scene: written, id } = text.as_str().into();
                let named = written
                    .as_deref()
                    .or(scene)
                    .map(|scene| FileName::Scene(scene.into()));
                let near = named
                    .as_ref()
                    .or(at.file.name())
                    .filter(|file| self.writer(file, first_part(&id)).is_some());
                let new = match near {
                    Some(file) => follow(file, &id),
                    None if written.is_some() => None,
                    // It means an entity that comes from another scene. It follows if all that it could mean do.
                    None => {
                        let scenes = self.named().filter(|(file, scene)| {
                            matches!(file, FileName::Scene(_)) && scene.contains(first_part(&id))
                        });
                        scenes
                            .map(|(file, _)| follow(file, &id))
                            .reduce(|a, b| a.filter(|a| Some(a) == b.as_ref()))
                            .flatten()
                    }
                };
                new.into_iter().for_each(|id| {
                    *text = Address {
                        scene: written.clone(),
                        id,
                    }
                    .to_string()
                });
            }
            _ => {}
        })
    }

    /// What an id in `file` becomes, going down through its instances to a part that one of the `homes` writes.
    fn follow(
        &self,
        file: &FileName,
        id: &str,
        homes: &[FileName],
        remap: &Remap,
    ) -> Option<EntityId> {
        let part = first_part(id);
        let writer = self.writer(file, part)?;
        let inner = || {
            Some(EntityId::from(part).join(&self.follow(
                &self.prefab_of(&writer, &part.into())?,
                id.get(part.len() + 1..)?,
                homes,
                remap,
            )?))
        };
        homes
            .contains(&writer)
            .then(|| remap.of(id))
            .flatten()
            .or_else(inner)
    }

    /// The file that writes this id of `file`: itself, or a prefab that it is a variant of.
    pub fn writer(&self, file: &FileName, id: &str) -> Option<FileName> {
        self.bases(file)
            .find(|file| self.get(file).is_some_and(|document| document.contains(id)))
    }

    /// A file, and then the prefabs that it is a variant of.
    pub fn bases(&self, file: &FileName) -> impl Iterator<Item = FileName> {
        let base = |file: &FileName| {
            matches!(file, FileName::Prefab(_))
                .then(|| self.prefab_of(file, &EntityId::ROOT))
                .flatten()
        };
        std::iter::successors(Some(file.clone()), base).take(limits::PREFAB_DEPTH)
    }

    fn prefab_of(&self, file: &FileName, id: &EntityId) -> Option<FileName> {
        Some(FileName::Prefab(
            self.get(file)?.authored(id).ok()?.prefab()?,
        ))
    }

    /// Whether a scene's entity outlives it, by its own flag, its prefab's or an ancestor's.
    pub fn is_kept(&self, scene: &FileName, id: &EntityId) -> bool {
        let authored = |file: &FileName, id: &EntityId| self.get(file)?.authored(id).ok();
        let parent =
            |id: &EntityId| Some(first_part(authored(scene, id)?.get("parent")?.as_str()?).into());
        std::iter::successors(Some(id.clone()), parent)
            .take(limits::PARENT_DEPTH)
            .any(|id| {
                let prefabs = self
                    .prefab_of(scene, &id)
                    .into_iter()
                    .flat_map(|prefab| Vec::from_iter(self.bases(&prefab)));
                let mut layers = authored(scene, &id)
                    .into_iter()
                    .chain(prefabs.filter_map(|prefab| authored(&prefab, &EntityId::ROOT)));
                layers
                    .find_map(|layer| Some(layer.get("persist")?.name()? == "Keep"))
                    .unwrap_or_default()
            })
    }
}

pub(super) fn first_part(id: &str) -> &str {
    id.split_once('/').map_or(id, |(first, _)| first)
}
