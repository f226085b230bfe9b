//! Finds entities by their place in the world.

use bevy_math::{Rect, Vec2};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree, RTreeObject};

use super::{Key, OutlineKind, View};

/// An entity in the index. It is in `f64`, in which the areas of far-flung boxes stay finite.
#[derive(PartialEq)]
pub(super) struct Spot(GeomWithData<Rectangle<[f64; 2]>, Key>);

impl Spot {
    pub fn new(rect: Rect, key: Key) -> Self {
        Self(GeomWithData::new(Rectangle::from_aabb(envelope(rect)), key))
    }
}

impl RTreeObject for Spot {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        self.0.envelope()
    }
}

fn envelope(rect: Rect) -> AABB<[f64; 2]> {
    AABB::from_corners(rect.min.as_dvec2().into(), rect.max.as_dvec2().into())
}

impl View {
    pub(super) fn index(&mut self, mut spots: Vec<Spot>) {
        if spots.len() > self.spots.size() / 4 {
            spots.extend(std::mem::take(&mut self.spots));
            self.spots = RTree::bulk_load(spots);
        } else {
            spots.into_iter().for_each(|spot| self.spots.insert(spot));
        }
    }

    /// The entities that are shown, and whose boxes reach into `rect`.
    pub fn touching(&self, rect: Rect) -> impl Iterator<Item = Key> {
        self.spots
            .locate_in_envelope_intersecting(envelope(rect))
            .map(|spot| spot.0.data)
    }

    /// Whether any entity streams a room in.
    pub fn has_rooms(&self) -> bool {
        !self.rooms.is_empty()
    }

    /// Those that do, and reach into `rect`.
    pub fn rooms(&self, rect: Rect) -> impl Iterator<Item = Key> {
        let is_near =
            move |spot: Rect| spot.min.cmple(rect.max).all() && spot.max.cmpge(rect.min).all();
        self.rooms
            .iter()
            .copied()
            .filter(move |&key| self[key].spot.is_some_and(is_near))
    }

    /// The entities that can be picked, and lie wholly inside `rect`.
    pub fn inside(&self, rect: Rect) -> impl Iterator<Item = Key> {
        let keys = self
            .spots
            .locate_in_envelope(envelope(rect))
            .map(|spot| spot.0.data);
        keys.filter(|&key| !self[key].is_locked())
    }

    /// The entity at a point. Points within `reach` come first; then the front-most thing drawn,
    /// unless a box there is smaller.
    pub fn pick(&self, point: Vec2, reach: f32) -> Option<Key> {
        let near = self.touching(Rect {
            min: point - reach,
            max: point + reach,
        });
        let outlines = near
            .filter(|&key| !self[key].is_locked())
            .flat_map(|key| self[key].outlines.iter().map(move |outline| (key, outline)));
        let (drawn, others): (Vec<_>, Vec<_>) = outlines
            .filter(|(_, outline)| outline.is_hit(point, reach))
            .partition(|(_, outline)| outline.kind == OutlineKind::Drawn);
        let front = drawn.into_iter().max_by_key(|&(key, _)| self[key].depth);
        let smallest = front
            .into_iter()
            .chain(others)
            .min_by(|(a, first), (b, second)| {
                let is_box = |outline: &super::Outline| outline.kind != OutlineKind::Drawn;
                let later = self[*b].order.cmp(&self[*a].order);
                first
                    .area()
                    .total_cmp(&second.area())
                    .then(is_box(first).cmp(&is_box(second)))
                    .then(later)
            });
        smallest.map(|(key, _)| key)
    }

    /// The box around these entities and all under them.
    pub fn bounds(&self, tops: impl IntoIterator<Item = Key>) -> Option<Rect> {
        self.under(tops)
            .filter_map(|key| self[key].spot)
            .reduce(|all, rect| all.union(rect))
    }

    /// The point that these entities turn about: the origin of one, or the middle of several.
    pub fn pivot(&self, tops: &[Key]) -> Option<Vec2> {
        match tops {
            [only] => Some(self[*only].transform().translation).filter(|origin| origin.is_finite()),
            _ => Some(self.bounds(tops.iter().copied())?.center()),
        }
    }

    /// The box around all that is drawn, if that has any size.
    pub fn drawn_bounds(&self) -> Option<Rect> {
        let outlines = self.all().flat_map(|key| &self[key].outlines);
        super::look::bounds(outlines.filter(|outline| outline.kind == OutlineKind::Drawn))
            .filter(|all| !all.is_empty())
    }

    /// The box around all that is shown.
    pub fn extent(&self) -> Option<Rect> {
        let all = (self.spots.size() > 0).then(|| self.spots.root().envelope())?;
        let [min, max] = [all.lower(), all.upper()].map(|[x, y]| Vec2::new(x as f32, y as f32));
        Some(Rect { min, max })
    }
}
