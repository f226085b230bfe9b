//! Files that a test has made slow or failing, or has edited.

use std::future::poll_fn;
use std::io;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::task::Poll;

use foldhash::HashMap;
use segue_format::FileName;

#[derive(Default)]
pub(crate) struct Faults {
    frame: AtomicU32,
    by_name: Mutex<HashMap<String, Fault>>,
    edited: Mutex<HashMap<FileName, String>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Fault {
    pub frames: u32,
    pub fails: bool,
    pub was_asked_for: bool,
}

impl Faults {
    /// For the next launch, to which only the edits carry over.
    pub fn relaunched(&self) -> Self {
        let edited = self
            .edited
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        Self {
            edited: edited.into(),
            ..Self::default()
        }
    }

    pub fn edit(&self, file: FileName, text: String) {
        self.edited
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(file, text);
    }

    pub fn edited(&self, file: &FileName) -> Option<String> {
        self.edited
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(file)
            .cloned()
    }

    pub fn next_frame(&self) {
        self.frame.fetch_add(1, Relaxed);
    }

    /// Changes, and returns, the fault of the file with this name.
    pub fn change(&self, name: &str, change: impl FnOnce(&mut Fault)) -> Fault {
        let mut faults = self.by_name.lock().unwrap_or_else(PoisonError::into_inner);
        let fault = faults.entry(name.to_owned()).or_default();
        change(fault);
        *fault
    }

    /// Takes as many frames as the file has been made to, and fails if it has been made to.
    pub(super) async fn pass(&self, file: &FileName) -> io::Result<()> {
        let fault = self.change(file.name(), |fault| fault.was_asked_for = true);
        let due = self.frame.load(Relaxed).saturating_add(fault.frames);
        poll_fn(|context| {
            if self.frame.load(Relaxed) >= due {
                return Poll::Ready(());
            }
            context.waker().wake_by_ref();
            Poll::Pending
        })
        .await;
        match fault.fails {
            true => Err(io::Error::other("the script made it fail")),
            false => Ok(()),
        }
    }
}
