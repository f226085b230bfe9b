//! Errors that carry their place.
//!
//! Reading gives an [`Error`], which is a [`Cause`] at a span. Joined with its file it becomes a
//! [`Problem`], which has a line and a column and can be shown to a person.

mod cause;

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use bytestring::ByteString;

pub use cause::{Cause, Noun};
pub(crate) use cause::{nearest, suggestible};

use crate::syntax::Span;
use crate::text::TextFile;

/// The result of reading a text.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A [`Cause`] at a span of some text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.cause())]
pub struct Error(Box<(Cause, Span)>);

impl Error {
    /// What is wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.0
    }

    /// Where.
    pub fn span(&self) -> Span {
        self.0.1
    }
}

/// Whether a problem must be mended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The project does not work as it is written.
    Error,
    /// It works, but probably not as was meant.
    Warning,
}

/// Something wrong at a place in a file.
///
/// `{}` writes it on one line. [`report`](Self::report) quotes the source too.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// What is wrong.
    pub cause: Box<Cause>,
    /// The file, relative to the project.
    pub file: smol_str::SmolStr,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1, in characters.
    pub column: u32,
    /// The bytes at fault.
    pub span: Span,
    line_start: u32,
    text: ByteString,
}

impl Problem {
    /// A problem with a file as a whole.
    pub fn of_file(file: &str, cause: Cause) -> Self {
        TextFile::new(file, "").locate(cause.at(Span::default()))
    }

    /// The problem as a compiler would print it, with the line quoted and the place marked.
    pub fn report(&self, color: bool) -> String {
        /// How many bytes of a very long line are quoted on each side of the place.
        const CONTEXT: usize = 160;
        let near = self
            .text
            .floor_char_boundary(self.span.start().saturating_sub(CONTEXT));
        let line_start = near.max(self.line_start as usize);
        let end = self
            .text
            .floor_char_boundary(self.span.start() + CONTEXT)
            .max(line_start);
        let source = self.text[line_start..end]
            .lines()
            .next()
            .unwrap_or_default();
        let marked = |at: usize| at.saturating_sub(line_start).min(source.len());
        let mark = AnnotationKind::Primary
            .span(marked(self.span.start())..marked(self.span.end()))
            .label(self.cause.help());
        // The snippet would count the column from where it was cut.
        let is_whole = line_start == self.line_start as usize;
        let snippet = Snippet::source(source)
            .line_start(self.line as usize)
            .path(is_whole.then_some(self.file.as_str()))
            .annotation(mark);
        let origin = Origin::path(self.file.as_str())
            .line(self.line as usize)
            .char_column(self.column as usize);
        let level = match self.cause.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let renderer = if color {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[level
            .primary_title(self.cause.to_string())
            .elements((!is_whole).then_some(origin))
            .element(snippet)])
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            file, line, column, ..
        } = self;
        write!(f, "{file}:{line}:{column}: {}", self.cause.message())
    }
}

impl std::error::Error for Problem {}

impl TextFile {
    /// Gives an error in this file its line and column.
    pub fn locate(&self, error: Error) -> Problem {
        self.locate_all(vec![error]).remove(0)
    }

    /// Locates many errors in one pass over the text, and returns them in the file's order.
    pub fn locate_all(&self, mut errors: Vec<Error>) -> Vec<Problem> {
        errors.sort_by_key(Error::span);
        let mut seen = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        let (mut line, mut column, mut line_start) = (1, 1, seen);
        let locate = |error: Error| {
            let (cause, span) = *error.0;
            let start = span.start().max(seen);
            for newline in memchr::memchr_iter(b'\n', self.text[seen..start].as_bytes()) {
                (line, column, line_start) = (line + 1, 1, seen + newline + 1);
            }
            column += self.text[seen.max(line_start)..start].chars().count() as u32;
            seen = start;
            Problem {
                cause: Box::new(cause),
                file: self.path.clone(),
                line,
                column,
                span,
                line_start: line_start as u32,
                text: self.text.clone(),
            }
        };
        errors.into_iter().map(locate).collect()
    }
}
