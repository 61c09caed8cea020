//! How deeply a kernel's control flow nests once its calls are inlined.
//!
//! Mesa's CPU driver keeps the masks of its lanes on a stack of 80, and ignores the branches and
//! loops that don't fit.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{self, Operand};
use rspirv::spirv::{Op, Word};

/// The most levels that the driver runs rightly.
pub(crate) const MOST_LEVELS: u32 = 78;

/// The depth of a function by itself, and its calls, each with the depth that it is made at.
#[derive(Default)]
struct Outline {
    depth: u32,
    calls: Vec<(Word, u32)>,
}

/// Whether a kernel nests more than [`MOST_LEVELS`] deep.
pub(super) fn is_too_deep(module: &dr::Module, kernel: &str) -> bool {
    let functions = module.functions.iter().filter_map(|it| Some((it.def_id()?, outline(it))));
    let outlines = HashMap::<Word, Outline>::from_iter(functions);
    let function_of = |entry_point: &dr::Instruction| match &entry_point.operands[..] {
        [_, Operand::IdRef(id), Operand::LiteralString(name), ..] if name == kernel => Some(*id),
        _ => None,
    };
    let entries = module.entry_points.iter().filter_map(function_of);
    let mut pending = Vec::from_iter(entries.map(|function| (function, 0)));
    let mut seen = HashSet::new();
    while let Some((function, base)) = pending.pop() {
        let Some(outline) = outlines.get(&function) else { continue };
        if base + outline.depth > MOST_LEVELS {
            return true;
        }
        let calls = outline.calls.iter().map(|&(callee, depth)| (callee, base + depth));
        pending.extend(calls.filter(|&call| seen.insert(call)));
    }
    false
}

/// A header comes before the blocks of its construct, and before its merge block.
fn outline(function: &dr::Function) -> Outline {
    let returns = |block: &&dr::Block| {
        let end = block.instructions.last().map(|end| end.class.opcode);
        matches!(end, Some(Op::Return | Op::ReturnValue))
    };
    let returning = function.blocks.iter().filter(returns).filter_map(dr::Block::label_id);
    let returning = HashSet::<Word>::from_iter(returning);
    let mut depths = HashMap::<Word, u32>::new();
    let mut outline = Outline::default();
    for block in &function.blocks {
        let Some(end) = block.instructions.last() else { continue };
        let mut depth = block.label_id().and_then(|it| depths.get(&it).copied()).unwrap_or(0);
        for instruction in &block.instructions {
            match (instruction.class.opcode, ids(instruction).next()) {
                (Op::FunctionCall, Some(callee)) => outline.calls.push((callee, depth)),
                (Op::SelectionMerge | Op::LoopMerge, Some(merge)) => {
                    // The driver makes the code after an early return a branch of the `if`.
                    let returns_early = ids(end).any(|it| it != merge && returning.contains(&it));
                    depths.entry(merge).or_insert(depth + u32::from(returns_early));
                    depth += 1;
                }
                _ => {}
            }
        }
        outline.depth = outline.depth.max(depth);
        for target in ids(end) {
            depths.entry(target).or_insert(depth);
        }
    }
    outline
}

fn ids(instruction: &dr::Instruction) -> impl Iterator<Item = Word> {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}
