//! Decoded pictures.

use std::fmt;
use std::io::Cursor;

use bevy_math::{UVec2, Vec2};
use image::{ImageFormat, ImageReader, Limits};
use segue_format::limits::IMAGE_SIDE;

/// A picture in sRGB with straight alpha: four bytes a pixel, row by row from the top left.
///
/// It is shared through an `Arc`, whose address a host can use to find its texture.
#[derive(PartialEq)]
pub struct Image {
    /// Its width and height.
    pub size: UVec2,
    /// Its pixels.
    pub rgba: Vec<u8>,
}

impl Image {
    /// Decodes a PNG file.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let mut limits = Limits::no_limits();
        (limits.max_image_width, limits.max_image_height) = (Some(IMAGE_SIDE), Some(IMAGE_SIDE));
        let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
        reader.limits(limits);
        let image = reader.decode().map_err(|error| match error {
            image::ImageError::Limits(_) => {
                format!("a side is longer than the limit of {IMAGE_SIDE} pixels")
            }
            other => format!("it is not a PNG that can be read ({other})"),
        })?;
        Ok(Self {
            size: UVec2::new(image.width(), image.height()),
            rgba: image.into_rgba8().into_raw(),
        })
    }

    /// The size, for drawing.
    pub fn extent(&self) -> Vec2 {
        self.size.as_vec2()
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Image({}×{})", self.size.x, self.size.y)
    }
}
