//! Finds the rooms near a point without looking at those that are far.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_math::{Rect, Vec2};
use bevy_transform::components::GlobalTransform;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::components::Streamed;

/// In `f64`, where the area of no box overflows.
type Leaf = GeomWithData<Rectangle<[f64; 2]>, Entity>;

/// The box of each entity that has [`Streamed`].
#[derive(Resource, Default)]
pub(crate) struct Rooms {
    tree: RTree<Leaf>,
    areas: EntityHashMap<Rect>,
}

fn leaf(room: Entity, area: Rect) -> Leaf {
    Leaf::new(
        Rectangle::from_corners(area.min.as_dvec2().into(), area.max.as_dvec2().into()),
        room,
    )
}

/// From a point to the nearest point of a box.
pub(super) fn distance(point: Vec2, area: Rect) -> f32 {
    point.distance(point.max(area.min).min(area.max))
}

impl Rooms {
    pub fn is_empty(&self) -> bool {
        self.areas.is_empty()
    }

    /// Those whose boxes are no farther than `reach`, and perhaps a few that just are.
    pub fn near(&self, point: Vec2, reach: f32) -> impl Iterator<Item = (Entity, Rect)> {
        let reach = f64::from(reach) * 1.001;
        let found = self
            .tree
            .locate_within_distance(point.as_dvec2().into(), reach * reach);
        found
            .filter(move |_| point.is_finite())
            .map(|leaf| (leaf.data, self.areas[&leaf.data]))
    }

    /// Those that hold a point. An edge that two share is the upper or the right one's.
    pub fn around(&self, point: Vec2) -> impl Iterator<Item = (Entity, Rect)> {
        self.near(point, 0.0)
            .filter(move |(_, area)| point.cmplt(area.max).all())
    }

    fn update(&mut self, changes: Vec<(Entity, Option<Rect>)>) {
        // Building a tree anew takes about as long as inserting an eighth of it.
        let rebuilds = 8 * changes.len() > self.areas.len();
        for (room, new) in changes {
            let old = match new {
                Some(area) => self.areas.insert(room, area),
                None => self.areas.remove(&room),
            };
            if !rebuilds {
                old.into_iter()
                    .for_each(|area| _ = self.tree.remove(&leaf(room, area)));
                new.into_iter()
                    .for_each(|area| self.tree.insert(leaf(room, area)));
            }
        }
        if rebuilds {
            self.tree = RTree::bulk_load(
                self.areas
                    .iter()
                    .map(|(&room, &area)| leaf(room, area))
                    .collect(),
            );
        }
    }
}

type Moved = (
    Or<(Changed<Streamed>, Changed<GlobalTransform>)>,
    Allow<Disabled>,
);

pub(crate) fn index_rooms(
    mut rooms: ResMut<Rooms>,
    moved: Query<(Entity, &Streamed, &GlobalTransform), Moved>,
    mut removed: RemovedComponents<Streamed>,
) {
    let mut changes: Vec<_> = removed
        .read()
        .filter(|&room| !moved.contains(room))
        .map(|room| (room, None))
        .collect();
    for (room, streamed, global) in &moved {
        let area = Some(streamed.area(global.translation().truncate()))
            .filter(|area| area.min.is_finite() && area.max.is_finite());
        if area != rooms.areas.get(&room).copied() {
            changes.push((room, area));
        }
    }
    if !changes.is_empty() {
        rooms.update(changes);
    }
}
