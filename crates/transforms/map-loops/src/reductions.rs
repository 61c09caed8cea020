//! The reductions of a parallel loop, as one monoid over a list of values: the *state*.
//!
//! A thread may have no iteration, so it needs a state that stands for none. The loop's initial
//! value is no such state, since it must count only once. If a combiner has no known neutral value,
//! the state ends with a flag that says whether it holds anything.

use gyre_arith::*;
use gyre_gpu::Barrier;
use gyre_ir_core::types::constraints::is_signless;
use gyre_ir_core::types::{Extent, IntegerType};
use gyre_ir_core::{Block, Builder, Cloner, Effects, Ir, OpKind, Type, Value};
use gyre_memref::{Load, Store};
use gyre_scf::{If, Parallel};
use gyre_shapes::Mixed::{self, Dynamic, Static};

use crate::bounds::{Bounds, Counters};
use crate::control::{repeat, types_of, when};
use crate::index::{self, ONE, ZERO};
use crate::kernel::{Kernel, byte_size};
use crate::loops;
use crate::obstacle::Obstacle;

const FLAG: Type = Type::I32;

const WITH_IDENTITY: &[(OpKind, CombiningKind)] = &[
    (AddF::KIND, CombiningKind::Add),
    (AddI::KIND, CombiningKind::Add),
    (MulF::KIND, CombiningKind::Mul),
    (MulI::KIND, CombiningKind::Mul),
    (XOrI::KIND, CombiningKind::Xor),
];

const IDEMPOTENT: &[OpKind] = &[
    AndI::KIND,
    OrI::KIND,
    MinSI::KIND,
    MaxSI::KIND,
    MinUI::KIND,
    MaxUI::KIND,
    MinimumF::KIND,
    MaximumF::KIND,
    MinNumF::KIND,
    MaxNumF::KIND,
];

/// What may be combined any number of times without changing the result.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Neutral {
    Identity(CombiningKind),
    Initial,
    Unknown,
}

#[derive(Debug)]
struct Reduction {
    combiner: Block,
    init: Value,
    neutral: Neutral,
}

/// It lasts as long as the loop's `scf.reduce`.
#[derive(Debug)]
pub(crate) struct Reductions {
    all: Vec<Reduction>,
    has_flag: bool,
    /// The size of a state in memory.
    pub bytes: i64,
}

