//! A tile of a product whose threads each keep a small block of totals in registers.

use gyre_elemental::{Emitter, Expr};

use super::staging::{Stage, for_each_step, lanes_of};
use super::{Tile, is_plain};
use crate::slots::{LANES, Slot, Timing, store};

/// A thread's rows of the tile, or its columns.
///
/// Threads that follow each other read vectors that do. So a thread has runs of four if the vectors
/// run that way, and otherwise single lines.
struct Share<'a, 'g> {
    stage: &'a Stage<'g>,
    /// The thread's number among those that divide this side, and how many they are.
    thread: Expr<'g>,
    threads: i64,
    len: i64,
}

impl<'g> Share<'_, 'g> {
    fn run_length(&self) -> i64 {
        if self.stage.is_along_sum { 1 } else { LANES }
    }

    /// The numbers of its runs within the tile.
    fn runs(&self) -> impl Iterator<Item = Expr<'g>> {
        (0..self.len / self.run_length()).map(|run| self.thread + run * self.threads)
    }

    /// For each of four terms of a step, the factor for each of its rows or columns.
    fn read(&self, e: &mut Emitter<'g, '_>, quad: Expr<'g>) -> Vec<Vec<Expr<'g>>> {
        let mut factors = vec![Vec::new(); LANES as usize];
        if self.stage.is_along_sum {
            for line in self.runs() {
                let lanes = self.lanes(e, line * self.stage.pitch + quad);
                factors.iter_mut().zip(lanes).for_each(|(term, lane)| term.push(lane));
            }
        } else {
            for (term, factors) in (0..).zip(&mut factors) {
                for run in self.runs() {
                    factors.extend(self.lanes(e, (quad * LANES + term) * self.stage.pitch + run));
                }
            }
        }
        factors
    }

    fn lanes(&self, e: &mut Emitter<'g, '_>, position: Expr<'g>) -> Vec<Expr<'g>> {
        lanes_of(e.load(self.stage.memory, &[position]))
    }
}

pub(super) fn compute<'g>(e: &mut Emitter<'g, '_>, tile: &Tile<'_, 'g>) {
    let (product, tiling) = (tile.product, tile.tiling);
    let stages = [0, 1].map(|side| Stage::new(e, tile, side, product.factors[side], 1));
    // Neighbouring threads share a row or a column, which lets their reads be served together.
    let threads = [0, 1].map(|side| tiling.size[side] / tiling.block[side]);
    let (pair, pairs) = (tile.group.thread % 2, tile.group.thread / 2);
    let numbers = [pairs / threads[1] * 2 + pair, pairs % threads[1]];
    let shares = [0, 1].map(|side| Share {
        stage: &stages[side],
        thread: numbers[side],
        threads: threads[side],
        len: tiling.block[side],
    });

    let initial = vec![product.reduction.identity(); (shares[0].len * shares[1].len) as usize];
    let totals = for_each_step(e, tile, &stages, &initial, |e, step, totals| {
        e.repeat(e.graph.index(tiling.depth / LANES), totals, |e, quad, totals| {
            let [left, right] = shares.each_ref().map(|share| share.read(e, quad));
            let mut totals = totals.to_vec();
            for (term, (left, right)) in (0..).zip(left.iter().zip(&right)) {
                add_outer_product(
                    tile,
                    &mut totals,
                    step * tiling.depth + quad * LANES + term,
                    left,
                    right,
                );
                e.values(&totals);
            }
            totals
        })
    });

    let [rows, columns] = [0, 1].map(|side| {
        let (space, len) = (&product.sides[side], shares[side].run_length());
        let slots = |run| Slot::run(space, tile.origin[side] / len + run, len);
        Vec::from_iter(shares[side].runs().flat_map(slots))
    });
    let points = Slot::all_pairs(&rows, &columns);
    let slots = Vec::from_iter(points.iter().zip(totals).map(|(it, total)| tile.result(it, total)));
    store(e, tile.work, &slots, Timing::AsStored);
}

/// Adds the term at one position of the sum to each total.
fn add_outer_product<'g>(
    tile: &Tile<'_, 'g>,
    totals: &mut [Expr<'g>],
    position: Expr<'g>,
    left: &[Expr<'g>],
    right: &[Expr<'g>],
) {
    let (reduction, factors) = (&tile.product.reduction, tile.product.factors);
    // The zeros that are staged beyond the end are harmless only in a plain product.
    let counts = if is_plain(tile.product) {
        position.graph().bool(true)
    } else {
        let term = Slot::at(&tile.summed, position).and(&tile.batch);
        term.is_valid & term.of(tile.product.mask)
    };
    let pairs = left.iter().flat_map(|&first| right.iter().map(move |&second| (first, second)));
    for (total, (first, second)) in totals.iter_mut().zip(pairs) {
        let term = reduction.term.substitute(&[(factors[0], first), (factors[1], second)]);
        *total = counts.select(total.accumulate(reduction.kind, term), *total);
    }
}
