//! Ops that move whole tiles or slices: packing, unpacking, gathering and scattering.

use gyre_arith::IndexCast;
use gyre_arith::IntPredicate::Sle;
use gyre_elemental::{Emitter, Expr};
use gyre_ir_core::{Block, Builder, InsertPoint, Op, Result, Type, Value};
use gyre_linalg::{Pack, Tiling, Unpack, element_type};
use gyre_scf::{Forall, InParallel};
use gyre_shapes::{Bounds, Mixed, shape_of};
use gyre_tensor::{ExtractSlice, Gather, ParallelInsertSlice, Scatter, tensor_of};

use crate::sweep::Sweep;

impl<'g> Sweep<'g, '_> {
    pub fn pack(&mut self, op: Pack) -> Result {
        let (graph, input, tiling) = (self.graph, op.input(self.ir), op.tiling(self.ir));
        let (plain, packed) = (self.shape(input), self.shape(op.dest(self.ir)));
        let tiles = self.check_tiles(*op, &tiling, &plain, &packed);
        self.replace(*op, &packed, |sweep, point| {
            let (outer, inner) = point.split_at(plain.len());
            let mut indices = outer.to_vec();
            for (&dim, &index) in tiling.outer_order.iter().zip(outer) {
                indices[dim] = index;
            }
            let mut is_inside = graph.bool(true);
            for ((&dim, &tile), &index) in tiling.tiled_dims.iter().zip(&tiles).zip(inner) {
                indices[dim] = indices[dim] * tile + index;
                is_inside = is_inside & indices[dim].is_below(plain[dim]);
            }
            let element = sweep.element(input, &indices);
            let padding = op.padding(sweep.ir).map(|padding| graph.scalar(sweep.ir, padding));
            Ok(is_inside.choose(element, padding.unwrap_or(graph.poison(element.ty()))))
        })
    }

    pub fn unpack(&mut self, op: Unpack) -> Result {
        let (input, tiling) = (op.input(self.ir), op.tiling(self.ir));
        let (packed, plain) = (self.shape(input), self.shape(op.dest(self.ir)));
        let tiles = self.check_tiles(*op, &tiling, &plain, &packed);
        self.replace(*op, &plain, |sweep, point| {
            let mut outer = point.to_vec();
            let mut inner = Vec::new();
            for (&dim, &tile) in tiling.tiled_dims.iter().zip(&tiles) {
                let (quotient, rest) = point[dim].div_rem(tile);
                outer[dim] = quotient;
                inner.push(rest);
            }
            let indices = tiling.outer_order.iter().map(|&dim| outer[dim]).chain(inner);
            Ok(sweep.element(input, &Vec::from_iter(indices)))
        })
    }

    /// The tiles must cover the plain tensor. Returns their sizes.
    fn check_tiles(
        &mut self,
        op: Op,
        tiling: &Tiling,
        plain: &[Expr<'g>],
        packed: &[Expr<'g>],
    ) -> Vec<Expr<'g>> {
        let tiles = self.graph.mixed(self.ir, &tiling.tiles);
        self.require_same_shape(op, &packed[plain.len()..], &tiles);
        for (&dim, &count) in tiling.outer_order.iter().zip(packed) {
            match tiling.tiled_dims.iter().position(|&tiled| tiled == dim) {
                Some(tile) => {
                    let covers = plain[dim].compare(Sle, count * tiles[tile]);
                    self.require(op, covers, format_args!("has too few tiles for dimension {dim}"));
                }
                None => self.require_equal(op, plain[dim], count, dim),
            }
        }
        tiles
    }

    pub fn gather(&mut self, op: Gather) -> Result {
        let (graph, input, table) = (self.graph, op.input(self.ir), op.indices(self.ir));
        let (dims, own) = (op.dims(self.ir), self.shape(input));
        let mut shape = self.shape(table);
        shape.pop();
        let rows = shape.len();
        let keeps_dims = shape_of(self.ir, op.result(self.ir)).len() == rows + own.len();
        let is_gathered = |dim: usize| dims.contains(&(dim as i64));
        let kept = Vec::from_iter((0..own.len()).filter(|&dim| keeps_dims || !is_gathered(dim)));
        shape.extend(kept.iter().map(|&it| if is_gathered(it) { graph.index(1) } else { own[it] }));
        self.replace(*op, &shape, |sweep, point| {
            let mut indices = sweep.coordinates(table, &point[..rows], &dims, own.len());
            for (&dim, &index) in kept.iter().zip(&point[rows..]) {
                indices[dim] = indices[dim] + index;
            }
            let element = sweep.element(input, &indices);
            Ok(graph.is_inside(&indices, &own).choose(element, graph.poison(element.ty())))
        })
    }

    /// Where the slice for one row of a table of coordinates starts.
    fn coordinates(
        &self,
        table: Value,
        row: &[Expr<'g>],
        dims: &[i64],
        rank: usize,
    ) -> Vec<Expr<'g>> {
        let graph = self.graph;
        let mut offsets = vec![graph.index(0); rank];
        for (column, &dim) in dims.iter().enumerate() {
            let coordinate = self.element(table, &[row, &[graph.index(column as i64)]].concat());
            offsets[dim as usize] = match coordinate.ty() {
                Type::INDEX => coordinate,
                _ => graph.apply(IndexCast::KIND, &[coordinate], Type::INDEX),
            };
        }
        offsets
    }

    /// The coordinates are unique, so it is an `scf.forall` that inserts one slice for each row of
    /// their table.
    pub fn scatter(&mut self, op: Scatter) -> Result {
        let mut rows = self.shape(op.indices(self.ir));
        rows.pop();
        let count = self.graph.volume(&rows);
        let (dest, trips) = (op.dest(self.ir), self.emitter_before(*op).value(count));
        let (forall, body) = forall_over(&mut self.ir.builder_before(*op), trips, dest);
        let (counter, shared) = (body.args(self.ir)[0], body.args(self.ir)[1]);
        let row = self.graph.value(counter, Type::INDEX).below(count).delinearize(&rows);
        self.scatter_row(op, body, row, shared);
        let scattered = forall.result(self.ir);
        self.ir.replace_op(*op, &[scattered]);
        self.regions(*forall)
    }

    /// Fills the body of that loop.
    fn scatter_row(&mut self, op: Scatter, body: Block, mut row: Vec<Expr<'g>>, shared: Value) {
        let (input, dest, dims) = (op.input(self.ir), op.dest(self.ir), op.dims(self.ir));
        let b = &mut self.ir.builder_before(body.parent(self.ir).expect("it is a loop's body"));
        let mut taken = gyre_tensor::sizes(b, input);
        taken[..row.len()].fill(Mixed::Static(1));
        let mut put = gyre_tensor::sizes(b, dest);
        for &dim in &dims {
            put[dim as usize] = Mixed::Static(1);
        }
        let element = element_type(b, dest.ty(b));
        let slice_type = tensor_of(b, shape_of(b, input)[row.len()..].into(), element);

        let offsets = self.coordinates(op.indices(self.ir), &row, &dims, put.len());
        row.resize(taken.len(), self.graph.index(0));
        let loc = op.loc(self.ir);
        let mut emitter = Emitter::new(self.graph, self.ir.builder(InsertPoint::End(body), loc));
        let mut bounds = |offsets: Vec<Expr<'g>>, sizes| {
            Bounds::contiguous(offsets.into_iter().map(|it| emitter.mixed(it)).collect(), sizes)
        };
        let (from, to) = (bounds(row, taken), bounds(offsets, put));
        let b = &mut emitter.builder;
        let slice = ExtractSlice::with_bounds(b, input, &from, slice_type);
        let updates = InParallel::create(b).body(b);
        b.at = InsertPoint::End(b.append_block(updates, &[]));
        ParallelInsertSlice::with_bounds(b, slice, shared, &to);
    }
}

/// An `scf.forall` from zero up to some trips, and its empty body. That takes the counter and the
/// shared tensor.
fn forall_over(b: &mut Builder, trips: Value, tensor: Value) -> (Forall, Block) {
    const DYNAMIC: i64 = i64::MIN;
    let (lower, upper, step) = (vec![0], vec![DYNAMIC], vec![1]);
    let ty = tensor.ty(b);
    let forall = Forall::create(b, &[], &[trips], &[], &[tensor], lower, upper, step, &[ty]);
    let region = forall.body(b);
    (forall, b.append_block(region, &[Type::INDEX, ty]))
}
