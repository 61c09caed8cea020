//! Reductions and products. Each total takes its terms in row-major order.

use gyre_arith::FastMath;
use gyre_arith::interpret::{
    combine, convert, floats, fused_multiply_add, multiply_add, number_register,
};
use gyre_interpreter::{
    Assembler, Format, Indices, Lane, Machine, Points, Register, Registers, Semantics,
};
use gyre_ir_core::{Op, Result, ensure};

use super::{lane_at, shape};
use crate::*;

pub(super) fn define(s: &mut Semantics) {
    s.define(|asm, op: Reduction| accumulate(asm, *op));
    s.define(|asm, op: MultiReduction| accumulate(asm, *op));
    s.define(|asm, op: Contract| accumulate(asm, *op));
    s.define(|asm, op: OuterProduct| accumulate(asm, *op));
    s.define(scan);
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
    fn new(asm: &Assembler, Along { value, loops }: Along) -> Self {
        let (lanes, format) = (asm.lanes(value), asm.format(value));
        Self { lanes, format, sizes: shape(asm, value), loops }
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

/// Without an accumulator or a mask, the first trip that reaches a lane starts it.
fn accumulate(asm: &mut Assembler, op: Op) -> Result {
    let nest = Accumulation::of(asm, op).expect("the op accumulates");
    let sizes = Indices::from_iter(nest.loops(asm).iter().map(|dim| dim.size.cast_signed()));
    let Accumulation { kind, factors, accumulator, result, mask } = nest;
    if let Some(start) = accumulator {
        asm.copy(&[start], [result.value]);
    } else if mask.is_some() {
        let identity = kind.identity(asm, result.value.ty(asm)).expect("it can be interpreted");
        let identity = number_register(asm, identity);
        asm.gather([identity], [asm.scalar(result.value)]);
    }
    let has_start = accumulator.is_some() || mask.is_some();
    let factors = Vec::from_iter(factors.into_iter().map(|factor| Operand::new(asm, factor)));
    let mask = mask.map(|mask| Operand::new(asm, mask));
    let result = Operand::new(asm, result);
    let format = result.format;
    let is_float = |format| matches!(format, Format::Float(_));
    let are_alike = factors.iter().all(|factor| is_float(factor.format) == is_float(format));
    ensure!(asm, op, are_alike, "can't be interpreted with both integers and floats");
    asm.step(move |m| {
        for trip in Points::of(&sizes) {
            if let Some(mask) = &mask {
                let is_on = m[mask.at(&trip)];
                m[result.at(&trip)] = m[result.at(&trip)].depending_on(is_on);
                if is_on.bits == 0 {
                    continue;
                }
            }
            let is_kept = |dim: usize| trip[dim] == 0 || result.loops.contains(&dim);
            let is_first = !has_start && (0..trip.len()).all(is_kept);
            let (total, lhs) = (result.at(&trip), factors[0].read(m, &trip, format));
            m[total] = match factors.get(1).map(|factor| factor.read(m, &trip, format)) {
                None if is_first => lhs,
                None => combine(m, kind, format, m[total], lhs),
                Some(rhs) if is_first => combine(m, CombiningKind::Mul, format, lhs, rhs),
                Some(rhs) => multiply_add(m, kind, format, m[total], [lhs, rhs]),
            };
        }
        Ok(())
    });
    Ok(())
}

fn scan(asm: &mut Assembler, op: Scan) -> Result {
    let ir = asm.ir();
    let values = [op.vector(ir), op.initial(ir), op.totals(ir), op.last(ir)];
    let [terms, initial, totals, last] = values.map(|value| asm.lanes(value));
    let kind = op.combining(ir);
    let format = asm.format(op.vector(ir));
    let is_inclusive = op.inclusive(ir);
    let lines = Vec::from_iter(op.lines(ir));
    asm.step(move |m| {
        for (number, line) in lines.iter().enumerate() {
            let mut total = m[if is_inclusive { terms.at(line[0]) } else { initial.at(number) }];
            m[totals.at(line[0])] = total;
            for pair in line.windows(2) {
                let term = m[terms.at(pair[usize::from(is_inclusive)])];
                total = combine(m, kind, format, total, term);
                m[totals.at(pair[1])] = total;
            }
            m[last.at(number)] = total;
        }
        Ok(())
    });
    Ok(())
}
