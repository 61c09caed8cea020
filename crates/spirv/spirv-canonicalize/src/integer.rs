//! Arithmetic on integers, and on booleans as integers of one bit.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Sub};

use gyre_ir_core::{Attr, Builder, DeclaredOp, Int, Ir, Registry, Type, Value};
use gyre_rewrite_driver::laws::{self, Law, Law::*, Special::*};
use gyre_rewrite_driver::{Folded, MaterializeConstant, Rules, lanes};
use gyre_spirv_dialect::ops::*;
use gyre_ub::{Poison, PoisonAttr};

use crate::operands::{operands, operands_of};

pub(crate) fn register(registry: &mut Registry) {
    total::<IAdd>(registry, Int::add, &[Neutral(Zero)]);
    total::<ISub>(registry, Int::sub, &[Neutral(Zero), SelfCancelling]);
    total::<IMul>(registry, Int::mul, &[Neutral(One), Absorbing(Zero)]);
    partial::<SDiv>(registry, Int::sdiv, &[Neutral(One)]);
    partial::<UDiv>(registry, Int::udiv, &[Neutral(One)]);
    partial::<SRem>(registry, Int::srem, &[ZeroWith(One)]);
    partial::<SMod>(registry, Int::smod, &[ZeroWith(One)]);
    partial::<UMod>(registry, Int::urem, &[ZeroWith(One)]);

    partial::<ShiftLeftLogical>(registry, Int::shl, &[Neutral(Zero)]);
    partial::<ShiftRightLogical>(registry, Int::lshr, &[Neutral(Zero)]);
    partial::<ShiftRightArithmetic>(registry, Int::ashr, &[Neutral(Zero)]);

    total::<BitwiseAnd>(registry, Int::bitand, AND);
    total::<BitwiseOr>(registry, Int::bitor, OR);
    total::<BitwiseXor>(registry, Int::bitxor, XOR);
    total::<LogicalAnd>(registry, Int::bitand, AND);
    total::<LogicalOr>(registry, Int::bitor, OR);
    total::<LogicalNotEqual>(registry, Int::bitxor, XOR);

    involution::<SNegate>(registry, |x| -x);
    involution::<Not>(registry, |x| !x);
    involution::<LogicalNot>(registry, |x| !x);

    registry.fold(mask_of_extension);
}

const AND: &[Law] = &[Neutral(AllOnes), Absorbing(Zero), Idempotent];
const OR: &[Law] = &[Neutral(Zero), Absorbing(AllOnes), Idempotent];
const XOR: &[Law] = &[Neutral(Zero), SelfCancelling];

/// Adds the fold of a binary op that is defined for all operands.
fn total<V: DeclaredOp>(registry: &mut Registry, f: fn(Int, Int) -> Int, laws: &'static [Law]) {
    partial::<V>(registry, move |x, y| Some(f(x, y)), laws);
}

/// Adds the fold of a binary op: by one of its laws, or else by computing it where it is defined.
pub(crate) fn partial<V: DeclaredOp>(
    registry: &mut Registry,
    compute: impl Fn(Int, Int) -> Option<Int> + Send + Sync + 'static,
    laws: &'static [Law],
) {
    registry.attach::<V>(MaterializeConstant(constant_or_poison)).fold(move |ir, op: V| {
        let operands = operands(ir, op);
        let computed = || evaluate(ir, operands, op.op().result(ir), |[x, y]| compute(x, y));
        laws::apply(ir, operands, laws).or_else(computed)
    });
}

/// Adds the fold of a unary op that undoes itself: f(f(x)) = x
fn involution<V: DeclaredOp>(registry: &mut Registry, compute: fn(Int) -> Int) {
    registry.attach::<V>(MaterializeConstant(constant_or_poison)).fold(move |ir, op: V| {
        let [operand] = operands(ir, op);
        let undone = operands_of::<V, 1>(ir, operand).map(|[x]| x.into());
        undone.or_else(|| evaluate(ir, [operand], op.op().result(ir), |[x]| Some(compute(x))))
    });
}

/// The result of an op whose operands are all constants, or of which one is poison.
#[inline]
fn evaluate<const N: usize>(
    ir: &Ir,
    operands: [Value; N],
    result: Value,
    compute: impl Fn([Int; N]) -> Option<Int>,
) -> Option<Folded> {
    let poison = || operands.iter().find(|x| x.defined_by::<Poison>(ir).is_some())?.constant(ir);
    lanes::evaluate(ir, operands, result.ty(ir), compute).or_else(poison).map(Folded::from)
}

fn constant_or_poison(b: &mut Builder, value: Attr, ty: Type) -> Option<Value> {
    match value.is::<PoisonAttr>(b) {
        true => Some(Poison::build(b, ty)),
        false => Constant::materialize(b, value, ty),
    }
}

/// zext(x) & mask = zext(x), if the mask keeps every bit of x
fn mask_of_extension(ir: &Ir, op: BitwiseAnd) -> Option<Value> {
    let [x] = operands_of::<UConvert, 1>(ir, op.lhs(ir))?;
    let width = x.ty(ir).scalar(ir).bit_width(ir)?;
    lanes::all(ir, op.rhs(ir), |mask: Int| mask.zext(width).is_all_ones()).then(|| op.lhs(ir))
}
