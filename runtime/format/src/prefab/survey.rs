//! Finds the prefabs that a file uses, and refuses cycles and sizes before anything is expanded.

use std::sync::Arc;

use foldhash::HashMap;

use crate::limits;
use crate::names::{FileName, PrefabName};
use crate::outline::Outline;
use crate::problem::{Cause, Noun, Problem};
use crate::syntax::Spanned;

type Lookup<'a> = &'a dyn Fn(&PrefabName) -> Option<Arc<Outline>>;

/// A file that can safely be expanded.
pub(super) struct Surveyed {
    pub outline: Arc<Outline>,
    /// The index of each prefab that it uses. One that cannot be used has none.
    pub uses: HashMap<PrefabName, Option<usize>>,
    /// How many entities it has at most once expanded.
    pub size: usize,
    /// How many prefabs deep it goes.
    height: usize,
}

#[derive(Default)]
pub(super) struct Survey {
    /// Each file after those that it uses.
    pub files: Vec<Surveyed>,
    pub problems: Vec<Problem>,
    done: HashMap<PrefabName, usize>,
    open: Vec<PrefabName>,
    too_large: bool,
}

impl Survey {
    pub fn of(outline: Arc<Outline>, prefabs: Lookup) -> Self {
        let mut survey = Self::default();
        if let Some(FileName::Prefab(name)) = FileName::from_path(&outline.file.path) {
            survey.open.push(name);
        }
        survey.visit(outline.clone(), prefabs);
        if survey.too_large {
            let (uses, size) = (HashMap::default(), outline.entries.len());
            survey.files = vec![Surveyed {
                outline,
                uses,
                size,
                height: 0,
            }];
        }
        survey
    }

    fn visit(&mut self, outline: Arc<Outline>, prefabs: Lookup) -> usize {
        let mut uses = HashMap::default();
        let (mut size, mut height) = (outline.entries.len(), 0);
        let mut errors = Vec::new();
        for Spanned { value: name, span } in outline.prefabs() {
            if !uses.contains_key(name) {
                let found = self
                    .find(name, prefabs)
                    .map_err(|cause| errors.push(cause.at(*span)));
                uses.insert(name.clone(), found.ok());
            }
            if let Some(used) = uses[name].map(|index| &self.files[index]) {
                size += used.size - 1;
                height = height.max(used.height + 1);
            }
            if size > limits::ENTITIES {
                errors.extend((!self.too_large).then(|| Cause::TooManyEntities.at(*span)));
                self.too_large = true;
                break;
            }
        }
        self.problems.extend(outline.file.locate_all(errors));
        self.files.push(Surveyed {
            outline,
            uses,
            size,
            height,
        });
        self.files.len() - 1
    }

    fn find(&mut self, name: &PrefabName, prefabs: Lookup) -> Result<usize, Cause> {
        if let Some(first) = self.open.iter().position(|open| open == name) {
            let chain = self.open[first..]
                .iter()
                .chain([name])
                .map(ToString::to_string);
            return Err(Cause::Cycle {
                noun: Noun::Prefab,
                chain: chain.collect(),
            });
        }
        let done = self.done.get(name).copied();
        if self.open.len() + done.map_or(0, |index| self.files[index].height)
            >= limits::PREFAB_DEPTH
        {
            return Err(Cause::TooManyPrefabs);
        }
        if let Some(index) = done {
            return Ok(index);
        }
        let file = FileName::Prefab(name.clone());
        file.validate()?;
        let unknown = || Cause::unknown_file(&file, []);
        let outline = prefabs(name).ok_or_else(unknown)?;
        self.open.push(name.clone());
        let index = self.visit(outline, prefabs);
        self.open.pop();
        self.done.insert(name.clone(), index);
        Ok(index)
    }
}
