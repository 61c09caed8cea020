//! The choices that a caller makes before a program is prepared.

use std::num::NonZeroU32;

/// How an [`Interpreter`](crate::Interpreter) runs a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Whether it looks for mistakes.
    pub mode: Mode,
    /// The threads of a subgroup. The default is 32.
    pub subgroup_size: NonZeroU32,
    /// The order in which the blocks of a grid run, and the threads of a block.
    pub order: ThreadOrder,
}

impl Default for Settings {
    fn default() -> Self {
        let subgroup_size = const { NonZeroU32::new(32).unwrap() };
        Self { mode: Mode::Run, subgroup_size, order: ThreadOrder::Ascending }
    }
}

/// Whether the interpreter looks for mistakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It stops only where it can't go on, as at a division by zero. Poison is zero.
    Run,
    /// It stops at the first mistake of any [kind](crate::MistakeKind).
    Check,
}

/// The order in which threads get their turn. Only atomics let a correct program see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreadOrder {
    /// From the lowest id.
    Ascending,
    /// From the highest id.
    Descending,
}

impl ThreadOrder {
    /// Which of `count` items is the one at a turn.
    pub(crate) fn pick(self, turn: u64, count: u64) -> u64 {
        match self {
            Self::Ascending => turn,
            Self::Descending => count - 1 - turn,
        }
    }
}
