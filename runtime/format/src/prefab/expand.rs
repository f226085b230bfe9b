//! Builds each file's entities from its entries and from the prefabs expanded before it.

use std::ops::Range;

use super::survey::{Survey, Surveyed};
use super::{Expansion, Layer, Node, Nodes, Resolved};
use crate::limits;
use crate::names::EntityId;
use crate::outline::{Entry, Outline};
use crate::problem::{Cause, Error, Noun, nearest, suggestible};
use crate::syntax::Span;

pub(super) fn expand(survey: Survey) -> Resolved {
    let mut resolved = Resolved {
        files: Vec::new(),
        layers: Vec::new(),
        stacks: Vec::new(),
        state: 0..0,
        problems: survey.problems,
    };
    for file in &survey.files {
        resolved.add(file);
    }
    resolved
}

impl Resolved {
    fn add(&mut self, file: &Surveyed) {
        let outline = &*file.outline;
        let first_layer = self.layers.len();
        self.layers.reserve(outline.components.len());
        self.stacks.reserve(outline.components.len());
        let mut expander = Expander {
            outline,
            files: &self.files,
            layers: &mut self.layers,
            stacks: &mut self.stacks,
            nodes: Nodes::with_capacity_and_hasher(file.size, Default::default()),
            parents: Vec::new(),
            errors: Vec::new(),
        };
        self.state = expander.add_layers(&outline.header.state, 0);
        for entry in &outline.entries {
            let prefab = entry
                .instance
                .as_ref()
                .and_then(|instance| instance.prefab.as_ref());
            expander.add_entry(entry, prefab.and_then(|name| *file.uses.get(&name.value)?));
        }
        expander.link_parents();
        let parents_first = expander.order();
        let Expander { nodes, errors, .. } = expander;
        self.problems.extend(outline.file.locate_all(errors));
        let outline = file.outline.clone();
        self.files.push(Expansion {
            outline,
            nodes,
            parents_first,
            first_layer,
        });
    }
}

struct Expander<'a> {
    outline: &'a Outline,
    files: &'a [Expansion],
    layers: &'a mut Vec<Layer>,
    stacks: &'a mut Vec<u32>,
    nodes: Nodes,
    /// Each node that names a parent, and where. They are linked last, as a parent may come later.
    parents: Vec<(usize, Span)>,
    errors: Vec<Error>,
}

