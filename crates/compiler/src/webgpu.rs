//! Makes a module mean the same after its translation to WGSL.

use gyre_ir_core::types::{IntegerType, Signedness};
use gyre_ir_core::{Attr, Float, Function, InsertPoint, Ir, Op, OpKind, Result, Type, ensure};
use gyre_rewrite_driver::lanes;
use gyre_spirv_dialect::enums::StorageClass;
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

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

/// This comes last, since canonicalization would undo some of it.
pub(crate) fn adapt_to_wgsl(ir: &mut Ir, module: Module) -> Result {
    for op in Vec::from_iter(module.walk(ir)) {
        let is_signed_atomic = op.is::<AtomicSMax>(ir) || op.is::<AtomicSMin>(ir);
        ensure!(ir, op, !is_signed_atomic, "is signed, but for WebGPU buffers are unsigned");
        if SIGNED.contains(&op.kind(ir)) {
            use_signed_types(ir, op);
        } else if let Some(constant) = op.get::<Constant>(ir) {
            hide_if_not_finite(ir, constant);
        }
    }
    Ok(())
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
    let (result, signless) = (op.result(ir), op.result(ir).ty(ir));
    if let Some(ty) = signed(ir, signless) {
        let (after, loc) = (InsertPoint::after(ir, op), op.loc(ir));
        let back = Bitcast::create(&mut ir.builder(after, loc), result, signless);
        ir.replace_uses_if(result, back.result(ir), |ir, operand| operand.user(ir) != *back);
        ir.set_type(result, ty);
    }
}

/// WGSL refuses a constant that is NaN or infinite, so its bits pass through a variable.
fn hide_if_not_finite(ir: &mut Ir, op: Constant) -> Option<()> {
    let (value, ty) = (op.result(ir), op.result(ir).ty(ir));
    let is_finite = |lane: Float| !lane.is_nan() && !lane.is_infinite();
    if ty.scalar(ir) != Type::F32 || lanes::all(ir, value, is_finite) {
        return None;
    }
    let (words, entry) = (ty.with_scalar(ir, Type::I32), op.enclosing::<Function>(ir)?.entry(ir)?);
    let each = (0..types::lanes(ir, ty)).map(|at| lanes::lane(ir, op.value(ir), at.into()));
    let bits = Attr::from_bits(ir, words, each.collect::<Option<Vec<u64>>>()?)?;
    let (pointer, start) =
        (types::pointer(ir, words, StorageClass::Function), InsertPoint::start(ir, entry));
    let b = &mut ir.builder_before(*op);
    let variable =
        b.with_point(start, |b| Variable::build(b, None, StorageClass::Function, pointer));
    let bits = Constant::build(b, bits, words);
    Store::create(b, variable, bits);
    let loaded = Load::build(b, variable);
    let float = Bitcast::build(b, loaded, ty);
    ir.replace_op(*op, &[float]);
    Some(())
}
