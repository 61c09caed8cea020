//! The header, the instructions and the operands of a binary. Nothing here trusts a count.

use std::borrow::Cow;
use std::fmt::{self, Display};

use gyre_ir_core::{Diagnostic, Handle, Loc, Result};
use gyre_spirv_dialect::enums::{Enum, Version};
use rspirv::spirv::{MAGIC_NUMBER, Op as Code};

const HEADER_WORDS: usize = 5;

/// SPIR-V's limit. It also bounds the tables that ids index.
const ID_BOUND: u32 = 0x3F_FFFF;

/// The number that names a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id(pub(super) u32);

impl Handle for Id {
    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

pub(super) struct Binary<'a> {
    pub(super) version: Version,
    words: Cow<'a, [u32]>,
}

impl<'a> Binary<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Self> {
        let (whole, rest) = bytes.split_at(bytes.len() & !3);
        let copied = |_| whole.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
        let mut words = bytemuck::try_cast_slice(whole).map_or_else(copied, Cow::Borrowed);
        if words.first() == Some(&MAGIC_NUMBER.swap_bytes()) {
            words.to_mut().iter_mut().for_each(|word| *word = word.swap_bytes());
        }
        if words.first() != Some(&MAGIC_NUMBER) {
            return Err(Diagnostic::at(0, "this doesn't start with SPIR-V's magic number"));
        }
        if words.len() < HEADER_WORDS || !rest.is_empty() {
            return Err(Diagnostic::at(bytes.len(), "the binary is cut short"));
        }
        let [_, major, minor, _] = words[1].to_be_bytes();
        let version = Version::from_word(minor.into()).filter(|_| major == 1);
        let unknown = || Diagnostic::at(4, format_args!("SPIR-V {major}.{minor} is unknown"));
        Ok(Self { version: version.ok_or_else(unknown)?, words })
    }

    pub(super) fn instructions(&self) -> Instructions<'_> {
        Instructions { words: &self.words[HEADER_WORDS..], position: HEADER_WORDS }
    }
}

/// Some instructions. It passes over those that only give source lines, and stops at a damaged one.
#[derive(Clone, Copy)]
pub(super) struct Instructions<'a> {
    words: &'a [u32],
    /// The position of the first word in the binary.
    position: usize,
}

impl Instructions<'_> {
    pub(super) fn words_left(&self) -> usize {
        self.words.len()
    }

    /// Those that come before an instruction among them.
    pub(super) fn before(self, end: &Inst) -> Self {
        Self { words: &self.words[..end.position - self.position], ..self }
    }

    /// Fails if reading has stopped at a damaged instruction.
    pub(super) fn finish(self) -> Result {
        let problem = match self.words.first() {
            None => return Ok(()),
            Some(..0x1_0000) => "an instruction claims to have no words",
            Some(_) => "the binary ends inside an instruction",
        };
        Err(Diagnostic::at(4 * self.position, problem))
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Inst<'a>;

    #[inline]
    fn next(&mut self) -> Option<Inst<'a>> {
        loop {
            let count = (self.words.first()? >> 16) as usize;
            let (words, rest) = self.words.split_at_checked(count)?;
            let (&head, operands) = words.split_first()?;
            let inst = Inst { opcode: head & 0xFFFF, operands, position: self.position };
            *self = Self { words: rest, position: self.position + count };
            if !(inst.is(Code::Line) || inst.is(Code::NoLine) || inst.is(Code::Nop)) {
                return Some(inst);
            }
        }
    }
}

/// An instruction, with the operands that are yet to be read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Inst<'a> {
    pub(super) opcode: u32,
    pub(super) operands: &'a [u32],
    position: usize,
}

impl<'a> Inst<'a> {
    #[inline]
    pub(super) fn is(&self, code: Code) -> bool {
        self.opcode == code as u32
    }

    pub(super) fn code(&self) -> Result<Code> {
        Code::from_u32(self.opcode).ok_or_else(|| self.unsupported())
    }

    #[inline]
    pub(super) fn loc(&self) -> Loc {
        Loc::at(4 * self.position)
    }

    /// An error whose message follows the instruction's name.
    #[cold]
    pub(super) fn error(&self, problem: impl Display) -> Diagnostic {
        let name = Code::from_u32(self.opcode).map(|code| format!("Op{code:?}"));
        let name = name.unwrap_or_else(|| format!("the opcode {}", self.opcode));
        Diagnostic::at(4 * self.position, format_args!("{name} {problem}"))
    }

    #[cold]
    pub(super) fn unsupported(&self) -> Diagnostic {
        self.error("is not supported here")
    }

    #[inline]
    pub(super) fn optional_word(&mut self) -> Option<u32> {
        self.operands.split_off_first().copied()
    }

    #[inline]
    pub(super) fn word(&mut self) -> Result<u32> {
        self.optional_word().ok_or_else(|| self.error("has too few operands"))
    }

    #[inline]
    pub(super) fn id(&mut self) -> Result<Id> {
        self.word().map(Id)
    }

    /// The id of something that the instruction defines.
    #[inline]
    pub(super) fn new_id(&mut self) -> Result<Id> {
        match self.id()? {
            Id(ID_BOUND..) => Err(self.error(format_args!("needs an id below {ID_BOUND}"))),
            id => Ok(id),
        }
    }

    /// All remaining words.
    pub(super) fn rest(&mut self) -> &'a [u32] {
        std::mem::take(&mut self.operands)
    }

    /// The bits of a literal of up to 64 bits.
    pub(super) fn number(&mut self, width: u32) -> Result<u64> {
        let (low, high) = (self.word()?, if width > 32 { self.word()? } else { 0 });
        Ok((u64::from(high) << 32 | u64::from(low)) & u64::MAX >> (64 - width))
    }

    pub(super) fn case<E: Enum>(&mut self) -> Result<E> {
        let word = self.word()?;
        self.case_of(word)
    }

    pub(super) fn case_of<E: Enum>(&self, word: u32) -> Result<E> {
        let unknown = || self.error(format_args!("has the unknown {} {word}", E::DEF.name));
        E::from_word(word).ok_or_else(unknown)
    }

    pub(super) fn string(&mut self) -> Result<String> {
        let mut bytes = Vec::new();
        loop {
            for byte in self.word()?.to_le_bytes() {
                if byte == 0 {
                    return String::from_utf8(bytes).map_err(|_| self.error("needs UTF-8"));
                }
                bytes.push(byte);
            }
        }
    }

    /// Fails unless all operands have been read.
    #[inline]
    pub(super) fn finish(&self) -> Result {
        match self.operands {
            [] => Ok(()),
            _ => Err(self.error("has more operands than the dialect can hold")),
        }
    }
}
