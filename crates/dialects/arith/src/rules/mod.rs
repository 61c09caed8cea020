//! The folds and canonicalization patterns of `arith`, and the parts that other dialects reuse.
//!
//! Each is exact: it changes no defined result, whether `index` has 32 bits or 64.

mod cast;
mod compare;
pub(crate) mod float;
pub(crate) mod integer;
mod laws;

use gyre_ir_core::{Attr, Int, Ir, Op, OpView, Registry, Type, Value};
use gyre_rewrite_driver::lanes;
use gyre_ub::Poison;

pub use self::cast::resize;
pub use self::compare::compare_integers;
pub use self::laws::{Compute, IntegerRows, gather_constants};

pub(crate) fn register(registry: &mut Registry) {
    integer::register(registry);
    float::register(registry);
    cast::register(registry);
    compare::register(registry);
}

/// The operands of an op that has at least `N`.
///
/// # Panics
/// If it has fewer.
#[inline]
pub fn operands<const N: usize>(ir: &Ir, op: impl OpView) -> [Value; N] {
    *op.op().operands(ir).first_chunk().expect("the op has its operands")
}

/// The operands of the op that defines a value, if that is a `V`.
#[inline]
pub fn operands_of<V: OpView, const N: usize>(ir: &Ir, value: Value) -> Option<[Value; N]> {
    value.defined_by::<V>(ir).map(|op| operands(ir, op))
}

/// The fold of an op that does nothing when its result has the type of its first operand.
#[inline]
pub fn same_type<V: OpView>(ir: &Ir, op: V) -> Option<Value> {
    let [input] = operands(ir, op);
    (input.ty(ir) == op.op().result(ir).ty(ir)).then_some(input)
}

/// The poison constant, if it is among an op's operands.
#[inline]
pub(crate) fn poisoned(ir: &Ir, op: Op) -> Option<Attr> {
    let poison = op.operands(ir).iter().find(|value| value.defined_by::<Poison>(ir).is_some());
    poison?.constant(ir)
}

/// The integer constant of type `ty` whose every lane is `compute` of the operands' lanes and of
/// the result's width.
///
/// An `index` constant has 64 bits, of which a target may keep 32. So where an `index` is involved,
/// there is a result only if computing in either width gives it.
#[inline]
pub fn evaluate_integers<const N: usize>(
    ir: &Ir,
    operands: [Value; N],
    ty: Type,
    compute: impl Fn([Int; N], u32) -> Option<Int>,
) -> Option<Attr> {
    lanes::evaluate(ir, operands, ty, |wide: [Int; N]| {
        let (from, to) = (operands[0].ty(ir).scalar(ir), ty.scalar(ir));
        let result = compute(wide, to.constant_width(ir).filter(|&width| width <= 64)?)?;
        let narrow = |int: Int, ty| if ty == Type::INDEX { int.zext(32) } else { int };
        let expected = narrow(result, to);
        let agrees = (from != Type::INDEX && to != Type::INDEX)
            || compute(wide.map(|int| narrow(int, from)), expected.width()) == Some(expected);
        agrees.then_some(result)
    })
}
