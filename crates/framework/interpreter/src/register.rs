//! Where the values of a function are while it runs.
//!
//! A number, a vector or a complex number takes consecutive registers, with one [`Lane`] in each.
//! A memref or a tensor takes one register of a second file, which holds [`View`]s.

use gyre_ir_core::{Float, Int};
use smallvec::{SmallVec, smallvec};

use crate::memory::View;
use crate::poison::Origin;

/// One number, and what the checks know about it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lane {
    /// Its encoding. The bits above its width are zero.
    pub bits: u64,
    /// Why a program must not depend on it.
    pub(crate) poison: Option<Origin>,
    /// For an `index` that doesn't fit a device's, where it first stopped fitting.
    pub(crate) overflow: Option<Origin>,
}

impl Lane {
    /// A number that is defined.
    #[inline]
    pub const fn new(bits: u64) -> Self {
        Self { bits, poison: None, overflow: None }
    }

    /// A defined `index`.
    #[inline]
    pub const fn index(value: i64) -> Self {
        Self::new(value.cast_unsigned())
    }

    /// The same bits, which are poison if `source` is.
    #[inline]
    #[must_use]
    pub fn depending_on(self, source: Self) -> Self {
        Self { poison: self.poison.or(source.poison), ..self }
    }

    /// Whether a program must not depend on it. Only [`Mode::Check`](crate::Mode) keeps track.
    #[inline]
    pub fn is_poison(self) -> bool {
        self.poison.is_some()
    }
}

impl From<u64> for Lane {
    #[inline]
    fn from(bits: u64) -> Self {
        Self::new(bits)
    }
}

impl From<bool> for Lane {
    #[inline]
    fn from(value: bool) -> Self {
        Self::new(value.into())
    }
}

impl From<Int> for Lane {
    #[inline]
    fn from(value: Int) -> Self {
        Self::new(value.unsigned())
    }
}

impl From<Float> for Lane {
    #[inline]
    fn from(value: Float) -> Self {
        Self::new(value.bits() as u64)
    }
}

/// The place of one [`Lane`]. It indexes a [`Machine`](crate::Machine).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub(crate) u32);

/// The places of a value's lanes, in row-major order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl Registers {
    /// The number of lanes.
    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// Whether the value has no lanes, as a token has none.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The place of one lane.
    #[inline]
    pub fn at(self, lane: usize) -> Register {
        debug_assert!(lane < self.len(), "the value has that lane");
        Register(self.start + lane as u32)
    }

    /// One of the equal runs of `len` lanes that the value can be cut into.
    #[inline]
    #[must_use]
    pub fn chunk(self, index: usize, len: usize) -> Self {
        debug_assert!((index + 1) * len <= self.len(), "the value has those lanes");
        Self { start: self.start + (index * len) as u32, len: len as u32 }
    }

    /// The place of each lane.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Register> + Clone {
        (self.start..self.start + self.len).map(Register)
    }
}

impl From<Register> for Registers {
    fn from(register: Register) -> Self {
        Self { start: register.0, len: 1 }
    }
}

/// The place of a memref or a tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewRegister(pub(crate) u32);

/// The place of a value of any type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// That of a number, a vector or a complex number.
    Lanes(Registers),
    /// That of a memref or a tensor.
    View(ViewRegister),
}

/// A value of any type, on its way into or out of a function.
#[derive(Clone, Debug)]
pub enum Datum {
    /// A number, the lanes of a vector, or the parts of a complex number.
    Lanes(SmallVec<[Lane; 1]>),
    /// A memref or a tensor.
    View(View),
}

impl Datum {
    /// A number with these bits. Those above its width must be zero.
    pub fn scalar(bits: u64) -> Self {
        Lane::new(bits).into()
    }

    /// A vector or a complex number, from the bits of each lane.
    pub fn from_bits(bits: impl IntoIterator<Item = u64>) -> Self {
        Self::Lanes(bits.into_iter().map(Lane::new).collect())
    }

    /// The lanes. A view has none.
    pub fn lanes(&self) -> &[Lane] {
        match self {
            Self::Lanes(lanes) => lanes,
            Self::View(_) => &[],
        }
    }

    /// The bits of each lane.
    pub fn bits(&self) -> Vec<u64> {
        self.lanes().iter().map(|lane| lane.bits).collect()
    }

    /// The same value, but with a buffer of its own if it is a view.
    #[must_use]
    pub fn deep_copy(&self) -> Self {
        self.as_view().map_or_else(|| self.clone(), |view| view.deep_copy().into())
    }

    /// The view, if it is one.
    pub fn as_view(&self) -> Option<&View> {
        match self {
            Self::Lanes(_) => None,
            Self::View(view) => Some(view),
        }
    }
}

impl From<Lane> for Datum {
    fn from(lane: Lane) -> Self {
        Self::Lanes(smallvec![lane])
    }
}

impl From<View> for Datum {
    fn from(view: View) -> Self {
        Self::View(view)
    }
}