impl Reductions {
    /// Also makes the combiners independent of the loop's body.
    pub(crate) fn of(ir: &mut Ir, op: Parallel) -> Result<Self, Obstacle> {
        let end = loops::body(ir, *op).last(ir).expect("a block has a terminator");
        if end.effects(ir) > Effects::Reads {
            return Err(Obstacle::Combiner);
        }
        let mut bounds = Bounds::new(*op, Counters::MustCancel);
        for user in loops::nested(ir, end) {
            for (position, operand) in user.operands(ir).to_vec().into_iter().enumerate() {
                if !loops::is_inside(ir, operand, end) {
                    let fixed = bounds.invariant(ir, operand).ok_or(Obstacle::Combiner)?;
                    ir.set_operand(user, position, fixed);
                }
            }
        }
        let (mut all, mut bytes) = (Vec::new(), 0);
        for (region, &init) in end.regions(ir).iter().zip(op.inits(ir)) {
            let combiner = region.entry(ir).expect("a reduction has a body");
            let ty = init.ty(ir);
            // `affine` reduces integers with a sign, for which `arith` has no combiner.
            let has_sign = ty.is::<IntegerType>(ir) && !is_signless(ir, ty);
            let size = byte_size(ir, ty).filter(|_| !has_sign);
            bytes += size.ok_or_else(|| Obstacle::of_type(ir, ty))?;
            all.push(Reduction { combiner, init, neutral: neutral_of(ir, combiner) });
        }
        let has_flag = all.iter().any(|reduction| reduction.neutral == Neutral::Unknown);
        let flag_bytes = byte_size(ir, FLAG).filter(|_| has_flag).unwrap_or(0);
        Ok(Self { all, has_flag, bytes: bytes + flag_bytes })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The state of no iteration.
    pub(crate) fn neutral(&self, b: &mut Builder) -> Vec<Value> {
        let mut state = Vec::new();
        for &Reduction { init, neutral, .. } in &self.all {
            let identity = match neutral {
                Neutral::Identity(kind) => kind.build_identity(b, init.ty(b)),
                Neutral::Initial | Neutral::Unknown => None,
            };
            state.push(identity.unwrap_or(init));
        }
        state.extend(self.has_flag.then(|| Constant::integer(b, FLAG, 0)));
        state
    }

    /// The state of one iteration, which has these values.
    pub(crate) fn lift(&self, b: &mut Builder, mut values: Vec<Value>) -> Vec<Value> {
        values.extend(self.has_flag.then(|| Constant::integer(b, FLAG, 1)));
        values
    }

    pub(crate) fn combine(&self, b: &mut Builder, lhs: &[Value], rhs: &[Value]) -> Vec<Value> {
        let apply = |b: &mut Builder| {
            let operands = self.all.iter().zip(lhs.iter().zip(rhs));
            Vec::from_iter(operands.map(|(reduction, (&x, &y))| reduction.apply(b, [x, y])))
        };
        if !self.has_flag {
            return apply(b);
        }
        let flag = self.all.len();
        let empty = Constant::integer(b, FLAG, 0);
        let [has_lhs, has_rhs] =
            [lhs, rhs].map(|it| CmpI::build(b, it[flag], empty, IntPredicate::Ne));
        let has_both = AndI::build(b, has_lhs, has_rhs);
        let choose = |b: &mut Builder| {
            Vec::from_iter((0..flag).map(|at| Select::build(b, has_lhs, lhs[at], rhs[at])))
        };
        let types = types_of(b, &lhs[..flag]);
        let mut state =
            Vec::from_iter(If::with_bodies(b, has_both, &types, apply, choose).results(b));
        state.push(OrI::build(b, lhs[flag], rhs[flag]));
        state
    }

    /// The loop's results, from the state of all its iterations.
    pub(crate) fn results(&self, b: &mut Builder, state: &[Value]) -> Vec<Value> {
        let inits = self.lift(b, self.all.iter().map(|reduction| reduction.init).collect());
        let mut results = self.combine(b, &inits, state);
        results.truncate(self.all.len());
        results
    }

    /// Combines the states of a block's threads in a tree, and gives each thread the result. The
    /// next execution must come after a barrier.
    pub(crate) fn across_block(
        &self,
        b: &mut Builder,
        kernel: &mut Kernel,
        state: Vec<Value>,
    ) -> Vec<Value> {
        let threads = kernel.threads();
        if threads == 1 || self.is_empty() {
            return state;
        }
        let types = types_of(b, &state).into_iter();
        let arrays =
            Vec::from_iter(types.map(|ty| kernel.share(b, &[Extent::Static(threads)], ty)));
        let thread = kernel.thread_number(b);
        store_state(b, &state, &arrays, thread);
        Barrier::create(b);

        let levels = i64::from((threads - 1).ilog2()) + 1;
        repeat(b, [ZERO, Static(levels), ONE], &[], |b, level, _| {
            let half = Constant::index(b, 1 << (levels - 1));
            let distance = Dynamic(ShRUI::build(b, half, level));
            let other = index::add(b, thread, distance);
            let doubled = index::add(b, distance, distance);
            let width = index::min(b, doubled, Static(threads));
            let has_partner = index::compare(b, other, IntPredicate::Ult, width);
            when(b, has_partner, |b| {
                let [own, other] = [thread, other].map(|at| load_state(b, &arrays, at));
                let both = self.combine(b, &own, &other);
                store_state(b, &both, &arrays, thread);
            });
            Barrier::create(b);
            Vec::new()
        });
        load_state(b, &arrays, ZERO)
    }
}

impl Reduction {
    fn apply(&self, b: &mut Builder, operands: [Value; 2]) -> Value {
        let mut cloner = Cloner::within();
        for (&arg, operand) in self.combiner.args(b).iter().zip(operands) {
            cloner.map_value(arg, operand);
        }
        let mut ops = Vec::from_iter(self.combiner.ops(b));
        let returned = ops.pop().expect("a block has a terminator").operands(b)[0];
        let at = b.at;
        for op in ops {
            cloner.clone_op(b, op, at);
        }
        cloner.value(returned).unwrap_or(returned)
    }
}

fn neutral_of(ir: &Ir, combiner: Block) -> Neutral {
    let returned = combiner.last(ir).and_then(|end| end.operands(ir)[0].defining_op(ir));
    let takes_both = |operands: &[Value]| combiner.args(ir).iter().all(|it| operands.contains(it));
    let Some(op) = returned.filter(|op| takes_both(op.operands(ir))) else {
        return Neutral::Unknown;
    };
    let ty = op.result(ir).ty(ir);
    match WITH_IDENTITY.iter().find(|row| row.0 == op.kind(ir)) {
        Some(&(_, kind)) if kind.identity(ir, ty).is_some() => Neutral::Identity(kind),
        _ if IDEMPOTENT.contains(&op.kind(ir)) => Neutral::Initial,
        _ => Neutral::Unknown,
    }
}

pub(crate) fn load_state(b: &mut Builder, arrays: &[Value], at: Mixed) -> Vec<Value> {
    let at = at.to_value(b);
    arrays.iter().map(|&array| Load::build(b, array, &[at])).collect()
}

pub(crate) fn store_state(b: &mut Builder, state: &[Value], arrays: &[Value], at: Mixed) {
    let at = at.to_value(b);
    for (&value, &array) in state.iter().zip(arrays) {
        Store::create(b, value, array, &[at]);
    }
}
