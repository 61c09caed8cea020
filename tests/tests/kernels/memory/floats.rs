//! Narrow floats that the target lacks.

use gyre_ir_core::{Float, FloatFormat};
use gyre_tests::{compile, run};

use super::{NARROW_CAPABILITIES, assert_refused, file, plain};

const FORMATS: [FloatFormat; 4] =
    [FloatFormat::F16, FloatFormat::BF16, FloatFormat::F8E5M2, FloatFormat::F8E4M3FN];

/// Applies a cast to each number, which is given and returned as its bits.
fn convert(capabilities: &str, cast: &str, types: [FloatFormat; 2], input: &[u32]) -> Vec<u32> {
    let [from, to] = types.map(FloatFormat::keyword);
    let [source, target] = [from, to].map(|ty| format!("memref<{}x{ty}>", input.len()));
    let body = format!(
        "%x = memref.load %in[%i] : {source}
        %y = arith.{cast} %x : {from} to {to}
        memref.store %y, %out[%i] : {target}"
    );
    let words =
        compile(&file(capabilities, "", &format!("(%in: {source}, %out: {target})"), &body));
    let [read, written] = types.map(|format| format.width() as usize / 8);
    let groups = [input.len() as u32 / 8, 1, 1];
    let mut out = vec![0u8; input.len() * written];
    let bytes = input.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(read));
    run(&words, groups, &mut [&mut Vec::from_iter(bytes), &mut out]);
    let join = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &it| bits << 8 | u32::from(it));
    out.chunks(written).map(join).collect()
}

/// Checks a cast against the compiler's own arithmetic on constants, and returns its results.
fn check(capabilities: &str, cast: &str, [from, to]: [FloatFormat; 2], input: &[u32]) -> Vec<u32> {
    let results = convert(capabilities, cast, [from, to], input);
    for (&bits, &result) in input.iter().zip(&results) {
        let (expected, _) = Float::from_bits(from, bits.into()).convert(to);
        let found = Float::from_bits(to, result.into());
        let is_same = found.bits() == expected.bits() || found.is_nan() && expected.is_nan();
        assert!(is_same, "{bits:#x} of {from:?} became {result:#x} of {to:?}");
    }
    results
}

#[test]
fn every_number_is_extended_and_those_between_are_rounded() {
    for (format, capabilities) in FORMATS.into_iter().zip(NARROW_CAPABILITIES.into_iter().rev()) {
        let all = Vec::from_iter(0..1 << format.width());
        let wide = check(capabilities, "extf", [format, FloatFormat::F32], &all);
        let ties = wide.windows(2).map(|pair| pair[0].midpoint(pair[1]));
        let near = ties.flat_map(|tie| [tie.wrapping_sub(1), tie, tie.wrapping_add(1)]);
        let large = [464.0, 465.0, 61440.0, 65519.0, 65520.0, f32::MAX, f32::INFINITY, 1e-30];
        let mut input = Vec::from_iter(large.map(f32::to_bits).into_iter().chain(near));
        input.extend(wide);
        input.truncate(input.len() / 8 * 8);
        check(capabilities, "truncf", [FloatFormat::F32, format], &input);
    }
}

#[test]
fn bf16_is_rounded_after_each_op() {
    let table = "memref.global constant @steps : memref<2xbf16> = dense<[1.0, 3.0]>";
    let body = "%steps = memref.get_global @steps : memref<2xbf16>
        %step = vector.load %steps[%c0] : memref<2xbf16>, vector<2xbf16>
        %start = arith.constant 256.0 : bf16
        %both = vector.broadcast %start : bf16 to vector<2xbf16>
        %sum = scf.for %k = %c0 to %c2 step %c1 iter_args(%old = %both) -> vector<2xbf16> {
          %new = arith.addf %old, %step : vector<2xbf16>
          scf.yield %new : vector<2xbf16>
        }
        %wide = arith.extf %sum : vector<2xbf16> to vector<2xf32>
        vector.store %wide, %out[%i, %c0] : memref<8x2xf32>, vector<2xf32>";
    let mut out = [[0f32; 2]; 8];
    run(&compile(&file("", table, "(%out: memref<8x2xf32>)", body)), [1; 3], &mut [&mut out]);
    assert_eq!(out, [[256.0, 264.0]; 8]);
}

#[test]
fn a_reduction_of_bf16_is_rounded_after_each_lane() {
    let body = "%wide = vector.load %data[%i, %c0] : memref<8x8xf32>, vector<8xf32>
        %lanes = arith.truncf %wide : vector<8xf32> to vector<8xbf16>
        %sum = vector.reduction <add>, %lanes : vector<8xbf16> into bf16
        %result = arith.extf %sum : bf16 to f32
        memref.store %result, %data[%i, %c1] : memref<8x8xf32>";
    let mut data = [[256_f32, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]; 8];
    run(&plain("(%data: memref<8x8xf32>)", body), [1; 3], &mut [&mut data]);
    assert_eq!(data.map(|row| row[1]), [256.0; 8]);
}

#[test]
fn f16_has_the_bits_of_an_emulated_i16() {
    let head = "(%data: memref<16xi16>)";
    let body = "%at = arith.muli %i, %c2 : index
        %bits = vector.load %data[%at] : memref<16xi16>, vector<2xi16>
        %x = arith.bitcast %bits : vector<2xi16> to vector<2xf16>
        %wide = arith.extf %x : vector<2xf16> to vector<2xf32>
        %twice = arith.addf %wide, %wide : vector<2xf32>
        %y = arith.truncf %twice : vector<2xf32> to vector<2xf16>
        %new = arith.bitcast %y : vector<2xf16> to vector<2xi16>
        vector.store %new, %data[%at] : memref<16xi16>, vector<2xi16>";
    for words in [plain(head, body), compile(&file(", Float16", "", head, body))] {
        let mut data = [[0x3C01_u16, 0xC500]; 8];
        run(&words, [1; 3], &mut [&mut data]);
        assert_eq!(data, [[0x4001, 0xC900]; 8]);
    }
}

#[test]
fn what_needs_the_type_itself_is_refused() {
    assert_refused("", "(%x: f16)", "%y = arith.addf %x, %x : f16", "Float16");
    let update = "%y = memref.atomic_rmw addf %x, %m[] : (bf16, memref<bf16>) -> bf16";
    assert_refused("", "(%x: bf16, %m: memref<bf16>)", update, "BFloat16TypeKHR");
}
