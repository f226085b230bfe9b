//! Reading a value whose type is not known, and stepping over one.

use std::borrow::Cow;

use super::{Bracket, Items, Reader};
use crate::problem::{Cause, Result};

/// The start of a value.
#[derive(Debug)]
pub enum Token<'a> {
    /// A string.
    Text(Cow<'a, str>),
    /// The text of any other literal: a number, a character, bytes or a range.
    Literal(&'a str),
    /// A name alone, such as `Player`, `None` or `true`.
    Name(&'a str),
    /// An open bracket, and the name before it.
    Open(Option<&'a str>, Items),
}

/// The bytes at which [`Reader::skim`] has to stop and look.
static LANDMARKS: [bool; 256] = {
    let mut table = [false; 256];
    let (marks, mut index) = (b"()\"'/#", 0);
    while index < marks.len() {
        table[marks[index] as usize] = true;
        index += 1;
    }
    table
};

impl<'a> Reader<'a> {
    /// Reads the start of the next value.
    pub fn token(&mut self) -> Result<Token<'a>> {
        let bracket = match self.peek() {
            b'(' => Bracket::Round,
            b'[' => Bracket::Square,
            b'{' => Bracket::Curly,
            _ => return self.unbracketed(),
        };
        Ok(Token::Open(None, self.open(bracket)?))
    }

    fn unbracketed(&mut self) -> Result<Token<'a>> {
        if self.at_string() {
            return self.string().map(Token::Text);
        }
        if let Some(number) = self.plain_number() {
            return Ok(Token::Literal(number));
        }
        let start = self.at;
        match self.name() {
            Some("inf" | "inff32" | "inff64" | "NaN" | "NaNf32" | "NaNf64") => self.at = start,
            Some(name) if self.clone().peek() == b'(' => {
                return Ok(Token::Open(Some(name), self.open(Bracket::Round)?));
            }
            Some(name) => return Ok(Token::Name(name)),
            None if matches!(self.peek(), b'0'..=b'9' | b'+' | b'-' | b'.' | b'\'' | b'b') => {}
            None => return Err(self.expected("a value")),
        }
        let text = self.literal_text()?;
        match ron::from_str::<serde::de::IgnoredAny>(text) {
            Ok(_) => Ok(Token::Literal(text)),
            Err(_) => Err(Cause::BadLiteral(format!("{text:.40}")).at(self.since(start))),
        }
    }

    /// Steps over one value, checking all of it.
    pub fn skip(&mut self) -> Result<()> {
        let Token::Open(_, mut items) = self.token()? else {
            return Ok(());
        };
        let fields = items.bracket == Bracket::Round && self.at_field();
        while self.more(&mut items)? {
            if fields {
                self.field()?;
            } else if items.bracket == Bracket::Curly {
                self.skip()?;
                self.expect(b':')?;
            }
            self.skip()?;
        }
        Ok(())
    }

    /// Steps over `(…)` by matching brackets alone. It is several times as fast as
    /// [`skip`](Self::skip), for text that will be read properly later.
    pub fn skim(&mut self) -> Result<()> {
        let bytes = self.text.as_bytes();
        let mut depth = 0_usize;
        self.expect(b'(')?;
        loop {
            let ahead = bytes[self.at..]
                .iter()
                .position(|&byte| LANDMARKS[usize::from(byte)]);
            self.at = ahead.map_or(bytes.len(), |ahead| self.at + ahead);
            match self.byte(self.at) {
                b'(' => depth += 1,
                b')' if depth == 0 => return self.expect(b')'),
                b')' => depth -= 1,
                b'/' if self.skip_rare_trivia() => continue,
                b'"' | b'\'' | b'#' => {
                    self.skim_quoted()?;
                    continue;
                }
                _ => return Err(self.expected("`)`")),
            }
            self.at += 1;
        }
    }

    /// Steps over the quoted literal, or the `#` of the raw name, at the cursor.
    fn skim_quoted(&mut self) -> Result<()> {
        let mark = self.at;
        let raw = self.byte(mark - 1) == b'r';
        if raw {
            self.at -= 1;
        }
        if self.at_string() || self.byte(mark) == b'\'' {
            self.at = if self.byte(mark) == b'\'' {
                mark
            } else {
                self.at
            };
            return self.literal_text().map(drop);
        }
        self.at = mark + 1;
        Ok(())
    }
}
