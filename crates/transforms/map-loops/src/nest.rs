//! One form for all parallel loops: an `scf.parallel` that counts from 0 by 1.
//!
//! A nest takes in the loop that it holds, if that is all it does. Where the inner bounds vary, as
//! in the last tile of a tiled loop, the nest counts to a bound for them and tests each point.

use gyre_arith::{AndI, IntPredicate};
use gyre_ir_core::interfaces::LoopRange;
use gyre_ir_core::{Block, BlockPoint, Builder, Effects, InsertPoint, Ir, Op, Type, Value};
use gyre_scf::{If, Parallel, Reduce};
use gyre_shapes::Mixed::{self, Dynamic};

use crate::bounds::{Bounds, Counters};
use crate::control::{move_body, types_of, when};
use crate::index::{self, ONE, ZERO, as_static, known};
use crate::limits::MAX_POINTS;
use crate::mapping::Place;
use crate::obstacle::Obstacle;
use crate::reductions::Reductions;
use crate::{locality, loops};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dim {
    /// The number of iterations, which is known before the nest and never negative.
    pub count: Mixed,
    /// A number that the count never exceeds.
    pub most: Option<i64>,
    pub place: Place,
    /// How scattered the accesses of neighbouring iterations are.
    pub scatter: f64,
}

#[derive(Debug)]
pub(crate) struct Nest {
    /// Its counters are the dimensions' *digits*, from which the body computes the old counters.
    pub op: Parallel,
    pub dims: Vec<Dim>,
    pub reductions: Reductions,
    /// It has no points, or at least so many.
    pub least: i64,
}

impl Nest {
    /// Replaces a parallel loop by a nest.
    pub(crate) fn normalize(ir: &mut Ir, op: Op) -> Result<Self, Obstacle> {
        let ranges = loops::ranges(ir, op).ok_or_else(|| Obstacle::unsupported(ir, op))?;
        let body = loops::body(ir, op);
        let start = InsertPoint::start(ir, body);
        let mut dims = Vec::new();
        for (&range, place) in ranges.iter().zip(Place::all_of(ir, op)) {
            let b = &mut ir.builder_before(op);
            let distance = index::sub(b, known(b, range.upper), known(b, range.lower));
            dims.push(Dim::new(trip_count(b, distance, range.step), place));
        }
        if !fits_index(&dims) {
            return Err(Obstacle::TooManyIterations);
        }
        let loc = op.loc(ir);
        count_by_digits(&mut ir.builder(start, loc), op, &ranges, body);
        ir.retain_args(body, |position| position >= ranges.len());
        if op.results(ir).is_empty() {
            collapse(ir, op, &mut dims);
        }

        let op = rebuild(ir, op, &dims);
        for (dim, &digit) in dims.iter_mut().zip(body.args(ir)) {
            dim.scatter = locality::scatter(ir, *op, digit);
        }
        Ok(Self { op, dims, reductions: Reductions::of(ir, op)?, least: 0 })
    }

    pub(crate) fn body(&self, ir: &Ir) -> Block {
        loops::body(ir, *self.op)
    }

    pub(crate) fn has(&self, test: impl Fn(Place) -> bool) -> bool {
        self.dims.iter().any(|dim| test(dim.place))
    }

    /// The dimensions at some places, from the one that should vary fastest.
    pub(crate) fn fastest_first(&self, test: impl Fn(Place) -> bool) -> Vec<usize> {
        let mut chosen = Vec::from_iter((0..self.dims.len()).rev());
        chosen.retain(|&position| test(self.dims[position].place));
        chosen.sort_by(|&x, &y| {
            let [x, y] = [self.dims[x], self.dims[y]];
            x.place
                .significance()
                .cmp(&y.place.significance())
                .then(x.scatter.total_cmp(&y.scatter))
        });
        chosen
    }

    /// Splits some dimensions by the axis that each one states, if all do.
    pub(crate) fn by_axis(&self, dims: &[usize]) -> Option<[Vec<usize>; 3]> {
        let mut axes = <[Vec<usize>; 3]>::default();
        for &dim in dims {
            axes[self.dims[dim].place.axis()?].push(dim);
        }
        Some(axes).filter(|_| !dims.is_empty())
    }

    /// The number of points in some dimensions.
    pub(crate) fn count(&self, b: &mut Builder, dims: &[usize]) -> Mixed {
        index::product(b, dims.iter().map(|&dim| self.dims[dim].count))
    }

    /// A number that [`Nest::count`] never exceeds.
    pub(crate) fn most(&self, dims: &[usize]) -> Option<i64> {
        dims.iter().try_fold(1, |most: i64, &dim| Some(most.saturating_mul(self.dims[dim].most?)))
    }

    /// The scatter of the best dimension that has several iterations.
    pub(crate) fn least_scatter(&self) -> f64 {
        let varying = self.dims.iter().filter(|dim| dim.count != ONE);
        varying.map(|dim| dim.scatter).fold(f64::INFINITY, f64::min)
    }
}

impl Dim {
    fn new(count: Mixed, place: Place) -> Self {
        Self { count, most: as_static(count), place, scatter: 0.0 }
    }
}

