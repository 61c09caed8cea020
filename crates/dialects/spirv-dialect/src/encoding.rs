//! How ops are written in a binary.
//!
//! An op that is exactly one instruction has the interface [`Instruction`]. Its words are the
//! opcode; the result's type and id, if the instruction has them; for an extended instruction, the
//! set and the number; and then the [`Part`]s of its [layout](Instruction::layout).
//!
//! Ops that hold symbols, regions, successors or constants have no such interface, since their
//! encoding depends on the module around them.

use gyre_ir_core::attrs::EnumDef;
use gyre_ir_core::{Interface, OpKind, Slot};
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::{GlslStd450Op, Op, OpenclStd100Op};

use crate::enums::grammar::{needs, opcode_needs};
use crate::enums::*;

/// A set of extended instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExtendedSet {
    /// `GLSL.std.450`.
    Glsl,
    /// `OpenCL.std`.
    OpenCl,
    /// `NonSemantic.DebugPrintf`.
    DebugPrintf,
}

impl ExtendedSet {
    /// Every set that the dialect has ops of.
    pub const ALL: [Self; 3] = [Self::Glsl, Self::OpenCl, Self::DebugPrintf];

    /// The name in `OpExtInstImport`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Glsl => "GLSL.std.450",
            Self::OpenCl => "OpenCL.std",
            Self::DebugPrintf => "NonSemantic.DebugPrintf",
        }
    }
}

/// Which instruction an op is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    /// One of the core set.
    Core(Op),
    /// An `OpExtInst`, by its set and its number there. Its result type is void if the op has no
    /// result.
    Extended(ExtendedSet, u32),
}

/// Some words of an instruction, and the part of the op that they stand for.
///
/// An optional operand or attribute that is absent has no words. Only the last parts of an
/// instruction are optional, so a reader stops when the words run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The id of each value in a group of operands. A variadic group takes all remaining words.
    Operands(usize),
    /// An enum attribute as a literal.
    Enum(Slot, &'static EnumDef),
    /// An enum attribute as the id of a 32-bit integer constant.
    EnumId(Slot, &'static EnumDef),
    /// The mask of a [`MemoryAccess`], and then the `i32` in `alignment` if it has `Aligned`.
    MemoryAccess {
        /// The slot of the mask.
        access: Slot,
        /// The slot of the alignment.
        alignment: Slot,
    },
    /// An `i32` attribute as a literal.
    Literal(Slot),
    /// An [`I32Array`](crate::attrs::I32Array) as all the remaining words.
    Literals(Slot),
    /// A type attribute as the id of that type.
    TypeId(Slot),
    /// A string attribute as the id of an `OpString`.
    StringId(Slot),
    /// The storage class of the result's type as a literal. No attribute holds it.
    ResultStorageClass,
}

/// The interface of an op that is one instruction.
#[derive(Debug)]
pub struct Instruction {
    /// Which one.
    pub opcode: Opcode,
    /// What a target must have for it, whatever its operands and attributes.
    pub needs: &'static Needs,
    layout: Option<&'static [Part]>,
}

impl Interface for Instruction {}

/// An instruction of the core set.
pub(crate) const fn core(opcode: Op) -> Instruction {
    Instruction { opcode: Opcode::Core(opcode), needs: opcode_needs(opcode), layout: None }
}

/// An instruction of `GLSL.std.450`.
pub(crate) const fn glsl(number: GlslStd450Op) -> Instruction {
    extended(ExtendedSet::Glsl, number as u32)
}

/// An instruction of `OpenCL.std`.
pub(crate) const fn opencl(number: OpenclStd100Op) -> Instruction {
    extended(ExtendedSet::OpenCl, number as u32)
}

/// An instruction of any extended set.
pub(crate) const fn extended(set: ExtendedSet, number: u32) -> Instruction {
    let needs = match set {
        ExtendedSet::Glsl => needs!(V1_0 [Shader] []),
        ExtendedSet::OpenCl => needs!(V1_0 [Kernel] []),
        ExtendedSet::DebugPrintf => needs!(V1_6 [] [KHR_non_semantic_info]),
    };
    Instruction { opcode: Opcode::Extended(set, number), needs, layout: None }
}

impl Instruction {
    /// Spells out a layout that doesn't follow from the grammar.
    pub(crate) const fn laid_out(self, layout: &'static [Part]) -> Self {
        Self { layout: Some(layout), ..self }
    }

    /// Replaces the needs that the grammar gives.
    pub(crate) const fn needing(self, needs: &'static Needs) -> Self {
        Self { needs, ..self }
    }

    /// The parts of an op of this `kind`, in the order of their words.
    ///
    /// Ops declare their operands and their attributes each in the order of the grammar, which
    /// says how the two interleave. This searches the grammar, so keep the result per kind.
    pub fn layout(&self, kind: OpKind) -> Vec<Part> {
        if let Some(layout) = self.layout {
            return layout.to_vec();
        }
        let grammar = match self.opcode {
            Opcode::Core(opcode) => INSTRUCTION_TABLE.get(opcode).operands,
            Opcode::Extended(..) => &[],
        };
        let mut groups = (0..kind.signature().operands.len()).map(Part::Operands);
        let mut slots = (0..kind.signature().attrs.len() as u8).map(Slot);
        let mut part = |operand| {
            let mut literal = |def| Some(Part::Enum(slots.next()?, def));
            match operand {
                OperandKind::IdRef => groups.next(),
                OperandKind::StorageClass => literal(StorageClass::DEF),
                OperandKind::GroupOperation => literal(GroupOperation::DEF),
                OperandKind::ImageOperands => literal(ImageOperands::DEF),
                OperandKind::PackedVectorFormat => literal(PackedVectorFormat::DEF),
                OperandKind::CooperativeMatrixOperands => literal(CooperativeMatrixOperands::DEF),
                OperandKind::IdScope => Some(Part::EnumId(slots.next()?, Scope::DEF)),
                OperandKind::IdMemorySemantics => {
                    Some(Part::EnumId(slots.next()?, MemorySemantics::DEF))
                }
                OperandKind::MemoryAccess => {
                    Some(Part::MemoryAccess { access: slots.next()?, alignment: slots.next()? })
                }
                OperandKind::LiteralInteger => slots.next().map(Part::Literals),
                _ => None,
            }
        };
        let mut layout = Vec::from_iter(grammar.iter().filter_map(|operand| part(operand.kind)));
        layout.extend(groups);
        layout
    }
}
