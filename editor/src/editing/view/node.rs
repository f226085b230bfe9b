//! One entity of a view.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use bevy_math::{Affine2, Rect};
use bevy_reflect::Reflect;
use segue::Draft;
use segue::components::Placement;
use segue_format::schema::{Meaning, Reference, Within};
use segue_format::{Address, EntityId, Persist, Rank, Resolved, SceneName, Schema, Value, prefab};

use super::Outline;
use super::drawing::Depth;
use super::place::Pose;

/// Stands for an entity until its view next changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub(super) u32);

/// An entity's place in file order: its record's, and then its own within that instance.
pub(super) type Order = (Rank, u32);

/// An entity, with its prefabs' part in it.
pub struct Node {
    /// Its id.
    pub id: EntityId,
    /// Its parent.
    pub parent: Option<Key>,
    /// The shapes that it has in the view.
    pub outlines: Vec<Outline>,
    pub(super) draft: Draft,
    pub(super) index: usize,
    pub(super) order: Order,
    pub(super) children: BTreeMap<Order, Key>,
    pub(in crate::editing) pose: Pose,
    pub(super) is_placed: bool,
    pub(super) links: OnceCell<Box<[Link]>>,
    /// Under which it is in the view's drawing, if it is.
    pub(super) depth: Option<Depth>,
    /// Under which it is in the view's index, if it is.
    pub(super) spot: Option<Rect>,
}

/// Something that an entity's components refer to.
#[derive(PartialEq)]
pub enum Link {
    /// Another entity of its file.
    Entity(EntityId),
    /// A scene, other than a room that it streams in.
    Scene(SceneName),
}

impl Node {
    pub(super) fn new(id: EntityId, draft: Draft, index: usize, order: Order) -> Self {
        let (parent, outlines, children, pose, depth, spot) = Default::default();
        Self {
            id,
            parent,
            outlines,
            draft,
            index,
            order,
            children,
            pose,
            is_placed: false,
            links: OnceCell::new(),
            depth,
            spot,
        }
    }

    fn resolved(&self) -> (&Resolved, &prefab::Node) {
        let resolved = self.draft.resolved();
        (resolved, &resolved.nodes()[self.index])
    }

    /// Its `name`, or else the last part of its id.
    pub fn label(&self) -> &str {
        self.draft.resolved().label(self.index)
    }

    /// Its own flag, or its prefab's.
    pub fn persist(&self) -> Option<Persist> {
        self.resolved().1.persist
    }

    /// Its own `group`, or its prefab's.
    pub fn group(&self) -> Option<&str> {
        self.resolved().1.group()
    }

    /// Whether it is the root of a prefab instance.
    pub fn is_instance(&self) -> bool {
        self.resolved().1.is_instance
    }

    /// Whether anything is under it.
    pub fn has_children(&self) -> bool {
        !self.children.is_empty()
    }

    /// Whether it or an ancestor is hidden.
    pub fn is_hidden(&self) -> bool {
        self.pose.is_hidden
    }

    /// Whether it or an ancestor is locked.
    pub fn is_locked(&self) -> bool {
        self.pose.is_locked
    }

    /// A built-in component.
    pub fn component<T: Reflect>(&self) -> Option<&T> {
        self.draft.component(self.index)
    }

    /// Its `Transform`.
    pub fn placement(&self) -> Placement {
        self.component().copied().unwrap_or_default()
    }

    /// From its own space to the world.
    pub fn transform(&self) -> Affine2 {
        self.pose.space * self.pose.flat
    }

    /// Its `z`, with its ancestors'.
    pub fn z(&self) -> f32 {
        self.pose.z
    }

    /// The names of its components.
    pub fn component_names(&self) -> impl Iterator<Item = &str> {
        let (resolved, node) = self.resolved();
        resolved.component_names(node)
    }

    /// A component of any type, with the fields that the file and its prefabs write. Its addresses
    /// are as this file would write them.
    pub fn value(&self, component: &str, schema: &Schema) -> Option<Value> {
        let (resolved, node) = self.resolved();
        let top =
            resolved.components(node)[self.component_names().position(|name| name == component)?];
        resolved.local_value(top, &self.id, schema).ok()
    }

    /// What its components refer to.
    pub fn links(&self, schema: &Schema) -> &[Link] {
        self.links.get_or_init(|| {
            let mut links = Vec::new();
            for mut value in self
                .component_names()
                .filter(|name| *name != "Streamed")
                .filter_map(|name| self.value(name, schema))
            {
                schema.in_component(&mut value, &mut |reference| {
                    let link = match reference {
                        Reference::Address(text, Within::Own) if !text.contains(':') => {
                            Link::Entity(Address::from(text.as_str()).id)
                        }
                        Reference::Text(Meaning::Scene, name) if !name.is_empty() => {
                            Link::Scene(name.as_str().into())
                        }
                        _ => return,
                    };
                    links.extend((!links.contains(&link)).then_some(link));
                });
            }
            links.into()
        })
    }

    /// Whether a prefab supplies this component.
    pub fn inherits(&self, component: &str) -> bool {
        let (resolved, node) = self.resolved();
        resolved.inherits(node, component)
    }
}
