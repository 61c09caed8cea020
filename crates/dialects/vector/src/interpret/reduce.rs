//! Reductions and products. Each total takes its terms in row-major order.

use gyre_arith::FastMath;
use gyre_arith::interpret::{combine, convert, floats, fused_multiply_add, multiply_add};
use gyre_interpreter::{
    Assembler, Format, Indices, Lane, Machine, Points, Register, Registers, Semantics,
};
use gyre_ir_core::{Result, Value, ensure};
use gyre_shapes::selected_dims;

use super::{lane_at, shape};
use crate::*;

pub(super) fn define(s: &mut Semantics) {
    s.define(reduction).define(multi_reduction).define(contract).define(outer_product);
    s.define(|asm, op: Fma| {
        floats(asm, *op, FastMath::NONE, fused_multiply_add);
        Ok(())
    });
}

/// A vector whose dimensions run along some loops of a nest.
struct Operand {
    lanes: Registers,
    format: Format,
    sizes: Indices,
    loops: Vec<usize>,
}

impl Operand {
    fn new(asm: &Assembler, value: Value, loops: impl IntoIterator<Item = usize>) -> Self {
        let (lanes, format) = (asm.lanes(value), asm.format(value));
        Self { lanes, format, sizes: shape(asm, value), loops: loops.into_iter().collect() }
    }

    fn at(&self, trip: &[i64]) -> Register {
        self.lanes.at(lane_at(&self.sizes, self.loops.iter().map(|&dim| trip[dim])))
    }

    fn read(&self, m: &Machine, trip: &[i64], format: Format) -> Lane {
        let lane = m[self.at(trip)];
        if format == self.format {
            return lane;
        }
        convert(self.format.scalar(lane.bits), format).depending_on(lane)
    }
}

/// For each trip of a nest, combines one factor, or the product of two, into a lane of the result.
/// Without an accumulator, the first trip that reaches a lane starts it.
fn accumulate(
    asm: &mut Assembler,
    kind: CombiningKind,
    factors: Vec<Operand>,
    accumulator: Option<Value>,
    (result, kept): (Value, Vec<usize>),
) -> Result {
    accumulator.inspect(|&start| asm.copy(&[start], [result]));
    let mut sizes = Indices::new();
    for (&dim, &size) in factors.iter().flat_map(|factor| factor.loops.iter().zip(&factor.sizes)) {
        sizes.resize(sizes.len().max(dim + 1), 1);
        sizes[dim] = size;
    }
    let result = Operand::new(asm, result, kept);
    let (format, has_start) = (result.format, accumulator.is_some());
    asm.step(move |m| {
        for trip in Points::of(&sizes) {
            let is_kept = |dim: usize| trip[dim] == 0 || result.loops.contains(&dim);
            let is_first = !has_start && (0..trip.len()).all(is_kept);
            let (total, lhs) = (result.at(&trip), factors[0].read(m, &trip, format));
            m[total] = match factors.get(1).map(|factor| factor.read(m, &trip, format)) {
                None if is_first => lhs,
                None => combine(kind, format, m[total], lhs),
                Some(rhs) if is_first => combine(CombiningKind::Mul, format, lhs, rhs),
                Some(rhs) => multiply_add(kind, format, m[total], [lhs, rhs]),
            };
        }
        Ok(())
    });
    Ok(())
}

fn reduction(asm: &mut Assembler, op: Reduction) -> Result {
    let terms = Operand::new(asm, op.vector(asm), 0..shape(asm, op.vector(asm)).len());
    accumulate(asm, op.combining(asm), vec![terms], op.accumulator(asm), (op.result(asm), vec![]))
}

fn multi_reduction(asm: &mut Assembler, op: MultiReduction) -> Result {
    let (loops, reduced) = (0..shape(asm, op.vector(asm)).len(), op.dims(asm));
    let terms = Operand::new(asm, op.vector(asm), loops.clone());
    let kept = loops.filter(|&dim| !reduced.contains(&(dim as i64))).collect();
    accumulate(
        asm,
        op.combining(asm),
        vec![terms],
        Some(op.accumulator(asm)),
        (op.result(asm), kept),
    )
}

fn contract(asm: &mut Assembler, op: Contract) -> Result {
    let maps = op.indexing_maps(asm);
    let [lhs, rhs, kept] = [0, 1, 2].map(|at| selected_dims(&maps[at]).expect("it was verified"));
    let factors = vec![Operand::new(asm, op.lhs(asm), lhs), Operand::new(asm, op.rhs(asm), rhs)];
    let is_float = |format| matches!(format, Format::Float(_));
    let has_floats = is_float(asm.format(op.result(asm)));
    let are_alike = factors.iter().all(|factor| is_float(factor.format) == has_floats);
    ensure!(asm, op, are_alike, "can't be interpreted with both integers and floats");
    accumulate(asm, op.combining(asm), factors, Some(op.accumulator(asm)), (op.result(asm), kept))
}

fn outer_product(asm: &mut Assembler, op: OuterProduct) -> Result {
    let rank = shape(asm, op.result(asm)).len();
    let factors =
        vec![Operand::new(asm, op.lhs(asm), [0]), Operand::new(asm, op.rhs(asm), 1..rank)];
    let result = (op.result(asm), (0..rank).collect());
    accumulate(asm, op.combining(asm), factors, op.accumulator(asm), result)
}
