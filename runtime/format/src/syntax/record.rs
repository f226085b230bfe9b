//! Reading structs and enums whose members are known. The outline, the checks and the runtime's
//! decoder all go through here, so they accept the same text and give the same errors.

use super::{Bracket, Reader};
use crate::problem::{Cause, Error, Noun, Result};

impl Reader<'_> {
    /// Reads `(name: value, …)`, calling `read` with the index in `names` of each field. A name
    /// alone, with no parentheses, has every field left out.
    ///
    /// A field that is not in `names` is stepped over and added to `unknown`.
    #[inline]
    pub fn fields<'n>(
        &mut self,
        owner: &str,
        names: impl Iterator<Item = &'n str> + Clone,
        unknown: &mut Vec<Error>,
        mut read: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        let after_name = self.at;
        if self.peek() != b'(' {
            self.at = after_name;
            return Ok(());
        }
        let mut seen = 0_u128;
        let mut items = self.open(Bracket::Round)?;
        while self.more(&mut items)? {
            let field = self.field()?;
            let Some(index) = names.clone().position(|name| name == field.value) else {
                let cause = Cause::unknown_member(owner, Noun::Field, field.value, names.clone());
                unknown.push(cause.at(field.span));
                self.skip()?;
                continue;
            };
            let bit = 1_u128.unbounded_shl(index as u32);
            if seen & bit != 0 {
                return Err(Cause::repeated(Noun::Field, field.value).at(field.span));
            }
            seen |= bit;
            read(self, index)?;
        }
        Ok(())
    }

    /// Reads `(a, b, …)` with `count` values, calling `read` with the index of each. Unless
    /// `exact`, the last ones may be left out, and so may the parentheses.
    #[inline]
    pub fn positions(
        &mut self,
        count: usize,
        exact: bool,
        mut read: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        let start = self.start();
        if self.peek() != b'(' {
            return match exact {
                true => Err(self.expected(format_args!("{} in parentheses", values(count)))),
                false => Ok(()),
            };
        }
        let mut items = self.open(Bracket::Round)?;
        let mut found = 0;
        while self.more(&mut items)? {
            match found < count {
                true => read(self, found)?,
                false => self.skip()?,
            }
            found += 1;
        }
        if found > count || (exact && found < count) {
            let (what, found) = (values(count), found.to_string());
            return Err(Cause::Expected { what, found }.at(self.since(start)));
        }
        Ok(())
    }

    /// Takes the `name` that a struct may have before its parentheses, and says if it was there.
    #[inline]
    pub fn struct_name(&mut self, name: &str) -> Result<bool> {
        if self.peek() == b'(' {
            Ok(false)
        } else if !name.is_empty() && self.eat_name(name) {
            Ok(true)
        } else {
            Err(self.expected("`(`"))
        }
    }

    /// Takes the name of a variant of the enum `owner`, and returns its index in `names`.
    #[inline]
    pub fn variant<'n>(
        &mut self,
        owner: &str,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> Result<usize> {
        let start = self.start();
        let Some(found) = self.name() else {
            let example = names.clone().next().unwrap_or_default();
            return Err(self.expected(format_args!("a variant of {owner}, such as `{example}`")));
        };
        let unknown = || Cause::unknown_member(owner, Noun::Variant, found, names.clone());
        let index = names.clone().position(|name| name == found);
        index.ok_or_else(|| unknown().at(self.since(start)))
    }
}

fn values(count: usize) -> String {
    format!("{count} value{}", if count == 1 { "" } else { "s" })
}
