//! Choosing among the devices.

use crate::error::{Error, Result};
use crate::{DeviceInfo, DeviceKind, devices};

/// Which device to open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeviceChoice {
    /// The first device of the fastest [`DeviceKind`].
    #[default]
    Best,
    /// The first device that runs on the host's processor.
    Cpu,
    /// The device at this position in [`devices`](crate::devices).
    Index(usize),
}

impl DeviceChoice {
    /// The device that a person means by a number, by `cpu`, or by a part of its name.
    ///
    /// # Errors
    /// If it is a name that no device has.
    pub fn from_word(word: &str) -> Result<Self> {
        let word = word.to_lowercase();
        if word == "cpu" {
            return Ok(Self::Cpu);
        } else if let Ok(index) = word.parse() {
            return Ok(Self::Index(index));
        }
        let found = devices()?.iter().position(|it| it.name.to_lowercase().contains(&word));
        found.map(Self::Index).ok_or(Error::NoDeviceNamed(word))
    }

    /// The position of the chosen device in a list of [`devices`].
    ///
    /// # Errors
    /// If it isn't there.
    pub fn position<'a>(self, all: impl IntoIterator<Item = &'a DeviceInfo>) -> Result<usize> {
        let mut all = all.into_iter().enumerate();
        let chosen = match self {
            Self::Best => all.min_by_key(|(_, info)| info.kind),
            Self::Cpu => all.find(|(_, info)| info.kind == DeviceKind::Cpu),
            Self::Index(index) => all.nth(index),
        };
        chosen.map(|(position, _)| position).ok_or(Error::NoSuchDevice(self))
    }
}
