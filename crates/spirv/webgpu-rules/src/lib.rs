//! Makes a `spirv.module` mean the same after its translation to WGSL.

mod comparisons;
mod constants;
mod roundings;
mod uniforms;

use gyre_ir_core::types::{IntegerType, Signedness};
use gyre_ir_core::{InsertPoint, Ir, Op, OpKind, Result, Slot, Type, ensure};
use gyre_spirv_dialect::ops::*;

pub use self::comparisons::compare_bits;
pub use self::roundings::keep_roundings;
pub use self::uniforms::bind_push_constants;

/// The instructions that read or give signed numbers, apart from comparisons. In WGSL the type
/// says that, and naga goes by the type alone.
const SIGNED: &[OpKind] = &[
    BitFieldSExtract::KIND,
    ConvertFToS::KIND,
    ConvertSToF::KIND,
    SDiv::KIND,
    SMod::KIND,
    SNegate::KIND,
    SRem::KIND,
    ShiftRightArithmetic::KIND,
    gl::FindSMsb::KIND,
    gl::SAbs::KIND,
    gl::SClamp::KIND,
    gl::SMax::KIND,
    gl::SMin::KIND,
    gl::SSign::KIND,
];

/// Replaces what WGSL lacks or reads otherwise, and refuses what has no equivalent.
///
/// This comes last, since canonicalization would undo some of it.
///
/// # Errors
/// If an op has no equivalent, as a signed atomic or a compare-exchange hasn't.
pub fn adapt_to_wgsl(ir: &mut Ir, module: Module) -> Result {
    constants::hide_refused(ir, module);
    for op in Vec::from_iter(module.walk(ir)) {
        let is_signed_atomic = op.is::<AtomicSMax>(ir) || op.is::<AtomicSMin>(ir);
        ensure!(ir, op, !is_signed_atomic, "is signed, but for WebGPU buffers are unsigned");
        let is_strong = op.is::<AtomicCompareExchange>(ir);
        ensure!(ir, op, !is_strong, "must not fail by chance, but WebGPU's compare-exchange may");
        if SIGNED.contains(&op.kind(ir)) {
            use_signed_types(ir, op);
        } else if op.is::<LogicalAnd>(ir) || op.is::<LogicalOr>(ir) {
            select_lanes(ir, op);
        } else if op.is::<Load>(ir) {
            drop_hints(ir, op, [Load::MEMORY_ACCESS, Load::ALIGNMENT]);
        } else if op.is::<Store>(ir) {
            drop_hints(ir, op, [Store::MEMORY_ACCESS, Store::ALIGNMENT]);
        }
    }
    Ok(())
}

/// naga makes `&&` and `||` of these ops, which take no vectors.
fn select_lanes(ir: &mut Ir, op: Op) {
    let &[lhs, rhs] = op.operands(ir) else { return };
    if lhs.ty(ir) == Type::I1 {
        return;
    }
    let [on_true, on_false] = if op.is::<LogicalAnd>(ir) { [rhs, lhs] } else { [lhs, rhs] };
    let selected = Select::build(&mut ir.builder_before(op), lhs, on_true, on_false);
    ir.replace_op(op, &[selected]);
}

/// WGSL has no hints for an access, and naga can't read one that states an alignment.
fn drop_hints(ir: &mut Ir, access: Op, slots: [Slot; 2]) {
    for slot in slots {
        ir.set_attr(access, slot, None);
    }
}

fn use_signed_types(ir: &mut Ir, op: Op) {
    let lane = ir.ty(IntegerType { width: 32, signedness: Signedness::Signed });
    let signed = |ir: &Ir, ty: Type| (ty.scalar(ir) == Type::I32).then(|| ty.with_scalar(ir, lane));
    // The others of these two count bits.
    let has_counts = op.is::<ShiftRightArithmetic>(ir) || op.is::<BitFieldSExtract>(ir);
    for position in 0..if has_counts { 1 } else { op.operands(ir).len() } {
        let operand = op.operands(ir)[position];
        if let Some(ty) = signed(ir, operand.ty(ir)) {
            let cast = Bitcast::build(&mut ir.builder_before(op), operand, ty);
            ir.set_operand(op, position, cast);
        }
    }
    let result = op.result(ir);
    let signless = op.result(ir).ty(ir);
    if let Some(ty) = signed(ir, signless) {
        let after = InsertPoint::after(ir, op);
        let loc = op.loc(ir);
        let back = Bitcast::create(&mut ir.builder(after, loc), result, signless);
        ir.replace_uses_if(result, back.result(ir), |ir, operand| operand.user(ir) != *back);
        ir.set_type(result, ty);
    }
}
