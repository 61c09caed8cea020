//! Arithmetic on constants, lane by lane, so that one fold serves scalars and vectors.
//!
//! ```
//! # use gyre_ir_core::{Attr, Int, Ir, Value};
//! # use gyre_rewrite_driver::lanes;
//! /// `None` unless both are constants, and the division is defined in every lane.
//! fn quotient(ir: &Ir, lhs: Value, rhs: Value) -> Option<Attr> {
//!     lanes::evaluate(ir, [lhs, rhs], lhs.ty(ir), |[a, b]: [Int; 2]| a.sdiv(b))
//! }
//! ```

use gyre_ir_core::attrs::{AttrKind, ElementsAttr};
use gyre_ir_core::types::{IntegerType, TypeKind};
use gyre_ir_core::{Attr, Context, Float, Int, Ir, Type, Value};
use smallvec::SmallVec;

/// The value of one lane of a constant, of up to 64 bits.
pub trait Lane: Copy {
    /// The lane with these bits, if a scalar of type `ty` is of this kind.
    fn from_bits(cx: &Context, ty: Type, bits: u64) -> Option<Self>;

    /// The lane's bits.
    fn to_bits(self) -> u64;
}

impl Lane for Int {
    #[inline]
    fn from_bits(cx: &Context, ty: Type, bits: u64) -> Option<Self> {
        let width = match ty {
            Type::INDEX => 64,
            _ => ty.get::<IntegerType>(cx).map(|ty| ty.width).filter(|&width| width <= 64)?,
        };
        Some(Self::new(bits, width))
    }

    fn to_bits(self) -> u64 {
        self.unsigned()
    }
}

impl Lane for Float {
    #[inline]
    fn from_bits(cx: &Context, ty: Type, bits: u64) -> Option<Self> {
        let TypeKind::Float(format) = *ty.kind(cx) else { return None };
        (format.width() <= 64).then(|| Self::from_bits(format, bits.into()))
    }

    fn to_bits(self) -> u64 {
        self.bits() as u64
    }
}

impl Lane for bool {
    fn from_bits(_: &Context, ty: Type, bits: u64) -> Option<Self> {
        (ty == Type::I1).then_some(bits & 1 == 1)
    }

    fn to_bits(self) -> u64 {
        self.into()
    }
}

/// The bits of a lane of any type, for folds that only move lanes around.
impl Lane for u64 {
    fn from_bits(cx: &Context, ty: Type, bits: u64) -> Option<Self> {
        ty.constant_width(cx).filter(|&width| width <= 64).map(|_| bits)
    }

    fn to_bits(self) -> u64 {
        self
    }
}

/// One lane of a constant. Every lane of a scalar is the scalar.
#[inline]
pub fn lane<L: Lane>(cx: &Context, constant: Attr, index: u64) -> Option<L> {
    match constant.kind(cx) {
        AttrKind::Integer(integer) => L::from_bits(cx, integer.ty, integer.value.unsigned()),
        AttrKind::Float(value) => L::from_bits(cx, Type::float(value.format()), value.to_bits()),
        AttrKind::Elements(elements) if index < elements.len() => {
            L::from_bits(cx, elements.ty().scalar(cx), elements.bits(index))
        }
        _ => None,
    }
}

/// How many lanes of a constant can differ: one for a scalar or a splat.
#[inline]
pub fn distinct_lanes(cx: &Context, constant: Attr) -> u64 {
    constant.get::<ElementsAttr>(cx).filter(|all| !all.is_splat()).map_or(1, ElementsAttr::len)
}

/// The constant of type `ty` whose every lane is `compute` of the operands' lanes.
///
/// `None` if an operand isn't a constant with lanes of kind `A`, or if `compute` gives no value
/// for some lane.
#[inline]
pub fn evaluate<const N: usize, A: Lane, R: Lane>(
    ir: &Ir,
    operands: [Value; N],
    ty: Type,
    compute: impl Fn([A; N]) -> Option<R>,
) -> Option<Attr> {
    let mut constants = [Attr::UNIT; N];
    for (constant, operand) in constants.iter_mut().zip(operands) {
        *constant = operand.constant(ir)?;
    }
    let count = constants.iter().map(|&constant| distinct_lanes(ir, constant)).max()?;
    let results = (0..count).map(|index| {
        let lanes = constants.map(|constant| lane::<A>(ir, constant, index));
        let lanes = lanes.iter().all(Option::is_some).then(|| lanes.map(Option::unwrap))?;
        compute(lanes).map(R::to_bits)
    });
    Attr::from_bits(ir, ty, results.collect::<Option<SmallVec<[u64; 4]>>>()?)
}

/// Whether a value is a constant, and `test` holds for each of its lanes.
#[inline]
pub fn all<L: Lane>(ir: &Ir, value: Value, test: impl Fn(L) -> bool) -> bool {
    value.constant(ir).is_some_and(|constant| {
        (0..distinct_lanes(ir, constant)).all(|index| lane(ir, constant, index).is_some_and(&test))
    })
}

/// The value in each lane of a scalar constant or a splat.
#[inline]
pub fn uniform<L: Lane>(ir: &Ir, value: Value) -> Option<L> {
    value.constant(ir).filter(|&all| distinct_lanes(ir, all) == 1).and_then(|all| lane(ir, all, 0))
}

/// The constant of type `ty` with the same bits in every lane.
pub fn splat(cx: &Context, ty: Type, lane: impl Lane) -> Option<Attr> {
    Attr::from_bits(cx, ty, [lane.to_bits()])
}
