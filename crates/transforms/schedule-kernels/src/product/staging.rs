//! Bringing slices of the factors into workgroup memory.
//!
//! A slice is stored as vectors, which run in the direction in which the factor is contiguous in
//! its own memory. So a transposed operand costs nothing extra.

use gyre_arith::CombiningKind;
use gyre_elemental::{Emitter, Expr, Space};
use gyre_ir_core::attrs::{AttrCodec, Extents};
use gyre_ir_core::types::{Extent, VectorType};
use gyre_ir_core::{Attr, Type, Value};
use gyre_vector::{Extract, FromElements};

use super::Tile;
use crate::launch::barrier;
use crate::prepare::{distance, main_load};
use crate::slots::{LANES, Slot};

/// The slice of one factor for one step: the rows or the columns of the tile, by some terms.
pub(super) struct Stage<'g> {
    side: usize,
    factor: Expr<'g>,
    vector: Type,
    /// Whether a vector holds terms of one row or column, and not one term of several.
    pub is_along_sum: bool,
    /// The vectors in one line of the memory, without and with padding.
    width: i64,
    pub pitch: i64,
    vectors: i64,
    pub memory: Value,
}

impl<'g> Stage<'g> {
    /// `factor` is that of the side, or what it is a conversion of. Each line gets some vectors of
    /// padding, so that threads that read different lines use different banks.
    pub fn new(
        e: &mut Emitter<'g, '_>,
        tile: &Tile<'_, 'g>,
        side: usize,
        factor: Expr<'g>,
        padding: i64,
    ) -> Self {
        let main = main_load(&[factor], &tile.summed.variables);
        let nearest =
            |space: &Space<'g>| space.variables.last().map_or(i64::MAX, |&it| distance(main, it));
        let is_along_sum = nearest(&tile.summed) < nearest(&tile.product.sides[side]);
        let (size, depth) = (tile.tiling.size[side], tile.tiling.depth);
        let (lines, width) =
            if is_along_sum { (size, depth / LANES) } else { (depth, size / LANES) };
        let pitch = width + padding;
        let vectors = lines * width;
        let vector = e.builder.ty(VectorType::flat(LANES as u64, factor.ty()));
        let memory = tile.group.allocate(&mut e.builder, lines * pitch, vector);
        Self { side, factor, vector, is_along_sum, width, pitch, vectors, memory }
    }

    /// The vector of a slice that holds a term for one of the tile's rows or columns.
    pub fn offset(&self, line: Expr<'g>, term: Expr<'g>) -> Expr<'g> {
        match self.is_along_sum {
            true => line * self.pitch + term / LANES,
            false => term * self.pitch + line / LANES,
        }
    }

    /// The numbers of the vectors that a thread stages. With too few vectors, it may have none.
    fn own_vectors(&self, tile: &Tile<'_, 'g>) -> impl Iterator<Item = Expr<'g>> {
        let (thread, threads) = (tile.group.thread, tile.group.threads);
        (0..self.vectors).step_by(threads as usize).map(move |first| thread + first)
    }

    /// One vector of the slice for a step. Terms beyond the sum are zeros.
    fn fetch(&self, tile: &Tile<'_, 'g>, step: Expr<'g>, number: Expr<'g>) -> Expr<'g> {
        let (own, origin) = (&tile.product.sides[self.side], tile.origin[self.side]);
        let (first, line, run) =
            (step * tile.tiling.depth, number / self.width, number % self.width);
        let (places, terms) = match self.is_along_sum {
            true => (
                vec![Slot::at(own, origin + line)],
                Slot::run(&tile.summed, first / LANES + run, LANES),
            ),
            false => (
                Slot::run(own, origin / LANES + run, LANES),
                vec![Slot::at(&tile.summed, first + line)],
            ),
        };
        let mut lanes = Vec::new();
        for term in terms.iter().map(|term| term.and(&tile.batch)) {
            let counts = term.is_valid & term.of(tile.product.mask);
            lanes.extend(
                places.iter().map(|it| counts.choose(it.and(&term).of(self.factor), self.zero())),
            );
        }
        step.graph().apply(FromElements::KIND, &lanes, self.vector)
    }

    /// The product of the two sides' zeros is -0, which changes no sum.
    fn zero(&self) -> Expr<'g> {
        let (graph, ty) = (self.factor.graph(), self.factor.ty());
        match self.side {
            0 => graph.identity(CombiningKind::Add, ty),
            _ => graph
                .constant(Attr::from_bits(graph.context(), ty, [0]).expect("it is a number"), ty),
        }
    }
}

pub(super) fn lanes_of(vector: Expr) -> Vec<Expr> {
    let graph = vector.graph();
    let lane = |lane| {
        let position = Extents::encode(graph.context(), [Extent::Static(lane)][..].into());
        graph.apply_with(
            Extract::KIND,
            &[Some(position)],
            &[vector],
            vector.ty().scalar(graph.context()),
        )
    };
    (0..LANES).map(lane).collect()
}

/// Emits the loop along the sum, and returns the final totals. `multiply` gets the step and the
/// totals so far, while the stages hold that step's slices.
///
/// The loads for the next step are issued before the arithmetic of this one, which hides their
/// latency. The last step loads its own slices again.
pub(super) fn for_each_step<'g>(
    e: &mut Emitter<'g, '_>,
    tile: &Tile<'_, 'g>,
    stages: &[Stage<'g>; 2],
    initial: &[Expr<'g>],
    multiply: impl FnOnce(&mut Emitter<'g, '_>, Expr<'g>, &[Expr<'g>]) -> Vec<Expr<'g>>,
) -> Vec<Expr<'g>> {
    let steps = tile.summed.size().ceil_div(tile.tiling.depth);
    let own = stages.iter().flat_map(|stage| stage.own_vectors(tile).map(move |it| (stage, it)));
    let own = Vec::from_iter(own);
    let fetch = |step| {
        Vec::from_iter(own.iter().map(|(stage, it)| stage.fetch(tile, step, *it % stage.vectors)))
    };

    let before = [initial, &fetch(e.graph.index(0))].concat();
    let mut after = e.repeat(steps, &before, |e, step, carried| {
        let (totals, fetched) = carried.split_at(initial.len());
        e.values(fetched);
        for (&(stage, number), &vector) in own.iter().zip(fetched) {
            let (line, run) = (number / stage.width, number % stage.width);
            let place = line * stage.pitch + run;
            let exists = number.is_below(e.graph.index(stage.vectors));
            e.when(exists, |e| e.store(stage.memory, &[place], vector));
        }
        let next = fetch((step + 1).clamped_below(steps));
        e.values(&next);
        barrier(e);
        let totals = multiply(e, step, totals);
        e.values(&totals);
        barrier(e);
        [totals, next].concat()
    });
    after.truncate(initial.len());
    after
}
