//! How far a device's floats may be from the exact ones, op by op. `docs/reference/numerics.md`
//! has the rules.
//!
//! No bound on one op bounds a kernel's result, which may cancel or branch. So the interpreter runs
//! the kernel again with these errors added, and shows what they do to each element.

use std::sync::atomic::{AtomicU64, Ordering};

use gyre_arith::{self as arith, FastMath};
use gyre_compiler::Floats;
use gyre_interpreter::{Assembler, Format, Machine, Points, Registers, Storage};
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::{Dialect, Float, FloatFormat, Ir, Op, OpKind, Value};
use gyre_linalg::{IteratorType, Softmax, Structured};
use {gyre_complex as complex, gyre_gpu as gpu, gyre_math as math, gyre_vector as vector};

/// One way in which a device may differ from the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deviation {
    /// Each result is too large by its whole error.
    Up,
    /// Each is too small.
    Down,
    /// Each is too large or too small, by a seeded choice.
    Either(u64),
    /// Each subnormal number becomes zero.
    Flush,
}

impl Deviation {
    /// 1 if a value becomes too large at the next of an op's executions, and else -1.
    fn sign(self, value: f64, executions: &AtomicU64) -> f64 {
        let goes_up = match self {
            Self::Either(seed) => {
                let execution = executions.fetch_add(1, Ordering::Relaxed);
                fastrand::Rng::with_seed(seed ^ execution << 8 ^ value.to_bits()).bool()
            }
            _ => self == Self::Up,
        };
        if goes_up { 1.0 } else { -1.0 }
    }
}

/// The relative and the absolute error that Vulkan allows a driver's own elementary functions.
const DRIVER_ERROR: f64 = 1.0 / 2048.0;

const EXACT_FUNCTIONS: &[OpKind] = &[
    math::AbsF::KIND,
    math::Ceil::KIND,
    math::Floor::KIND,
    math::Trunc::KIND,
    math::Round::KIND,
    math::RoundEven::KIND,
    math::CopySign::KIND,
    math::ClampF::KIND,
    complex::Constant::KIND,
    complex::Create::KIND,
    complex::Re::KIND,
    complex::Im::KIND,
    complex::Neg::KIND,
    complex::Conj::KIND,
    complex::Bitcast::KIND,
];

/// Their error grows with the exponent of the result.
const EXPONENTIALS: &[OpKind] = &[
    math::Exp::KIND,
    math::Exp2::KIND,
    math::ExpM1::KIND,
    math::Sinh::KIND,
    math::Cosh::KIND,
    math::Erfc::KIND,
    math::PowF::KIND,
    math::FPowI::KIND,
    complex::Exp::KIND,
    complex::Pow::KIND,
];

/// They add products, which may be rounded first.
const PRODUCTS: &[OpKind] = &[
    math::Fma::KIND,
    vector::Fma::KIND,
    vector::Contract::KIND,
    vector::OuterProduct::KIND,
    gpu::MmaCompute::KIND,
];

/// They add in an order of their own.
const SUMS: &[OpKind] =
    &[vector::MultiReduction::KIND, gpu::AllReduce::KIND, gpu::SubgroupReduce::KIND];

/// What the error of an op is relative to.
#[derive(Clone, Copy)]
enum Scale {
    /// Each lane of its result.
    Result,
    /// The same, times 1 + |log2 of it|.
    Exponential,
    /// The largest of all lanes of its result and its operands.
    Terms,
    /// The same, and the product of the largest lanes of its first two operands.
    Products,
    /// The result, or 1 if that is more.
    AtLeastOne,
}

/// In units of the last place of the scale.
#[derive(Clone, Copy)]
struct Error(f64, Scale);

fn error_of(ir: &Ir, op: Op, floats: Floats, format: FloatFormat) -> Option<Error> {
    let own = op.attr_named(ir, "fastmath").and_then(|flags| FastMath::decode(ir, flags));
    let flags = own.unwrap_or(FastMath::NONE)
        | match floats {
            Floats::Exact => FastMath::NONE,
            Floats::Contract => FastMath::CONTRACT | FastMath::REASSOCIATE,
            Floats::Fast => FastMath::FAST,
        };
    let (kind, regroups) =
        (op.kind(ir), flags.contains(FastMath::REASSOCIATE) || is_in_reduction(ir, op));
    let is_in = |dialect: &Dialect| kind.dialect() == dialect.name;
    let is_function =
        is_in(&math::DIALECT) || is_in(&complex::DIALECT) || kind == arith::RemF::KIND;
    Some(match kind {
        _ if EXACT_FUNCTIONS.contains(&kind) => return None,
        _ if PRODUCTS.contains(&kind) => Error(4.0, Scale::Products),
        _ if is_function && flags.contains(FastMath::APPROXIMATE) => {
            Error(DRIVER_ERROR / epsilon(format), Scale::AtLeastOne)
        }
        _ if EXPONENTIALS.contains(&kind) => Error(5.0, Scale::Exponential),
        _ if is_in(&complex::DIALECT) => Error(8.0, Scale::Terms),
        _ if is_in(&math::DIALECT) || kind == arith::DivF::KIND => Error(5.0, Scale::Result),
        _ if SUMS.contains(&kind) || regroups && op.is::<vector::Reduction>(ir) => {
            Error(4.0, Scale::Terms)
        }
        _ if regroups && op.is::<arith::MulF>(ir) => Error(1.0, Scale::Result),
        _ if regroups && (op.is::<arith::AddF>(ir) || op.is::<arith::SubF>(ir)) => {
            Error(1.0, Scale::Terms)
        }
        _ => return None,
    })
}

