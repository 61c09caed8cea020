//! Patterns on integers that need no knowledge of their values.

use gyre_ir_core::{Builder, Int, Ir, OpView, Type, Value};
use gyre_rewrite_driver::{PatternSet, lanes};
use gyre_spirv_dialect::ops::*;

pub(crate) fn add_patterns(patterns: &mut PatternSet) {
    patterns
        .add(|b, op: IAdd| joined_constants(b, op, |x, y| x + y))
        .add(|b, op: IMul| joined_constants(b, op, |x, y| x * y))
        .add(|b, op: BitwiseAnd| joined_constants(b, op, |x, y| x & y))
        .add(narrow_comparison)
        .add(remainder_by_constant);
}

fn operands_of<V: OpView, const N: usize>(ir: &Ir, value: Value) -> Option<[Value; N]> {
    value.defined_by::<V>(ir)?.op().operands(ir).try_into().ok()
}

/// (x ∘ a) ∘ b = x ∘ (a ∘ b), for constants
fn joined_constants<V: OpView>(b: &mut Builder, op: V, join: fn(Int, Int) -> Int) -> Option<Value> {
    let (op, ty) = (op.op(), op.op().result(b).ty(b));
    let [inner, second] = op.operands(b).try_into().ok()?;
    let [x, first] = operands_of::<V, 2>(b, inner)?;
    let joined = lanes::evaluate(b, [first, second], ty, |[x, y]| Some(join(x, y)))?;
    let kind = op.kind(b);
    let joined = Constant::build(b, joined, ty);
    Some(b.build(kind, &[x, joined], ty))
}

/// sext(x) < c = x < c, for a constant that fits the 32 bits of x, and so for every comparison
///
/// Besides being slower, the first is wrong on Mesa 22.3.
fn narrow_comparison(b: &mut Builder, op: IntegerComparison) -> Option<Value> {
    let mut operands = [op.lhs(b), op.rhs(b)];
    let (side, [x]) =
        (0..2).find_map(|at| Some((at, operands_of::<SConvert, 1>(b, operands[at])?)))?;
    let ty = Some(x.ty(b)).filter(|ty| ty.scalar(b) == Type::I32)?;
    let narrowed = lanes::evaluate(b, [operands[1 - side]], ty, |[c]: [Int; 1]| {
        let narrow = Int::from_signed(c.signed(), 32);
        (c.width() == 64 && narrow.signed() == c.signed()).then_some(narrow)
    })?;
    (operands[side], operands[1 - side]) = (x, Constant::build(b, narrowed, ty));
    let kind = op.kind(b);
    let result = op.result(b).ty(b);
    Some(b.build(kind, &operands, result))
}

/// x < 0 ? -(|x| % n) : |x| % n = x - x / n * n, for a positive constant
///
/// The first is how a signed remainder is lowered. In the second, drivers turn the division into
/// a multiplication, and share it with the quotient that is often needed too.
fn remainder_by_constant(b: &mut Builder, op: Select) -> Option<Value> {
    let [is_negative, negated, magnitude] = op.operands(b).try_into().ok()?;
    let [size, n] = operands_of::<UMod, 2>(b, magnitude)?;
    let [x, zero] = operands_of::<SLessThan, 2>(b, is_negative)?;
    let fits = operands_of::<SNegate, 1>(b, negated) == Some([magnitude])
        && operands_of::<gl::SAbs, 1>(b, size) == Some([x])
        && lanes::all(b, zero, Int::is_zero)
        && lanes::all(b, n, |n: Int| n.signed() > 0);
    fits.then(|| {
        let quotient = SDiv::build(b, x, n);
        let whole = IMul::build(b, quotient, n);
        ISub::build(b, x, whole)
    })
}
