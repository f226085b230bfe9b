//! Makes a view's tree from a whole file, and mends it from an excerpt.

use std::collections::BTreeMap;

use foldhash::HashSet;
use segue::Draft;
use segue_format::{Cause, Document, EntityId, Noun, limits};

use super::{Key, Marks, Node, Order, Studio, View};

/// An excerpt does not say enough, so the view has to be made anew.
pub(in crate::editing) struct NeedsWhole;

/// An entity of an excerpt, with the place that it is to have.
struct Arrival<'a> {
    id: &'a EntityId,
    order: Order,
    parent: Option<EntityId>,
}

impl View {
    /// `document` is that of the draft, if the view is ever to be patched.
    pub(in crate::editing) fn of(
        draft: Draft,
        document: Option<&Document>,
        marks: Marks,
        studio: &mut Studio,
    ) -> Self {
        let resolved = draft.resolved();
        let is_loose = |cause: &Cause| {
            matches!(
                cause,
                Cause::Unknown {
                    noun: Noun::Entity,
                    ..
                } | Cause::Cycle {
                    noun: Noun::Entity,
                    ..
                } | Cause::TooManyParents
            )
        };
        let mut view = Self {
            marks,
            has_loose_ends: resolved
                .problems
                .iter()
                .any(|problem| is_loose(&problem.cause)),
            ..Self::default()
        };
        view.nodes.reserve(resolved.nodes().len());
        view.keys.reserve(resolved.nodes().len());
        for (index, (id, order)) in orders(&draft, document).enumerate() {
            view.admit(Node::new(id.clone(), draft.clone(), index, order));
        }
        for (key, node) in (0..).map(Key).zip(resolved.nodes().values()) {
            view.link(key, node.parent.map(Key));
        }
        view.draft = Some(draft);
        view.restructured(studio);
        view.place(view.children(None).collect(), studio);
        view
    }

    /// `excerpt` has those of the `changed` records that `document` still has.
    pub(in crate::editing) fn patch(
        &mut self,
        changed: &[EntityId],
        excerpt: Draft,
        document: &Document,
        studio: &mut Studio,
    ) -> Result<(), NeedsWhole> {
        if self.has_loose_ends {
            return Err(NeedsWhole);
        }
        let arrivals = arrivals(&excerpt, document);
        let old = changed.iter().flat_map(|id| self.unit(id));
        let gone = Vec::from_iter(
            old.filter(|&key| !excerpt.resolved().nodes().contains_key(&self[key].id)),
        );
        let stays = |arrival: &Arrival| {
            let parent = |node: &Node| node.parent.map(|parent| &self[parent].id);
            self.get(arrival.id).is_some_and(|node| {
                node.order == arrival.order && parent(node) == arrival.parent.as_ref()
            })
        };
        let moved = Vec::from_iter(arrivals.iter().filter(|arrival| !stays(arrival)));

        let leaving = Vec::from_iter(
            moved
                .iter()
                .filter_map(|arrival| self.key(arrival.id))
                .chain(gone.iter().copied()),
        );
        let mut touched: HashSet<_> = leaving
            .into_iter()
            .filter_map(|key| self.unlink(key))
            .collect();
        for (index, arrival) in arrivals.iter().enumerate() {
            touched.insert(self.take_over(arrival, &excerpt, index));
        }
        for arrival in &moved {
            let parent = arrival
                .parent
                .as_ref()
                .map(|id| self.key(id).ok_or(NeedsWhole))
                .transpose()?;
            self.link(self.keys[arrival.id], parent);
            touched.extend(parent);
        }
        let is_too_deep = |arrival: &&Arrival| {
            self.lineage(self.keys[arrival.id])
                .nth(limits::PARENT_DEPTH + 1)
                .is_some()
        };
        if moved.iter().any(is_too_deep) || gone.iter().any(|&key| self[key].has_children()) {
            return Err(NeedsWhole);
        }
        if !(moved.is_empty() && gone.is_empty()) {
            self.restructured(studio);
        }
        for key in gone {
            touched.remove(&key);
            self.expel(key);
        }
        self.draft = Some(excerpt);
        self.place(touched, studio);
        Ok(())
    }

