//! Each op's instruction and layout, against Khronos's grammar.

use gyre_ir_core::def::Arity;
use gyre_ir_core::{OpKind, Registry, Slot};
use gyre_spirv_dialect::encoding::{ExtendedSet, Opcode, Part};
use gyre_spirv_dialect::enums::{Enum, MemorySemantics, Scope};
use gyre_spirv_dialect::{DIALECT, Instruction, ops};
use pretty_assertions::assert_eq;
use rspirv::grammar::{self, LogicalOperand, OperandKind, OperandQuantifier};

fn instructions() -> Vec<(OpKind, Opcode, Vec<Part>)> {
    let registry = Registry::new().with(gyre_spirv_dialect::register);
    let describe = |kind| {
        let instruction = registry.interface::<Instruction>(kind)?;
        Some((kind, instruction.opcode, instruction.layout(kind)))
    };
    DIALECT.kinds().filter_map(describe).collect()
}

fn in_grammar(opcode: Opcode) -> (&'static str, &'static [LogicalOperand]) {
    let (table, number) = match opcode {
        Opcode::Core(opcode) => {
            let entry = grammar::INSTRUCTION_TABLE.get(opcode);
            return (entry.opname, entry.operands);
        }
        Opcode::Extended(ExtendedSet::Glsl, n) => (&grammar::GLSL_STD_450_INSTRUCTION_TABLE, n),
        Opcode::Extended(ExtendedSet::OpenCl, n) => (&grammar::OPENCL_STD_100_INSTRUCTION_TABLE, n),
        Opcode::Extended(ExtendedSet::DebugPrintf, n) => {
            (&grammar::NONSEMANTIC_DEBUGPRINTF_INSTRUCTION_TABLE, n)
        }
    };
    let entry = table.lookup_opcode(number).unwrap();
    (entry.opname, entry.operands)
}

#[test]
fn only_ops_that_depend_on_their_module_lack_an_instruction() {
    let encoded = instructions();
    let others = DIALECT.kinds().filter(|&kind| encoded.iter().all(|entry| entry.0 != kind));
    insta::assert_debug_snapshot!(Vec::from_iter(others));
}

#[test]
fn an_op_is_the_instruction_of_its_name() {
    for (kind, opcode, _) in instructions() {
        let name = match kind.name().split('.').collect::<Vec<_>>()[1..] {
            [name] | ["GL" | "CL", name] => name.to_owned(),
            [vendor, name] => format!("{name}{vendor}"),
            _ => panic!("{kind:?} has an unusual name"),
        };
        assert_eq!(name, in_grammar(opcode).0);
    }
}

#[test]
fn a_layout_has_each_operand_and_attribute_once() {
    for (kind, _, layout) in instructions() {
        let (mut groups, mut slots) = (Vec::new(), Vec::new());
        for part in layout {
            match part {
                Part::Operands(group) => groups.push(group),
                Part::Enum(slot, _) | Part::EnumId(slot, _) => slots.push(slot),
                Part::Literal(slot) | Part::Literals(slot) => slots.push(slot),
                Part::TypeId(slot) | Part::StringId(slot) => slots.push(slot),
                Part::MemoryAccess { access, alignment } => slots.extend([access, alignment]),
                Part::ResultStorageClass => {}
            }
        }
        let signature = kind.signature();
        assert_eq!(groups, Vec::from_iter(0..signature.operands.len()), "{kind:?}");
        assert_eq!(slots, Vec::from_iter((0..signature.attrs.len() as u8).map(Slot)), "{kind:?}");
    }
}

#[test]
fn a_layout_fits_the_grammar() {
    use OperandKind::{IdMemorySemantics, IdRef, IdResult, IdResultType, IdScope};
    for (kind, opcode, layout) in instructions() {
        let (results, operands): (Vec<_>, Vec<_>) = (in_grammar(opcode).1.iter())
            .partition(|operand| matches!(operand.kind, IdResult | IdResultType));
        if let Opcode::Core(_) = opcode {
            assert_eq!(results.len(), 2 * kind.signature().results.len(), "{kind:?}");
        }
        // The grammar leaves the arguments of image operands to their flags.
        let has_arguments = operands.iter().any(|it| it.kind == OperandKind::ImageOperands);
        assert_eq!(layout.len(), operands.len() + usize::from(has_arguments), "{kind:?}");
        for (part, operand) in layout.iter().zip(operands) {
            let is_id = matches!(
                part,
                Part::Operands(_) | Part::EnumId(..) | Part::TypeId(_) | Part::StringId(_)
            );
            assert_eq!(is_id, [IdRef, IdScope, IdMemorySemantics].contains(&operand.kind));
            if let &Part::Operands(group) = part {
                let is_variadic = kind.signature().operands[group].arity == Arity::Variadic;
                assert_eq!(is_variadic, operand.quantifier == OperandQuantifier::ZeroOrMore);
            }
        }
    }
}

#[test]
fn attributes_go_between_operands() {
    let (.., layout) = instructions().into_iter().find(|it| it.0 == ops::AtomicIAdd::KIND).unwrap();
    let scope = Part::EnumId(ops::AtomicUpdate::MEMORY_SCOPE, Scope::DEF);
    let semantics = Part::EnumId(ops::AtomicUpdate::SEMANTICS, MemorySemantics::DEF);
    assert_eq!(layout, [Part::Operands(0), scope, semantics, Part::Operands(1)]);
}
