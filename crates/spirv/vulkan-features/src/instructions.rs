//! Cutting a binary's words into instructions.

use std::fmt;

use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::{Op, Word};

/// The words before the first instruction.
pub const HEADER_WORDS: usize = 5;

/// An instruction whose operands aren't decoded.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'w> {
    /// The opcode.
    pub op: Op,
    /// The words after the opcode, result type and result included.
    pub operands: &'w [Word],
}

impl Instruction<'_> {
    /// The type and the id of the value that it defines.
    pub fn typed_result(self) -> Option<(Word, Word)> {
        let first = INSTRUCTION_TABLE.get(self.op).operands.first()?;
        let &[ty, id] = self.operands.first_chunk()?;
        (first.kind == OperandKind::IdResultType).then_some((ty, id))
    }
}

/// An instruction has the length 0, or runs past the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrongLength {
    /// The index of its first word.
    pub offset: usize,
}

impl fmt::Display for WrongLength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the instruction at word {} has a wrong length", self.offset)
    }
}

impl std::error::Error for WrongLength {}

/// The instructions of a binary, up to the first that is malformed. Unknown ones are left out.
pub fn instructions(words: &[Word]) -> impl Iterator<Item = Result<Instruction<'_>, WrongLength>> {
    undecoded(words).filter_map(|next| match next {
        Ok((opcode, operands)) => Some(Ok(Instruction { op: Op::from_u32(opcode)?, operands })),
        Err(error) => Some(Err(error)),
    })
}

/// The opcode and the operands of each instruction, up to the first that is malformed.
pub(crate) fn undecoded(
    words: &[Word],
) -> impl Iterator<Item = Result<(Word, &[Word]), WrongLength>> {
    let mut next = HEADER_WORDS;
    std::iter::from_fn(move || {
        let (offset, first) = (next, *words.get(next)?);
        next += (first >> 16) as usize;
        let Some(operands) = words.get(offset + 1..next) else {
            next = words.len();
            return Some(Err(WrongLength { offset }));
        };
        Some(Ok((first & 0xFFFF, operands)))
    })
}
