//! Replacing the ops that WebGPU lacks.

use gyre_ir_core::{Builder, Ir, Op, Type, Value};
use gyre_rewrite_driver::{PatternSet, WalkDriver};
use gyre_spirv_dialect::ops::*;

/// Spells out `IAddCarry`, `UMulExtended` and `SMulExtended` on 32-bit integers, the only ones
/// that WebGPU has. `IsInf` and `IsNan` become false, since WebGPU assumes finite floats.
pub fn prepare_for_webgpu(ir: &mut Ir, root: Op) {
    let mut patterns = PatternSet::new();
    patterns
        .add(add_with_carry)
        .add(|b, op: UMulExtended| full_product(b, *op, Extension::Zero))
        .add(|b, op: SMulExtended| full_product(b, *op, Extension::Sign))
        .add(|b, op: IsInf| Some(Constant::splat(b, op.result(b).ty(b), 0)))
        .add(|b, op: IsNan| Some(Constant::splat(b, op.result(b).ty(b), 0)));
    WalkDriver { patterns: &patterns }.run(ir, root);
}

/// The operands of an op and their type, if its lanes have 32 bits.
fn words(ir: &Ir, op: ExtendedArithmetic) -> Option<(Value, Value, Type)> {
    let ty = op.lhs(ir).ty(ir);
    (ty.scalar(ir).bit_width(ir) == Some(32)).then(|| (op.lhs(ir), op.rhs(ir), ty))
}

/// x + y carries if it is less than x.
fn add_with_carry(b: &mut Builder, op: IAddCarry) -> Option<Value> {
    let ((x, y, ty), pair) = (words(b, *op)?, op.result(b).ty(b));
    let [one, zero] = [1, 0].map(|value| Constant::integer(b, ty, value));
    let sum = IAdd::build(b, x, y);
    let has_wrapped = ULessThan::build(b, sum, x);
    let carry = Select::build(b, has_wrapped, one, zero);
    Some(CompositeConstruct::build(b, &[sum, carry], pair))
}

/// How a factor gets its upper 32 bits.
#[derive(Clone, Copy, PartialEq)]
enum Extension {
    Zero,
    Sign,
}

/// Long multiplication with digits of 16 bits. A product of two, plus two more, fits in a word.
fn full_product(b: &mut Builder, op: ExtendedArithmetic, extension: Extension) -> Option<Value> {
    let ((x, y, ty), pair) = (words(b, op)?, op.result(b).ty(b));
    let [mask, width] = [0xFFFF, 16].map(|value| Constant::integer(b, ty, value));
    let low = |b: &mut Builder, word| BitwiseAnd::build(b, word, mask);
    let high = |b: &mut Builder, word| ShiftRightLogical::build(b, word, width);
    let [xs, ys] = [x, y].map(|factor| {
        let mut digits = vec![low(b, factor), high(b, factor)];
        if extension == Extension::Sign {
            let extended = ShiftRightArithmetic::build(b, factor, width);
            digits.extend([high(b, extended); 2]);
        }
        digits
    });

    let mut digits = [None; 4];
    for (row, &x) in xs.iter().enumerate() {
        let mut column = None;
        for (digit, &y) in digits[row..].iter_mut().zip(&ys) {
            let (product, carry) = (IMul::build(b, x, y), column.map(|before| high(b, before)));
            let sum = digit.iter().chain(&carry).fold(product, |sum, &it| IAdd::build(b, sum, it));
            (*digit, column) = (Some(low(b, sum)), Some(sum));
        }
        if let Some(next) = digits.get_mut(row + ys.len()) {
            *next = column.map(|last| high(b, last));
        }
    }

    let mut join = |place: usize| {
        let upper = ShiftLeftLogical::build(b, digits[place + 1]?, width);
        Some(BitwiseOr::build(b, digits[place]?, upper))
    };
    let halves = [join(0)?, join(2)?];
    Some(CompositeConstruct::build(b, &halves, pair))
}
