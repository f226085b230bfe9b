//! Shapes for the game's own use.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

/// A polygon or a path, for the game's colliders and patrols. Only the editor draws it.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct Area {
    /// Its corners, relative to the entity.
    pub points: Vec<Vec2>,
    /// Whether the last one joins the first, to make a polygon.
    pub closed: bool,
}

impl Default for Area {
    fn default() -> Self {
        let corners = [(-16.0, -16.0), (16.0, -16.0), (16.0, 16.0), (-16.0, 16.0)];
        Self {
            points: corners.map(Vec2::from).into(),
            closed: true,
        }
    }
}

impl Area {
    /// Each edge, from one point to the next.
    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let next = self
            .points
            .iter()
            .skip(1)
            .chain(self.points.first().filter(|_| self.closed));
        self.points.iter().zip(next).map(|(&from, &to)| [from, to])
    }

    /// Whether a point, relative to the entity, is inside the polygon. None is inside a path.
    pub fn contains(&self, point: Vec2) -> bool {
        let passes_to_the_right = |&[a, b]: &[Vec2; 2]| {
            (a.y > point.y) != (b.y > point.y)
                && point.x < a.lerp(b, (point.y - a.y) / (b.y - a.y)).x
        };
        self.closed && self.edges().filter(passes_to_the_right).count() % 2 == 1
    }
}
