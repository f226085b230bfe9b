//! What has been made from files: each made once, shared, and dropped least recently used first.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_lock::OnceCell;
use foldhash::HashMap;
use segue_format::FileName;

/// Something that takes up memory.
pub(crate) trait Weighed {
    /// About how many bytes.
    fn weight(&self) -> u64;
}

pub(crate) struct Cache<T> {
    slots: Mutex<HashMap<FileName, Arc<Slot<T>>>>,
    /// Counts the holds that have been let go.
    releases: Arc<AtomicU64>,
}

struct Slot<T> {
    value: OnceCell<T>,
    /// That count, when the last hold on this one was let go.
    released: AtomicU64,
    releases: Arc<AtomicU64>,
}

/// A cached value, which stays in its cache while this is kept.
pub(crate) struct Held<T>(Arc<Slot<T>>);

/// How much a cache has in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// How many files.
    pub cached: usize,
    /// How many of them a scene, an entity or a load holds on to.
    pub held: usize,
    /// About how much memory they all take.
    pub bytes: u64,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self {
            slots: Mutex::default(),
            releases: Arc::default(),
        }
    }
}

impl<T: Weighed> Cache<T> {
    fn slots(&self) -> MutexGuard<'_, HashMap<FileName, Arc<Slot<T>>>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, file: &FileName) -> Option<Held<T>> {
        let slots = self.slots();
        let slot = slots.get(file).filter(|slot| slot.value.is_initialized())?;
        Some(Held(slot.clone()))
    }

    pub fn is_loading(&self, file: &FileName) -> bool {
        let slots = self.slots();
        slots
            .get(file)
            .is_some_and(|slot| !slot.value.is_initialized() && Arc::strong_count(slot) > 1)
    }

    /// Those who ask at the same time share one `load`. If it fails, the next one tries its own.
    pub async fn get_or_load<E>(
        &self,
        file: &FileName,
        load: impl Future<Output = Result<T, E>>,
    ) -> Result<Held<T>, E> {
        let empty = || Slot::new(OnceCell::new(), self.releases.clone());
        let held = Held(
            self.slots()
                .entry(file.clone())
                .or_insert_with(empty)
                .clone(),
        );
        held.0.value.get_or_try_init(|| load).await?;
        Ok(held)
    }

    /// Takes a file out, unless another than `last` holds it.
    pub fn give_up(&self, file: &FileName, last: &Held<T>) {
        let mut slots = self.slots();
        if slots
            .get(file)
            .is_some_and(|slot| Arc::ptr_eq(slot, &last.0) && Arc::strong_count(slot) == 2)
        {
            slots.remove(file);
        }
    }

    /// A load that is under way fills a slot that is no longer here, so nothing stale comes back.
    pub fn forget(&self, unwanted: impl Fn(&FileName, Option<&T>) -> bool) {
        self.slots()
            .retain(|file, slot| !unwanted(file, slot.value.get()));
    }

    /// Has `value` stand for the file from now on. Those who hold the old one keep that.
    pub fn replace(&self, file: FileName, value: T) {
        self.slots()
            .insert(file, Slot::new(value.into(), self.releases.clone()));
    }

    /// A number that changes whenever something may have become free to drop.
    pub fn releases(&self) -> u64 {
        self.releases.load(Relaxed)
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for slot in self.slots().values() {
            if let Some(value) = slot.value.get() {
                counts.cached += 1;
                counts.held += usize::from(Arc::strong_count(slot) > 1);
                counts.bytes += value.weight();
            }
        }
        counts
    }

    /// Drops what is neither held nor `in_use` until the rest fits the budget, and returns it.
    pub fn trim(
        &self,
        budget: u64,
        mut in_use: impl FnMut(&FileName) -> bool,
    ) -> Vec<(FileName, T)> {
        let mut excess = self.counts().bytes.saturating_sub(budget);
        let mut slots = self.slots();
        let is_free = |slot: &Arc<Slot<T>>| Arc::strong_count(slot) == 1;
        slots.retain(|_, slot| slot.value.is_initialized() || !is_free(slot));
        let free = slots.iter().filter(|(_, slot)| excess > 0 && is_free(slot));
        let mut oldest_first: Vec<_> = free
            .map(|(file, slot)| (slot.released.load(Relaxed), file.clone()))
            .collect();
        oldest_first.sort();
        let mut dropped = Vec::new();
        for (_, file) in oldest_first {
            if excess > 0
                && !in_use(&file)
                && let Some(slot) = slots.remove(&file).and_then(Arc::into_inner)
                && let Some(value) = slot.value.into_inner()
            {
                excess = excess.saturating_sub(value.weight());
                dropped.push((file, value));
            }
        }
        dropped
    }
}

impl<T> Slot<T> {
    fn new(value: OnceCell<T>, releases: Arc<AtomicU64>) -> Arc<Self> {
        Arc::new(Self {
            value,
            released: AtomicU64::new(0),
            releases,
        })
    }
}

impl<T> Held<T> {
    /// A value that is in no cache.
    pub fn loose(value: T) -> Self {
        Self(Slot::new(value.into(), Arc::default()))
    }
}

impl<T> Clone for Held<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Held<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.value.get().expect("only full slots are handed out")
    }
}

impl<T> Drop for Held<T> {
    fn drop(&mut self) {
        let now = self.0.releases.fetch_add(1, Relaxed);
        self.0.released.store(now, Relaxed);
    }
}
