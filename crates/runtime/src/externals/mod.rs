//! The functions that MLIR's programs declare, and that `mlir-runner` finds in its libraries.

mod arrays;

use std::sync::LazyLock;
use std::time::Instant;

use gyre_interpreter::{Datum, External, Format, Machine, Outcome, Scalar, Sink, printf};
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

pub(crate) fn link(cx: &Context, name: &str, signature: &FunctionType) -> Option<External> {
    let name = name.strip_prefix(C_INTERFACE).unwrap_or(name);
    let is_i64 = |ty: Type| ty != Type::F64 && ty.constant_width(cx) == Some(64);
    Some(match (name, &signature.inputs[..], &signature.results[..]) {
        ("printNewline", [], []) => text("\n"),
        ("printComma", [], []) => text(", "),
        ("printOpen", [], []) => text("( "),
        ("printClose", [], []) => text(" )"),
        ("printI64", &[ty], []) if is_i64(ty) => number(Format::signless(64)),
        ("printU64", &[ty], []) if is_i64(ty) => number(Format::Index),
        ("printF16", &[ty @ Type::F16], [])
        | ("printBF16", &[ty @ Type::BF16], [])
        | ("printF32", &[ty @ Type::F32], [])
        | ("printF64", &[ty @ Type::F64], []) => number(Format::of(cx, ty)?),
        ("printFlops", [Type::F64], []) => Box::new(print_flops),
        ("rtclock", [], [Type::F64]) => {
            Box::new(|_, _| Ok(vec![Datum::scalar(START.elapsed().as_secs_f64().to_bits())]))
        }
        ("nanoTime", [], [Type::I64]) => {
            Box::new(|_, _| Ok(vec![Datum::scalar(START.elapsed().as_nanos() as u64)]))
        }
        _ => return arrays::link(cx, name, signature),
    })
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