impl Expander<'_> {
    fn add_entry(&mut self, entry: &Entry, prefab: Option<usize>) {
        let id = &entry.id.value;
        let depth = u8::from(!id.is_root());
        let prefab = prefab.map(|index| &self.files[index]);
        let mut root = prefab
            .map(|prefab| prefab.nodes[0].clone())
            .unwrap_or_default();
        self.overlay(&mut root, entry, depth);
        let in_prefab = self.nodes.first().is_some_and(|(first, _)| first.is_root());
        (root.parent, root.is_instance) = (in_prefab.then_some(0), prefab.is_some());
        root.file = self.files.len() as u32;
        let Some(index) = self.insert(id.clone(), root, entry.id.span) else {
            return;
        };
        self.parents.extend(entry.parent.map(|span| (index, span)));
        if let Some(prefab) = prefab {
            self.add_instance(entry, prefab, index, depth);
        } else if let Some(instance) = entry
            .instance
            .as_ref()
            .filter(|instance| instance.prefab.is_none())
        {
            let orphans = instance.overrides.iter().map(|change| &change.id);
            self.errors.extend(orphans.map(|id| {
                Cause::OrphanOverride {
                    name: id.value.to_string(),
                    nearest: None,
                }
                .at(id.span)
            }));
        }
    }

    /// Adds the entities of `prefab` other than its root, which is at `root` already.
    fn add_instance(&mut self, entry: &Entry, prefab: &Expansion, root: usize, depth: u8) {
        let mut nodes: Vec<_> = prefab.nodes.values().cloned().map(Some).collect();
        for change in entry
            .instance
            .iter()
            .flat_map(|instance| &instance.overrides)
        {
            let target = &change.id.value;
            let Some(index) = prefab.nodes.get_index_of(target).filter(|&index| index > 0) else {
                let nearest = nearest(
                    target,
                    suggestible(self.errors.len(), prefab.nodes.keys().skip(1)),
                );
                let cause = Cause::OrphanOverride {
                    name: target.to_string(),
                    nearest,
                };
                self.errors.push(cause.at(change.id.span));
                continue;
            };
            if change
                .instance
                .as_ref()
                .is_some_and(|instance| instance.removed)
            {
                nodes[index] = None;
            } else if let Some(node) = &mut nodes[index] {
                self.overlay(node, change, depth + target.split('/').count() as u8);
            }
        }
        for &index in &prefab.parents_first {
            let parent = prefab.nodes[index as usize].parent;
            if parent.is_some_and(|parent| nodes[parent as usize].is_none()) {
                nodes[index as usize] = None;
            }
        }
        let first = self.nodes.len();
        let mut places = vec![root as u32; nodes.len()];
        for (index, (local, node)) in prefab.nodes.keys().zip(nodes).enumerate().skip(1) {
            let added =
                node.and_then(|node| self.insert(entry.id.value.join(local), node, entry.id.span));
            places[index] = added.unwrap_or(root) as u32;
        }
        for node in self.nodes[first..].values_mut() {
            node.parent = node.parent.map(|parent| places[parent as usize]);
        }
    }

    fn insert(&mut self, id: EntityId, node: Node, span: Span) -> Option<usize> {
        match self.nodes.entry(id) {
            indexmap::map::Entry::Vacant(slot) => Some(slot.insert_entry(node).index()),
            indexmap::map::Entry::Occupied(taken) => {
                self.errors
                    .push(Cause::repeated(Noun::Entity, taken.key()).at(span));
                None
            }
        }
    }

    /// Lays what `entry` writes over what `node` inherits.
    fn overlay(&mut self, node: &mut Node, entry: &Entry, depth: u8) {
        let outline = self.outline;
        node.name = entry.name.clone().or(node.name.take());
        node.persist = entry.persist.or(node.persist);
        node.group = entry.group.clone().or(node.group.take());
        let removed = entry
            .instance
            .as_ref()
            .map_or(&[][..], |instance| &instance.remove);
        if entry.components.is_empty() && removed.is_empty() {
            return;
        }
        self.check_removals(node, entry);
        let start = self.stacks.len();
        let own = self.add_layers(&entry.components, depth);
        let written = |index: u32| outline.name_of(entry.components.start + index - own.start);
        for slot in node.components.clone() {
            let inherited = self.stacks[slot as usize];
            let layer = self.layers[inherited as usize];
            let name = self.files[layer.file as usize]
                .outline
                .name_of(layer.component);
            if removed.iter().any(|removed| removed.value == name) {
                continue;
            }
            let over = own.clone().find(|&index| written(index) == name);
            if let Some(over) = over {
                self.layers[over as usize].below = Some(inherited);
            }
            self.stacks.push(over.unwrap_or(inherited));
        }
        self.stacks
            .extend(own.filter(|&index| self.layers[index as usize].below.is_none()));
        node.components = start as u32..self.stacks.len() as u32;
    }

    fn check_removals(&mut self, node: &Node, entry: &Entry) {
        for removed in entry.instance.iter().flat_map(|instance| &instance.remove) {
            let layers = node
                .components
                .clone()
                .map(|slot| self.layers[self.stacks[slot as usize] as usize]);
            let names = layers.map(|layer| {
                self.files[layer.file as usize]
                    .outline
                    .name_of(layer.component)
            });
            if !names.clone().any(|name| name == removed.value) {
                let (name, nearest) = (removed.value.to_string(), nearest(&removed.value, names));
                self.errors
                    .push(Cause::OrphanOverride { name, nearest }.at(removed.span));
            }
        }
    }

    fn add_layers(&mut self, components: &Range<u32>, depth: u8) -> Range<u32> {
        let (start, file) = (self.layers.len() as u32, self.files.len() as u32);
        let layer = |component| Layer {
            below: None,
            file,
            component,
            depth,
        };
        self.layers.extend(components.clone().map(layer));
        start..self.layers.len() as u32
    }

    fn link_parents(&mut self) {
        for &(child, span) in &self.parents {
            let parent = self.outline.string(span);
            match self.nodes.get_index_of(&*parent) {
                Some(parent) => self.nodes[child].parent = Some(parent as u32),
                None => {
                    let known = suggestible(self.errors.len(), self.nodes.keys());
                    self.errors
                        .push(Cause::unknown(Noun::Entity, &parent, known).at(span));
                }
            }
        }
    }

    /// Sorts the nodes by depth. A chain of parents that loops or is too long is reported and cut.
    fn order(&mut self) -> Vec<u32> {
        const UNSEEN: u32 = u32::MAX;
        const ON_PATH: u32 = u32::MAX - 1;
        let mut depths = vec![UNSEEN; self.nodes.len()];
        let mut path = Vec::new();
        for start in 0..depths.len() {
            let mut next = Some(start);
            while let Some(index) = next.filter(|&index| depths[index] == UNSEEN) {
                depths[index] = ON_PATH;
                path.push(index);
                next = self.nodes[index].parent.map(|parent| parent as usize);
            }
            if let Some(again) = next.filter(|&index| depths[index] == ON_PATH) {
                let looped = &path[path.iter().position(|&index| index == again).unwrap_or(0)..];
                let id = |index: &usize| Some(self.nodes.get_index(*index)?.0.to_string());
                let chain = looped.iter().chain([&again]).filter_map(id).collect();
                self.report_parent(
                    looped,
                    Cause::Cycle {
                        noun: Noun::Entity,
                        chain,
                    },
                );
                self.nodes[path[path.len() - 1]].parent = None;
            }
            while let Some(index) = path.pop() {
                let parent = self.nodes[index].parent;
                depths[index] = parent.map_or(0, |parent| depths[parent as usize] + 1);
                if depths[index] as usize > limits::PARENT_DEPTH {
                    self.report_parent(&[index], Cause::TooManyParents);
                    (self.nodes[index].parent, depths[index]) = (None, 0);
                }
            }
        }
        let mut order: Vec<u32> = (0..depths.len() as u32).collect();
        order.sort_by_key(|&index| depths[index as usize]);
        order
    }

    /// Reports `cause` at the first `parent` that one of `nodes` has in this file.
    fn report_parent(&mut self, nodes: &[usize], cause: Cause) {
        let written = |node: &usize| {
            self.parents
                .binary_search_by_key(node, |&(child, _)| child)
                .ok()
        };
        let span = nodes
            .iter()
            .find_map(written)
            .map(|index| self.parents[index].1);
        self.errors.push(cause.at(span.unwrap_or_default()));
    }
}
