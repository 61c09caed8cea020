//! A number in a formula, and the start of one.

use std::cell::RefCell;
use std::fmt;

use gyre_arith::FastMath;
use gyre_ir_core::{Op, OpKind, Type, Value};
use gyre_spirv_conversion::floats::fast_math;
use gyre_spirv_conversion::{Api, Rewriter, constants};
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types;

/// A rewriter that many numbers share, without its lifetimes.
trait Emitter {
    fn lend(&self, borrower: &mut dyn FnMut(&mut Rewriter));
}

impl Emitter for RefCell<&mut Rewriter<'_>> {
    fn lend(&self, borrower: &mut dyn FnMut(&mut Rewriter)) {
        borrower(&mut self.borrow_mut());
    }
}

/// A converted scalar or vector of integers, floats or booleans.
#[derive(Clone, Copy)]
pub struct Num<'e> {
    emitter: &'e dyn Emitter,
    /// The value in the IR.
    pub value: Value,
    /// Its type.
    pub ty: Type,
    /// The type of each lane.
    pub scalar: Type,
    /// What the source op lets the formula ignore.
    waived: FastMath,
}

impl fmt::Debug for Num<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Num").field("value", &self.value).finish_non_exhaustive()
    }
}

/// A function of one number.
pub type Unary = for<'e> fn(Num<'e>) -> Num<'e>;

/// A function of two numbers.
pub type Binary = for<'e> fn(Num<'e>, Num<'e>) -> Num<'e>;

/// Builds a formula of the first `N` of some values.
pub fn formula<const N: usize, R>(
    rewriter: &mut Rewriter,
    values: &[Value],
    write: impl for<'e> FnOnce([Num<'e>; N]) -> R,
) -> R {
    formula_waiving(rewriter, FastMath::NONE, values, write)
}

/// As [`formula`], for an op whose fast-math flags may allow a shorter one.
///
/// Without [exact floats](gyre_spirv_conversion::LoweringOptions::exact_floats), the driver's
/// functions are taken as they are, as in MLIR.
pub fn formula_of<const N: usize, R>(
    rewriter: &mut Rewriter,
    op: Op,
    values: &[Value],
    write: impl for<'e> FnOnce([Num<'e>; N]) -> R,
) -> R {
    let mut waived = fast_math(rewriter, op);
    if !rewriter.converter().options().exact_floats {
        waived |= FastMath::APPROXIMATE;
    }
    formula_waiving(rewriter, waived, values, write)
}

fn formula_waiving<const N: usize, R>(
    rewriter: &mut Rewriter,
    waived: FastMath,
    values: &[Value],
    write: impl for<'e> FnOnce([Num<'e>; N]) -> R,
) -> R {
    let emitter = RefCell::new(rewriter);
    write(std::array::from_fn(|index| Num::new(&emitter, &emitter.borrow(), values[index], waived)))
}

/// A number or a literal.
pub trait Operand<'e>: Copy {
    /// The number, or a constant of the type of `other`.
    fn beside(self, other: Num<'e>) -> Num<'e>;
}

impl<'e> Operand<'e> for Num<'e> {
    fn beside(self, _: Num<'e>) -> Num<'e> {
        self
    }
}

impl<'e> Operand<'e> for f64 {
    fn beside(self, other: Num<'e>) -> Num<'e> {
        other.emit(|rewriter| constants::float(rewriter, other.ty, self))
    }
}

impl<'e> Operand<'e> for i64 {
    fn beside(self, other: Num<'e>) -> Num<'e> {
        other.emit(|rewriter| constants::integer(rewriter, other.ty, self))
    }
}

impl<'e> Num<'e> {
    fn new(emitter: &'e dyn Emitter, rewriter: &Rewriter, value: Value, waived: FastMath) -> Self {
        let ty = value.ty(rewriter);
        Self { emitter, value, ty, scalar: ty.scalar(rewriter), waived }
    }

    /// Whether the source op has all of some flags.
    pub fn waives(self, flags: FastMath) -> bool {
        self.waived.contains(flags)
    }

    /// Whether speed comes before accuracy and range.
    pub fn may_approximate(self) -> bool {
        self.waives(FastMath::APPROXIMATE)
    }

