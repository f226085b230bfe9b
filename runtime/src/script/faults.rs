//! A source whose files can be made slow or failing.

use std::io;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll};

use foldhash::HashMap;
use segue_format::FileName;

use crate::source::{Reading, Source};

pub(super) struct Faults {
    inner: Arc<dyn Source>,
    frame: AtomicU32,
    by_name: Mutex<HashMap<String, Fault>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Fault {
    pub frames: u32,
    pub fails: bool,
}

impl Faults {
    pub fn new(inner: Arc<dyn Source>) -> Self {
        Self {
            inner,
            frame: AtomicU32::new(0),
            by_name: Mutex::default(),
        }
    }

    pub fn next_frame(&self) {
        self.frame.fetch_add(1, Ordering::Relaxed);
    }

    /// Changes, and returns, the fault of the file with this name.
    pub fn change(&self, name: &str, change: impl FnOnce(&mut Fault)) -> Fault {
        let mut faults = self.by_name.lock().unwrap_or_else(PoisonError::into_inner);
        let fault = faults.entry(name.to_owned()).or_default();
        change(fault);
        *fault
    }
}

impl Source for Faults {
    fn read<'a>(&'a self, file: &'a FileName) -> Reading<'a> {
        let fault = self.change(file.name(), |_| {});
        let due = self
            .frame
            .load(Ordering::Relaxed)
            .saturating_add(fault.frames);
        // Nothing needs waking: loads in a script are polled in every frame.
        let waited = move |_: &mut Context| {
            if self.frame.load(Ordering::Relaxed) < due {
                Poll::Pending
            } else {
                Poll::Ready(())
            }
        };
        Box::pin(async move {
            std::future::poll_fn(waited).await;
            match fault.fails {
                true => Err(io::Error::other("the script made it fail")),
                // Waited for, so that the run is the same however slow the source is.
                false => pollster::block_on(self.inner.read(file)),
            }
        })
    }
}
