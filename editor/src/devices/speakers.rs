//! The system's audio device.

use std::any::Any;

use segue::sound::Speakers;

pub(super) struct Output {
    pub speakers: Speakers,
    /// It plays for as long as this is kept.
    _device: Box<dyn Any>,
}

impl Output {
    #[cfg(any(feature = "sound", not(target_os = "linux")))]
    pub fn open() -> Result<Self, String> {
        let mut device = rodio::DeviceSinkBuilder::open_default_sink()
            .map_err(|error| format!("no audio device could be opened: {error}"))?;
        device.log_on_drop(false);
        Ok(Self {
            speakers: Speakers::new(device.mixer().clone()),
            _device: Box::new(device),
        })
    }

    #[cfg(all(not(feature = "sound"), target_os = "linux"))]
    pub fn open() -> Result<Self, String> {
        Err("this build is silent; build it with `--features sound`".to_owned())
    }
}