fn fits_index(dims: &[Dim]) -> bool {
    dims.iter().filter_map(|dim| dim.most).fold(1, i64::saturating_mul) <= MAX_POINTS
}

fn trip_count(b: &mut Builder, distance: Mixed, step: Value) -> Mixed {
    let distance = index::max(b, distance, ZERO);
    // The count may be computed where the loop never runs, and its step is anything.
    let step = index::max(b, known(b, step), ONE);
    index::ceil_div(b, distance, step)
}

/// Gives a block a digit for each counter of a loop, and computes the counters from those.
fn count_by_digits(b: &mut Builder, op: Op, ranges: &[LoopRange], block: Block) -> Vec<Mixed> {
    let mut values = Vec::new();
    for (counter, range) in loops::counters(b, op).to_vec().into_iter().zip(ranges) {
        let loc = b.loc;
        let digit = Dynamic(b.add_arg(block, Type::INDEX, loc));
        let value = index::mul_add(b, digit, known(b, range.step), known(b, range.lower));
        let replacement = value.to_value(b);
        b.replace_uses(counter, replacement);
        values.push(value);
    }
    values
}

/// Takes in inner loops, also from behind a condition, for as long as they are all that happens.
fn collapse(ir: &mut Ir, op: Op, dims: &mut Vec<Dim>) {
    let mut innermost = Some(loops::body(ir, op));
    while let Some(inner) = innermost.and_then(|block| only_effect(ir, block)) {
        innermost = match inner.get::<If>(ir) {
            Some(branch) if branch.else_region(ir).ops(ir).count() <= 1 => {
                branch.then_region(ir).entry(ir)
            }
            _ if loops::is_parallel(ir, inner) => absorb(ir, op, inner, dims),
            _ => None,
        };
    }
}

/// The only op of a block that touches memory, if that has no results.
fn only_effect(ir: &Ir, block: Block) -> Option<Op> {
    let mut effects = block.ops(ir).filter(|op| op.effects(ir) > Effects::Partial);
    let first = effects.next()?;
    (effects.next().is_none() && first.results(ir).is_empty()).then_some(first)
}

/// Makes the dimensions of an inner loop those of the outer. Returns the new block of its ops.
fn absorb(ir: &mut Ir, outer: Op, inner: Op, dims: &mut Vec<Dim>) -> Option<Block> {
    let places = Place::all_of(ir, inner);
    if places.contains(&Place::Free) != dims.iter().any(|dim| dim.place == Place::Free) {
        return None;
    }
    let ranges = loops::ranges(ir, inner)?;
    let mut bounds = Bounds::new(outer, Counters::MustCancel);
    let mut all = dims.clone();
    let mut are_exact = Vec::new();
    for (range, place) in ranges.iter().zip(places) {
        let step = bounds.invariant(ir, range.step)?;
        let distance = bounds.of_difference(ir, Dynamic(range.upper), Dynamic(range.lower))?;
        all.push(Dim::new(trip_count(&mut ir.builder_before(outer), distance.value, step), place));
        are_exact.push(distance.is_exact);
    }
    if !fits_index(&all) {
        return None;
    }
    *dims = all;

    let [outer_body, inner_body] = [outer, inner].map(|op| loops::body(ir, op));
    let b = &mut ir.builder_before(inner);
    let counters = count_by_digits(b, inner, &ranges, outer_body);
    let mut in_range = None;
    for dim in (0..ranges.len()).filter(|&dim| !are_exact[dim]) {
        let this = index::compare(b, counters[dim], IntPredicate::Slt, Dynamic(ranges[dim].upper));
        in_range = Some(in_range.map_or(this, |others| AndI::build(b, others, this)));
    }
    let block = match in_range {
        Some(condition) => Some(when(b, condition, |b| move_body(b, inner_body))),
        None => {
            move_body(b, inner_body);
            inner.block(b)
        }
    };
    ir.erase_op(inner);
    block
}

/// Moves a loop's body, whose arguments are digits by now, into an `scf.parallel`.
fn rebuild(ir: &mut Ir, op: Op, dims: &[Dim]) -> Parallel {
    let inits = op.get::<Parallel>(ir).map_or(Vec::new(), |op| op.inits(ir).to_vec());
    let b = &mut ir.builder_before(op);
    let counts = Vec::from_iter(dims.iter().map(|dim| dim.count.to_value(b)));
    let [zeros, ones] = [ZERO, ONE].map(|number| vec![number.to_value(b); dims.len()]);
    let types = types_of(b, &inits);
    let nest = Parallel::create(b, &zeros, &counts, &ones, &inits, &types);
    ir.move_blocks(op.regions(ir)[0], BlockPoint::End(nest.body(ir)));
    let end = loops::body(ir, *nest).last(ir).expect("a block has a terminator");
    if !end.is::<Reduce>(ir) {
        Reduce::create(&mut ir.builder_before(end), &[], 0);
        ir.erase_op(end);
    }
    let results = Vec::from_iter(nest.results(ir));
    ir.replace_op(op, &results);
    nest
}
