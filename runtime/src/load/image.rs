//! Decoded pictures.

use std::fmt;
use std::io::{self, BufRead, Cursor, Seek};

use bevy_math::{UVec2, Vec2};
use bytes::Bytes;
use image::{ImageError, ImageFormat, ImageReader, ImageResult, Limits};
use segue_format::limits::IMAGE_SIDE;
use segue_format::{Cause, FileName, ImagePath};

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
    /// Decodes what was read for the PNG file at `path`.
    pub(crate) fn decode(path: &ImagePath, read: io::Result<Bytes>) -> Result<Self, Cause> {
        let image = open(path, read.map(Cursor::new), ImageReader::decode)?.into_rgba8();
        Ok(Self {
            size: UVec2::new(image.width(), image.height()),
            rgba: image.into_raw(),
        })
    }

    /// Says why the file at `path` would not load, as far as its header tells.
    pub fn probe(path: &ImagePath, file: io::Result<impl BufRead + Seek>) -> Result<(), Cause> {
        open(path, file, ImageReader::into_dimensions).map(drop)
    }

    /// The size, for drawing.
    pub fn extent(&self) -> Vec2 {
        self.size.as_vec2()
    }
}

fn open<R: BufRead + Seek, T>(
    path: &ImagePath,
    file: io::Result<R>,
    read: impl FnOnce(ImageReader<R>) -> ImageResult<T>,
) -> Result<T, Cause> {
    let file = file.map_err(|error| unreadable(path, &error))?;
    let unusable = |reason| unusable(path, reason);
    let mut limits = Limits::no_limits();
    (limits.max_image_width, limits.max_image_height) = (Some(IMAGE_SIDE), Some(IMAGE_SIDE));
    let mut reader = ImageReader::with_format(file, ImageFormat::Png);
    reader.limits(limits);
    read(reader).map_err(|error| match error {
        ImageError::Limits(_) => unusable(format!(
            "a side is longer than the limit of {IMAGE_SIDE} pixels"
        )),
        other => unusable(format!("it is not a PNG that can be read ({other})")),
    })
}

pub(super) fn unreadable(path: &ImagePath, error: &io::Error) -> Cause {
    match error.kind() {
        io::ErrorKind::NotFound => Cause::unknown_file(&FileName::Image(path.clone()), []),
        _ => unusable(path, error.to_string()),
    }
}

fn unusable(path: &ImagePath, reason: String) -> Cause {
    Cause::Invalid(format!("the image \"{path}\" cannot be used: {reason}"))
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Image({}×{})", self.size.x, self.size.y)
    }
}
