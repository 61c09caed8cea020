//! Valid instructions that PoCL, or the translator to LLVM that most OpenCL drivers share, gets
//! wrong or can't link.

use gyre_ir_core::{Builder, Ir, Op, OpKind, Type, Value};
use gyre_spirv_dialect::enums::{AddressingModel, BuiltIn, LoopControl};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

use crate::built_ins::Coordinates;

/// What becomes a call to the library for every operand, apart from the extended instructions.
const TESTS: [OpKind; 5] =
    [IsFinite::KIND, IsInf::KIND, IsNan::KIND, Ordered::KIND, Unordered::KIND];

/// What becomes a call for vectors.
const CONVERSIONS: [OpKind; 5] =
    [ConvertFToS::KIND, ConvertFToU::KIND, ConvertSToF::KIND, ConvertUToF::KIND, FConvert::KIND];

const TRIGONOMETRIC: [OpKind; 3] = [cl::Cos::KIND, cl::Sin::KIND, cl::Tan::KIND];

/// Replaces the ops of a module that some driver gets wrong.
pub fn work_around(ir: &mut Ir, module: Module) {
    let is_wide = module.addressing_model(ir) == AddressingModel::Physical64;
    let size_type = if is_wide { Type::I64 } else { Type::I32 };
    let mut local_ids = None;
    for op in Vec::from_iter(module.walk(ir)) {
        if let Some(op) = op.get::<Loop>(ir) {
            drop_unroll_hint(ir, op);
            if op.parent(ir).is_some_and(|parent| !parent.is::<Func>(ir)) {
                let add = || Coordinates::of(ir, module, BuiltIn::LocalInvocationId, size_type);
                let local_ids = *local_ids.get_or_insert_with(add);
                hide_uniformity(ir, op, local_ids);
            }
        } else if let Some(shift) = op.get::<Shift>(ir) {
            match_widths(&mut ir.builder_before(op), shift);
        } else if let Some(value) = replacement(&mut ir.builder_before(op), op) {
            ir.replace_op(op, &[value]);
        }
    }
}

/// A loop with barriers and this hint gives wrong results. LLVM unrolls small loops unasked.
fn drop_unroll_hint(ir: &mut Ir, op: Loop) {
    op.set_control(ir, op.control(ir).difference(LoopControl::UNROLL));
}

/// PoCL puts barriers of its own into a loop that all invocations run alike, and may then take the
/// wrong side of a branch around it. So the exit seems to depend on the invocation.
fn hide_uniformity(ir: &mut Ir, op: Loop, local_ids: Coordinates) {
    let merge = op.merge_block(ir);
    let ends = op.body(ir).blocks(ir).filter_map(|block| block.last(ir)?.get(ir));
    let leaves =
        |it: &BranchConditional| [it.on_true(ir), it.on_false(ir)].map(Some).contains(&merge);
    for exit in Vec::from_iter(ends.filter(leaves)) {
        let b = &mut ir.builder_before(*exit);
        let id = local_ids.load_x(b);
        let impossible = Constant::integer(b, id.ty(b), i32::MAX.into());
        let never = IEqual::build(b, id, impossible);
        let condition = exit.condition(b);
        let disguised = LogicalNotEqual::build(b, condition, never);
        ir.set_operand(*exit, 0, disguised);
    }
}

/// LLVM's shifts have operands of one type, and the translator doesn't convert the distance.
fn match_widths(b: &mut Builder, shift: Shift) {
    let (ty, distance) = (shift.lhs(b).ty(b), shift.rhs(b));
    if ty.scalar(b).bit_width(b) != distance.ty(b).scalar(b).bit_width(b) {
        let converted = UConvert::build(b, distance, ty);
        b.set_operand(*shift, 1, converted);
    }
}

fn replacement(b: &mut Builder, op: Op) -> Option<Value> {
    let kind = op.kind(b);
    if kind == cl::SAbs::KIND {
        return Some(magnitude(b, op.operands(b)[0]));
    }
    // A large angle in one lane spoils the small ones in the others.
    if TRIGONOMETRIC.contains(&kind) && op.result(b).ty(b).scalar(b) != Type::F16 {
        return each_lane(b, op);
    }
    // The library of a device without `cl_khr_fp16` lacks `f16`, though LLVM computes with it.
    if !op.operand_types(b).chain(op.results(b).types(b)).any(|ty| ty.scalar(b) == Type::F16) {
        return None;
    }
    if CONVERSIONS.contains(&kind) {
        each_lane(b, op)
    } else if TESTS.contains(&kind) || is_float_function(b, op) {
        Some(compute_in_f32(b, op))
    } else {
        None
    }
}

fn is_float_function(ir: &Ir, op: Op) -> bool {
    op.is::<cl::FloatUnary>(ir) || op.is::<cl::FloatBinary>(ir) || op.is::<cl::FloatTernary>(ir)
}

/// The library's `abs` is poison for the least integer.
fn magnitude(b: &mut Builder, x: Value) -> Value {
    let ty = x.ty(b);
    let zero = Constant::integer(b, ty, 0);
    let is_negative = SLessThan::build(b, x, zero);
    let negated = ISub::build(b, zero, x);
    Select::build(b, is_negative, negated, x)
}

fn compute_in_f32(b: &mut Builder, op: Op) -> Value {
    let mut operands = op.operands(b).to_vec();
    for operand in &mut operands {
        *operand = apply(b, FConvert::KIND, *operand, Type::F32);
    }
    let (kind, ty) = (op.kind(b), op.result(b).ty(b));
    if ty.scalar(b) != Type::F16 {
        return b.build(kind, &operands, ty);
    }
    let wide_type = ty.with_scalar(b, Type::F32);
    let wide = b.build(kind, &operands, wide_type);
    apply(b, FConvert::KIND, wide, Type::F16)
}

/// An op with one operand as one for each lane, unless it is on a scalar.
fn each_lane(b: &mut Builder, op: Op) -> Option<Value> {
    let (kind, input, ty) = (op.kind(b), op.operands(b)[0], op.result(b).ty(b));
    let lane = ty.scalar(b);
    (lane != ty && op.discardable(b).is_none()).then(|| apply(b, kind, input, lane))
}

/// An instruction with one operand, on a scalar or on each lane of a vector.
fn apply(b: &mut Builder, kind: OpKind, input: Value, lane_type: Type) -> Value {
    let ty = input.ty(b).with_scalar(b, lane_type);
    if ty == lane_type {
        return b.build(kind, &[input], ty);
    }
    let mut lanes = Vec::new();
    for index in 0..types::lanes(b, ty) {
        let lane = CompositeExtract::at(b, input, &[index as i32]);
        lanes.push(b.build(kind, &[lane], lane_type));
    }
    CompositeConstruct::build(b, &lanes, ty)
}
