//! A scene with its components decoded, ready to be spawned any number of times.

use std::collections::BTreeMap;

use bevy_reflect::Reflect;
use foldhash::HashMap;
use segue_format::outline::Header;
use segue_format::prefab::Layer;
use segue_format::syntax::Span;
use segue_format::{Address, Cause, EntityId, FileName, Problem, Resolved, Severity};

use super::cache::Weighed;
use crate::data::DataComponent;
use crate::stage::Failure;
use crate::types::{ComponentIndex, Findings, Types};

/// Below this many components a thread costs more than it saves.
const LAYERS_PER_THREAD: usize = 2048;

pub(crate) struct Template {
    pub resolved: Resolved,
    /// What keeps the scene from being played. It can still be shown in an editor.
    pub errors: Vec<Problem>,
    /// What each layer comes to, with all below it.
    layers: Vec<Decoded>,
    /// By entity and top layer, the components that differ between instances of a prefab.
    localized: HashMap<(u32, u32), Part>,
    files: Mentions,
}

/// The assets and the prefabs that are named, each with a place that names it: in a layer, or else
/// in the scene's settings.
type Mentions = BTreeMap<FileName, (Option<Layer>, Span)>;

/// One component.
#[derive(Default)]
pub(crate) enum Part {
    Typed(ComponentIndex, Box<dyn Reflect>),
    Data(Box<DataComponent>),
    /// One that could not be read.
    #[default]
    Broken,
}

#[derive(Default)]
struct Decoded {
    part: Part,
    /// Whether a prefab writes an address in it, which each instance reads in its own way.
    local: bool,
}

impl Template {
    pub fn new(resolved: Resolved, mut errors: Vec<Problem>, types: &Types) -> Self {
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
        for worker in [worker].into_iter().chain(helpers) {
            files.extend(worker.files);
            errors.extend(worker.error);
        }
        Self {
            errors,
            layers,
            localized,
            files,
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
    pub fn parts(&self, index: u32) -> impl Iterator<Item = &Part> {
        let tops = self
            .resolved
            .components(&self.resolved.nodes()[index as usize]);
        tops.iter()
            .map(move |&top| match &self.layers[top as usize] {
                Decoded { local: true, .. } => &self.localized[&(index, top)],
                Decoded { part, .. } => part,
            })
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

/// Decodes the file's own layers, on several threads if there are many. Returns the other workers.
fn decode_own<'a>(
    worker: &mut Worker<'a>,
    inherited: &[Decoded],
    own: &mut [Decoded],
) -> Vec<Worker<'a>> {
    let threads = segue_format::threads_for(own.len() / LAYERS_PER_THREAD);
    let share = own.len().div_ceil(threads).max(1);
    let (resolved, types) = (worker.resolved, worker.types);
    let run = |worker: &mut Worker, (number, chunk): (usize, &mut [Decoded])| {
        for (offset, slot) in chunk.iter_mut().enumerate() {
            *slot = worker.layer(inherited.len() + number * share + offset, inherited);
        }
    };
    let mut helpers: Vec<_> = (1..threads).map(|_| Worker::new(resolved, types)).collect();
    let mut chunks = own.chunks_mut(share).enumerate();
    std::thread::scope(|scope| {
        let first = chunks.next();
        for (helper, chunk) in helpers.iter_mut().zip(chunks) {
            scope.spawn(|| run(helper, chunk));
        }
        first.into_iter().for_each(|chunk| run(worker, chunk));
    });
    helpers
}

/// Decodes layers, and gathers what it meets in them.
struct Worker<'a> {
    resolved: &'a Resolved,
    types: &'a Types,
    findings: Findings,
    files: Mentions,
    /// The first. The checks find the rest.
    error: Option<Problem>,
}

impl<'a> Worker<'a> {
    fn new(resolved: &'a Resolved, types: &'a Types) -> Self {
        Self {
            resolved,
            types,
            findings: Findings::default(),
            files: Mentions::new(),
            error: None,
        }
    }

