//! Running the iterations of a nest at the ids of threads and blocks.

use gyre_arith::IntPredicate;
use gyre_ir_core::{Builder, Value, recursive};
use gyre_shapes::Mixed::{self, Dynamic, Static};

use crate::control::{move_body, repeat, update_if};
use crate::index::{self, ONE, ZERO};
use crate::kernel::Kernel;
use crate::mapping::Place;
use crate::nest::Nest;

/// Some dimensions of a nest, whose points are numbered and dealt out to some workers in turn.
#[derive(Debug)]
pub(crate) struct Share {
    /// From the one that varies fastest.
    pub dims: Vec<usize>,
    /// The number of points.
    pub count: Mixed,
    /// The worker's own number.
    pub worker: Mixed,
    pub workers: Mixed,
    /// Whether no worker gets a second point.
    pub is_one_turn: bool,
}

impl Share {
    /// Deals out some dimensions to the threads of a block, along the axes that they state or else
    /// by the threads' numbers. The counts are computed at the builder's place.
    pub(crate) fn among_threads(
        b: &mut Builder,
        nest: &Nest,
        dims: Vec<usize>,
        kernel: &Kernel,
    ) -> Vec<Self> {
        let share = |b: &mut Builder, dims: Vec<usize>, worker, workers| Self {
            count: nest.count(b, &dims),
            is_one_turn: nest.most(&dims).is_some_and(|most| most <= workers),
            dims,
            worker,
            workers: Static(workers),
        };
        let Some(axes) = nest.by_axis(&dims) else {
            let thread = b.with_point(kernel.start(b), |b| kernel.thread_number(b));
            return vec![share(b, dims, thread, kernel.threads())];
        };
        let axes = axes.into_iter().enumerate().rev();
        axes.map(|(axis, dims)| share(b, dims, kernel.thread_id(b, axis), kernel.block[axis]))
            .collect()
    }

    /// The dimensions that each worker runs in order.
    pub(crate) fn sequential(b: &mut Builder, nest: &Nest) -> Self {
        let dims = nest.fastest_first(|place| place == Place::Sequential);
        let count = nest.count(b, &dims);
        Self { dims, count, worker: ZERO, workers: ONE, is_one_turn: count == ONE }
    }
}

/// Moves the body of a nest into the code for a worker's points, and returns their state. Only its
/// terminator stays behind.
pub(crate) fn distribute(b: &mut Builder, nest: &Nest, shares: &[Share]) -> Vec<Value> {
    let state = nest.reductions.neutral(b);
    deal(b, nest, shares, &state)
}

#[recursive]
fn deal(b: &mut Builder, nest: &Nest, shares: &[Share], state: &[Value]) -> Vec<Value> {
    let Some((share, inner)) = shares.split_first() else {
        let body = nest.body(b);
        move_body(b, body);
        let values = body.last(b).expect("a block has a terminator").operands(b).to_vec();
        let own = nest.reductions.lift(b, values);
        return nest.reductions.combine(b, state, &own);
    };
    let at_point = |b: &mut Builder, point, state: &[Value]| {
        set_digits(b, nest, &share.dims, point);
        deal(b, nest, inner, state)
    };
    let &Share { count, worker, workers, .. } = share;
    if !share.is_one_turn {
        let range = [worker, count, workers];
        repeat(b, range, state, |b, point, state| at_point(b, Dynamic(point), state))
    } else if count == workers {
        at_point(b, worker, state)
    } else {
        let has_point = index::compare(b, worker, IntPredicate::Ult, count);
        update_if(b, has_point, state, |b| at_point(b, worker, state))
    }
}

/// Makes the body use the digits of a point's number.
fn set_digits(b: &mut Builder, nest: &Nest, dims: &[usize], point: Mixed) {
    let mut rest = point;
    for (position, &dim) in dims.iter().enumerate() {
        let mut digit = rest;
        if position + 1 < dims.len() {
            (rest, digit) = index::div_rem(b, rest, nest.dims[dim].count);
        }
        let (counter, digit) = (nest.body(b).args(b)[dim], digit.to_value(b));
        b.replace_uses(counter, digit);
    }
}
