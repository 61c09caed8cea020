//! The bytes of one allocation, and what the checks know about them.

use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;
use std::ops::Range;

use gyre_ir_core::Loc;

use super::bytes::HostBytes;
use super::races::History;
use crate::accelerator::{Replica, Residence};
use crate::poison::Origin;

/// Which threads see one allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// The host and all threads.
    Program,
    /// The threads of one block.
    Block,
    /// One thread.
    Thread,
}

/// How the life of a buffer ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    /// When the program frees it.
    Manual,
    /// With its function, its scope or its kernel.
    Automatic,
    /// With the program.
    Static,
    /// With the program, which never writes it.
    Constant,
    /// When the program frees it, though its contents stay for the caller that passed it in.
    Argument,
}

pub(crate) struct Buffer {
    pub bytes: RefCell<HostBytes>,
    pub residence: Cell<Residence>,
    pub replica: RefCell<Option<Replica>>,
    /// What the program sees as its address.
    pub address: Cell<u64>,
    pub sharing: Sharing,
    pub lifetime: Lifetime,
    /// The op that has allocated it, unless a caller did.
    pub allocated_at: Option<Loc>,
    pub ended_at: Cell<Option<Loc>>,
    pub shadow: RefCell<Shadow>,
}

impl Buffer {
    /// A buffer that a caller can pass in, with numbers of some width.
    pub fn of_caller(bytes: HostBytes, number_bits: u32) -> Self {
        Self {
            shadow: RefCell::new(Shadow::new(bytes.len(), number_bits, Contents::Defined)),
            bytes: RefCell::new(bytes),
            residence: Cell::new(Residence::Host),
            replica: RefCell::new(None),
            address: Cell::new(0),
            sharing: Sharing::Program,
            lifetime: Lifetime::Argument,
            allocated_at: None,
            ended_at: Cell::new(None),
        }
    }

    /// The number of `width` bits at a bit, which must be inside.
    #[inline(always)]
    pub fn load(&self, bit: u64, width: u32) -> u64 {
        let bytes = self.bytes.borrow();
        let Some(bytes) = bytes.get() else { return 0 };
        let bytes = &bytes[(bit / 8) as usize..];
        match width {
            32 => u32::from_le_bytes(first(bytes)).into(),
            64 => u64::from_le_bytes(first(bytes)),
            16 => u16::from_le_bytes(first(bytes)).into(),
            _ => u64::from(bytes[0] >> (bit % 8)) & ((1 << width) - 1),
        }
    }

    #[inline(always)]
    pub fn store(&self, bit: u64, width: u32, value: u64) {
        let mut bytes = self.bytes.borrow_mut();
        let bytes = &mut bytes.make_mut()[(bit / 8) as usize..];
        match width {
            32 => bytes[..4].copy_from_slice(&(value as u32).to_le_bytes()),
            64 => bytes[..8].copy_from_slice(&value.to_le_bytes()),
            16 => bytes[..2].copy_from_slice(&(value as u16).to_le_bytes()),
            _ => {
                let mask = (((1_u16 << width) - 1) as u8) << (bit % 8);
                bytes[0] = bytes[0] & !mask | ((value as u8) << (bit % 8)) & mask;
            }
        }
    }

    #[inline]
    pub fn len_in_bits(&self) -> u64 {
        self.bytes.borrow().len() as u64 * 8
    }
}

#[inline]
fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *bytes.first_chunk().expect("the access is inside the buffer")
}

/// What a granule of memory holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    Defined,
    Unwritten,
    Poison(Origin),
}

/// The state of each *granule*: one number of the type that the buffer was allocated with. A view
/// has no narrower numbers. Each table is allocated when it is first needed, as zeroed pages.
pub(crate) struct Shadow {
    granule_shift: u32,
    granules: usize,
    initial: Contents,
    /// 0 for the initial contents, 1 for defined ones, and else one more than the origin.
    contents: Vec<u32>,
    pub history: History,
}

impl Shadow {
    pub fn new(bytes: usize, granule_bits: u32, initial: Contents) -> Self {
        let granule_shift = granule_bits.ilog2();
        let granules = (bytes * 8) >> granule_shift;
        let history = History::new(granules);
        Self { granule_shift, granules, initial, contents: Vec::new(), history }
    }

    /// Forgets all that an earlier run has left.
    pub fn reset(&mut self) {
        self.initial = Contents::Defined;
        self.contents = Vec::new();
        self.history = History::new(self.granules);
    }

    /// The granules that a number lies in.
    #[inline]
    pub fn granules(&self, bit: u64, width: u32) -> Range<usize> {
        let last = bit + u64::from(width) - 1;
        (bit >> self.granule_shift) as usize..(last >> self.granule_shift) as usize + 1
    }

    pub fn is_all_defined(&self) -> bool {
        self.initial == Contents::Defined && self.contents.is_empty()
    }

    /// The first contents among some granules that are not defined.
    #[inline]
    pub fn contents(&self, granules: Range<usize>) -> Contents {
        for granule in granules {
            let contents = match self.contents.get(granule).copied().unwrap_or(0) {
                0 => self.initial,
                code => NonZeroU32::new(code - 1)
                    .map_or(Contents::Defined, |origin| Contents::Poison(Origin(origin))),
            };
            if contents != Contents::Defined {
                return contents;
            }
        }
        Contents::Defined
    }

    #[inline]
    pub fn set_contents(&mut self, granules: Range<usize>, poison: Option<Origin>) {
        if self.contents.is_empty() {
            if poison.is_none() && self.initial == Contents::Defined {
                return;
            }
            self.contents = vec![0; self.granules];
        }
        self.contents[granules].fill(1 + poison.map_or(0, |origin| origin.0.get()));
    }
}