/// The loops of a `linalg` op that reduce may run in any order, with fused multiply-adds.
fn is_in_reduction(ir: &Ir, op: Op) -> bool {
    let nest = op.enclosing::<Structured>(ir);
    nest.is_some_and(|nest| nest.iterator_types(ir).contains(&IteratorType::Reduction))
}

/// The distance from 1 to the next float.
pub(crate) fn epsilon(format: FloatFormat) -> f64 {
    0.5_f64.powi(format.precision() as i32 - 1)
}

/// The least float that is not subnormal.
pub(crate) fn least_normal(format: FloatFormat) -> f64 {
    Float::from_bits(format, 1 << (format.precision() - 1)).to_f64()
}

#[derive(Clone, Copy)]
struct FloatLanes(Registers, FloatFormat);

impl FloatLanes {
    fn of(asm: &Assembler, value: Value) -> Option<Self> {
        let ty = value.ty(asm);
        let number = ty.get::<gpu::MatrixType>(asm).map_or(ty, |matrix| matrix.element);
        match (asm.storage(value), Format::of(asm, number)?) {
            (Storage::Lanes(lanes), Format::Float(format)) => Some(Self(lanes, format)),
            _ => None,
        }
    }

    fn value(self, machine: &Machine, lane: usize) -> f64 {
        Float::from_bits(self.1, machine[self.0.at(lane)].bits.into()).to_f64()
    }

    fn largest(self, machine: &Machine) -> f64 {
        let values = (0..self.0.len()).map(|lane| self.value(machine, lane).abs());
        values.filter(|value| value.is_finite()).fold(0.0, f64::max)
    }

    fn set(self, machine: &mut Machine, lane: usize, value: f64) {
        machine[self.0.at(lane)] = Float::from_f64(self.1, value).into();
    }
}

/// Adds steps that make the results of an op deviate.
pub(crate) fn deviate(asm: &mut Assembler, op: Op, floats: Floats, deviation: Deviation) {
    if let Some(softmax) = op.get::<Softmax>(asm) {
        return deviate_softmax(asm, softmax, deviation);
    }
    for result in Vec::from_iter(op.results(asm).filter_map(|value| FloatLanes::of(asm, value))) {
        if deviation == Deviation::Flush {
            flush(asm, result);
        } else if let Some(error) = error_of(asm, op, floats, result.1) {
            let operands = op.operands(asm).iter().filter_map(|&value| FloatLanes::of(asm, value));
            add_error(asm, result, operands.collect(), error, deviation);
        }
    }
}

/// A share has the errors of an exponential, of a division, and of each term of its sum.
fn deviate_softmax(asm: &mut Assembler, op: Softmax, deviation: Deviation) {
    let output = asm.view(op.output(asm).unwrap_or(op.init(asm)));
    let (dim, executions) = (op.dimension(asm) as usize, AtomicU64::new(0));
    asm.step(move |machine| {
        let output = machine.view(output);
        let (format, terms) = (output.element().format().float(), output.sizes()[dim] as f64);
        for indices in Points::of(output.sizes()) {
            let place = machine.locate(&output, &indices)?;
            let share = Float::from_bits(format, machine.read(place, 0)?.bits.into()).to_f64();
            let changed = match deviation {
                Deviation::Flush if share < least_normal(format) => 0.0,
                Deviation::Flush => continue,
                _ if share == 0.0 => continue,
                _ => {
                    let units = 5.0 * (2.0 + share.log2().abs()) + terms;
                    share * (1.0 + deviation.sign(share, &executions) * units * epsilon(format))
                }
            };
            machine.write(place, 0, Float::from_f64(format, changed).into())?;
        }
        Ok(())
    });
}

fn flush(asm: &mut Assembler, result: FloatLanes) {
    let least = least_normal(result.1);
    asm.step(move |machine| {
        for lane in 0..result.0.len() {
            let value = result.value(machine, lane);
            if value.abs() < least {
                result.set(machine, lane, 0.0_f64.copysign(value));
            }
        }
        Ok(())
    });
}

fn add_error(
    asm: &mut Assembler,
    result: FloatLanes,
    operands: Vec<FloatLanes>,
    Error(units, scale): Error,
    deviation: Deviation,
) {
    let (relative, executions) = (units * epsilon(result.1), AtomicU64::new(0));
    asm.step(move |machine| {
        let largest = |machine: &Machine| {
            operands.iter().chain([&result]).map(|it| it.largest(machine)).fold(0.0, f64::max)
        };
        let whole = match scale {
            Scale::Terms => largest(machine),
            Scale::Products => {
                let factors = operands.iter().take(2).map(|factor| factor.largest(machine));
                largest(machine).max(factors.product())
            }
            Scale::AtLeastOne => 1.0,
            Scale::Result | Scale::Exponential => 0.0,
        };
        for lane in 0..result.0.len() {
            let value = result.value(machine, lane);
            let size = match scale {
                Scale::Exponential if value != 0.0 => {
                    value.abs() * (1.0 + value.abs().log2().abs())
                }
                _ => value.abs().max(whole),
            };
            let sign = deviation.sign(value, &executions);
            if value.is_finite() && size > 0.0 {
                result.set(machine, lane, value + size * sign * relative);
            }
        }
        Ok(())
    });
}
