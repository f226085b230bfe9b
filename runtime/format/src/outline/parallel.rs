//! Reads the entities of a large file on several threads.
//!
//! Where an entity starts cannot be known without reading all before it, so it is guessed from the
//! indentation. What a thread reads from a guess is used only if the reading before it stops at
//! just that byte. So a wrong guess costs time, and never changes the result.

use super::{Entry, Outline};
use crate::problem::Result;
use crate::syntax::{Bracket, Reader};

/// Below this many bytes a thread costs more than it saves.
const BYTES_PER_THREAD: usize = 256 << 10;

impl Outline {
    pub(super) fn entities(&mut self, reader: &mut Reader) -> Result<()> {
        let mut items = reader.open(Bracket::Curly)?;
        if !reader.more(&mut items)? {
            return Ok(());
        }
        let starts = guess_starts(reader.text(), reader.start());
        let end_of = |part: usize| starts.get(part).copied().unwrap_or(usize::MAX);
        std::thread::scope(|scope| {
            let read_from = |(index, &start): (usize, &usize)| {
                let (mut part, mut reader, mut items) = (
                    Self::empty(&self.file),
                    reader.moved_to(start),
                    items.clone(),
                );
                scope.spawn(move || {
                    (
                        part.entities_until(&mut reader, &mut items, end_of(index + 1)),
                        part,
                        reader,
                    )
                })
            };
            let helpers: Vec<_> = starts.iter().enumerate().map(read_from).collect();
            let mut closed = self.entities_until(reader, &mut items, end_of(0))?;
            for (index, helper) in helpers.into_iter().enumerate() {
                let (outcome, part, after) = helper
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                if closed {
                    break;
                } else if reader.start() == starts[index] {
                    (closed, *reader) = (outcome?, after);
                    self.append(part);
                } else {
                    closed = self.entities_until(reader, &mut items, end_of(index + 1))?;
                }
            }
            Ok(())
        })
    }

    fn append(&mut self, mut part: Self) {
        let shift = self.components.len() as u32;
        part.entries
            .iter_mut()
            .for_each(|entry| entry.shift_components(shift));
        self.entries.append(&mut part.entries);
        self.components.append(&mut part.components);
        self.warnings.append(&mut part.warnings);
    }
}

impl Entry {
    fn shift_components(&mut self, by: u32) {
        self.components = self.components.start + by..self.components.end + by;
        let overrides = self
            .instance
            .iter_mut()
            .flat_map(|instance| &mut instance.overrides);
        overrides.for_each(|change| change.shift_components(by));
    }
}

/// Evenly spread places where a line starts as that of the `first` entity does, up to its quote.
fn guess_starts(text: &str, first: usize) -> Vec<usize> {
    let length = text.len() - first;
    let threads = crate::threads_for(length / BYTES_PER_THREAD);
    let Some(newline) = text[..first].rfind('\n') else {
        return Vec::new();
    };
    let indent = &text.as_bytes()[newline..first];
    let guess = |part| {
        let from = first + length / threads * part;
        let found = memchr::memmem::find(&text.as_bytes()[from..], &[indent, b"\""].concat())?;
        Some(from + found + indent.len())
    };
    (1..threads).filter_map(guess).collect()
}
