//! Goes through every reference in the project, to change them or to list them.

use std::collections::{BTreeMap, BTreeSet};

use segue_format::schema::Reference;
use segue_format::{Document, EntityId, FileName, Schema, limits};

use super::{Content, Editor, ProjectFile, Refusal};

/// A place that refers to something.
#[derive(Clone, Debug, PartialEq)]
pub struct Usage {
    /// The file.
    pub file: ProjectFile,
    /// The entity, unless it is in the file's settings or steps.
    pub entity: Option<EntityId>,
}

/// The places that refer to something.
#[derive(Clone, Debug, Default)]
pub struct Usages {
    /// Those that do for certain, and follow a rename.
    pub certain: Vec<Usage>,
    /// Those that may, or may mean something else. A rename leaves them as they are.
    pub doubtful: Vec<Usage>,
}

/// What a reference has been found to be.
#[derive(PartialEq)]
pub(super) enum Finding {
    /// Changed, or of no concern.
    Settled,
    Doubtful,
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
    pub usages: Usages,
}

impl Editor {
    pub(super) fn documents(&self) -> Result<Documents, Refusal> {
        self.unsaved
            .files()
            .schema()
            .map_err(Refusal::CannotFollow)?;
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
        mut change: impl FnMut(&Usage, Reference) -> Finding,
    ) -> Result<Rewritten, Refusal> {
        // An escape could spell anything, and past a few needles reading all is quicker.
        let matters = |text: &str| {
            needles.len() > 16
                || text.contains('\\')
                || needles.iter().any(|needle| text.contains(needle))
        };
        let (mut rewritten, root_id) = (Rewritten::default(), EntityId::ROOT);
        for (file, content) in &self.texts {
            let old = match content {
                Content::Text(document) => document,
                Content::Unreadable(bytes, problem)
                    if str::from_utf8(bytes).ok().is_none_or(matters) =>
                {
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
                let mut is_doubtful = false;
                let has_changed = self.visit(&mut new, &usage, schema, &mut |reference| {
                    is_doubtful |= change(&usage, reference) == Finding::Doubtful
                })?;
                // The game's defaults are in its Rust, and its schema only reports them.
                if has_changed && *file == ProjectFile::SCHEMA {
                    (new, is_doubtful) = (old.clone(), true);
                } else if has_changed {
                    rewritten.usages.certain.push(usage.clone());
                }
                rewritten
                    .usages
                    .doubtful
                    .extend(is_doubtful.then_some(usage));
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
                (None, false) if at.file.is_schema() => schema.in_defaults(value, visit),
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

    pub fn prefab_of(&self, file: &FileName, id: &EntityId) -> Option<FileName> {
        Some(FileName::Prefab(
            self.get(file)?.authored(id).ok()?.prefab()?,
        ))
    }

    /// Whether a file is this one, or has an instance of it however deep.
    pub fn holds(&self, file: &FileName, other: &FileName) -> bool {
        let (mut found, mut open) = (BTreeSet::from([file.clone()]), vec![file.clone()]);
        while let Some(file) = open.pop() {
            let entities = self.get(&file).into_iter().flat_map(Document::entities);
            let instances = entities.filter(|(_, text)| text.contains("prefab"));
            let prefabs = instances
                .filter_map(|(id, _)| self.prefab_of(&file, id))
                .chain(self.bases(&file));
            open.extend(prefabs.filter(|prefab| found.insert(prefab.clone())));
        }
        found.contains(other)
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
