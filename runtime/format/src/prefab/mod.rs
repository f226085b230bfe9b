//! Expands prefab instances: nesting, variants and overrides.
//!
//! No value is read here. Each component of each entity comes out as a stack of [`Layer`]s, the
//! places where it is written from the innermost prefab to the outermost file. Instances share
//! their prefab's layers, so whoever reads them reads each once.

mod expand;
mod survey;

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use smol_str::SmolStr;

use crate::names::{Address, EntityId, FileName, PrefabName};
use crate::outline::{Outline, Persist};
use crate::problem::{Problem, Result};
use crate::schema::{Reference, Schema, Within};
use crate::syntax::{Reader, Span};
use crate::value::Value;

/// Entities by id, in file order with each instance's entities after its root.
pub type Nodes = IndexMap<EntityId, Node, foldhash::fast::RandomState>;

/// A scene or prefab with all of its instances expanded.
#[derive(Debug)]
pub struct Resolved {
    /// Each file, after the prefabs that it uses. The last is the one that was asked for.
    files: Vec<Expansion>,
    layers: Vec<Layer>,
    /// The top layer of each component. Nodes hold ranges of these.
    stacks: Vec<u32>,
    /// The top layers of the scene's own `state`.
    pub state: Range<u32>,
    /// What could not be resolved. The result makes do without it.
    pub problems: Vec<Problem>,
}

#[derive(Debug)]
struct Expansion {
    outline: Arc<Outline>,
    nodes: Nodes,
    /// Indexes into `nodes`, parents before their children and siblings in file order.
    parents_first: Vec<u32>,
    first_layer: usize,
}

/// One entity of a [`Resolved`] scene.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The index of its parent.
    pub parent: Option<u32>,
    /// Its persistence flag.
    pub persist: Option<Persist>,
    /// Whether it is the root of a prefab instance.
    pub is_instance: bool,
    name: Option<SmolStr>,
    group: Option<Arc<SmolStr>>,
    /// The file that gives it the last part of its id.
    file: u32,
    components: Range<u32>,
}

impl Node {
    /// The `group` that it has itself, or from its prefab.
    pub fn group(&self) -> Option<&str> {
        Some(self.group.as_ref()?)
    }
}

/// One place where a component of an entity is written.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    /// The layer that this one is laid over. It always comes earlier.
    pub below: Option<u32>,
    file: u32,
    component: u32,
    /// How many parts the entity's id has in that file.
    depth: u8,
}

impl Resolved {
    /// Expands `outline`, asking `prefabs` for the prefabs that it uses.
    pub fn new(
        outline: Arc<Outline>,
        prefabs: impl Fn(&PrefabName) -> Option<Arc<Outline>>,
    ) -> Self {
        let survey = survey::Survey::of(outline, &prefabs);
        expand::expand(survey)
    }

    fn top(&self) -> &Expansion {
        &self.files[self.files.len() - 1]
    }

    /// The file that was asked for.
    pub fn outline(&self) -> &Outline {
        &self.top().outline
    }

    /// That file, and each prefab that it uses.
    pub fn outlines(&self) -> impl Iterator<Item = &Arc<Outline>> {
        self.files.iter().map(|file| &file.outline)
    }

    /// The entities.
    pub fn nodes(&self) -> &Nodes {
        &self.top().nodes
    }

    /// Indexes into [`nodes`](Self::nodes), parents before their children and siblings in order.
    pub fn parents_first(&self) -> &[u32] {
        &self.top().parents_first
    }

    /// For each entity, whether it or one of its ancestors passes `test`, which is given an index
    /// and its node.
    pub fn at_or_under(&self, test: impl Fn(usize, &Node) -> bool) -> Vec<bool> {
        let mut marked = vec![false; self.nodes().len()];
        for index in self.parents_first().iter().map(|&index| index as usize) {
            let node = &self.nodes()[index];
            marked[index] =
                node.parent.is_some_and(|parent| marked[parent as usize]) || test(index, node);
        }
        marked
    }

    /// An entity's label: its `name`, or else the last part of its id.
    #[inline]
    pub fn label(&self, index: usize) -> &str {
        let (id, node) = self.nodes().get_index(index).expect("the index of a node");
        let unnamed = || {
            id.rsplit_once('/')
                .map_or(if id.is_root() { "root" } else { id }, |(_, last)| last)
        };
        node.name.as_deref().unwrap_or_else(unnamed)
    }

    /// An entity's `group`, or else that of its nearest ancestor that has one.
    pub fn group(&self, index: usize) -> Option<&str> {
        self.lineage(index)
            .find_map(|index| self.nodes()[index].group())
    }

