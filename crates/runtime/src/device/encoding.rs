//! How a buffer's bytes are on the device.

use std::borrow::Cow;

use gyre_interpreter::{Format, View};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Encoding {
    Plain,
    /// Each 64 bits are cut to 32, since that is the width of a kernel's `index`.
    Halved,
}

impl Encoding {
    pub fn of(view: &View) -> Self {
        let element = view.element();
        match (element.format(), element.number_bits()) {
            (Format::Index, 64) => Self::Halved,
            _ => Self::Plain,
        }
    }

    /// The device's bytes for so many of the host's.
    pub fn scale(self, bytes: u64) -> u64 {
        match self {
            Self::Plain => bytes,
            Self::Halved => bytes / 2,
        }
    }

    /// Whether a number of the host can start at a byte.
    pub fn can_start_at(self, byte: u64) -> bool {
        self == Self::Plain || byte.is_multiple_of(8)
    }

    /// The device's bytes for the host's. `None` if a number doesn't fit.
    pub fn encode(self, bytes: &[u8]) -> Option<Cow<'_, [u8]>> {
        if self == Self::Plain {
            return Some(bytes.into());
        }
        let (numbers, []) = bytes.as_chunks() else { return None };
        let mut halves = Vec::with_capacity(bytes.len() / 2);
        for &number in numbers {
            halves.extend(i32::try_from(i64::from_le_bytes(number)).ok()?.to_le_bytes());
        }
        Some(halves.into())
    }

    /// Makes the host's bytes of the device's, which are at the start of the same slice.
    pub fn decode_in_place(self, bytes: &mut [u8]) {
        if self == Self::Halved {
            for index in (0..bytes.len() / 8).rev() {
                let half = i32::from_le_bytes(bytes.as_chunks().0[index]);
                bytes.as_chunks_mut().0[index] = i64::from(half).to_le_bytes();
            }
        }
    }
}
