//! The second launch of a reduction: one block combines what the blocks of the first have left.

use std::collections::HashSet;

use gyre_ir_core::{Builder, Effects, InsertPoint, Ir, Op, Traits, Type, Value};
use gyre_memref::{Alloc, Dealloc, Load, Store};
use gyre_shapes::Mixed::{self, Dynamic, Static};

use crate::control::{repeat, types_of};
use crate::index::as_static;
use crate::kernel::{Kernel, dense};
use crate::nest::Nest;
use crate::obstacle::check_type;
use crate::reductions::{load_state, store_state};
use crate::scratch::allocate_row;
use crate::{Limits, loops};

/// How many ops after a loop are searched for the stores of its results.
const MAX_EPILOGUE: usize = 32;

/// Ends a kernel whose leaders each have the state of their block, and replaces the nest's results.
/// Returns the second kernel.
pub(crate) fn finish(
    ir: &mut Ir,
    nest: &Nest,
    first: &Kernel,
    state: &[Value],
    blocks: Mixed,
    limits: &Limits,
) -> Kernel {
    let b = &mut ir.builder_before(*first.launch);
    let types = types_of(b, state).into_iter();
    let partials = Vec::from_iter(types.map(|ty| allocate_row(b, blocks, ty)));
    first.in_leader(&mut first.builder(ir), |b| {
        let block = first.block_number(b);
        store_state(b, state, &partials, block);
    });

    let reductions = &nest.reductions;
    let threads = limits.block_for(as_static(blocks).unwrap_or(i64::MAX), reductions.bytes);
    let mut kernel = Kernel::create(&mut ir.builder_before(*nest.op), [threads, 1, 1], limits);
    let b = &mut kernel.builder(ir);
    let neutral = reductions.neutral(b);
    let range = [kernel.thread_number(b), blocks, Static(threads)];
    let own = repeat(b, range, &neutral, |b, block, state| {
        let partial = load_state(b, &partials, Dynamic(block));
        reductions.combine(b, state, &partial)
    });
    let all = reductions.across_block(b, &mut kernel, own);
    kernel.in_leader(b, |b| {
        let results = reductions.results(b, &all);
        match Epilogue::of(b, *nest.op) {
            Some(epilogue) => epilogue.move_here(b, *nest.op, &results),
            None => pass_to_host(b, *nest.op, &kernel, &results),
        }
    });
    for buffer in partials {
        Dealloc::create(&mut ir.builder_before(*nest.op), buffer);
    }
    kernel
}

fn pass_to_host(b: &mut Builder, op: Op, kernel: &Kernel, results: &[Value]) {
    for (old, &result) in op.results(b).zip(results) {
        let ty = b.ty(dense(&[], result.ty(b)));
        let cell = Alloc::build(&mut b.builder_before(*kernel.launch), &[], &[], ty);
        Store::create(b, result, cell, &[]);
        let host = &mut b.builder_before(op);
        let loaded = Load::build(host, cell, &[]);
        Dealloc::create(host, cell);
        b.replace_uses(old, loaded);
    }
}

/// The code after a loop that only stores its results. In the kernel, it spares the host a wait.
struct Epilogue {
    /// The op in which the loop is being mapped.
    holder: Op,
    /// Pure ops that don't depend on the results.
    independent: Vec<Op>,
    dependent: Vec<Op>,
}

impl Epilogue {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let holder = op.parent(ir)?;
        let mut epilogue = Self { holder, independent: Vec::new(), dependent: Vec::new() };
        let mut awaited = HashSet::<Op>::from_iter(op.results(ir).flat_map(|it| it.users(ir)));
        let following = std::iter::successors(holder.next(ir), |op| op.next(ir));
        let mut following = following.take(MAX_EPILOGUE);
        while !awaited.is_empty() {
            let next = following.next().filter(|op| !op.has(ir, Traits::TERMINATOR))?;
            if awaited.remove(&next) && can_move_to_kernel(ir, next) {
                awaited.extend(next.results(ir).flat_map(|result| result.users(ir)));
                epilogue.dependent.push(next);
            } else if epilogue.is_independent(ir, op, next) {
                epilogue.independent.push(next);
            } else {
                return None;
            }
        }
        Some(epilogue)
    }

    fn is_independent(&self, ir: &Ir, op: Op, next: Op) -> bool {
        let is_source = |source: Op| source == op || self.dependent.contains(&source);
        let mut sources = next.operands(ir).iter().filter_map(|&it| loops::owner(ir, it));
        next.regions(ir).is_empty()
            && next.effects(ir) <= Effects::Partial
            && !sources.any(is_source)
    }

    fn move_here(self, b: &mut Builder, op: Op, results: &[Value]) {
        for op in self.independent {
            b.move_op(op, InsertPoint::Before(self.holder));
        }
        let at = b.at;
        for op in self.dependent {
            b.move_op(op, at);
        }
        for (old, &result) in op.results(b).zip(results) {
            b.replace_uses(old, result);
        }
    }
}

/// Arithmetic on `index` stays, since that is narrower in a kernel.
fn can_move_to_kernel(ir: &Ir, op: Op) -> bool {
    let types = || op.operand_types(ir).chain(op.results(ir).types(ir));
    let is_store = op.is::<Store>(ir) || op.is::<gyre_affine::Store>(ir);
    let is_arithmetic = op.has(ir, Traits::ELEMENTWISE)
        && op.effects(ir) == Effects::Pure
        && types().all(|ty| ty != Type::INDEX && ty.bit_width(ir).is_some());
    let is_on_device =
        |ty| check_type(ir, ty).is_ok() && gyre_memref::memory_space(ir, ty).is_none();
    (is_store || is_arithmetic) && types().all(is_on_device)
}
