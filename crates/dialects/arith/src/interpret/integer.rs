//! Arithmetic on integers.

use gyre_interpreter::{Assembler, Lane, Semantics, Sink, Undefined};
use gyre_ir_core::{Int, Ir, Op, Result, SingleOp, Value};
use gyre_rewrite_driver::laws::{Law, Special};

use crate::rules::{self, Compute, IntegerRows, operands};
use crate::*;

pub(super) fn define(s: &mut Semantics) {
    rules::integer::binary_ops(s);
    s.define(|asm, op: CmpI| {
        let predicate = op.predicate(asm);
        asm.lanewise(operands(asm, op), op.result(asm), move |[a, b], _| {
            Ok(predicate.holds(a.int(), b.int()))
        });
        Ok(())
    });
    halves::<AddUIExtended>(s, |a, b| a + b, |a, b| Int::from_bool(a.carrying_add(b).1));
    halves::<MulSIExtended>(s, |a, b| a * b, Int::smul_high);
    halves::<MulUIExtended>(s, |a, b| a * b, Int::umul_high);
}

impl IntegerRows for Semantics {
    fn row<V: SingleOp>(&mut self, compute: Compute, laws: &'static [Law]) {
        self.define(move |asm, op: V| binary(asm, op.op(), compute, laws));
    }
}

/// Whether the second operand is a divisor: only then is there no result if it is zero.
fn divides(compute: Compute) -> bool {
    compute(Int::new(1, 8), Int::new(0, 8)).is_none()
}

/// An op that may have no result is a division or a shift.
fn binary(asm: &mut Assembler, op: Op, compute: Compute, laws: &[Law]) -> Result {
    let (pair, result) = (operands(asm, op), op.result(asm));
    let is_division = divides(compute);
    if is_division && asm.is_checked() {
        let divisor = asm.lanes(pair[1]);
        asm.step(move |m| divisor.iter().try_for_each(|it| m.defined(it, Sink::Divisor).map(drop)));
    }
    let promise = Promise::of(asm, op).filter(|_| asm.is_checked());
    asm.lanewise(pair, result, move |[a, b], _| {
        let (a, b) = (a.int(), b.int());
        match compute(a, b) {
            Some(result) => promise.map_or(Ok(()), |it| it.check(a, b, result)).map(|()| result),
            None if !is_division => Err(Undefined::Poison("shifts by the width or more")),
            None if b.is_zero() => Err(Undefined::Behavior("divides by zero")),
            None => Err(Undefined::Behavior("overflows")),
        }
    });
    if asm.is_checked() {
        absorb_poison(asm, pair, result, laws);
    }
    Ok(())
}

/// `false & x` and `true | x` don't depend on `x`, so a guard can protect a test of what is not
/// set.
fn absorb_poison(asm: &mut Assembler, pair: [Value; 2], result: Value, laws: &[Law]) {
    let absorbing = if laws.contains(&Law::Absorbing(Special::Zero)) {
        0
    } else if laws.contains(&Law::Absorbing(Special::AllOnes)) {
        Int::all_ones(asm.format(result).width()).unsigned()
    } else {
        return;
    };
    let (pair, result) = (pair.map(|operand| asm.lanes(operand)), asm.lanes(result));
    asm.step(move |m| {
        for (lane, register) in result.iter().enumerate() {
            let absorbs = |operand: Lane| !operand.is_poison() && operand.bits == absorbing;
            if m[register].is_poison() && pair.iter().any(|it| absorbs(m[it.at(lane)])) {
                m[register] = Lane::new(absorbing);
            }
        }
        Ok(())
    });
}

/// What an op's flags say of its result, which is poison if that isn't so.
#[derive(Clone, Copy)]
enum Promise {
    /// It is what the function gives without a bound on the width.
    NoWrap(Overflow, fn(i128, i128) -> Option<i128>),
    /// The function gives the first operand back, from the result and the second.
    Exact(Compute),
}

impl Promise {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        if let Some(exact) = op.get::<ExactBinary>(ir) {
            let is_division = op.is::<DivSI>(ir) || op.is::<DivUI>(ir);
            let undo: Compute = if is_division { |a, b| Some(a * b) } else { Int::shl };
            return exact.exact(ir).then_some(Self::Exact(undo));
        }
        let flags = op.get::<OverflowBinary>(ir)?.overflow(ir);
        let unbounded = match op.kind(ir) {
            kind if kind == AddI::KIND => i128::checked_add,
            kind if kind == SubI::KIND => i128::checked_sub,
            kind if kind == MulI::KIND => i128::checked_mul,
            _ => |a: i128, b: i128| a.checked_mul(1 << b),
        };
        (flags != Overflow::NONE).then_some(Self::NoWrap(flags, unbounded))
    }

    fn check(self, a: Int, b: Int, result: Int) -> Result<(), Undefined> {
        let broken = match self {
            Self::Exact(undo) if undo(result, b) != Some(a) => {
                "has a remainder in spite of 'exact'"
            }
            Self::Exact(_) => return Ok(()),
            Self::NoWrap(flags, unbounded) => {
                let wraps = |flag, read: fn(Int) -> i128| {
                    flags.contains(flag) && unbounded(read(a), read(b)) != Some(read(result))
                };
                if wraps(Overflow::NO_SIGNED_WRAP, |int| int.signed().into()) {
                    "overflows in spite of 'nsw'"
                } else if wraps(Overflow::NO_UNSIGNED_WRAP, |int| int.unsigned().into()) {
                    "overflows in spite of 'nuw'"
                } else {
                    return Ok(());
                }
            }
        };
        Err(Undefined::Poison(broken))
    }
}

fn halves<V: SingleOp>(s: &mut Semantics, low: fn(Int, Int) -> Int, high: fn(Int, Int) -> Int) {
    s.define(move |asm, op: V| {
        for (result, half) in op.op().results(asm).zip([low, high]) {
            asm.lanewise(operands(asm, op), result, move |[a, b], _| Ok(half(a.int(), b.int())));
        }
        Ok(())
    });
}
