//! Matrix products, convolutions, and other reductions of two factors.
//!
//! A workgroup computes a tile of the output. It walks along the sum in steps. In each, its threads
//! [stage](staging) a slice of both factors in workgroup memory, and multiply from there. Whatever
//! computes a factor, such as a pad, runs while it is staged. Whatever uses the sum runs at the end.

mod cost;
mod matrices;
mod registers;
mod staging;
mod tiling;

use gyre_arith::{CombiningKind, MulF, MulI};
use gyre_elemental::{Elemental, Expr, Product, Space, are_same_set};

use self::tiling::Tiling;
use crate::launch::{Grid, Host, Workgroup};
use crate::prepare::{in_memory_order, main_load};
use crate::slots::Slot;
use crate::split;

/// What the threads of one workgroup compute.
struct Tile<'a, 'g> {
    work: &'a Elemental<'g>,
    /// What stands for the product in the work.
    whole: Expr<'g>,
    product: &'a Product<'g>,
    summed: Space<'g>,
    tiling: Tiling,
    group: Workgroup<'g>,
    batch: Slot<'g>,
    /// The first row and the first column.
    origin: [Expr<'g>; 2],
}

impl<'g> Tile<'_, 'g> {
    /// The point of the work for a row and a column, with its sum.
    fn result(&self, point: &Slot<'g>, sum: Expr<'g>) -> Slot<'g> {
        let mut slot = point.and(&self.batch);
        slot.bindings.push((self.whole, sum));
        slot
    }
}

/// Whether it adds what multiplying the two factors gives.
fn is_plain(product: &Product) -> bool {
    let term = product.reduction.term;
    product.reduction.kind == CombiningKind::Add
        && (term.is(MulF::KIND) || term.is(MulI::KIND))
        && are_same_set(&Vec::from_iter(term.operands()), &product.factors)
}

pub(crate) fn schedule<'g>(
    host: &mut Host<'g, '_>,
    work: &Elemental<'g>,
    whole: Expr<'g>,
    mut product: Product<'g>,
    may_split: bool,
) {
    let graph = host.graph;
    let variables = &product.reduction.variables;
    product.reduction.variables =
        in_memory_order(main_load(&product.factors, variables), variables);
    let summed = Space::new(graph, product.reduction.variables.iter().copied());
    let tiling = Tiling::choose(host, &product, &summed, may_split);
    if tiling.parts > 1 {
        let mut masked = product.reduction.clone();
        masked.term = product.mask.choose(masked.term, masked.identity());
        return split::in_two(host, work, &[(whole, masked)], tiling.parts, tiling.depth);
    }

    let [rows, columns] = [0, 1].map(|side| product.sides[side].size().ceil_div(tiling.size[side]));
    let tiles = [product.batch.size(), rows, columns];
    let grid = Grid {
        workgroups: graph.volume(&tiles),
        threads: tiling.threads(),
        subgroup: tiling.matrices.map(|matrices| matrices.subgroup),
        description: tiling.to_string(),
    };
    host.launch(grid, |e, group| {
        let place = group.number.delinearize(&tiles);
        let batch = Slot { bindings: product.batch.at(place[0]), is_valid: graph.bool(true) };
        let origin = [0, 1].map(|side| place[side + 1] * tiling.size[side]);
        let tile = Tile { work, whole, product: &product, summed, tiling, group, batch, origin };
        match tiling.matrices {
            Some(matrices) => matrices::compute(e, &tile, matrices),
            None => registers::compute(e, &tile),
        }
    });
}
