//! A file as the editor shows it: its entities as a tree, what they draw, and what lies where.
//!
//! The runtime expands and decodes the text. After an edit it is given only the records that changed,
//! and the view mends only what those touch.

mod drawing;
mod look;
mod node;
mod patch;
mod place;
mod search;

use std::collections::{BTreeMap, BTreeSet};

use bevy_math::{Affine2, Vec2};
use foldhash::{HashMap, HashSet};
use rstar::RTree;
use segue::Draft;
use segue_format::EntityId;
use segue_format::outline::Header;
use slab::Slab;

use self::drawing::Drawing;
pub use self::look::{Outline, OutlineKind};
use self::node::Order;
pub use self::node::{Key, Link, Node};
pub(super) use self::place::Pose;
use self::search::Spot;
use crate::render::Sheet;

/// See the module's documentation.
#[derive(Default)]
pub struct View {
    nodes: Slab<Node>,
    keys: HashMap<EntityId, Key>,
    roots: BTreeMap<Order, Key>,
    /// The newest, which has the file's settings.
    draft: Option<Draft>,
    /// Whether a parent is unknown, or parents form a loop. Only the whole file says what comes of that.
    has_loose_ends: bool,
    cameras: BTreeSet<Key>,
    screens: BTreeSet<Key>,
    rooms: BTreeSet<Key>,
    spots: RTree<Spot>,
    drawing: Drawing,
    marks: Marks,
    frame: Affine2,
    /// The frame of the scene that this one comes with, which counts instead of its own camera's.
    host_frame: Option<Affine2>,
    structure: u64,
}

/// What is set aside while editing, each with all under it. No file holds this.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Marks {
    /// Neither drawn nor picked.
    pub hidden: BTreeSet<EntityId>,
    /// Drawn, but not picked.
    pub locked: BTreeSet<EntityId>,
}

impl Marks {
    /// For [`toggled`](Self::toggled).
    pub fn hidden(&mut self) -> &mut BTreeSet<EntityId> {
        &mut self.hidden
    }

    /// For [`toggled`](Self::toggled).
    pub fn locked(&mut self) -> &mut BTreeSet<EntityId> {
        &mut self.locked
    }

    /// These with some entities marked or, if all of them are already, unmarked.
    pub fn toggled<'a>(
        &self,
        which: fn(&mut Self) -> &mut BTreeSet<EntityId>,
        ids: impl Iterator<Item = &'a EntityId> + Clone,
    ) -> Self {
        let mut marks = self.clone();
        let set = which(&mut marks);
        match ids.clone().all(|id| set.contains(id)) {
            true => ids.for_each(|id| _ = set.remove(id)),
            false => set.extend(ids.cloned()),
        }
        marks
    }
}

impl std::ops::Index<Key> for View {
    type Output = Node;

    fn index(&self, key: Key) -> &Node {
        &self.nodes[key.0 as usize]
    }
}

impl View {
    /// How many entities there are.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// The entity with this id.
    pub fn key(&self, id: &str) -> Option<Key> {
        self.keys.get(id).copied()
    }

    /// The same, itself.
    pub fn get(&self, id: &str) -> Option<&Node> {
        Some(&self[self.key(id)?])
    }

    /// The children of an entity, or with none the roots, in order.
    pub fn children(&self, parent: Option<Key>) -> impl DoubleEndedIterator<Item = Key> {
        parent
            .map_or(&self.roots, |parent| &self[parent].children)
            .values()
            .copied()
    }

    /// The sibling after an entity.
    pub fn next_sibling(&self, key: Key) -> Option<Key> {
        let siblings = self[key]
            .parent
            .map_or(&self.roots, |parent| &self[parent].children);
        siblings
            .range(self[key].order..)
            .nth(1)
            .map(|(_, &next)| next)
    }

    /// An entity, and then its ancestors.
    pub fn lineage(&self, key: Key) -> impl Iterator<Item = Key> {
        std::iter::successors(Some(key), |&key| self[key].parent)
    }

    /// These entities, each followed by all under it.
    pub fn under(&self, tops: impl IntoIterator<Item = Key>) -> impl Iterator<Item = Key> {
        let (mut tops, mut open) = (tops.into_iter(), Vec::new());
        std::iter::from_fn(move || {
            let key = open.pop().or_else(|| tops.next())?;
            open.extend(self.children(Some(key)).rev());
            Some(key)
        })
    }

    /// Every entity, as a fully opened tree lists them.
    pub fn all(&self) -> impl Iterator<Item = Key> {
        self.under(self.children(None))
    }

    /// Those of `ids` that have no ancestor among them, in file order.
    pub fn highest<'a>(&self, ids: impl IntoIterator<Item = &'a EntityId>) -> Vec<Key> {
        let keys: HashSet<_> = ids.into_iter().filter_map(|id| self.key(id)).collect();
        let is_highest = |&key: &Key| !self.lineage(key).skip(1).any(|above| keys.contains(&above));
        self.in_file_order(keys.iter().copied().filter(is_highest))
    }

    /// These entities, sorted as the file has them.
    pub fn in_file_order(&self, keys: impl IntoIterator<Item = Key>) -> Vec<Key> {
        let mut keys = Vec::from_iter(keys);
        keys.sort_by_cached_key(|&key| self[key].order);
        keys
    }

    /// The file's settings.
    pub fn header(&self) -> Option<&Header> {
        Some(&self.draft.as_ref()?.resolved().outline().header)
    }

    /// From the screen's pixels to the world, as the scene's camera looks at it. What is pinned to the
    /// screen is shown inside this frame.
    pub fn frame(&self) -> Affine2 {
        self.frame
    }

    /// From the space that an entity's `Transform` is written in to the world.
    pub fn parent_space(&self, key: Key) -> Affine2 {
        let node = &self[key];
        node.pose.space
            * node
                .parent
                .map_or(Affine2::IDENTITY, |parent| self[parent].pose.flat)
    }

    /// What it draws, back to front.
    pub fn sheets(&self) -> &[Sheet] {
        self.drawing.sheets()
    }

    /// What is hidden and locked.
    pub fn marks(&self) -> &Marks {
        &self.marks
    }

    /// A number that changes whenever an entity comes, goes, or takes another place in the tree.
    pub fn structure(&self) -> u64 {
        self.structure
    }
}

/// What placing entities needs from outside the view.
pub(super) struct Studio {
    pub drafter: segue::Drafter,
    /// The size of the project's screen.
    pub screen: Vec2,
    /// Counts changes of structure, in all views, so that no two are taken for each other.
    pub structures: u64,
}

impl Studio {
    pub fn new(segue: &segue::Segue, structures: u64) -> Self {
        let (width, height) = segue.project.screen;
        Self {
            drafter: segue::Drafter::new(segue),
            screen: Vec2::new(width as f32, height as f32),
            structures,
        }
    }
}
