//! Checking a module's framing.

use gyre_vulkan_features::{HEADER_WORDS, Instruction, instructions};
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind, OperandQuantifier};
use rspirv::spirv::{MAGIC_NUMBER, Word};

use crate::{Malformed, Version};

/// A module whose header and instruction lengths are sound.
pub(crate) struct Module<'w> {
    pub words: &'w [Word],
    pub version: Version,
    /// Instructions with opcodes that rspirv doesn't know are left out.
    pub instructions: Vec<Instruction<'w>>,
}

impl<'w> Module<'w> {
    pub fn parse(words: &'w [Word]) -> Result<Self, Malformed> {
        let &[magic, version, ..] =
            words.first_chunk::<HEADER_WORDS>().ok_or(Malformed::ShortHeader)?;
        if magic != MAGIC_NUMBER {
            return Err(Malformed::Magic(magic));
        }
        let [_, major, minor, _] = version.to_be_bytes();
        let instructions = instructions(words).collect::<Result<_, _>>();
        let instructions =
            instructions.map_err(|it| Malformed::Instruction { offset: it.offset })?;
        Ok(Self { words, version: Version::new(major.into(), minor.into()), instructions })
    }
}

/// The ids before an instruction's first operand of another kind. In a function, only such
/// operands can name a resource or a callee.
pub(crate) fn leading_ids(Instruction { op, operands }: Instruction<'_>) -> &[Word] {
    let mut count = 0;
    for operand in INSTRUCTION_TABLE.get(op).operands {
        match operand.kind {
            OperandKind::IdRef | OperandKind::PairIdRefIdRef
                if operand.quantifier == OperandQuantifier::ZeroOrMore =>
            {
                return operands;
            }
            OperandKind::IdResultType | OperandKind::IdResult | OperandKind::IdRef => count += 1,
            _ => break,
        }
    }
    &operands[..count.min(operands.len())]
}

/// Decodes the string literal at the start of `words`.
pub(crate) fn string(words: &[Word]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()
}
