//! From text to a [`Value`].

use std::str::FromStr;

use smol_str::SmolStr;

use super::Value;
use crate::problem::{Error, Result};
use crate::syntax::{Bracket, Items, Reader, Token};

impl Value {
    /// Reads the next value.
    pub fn read(reader: &mut Reader) -> Result<Self> {
        Ok(match reader.token()? {
            Token::Text(text) => Self::Text(text.into_owned()),
            Token::Literal(text) => literal(text),
            Token::Name("true") => Self::Bool(true),
            Token::Name("false") => Self::Bool(false),
            Token::Name(name) => Self::Name(name.into()),
            Token::Open(name, items) => group(reader, name.map(SmolStr::new), items)?,
        })
    }
}

fn group(reader: &mut Reader, name: Option<SmolStr>, items: Items) -> Result<Value> {
    Ok(match items.bracket {
        Bracket::Square => Value::List(reader.collect(items, Value::read)?),
        Bracket::Curly => Value::Map(reader.collect(items, |reader| {
            let key = Value::read(reader)?;
            reader.expect(b':')?;
            Ok((key, Value::read(reader)?))
        })?),
        Bracket::Round if reader.peek() == b')' || reader.at_field() => {
            let field =
                |reader: &mut Reader| Ok((reader.field()?.value.into(), Value::read(reader)?));
            Value::Struct(name, reader.collect(items, field)?)
        }
        Bracket::Round => Value::Tuple(name, reader.collect(items, Value::read)?),
    })
}

fn literal(text: &str) -> Value {
    let reader = || Reader::new(text, 0);
    let finite = |number: &f64| number.is_finite();
    if let Ok(number) = text.parse() {
        Value::Int(number)
    } else if let Some(number) = text.parse().ok().filter(finite) {
        Value::Float(number)
    } else if let Ok(character) = reader().char() {
        Value::Char(character)
    } else if let Ok(number) = reader().integer(i128::MIN, i128::MAX) {
        Value::Int(number)
    } else if let Some(number) = reader().float().ok().filter(finite) {
        Value::Float(number)
    } else {
        Value::Verbatim(text.to_owned())
    }
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut reader = Reader::of_file(text)?;
        let value = Self::read(&mut reader)?;
        reader.finish()?;
        Ok(value)
    }
}
