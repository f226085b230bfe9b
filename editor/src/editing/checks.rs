//! Runs the project's checks on a thread, so that typing never waits for them.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use segue_format::Problem;

use super::{Editor, Wake};

/// The problems of a project, kept up to date with its editor.
#[derive(Default)]
pub struct Checks {
    /// What the newest finished run found.
    pub problems: Vec<Problem>,
    running: Option<Receiver<Vec<Problem>>>,
    /// The editor's revision when the newest run began.
    checked: Option<u64>,
}

impl Checks {
    /// Takes a finished run's result, and starts another if the editor has changed since.
    pub fn follow(&mut self, editor: &Editor, wake: &Wake) {
        if let Some(receiver) = &self.running {
            match receiver.try_recv() {
                Err(TryRecvError::Empty) => return,
                result => (self.problems, self.running) = (result.unwrap_or_default(), None),
            }
            // This frame has been drawn already, with the old ones.
            wake();
        }
        if editor.in_gesture() || self.checked.replace(editor.revision()) == Some(editor.revision())
        {
            return;
        }
        let (files, wake) = (editor.unsaved.files().clone(), wake.clone());
        let (sender, receiver) = channel();
        std::thread::spawn(move || {
            sender.send(files.check(&files.contents())).ok();
            wake();
        });
        self.running = Some(receiver);
    }
}
