//! Has saves written in the order in which they were made, on whichever thread gets to them.

use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use segue_format::{Cause, Noun, TextFile};

use super::store::{self, EXTENSION, Store};
use crate::load::turn;
use crate::stage::Failure;

type Task = Box<dyn FnOnce(&dyn Store) + Send>;

pub(super) struct Desk {
    store: Arc<dyn Store>,
    inbox: Sender<Task>,
    /// Whoever holds this is writing.
    tasks: Mutex<Receiver<Task>>,
}

impl Desk {
    pub fn new(store: Arc<dyn Store>) -> Self {
        let (inbox, tasks) = channel();
        Self {
            store,
            inbox,
            tasks: Mutex::new(tasks),
        }
    }

    /// The store, once every save so far is in it.
    pub fn store(&self) -> &dyn Store {
        let tasks = self.tasks.lock().unwrap_or_else(PoisonError::into_inner);
        tasks.try_iter().for_each(|task| task(&*self.store));
        &*self.store
    }

    /// The save takes its place in the line now, and is written even if the answer is never awaited.
    pub fn write<T>(
        self: &Arc<Self>,
        slot: String,
        text: T,
    ) -> impl Future<Output = Result<(), Failure>> + use<T>
    where
        T: FnOnce() -> Result<String, Failure> + Send + 'static,
    {
        let (desk, (answer, answered)) = (self.clone(), channel());
        let write = move |store: &dyn Store| {
            store::validate(&slot)?;
            store
                .write(&slot, text()?.as_bytes())
                .map_err(|error| Failure::save(&slot, "written", error))
        };
        self.inbox
            .send(Box::new(move |store| _ = answer.send(write(store))))
            .expect("the desk has both ends");
        async move {
            turn().await;
            desk.store();
            answered.recv().expect("writing a save does not panic")
        }
    }

    pub fn read(&self, slot: &str) -> Result<TextFile, Failure> {
        store::validate(slot)?;
        match self.store().read(slot) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Failure::Named(
                Cause::unknown(Noun::Save, slot, self.store.slots().unwrap_or_default()),
            )),
            read => Ok(TextFile::from_read(&format!("{slot}{EXTENSION}"), read)?),
        }
    }
}