    /// An entity's index, and then those of its ancestors.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| {
            Some(self.nodes()[index].parent? as usize)
        })
    }

    /// The prefab that writes each part of an id after the first.
    pub fn via(&self, id: &str) -> Vec<PrefabName> {
        let ends = id.match_indices('/').map(|(end, _)| end).chain([id.len()]);
        let nodes = ends.skip(1).filter_map(|end| self.nodes().get(&id[..end]));
        let files = nodes.filter_map(|node| {
            FileName::from_path(&self.files[node.file as usize].outline.file.path)
        });
        files.map(|file| file.name().into()).collect()
    }

    /// The top layer of each of an entity's components.
    #[inline]
    pub fn components(&self, node: &Node) -> &[u32] {
        &self.stacks[node.components.start as usize..node.components.end as usize]
    }

    /// The names of an entity's components.
    pub fn component_names(&self, node: &Node) -> impl Iterator<Item = &str> {
        self.components(node)
            .iter()
            .map(|&top| self.name_of(self.layers[top as usize]))
    }

    /// Whether a prefab supplies this component of an entity.
    pub fn inherits(&self, node: &Node, component: &str) -> bool {
        self.components(node).iter().any(|&top| {
            let layer = self.layers[top as usize];
            self.name_of(layer) == component
                && ((top as usize) < self.inherited_layers() || layer.below.is_some())
        })
    }

    /// Every layer.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// How many of the layers are written in prefabs. The rest are the file's own, and lie on
    /// these alone, never on each other.
    pub fn inherited_layers(&self) -> usize {
        self.top().first_layer
    }

    /// The file in which a layer is written.
    #[inline]
    pub fn file_of(&self, layer: Layer) -> &Outline {
        &self.files[layer.file as usize].outline
    }

    /// The name of a layer's component.
    #[inline]
    pub fn name_of(&self, layer: Layer) -> &str {
        self.file_of(layer).name_of(layer.component)
    }

    /// Where a layer is written in its file.
    #[inline]
    pub fn span_of(&self, layer: Layer) -> Span {
        self.file_of(layer).components[layer.component as usize].span
    }

    /// A reader placed at a layer's component.
    #[inline]
    pub fn reader(&self, layer: Layer) -> Reader<'_> {
        self.file_of(layer).reader(self.span_of(layer))
    }

    /// The layer `top` and all below it, innermost first.
    pub fn stack(&self, top: u32) -> Vec<Layer> {
        let indexes = std::iter::successors(Some(top), |&index| self.layers[index as usize].below);
        let mut stack: Vec<_> = indexes.map(|index| self.layers[index as usize]).collect();
        stack.reverse();
        stack
    }

    /// The text of the layer `top` and of each below it, outermost first.
    pub fn texts(&self, top: u32) -> impl Iterator<Item = &str> {
        let layer = |index: u32| self.layers[index as usize];
        let layers = std::iter::successors(Some(layer(top)), move |above| above.below.map(layer));
        layers.map(|layer| &self.file_of(layer).file.text[self.span_of(layer).range()])
    }

    /// The component whose top layer is `top`, merged without knowing its type.
    pub fn value(&self, top: u32) -> Result<Value, Problem> {
        self.merged(top, |_, _| {})
    }

    /// The same on `entity`, with the addresses that `schema` knows of [localized](Self::localize).
    pub fn local_value(
        &self,
        top: u32,
        entity: &EntityId,
        schema: &Schema,
    ) -> Result<Value, Problem> {
        self.merged(top, |layer, value| {
            schema.in_component(value, &mut |reference| {
                if let Reference::Address(text, Within::Own) = reference {
                    let mut address = Address::from(text.as_str());
                    self.localize(&mut address, layer, entity);
                    *text = address.to_string();
                }
            })
        })
    }

    fn merged(&self, top: u32, adjust: impl Fn(Layer, &mut Value)) -> Result<Value, Problem> {
        let read = |layer| {
            let mut value = Value::read(&mut self.reader(layer))
                .map_err(|error| self.file_of(layer).file.locate(error))?;
            adjust(layer, &mut value);
            Ok(value)
        };
        let stack = self.stack(top);
        let mut value = read(stack[0])?;
        for &layer in &stack[1..] {
            value.overlay(&read(layer)?);
        }
        Ok(value)
    }

    /// What an address means when `layer` writes it on `entity`. One that names an entity of the
    /// layer's prefab means that entity in this instance. Any other is left to the scene.
    pub fn localize(&self, address: &mut Address, layer: Layer, entity: &EntityId) {
        let file = &self.files[layer.file as usize];
        if address.scene.is_none()
            && file.outline.is_prefab()
            && file.nodes.contains_key(&address.id)
        {
            address.id = entity.enclosing(layer.depth).join(&address.id);
        }
    }
}
