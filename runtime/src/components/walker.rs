//! Walking about, and bumping into things.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};

use super::transform::{box_around, flatten, place};
use crate::clock::Clocks;
use crate::input::Input;
use crate::scene::Owner;

/// Moves with the arrow keys, WASD or a gamepad, until a solid box stops it.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Walker {
    /// In pixels a second.
    pub speed: f32,
}

impl Default for Walker {
    fn default() -> Self {
        Self { speed: 80.0 }
    }
}

/// A box that stops walkers. On a walker or a traveler, it is that one's body.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Solid {
    /// Its width and height.
    pub size: Vec2,
}

impl Default for Solid {
    fn default() -> Self {
        Self {
            size: Vec2::splat(16.0),
        }
    }
}

/// The upright box in the world that a box of this size on an entity takes up.
pub(super) fn footprint(size: Vec2, global: &GlobalTransform) -> Rect {
    box_around(Rect::from_corners(-size / 2.0, size / 2.0), flatten(global))
}

pub(super) fn walk(
    mut walkers: Query<(Entity, &Walker, &mut Transform, &Owner)>,
    solids: Query<(Entity, &Solid, &GlobalTransform, &Owner)>,
    (parents, globals): (Query<&ChildOf>, Query<&GlobalTransform>),
    (input, clocks): (Res<Input>, Clocks),
) {
    let direction = input.movement();
    if direction == Vec2::ZERO {
        return;
    }
    for (entity, walker, transform, &owner) in walkers
        .iter_mut()
        .filter(|(.., owner)| clocks.is_running(**owner))
    {
        let parent = parents
            .get(entity)
            .and_then(|parent| globals.get(parent.parent()))
            .ok();
        let global = parent.copied().unwrap_or_default() * *transform;
        let half = footprint(
            solids
                .get(entity)
                .map_or(Vec2::ZERO, |(_, solid, ..)| solid.size),
            &global,
        )
        .half_size();
        let carried =
            |other| other == entity || parents.iter_ancestors(other).any(|above| above == entity);
        let walls = solids
            .iter()
            .filter(|&(other, .., &owner)| clocks.is_running(owner) && !carried(other));
        // Growing the walls by the walker's size leaves a point to move.
        let grown = |wall: Rect| Rect {
            min: wall.min - half,
            max: wall.max + half,
        };
        let walls: Vec<_> = walls
            .map(|(_, solid, global, _)| grown(footprint(solid.size, global)))
            .collect();
        let step = direction * walker.speed * clocks.delta(owner);
        place(
            transform,
            parent,
            slide(global.translation().truncate(), step, &walls),
        );
    }
}

/// Moves a point along each axis in turn, up to the first wall ahead. A wall that it starts in does
/// not hold it.
fn slide(mut point: Vec2, step: Vec2, walls: &[Rect]) -> Vec2 {
    const SLACK: f32 = 1e-2;
    for (along, across) in [(0, 1), (1, 0)] {
        let (from, mut to) = (point[along], point[along] + step[along]);
        let in_the_way = |wall: &&Rect| {
            wall.min[across] + SLACK < point[across] && point[across] < wall.max[across] - SLACK
        };
        for wall in walls.iter().filter(in_the_way) {
            if to > from && from <= wall.min[along] + SLACK {
                to = to.min(wall.min[along]);
            } else if to < from && from >= wall.max[along] - SLACK {
                to = to.max(wall.max[along]);
            }
        }
        point[along] = to;
    }
    point
}
