//! Reads RON and gives spans.
//!
//! [`Reader`] is a cursor that its caller steers, so a value can be written straight to where it
//! is going. It knows RON's structure and its plain literals. The rare ones (escapes, raw strings,
//! hexadecimal, suffixes) go to `ron`, so the two cannot disagree about them.

mod group;
mod literal;
mod reader;
mod record;
mod token;

use std::ops::Range;

pub use group::{Group, Item};
pub use reader::{Bracket, Items, Reader};
pub use token::Token;

/// A range of bytes in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`. [`FILE_BYTES`](crate::limits::FILE_BYTES) keeps both
    /// within 32 bits.
    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    /// The first byte.
    pub fn start(self) -> usize {
        self.start as usize
    }

    /// The byte after the last.
    pub fn end(self) -> usize {
        self.end as usize
    }

    /// The span as an index into its text.
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }
}

/// A value and where it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Spanned<T> {
    /// What was read.
    pub value: T,
    /// Where it stands.
    pub span: Span,
}
