//! Strings, characters, numbers and booleans.

use std::borrow::Cow;
use std::str::FromStr;

use serde::de::DeserializeOwned;

use super::{Reader, Span};
use crate::problem::{Cause, Result};

impl<'a> Reader<'a> {
    /// Reads a string, borrowing it unless it has escapes.
    #[inline]
    pub fn string(&mut self) -> Result<Cow<'a, str>> {
        let first = self.peek();
        let start = self.at;
        if first == b'"'
            && let Some(length) = memchr::memchr2(b'"', b'\\', &self.text.as_bytes()[start + 1..])
            && self.byte(start + 1 + length) == b'"'
        {
            self.at = start + length + 2;
            return Ok(Cow::Borrowed(&self.text[start + 1..self.at - 1]));
        }
        if !self.at_string() {
            return Err(self.expected("text in double quotes"));
        }
        let text = self.literal_text()?;
        let parsed = ron::from_str(text).map(Cow::Owned);
        parsed.map_err(|error| Cause::BadString(error.code.to_string()).at(self.since(start)))
    }

    /// Whether a string, plain or raw, comes next.
    pub fn at_string(&mut self) -> bool {
        match self.peek() {
            b'r' => self.text[self.at + 1..]
                .trim_start_matches('#')
                .starts_with('"'),
            first => first == b'"',
        }
    }

    /// Reads `true` or `false`.
    #[inline]
    pub fn bool(&mut self) -> Result<bool> {
        if self.eat_name("true") {
            Ok(true)
        } else if self.eat_name("false") {
            Ok(false)
        } else {
            Err(self.expected("`true` or `false`"))
        }
    }

    /// Reads a character in single quotes.
    pub fn char(&mut self) -> Result<char> {
        self.by_ron(|| "a character in single quotes".to_owned())
    }

    /// Reads a number, with or without a fraction.
    #[inline]
    pub fn float<T: FromStr + DeserializeOwned + From<u16>>(&mut self) -> Result<T> {
        if let Some(small) = self.small_number() {
            return Ok(small.into());
        }
        self.number(|| "a number".to_owned())
    }

    /// Reads a whole number from `min` to `max`.
    #[inline]
    pub fn integer(&mut self, min: i128, max: i128) -> Result<i128> {
        let start = self.start();
        let number = self.number(|| "a whole number".to_owned())?;
        if !(min..=max).contains(&number) {
            self.at = start;
            return Err(self.expected(format_args!("a whole number from {min} to {max}")));
        }
        Ok(number)
    }

    #[inline]
    fn number<T: FromStr + DeserializeOwned>(&mut self, what: fn() -> String) -> Result<T> {
        let start = self.start();
        if let Some(Ok(number)) = self.plain_number().map(str::parse) {
            return Ok(number);
        }
        self.at = start;
        self.by_ron(what)
    }

    /// Takes a whole number of up to four digits that ends its item, as most numbers in a scene are.
    #[inline]
    fn small_number(&mut self) -> Option<u16> {
        let start = self.start();
        let mut number = 0;
        for length in 0..=4 {
            match self.byte(start + length) {
                digit @ b'0'..=b'9' if length < 4 => number = number * 10 + u16::from(digit - b'0'),
                b',' | b')' if length > 0 => {
                    self.at += length;
                    return Some(number);
                }
                _ => break,
            }
        }
        None
    }

    /// Takes a number made of digits, a sign and a point alone.
    #[inline]
    pub(super) fn plain_number(&mut self) -> Option<&'a str> {
        let start = self.at;
        let digits_from = |mut at| {
            while self.byte(at).is_ascii_digit() {
                at += 1;
            }
            at
        };
        let first = if self.byte(start) == b'-' {
            start + 1
        } else {
            start
        };
        let mut end = digits_from(first);
        if end > first && self.byte(end) == b'.' {
            end = digits_from(end + 1);
        }
        (end > first && !continues_number(self.byte(end))).then(|| {
            self.at = end;
            &self.text[start..end]
        })
    }

    #[cold]
    fn by_ron<T: DeserializeOwned>(&mut self, what: fn() -> String) -> Result<T> {
        let mut ahead = self.clone();
        let parsed = ahead
            .literal_text()
            .ok()
            .and_then(|text| ron::from_str(text).ok());
        let value = parsed.ok_or_else(|| self.expected(what()))?;
        *self = ahead;
        Ok(value)
    }

    /// Takes the next literal's text without looking at what it means.
    pub(super) fn literal_text(&mut self) -> Result<&'a str> {
        let start = self.start();
        let rest = &self.text[start..];
        let unprefixed = rest.trim_prefix('b');
        let raw = unprefixed
            .strip_prefix('r')
            .map(|body| (body, body.trim_start_matches('#')));
        let after = match (raw, unprefixed.as_bytes().first()) {
            (Some((fenced, body)), _) if body.starts_with('"') => {
                let close = format!("\"{}", &fenced[..fenced.len() - body.len()]);
                body[1..].split_once(&close).map(|(_, after)| after)
            }
            (_, Some(&quote @ (b'"' | b'\''))) => after_closing(quote, &unprefixed[1..]),
            _ => Some(rest.trim_start_matches(|c: char| c.is_ascii() && continues_number(c as u8))),
        };
        let first = Span::new(start, rest.chars().next().map_or(0, char::len_utf8) + start);
        let after = after.ok_or_else(|| Cause::Unclosed("quote").at(first))?;
        if after.len() == rest.len() {
            return Err(Cause::BadLiteral(self.text[first.range()].to_owned()).at(first));
        }
        self.at = self.text.len() - after.len();
        Ok(&self.text[start..self.at])
    }
}

/// Whether `byte` can be part of a number or of a range of numbers.
#[inline]
fn continues_number(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'+' | b'-' | b'=')
}

/// What follows the first `quote` in `text` that is not escaped.
fn after_closing(quote: u8, text: &str) -> Option<&str> {
    let mut at = 0;
    loop {
        at += memchr::memchr2(quote, b'\\', text.as_bytes().get(at..)?)?;
        if text.as_bytes()[at] == quote {
            return Some(&text[at + 1..]);
        }
        at += 2;
    }
}
