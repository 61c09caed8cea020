//! Which threads a loop's `mapping` wants for each of its dimensions.

use gyre_gpu::{LoopDimMap, MappingId, MappingLevel, Processor};
use gyre_ir_core::attrs::{ArrayOf, AttrCodec};
use gyre_ir_core::{Attr, Ir, Op};

use crate::loops;

pub(crate) const MAPPING: &str = "mapping";

/// Where the iterations along one dimension run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// Wherever the schedule likes.
    Free,
    /// In order.
    Sequential,
    /// At an id. Warps and lanes count as digits of a thread's linear id.
    Stated(MappingLevel, MappingId),
}

impl Place {
    /// The place of each dimension of a loop. A mapping of another dialect states nothing.
    pub(crate) fn all_of(ir: &Ir, op: Op) -> Vec<Self> {
        let rank = loops::counters(ir, op).len();
        let items = op.attr_named(ir, MAPPING).and_then(|all| ArrayOf::<Attr>::decode(ir, all));
        let read = |items: Vec<Attr>| items.into_iter().map(|item| Self::read(ir, item)).collect();
        let places: Option<Vec<Self>> = items.and_then(read);
        places.filter(|places| places.len() == rank).unwrap_or_else(|| vec![Self::Free; rank])
    }

    fn read(ir: &Ir, item: Attr) -> Option<Self> {
        use MappingId::{X, Y, Z};
        use MappingLevel::{Block, Thread};
        if let Some((level, id)) = MappingId::decode_with_level(ir, item) {
            return Some(Self::Stated(level, id));
        }
        Some(match item.get::<LoopDimMap>(ir)?.processor {
            Processor::BlockX => Self::Stated(Block, X),
            Processor::BlockY => Self::Stated(Block, Y),
            Processor::BlockZ => Self::Stated(Block, Z),
            Processor::ThreadX => Self::Stated(Thread, X),
            Processor::ThreadY => Self::Stated(Thread, Y),
            Processor::ThreadZ => Self::Stated(Thread, Z),
            Processor::Sequential => Self::Sequential,
        })
    }

    pub(crate) fn is_block(self) -> bool {
        matches!(self, Self::Stated(MappingLevel::Block, _))
    }

    /// Whether it is stated to be within a block.
    pub(crate) fn is_thread(self) -> bool {
        matches!(self, Self::Stated(level, _) if level != MappingLevel::Block)
    }

    /// The axis of the grid or of the block that it names.
    pub(crate) fn axis(self) -> Option<usize> {
        match self {
            Self::Stated(MappingLevel::Block | MappingLevel::Thread, id) => {
                Some(id as usize).filter(|&axis| axis < 3)
            }
            _ => None,
        }
    }

    /// Sorts the digits of a linear id, from the one that varies fastest.
    pub(crate) fn significance(self) -> Option<(MappingLevel, u32)> {
        match self {
            Self::Stated(level, id) => Some((level, id as u32)),
            _ => None,
        }
    }
}

/// Whether a loop's mapping keeps all of its dimensions in order.
pub(crate) fn is_sequential(ir: &Ir, op: Op) -> bool {
    let places = Place::all_of(ir, op);
    !places.is_empty() && places.iter().all(|&place| place == Place::Sequential)
}

pub(crate) fn names_blocks(ir: &Ir, op: Op) -> bool {
    Place::all_of(ir, op).into_iter().any(Place::is_block)
}
