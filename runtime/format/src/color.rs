//! Colours as files write them.

use std::fmt;
use std::str::FromStr;

use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Serialize};

use crate::problem::{Cause, Result};
use crate::syntax::Reader;

/// An sRGB colour with straight alpha, written `"#rrggbb"` or `"#rrggbbaa"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Reflect)]
#[serde(try_from = "String", into = "String")]
#[reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// `"#ffffff"`, the default: as a tint it changes nothing.
    pub const WHITE: Self = Self([255; 4]);
    /// `"#000000"`.
    pub const BLACK: Self = Self([0, 0, 0, 255]);
    /// `"#00000000"`.
    pub const CLEAR: Self = Self([0; 4]);

    /// Reads a colour in quotes.
    #[inline]
    pub fn read(reader: &mut Reader) -> Result<Self> {
        let text = reader.spanned(Reader::string)?;
        text.value
            .parse()
            .map_err(|cause: Cause| cause.at(text.span))
    }

    /// This colour with its alpha multiplied by `opacity`.
    pub fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * opacity).round() as u8])
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl FromStr for Color {
    type Err = Cause;

    fn from_str(text: &str) -> Result<Self, Cause> {
        let digits = text
            .strip_prefix('#')
            .filter(|digits| !digits.starts_with('+'));
        match digits.map(|digits| (digits.len(), u32::from_str_radix(digits, 16))) {
            Some((6, Ok(rgb))) => Ok(Self((rgb << 8 | 0xff).to_be_bytes())),
            Some((8, Ok(rgba))) => Ok(Self(rgba.to_be_bytes())),
            _ => Err(Cause::BadColor(text.to_owned())),
        }
    }
}

impl TryFrom<String> for Color {
    type Error = Cause;

    fn try_from(text: String) -> Result<Self, Cause> {
        text.parse()
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match u32::from_be_bytes(self.0) {
            rgba if self.0[3] == 0xff => write!(f, "#{:06x}", rgba >> 8),
            rgba => write!(f, "#{rgba:08x}"),
        }
    }
}
