//! How far a load has come.

use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;
use segue_format::FileName;

/// How far a load has come, in files: its scenes, and their assets.
///
/// Nothing counts as completed until the scenes have been read and the total is known. So neither
/// number ever goes back, and nor does their ratio.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// How many are loaded.
    pub completed: usize,
    /// How many there are. It is at least 1.
    pub total: usize,
    /// The one that has been under way for longest.
    pub current: Option<FileName>,
}

impl Progress {
    /// From 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.completed as f32 / self.total as f32
    }
}

/// What a load writes its [`Progress`] to, from whichever thread.
#[derive(Debug, Default)]
pub(crate) struct Tally(Mutex<Count>);

#[derive(Debug, Default)]
struct Count {
    completed: usize,
    total: usize,
    under_way: IndexSet<FileName>,
    is_closed: bool,
}

impl Tally {
    fn count(&self) -> MutexGuard<'_, Count> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Count)) {
        let mut count = self.count();
        if !count.is_closed {
            change(&mut count);
        }
    }

    pub fn progress(&self) -> Progress {
        let count = self.count();
        Progress {
            completed: count.completed,
            total: count.total.max(1),
            current: count.under_way.first().cloned(),
        }
    }

    pub(super) fn begin(&self, file: &FileName) {
        self.change(|count| _ = count.under_way.insert(file.clone()));
    }

    /// The scenes have been read, and name this many assets.
    pub(super) fn plan(&self, scenes: usize, assets: usize) {
        self.change(|count| (count.completed, count.total) = (scenes, scenes + assets));
    }

    pub(super) fn end(&self, file: &FileName) {
        self.change(|count| {
            count.under_way.shift_remove(file);
            count.completed += usize::from(file.is_asset());
        });
    }

    /// Has it stay as it is from now on, or complete.
    pub fn close(&self, is_complete: bool) {
        self.change(|count| {
            if is_complete {
                count.completed = count.total.max(1);
            }
            count.under_way.clear();
            count.is_closed = true;
        });
    }
}
