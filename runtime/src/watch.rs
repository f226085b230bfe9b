//! Notices that a project's files have changed on disk. It needs the feature `hot-reload`.
//!
//! Programs save in too many ways for the system's events to tell what has changed. So an event only
//! says that it is time to look, and the files themselves are compared.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;
use notify::{RecursiveMode, Watcher as _};
use segue_format::FileName;

use crate::source::{Folder, Loading, Reading, Source};

/// A save by another program is several events. This long a silence ends them.
const QUIET: Duration = Duration::from_millis(60);

/// What tells that a file has changed: its time and its length, if it is there.
pub type Stamp = Option<(SystemTime, u64)>;

/// The stamp of the file at `path`.
pub fn stamp(path: &Path) -> Stamp {
    let data = path.metadata().ok()?;
    Some((data.modified().ok()?, data.len()))
}

/// Watches a project's folder and its assets folder until it is dropped.
pub struct Watcher {
    assets: PathBuf,
    changed: Arc<AtomicBool>,
    _watcher: notify::RecommendedWatcher,
}

impl Watcher {
    /// Starts watching. `wake` is called on another thread after each burst of changes.
    pub fn start(folder: &Folder, wake: impl Fn() + Send + 'static) -> notify::Result<Self> {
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

/// A source that reports the changes to each file that it has been asked for, missing ones too.
pub struct Watched<S> {
    source: S,
    files: Arc<Files>,
    _watcher: Watcher,
}

struct Files {
    folder: Folder,
    stamps: Mutex<HashMap<FileName, Stamp>>,
    changed: Mutex<Vec<FileName>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Files {
    /// Before it is read, so that a change during the read is not missed.
    fn note(&self, file: &FileName) {
        lock(&self.stamps)
            .entry(file.clone())
            .or_insert_with(|| stamp(&self.folder.path(file)));
    }

    fn compare(&self) {
        let known = lock(&self.stamps).clone();
        for (file, old) in known {
            let new = stamp(&self.folder.path(&file));
            if new != old {
                lock(&self.stamps).insert(file.clone(), new);
                lock(&self.changed).push(file);
            }
        }
    }
}

impl<S> Watched<S> {
    /// `folder` is where the files of `source` are on disk.
    pub fn new(source: S, folder: Folder) -> notify::Result<Self> {
        let files = Arc::new(Files {
            folder,
            stamps: Mutex::default(),
            changed: Mutex::default(),
        });
        files.note(&FileName::Project);
        let theirs = files.clone();
        Ok(Self {
            source,
            _watcher: Watcher::start(&files.folder, move || theirs.compare())?,
            files,
        })
    }
}

impl<S: Source> Source for Watched<S> {
    fn read<'a>(&'a self, file: &'a FileName) -> Reading<'a> {
        self.files.note(file);
        self.source.read(file)
    }

    fn load_asset<'a>(&'a self, file: &'a FileName) -> Option<Loading<'a>> {
        self.source.load_asset(file)
    }

    fn reload_asset(&self, file: &FileName) {
        self.source.reload_asset(file);
    }

    fn changes(&self) -> Vec<FileName> {
        std::mem::take(&mut lock(&self.files.changed))
    }
}