    fn restructured(&mut self, studio: &mut Studio) {
        studio.structures += 1;
        self.structure = studio.structures;
    }

    /// The entities that one record makes: itself, and those of its prefab.
    fn unit(&self, id: &EntityId) -> impl Iterator<Item = Key> {
        self.get(id).into_iter().flat_map(|root| {
            let inner = root.draft.resolved().nodes()[root.index + 1..]
                .keys()
                .take_while(|id| id.contains('/'));
            [&root.id]
                .into_iter()
                .chain(inner)
                .filter_map(|id| self.key(id))
        })
    }

    fn take_over(&mut self, arrival: &Arrival, excerpt: &Draft, index: usize) -> Key {
        let Some(key) = self.key(arrival.id) else {
            return self.admit(Node::new(
                arrival.id.clone(),
                excerpt.clone(),
                index,
                arrival.order,
            ));
        };
        let node = self.node_mut(key);
        (node.draft, node.index, node.order) = (excerpt.clone(), index, arrival.order);
        node.links.take();
        key
    }

    fn admit(&mut self, node: Node) -> Key {
        let id = node.id.clone();
        let key = Key(self.nodes.insert(node) as u32);
        self.keys.insert(id, key);
        key
    }

    fn expel(&mut self, key: Key) {
        self.withdraw(key);
        self.cameras.remove(&key);
        self.screens.remove(&key);
        self.rooms.remove(&key);
        let node = self.nodes.remove(key.0 as usize);
        self.keys.remove(&node.id);
    }

    pub(super) fn node_mut(&mut self, key: Key) -> &mut Node {
        &mut self.nodes[key.0 as usize]
    }

    fn family(&mut self, parent: Option<Key>) -> &mut BTreeMap<Order, Key> {
        match parent {
            Some(parent) => &mut self.node_mut(parent).children,
            None => &mut self.roots,
        }
    }

    fn link(&mut self, key: Key, parent: Option<Key>) {
        self.node_mut(key).parent = parent;
        let order = self[key].order;
        self.family(parent).insert(order, key);
    }

    /// Returns the parent that it had.
    fn unlink(&mut self, key: Key) -> Option<Key> {
        let (parent, order) = (self.node_mut(key).parent.take(), self[key].order);
        self.family(parent).remove(&order);
        parent
    }
}

/// Each entity of a draft with its order. Without a document, all count as one record.
fn orders<'a>(
    draft: &'a Draft,
    document: Option<&Document>,
) -> impl Iterator<Item = (&'a EntityId, Order)> {
    draft
        .resolved()
        .nodes()
        .keys()
        .scan(Order::default(), move |order, id| {
            let rank = document.and_then(|document| document.rank(id));
            *order = rank.map_or((order.0, order.1 + 1), |rank| (rank, 0));
            Some((id, *order))
        })
}

/// A record's parent is taken as it is written, since it may be outside the excerpt.
fn arrivals<'a>(excerpt: &'a Draft, document: &Document) -> Vec<Arrival<'a>> {
    let (nodes, outline) = (excerpt.resolved().nodes(), excerpt.resolved().outline());
    let mut entries = outline.entries.iter();
    let arrival = |((id, order), node): ((&'a EntityId, Order), &segue_format::prefab::Node)| {
        let parent = match order {
            (_, 0) => entries
                .next()
                .and_then(|entry| Some((*outline.string(entry.parent?)).into())),
            _ => node
                .parent
                .map(|parent| nodes.keys()[parent as usize].clone()),
        };
        Arrival { id, order, parent }
    };
    orders(excerpt, Some(document))
        .zip(nodes.values())
        .map(arrival)
        .collect()
}
