//! A binary, indexed by id.

use std::collections::HashMap;

use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op};

use super::values::{Type, Value, id, literal};

/// A decoration of an id, or of one of its members.
type Decorated = (usize, Option<u32>, Decoration);

/// A module that `spirv-val` accepts.
pub struct Module {
    pub(super) code: dr::Module,
    pub(super) threads: u32,
    /// The type that each id declares, or that its value has. That of a pointer is its pointee's.
    types: Vec<Type>,
    /// The value of each constant.
    pub(super) constants: Vec<Value>,
    /// The position of each function in the module, and of each block in its function.
    pub(super) positions: Vec<usize>,
    decorations: HashMap<Decorated, Operand>,
}

impl Module {
    /// Reads a valid binary.
    pub fn new(words: &[u32]) -> Self {
        let code = dr::load_words(words).expect("the module is valid");
        let bound = words[3] as usize;
        let is_size = |mode: &&Instruction| mode.operands[1] == ExecutionMode::LocalSize.into();
        let size = code.execution_modes.iter().find(is_size).expect("it has a workgroup size");
        let mut module = Self {
            threads: literal(&size.operands[2]) as u32,
            types: vec![Type::default(); bound],
            constants: vec![Value::Scalar(0); bound],
            positions: vec![0; bound],
            decorations: code.annotations.iter().filter_map(decoration).collect(),
            code: dr::Module::new(),
        };
        code.types_global_values.iter().for_each(|global| module.declare(global));
        for (position, function) in code.functions.iter().enumerate() {
            let labels = function.blocks.iter().map(|block| block.label_id()).enumerate();
            for (position, id) in labels.chain([(position, function.def_id())]) {
                module.positions[id.expect("it has an id") as usize] = position;
            }
            function.all_inst_iter().for_each(|instruction| module.note_type(instruction));
        }
        Self { code, ..module }
    }

    pub(super) fn ty(&self, id: usize) -> &Type {
        &self.types[id]
    }

    pub(super) fn number(&self, id: usize, decoration: Decoration) -> Option<usize> {
        Some(literal(self.decorations.get(&(id, None, decoration))?) as usize)
    }

    pub(super) fn built_in(&self, id: usize) -> Option<BuiltIn> {
        Some(self.decorations.get(&(id, None, Decoration::BuiltIn))?.unwrap_built_in())
    }

    fn note_type(&mut self, instruction: &Instruction) {
        if let Some((id, ty)) = instruction.result_id.zip(instruction.result_type) {
            self.types[id as usize] = self.types[ty as usize].clone();
        }
    }

    fn declare(&mut self, global: &Instruction) {
        let (own, operands) = (global.result_id.unwrap_or(0) as usize, &global.operands);
        if let Some(ty) = self.declared_type(own, global) {
            return self.types[own] = ty;
        }
        self.note_type(global);
        self.constants[own] = match global.class.opcode {
            Op::Constant => Value::Scalar(self.types[own].wrap(literal(&operands[0]))),
            Op::ConstantTrue => Value::Scalar(1),
            Op::ConstantComposite => {
                operands.iter().map(|member| self.constants[id(member)].clone()).collect()
            }
            Op::Undef => self.types[own].filled(0xA5C3_96F1_5A3C_691F),
            _ => self.types[own].filled(0),
        };
    }

    fn declared_type(&self, own: usize, global: &Instruction) -> Option<Type> {
        let operands = &global.operands;
        let inner = |position: usize| self.types[id(&operands[position])].clone();
        let array = |count| Type::row(inner(0), count, self.number(own, Decoration::ArrayStride));
        Some(match global.class.opcode {
            Op::TypeBool => Type::scalar(1),
            Op::TypeInt | Op::TypeFloat => Type::scalar(literal(&operands[0]) as u32),
            Op::TypeVector => array(Some(literal(&operands[1]) as usize)),
            Op::TypeArray => array(Some(self.constants[id(&operands[1])].bits() as usize)),
            Op::TypeRuntimeArray => array(None),
            Op::TypePointer => inner(1),
            Op::TypeStruct => Type::structure((0..operands.len()).map(|member| {
                let offset = self.decorations.get(&(own, Some(member as u32), Decoration::Offset));
                (offset.map(|offset| literal(offset) as usize), inner(member))
            })),
            _ => return None,
        })
    }
}

fn decoration(annotation: &Instruction) -> Option<(Decorated, Operand)> {
    let (target, member, kind, value) = match &annotation.operands[..] {
        [target, Operand::Decoration(kind), value] => (target, None, kind, value),
        [target, member, Operand::Decoration(kind), value] => (target, Some(member), kind, value),
        _ => return None,
    };
    Some(((id(target), member.map(|it| literal(it) as u32), *kind), value.clone()))
}
