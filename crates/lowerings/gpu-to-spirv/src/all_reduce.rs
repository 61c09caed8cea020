//! `gpu.all_reduce` as a tree in workgroup memory, since Vulkan has no instruction for it.

use std::collections::HashMap;

use gyre_arith::{AddI, CmpI, CombiningKind, Constant, IntPredicate, MinSI, MulI, SubI};
use gyre_gpu::{AddressSpace, AllReduce, BlockDim, Dimension, ThreadId};
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Builder, Cloner, Function, InsertPoint, Ir, Op, Result, Type, Value, ensure};
use gyre_memref::{Alloc, Load, Store};
use gyre_scf::{For, If, Yield};
use gyre_spirv_conversion::{Api, Converter};
use gyre_spirv_dialect::enums::{Capability, MemorySemantics, Scope};
use gyre_spirv_dialect::ops::ControlBarrier;

use crate::ids::{NO_SIZE, WorkgroupSize, stated_workgroup_size};
use crate::uniformity::is_reached_by_all;

/// The elements of workgroup memory for a block whose size the host chooses. A power of two.
const OPEN_SLOTS: u32 = 256;

/// Replaces each `gpu.all_reduce` in a module that a target has no instruction for.
///
/// # Errors
/// If only some threads may reach one, if its body has several blocks or another such op, or if the
/// size of its block is unknown.
pub fn expand_all_reduces(ir: &mut Ir, module: Op, converter: &Converter) -> Result {
    let shared_size = WorkgroupSize::of_module(ir, module);
    // Workgroup memory is scarce, so a function's reductions of one type take turns in it.
    let mut scratches = HashMap::new();
    for op in Vec::from_iter(module.walk(ir).filter_map(|op| op.get::<AllReduce>(ir))) {
        let size = stated_workgroup_size(ir, *op).map_or(shared_size, WorkgroupSize::Fixed);
        if has_instruction(ir, op, converter, !matches!(size, WorkgroupSize::Unknown)) {
            continue;
        }
        ensure!(
            ir,
            op,
            op.uniform(ir) || is_reached_by_all(ir, *op),
            "may be reached by only some threads of a block: mark it 'uniform' if all reach it"
        );
        let is_simple = op.body(ir).blocks(ir).count() <= 1
            && !op.walk(ir).skip(1).any(|nested| nested.is::<AllReduce>(ir));
        ensure!(ir, op, is_simple, "needs a body of one block, without another such reduction");
        let count = match size {
            WorkgroupSize::Fixed(size) => size.into_iter().try_fold(1, u32::checked_mul),
            WorkgroupSize::Open => Some(OPEN_SLOTS),
            WorkgroupSize::Unknown => return Err(op.error(ir, NO_SIZE)),
        };
        let count = count.ok_or_else(|| op.error(ir, "is in a block of too many threads"))?;
        let entry = op.enclosing::<Function>(ir).and_then(|function| function.entry(ir));
        let entry = entry.ok_or_else(|| op.error(ir, "must be in a function"))?;
        let element = op.value(ir).ty(ir);
        let start = InsertPoint::start(ir, entry);
        let loc = op.loc(ir);
        let new = || allocate(&mut ir.builder(start, loc), element, count);
        let scratch = *scratches.entry((entry, element)).or_insert_with(new);
        let b = &mut ir.builder_before(*op);
        match size {
            WorkgroupSize::Fixed(size) => fixed_tree(b, op, size, scratch),
            _ => open_tree(b, op, scratch),
        }
        let first = Constant::index(b, 0);
        let total = Load::build(b, scratch, &[first]);
        // No thread may start the next reduction before all have read this one.
        barrier(b);
        ir.replace_op(*op, &[total]);
    }
    Ok(())
}

/// OpenCL's own reductions are sums and extrema of 32 or 64 bits that all threads reach.
fn has_instruction(ir: &Ir, op: AllReduce, converter: &Converter, can_expand: bool) -> bool {
    use CombiningKind::{And, Mul, Or, Xor};
    let Some(reduction) = op.reduction(ir).filter(|_| converter.api() == Api::OpenCl) else {
        return false;
    };
    let is_wide = op.value(ir).ty(ir).bit_width(ir).is_some_and(|bits| bits >= 32);
    let is_core = op.uniform(ir) && is_wide && !matches!(reduction, And | Mul | Or | Xor);
    is_core || !can_expand || converter.target().has(Capability::GroupNonUniformArithmetic)
}

fn allocate(b: &mut Builder, element: Type, count: u32) -> Value {
    let shape = [Extent::Static(count.into())].into_iter().collect();
    let memory_space = Some(AddressSpace::encode(b, AddressSpace::Workgroup));
    let ty = b.ty(MemRefType { shape, element, layout: None, memory_space });
    Alloc::build(b, &[], &[], ty)
}

