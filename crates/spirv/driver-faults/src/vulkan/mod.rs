//! The faults of Vulkan's drivers, each in a file with its workaround.

mod carried_values;
mod extrema;
mod integer_vectors;
mod loop_exits;
mod lowest_bit;
mod private_indices;
mod wide_arithmetic;
mod wide_comparison;
mod wide_conversion;
mod wide_division;

use gyre_ir_core::{Ir, Op, OpView};
use gyre_spirv_dialect::TargetEnv;
use gyre_spirv_dialect::enums::{Capability, ExecutionMode};
use gyre_spirv_dialect::ops::{IntegerRemainder, Loop, Module, SDiv, UDiv};

/// Whether `i8` and `i16` must be computed in 32 bits. NVIDIA's driver loses the wrap-around of
/// some arithmetic on them, and its registers have 32 bits anyway.
pub fn needs_wide_integers(target: &TargetEnv) -> bool {
    !target.has(Capability::Kernel)
}

/// The ops that a driver gets wrong, and what to do with one.
struct Workaround {
    is_affected: fn(&Ir, Op) -> bool,
    apply: fn(&mut Ir, Op),
}

/// An op gets the first that it needs.
const WORKAROUNDS: &[Workaround] = &[
    Workaround { is_affected: |ir, op| op.is::<Loop>(ir), apply: adapt_loop },
    Workaround { is_affected: extrema::is_affected, apply: extrema::select },
    Workaround { is_affected: integer_vectors::is_affected, apply: integer_vectors::scalarize },
    Workaround { is_affected: private_indices::is_affected, apply: private_indices::clamp },
    Workaround { is_affected: wide_comparison::is_affected, apply: wide_comparison::flip_signs },
    Workaround { is_affected: wide_conversion::is_affected, apply: wide_conversion::expand },
    Workaround { is_affected: wide_division::is_affected, apply: wide_division::expand },
];

/// Replaces the ops of a module that some driver gets wrong.
pub fn work_around(ir: &mut Ir, module: Module) {
    let needed = |ir: &Ir, op| Some((op, WORKAROUNDS.iter().find(|it| (it.is_affected)(ir, op))?));
    let has_rounding_mode = module.declares(ir, ExecutionMode::RoundingModeRTE);
    let (mut pending, mut divides_exactly) = (Vec::new(), false);
    for op in module.walk(ir) {
        pending.extend(needed(ir, op));
        divides_exactly |= wide_arithmetic::is_trigger(ir, op, has_rounding_mode);
    }
    while let Some((op, workaround)) = pending.pop() {
        let (block, previous, next) = (op.block(ir), op.prev(ir), op.next(ir));
        (workaround.apply)(ir, op);
        // What one workaround has built may need another.
        let first = previous.map_or_else(|| block?.first(ir), |previous| previous.next(ir));
        let following = std::iter::successors(first, |op| op.next(ir));
        let built = following.take_while(|&new| new != op && Some(new) != next);
        pending.extend(built.filter_map(|new| needed(ir, new)));
    }
    if divides_exactly {
        lowest_bit::extract_as_fields(ir, module);
        wide_arithmetic::hide_results(ir, module);
    }
}

fn adapt_loop(ir: &mut Ir, op: Op) {
    loop_exits::exit_at_top(ir, Loop::assume(op));
    carried_values::make_scalar(ir, Loop::assume(op));
}

fn is_division(ir: &Ir, op: Op) -> bool {
    op.is::<SDiv>(ir) || op.is::<UDiv>(ir) || op.is::<IntegerRemainder>(ir)
}
