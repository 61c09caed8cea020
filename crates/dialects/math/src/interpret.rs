//! What each op means to the interpreter. It computes in `f64` and rounds, as the folds do.

use gyre_arith::interpret::{floats, fused_multiply_add};
use gyre_arith::rules::operands;
use gyre_interpreter::{Semantics, Undefined};
use gyre_ir_core::{Float, Int, OpView, SingleOp};

use crate::rules::{FunctionRows, functions, is_normal, power};
use crate::*;

/// Adds the meaning of each op.
pub fn define(s: &mut Semantics) {
    functions(s);
    s.row::<Rsqrt>(|x| 1.0 / libm::sqrt(x));
    s.row::<Cbrt>(libm::cbrt);
    binary::<Atan2>(s, |y, x| in_f64(y, libm::atan2(y.to_f64(), x.to_f64())));
    binary::<PowF>(s, |x, y| in_f64(x, libm::pow(x.to_f64(), y.to_f64())));
    binary::<CopySign>(s, Float::copysign);
    classify::<IsNaN>(s, Float::is_nan);
    classify::<IsInf>(s, Float::is_infinite);
    classify::<IsFinite>(s, |x| !x.is_nan() && !x.is_infinite());
    classify::<IsNormal>(s, is_normal);
    integer::<AbsI>(s, |x| x.abs().unsigned());
    integer::<CountLeadingZeros>(s, |x| x.leading_zeros().into());
    integer::<CountTrailingZeros>(s, |x| x.trailing_zeros().into());
    integer::<CtPop>(s, |x| x.count_ones().into());

    s.define(|asm, op: AbsF| {
        floats(asm, **op, op.fastmath(asm), |[x]| x.abs());
        Ok(())
    });
    s.define(|asm, op: Fma| {
        floats(asm, *op, op.fastmath(asm), fused_multiply_add);
        Ok(())
    });
    s.define(|asm, op: ClampF| {
        floats(asm, *op, op.fastmath(asm), clamp);
        Ok(())
    });
    s.define(|asm, op: SinCos| {
        for (result, function) in op.results(asm).zip([libm::sin, libm::cos]) {
            asm.lanewise([op.input(asm)], result, move |[x], _| {
                Ok(in_f64(x.float(), function(x.float().to_f64())))
            });
        }
        Ok(())
    });
    s.define(|asm, op: FPowI| {
        asm.lanewise(operands(asm, op), op.result(asm), |[x, n], _| Ok(powi(x.float(), n.int())));
        Ok(())
    });
    s.define(|asm, op: IPowI| {
        asm.lanewise(operands(asm, op), op.result(asm), |[x, n], _| {
            power(x.int(), n.int()).ok_or(Undefined::Behavior("divides by zero"))
        });
        Ok(())
    });
}

fn clamp([x, min, max]: [Float; 3]) -> Float {
    x.minimum(max).and_then(|x| x.maximum(min)).expect("all have one format")
}

/// A result, rounded to the format of an operand.
fn in_f64(operand: Float, result: f64) -> Float {
    Float::from_f64(operand.format(), result)
}

/// An exponent of more than 53 bits loses its parity as an `f64`.
fn powi(x: Float, exponent: Int) -> Float {
    let magnitude = in_f64(x, libm::pow(x.abs().to_f64(), exponent.signed() as f64));
    if x.is_negative() && exponent.unsigned() % 2 == 1 { -magnitude } else { magnitude }
}

impl FunctionRows for Semantics {
    fn row<V: SingleOp>(&mut self, function: fn(f64) -> f64) {
        self.define(move |asm, op: V| {
            let flags = FloatUnary::assume(op.op()).fastmath(asm);
            floats(asm, op.op(), flags, move |[x]| in_f64(x, function(x.to_f64())));
            Ok(())
        });
    }
}

fn binary<V: SingleOp>(semantics: &mut Semantics, function: fn(Float, Float) -> Float) {
    semantics.define(move |asm, op: V| {
        let flags = FloatBinary::assume(op.op()).fastmath(asm);
        floats(asm, op.op(), flags, move |[a, b]| function(a, b));
        Ok(())
    });
}

fn classify<V: SingleOp>(semantics: &mut Semantics, test: fn(Float) -> bool) {
    semantics.define(move |asm, op: V| {
        asm.lanewise(operands(asm, op), op.op().result(asm), move |[x], _| Ok(test(x.float())));
        Ok(())
    });
}

fn integer<V: SingleOp>(semantics: &mut Semantics, function: fn(Int) -> u64) {
    semantics.define(move |asm, op: V| {
        asm.lanewise(operands(asm, op), op.op().result(asm), move |[x], _| Ok(function(x.int())));
        Ok(())
    });
}
