//! A conversion to a float rounds once, to the nearest, as folding does.

use gyre_ir_core::{Float, FloatFormat};
use gyre_tests::Rng;

use super::table::{Form, NATIVE, Op, Table, carrier, is_computable, width};

/// Targets that have `f16` and a rounding mode, only `f16`, and neither.
const TARGETS: [&str; 3] =
    [NATIVE, "Shader, Int16, Int64, Float16, Float64", "Shader, Int64, Float64"];

fn formats() -> impl Iterator<Item = FloatFormat> {
    use FloatFormat::*;
    [F8E5M2, F8E4M3FN, BF16, F16, F32, F64].into_iter().filter(|it| it.width() <= width(carrier()))
}

/// Converts the operands on each target, and compares with the bits that `reference` gives.
fn check(
    cast: &str,
    from: &str,
    to: FloatFormat,
    inputs: &[u64],
    reference: impl Fn(u64) -> Float,
) {
    let (name, bits) = (to.keyword(), to.width());
    let text = format!(
        "%rx = arith.{cast} %a : <T> to <{name}>\n%r = arith.bitcast %rx : <{name}> to <i{bits}>"
    );
    let op = Op { text, result: format!("i{bits}") };
    let rows = Vec::from_iter(inputs.iter().map(|&input| [input, 0, 0]));
    let targets = if to == FloatFormat::F16 { &TARGETS[..] } else { &TARGETS[..1] };
    for capabilities in targets {
        let table = Table { capabilities, form: Form::Vectors, operand: from, ops: vec![&op] };
        for (&input, &result) in inputs.iter().zip(&table.run(&rows)[0]) {
            let (found, expected) = (Float::from_bits(to, result.into()), reference(input));
            let is_same = found.bits() == expected.bits() || found.is_nan() && expected.is_nan();
            assert!(is_same, "{cast} of {input:#x} in {from} is {result:#x} in {name}");
        }
    }
}

#[test]
fn integers_round_once() {
    let mut rng = Rng::new(3);
    for from in ["i32", "i64"].into_iter().filter(|ty| is_computable(ty)) {
        let unused = 64 - width(from);
        for to in formats() {
            let mut inputs = vec![0, 1, u64::MAX, 1 << (width(from) - 1)];
            // Numbers at a tie, and just beside it.
            for shift in 0..width(from).saturating_sub(to.precision()) {
                for _ in 0..4 {
                    let tie = (rng.bits() | 1 << 63) >> (63 - to.precision()) | 1;
                    let near = [-1, 0, 1].map(|step| (tie << shift).wrapping_add_signed(step));
                    inputs.extend(near.into_iter().flat_map(|x| [x, x.wrapping_neg()]));
                }
            }
            let signed =
                |bits: u64| Float::from_signed(to, (bits << unused).cast_signed() >> unused);
            check("sitofp", from, to, &inputs, signed);
            check("uitofp", from, to, &inputs, |bits| {
                Float::from_unsigned(to, bits << unused >> unused)
            });
        }
    }
}

#[test]
fn floats_round_once() {
    let mut rng = Rng::new(4);
    for from in formats().filter(|format| format.width() >= 32) {
        for to in formats().filter(|to| to.width() < from.width()) {
            let special = [0.0, 464.0, 65519.0, 65520.0, 1e300, f64::INFINITY, f64::NAN];
            let mut sizes = Vec::from(special);
            for _ in 0..2000 {
                let below = rng.bits() >> (65 - to.width());
                let pair =
                    [below, below + 1].map(|bits| Float::from_bits(to, bits.into()).to_f64());
                sizes.push(pair[0].midpoint(pair[1]).abs());
            }
            // A driver may flush the denormals of `f32`.
            let has_single = from == FloatFormat::F32 || to == FloatFormat::F32;
            sizes.retain(|size| !has_single || !(1e-300..2e-38).contains(size));
            let mut inputs = Vec::new();
            for number in sizes.into_iter().flat_map(|size| [size, -size]) {
                let bits = Float::from_f64(from, number).bits() as u64;
                inputs.push(bits);
                if number.is_normal() {
                    inputs.extend([bits - 1, bits + 1]);
                }
            }
            let reference = |bits: u64| Float::from_bits(from, bits.into()).convert(to).0;
            check("truncf", from.keyword(), to, &inputs, reference);
        }
    }
}
