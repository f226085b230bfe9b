//! The kinds of asset, and what makes a file fit to be one.

use std::io::{self, BufRead, Cursor, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use bevy_math::{UVec2, Vec2};
use bytes::Bytes;
use segue_format::{Cause, FileName};

use super::Image;
use super::cache::Weighed;
use crate::source::Hold;

/// A loaded file of the assets folder. Cloning it copies no contents.
#[derive(Clone, Debug)]
pub enum Asset {
    /// A decoded picture.
    Image(Arc<Image>),
    /// A sound, a font or data, as it is in its file. A sound is decoded as it plays.
    Bytes(Bytes),
    /// One that the host's engine has loaded in its own way.
    Engine {
        /// The engine's handle to it.
        hold: Hold,
        /// Its size, if it is an image.
        size: Option<UVec2>,
        /// About how many bytes it takes.
        weight: u64,
    },
}

impl Asset {
    /// Says why a file would not load, as far as its header tells.
    pub fn probe(
        file: &FileName,
        opened: io::Result<impl BufRead + Seek + Send + Sync + 'static>,
    ) -> Result<(), Cause> {
        examine(file, opened.map_err(|error| unreadable(file, &error))?).map(drop)
    }

    pub(super) fn decode(file: &FileName, bytes: Bytes) -> Result<Self, Cause> {
        if let FileName::Image(_) = file {
            let image = Image::decode(&bytes).map_err(|reason| unusable(file, reason))?;
            return Ok(Self::Image(Arc::new(image)));
        }
        examine(file, Cursor::new(bytes.clone())).map(|_| Self::Bytes(bytes))
    }

    /// Has an engine load a file once it is found fit: one may take a sound on trust, and panic
    /// when it comes to play it.
    pub(super) async fn of_engine(
        file: &FileName,
        bytes: Bytes,
        loading: impl Future<Output = io::Result<Hold>>,
    ) -> Result<Self, Cause> {
        let length = bytes.len() as u64;
        let size = examine(file, Cursor::new(bytes))?;
        Ok(Self::Engine {
            hold: loading.await.map_err(|error| unreadable(file, &error))?,
            weight: size.map_or(length, |size| 4 * u64::from(size.element_product())),
            size,
        })
    }

    /// The picture, if it is one that the runtime has decoded.
    pub fn image(&self) -> Option<&Arc<Image>> {
        match self {
            Self::Image(image) => Some(image),
            _ => None,
        }
    }

    /// The file's contents, if they have been kept as they are.
    pub fn bytes(&self) -> Option<&Bytes> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Its width and height, if it is an image.
    pub fn extent(&self) -> Option<Vec2> {
        match self {
            Self::Engine { size, .. } => Some(size.as_ref()?.as_vec2()),
            _ => Some(self.image()?.extent()),
        }
    }
}

impl Weighed for Asset {
    fn weight(&self) -> u64 {
        match self {
            Self::Image(image) => image.rgba.len() as u64,
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Engine { weight, .. } => *weight,
        }
    }
}

/// Reads a file's header. An image's tells its size.
fn examine(
    file: &FileName,
    mut contents: impl BufRead + Seek + Send + Sync + 'static,
) -> Result<Option<UVec2>, Cause> {
    let examined = match file {
        FileName::Image(_) => Image::measure(contents).map(Some),
        // The decoder panics on a header that gives a rate of zero.
        FileName::Sound(_) => {
            match catch_unwind(AssertUnwindSafe(|| rodio::Decoder::new(contents))) {
                Ok(Ok(_)) => Ok(None),
                _ => Err("it is neither Ogg Vorbis nor WAV that can be read".to_owned()),
            }
        }
        FileName::Font(_) => {
            let mut bytes = Vec::new();
            let read = contents.read_to_end(&mut bytes);
            read.map_err(|error| unreadable(file, &error))?;
            ttf_parser::Face::parse(&bytes, 0)
                .map(|_| None)
                .map_err(|error| format!("it is neither TrueType nor OpenType ({error})"))
        }
        _ => contents
            .fill_buf()
            .map(|_| None)
            .map_err(|error| error.to_string()),
    };
    examined.map_err(|reason| unusable(file, reason))
}

pub(super) fn unreadable(file: &FileName, error: &io::Error) -> Cause {
    match error.kind() {
        io::ErrorKind::NotFound => Cause::unknown_file(file, []),
        _ => unusable(file, error.to_string()),
    }
}

fn unusable(file: &FileName, reason: String) -> Cause {
    let (noun, name) = (file.noun(), file.name());
    Cause::Invalid(format!("the {noun} \"{name}\" cannot be used: {reason}"))
}