    /// Works with the rewriter. Until that ends, there can be no arithmetic on numbers.
    ///
    /// # Panics
    /// If `work` does such arithmetic.
    pub fn with<R>(self, work: impl FnOnce(&mut Rewriter) -> R) -> R {
        let mut work = Some(work);
        let mut result = None;
        self.emitter.lend(&mut |rewriter| result = work.take().map(|work| work(rewriter)));
        result.expect("the rewriter is lent once")
    }

    /// Another number of the same formula.
    pub fn emit(self, build: impl FnOnce(&mut Rewriter) -> Value) -> Self {
        self.with(|rewriter| {
            let value = build(rewriter);
            Self::new(self.emitter, rewriter, value, self.waived)
        })
    }

    /// A constant of this type.
    pub fn constant(self, literal: impl Operand<'e>) -> Self {
        literal.beside(self)
    }

    /// An instruction on this number whose result has the same type.
    pub fn apply(self, kind: OpKind) -> Self {
        self.emit(|rewriter| rewriter.build(kind, &[self.value], self.ty))
    }

    /// An instruction on two numbers whose result has the type of this one.
    pub fn combine(self, kind: OpKind, other: impl Operand<'e>) -> Self {
        let operands = [self.value, other.beside(self).value];
        self.emit(|rewriter| rewriter.build(kind, &operands, self.ty))
    }

    /// An instruction that gives as many lanes of another type, unless they have that already.
    pub fn convert(self, kind: OpKind, scalar: Type) -> Self {
        if scalar == self.scalar {
            return self;
        }
        self.emit(|rewriter| {
            let ty = self.ty.with_scalar(rewriter, scalar);
            rewriter.build(kind, &[self.value], ty)
        })
    }

    /// An instruction that gives a struct of this type and another, taken apart.
    pub fn two_results(self, kind: OpKind, others: &[Value], second: Type) -> [Self; 2] {
        let pair = self.emit(|rewriter| {
            let members = [self.ty, self.ty.with_scalar(rewriter, second)];
            let ty = rewriter.ty(types::StructType::of(members));
            rewriter.build(kind, &[&[self.value], others].concat(), ty)
        });
        [0, 1].map(|index| pair.member(index))
    }

    /// A lane of a vector, or a member of a struct.
    ///
    /// # Panics
    /// If there is no such lane or member.
    pub fn member(self, index: u32) -> Self {
        self.emit(|rewriter| {
            let ty = types::member_type(rewriter, self.ty, index).expect("it has that member");
            CompositeExtract::build(rewriter, self.value, [index as i32][..].into(), ty)
        })
    }

    /// This scalar in as many lanes as `shape` has.
    pub fn broadcast(self, shape: Self) -> Self {
        self.emit(|rewriter| match types::lanes(rewriter, shape.ty) as usize {
            1 => self.value,
            lanes => {
                let ty = shape.ty.with_scalar(rewriter, self.ty);
                CompositeConstruct::build(rewriter, &vec![self.value; lanes], ty)
            }
        })
    }

    /// `replacement` where the condition holds, and this number elsewhere.
    pub fn unless(self, condition: Self, replacement: impl Operand<'e>) -> Self {
        condition.select(replacement.beside(self), self)
    }

    /// Chooses by this condition.
    pub fn select(self, on_true: Self, on_false: impl Operand<'e>) -> Self {
        let on_false = on_false.beside(on_true);
        self.emit(|rewriter| Select::build(rewriter, self.value, on_true.value, on_false.value))
    }

    /// The bits in each lane.
    ///
    /// # Panics
    /// If the lanes are no numbers.
    pub fn width(self) -> u32 {
        self.with(|rewriter| self.scalar.bit_width(rewriter).expect("it is a number"))
    }

    /// The kind of module that the formula is for.
    pub fn api(self) -> Api {
        self.with(|rewriter| rewriter.converter().api())
    }

    /// The one of two extended instructions that the target has.
    pub fn extended(self, gl: OpKind, cl: OpKind) -> OpKind {
        if self.api() == Api::Vulkan { gl } else { cl }
    }

    /// The magnitude of a float or of a signed integer.
    pub fn abs(self) -> Self {
        self.apply(match self.is_float() {
            true => self.extended(gl::FAbs::KIND, cl::FAbs::KIND),
            false => self.extended(gl::SAbs::KIND, cl::SAbs::KIND),
        })
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self.scalar, Type::F16 | Type::F32 | Type::F64)
    }
}
