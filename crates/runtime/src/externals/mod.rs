//! The functions that MLIR's programs declare, and that `mlir-runner` finds in its libraries.

mod arrays;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use gyre_interpreter::{Datum, External, Format, Machine, Outcome, Scalar, Sink, Unlinked, printf};
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{Context, Type};

/// What the clocks count from.
static START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// The prefix of a function that takes its memrefs by reference, which makes no difference here.
const C_INTERFACE: &str = "_mlir_ciface_";

/// Whether an external function leaves its arguments as they are.
pub(crate) fn only_reads(name: &str) -> bool {
    let name = name.strip_prefix(C_INTERFACE).unwrap_or(name);
    name.starts_with("print") || name.starts_with("verifyMemRef")
}

pub(crate) fn link(
    cx: &Context,
    name: &str,
    signature: &FunctionType,
) -> Result<External, Unlinked> {
    let name = name.strip_prefix(C_INTERFACE).unwrap_or(name);
    let FunctionType { inputs, results } = signature;
    let takes = |types: &[Type]| inputs[..] == *types && results.is_empty();
    let gives = |ty: Type| inputs.is_empty() && results[..] == [ty];
    let is_i64 = |ty: Type| ty != Type::F64 && ty.constant_width(cx) == Some(64);
    let takes_i64 = inputs.first().is_some_and(|&ty| is_i64(ty) && takes(&[ty]));
    let float = |ty: Type| (takes(&[ty]), number(Format::of(cx, ty).expect("it is a float")));
    let (fits, external): (bool, External) = match name {
        "printNewline" => (takes(&[]), text("\n")),
        "printComma" => (takes(&[]), text(", ")),
        "printOpen" => (takes(&[]), text("( ")),
        "printClose" => (takes(&[]), text(" )")),
        "printI64" => (takes_i64, number(Format::signless(64))),
        "printU64" => (takes_i64, number(Format::Index)),
        "printF16" => float(Type::F16),
        "printBF16" => float(Type::BF16),
        "printF32" => float(Type::F32),
        "printF64" => float(Type::F64),
        "printFlops" => (takes(&[Type::F64]), Box::new(print_flops)),
        "rtclock" => (gives(Type::F64), clock(|time| time.as_secs_f64().to_bits())),
        "nanoTime" => (gives(Type::I64), clock(|time| time.as_nanos() as u64)),
        _ => return arrays::link(cx, name, signature),
    };
    if fits { Ok(external) } else { Err(Unlinked::Signature) }
}

fn clock(bits: fn(Duration) -> u64) -> External {
    Box::new(move |_, _| Ok(vec![Datum::scalar(bits(START.elapsed()))]))
}

fn text(text: &'static str) -> External {
    Box::new(move |machine, _| machine.print(text).map(|()| Vec::new()))
}

fn printed(machine: &Machine, arg: &Datum, format: Format) -> Outcome<Scalar> {
    Ok(format.scalar(machine.require_defined(arg.lanes()[0], Sink::Print)?))
}

fn number(format: Format) -> External {
    Box::new(move |machine, args| {
        machine.print(printf::plain(printed(machine, &args[0], format)?))?;
        Ok(Vec::new())
    })
}

fn print_flops(machine: &mut Machine, args: &[Datum]) -> Outcome<Vec<Datum>> {
    let bits = machine.require_defined(args[0].lanes()[0], Sink::Print)?;
    machine.print(format!("{:.6} GFLOPS\n", f64::from_bits(bits) / 1e9))?;
    Ok(Vec::new())
}
