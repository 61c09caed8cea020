//! Arithmetic on floats.

use gyre_interpreter::{Assembler, Scalar, Semantics, Undefined};
use gyre_ir_core::{Float, FloatFormat, Op, OpView, SingleOp};

use crate::rules::float::{Compute, FloatRows, binary_ops};
use crate::rules::operands;
use crate::*;

pub(super) fn define(s: &mut Semantics) {
    binary_ops(s);
    s.define(|asm, op: NegF| {
        floats(asm, *op, op.fastmath(asm), |[x]| -x);
        Ok(())
    });
    s.define(|asm, op: CmpF| {
        let (predicate, waived) = (op.predicate(asm), Waived::by(asm, op.fastmath(asm)));
        asm.lanewise(operands(asm, op), op.result(asm), move |[a, b], _| {
            waived.check(&[a.float(), b.float()])?;
            Ok(predicate.holds(a.float(), b.float()))
        });
        Ok(())
    });
}

impl FloatRows for Semantics {
    fn row<V: SingleOp>(&mut self, compute: Compute, _: fn(Float) -> bool) {
        self.define(move |asm, op: V| {
            let flags = FloatBinary::assume(op.op()).fastmath(asm);
            floats(asm, op.op(), flags, move |pair| in_any_format(pair, |[a, b]| compute(a, b)));
            Ok(())
        });
    }
}

/// Adds the step of an op on floats of one type, whose flags may make NaN and infinity poison.
pub fn floats<const N: usize>(
    asm: &mut Assembler,
    op: Op,
    flags: FastMath,
    compute: impl Fn([Float; N]) -> Float + Copy + Send + Sync + 'static,
) {
    let waived = Waived::by(asm, flags);
    asm.lanewise(operands(asm, op), op.result(asm), move |inputs: [Scalar; N], _| {
        let inputs = inputs.map(Scalar::float);
        let result = compute(inputs);
        waived.check(&inputs)?;
        waived.check(&[result])?;
        Ok(result)
    });
}

/// The values that an op has promised not to meet.
#[derive(Clone, Copy)]
struct Waived {
    nan: bool,
    infinity: bool,
}

impl Waived {
    fn by(asm: &Assembler, flags: FastMath) -> Self {
        let waives = |flag| asm.is_checked() && flags.contains(flag);
        Self { nan: waives(FastMath::NO_NANS), infinity: waives(FastMath::NO_INFINITIES) }
    }

    #[inline]
    fn check(self, values: &[Float]) -> Result<(), Undefined> {
        if self.nan && values.iter().any(|value| value.is_nan()) {
            Err(Undefined::Poison("meets NaN in spite of 'nnan'"))
        } else if self.infinity && values.iter().any(|value| value.is_infinite()) {
            Err(Undefined::Poison("meets infinity in spite of 'ninf'"))
        } else {
            Ok(())
        }
    }
}

/// The narrowest formats have no arithmetic of their own. `f64` has so many more digits that
/// rounding its result again gives the same.
#[inline]
pub(super) fn in_any_format<const N: usize>(
    inputs: [Float; N],
    compute: impl Fn([Float; N]) -> Option<Float>,
) -> Float {
    compute(inputs).unwrap_or_else(|| {
        let wide = compute(inputs.map(|input| input.convert(FloatFormat::F64).0));
        wide.expect("f64 has arithmetic").convert(inputs[0].format()).0
    })
}

/// `a * b + c` of one format, rounded once.
pub fn fused_multiply_add(inputs: [Float; 3]) -> Float {
    in_any_format(inputs, |[a, b, c]| a.fma(b, c))
}
