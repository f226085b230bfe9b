//! What follows from the parents in a file, worked out once.

use segue_format::{Persist, Resolved};

/// Entities are known by their indexes.
pub(crate) struct Family {
    /// Each entity's children in turn, in file order.
    children: Vec<u32>,
    /// Where each entity's end there.
    ends: Vec<u32>,
    /// Those that are flagged `Remember`, or lie under one that is, in file order.
    pub remembered: Vec<u32>,
}

impl Family {
    pub(super) fn of(resolved: &Resolved) -> Self {
        let nodes = resolved.nodes();
        let parents = || {
            (0..)
                .zip(nodes.values())
                .filter_map(|(child, node)| Some((child, node.parent? as usize)))
        };
        let mut ends = vec![0; nodes.len()];
        parents().for_each(|(_, parent)| ends[parent] += 1);
        // From counts to starts. Filling each entity's part then moves its start to its end.
        let mut total = 0;
        for slot in &mut ends {
            total += std::mem::replace(slot, total);
        }
        let mut children = vec![0; total as usize];
        for (child, parent) in parents() {
            children[ends[parent] as usize] = child;
            ends[parent] += 1;
        }
        let flags = resolved.at_or_under(|_, node| node.persist == Some(Persist::Remember));
        let remembered = (0..)
            .zip(flags)
            .filter_map(|(index, is_remembered)| is_remembered.then_some(index));
        Self {
            children,
            ends,
            remembered: remembered.collect(),
        }
    }

    #[inline]
    pub fn children(&self, index: usize) -> &[u32] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.children[start as usize..self.ends[index] as usize]
    }

    pub fn is_remembered(&self, index: usize) -> bool {
        self.remembered.binary_search(&(index as u32)).is_ok()
    }
}
