//! Decodes the places where a file writes components, each once.

use std::collections::BTreeMap;

use bevy_reflect::Reflect;
use foldhash::HashMap;
use segue_format::prefab::Layer;
use segue_format::syntax::Span;
use segue_format::{Address, Cause, EntityId, FileName, Problem, Resolved};

use super::Part;
use crate::data::DataComponent;
use crate::types::{ComponentIndex, Findings, Types};

/// Below this many components a thread costs more than it saves.
const LAYERS_PER_THREAD: usize = 2048;

/// The assets and the prefabs that are named, each with a place that names it: in a layer, or else
/// in the scene's settings.
pub(super) type Mentions = BTreeMap<FileName, (Option<Layer>, Span)>;

/// What a layer comes to, with all below it.
#[derive(Default)]
pub(super) struct Decoded {
    pub part: Part,
    /// Whether a prefab writes an address in it, which each instance reads in its own way.
    pub local: bool,
}

/// Decodes the file's own layers, on several threads if there are many. Returns the other workers.
pub(super) fn decode_own<'a>(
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
pub(super) struct Worker<'a> {
    resolved: &'a Resolved,
    types: &'a Types,
    pub findings: Findings,
    pub files: Mentions,
    pub uses: Vec<ComponentIndex>,
    /// The first. The checks find the rest.
    pub error: Option<Problem>,
}

impl<'a> Worker<'a> {
    pub fn new(resolved: &'a Resolved, types: &'a Types) -> Self {
        Self {
            resolved,
            types,
            findings: Findings::default(),
            files: Mentions::new(),
            uses: Vec::new(),
            error: None,
        }
    }

    pub fn layer(&mut self, index: usize, earlier: &[Decoded]) -> Decoded {
        let layer = self.resolved.layers()[index];
        let below = layer.below.map(|below| &earlier[below as usize]);
        let Some(ty) = self.types.index_of(self.resolved.name_of(layer)) else {
            return Decoded {
                part: self.data(index),
                local: false,
            };
        };
        if !self.uses.contains(&ty) {
            self.uses.push(ty);
        }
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
    pub fn whole(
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
    pub fn localize(&mut self, layers: &[Decoded]) -> HashMap<(u32, u32), Part> {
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
