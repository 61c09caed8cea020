//! Arithmetic on each lane.

use std::fmt::{self, Display};

use gyre_ir_core::Value;

use super::Assembler;
use crate::machine::Machine;
use crate::mistake::{MistakeKind, Outcome};
use crate::number::{Format, Scalar};
use crate::poison::{Cause, Origin, fits_device};
use crate::register::{Lane, Register, Registers};

/// Why arithmetic has no result. The text follows the op's name, as in "divides by zero".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// The result is poison, which is a mistake only if the program depends on it.
    Poison(&'static str),
    /// Executing the op is a mistake.
    Behavior(&'static str),
}

/// The registers and the formats of a computation.
#[derive(Clone, Copy)]
struct Operands<const N: usize> {
    inputs: [(Registers, Format); N],
    output: Registers,
    format: Format,
}

impl<const N: usize> Operands<N> {
    #[inline]
    fn lanes(&self, machine: &Machine, at: usize) -> [Lane; N] {
        std::array::from_fn(|input| machine[self.inputs[input].0.at(at)])
    }

    #[inline]
    fn scalars(&self, lanes: &[Lane; N]) -> [Scalar; N] {
        std::array::from_fn(|input| self.inputs[input].1.scalar(lanes[input].bits))
    }

    fn on_device(self) -> Self {
        let inputs = self.inputs.map(|(registers, format)| (registers, format.on_device()));
        Self { inputs, format: self.format.on_device(), ..self }
    }

    fn has_index(&self) -> bool {
        self.format == Format::Index || self.inputs.iter().any(|input| input.1 == Format::Index)
    }
}

fn listed(scalars: &[Scalar]) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_str(&Vec::from_iter(scalars.iter().map(Scalar::to_string)).join(" and "))
    })
}

impl Assembler<'_> {
    /// Adds a step that sets each lane of `result` to `compute` of the operands' lanes and of the
    /// result's format. A lane is poison if one of its operands is.
    ///
    /// Where an `index` is involved, the checks call `compute` again with a device's width.
    pub fn lanewise<const N: usize, R: Into<Lane>>(
        &mut self,
        operands: [Value; N],
        result: Value,
        compute: impl Fn([Scalar; N], Format) -> Result<R, Undefined> + Portable,
    ) {
        let inputs = operands.map(|operand| (self.lanes(operand), self.format(operand)));
        let (output, format) = (self.lanes(result), self.format(result));
        self.compute(Operands { inputs, output, format }, compute);
    }

    /// As [`Assembler::lanewise`], for a part of an op's arithmetic on `index`. It returns the
    /// register of the result.
    pub fn on_indices<const N: usize, R: Into<Lane>>(
        &mut self,
        operands: [Register; N],
        compute: impl Fn([Scalar; N], Format) -> Result<R, Undefined> + Portable,
    ) -> Register {
        let (inputs, result) = (operands.map(|it| (it.into(), Format::Index)), self.temporary());
        self.compute(Operands { inputs, output: result.into(), format: Format::Index }, compute);
        result
    }

    fn compute<const N: usize, R: Into<Lane>>(
        &mut self,
        operands: Operands<N>,
        compute: impl Fn([Scalar; N], Format) -> Result<R, Undefined> + Portable,
    ) {
        let (narrow, gives_index) = (operands.on_device(), operands.format == Format::Index);
        self.step(move |machine| {
            let is_narrow = machine.has_narrow_index();
            let operands = if is_narrow { &narrow } else { &operands };
            for at in 0..operands.output.len() {
                let lanes = operands.lanes(machine, at);
                let scalars = operands.scalars(&lanes);
                let poison = lanes.iter().find_map(|lane| lane.poison);
                let mut result = match compute(scalars, operands.format) {
                    Ok(value) => Lane { poison, ..value.into() },
                    Err(_) if poison.is_some() => Lane { poison, ..Lane::default() },
                    Err(undefined) => machine.undefined(undefined, &scalars)?,
                };
                if is_narrow && gives_index {
                    result.bits = widened(result.bits);
                }
                machine[operands.output.at(at)] = result;
            }
            Ok(())
        });
        if self.is_checked() && operands.has_index() {
            self.step(move |machine| {
                for (at, output) in operands.output.iter().enumerate() {
                    let (lanes, wide) = (operands.lanes(machine, at), machine[output]);
                    let scalars = operands.scalars(&lanes);
                    machine[output] =
                        machine.compare_with_device(lanes, scalars, wide, operands.format, compute);
                }
                Ok(())
            });
        }
    }
}

