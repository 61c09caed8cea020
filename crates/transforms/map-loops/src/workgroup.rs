//! Running one iteration in all threads of a block.
//!
//! The threads share the inner parallel loops. The code around those is *uniform*: each thread
//! computes and reads the same, so all take the same branches and reach the same barriers. Only the
//! first thread, the *leader*, runs what writes. A barrier separates accesses that may conflict.

use std::collections::{HashMap, HashSet};

use gyre_gpu::Barrier;
use gyre_ir_core::interfaces::RegionBranch;
use gyre_ir_core::{Block, Effects, InsertPoint, Ir, Op, Traits, recursive};
use gyre_memref::{Allocation, Load, Store};

use crate::distribute::{Share, distribute};
use crate::kernel::{Kernel, byte_size};
use crate::loops;
use crate::mapping::{self, Place};
use crate::nest::Nest;

/// The parallel loops in a block, also those inside its loops and branches. `None` if the code
/// around them can't be uniform, since the leader has a result that it can't pass on.
#[recursive]
pub(crate) fn loops_to_share(ir: &Ir, block: Block) -> Option<Vec<Op>> {
    let mut found = Vec::new();
    let mut is_safe = true;
    for op in block.ops(ir) {
        let before = found.len();
        if loops::is_parallel(ir, op) && !mapping::is_sequential(ir, op) {
            found.push(op);
        } else if is_structured(ir, op) {
            let inner = blocks_of(ir, op).into_iter().map(|block| loops_to_share(ir, block));
            found.extend(inner.collect::<Option<Vec<_>>>().unwrap_or_default().concat());
        }
        let is_for_leader = || found.len() == before && op.effects(ir) == Effects::Writes;
        let can_pass_on = op.results(ir).types(ir).all(|ty| byte_size(ir, ty).is_some());
        is_safe &= can_pass_on || !is_for_leader();
    }
    is_safe.then_some(found)
}

fn is_structured(ir: &Ir, op: Op) -> bool {
    op.interface::<RegionBranch>(ir).is_some()
        && op.regions(ir).iter().all(|region| region.blocks(ir).count() <= 1)
}

fn blocks_of(ir: &Ir, op: Op) -> Vec<Block> {
    op.regions(ir).iter().filter_map(|region| region.entry(ir)).collect()
}

/// What the threads have done to memory since the last barrier, or are about to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Accesses {
    #[default]
    None,
    /// Any thread reads.
    Read,
    /// The leader reads and writes.
    Leader,
    /// Any thread reads and writes.
    Write,
}

impl Accesses {
    fn of_all(ir: &Ir, op: Op) -> Self {
        match op.effects(ir) {
            Effects::Pure | Effects::Partial => Self::None,
            _ if op.is::<Allocation>(ir) => Self::None,
            Effects::Reads | Effects::Allocates => Self::Read,
            Effects::Writes => Self::Write,
        }
    }

    /// Any two buffers may overlap.
    fn may_conflict(self, next: Self) -> bool {
        let are_alike = self == next && next != Self::Write;
        self != Self::None && next != Self::None && !are_alike
    }
}

struct Team<'a> {
    kernel: &'a mut Kernel,
    shared: HashMap<Op, Nest>,
    /// The ops that hold a shared loop.
    around: HashSet<Op>,
    pending: Accesses,
}

/// Spreads the inner nests of a body over a block. Returns whether the threads need a barrier
/// before they run the body again.
pub(crate) fn share(ir: &mut Ir, kernel: &mut Kernel, body: Block, inner: Vec<Nest>) -> bool {
    let around = inner.iter().flat_map(|nest| nest.op.ancestors(ir).skip(1)).collect();
    let shared = inner.into_iter().map(|nest| (*nest.op, nest)).collect();
    let mut team = Team { kernel, shared, around, pending: Accesses::None };
    team.run_block(ir, body);
    team.pending != Accesses::None
}

impl Team<'_> {
    #[recursive]
    fn run_block(&mut self, ir: &mut Ir, block: Block) {
        for op in Vec::from_iter(block.ops(ir).filter(|op| !op.has(ir, Traits::TERMINATOR))) {
            if let Some(nest) = self.shared.remove(&op) {
                self.spread(ir, &nest);
            } else if self.around.contains(&op) {
                self.settle(ir, op);
                for inner in blocks_of(ir, op) {
                    self.run_block(ir, inner);
                    self.settle(ir, inner.last(ir).expect("a block has a terminator"));
                }
            } else {
                match Accesses::of_all(ir, op) {
                    Accesses::Write => self.lead(ir, op),
                    accesses => self.prepare(ir, op, accesses),
                }
            }
        }
    }

    /// Puts a barrier before an op if its accesses need one.
    fn prepare(&mut self, ir: &mut Ir, op: Op, accesses: Accesses) {
        if self.pending.may_conflict(accesses) {
            self.settle(ir, op);
        }
        if accesses != Accesses::None {
            self.pending = accesses;
        }
    }

    /// Completes all accesses before an op.
    fn settle(&mut self, ir: &mut Ir, op: Op) {
        if std::mem::take(&mut self.pending) != Accesses::None {
            Barrier::create(&mut ir.builder_before(op));
        }
    }

    fn spread(&mut self, ir: &mut Ir, nest: &Nest) {
        let op = *nest.op;
        self.prepare(ir, op, Accesses::of_all(ir, op));
        let b = &mut ir.builder_before(op);
        let dims = nest.fastest_first(|place| place != Place::Sequential);
        let mut shares = Share::among_threads(b, nest, dims, self.kernel);
        shares.push(Share::sequential(b, nest));
        let own = distribute(b, nest, &shares);
        let all = nest.reductions.across_block(b, self.kernel, own);
        let results = nest.reductions.results(b, &all);
        if !results.is_empty() {
            self.pending = Accesses::Read;
        }
        ir.replace_op(op, &results);
    }

    /// Leaves an op to the leader, which passes its results on through workgroup memory.
    fn lead(&mut self, ir: &mut Ir, op: Op) {
        self.prepare(ir, op, Accesses::Leader);
        let used = Vec::from_iter(op.results(ir).filter(|result| result.is_used(ir)));
        let next = op.next(ir).expect("the terminator follows");
        let loc = op.loc(ir);
        let b = &mut ir.builder(InsertPoint::Before(next), loc);
        let mut cells = Vec::new();
        for &result in &used {
            let ty = result.ty(b);
            let cell = self.kernel.share(b, &[], ty);
            let passed_on = Load::build(b, cell, &[]);
            b.replace_uses(result, passed_on);
            cells.push(cell);
        }
        b.at = InsertPoint::after(b, op);
        self.kernel.in_leader(b, |b| {
            let at = b.at;
            b.move_op(op, at);
            for (&result, cell) in used.iter().zip(cells) {
                Store::create(b, result, cell, &[]);
            }
        });
        if !used.is_empty() {
            Barrier::create(b);
            self.pending = Accesses::Read;
        }
    }
}
