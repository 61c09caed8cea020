//! A tile of a product whose threads each keep a small block of totals in registers.
//!
//! A small tile has few blocks. Several crews of threads then each compute the whole tile, for a
//! share of each step's terms. They add up their totals at the end.

use gyre_elemental::{Emitter, Expr};
use gyre_ir_core::types::VectorType;
use gyre_vector::FromElements;

use super::staging::{Stage, for_each_step, lanes_of};
use super::{Tile, is_plain};
use crate::launch::barrier;
use crate::slots::{LANES, Slot, Timing, store};

/// The terms in one trip of the innermost loop.
const TERMS_PER_TRIP: i64 = 8;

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

    /// Where one of its lines is within the tile.
    fn line(&self, number: Expr<'g>) -> Expr<'g> {
        let len = self.run_length();
        (self.thread + number / len * self.threads) * len + number % len
    }

    /// The first line of each of its runs.
    fn runs(&self) -> impl Iterator<Item = Expr<'g>> {
        let numbers = (0..self.len).step_by(self.run_length() as usize);
        numbers.map(|number| self.line(self.thread.graph().index(number)))
    }

    /// For each of four terms of the slice, the factor for each of its lines.
    fn read(&self, e: &mut Emitter<'g, '_>, first: Expr<'g>) -> Vec<Vec<Expr<'g>>> {
        let stage = self.stage;
        let mut lanes = |line, term| lanes_of(e.load(stage.memory, &[stage.offset(line, term)]));
        let mut factors = vec![Vec::new(); LANES as usize];
        if stage.is_along_sum {
            for line in self.runs() {
                factors.iter_mut().zip(lanes(line, first)).for_each(|(term, lane)| term.push(lane));
            }
        } else {
            for (term, factors) in (0..).zip(&mut factors) {
                factors.extend(self.runs().flat_map(|line| lanes(line, first + term)));
            }
        }
        factors
    }
}

pub(super) fn compute<'g>(e: &mut Emitter<'g, '_>, tile: &Tile<'_, 'g>) {
    let (graph, product, tiling) = (e.graph, tile.product, tile.tiling);
    let stages = [0, 1].map(|side| Stage::new(e, tile, side, product.factors[side], 1));
    let threads = [0, 1].map(|side| tiling.size[side] / tiling.block[side]);
    let (crew, member) = tile.group.thread.div_rem(graph.index(threads[0] * threads[1]));
    // Neighbouring threads share a row or a column, which lets their reads be served together.
    let (pair, pairs) = (member % 2, member / 2);
    let numbers = [pairs / threads[1] * 2 + pair, pairs % threads[1]];
    let shares = [0, 1].map(|side| Share {
        stage: &stages[side],
        thread: numbers[side],
        threads: threads[side],
        len: tiling.block[side],
    });

    let own_terms = tiling.depth / tiling.crews;
    let per_trip = own_terms.min(TERMS_PER_TRIP);
    let initial = vec![product.reduction.identity(); (shares[0].len * shares[1].len) as usize];
    let totals = for_each_step(e, tile, &stages, &initial, |e, step, totals| {
        e.repeat(graph.index(own_terms / per_trip), totals, |e, trip, totals| {
            let mut totals = totals.to_vec();
            for offset in (0..per_trip).step_by(LANES as usize) {
                let first = crew * own_terms + trip * per_trip + offset;
                let [left, right] = shares.each_ref().map(|it| it.read(e, first));
                for (term, (left, right)) in (0..).zip(left.iter().zip(&right)) {
                    let position = step * tiling.depth + first + term;
                    add_outer_product(tile, &mut totals, position, left, right);
                    e.values(&totals);
                }
            }
            totals
        })
    });
    let totals =
        if tiling.crews > 1 { add_up_crews(e, tile, crew, member, &totals) } else { totals };

    let height = shares[0].len / tiling.crews;
    let row =
        |row| Slot::at(&product.sides[0], tile.origin[0] + shares[0].line(crew * height + row));
    let len = shares[1].run_length();
    let run = |first| Slot::run(&product.sides[1], (tile.origin[1] + first) / len, len);
    let rows = Vec::from_iter((0..height).map(row));
    let points = Slot::all_pairs(&rows, &Vec::from_iter(shares[1].runs().flat_map(run)));
    let slots = Vec::from_iter(points.iter().zip(totals).map(|(it, total)| tile.result(it, total)));
    store(e, tile.work, &slots, Timing::AsStored);
}

/// Divides a block's rows among the threads that have it, one in each crew. Returns the totals of
/// all crews for this thread's rows.
fn add_up_crews<'g>(
    e: &mut Emitter<'g, '_>,
    tile: &Tile<'_, 'g>,
    crew: Expr<'g>,
    member: Expr<'g>,
    totals: &[Expr<'g>],
) -> Vec<Expr<'g>> {
    let (graph, reduction, crews) = (e.graph, &tile.product.reduction, tile.tiling.crews);
    let (members, vectors) = (tile.group.threads / crews, totals.len() as i64 / LANES);
    let ty = e.builder.ty(VectorType::flat(LANES as u64, reduction.term.ty()));
    let memory = tile.group.allocate(&mut e.builder, tile.group.threads * vectors, ty);
    let place = |crew: Expr<'g>, vector: Expr<'g>| (crew * vectors + vector) * members + member;
    for (number, lanes) in (0..).zip(totals.chunks(LANES as usize)) {
        let vector = graph.apply(FromElements::KIND, lanes, ty);
        e.store(memory, &[place(crew, graph.index(number))], vector);
    }
    barrier(e);
    let mut sums = vec![reduction.identity(); totals.len() / crews as usize];
    for (number, sums) in (0..).zip(sums.chunks_mut(LANES as usize)) {
        let vector = crew * (vectors / crews) + number;
        for other in 0..crews {
            let lanes = lanes_of(e.load(memory, &[place(graph.index(other), vector)]));
            for (sum, lane) in sums.iter_mut().zip(lanes) {
                *sum = sum.combine(reduction.kind, lane);
            }
        }
    }
    sums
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
        *total = counts.choose(total.accumulate(reduction.kind, term), *total);
    }
}