/// An `index` of a device, as a register holds it.
#[inline]
fn widened(bits: u64) -> u64 {
    i64::from(bits as i32).cast_unsigned()
}

impl Machine<'_> {
    /// As one lane of [`Assembler::lanewise`], for a step that does more. The operands and the
    /// result have one format, and the result is always defined.
    #[inline]
    pub fn compute<const N: usize>(
        &mut self,
        format: Format,
        lanes: [Lane; N],
        compute: impl Fn([Scalar; N]) -> Lane,
    ) -> Lane {
        let is_narrow = format == Format::Index && self.has_narrow_index();
        let format = if is_narrow { format.on_device() } else { format };
        let scalars = lanes.map(|lane| format.scalar(lane.bits));
        let result = lanes.into_iter().fold(compute(scalars), Lane::depending_on);
        if is_narrow {
            Lane::new(widened(result.bits))
        } else if format == Format::Index && self.is_checked() {
            self.compare_with_device(lanes, scalars, result, format, |it, _| Ok(compute(it)))
        } else {
            result
        }
    }

    /// The low 32 bits of each `index` are those that a device has, for as long as every op gives
    /// the same in both widths. A result that differs is poison.
    #[inline]
    fn compare_with_device<const N: usize, R: Into<Lane>>(
        &mut self,
        lanes: [Lane; N],
        scalars: [Scalar; N],
        mut result: Lane,
        format: Format,
        compute: impl Fn([Scalar; N], Format) -> Result<R, Undefined>,
    ) -> Lane {
        if result.is_poison() {
            return result;
        }
        let overflow = lanes.iter().find_map(|lane| lane.overflow);
        if self.launched.is_some() {
            let narrow_format = format.on_device();
            let inputs = scalars.map(|input| input.format.on_device().scalar(input.bits));
            let narrow = compute(inputs, narrow_format).ok().map(|lane| lane.into().bits);
            if narrow != Some(narrow_format.scalar(result.bits).int().unsigned()) {
                let narrow = narrow.map(|bits| narrow_format.scalar(bits));
                result.poison =
                    self.differs(overflow, &scalars, format.scalar(result.bits), narrow);
                return result;
            }
        }
        if format == Format::Index && !fits_device(result.bits) {
            result.overflow = overflow.or_else(|| self.overflows(result.bits));
        }
        result
    }

    #[cold]
    fn undefined(&mut self, undefined: Undefined, operands: &[Scalar]) -> Outcome<Lane> {
        let operands = listed(operands);
        match undefined {
            Undefined::Poison(reason) => {
                Ok(self.poison(Cause::Arithmetic, format_args!("of {operands} {reason}")))
            }
            Undefined::Behavior(reason) => {
                let message = format_args!("of {operands} {reason}");
                Err(self.mistake(MistakeKind::UndefinedArithmetic, message))
            }
        }
    }

    #[cold]
    fn overflows(&mut self, bits: u64) -> Option<Origin> {
        self.record_origin(Cause::WideIndex, |_, record| {
            let index = bits.cast_signed();
            record.message =
                format!("gives the index {index}, which a device's 32 bits can't hold");
        })
    }

    /// The op where an operand first stopped fitting gets the blame, if there is one.
    #[cold]
    fn differs(
        &mut self,
        overflow: Option<Origin>,
        operands: &[Scalar],
        wide: Scalar,
        narrow: Option<Scalar>,
    ) -> Option<Origin> {
        self.record_origin(Cause::WideIndex, |machine, record| {
            let operands = listed(operands);
            let narrow = narrow.map_or("undefined".into(), |narrow| narrow.to_string());
            record.message =
                format!("of {operands} is {wide}, but {narrow} with a device's 32 bits of index");
            if let Some(overflow) = overflow {
                let op = machine.code.site(record.site).kind;
                let note = (machine.loc(), format!("so '{op:?}' {}", record.message));
                *record = machine.origins.get(overflow).clone();
                record.notes.push(note);
            }
        })
    }
}

/// A closure that the steps of all lanes, and all threads, can have a copy of.
pub trait Portable: Copy + Send + Sync + 'static {}

impl<T: Copy + Send + Sync + 'static> Portable for T {}
