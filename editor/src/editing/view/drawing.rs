//! A view's items in draw order, cut into sheets so that an edit redraws only one.

use bevy_math::FloatOrd;
use segue::draw::Item;

use super::Order;
use crate::render::Sheet;

/// How many items a sheet starts with. It is split at twice that. Each sheet is a draw call in every
/// frame, and is uploaded whole after an edit.
const SHEET: usize = 1024;

/// An entity's place in the draw order, as the runtime's draw list has it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Depth {
    pub is_pinned: bool,
    pub z: FloatOrd,
    /// Its own order, or that of the `YSort` that it is under.
    pub rank: Order,
    pub unit: Option<(FloatOrd, Order)>,
    pub order: Order,
}

impl Default for Depth {
    fn default() -> Self {
        let (is_pinned, rank, unit, order) = Default::default();
        Self {
            is_pinned,
            z: FloatOrd(0.0),
            rank,
            unit,
            order,
        }
    }
}

#[derive(Default)]
pub(super) struct Drawing {
    /// None is empty, and one entity's items are all in one.
    sheets: Vec<Sheet>,
    /// For each sheet, that of each item.
    depths: Vec<Vec<Depth>>,
}

impl Drawing {
    pub fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    /// One entity's items follow each other.
    pub fn extend(&mut self, mut items: Vec<(Depth, Item)>) {
        items.sort_by_cached_key(|(depth, _)| *depth);
        for (depth, item) in items {
            let sheet = self.sheet_for(&depth);
            let place = self.depths[sheet].partition_point(|other| *other <= depth);
            self.depths[sheet].insert(place, depth);
            self.sheets[sheet].items_mut().insert(place, item);
            if self.depths[sheet].len() == 2 * SHEET {
                self.split(sheet);
            }
        }
    }

    pub fn remove(&mut self, depth: &Depth) {
        let sheet = self.sheet_for(depth);
        let depths = &mut self.depths[sheet];
        let range = depths.partition_point(|other| other < depth)
            ..depths.partition_point(|other| other <= depth);
        depths.drain(range.clone());
        self.sheets[sheet].items_mut().drain(range);
        if depths.is_empty() {
            self.depths.remove(sheet);
            self.sheets.remove(sheet);
        }
    }

    fn sheet_for(&mut self, depth: &Depth) -> usize {
        if self.sheets.is_empty() {
            self.sheets.push(Sheet::default());
            self.depths.push(Vec::new());
        }
        self.depths[1..].partition_point(|depths| depths[0] <= *depth)
    }

    fn split(&mut self, sheet: usize) {
        let depths = &mut self.depths[sheet];
        let cut = depths.partition_point(|other| *other < depths[SHEET]);
        let (depths, mut upper) = (depths.split_off(cut), Sheet::default());
        *upper.items_mut() = self.sheets[sheet].items_mut().split_off(cut);
        self.depths.insert(sheet + 1, depths);
        self.sheets.insert(sheet + 1, upper);
    }
}
