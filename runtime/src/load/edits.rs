//! Which files have changed while the game runs, and when.

use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use segue_format::FileName;

/// Time is counted in edits. What is made from files notes that count as its edition.
#[derive(Default)]
pub(crate) struct Edits(Mutex<Log>);

#[derive(Default)]
struct Log {
    count: u64,
    newest: HashMap<FileName, u64>,
}

impl Edits {
    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count(&self) -> u64 {
        self.log().count
    }

    /// No load can take the new count before `forget` has emptied the caches.
    pub(super) fn note(&self, file: &FileName, forget: impl FnOnce()) {
        let log = &mut *self.log();
        forget();
        log.count += 1;
        log.newest.insert(file.clone(), log.count);
    }

    /// The files that have changed since an edition.
    pub fn since(&self, edition: u64) -> Vec<FileName> {
        let log = self.log();
        let changed = log.newest.iter().filter(|&(_, &count)| count > edition);
        changed.map(|(file, _)| file.clone()).collect()
    }
}
