//! A document's records, in order and by id.

use imbl::ordmap::DiffItem;
use imbl::shared_ptr::DefaultSharedPtr;
use imbl::{GenericHashMap, OrdMap};

use super::parts::Record;
use crate::names::EntityId;

/// Where an entity stands in its file. Adding or moving others does not change it, unless that
/// leaves no room between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u64);

/// Between records that have just been numbered. It leaves room for the most that a file may have.
const GAP: u64 = 1 << 40;
/// After a record that is put in between, so that a million can follow it there.
const STEP: u64 = 1 << 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Records {
    ordered: OrdMap<Rank, (EntityId, Record)>,
    ranks: GenericHashMap<EntityId, Rank, foldhash::fast::RandomState, DefaultSharedPtr>,
}

impl Records {
    pub fn iter(&self) -> impl Iterator<Item = (&EntityId, &Record)> {
        self.ordered.values().map(|(id, record)| (id, record))
    }

    pub fn rank(&self, id: &str) -> Option<Rank> {
        self.ranks.get(id).copied()
    }

    pub fn get(&self, id: &str) -> Option<&Record> {
        Some(&self.ordered.get(&self.rank(id)?)?.1)
    }

    pub fn after(&self, id: &str) -> Option<&EntityId> {
        let (_, (next, _)) = self.ordered.get_next(&Rank(self.rank(id)?.0 + 1))?;
        Some(next)
    }

    /// The one before `next`, or with none the last.
    pub fn before(&self, next: Option<&EntityId>) -> Option<&(EntityId, Record)> {
        let limit = next
            .and_then(|next| self.rank(next))
            .map_or(u64::MAX, |rank| rank.0 - 1);
        Some(self.ordered.get_prev(&Rank(limit))?.1)
    }

    /// An equal record stays, and so stays shared.
    pub fn replace(&mut self, id: &str, record: Record) {
        if let Some(rank) = self.rank(id).filter(|_| self.get(id) != Some(&record)) {
            self.ordered.insert(rank, (id.into(), record));
        }
    }

    /// Adds a record after the others, unless its id is taken. Says whether it did.
    pub fn push(&mut self, id: EntityId, record: Record) -> bool {
        let last = self.ordered.get_max().map_or(0, |(rank, _)| rank.0);
        let rank = Rank(last + GAP.min((u64::MAX - last) >> 20));
        let is_new = self.ranks.insert(id.clone(), rank).is_none();
        self.ordered.insert(rank, (id, record));
        is_new
    }

    pub fn insert(&mut self, id: EntityId, record: Record, next: Option<&EntityId>) {
        let Some(Rank(high)) = next.and_then(|next| self.rank(next)) else {
            self.push(id, record);
            return;
        };
        let low = self
            .before(next)
            .and_then(|(id, _)| self.rank(id))
            .unwrap_or_default()
            .0;
        if high - low < 2 {
            let crowded = std::mem::take(self);
            crowded
                .ordered
                .into_iter()
                .for_each(|(_, (id, record))| _ = self.push(id, record));
            return self.insert(id, record, next);
        }
        let rank = Rank(low + STEP.min((high - low) / 2));
        self.ranks.insert(id.clone(), rank);
        self.ordered.insert(rank, (id, record));
    }

    pub fn remove(&mut self, id: &str) {
        if let Some(rank) = self.ranks.remove(id) {
            self.ordered.remove(&rank);
        }
    }

    pub fn rename(&mut self, old: &str, new: EntityId, record: Record) {
        if let Some(rank) = self.ranks.remove(old) {
            self.ranks.insert(new.clone(), rank);
            self.ordered.insert(rank, (new, record));
        }
    }

    /// The ids at each rank where the two differ. What they share is not looked at.
    pub fn differing<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a EntityId> {
        self.ordered
            .diff(&other.ordered)
            .flat_map(|difference| match difference {
                DiffItem::Add(_, (id, _)) | DiffItem::Remove(_, (id, _)) => [id, id],
                DiffItem::Update {
                    old: (_, (old, _)),
                    new: (_, (new, _)),
                } => [old, new],
            })
    }
}
