//! Runs of instructions, and their order in a binary.

use rspirv::spirv::Op as Code;

use super::limits::Limit;
use super::{Fallible, Problem, Words};

/// The words of some instructions.
#[derive(Default)]
pub(super) struct Section(pub(super) Vec<u32>);

/// An instruction whose operands are still being pushed.
#[must_use]
pub(super) struct Open(usize);

impl Section {
    /// Writes an instruction that is too short to pass the limit.
    #[inline]
    pub(super) fn emit<const N: usize>(&mut self, code: Code, operands: [u32; N]) {
        self.0.push((N as u32 + 1) << 16 | code as u32);
        self.0.extend(operands);
    }

    /// Writes an instruction from several runs of operands.
    pub(super) fn emit_all(&mut self, code: Code, operands: &[&[u32]]) -> Fallible {
        let open = self.open(code);
        operands.iter().for_each(|run| self.0.extend_from_slice(run));
        self.close(open)
    }

    #[inline]
    pub(super) fn open(&mut self, code: Code) -> Open {
        self.0.push(code as u32);
        Open(self.0.len() - 1)
    }

    #[inline]
    pub(super) fn push(&mut self, word: u32) {
        self.0.push(word);
    }

    #[inline]
    pub(super) fn close(&mut self, Open(start): Open) -> Fallible {
        let count = self.0.len() - start;
        self.0[start] |= (count as u32) << 16;
        Limit::WORDS.check(count)
    }
}

/// The sections of a binary, in their order.
#[derive(Default)]
pub(super) struct Sections {
    /// Capabilities, extensions and imported sets of instructions.
    pub(super) preamble: Section,
    /// The memory model and the entry points.
    pub(super) entry_points: Section,
    pub(super) execution_modes: Section,
    pub(super) strings: Section,
    pub(super) names: Section,
    pub(super) decorations: Section,
    /// Types, constants and variables.
    pub(super) globals: Section,
    pub(super) functions: Section,
}

impl Sections {
    /// The whole binary. It grows out of the functions, so that they are never in memory twice.
    pub(super) fn assemble(self, header: [u32; 5]) -> Vec<u32> {
        let before = [
            &header[..],
            &self.preamble.0,
            &self.entry_points.0,
            &self.execution_modes.0,
            &self.strings.0,
            &self.names.0,
            &self.decorations.0,
            &self.globals.0,
        ];
        let mut words = self.functions.0;
        words.splice(..0, before.concat());
        words
    }
}

/// A literal string: its bytes and a zero, four to a word.
pub(super) fn string(text: &str) -> Fallible<Words> {
    if text.contains('\0') {
        return Err(Problem::new("has a string with a zero byte, which SPIR-V can't hold"));
    }
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    let (whole, rest) = text.as_bytes().as_chunks::<4>();
    Ok(whole.iter().map(|bytes| word(bytes)).chain([word(rest)]).collect())
}
