//! Which counter should vary fastest, so that neighbouring threads touch neighbouring elements.
//!
//! A value's *slope* estimates how much it changes from one iteration to the next. That of a memref
//! is how far its first element moves.

use std::collections::HashMap;

use gyre_arith::{AddI, DivUI, MulI, SubI};
use gyre_ir_core::interfaces::OperandEffects;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Effects, Ir, Op, Type, Value};
use gyre_memref::SubView;
use gyre_memref::layout::{row_major, strides};

use crate::index::{as_static, known};
use crate::{bounds, loops};

/// What a dynamic size or factor is taken to be.
const TYPICAL_SIZE: i64 = 1024;

/// How much more an access counts for each loop around it.
const TYPICAL_TRIPS: f64 = 8.0;

/// Loops beyond so many add no weight.
const MAX_DEPTH: usize = 16;

/// How far apart the accesses of two neighbouring iterations of a loop are: the sum of the
/// logarithms of the distances, weighted by how often each access runs.
pub(crate) fn scatter(ir: &Ir, op: Op, counter: Value) -> f64 {
    let mut slopes = Slopes { ir, known: HashMap::from([(counter, 1.0)]) };
    let mut total = 0.0;
    for op in op.walk(ir).skip(1) {
        if let Some(distance) = slopes.of_access(op) {
            let around = op.ancestors(ir).filter(|&outer| loops::is_loop(ir, outer));
            let depth = around.take(MAX_DEPTH).count();
            total += distance.abs().ln_1p() * TYPICAL_TRIPS.powi(depth as i32);
        }
        slopes.visit(op);
    }
    total
}

struct Slopes<'a> {
    ir: &'a Ir,
    known: HashMap<Value, f64>,
}

impl Slopes<'_> {
    fn of(&self, value: Value) -> f64 {
        self.known.get(&value).copied().unwrap_or(0.0)
    }

    fn visit(&mut self, op: Op) {
        let ir = self.ir;
        let slope = self.of_results(op);
        if slope != 0.0 {
            self.known.extend(op.results(ir).map(|result| (result, slope)));
        }
        // A loop's first operands are its lower bounds, unless it has none.
        for (&counter, &lower) in loops::counters(ir, op).iter().zip(op.operands(ir)) {
            self.known.insert(counter, self.of(lower));
        }
    }

    fn of_results(&self, op: Op) -> f64 {
        let ir = self.ir;
        if let Some(view) = op.get::<SubView>(ir) {
            let offsets = view.bounds(ir).offsets.into_iter();
            let offsets = offsets.map(|offset| offset.as_dynamic().map_or(0.0, |it| self.of(it)));
            return self.of_address(view.input(ir), offsets);
        }
        let steepest = op.operands(ir).iter().map(|&it| self.of(it).abs()).fold(0.0, f64::max);
        if op.own_effects(ir) > Effects::Partial {
            return steepest.min(1.0) * TYPICAL_SIZE as f64;
        }
        let &[lhs, rhs] = op.operands(ir) else { return steepest };
        let size = |value| as_static(known(ir, value)).unwrap_or(TYPICAL_SIZE);
        if op.is::<AddI>(ir) {
            self.of(lhs) + self.of(rhs)
        } else if op.is::<SubI>(ir) {
            self.of(lhs) - self.of(rhs)
        } else if op.is::<MulI>(ir) {
            self.of(lhs) * size(rhs) as f64 + self.of(rhs) * size(lhs) as f64
        } else {
            let operand = size(rhs).max(1);
            let unsigned = Some(operand).filter(|_| op.is::<DivUI>(ir));
            steepest / bounds::divisor(ir, op, operand).or(unsigned).unwrap_or(1) as f64
        }
    }

    /// How far the element moves that an op reads or writes, if its indices follow its memref.
    fn of_access(&self, op: Op) -> Option<f64> {
        let ir = self.ir;
        let touches = OperandEffects::READ | OperandEffects::WRITE;
        let memref = op.operand_uses(ir).find(|operand| {
            operand.value(ir).ty(ir).is::<MemRefType>(ir) && operand.effects(ir).intersects(touches)
        })?;
        let following = op.operands(ir)[memref.position(ir) + 1..].iter();
        let indices = following.take_while(|index| index.ty(ir) == Type::INDEX);
        Some(self.of_address(memref.value(ir), indices.map(|&index| self.of(index))))
    }

    fn of_address(&self, memref: Value, indices: impl Iterator<Item = f64>) -> f64 {
        let Some(ty) = memref.ty(self.ir).get::<MemRefType>(self.ir) else { return 0.0 };
        let steps = indices.zip(typical_strides(self.ir, ty)).map(|(slope, stride)| slope * stride);
        self.of(memref) + steps.sum::<f64>()
    }
}

/// A dynamic stride is taken to be that of a dense memref, whose sizes are at least typical.
fn typical_strides(ir: &Ir, ty: &MemRefType) -> Vec<f64> {
    let layout = strides(ir, ty).unwrap_or_else(|| row_major(&ty.shape));
    let mut all = vec![0.0; ty.shape.len()];
    let mut dense = 1.0;
    for (stride, given) in all.iter_mut().zip(&layout.strides).rev() {
        *stride = match *given {
            Extent::Static(given) => given as f64,
            Extent::Dynamic => dense,
        };
        dense = *stride * TYPICAL_SIZE as f64;
    }
    all
}
