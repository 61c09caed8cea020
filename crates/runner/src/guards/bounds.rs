//! Keeping indices inside the arrays of a workgroup and of an invocation.
//!
//! Robust buffer access doesn't cover those. On a CPU, a stray index would reach the host's memory.

use std::collections::HashMap;

use rspirv::dr::{Builder, Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

/// The instruction that defines each id.
struct Definitions(HashMap<Word, Instruction>);

impl Definitions {
    fn type_of(&self, value: Word) -> Option<&Instruction> {
        self.0.get(&self.0.get(&value)?.result_type?)
    }

    fn operand(&self, of: &Instruction, position: usize) -> Option<&Instruction> {
        self.0.get(&of.operands.get(position)?.id_ref_any()?)
    }

    /// The type that an index leads to.
    fn part(&self, whole: &Instruction, index: Word) -> Option<&Instruction> {
        if whole.class.opcode != Op::TypeStruct {
            return self.operand(whole, 0);
        }
        let &Operand::LiteralBit32(member) = self.0.get(&index)?.operands.first()? else {
            return None;
        };
        self.operand(whole, member as usize)
    }
}

pub(super) fn clamp_indices(builder: &mut Builder) {
    let all = builder.module_ref().all_inst_iter();
    let definitions = Definitions(all.filter_map(|it| Some((it.result_id?, it.clone()))).collect());
    let boolean = builder.type_bool();
    let mut clamper = Clamper { builder, definitions, boolean, zeros: HashMap::new() };
    let mut functions = std::mem::take(&mut clamper.builder.module_mut().functions);
    for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for mut instruction in std::mem::take(&mut block.instructions) {
            if matches!(instruction.class.opcode, Op::AccessChain | Op::InBoundsAccessChain) {
                clamper.clamp_chain(&mut instruction, &mut block.instructions);
            }
            block.instructions.push(instruction);
        }
    }
    builder.module_mut().functions = functions;
}

struct Clamper<'a> {
    builder: &'a mut Builder,
    definitions: Definitions,
    boolean: Word,
    /// The zero of each type of index.
    zeros: HashMap<Word, Word>,
}

impl Clamper<'_> {
    /// Makes each index past the end of its array 0, with instructions that it adds to `code`.
    fn clamp_chain(&mut self, chain: &mut Instruction, code: &mut Vec<Instruction>) -> Option<()> {
        use StorageClass::{Function, Private, Workgroup};
        let Self { builder, definitions, boolean, zeros } = self;
        let (base, indices) = chain.operands.split_first_mut()?;
        let pointer = definitions.type_of(base.id_ref_any()?)?;
        let Operand::StorageClass(Function | Private | Workgroup) = pointer.operands.first()?
        else {
            return None;
        };
        let mut whole = definitions.operand(pointer, 1)?;
        for operand in indices {
            let index = operand.id_ref_any()?;
            if whole.class.opcode == Op::TypeArray {
                let mut length = whole.operands.get(1)?.id_ref_any()?;
                let (ty, length_type) = (definitions.type_of(index)?, definitions.type_of(length)?);
                let id = ty.result_id?;
                let zero = *zeros.entry(id).or_insert_with(|| builder.constant_null(id));
                let mut emit = |op, ty, operands: &[Word]| {
                    let result = builder.id();
                    let operands = operands.iter().map(|&id| Operand::IdRef(id)).collect();
                    code.push(Instruction::new(op, Some(ty), Some(result), operands));
                    result
                };
                if ty.operands.first() != length_type.operands.first() {
                    length = emit(Op::SConvert, id, &[length]);
                }
                let is_inside = emit(Op::ULessThan, *boolean, &[index, length]);
                *operand = Operand::IdRef(emit(Op::Select, id, &[is_inside, index, zero]));
            }
            whole = definitions.part(whole, index)?;
        }
        Some(())
    }
}
