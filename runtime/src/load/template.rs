//! A scene with its components decoded, ready to be spawned any number of times.

use bevy_reflect::{Reflect, TypePath};
use foldhash::HashMap;
use segue_format::outline::Header;

use segue_format::{Cause, FileName, Problem, Resolved, Severity};

use super::cache::Weighed;
use super::layers::{Decoded, Mentions, Worker, decode_own};
use super::{Family, Part};

use crate::stage::Failure;
use crate::types::{ComponentIndex, Types};

pub(crate) struct Template {
    pub resolved: Resolved,
    /// What keeps the scene from being played. It can still be shown in an editor.
    pub errors: Vec<Problem>,
    /// What each layer comes to, with all below it.
    layers: Vec<Decoded>,
    /// By entity and top layer, the components that differ between instances of a prefab.
    localized: HashMap<(u32, u32), Part>,
    files: Mentions,
    pub family: Family,
    /// The types of its components.
    uses: Vec<ComponentIndex>,
    /// How many changes of files had been reported when its own were read.
    pub edition: u64,
}

impl Template {
    pub fn new(resolved: Resolved, mut errors: Vec<Problem>, types: &Types, edition: u64) -> Self {
        let fatal = resolved
            .problems
            .iter()
            .filter(|problem| problem.cause.severity() == Severity::Error);
        errors.extend(fatal.cloned());
        let mut layers = Vec::new();
        layers.resize_with(resolved.layers().len(), Decoded::default);
        let mut worker = Worker::new(&resolved, types);
        let (inherited, own) = layers.split_at_mut(resolved.inherited_layers());
        for index in 0..inherited.len() {
            inherited[index] = worker.layer(index, inherited);
        }
        let helpers = decode_own(&mut worker, inherited, own);
        let localized = worker.localize(&layers);
        let needs = resolved.outline().header.needs.iter();
        let mut files: Mentions = needs
            .map(|path| (FileName::asset(&path.value), (None, path.span)))
            .collect();
        let mut uses = Vec::new();
        for worker in [worker].into_iter().chain(helpers) {
            uses.extend(worker.uses);
            files.extend(worker.files);
            errors.extend(worker.error);
        }
        Self {
            errors,
            layers,
            localized,
            files,
            family: Family::of(&resolved),
            uses,
            edition,
            resolved,
        }
    }

    /// It, if it is fit to be played.
    pub fn checked(mut self) -> Result<Self, Failure> {
        match self.errors.is_empty() {
            true => Ok(self),
            false => Err(self.errors.swap_remove(0).into()),
        }
    }

    pub fn header(&self) -> &Header {
        &self.resolved.outline().header
    }

    /// The components of the entity at `index`.
    #[inline]
    pub fn parts(&self, index: u32) -> impl Iterator<Item = &Part> + Clone {
        let tops = self
            .resolved
            .components(&self.resolved.nodes()[index as usize]);
        tops.iter()
            .map(move |&top| match &self.layers[top as usize] {
                Decoded { local: true, .. } => &self.localized[&(index, top)],
                Decoded { part, .. } => part,
            })
    }

    /// Each entity that has a `T`, by its index.
    pub fn each<'a, T: Reflect + TypePath>(
        &'a self,
        types: &Types,
    ) -> impl Iterator<Item = (usize, &'a T)> + use<'a, T> {
        let is_used = types
            .index_of(T::short_type_path())
            .is_some_and(|ty| self.uses.contains(&ty));
        let indexes = 0..if is_used {
            self.resolved.nodes().len()
        } else {
            0
        };
        indexes.filter_map(|index| Some((index, self.component(index)?)))
    }

    pub fn component<T: Reflect>(&self, index: usize) -> Option<&T> {
        self.parts(index as u32).find_map(Part::downcast_ref)
    }

    /// Whether an entity's components are sure to be those of one in another template.
    pub fn has_same_components(&self, index: usize, other: &Self, twin: usize) -> bool {
        let (ours, theirs) = (&self.resolved, &other.resolved);
        let (tops, twins) = (
            ours.components(&ours.nodes()[index]),
            theirs.components(&theirs.nodes()[twin]),
        );
        let is_same = |(&top, &twin): (&u32, &u32)| {
            !self.layers[top as usize].local && ours.texts(top).eq(theirs.texts(twin))
        };
        tops.len() == twins.len() && tops.iter().zip(twins).all(is_same)
    }

    /// The components of the scene itself.
    pub fn state(&self) -> impl Iterator<Item = &Part> {
        self.resolved
            .state
            .clone()
            .map(|layer| &self.layers[layer as usize].part)
    }

    /// The assets and the prefabs that its components and settings name.
    pub fn files(&self) -> impl Iterator<Item = &FileName> {
        self.files.keys()
    }

    /// Whether it is made from this file.
    pub fn is_made_of(&self, file: &FileName) -> bool {
        let path = file.path();
        self.resolved
            .outlines()
            .any(|outline| outline.file.path == path)
    }

    /// The assets that it names.
    pub fn assets(&self) -> impl Iterator<Item = &FileName> {
        self.files.keys().filter(|file| file.is_asset())
    }

    pub fn names(&self, file: &FileName) -> bool {
        self.files.contains_key(file)
    }

    /// The files that the entity at `index` names.
    pub fn files_of(&self, index: usize, types: &Types) -> impl Iterator<Item = FileName> {
        let resolved = &self.resolved;
        let mut worker = Worker::new(resolved, types);
        for &top in resolved.components(&resolved.nodes()[index]) {
            if let Part::Typed(ty, _) = self.layers[top as usize].part {
                worker.whole(ty, top, None);
            }
        }
        worker.findings.files.into_keys()
    }

    /// The scenes that come with it, and the prefabs that its actions spawn.
    pub fn companions(&self) -> impl Iterator<Item = FileName> {
        let scenes = self.header().with.iter();
        let prefabs = self.files.keys().filter(|file| !file.is_asset());
        scenes
            .map(|name| FileName::Scene(name.value.clone()))
            .chain(prefabs.cloned())
    }

    /// A problem with one of its [`assets`](Self::assets), at a place that names it.
    pub fn locate(&self, asset: &FileName, cause: Cause) -> Problem {
        let (layer, span) = self.files[asset];
        let outline = layer.map_or(self.resolved.outline(), |layer| {
            self.resolved.file_of(layer)
        });
        outline.file.locate(cause.at(span))
    }
}

impl Weighed for Template {
    fn weight(&self) -> u64 {
        let text = self.resolved.outline().file.text.len();
        (text + 200 * self.resolved.nodes().len() + 150 * self.layers.len()) as u64
    }
}
