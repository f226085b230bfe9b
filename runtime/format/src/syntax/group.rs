//! Where the items of one bracket stand, for editing them in place.

use super::{Bracket, Reader, Span, Token};
use crate::problem::Result;

/// The layout of a list, a map, a tuple or a struct. Its items' insides are not described.
#[derive(Debug)]
pub struct Group {
    /// Its kind of bracket.
    pub bracket: Bracket,
    /// What lies between the brackets.
    pub inside: Span,
    /// Its items, in order.
    pub items: Vec<Item>,
}

/// One item of a [`Group`].
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// Its field name or map key.
    pub key: Option<Span>,
    /// Its value.
    pub value: Span,
    /// The comma after it.
    pub comma: Option<usize>,
}

impl Item {
    /// Where it starts, key included.
    pub fn start(&self) -> usize {
        self.key.unwrap_or(self.value).start()
    }

    /// Where it ends, comma included.
    pub fn end(&self) -> usize {
        self.comma.map_or(self.value.end(), |comma| comma + 1)
    }
}

impl Group {
    /// Lays out the next value, if it has brackets.
    pub fn read(reader: &mut Reader) -> Result<Option<Self>> {
        let Token::Open(_, mut open) = reader.token()? else {
            return Ok(None);
        };
        let start = reader.at;
        let fields = open.bracket == Bracket::Round && reader.at_field();
        let mut items = Vec::new();
        while reader.more(&mut open)? {
            let key = if fields {
                Some(reader.field()?.span)
            } else if open.bracket == Bracket::Curly {
                let key = reader.spanned(Reader::skip)?;
                reader.expect(b':')?;
                Some(key.span)
            } else {
                None
            };
            let value = reader.spanned(Reader::skip)?.span;
            let comma = (reader.peek() == b',').then_some(reader.at);
            items.push(Item { key, value, comma });
        }
        Ok(Some(Self {
            bracket: open.bracket,
            inside: Span::new(start, reader.at - 1),
            items,
        }))
    }

    /// The item whose key is written as `key`.
    pub fn get(&self, text: &str, key: &str) -> Option<&Item> {
        let named = |item: &&Item| item.key.is_some_and(|span| &text[span.range()] == key);
        self.items.iter().find(named)
    }
}
