//! Works out where entities are in the world and in the draw order, from the changed ones down.

use bevy_math::{Affine2, FloatOrd, Vec2};
use foldhash::HashSet;
use segue::components::{Camera, Placement, Screen, Streamed, YSort};
use segue::draw::Item;
use segue_format::EntityId;

use super::drawing::Depth;
use super::search::Spot;
use super::{Key, Marks, Order, Studio, View, look};

/// All that an entity hands down to its children.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::editing) struct Pose {
    /// Its transform, with its ancestors'.
    pub flat: Affine2,
    pub z: f32,
    /// From there to the world. It differs from the identity for what is pinned to the screen.
    pub space: Affine2,
    is_pinned: bool,
    /// The order of its outermost `YSort`.
    sorter: Option<Order>,
    /// The feet and the order of the ancestor that it is sorted with.
    unit: Option<(FloatOrd, Order)>,
    pub is_hidden: bool,
    pub is_locked: bool,
}

/// What is to go into the drawing and the index, which are quicker to fill all at once.
#[derive(Default)]
struct Placed {
    items: Vec<(Depth, Item)>,
    spots: Vec<Spot>,
}

impl View {
    /// Places the `touched` entities anew, and whatever that moves.
    pub(super) fn place(&mut self, touched: HashSet<Key>, studio: &mut Studio) {
        self.place_down_from(touched, studio);
        let first = self
            .cameras
            .iter()
            .map(|&key| &self[key])
            .min_by_key(|node| node.order);
        let own = first.and_then(|node| Some(node.component::<Camera>()?.frame(node.pose.flat)));
        let frame = self
            .host_frame
            .or(own)
            .filter(Affine2::is_finite)
            .unwrap_or_default();
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.place_down_from(self.screens.iter().copied().collect(), studio);
        }
    }

    pub(in crate::editing) fn follow_host(&mut self, frame: Affine2, studio: &mut Studio) {
        if self.host_frame.replace(frame) != Some(frame) {
            self.place(HashSet::default(), studio);
        }
    }

    pub(in crate::editing) fn mark(&mut self, marks: Marks, studio: &mut Studio) {
        let old = std::mem::replace(&mut self.marks, marks);
        let differing = old
            .hidden
            .symmetric_difference(&self.marks.hidden)
            .chain(old.locked.symmetric_difference(&self.marks.locked));
        self.place(
            differing.filter_map(|id: &EntityId| self.key(id)).collect(),
            studio,
        );
    }

    fn place_down_from(&mut self, mut touched: HashSet<Key>, studio: &mut Studio) {
        let mut highest_first = Vec::from_iter(touched.iter().copied());
        highest_first.sort_by_cached_key(|&key| (self.lineage(key).count(), key));
        let (mut placed, mut open) = (Placed::default(), Vec::new());
        for top in highest_first {
            open.extend(touched.get(&top));
            while let Some(key) = open.pop() {
                touched.remove(&key);
                let old = self[key].is_placed.then_some(self[key].pose);
                self.place_one(key, studio, &mut placed);
                if old != Some(self[key].pose) {
                    open.extend(self.children(Some(key)).rev());
                }
            }
        }
        self.drawing.extend(placed.items);
        self.index(placed.spots);
    }

    fn place_one(&mut self, key: Key, studio: &mut Studio, placed: &mut Placed) {
        self.withdraw(key);
        let (node, mut pose) = (&self[key], self.inherit(key, studio.screen));
        let (order, transform) = (node.order, pose.space * pose.flat);
        let first = placed.items.len();
        let paints = studio.drafter.paints(&node.draft, node.index);
        placed.items.extend(paints.map(|paint| {
            (
                Depth::default(),
                Item {
                    entity: bevy_ecs::entity::Entity::PLACEHOLDER,
                    transform,
                    paint,
                },
            )
        }));
        let items = placed.items[first..].iter().map(|(_, item)| item);
        let outlines = look::outlines(node, transform, items.clone());
        let own = || Some((FloatOrd(-look::feet(node, pose.flat, items)?), order));
        let unit = pose.sorter.and_then(|_| pose.unit.or_else(own));
        let depth = Depth {
            is_pinned: pose.is_pinned,
            z: FloatOrd(pose.z),
            rank: pose.sorter.unwrap_or(order),
            unit,
            order,
        };
        placed.items[first..]
            .iter_mut()
            .for_each(|(slot, _)| *slot = depth);
        if pose.is_hidden {
            placed.items.truncate(first);
        }

        let sorts = node.component::<YSort>().is_some();
        (pose.sorter, pose.unit) = (
            pose.sorter.or(sorts.then_some(order)),
            unit.filter(|_| !sorts),
        );
        let has = [
            node.component::<Camera>().is_some(),
            node.component::<Screen>().is_some(),
            node.component::<Streamed>().is_some(),
        ];
        for (set, has) in [&mut self.cameras, &mut self.screens, &mut self.rooms]
            .into_iter()
            .zip(has)
        {
            _ = if has {
                set.insert(key)
            } else {
                set.remove(&key)
            };
        }
        let spot = look::bounds(&outlines).filter(|_| !pose.is_hidden);
        placed.spots.extend(spot.map(|rect| Spot::new(rect, key)));
        let node = self.node_mut(key);
        (node.pose, node.outlines, node.spot, node.is_placed) = (pose, outlines, spot, true);
        node.depth = (placed.items.len() > first).then_some(depth);
    }

    /// An entity's pose, but for the part in sorting that it plays itself.
    fn inherit(&self, key: Key, screen: Vec2) -> Pose {
        let node = &self[key];
        let mut pose = node
            .parent
            .map(|parent| self[parent].pose)
            .unwrap_or_default();
        let Placement {
            position,
            rotation,
            scale,
            z,
        } = node.placement();
        pose.flat *= Affine2::from_scale_angle_translation(scale, rotation.to_radians(), position);
        pose.z += z;
        if let Some(pin) = node.component::<Screen>() {
            (pose.space, pose.is_pinned) = (
                self.frame * Affine2::from_translation(pin.anchor.on(screen)),
                true,
            );
        }
        pose.is_hidden |= self.marks.hidden.contains(&node.id);
        pose.is_locked |= self.marks.locked.contains(&node.id);
        pose
    }

    /// Takes an entity out of the drawing and the index.
    pub(super) fn withdraw(&mut self, key: Key) {
        if let Some(depth) = self.node_mut(key).depth.take() {
            self.drawing.remove(&depth);
        }
        if let Some(rect) = self.node_mut(key).spot.take() {
            self.spots.remove(&Spot::new(rect, key));
        }
    }
}
