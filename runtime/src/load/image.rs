//! Decoded pictures.

use std::fmt;
use std::io::{BufRead, Cursor, Seek};

use bevy_math::{UVec2, Vec2};
use image::{ImageError, ImageFormat, ImageReader, ImageResult, Limits};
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
    pub(super) fn decode(png: &[u8]) -> Result<Self, String> {
        let image = open(Cursor::new(png), ImageReader::decode)?.into_rgba8();
        Ok(Self {
            size: UVec2::new(image.width(), image.height()),
            rgba: image.into_raw(),
        })
    }

    /// The size that a PNG file's header states.
    pub(super) fn measure(png: impl BufRead + Seek) -> Result<UVec2, String> {
        open(png, ImageReader::into_dimensions).map(UVec2::from)
    }

    /// The size, for drawing.
    pub fn extent(&self) -> Vec2 {
        self.size.as_vec2()
    }
}

fn open<R: BufRead + Seek, T>(
    png: R,
    read: impl FnOnce(ImageReader<R>) -> ImageResult<T>,
) -> Result<T, String> {
    let mut limits = Limits::no_limits();
    (limits.max_image_width, limits.max_image_height) = (Some(IMAGE_SIDE), Some(IMAGE_SIDE));
    let mut reader = ImageReader::with_format(png, ImageFormat::Png);
    reader.limits(limits);
    read(reader).map_err(|error| match error {
        ImageError::Limits(_) => format!("a side is longer than the limit of {IMAGE_SIDE} pixels"),
        other => format!("it is not a PNG that can be read ({other})"),
    })
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Image({}×{})", self.size.x, self.size.y)
    }
}