    fn layer(&mut self, index: usize, earlier: &[Decoded]) -> Decoded {
        let layer = self.resolved.layers()[index];
        let below = layer.below.map(|below| &earlier[below as usize]);
        let Some(ty) = self.types.index_of(self.resolved.name_of(layer)) else {
            return Decoded {
                part: self.data(index),
                local: false,
            };
        };
        let mut value = match below.map(|below| &below.part) {
            Some(Part::Typed(_, below)) => self.types.copy(ty, &**below),
            _ => self.types.default_of(ty),
        };
        self.findings.address = false;
        let known_files = self.findings.files.len();
        if !self.decode(ty, layer, &mut *value, None) {
            return Decoded::default();
        }
        for (file, span) in &self.findings.files[known_files..] {
            self.files.insert(file.clone(), (Some(layer), *span));
        }
        let local = below.is_some_and(|below| below.local)
            || self.findings.address && index < self.resolved.inherited_layers();
        Decoded {
            part: Part::Typed(ty, value),
            local,
        }
    }

    /// Decodes the layer `top` and all below it, with the addresses that they mean to `entity`.
    fn whole(
        &mut self,
        ty: ComponentIndex,
        top: u32,
        entity: Option<&EntityId>,
    ) -> Box<dyn Reflect> {
        let resolved = self.resolved;
        let mut value = self.types.default_of(ty);
        for layer in resolved.stack(top) {
            let localize = |address: &mut Address| {
                entity
                    .into_iter()
                    .for_each(|entity| resolved.localize(address, layer, entity));
            };
            self.decode(ty, layer, &mut *value, Some(&localize));
        }
        value
    }

    fn decode(
        &mut self,
        ty: ComponentIndex,
        layer: Layer,
        value: &mut dyn Reflect,
        localize: Option<&dyn Fn(&mut Address)>,
    ) -> bool {
        let reader = &mut self.resolved.reader(layer);
        let decoded = self
            .types
            .decode(ty, reader, value, &mut self.findings, localize);
        self.findings.unknown_fields.clear();
        self.passed(decoded, layer)
    }

    fn passed(&mut self, result: segue_format::Result<()>, layer: Layer) -> bool {
        let Err(error) = result else { return true };
        self.error
            .get_or_insert_with(|| self.resolved.file_of(layer).file.locate(error));
        false
    }

    /// A component with no Rust type: its slice of the file, or its layers merged.
    fn data(&mut self, index: usize) -> Part {
        let layer = self.resolved.layers()[index];
        let name = self.resolved.name_of(layer);
        let read = match self.types.refusal(name) {
            Some(mend) => {
                let start = self.resolved.span_of(layer).range().start;
                Err(Cause::Invalid(mend.to_owned()).at(Span::new(start, start + name.len())))
            }
            None => self.resolved.reader(layer).skip(),
        };
        if !self.passed(read, layer) {
            return Part::Broken;
        }
        let file = &self.resolved.file_of(layer).file.text;
        let text = match layer.below.map(|_| self.resolved.value(index as u32)) {
            None => file.slice_ref(&file[self.resolved.span_of(layer).range()]),
            Some(Ok(merged)) => merged.to_string().into(),
            Some(Err(_)) => return Part::Broken,
        };
        Part::Data(Box::new(DataComponent::new(text)))
    }

    /// Decodes again, for each instance, the components in which a prefab writes an address.
    fn localize(&mut self, layers: &[Decoded]) -> HashMap<(u32, u32), Part> {
        let resolved = self.resolved;
        let mut localized = HashMap::default();
        if !layers[..resolved.inherited_layers()]
            .iter()
            .any(|layer| layer.local)
        {
            return localized;
        }
        for (index, (id, node)) in resolved.nodes().iter().enumerate() {
            for &top in resolved.components(node) {
                let Decoded {
                    part: Part::Typed(ty, _),
                    local: true,
                } = layers[top as usize]
                else {
                    continue;
                };
                let value = self.whole(ty, top, Some(id));
                localized.insert((index as u32, top), Part::Typed(ty, value));
            }
        }
        localized
    }
}
