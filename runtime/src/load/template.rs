//! A scene with its components decoded, ready to be spawned any number of times.

use std::collections::BTreeMap;

use bevy_reflect::Reflect;
use foldhash::HashMap;
use segue_format::outline::Header;
use segue_format::prefab::Layer;
use segue_format::syntax::Span;
use segue_format::{Address, Cause, ImagePath, Problem, Resolved, Severity};

use crate::data::DataComponent;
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
    images: BTreeMap<ImagePath, (Layer, Span)>,
}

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
        let mut images = BTreeMap::new();
        for worker in [worker].into_iter().chain(helpers) {
            images.extend(worker.images);
            errors.extend(worker.error);
        }
        Self {
            errors,
            layers,
            localized,
            images,
            resolved,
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

    /// The images that its components name.
    pub fn images(&self) -> impl Iterator<Item = &ImagePath> {
        self.images.keys()
    }

    /// A problem with one of [`images`](Self::images), at a place that names it.
    pub fn locate_image(&self, path: &ImagePath, cause: Cause) -> Problem {
        let (layer, span) = self.images[path];
        self.resolved.file_of(layer).file.locate(cause.at(span))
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
    images: BTreeMap<ImagePath, (Layer, Span)>,
    /// The first. The checks find the rest.
    error: Option<Problem>,
}

impl<'a> Worker<'a> {
    fn new(resolved: &'a Resolved, types: &'a Types) -> Self {
        Self {
            resolved,
            types,
            findings: Findings::default(),
            images: BTreeMap::new(),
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
        let known_images = self.findings.images.len();
        if !self.decode(ty, layer, &mut *value, None) {
            return Decoded::default();
        }
        for (path, span) in &self.findings.images[known_images..] {
            self.images.insert(path.clone(), (layer, *span));
        }
        let local = below.is_some_and(|below| below.local)
            || self.findings.address && index < self.resolved.inherited_layers();
        Decoded {
            part: Part::Typed(ty, value),
            local,
        }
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
                let mut value = self.types.default_of(ty);
                for layer in resolved.stack(top) {
                    self.decode(
                        ty,
                        layer,
                        &mut *value,
                        Some(&|address| resolved.localize(address, layer, id)),
                    );
                }
                localized.insert((index as u32, top), Part::Typed(ty, value));
            }
        }
        localized
    }
}
