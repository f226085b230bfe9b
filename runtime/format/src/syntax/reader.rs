//! The cursor: white space, comments, names and brackets.

use super::{Span, Spanned};
use crate::limits;
use crate::problem::{Cause, Error, Result};

/// A cursor over RON text.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    depth: usize,
}

/// The three kinds of bracket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    /// `(…)`: a tuple or a struct.
    Round,
    /// `[…]`: a list.
    Square,
    /// `{…}`: a map.
    Curly,
}

impl Bracket {
    #[inline]
    fn bytes(self) -> (u8, u8) {
        match self {
            Self::Round => (b'(', b')'),
            Self::Square => (b'[', b']'),
            Self::Curly => (b'{', b'}'),
        }
    }
}

/// An open bracket, whose items [`Reader::more`] steps through.
#[derive(Clone, Debug)]
pub struct Items {
    /// The bracket that was opened.
    pub bracket: Bracket,
    started: bool,
}

/// Which bytes may continue an ASCII name.
static NAME_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
        byte += 1;
    }
    table
};

impl<'a> Reader<'a> {
    /// A reader of `text` from the byte `at`.
    #[inline]
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at, depth: 0 }
    }

    /// A reader of a whole file, placed after its byte-order mark and its `#![…]` lines.
    pub fn of_file(text: &'a str) -> Result<Self> {
        let body = text.trim_start_matches('\u{feff}');
        let mut reader = Self::new(text, text.len() - body.len());
        while reader.eat(b'#') {
            reader.expect(b'!')?;
            reader.skip()?;
        }
        Ok(reader)
    }

    /// This reader moved to the byte `at`, inside as many brackets as it is now.
    pub(crate) fn moved_to(&self, at: usize) -> Self {
        Self { at, ..*self }
    }

    /// Checks that nothing but comments and white space is left.
    pub fn finish(&mut self) -> Result<()> {
        match self.start() == self.text.len() {
            true => Ok(()),
            false => Err(self.expected("the end of the text")),
        }
    }

    /// The text being read, all of it.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Where the next token starts.
    #[inline]
    pub fn start(&mut self) -> usize {
        self.peek();
        self.at
    }

    /// From `start` to the end of what has been read.
    #[inline]
    pub fn since(&self, start: usize) -> Span {
        Span::new(start, self.at)
    }

    /// Reads something and notes where it stood.
    #[inline]
    pub fn spanned<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Spanned<T>> {
        let start = self.start();
        let value = read(self)?;
        let span = self.since(start);
        Ok(Spanned { value, span })
    }

    #[inline]
    pub(super) fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    /// The first byte of the next token, or zero at the end.
    #[inline]
    pub fn peek(&mut self) -> u8 {
        loop {
            match self.byte(self.at) {
                b' ' | b'\t'..=b'\r' => self.at += 1,
                byte @ (b'/' | 0x80..) => {
                    if !self.skip_rare_trivia() {
                        return byte;
                    }
                }
                byte => return byte,
            }
        }
    }

    /// Steps over one comment or Unicode space. An unclosed comment is left for
    /// [`expected`](Self::expected) to report.
    #[cold]
    pub(super) fn skip_rare_trivia(&mut self) -> bool {
        const SPACES: [char; 5] = ['\u{85}', '\u{200e}', '\u{200f}', '\u{2028}', '\u{2029}'];
        let rest = &self.text[self.at..];
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("/*") {
            block_comment_length(rest.as_bytes()).unwrap_or(0)
        } else {
            rest.len() - rest.trim_start_matches(SPACES).len()
        };
        self.at += length;
        length > 0
    }

    /// Takes this punctuation if it comes next.
    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        if self.peek() == byte {
            self.at += 1;
            return true;
        }
        false
    }

    /// Takes this punctuation, which must come next.
    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        match self.eat(byte) {
            true => Ok(()),
            false => Err(self.expected(format_args!("`{}`", byte as char))),
        }
    }

    /// Takes a name, such as `Sprite` or `true`, if one comes next.
    #[inline]
    pub fn name(&mut self) -> Option<&'a str> {
        if self.peek().is_ascii_digit() {
            return None;
        }
        let start = self.at;
        let mut end = start;
        while NAME_BYTES[usize::from(self.byte(end))] {
            end += 1;
        }
        if matches!(self.byte(end), b'#' | b'"' | b'\'' | 0x80..) {
            return self.rare_name();
        }
        self.at = end;
        (end > start).then(|| &self.text[start..end])
    }

    /// A raw or non-ASCII name, or none if this is a literal with a prefix, such as `r"…"`.
    #[cold]
    fn rare_name(&mut self) -> Option<&'a str> {
        let rest = &self.text[self.at..];
        let raw = rest.strip_prefix("r#");
        let body = raw.unwrap_or(rest);
        let continues = |c| {
            unicode_ident::is_xid_continue(c) || (raw.is_some() && matches!(c, '.' | '+' | '-'))
        };
        let after = body.trim_start_matches(continues);
        let name = &body[..body.len() - after.len()];
        let first = name.chars().next()?;
        let starts = raw.is_some() || first == '_' || unicode_ident::is_xid_start(first);
        let prefix = matches!(name, "r" | "b" | "br") && after.starts_with(['#', '"', '\'']);
        (starts && !prefix).then(|| {
            self.at = self.text.len() - after.len();
            name
        })
    }

    /// Takes `word` if it is the next name.
    #[inline]
    pub fn eat_name(&mut self, word: &str) -> bool {
        let start = self.start();
        let found = self.byte(start) == word.as_bytes()[0] && self.name() == Some(word);
        if !found {
            self.at = start;
        }
        found
    }

    /// Takes a field's name and its colon, which must come next.
    #[inline]
    pub fn field(&mut self) -> Result<Spanned<&'a str>> {
        let start = self.start();
        if let Some(value) = self.name() {
            let span = self.since(start);
            self.expect(b':')?;
            return Ok(Spanned { value, span });
        }
        Err(self.expected("a field's name"))
    }

    /// Whether a name and a colon come next.
    pub fn at_field(&self) -> bool {
        let mut ahead = self.clone();
        ahead.name().is_some() && ahead.eat(b':')
    }

    /// Opens this bracket, which must come next.
    #[inline]
    pub fn open(&mut self, bracket: Bracket) -> Result<Items> {
        self.expect(bracket.bytes().0)?;
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(Cause::TooDeep.at(self.since(self.at - 1)));
        }
        let started = false;
        Ok(Items { bracket, started })
    }

    /// Moves to the next item, or closes the bracket and returns false.
    #[inline]
    pub fn more(&mut self, items: &mut Items) -> Result<bool> {
        let close = items.bracket.bytes().1;
        let separated = !std::mem::replace(&mut items.started, true) || self.eat(b',');
        if self.eat(close) {
            self.depth -= 1;
            Ok(false)
        } else if separated {
            Ok(true)
        } else {
            Err(self.expected(format_args!("`,` or `{}`", close as char)))
        }
    }

    /// Reads all the remaining items of a bracket.
    pub fn collect<T>(
        &mut self,
        mut items: Items,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut all = Vec::new();
        while self.more(&mut items)? {
            all.push(read(self)?);
        }
        Ok(all)
    }

    /// Reads `(value)`.
    pub fn parenthesized<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.open(Bracket::Round)?;
        let value = read(self)?;
        self.eat(b',');
        self.expect(b')')?;
        self.depth -= 1;
        Ok(value)
    }

    /// Reads `None`, `Some(value)` or the bare value.
    #[inline]
    pub fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.eat_name("None") {
            Ok(None)
        } else if self.eat_name("Some") {
            self.parenthesized(read).map(Some)
        } else {
            read(self).map(Some)
        }
    }

    /// The error for finding the next token where `what` should be.
    #[cold]
    pub fn expected(&self, what: impl ToString) -> Error {
        let mut ahead = self.clone();
        let start = ahead.start();
        let rest = &self.text[start..];
        if rest.starts_with("/*") {
            return Cause::Unclosed("comment").at(Span::new(start, start + 2));
        }
        if ["<<<<<<<", "=======", ">>>>>>>"]
            .iter()
            .any(|marker| rest.starts_with(marker))
        {
            return Cause::ConflictMarker.at(Span::new(start, start + 7));
        }
        if ahead.name().is_none() && ahead.literal_text().is_err() {
            ahead.at = start + rest.chars().next().map_or(0, char::len_utf8);
        }
        let found = match self.text[start..ahead.at].lines().next() {
            Some(token)
                if token.starts_with(|c: char| {
                    c.is_control() || c.is_whitespace() || c == '\u{200b}' || c == '\u{feff}'
                }) =>
            {
                format!("the invisible character {}", token.escape_unicode())
            }
            Some(token) => format!("`{token:.40}`"),
            None if self.text.contains('\r') && !self.text.contains('\n') => {
                return Cause::LoneReturns.at(ahead.since(start));
            }
            None => "the end of the text".to_owned(),
        };
        let what = what.to_string();
        Cause::Expected { what, found }.at(ahead.since(start))
    }
}

/// The length of the comment that `text` starts with. Block comments nest.
fn block_comment_length(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0);
    loop {
        match text.get(at..at + 2)? {
            b"/*" => (at, depth) = (at + 2, depth + 1),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
}
