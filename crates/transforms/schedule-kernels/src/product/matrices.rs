//! A tile of a product of halves or bytes, which subgroups multiply as cooperative matrices.

use gyre_arith::{ExtF, ExtSI};
use gyre_elemental::{Emitter, Expr, Machine, Product};
use gyre_gpu::{MatrixRole, MatrixType, MmaCompute, MmaConstant, MmaLoad, MmaStore};
use gyre_ir_core::types::{IntegerType, Signedness, VectorType};
use gyre_ir_core::{Type, Value};

use super::staging::{Stage, for_each_step, lanes_of};
use super::{Tile, is_plain};
use crate::launch::barrier;
use crate::slots::{LANES, Slot, Timing, store};

/// Each line of a matrix in memory must start at a multiple of this many bytes.
const ALIGNMENT: i64 = 16;

/// What matrices multiply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Factors {
    /// `f16`, summed in `f32`.
    Halves,
    /// Signed `i8`, summed in `i32`.
    Bytes,
}

impl Factors {
    /// The kind of number that a factor has been widened from.
    fn of(factor: Expr) -> Option<Self> {
        match (factor.operands().next()?.ty(), factor.ty()) {
            (Type::F16, Type::F32) if factor.is(ExtF::KIND) => Some(Self::Halves),
            (Type::I8, Type::I32) if factor.is(ExtSI::KIND) => Some(Self::Bytes),
            _ => None,
        }
    }

    pub fn bytes(self) -> i64 {
        match self {
            Self::Halves => 2,
            Self::Bytes => 1,
        }
    }
}

/// The matrices of a device.
#[derive(Clone, Copy, Debug)]
pub(super) struct Matrices {
    /// The rows and the columns of a matrix of totals.
    pub size: [i64; 2],
    /// The terms that one instruction adds to each.
    pub depth: i64,
    pub subgroup: i64,
    pub factors: Factors,
}

impl Matrices {
    /// Those that can compute a product, if there are any.
    pub fn for_product(machine: &Machine, product: &Product) -> Option<Self> {
        let [left, right] = product.factors.map(Factors::of);
        let factors = left.filter(|_| left == right && is_plain(product))?;
        let shape = match factors {
            Factors::Halves => machine.half_matrices,
            Factors::Bytes => machine.byte_matrices,
        };
        let [rows, columns, depth] = shape?.map(i64::from);
        let subgroup = i64::from(machine.subgroup?);
        let is_usual = [rows, columns, depth].iter().all(|size| [8, 16, 32].contains(size))
            && rows * columns % (LANES * subgroup) == 0;
        is_usual.then_some(Self { size: [rows, columns], depth, subgroup, factors })
    }

    fn ty(self, e: &Emitter, role: MatrixRole) -> Type {
        let (factor, total) = match self.factors {
            Factors::Halves => (Type::F16, Type::F32),
            Factors::Bytes => {
                (e.builder.ty(IntegerType { width: 8, signedness: Signedness::Signed }), Type::I32)
            }
        };
        let (rows, columns, element) = match role {
            MatrixRole::A => (self.size[0], self.depth, factor),
            MatrixRole::B => (self.depth, self.size[1], factor),
            MatrixRole::C => (self.size[0], self.size[1], total),
        };
        e.builder.ty(MatrixType { rows, columns, element, role })
    }
}

pub(super) fn compute<'g>(e: &mut Emitter<'g, '_>, tile: &Tile<'_, 'g>, matrices: Matrices) {
    let (graph, tiling) = (e.graph, tile.tiling);
    let narrow = tile.product.factors.map(|factor| factor.operand(0));
    let padding = ALIGNMENT / (LANES * matrices.factors.bytes());
    let stages = [0, 1].map(|side| Stage::new(e, tile, side, narrow[side], padding));
    let subgroups = [0, 1].map(|side| graph.index(tiling.size[side] / tiling.block[side]));
    let place = (tile.group.thread / matrices.subgroup).delinearize(&subgroups);
    // Where each of the subgroup's matrices starts within the tile.
    let starts = [0, 1].map(|side| {
        let offsets = (0..tiling.block[side]).step_by(matrices.size[side] as usize);
        Vec::from_iter(offsets.map(|offset| place[side] * tiling.block[side] + offset))
    });

    let ty = matrices.ty(e, MatrixRole::C);
    let zero = graph.apply(MmaConstant::KIND, &[tile.product.reduction.identity()], ty);
    let initial = vec![zero; starts[0].len() * starts[1].len()];
    let totals = for_each_step(e, tile, &stages, &initial, |e, _, totals| {
        let mut totals = e.values(totals);
        for term in (0..tiling.depth).step_by(matrices.depth as usize) {
            let [left, right] = [0, 1].map(|side| {
                let (stage, term) = (&stages[side], graph.index(term));
                let load = |&start| load(e, stage, matrices, side, stage.offset(start, term));
                Vec::from_iter(starts[side].iter().map(load))
            });
            let pairs = left.iter().flat_map(|&first| right.iter().map(move |&it| (first, it)));
            for (total, (first, second)) in totals.iter_mut().zip(pairs) {
                *total = MmaCompute::build(&mut e.builder, first, second, *total, ty);
            }
        }
        totals.into_iter().map(|total| e.known(total)).collect()
    });

    let corners = starts[0].iter().flat_map(|&row| starts[1].iter().map(move |&it| [row, it]));
    finish(e, tile, matrices, corners.zip(totals));
}

/// The matrix of a factor that starts at a vector of its stage.
fn load<'g>(
    e: &mut Emitter<'g, '_>,
    stage: &Stage<'g>,
    matrices: Matrices,
    side: usize,
    first: Expr<'g>,
) -> Value {
    let (first, ty) = (e.value(first), matrices.ty(e, [MatrixRole::A, MatrixRole::B][side]));
    let load = MmaLoad::create(&mut e.builder, stage.memory, &[first], stage.pitch, ty);
    load.set_transpose(&mut e.builder, stage.is_along_sum == (side == 1));
    load.result(&e.builder)
}

/// No thread knows which elements of a matrix it holds. So each matrix goes through workgroup
/// memory, from where the threads take its rows as vectors.
fn finish<'g>(
    e: &mut Emitter<'g, '_>,
    tile: &Tile<'_, 'g>,
    matrices: Matrices,
    totals: impl Iterator<Item = ([Expr<'g>; 2], Expr<'g>)>,
) {
    let (thread, subgroup) = (tile.group.thread, matrices.subgroup);
    let width = matrices.size[1] / LANES;
    let vectors = matrices.size[0] * width;
    let vector = e.builder.ty(VectorType::flat(LANES as u64, tile.whole.ty()));
    let memory =
        tile.group.allocate(&mut e.builder, tile.group.threads / subgroup * vectors, vector);
    let own = thread / subgroup * vectors;
    for ([row, column], total) in totals {
        let (total, start) = (e.value(total), e.value(own));
        MmaStore::create(&mut e.builder, total, memory, &[start], width);
        barrier(e);
        let mut slots = Vec::new();
        for position in (0..vectors).step_by(subgroup as usize).map(|it| thread % subgroup + it) {
            let row = Slot::at(&tile.product.sides[0], tile.origin[0] + row + position / width);
            let run = (tile.origin[1] + column) / LANES + position % width;
            let columns = Slot::run(&tile.product.sides[1], run, LANES);
            let sums = lanes_of(e.load(memory, &[own + position]));
            slots.extend(columns.iter().zip(sums).map(|(it, sum)| tile.result(&row.and(it), sum)));
        }
        barrier(e);
        store(e, tile.work, &slots, Timing::AsStored);
    }
}
