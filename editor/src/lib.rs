//! The Segue editor and its command line.
//!
//! [`editing`] owns the documents, the selection and the history, and changes only through
//! commands. [`ui`] is the one module that knows egui: its panels read the editor and emit
//! commands. [`cli`] gives the same commands to a shell.

pub mod cli;
pub mod editing;
pub mod launch;
pub mod preview;
pub mod render;
pub mod ui;

mod devices;
mod disk;
mod template;
