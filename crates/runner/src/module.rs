//! Cutting a module's words into instructions.

use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind, OperandQuantifier};
use rspirv::spirv::{MAGIC_NUMBER, Op, Word};

use crate::{Malformed, Version};

const HEADER_WORDS: usize = 5;

/// A module whose header and instruction lengths are sound.
pub(crate) struct Module<'w> {
    pub version: Version,
    /// Instructions with opcodes that rspirv doesn't know are left out.
    pub instructions: Vec<Instruction<'w>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Instruction<'w> {
    pub op: Op,
    /// The words after the opcode, result type and result included.
    pub operands: &'w [Word],
}

impl<'w> Module<'w> {
    pub fn parse(words: &'w [Word]) -> Result<Self, Malformed> {
        let &[magic, version, ..] =
            words.first_chunk::<HEADER_WORDS>().ok_or(Malformed::ShortHeader)?;
        if magic != MAGIC_NUMBER {
            return Err(Malformed::Magic(magic));
        }
        let [_, major, minor, _] = version.to_be_bytes();

        let mut instructions = Vec::new();
        let mut offset = HEADER_WORDS;
        while let Some(&first) = words.get(offset) {
            let end = offset + (first >> 16) as usize;
            let operands = words.get(offset + 1..end).ok_or(Malformed::Instruction { offset })?;
            instructions
                .extend(Op::from_u32(first & 0xFFFF).map(|op| Instruction { op, operands }));
            offset = end;
        }
        Ok(Self { version: Version::new(major.into(), minor.into()), instructions })
    }
}

impl<'w> Instruction<'w> {
    /// The ids before the first operand of another kind. In a function, only such operands can
    /// name a resource or a callee.
    pub fn leading_ids(self) -> &'w [Word] {
        let mut count = 0;
        for operand in INSTRUCTION_TABLE.get(self.op).operands {
            match operand.kind {
                OperandKind::IdRef | OperandKind::PairIdRefIdRef
                    if operand.quantifier == OperandQuantifier::ZeroOrMore =>
                {
                    return self.operands;
                }
                OperandKind::IdResultType | OperandKind::IdResult | OperandKind::IdRef => {
                    count += 1
                }
                _ => break,
            }
        }
        &self.operands[..count.min(self.operands.len())]
    }
}

/// Decodes the string literal at the start of `words`.
pub(crate) fn string(words: &[Word]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()
}