/// Each round folds the upper half of the values that are left onto the lower.
fn fixed_tree(b: &mut Builder, op: AllReduce, size: [u32; 3], scratch: Value) {
    let value = op.value(b);
    let thread = thread_number(b, size);
    let mut left: i64 = size.into_iter().map(i64::from).product();
    Store::create(b, value, scratch, &[thread]);
    barrier(b);
    while left > 1 {
        let pairs = Constant::index(b, left / 2);
        left -= left / 2;
        let has_pair = CmpI::build(b, thread, pairs, IntPredicate::Ult);
        fold_pairs(b, op, scratch, thread, has_pair, left);
    }
}

/// For a block of any size. Its threads first take turns in combining their values into the slots.
fn open_tree(b: &mut Builder, op: AllReduce, scratch: Value) {
    let value = op.value(b);
    let mut thread = Constant::index(b, 0);
    let mut threads = Constant::index(b, 1);
    for axis in [Dimension::X, Dimension::Y, Dimension::Z] {
        let id = ThreadId::build(b, axis);
        let before = MulI::build(b, id, threads);
        thread = AddI::build(b, thread, before);
        let size = BlockDim::build(b, axis);
        threads = MulI::build(b, threads, size);
    }
    let slots = Constant::index(b, OPEN_SLOTS.into());
    let is_first = CmpI::build(b, thread, slots, IntPredicate::Ult);
    step_if(b, is_first, |b| _ = Store::create(b, value, scratch, &[thread]));

    let turns = For::create(b, slots, threads, slots, &[], &[]);
    let region = turns.body(b);
    let body = b.append_block(region, &[Type::INDEX]);
    b.with_point(InsertPoint::End(body), |b| {
        let first = turns.induction_variable(b);
        let slot = SubI::build(b, thread, first);
        let has_turn = CmpI::build(b, slot, slots, IntPredicate::Ult);
        step_if(b, has_turn, |b| {
            let so_far = Load::build(b, scratch, &[slot]);
            let both = combine(b, op, so_far, value);
            Store::create(b, both, scratch, &[slot]);
        });
        Yield::create(b, &[]);
    });

    for round in (0..OPEN_SLOTS.ilog2()).rev() {
        let distance = Constant::index(b, 1 << round);
        let with_partner = SubI::build(b, threads, distance);
        let pairs = MinSI::build(b, with_partner, distance);
        let has_pair = CmpI::build(b, thread, pairs, IntPredicate::Slt);
        fold_pairs(b, op, scratch, thread, has_pair, 1 << round);
    }
}

/// Each thread that has a pair combines the slot at some distance into its own.
fn fold_pairs(
    b: &mut Builder,
    op: AllReduce,
    scratch: Value,
    thread: Value,
    has_pair: Value,
    distance: i64,
) {
    step_if(b, has_pair, |b| {
        let distance = Constant::index(b, distance);
        let partner = AddI::build(b, thread, distance);
        let [lhs, rhs] = [thread, partner].map(|at| Load::build(b, scratch, &[at]));
        let both = combine(b, op, lhs, rhs);
        Store::create(b, both, scratch, &[thread]);
    });
}

/// Some threads do something, and all wait for them.
fn step_if(b: &mut Builder, condition: Value, step: impl Fn(&mut Builder)) {
    let then = |b: &mut Builder| {
        step(b);
        Vec::new()
    };
    If::with_bodies(b, condition, &[], then, |_| Vec::new());
    barrier(b);
}

fn thread_number(b: &mut Builder, [width, height, depth]: [u32; 3]) -> Value {
    let mut number = ThreadId::build(b, Dimension::X);
    for (axis, size, stride) in
        [(Dimension::Y, height, width), (Dimension::Z, depth, width * height)]
    {
        if size > 1 {
            let id = ThreadId::build(b, axis);
            let stride = Constant::index(b, stride.into());
            let before = MulI::build(b, id, stride);
            number = AddI::build(b, number, before);
        }
    }
    number
}

/// Unlike `gpu.barrier`, it needn't order the accesses to buffers.
fn barrier(b: &mut Builder) {
    let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
    ControlBarrier::create(b, Scope::Workgroup, Scope::Workgroup, semantics);
}

fn combine(b: &mut Builder, op: AllReduce, lhs: Value, rhs: Value) -> Value {
    if let Some(reduction) = op.reduction(b) {
        return reduction.combine(b, lhs, rhs);
    }
    let body = op.body(b).entry(b).expect("it has a kind or a body");
    let at = b.at;
    let mut cloner = Cloner::within();
    body.args(b).iter().zip([lhs, rhs]).for_each(|(&arg, value)| cloner.map_value(arg, value));
    let mut ops = Vec::from_iter(body.ops(b));
    let yielded = ops.pop().expect("a block has a terminator").operands(b)[0];
    ops.into_iter().for_each(|op| _ = cloner.clone_op(b, op, at));
    cloner.value(yielded).expect("the body is isolated")
}
