//! Notices that something has changed in the project's folders.
//!
//! It does not say what: programs save in too many ways for events to tell. The editor compares the
//! files themselves.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use notify::{RecursiveMode, Watcher as _};
use segue::source::Folder;

use super::Wake;

/// A save by another program is several events. This long a silence ends them.
const QUIET: Duration = Duration::from_millis(60);

/// Watches a project's folder and its assets folder until it is dropped.
pub struct Watcher {
    assets: PathBuf,
    changed: Arc<AtomicBool>,
    _watcher: notify::RecommendedWatcher,
}

impl Watcher {
    /// Starts watching. `wake` is called after each burst of changes.
    pub fn start(folder: &Folder, wake: Wake) -> notify::Result<Self> {
        let (sender, events) = mpsc::channel();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                if !event.is_ok_and(|event| event.kind.is_access()) {
                    sender.send(()).ok();
                }
            })?;
        for path in [folder.root(), folder.assets()]
            .into_iter()
            .filter(|path| path.is_dir())
        {
            watcher.watch(path, RecursiveMode::Recursive)?;
        }
        let changed = Arc::new(AtomicBool::new(false));
        let flag = changed.clone();
        std::thread::spawn(move || {
            while events.recv().is_ok() {
                while events.recv_timeout(QUIET).is_ok() {}
                flag.store(true, Ordering::Relaxed);
                wake();
            }
        });
        Ok(Self {
            assets: folder.assets().to_owned(),
            changed,
            _watcher: watcher,
        })
    }

    /// Whether it still watches the right assets folder, which the project file can change.
    pub fn covers(&self, folder: &Folder) -> bool {
        self.assets == folder.assets()
    }

    /// Whether anything has changed since the last call.
    pub fn take_changed(&self) -> bool {
        self.changed.swap(false, Ordering::Relaxed)
    }
}
