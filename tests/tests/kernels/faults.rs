//! Kernels that some driver gets wrong unless gyre works around it.
//!
//! For a fault of a GPU's driver, a test also checks that the binary lacks what sets it off.

use gyre_compiler::{CompileOptions, Compiler, Optimization, Source};
use gyre_tests::{Rng, run};
use rspirv::spirv::{Decoration, Op};

use crate::memory::{bindings_with, file, instructions, iota};

const CAPABILITIES: &str = ", Int8, Int16, Int64, Float16, Float64, StorageBuffer16BitAccess";

fn compile_at(optimization: Optimization, head: &str, body: &str) -> Vec<u32> {
    let compiler = Compiler::with_options(CompileOptions { optimization, ..Default::default() });
    let source = Source::new("test.mlir", file(CAPABILITIES, "", head, body));
    compiler.compile_one(&source).unwrap().words
}

/// `body` computes `%r` from `%x` and `%y`, which are `i64`. Returns the optimized binary.
#[track_caller]
fn check(body: &str, pairs: &[[i64; 2]], reference: impl Fn(i64, i64) -> i64) -> Vec<u32> {
    let count = pairs.len();
    let body = format!(
        "%x = memref.load %in[%i, %c0] : memref<{count}x2xi64>
         %y = memref.load %in[%i, %c1] : memref<{count}x2xi64>
         %x32 = arith.trunci %x : i64 to i32
         %y32 = arith.trunci %y : i64 to i32
         %zero = arith.constant 0 : i32
         %one = arith.constant 1 : i32
         {body}
         memref.store %r, %out[%i] : memref<{count}xi64>"
    );
    let head = format!("(%in: memref<{count}x2xi64>, %out: memref<{count}xi64>)");
    let [_, optimized] = [Optimization::Off, Optimization::On].map(|level| {
        let (words, mut out) = (compile_at(level, &head, &body), vec![0_i64; count]);
        run(&words, [count as u32 / 8, 1, 1], &mut [&mut pairs.to_vec(), &mut out]);
        for (&[x, y], got) in pairs.iter().zip(out) {
            assert_eq!(got, reference(x, y), "for {x} and {y} with {level:?}");
        }
        words
    });
    optimized
}

/// The invocations of one workgroup get different trip counts from these.
fn small_pairs() -> [[i64; 2]; 8] {
    iota().map(|n| [n.into(), (7 - n).into()])
}

fn count(words: &[u32], opcode: Op) -> usize {
    instructions(words, opcode).len()
}

fn integer_type(words: &[u32], width: u32) -> u32 {
    instructions(words, Op::TypeInt).iter().find(|it| it[1] == width).expect("it is used")[0]
}

#[test]
fn narrow_arithmetic_wraps_in_32_bits() {
    let body = "%short = arith.trunci %x : i64 to i16
        %minus_one = arith.constant -1 : i16
        %negated = arith.muli %short, %minus_one : i16
        %r = arith.extsi %negated : i16 to i64";
    let pairs = [0, 1, -1, 32_767, -32_768, 32_768, -32_767, 65_536].map(|x| [x, 0]);
    let words = check(body, &pairs, |x, _| (x as i16).wrapping_neg().into());
    assert!(instructions(&words, Op::TypeInt).iter().all(|it| it[1] >= 32));
}

#[test]
fn an_op_of_spirv_in_a_kernel_keeps_its_narrow_type() {
    let body = "%short = arith.trunci %x : i64 to i16
        %square = spirv.IMul %short, %short : i16
        %r = arith.extui %square : i16 to i64";
    check(body, &small_pairs().map(|[x, _]| [100 * x, 0]), |x, _| x * x % 65_536);
}

#[test]
fn wide_division_is_exact_without_its_instructions() {
    let mut rng = Rng::new(3);
    let mut number = || {
        let [high, low, bits] = rng.integers(3, i32::MIN..i32::MAX)[..] else { unreachable!() };
        (i64::from(high) << 32 | i64::from(low as u32)) >> (bits & 63)
    };
    let edges = [1, 2, 3, -2, i64::MAX, i64::MIN, i64::MIN + 1, (1 << 24) + 1];
    let mut pairs = Vec::from_iter(edges.iter().flat_map(|&x| edges.map(|y| [x, y])));
    for _ in 0..1_024 {
        let (x, y) = (number(), Some(number()).filter(|&y| y != 0 && y != -1).unwrap_or(7));
        let multiple = x / y * y;
        pairs.extend([x, multiple, multiple.wrapping_sub(1), -1].map(|x| [x, y]));
    }
    type Reference = fn(i64, i64) -> i64;
    let divisions: [(&str, Reference); 4] = [
        ("divsi", |x, y| x / y),
        ("remsi", |x, y| x % y),
        ("divui", |x, y| (x as u64 / y as u64) as i64),
        ("remui", |x, y| (x as u64 % y as u64) as i64),
    ];
    for (name, reference) in divisions {
        let words = check(&format!("%r = arith.{name} %x, %y : i64"), &pairs, reference);
        assert_eq!([Op::SDiv, Op::UDiv, Op::UMod].map(|op| count(&words, op)), [0; 3]);
    }
}

#[test]
fn floats_become_wide_integers_in_halves() {
    let signed = [0, 1, -1, (1 << 32) + 512, -(1 << 32), 0x7FFF_FF80 << 32, i64::MIN, -12_345];
    let unsigned = [0, 1, 0xFFFF_FF00, 1 << 32, 3 << 31, i64::MIN, -1 << 40, 12_345];
    for float in ["f32", "f64"] {
        for (sign, numbers) in [("si", signed), ("ui", unsigned)] {
            let body = format!(
                "%real = arith.{sign}tofp %x : i64 to {float}
                 %r = arith.fpto{sign} %real : {float} to i64"
            );
            let words = check(&body, &numbers.map(|x| [x, 0]), |x, _| x);
            let (wide, conversions) =
                (integer_type(&words, 64), [Op::ConvertFToU, Op::ConvertFToS]);
            assert!(
                conversions.iter().flat_map(|&op| instructions(&words, op)).all(|it| it[0] != wide)
            );
        }
    }
}

#[test]
fn the_lowest_bit_is_a_field_where_doubles_are_divided() {
    let body = "%real = arith.sitofp %y : i64 to f64
        %root = math.sqrt %real : f64
        %whole = arith.fptosi %root : f64 to i32
        %wide = arith.extsi %whole : i32 to i64
        %mask = arith.constant 1 : i64
        %bit = arith.andi %x, %mask : i64
        %product = arith.muli %bit, %x : i64
        %r = arith.addi %product, %wide : i64";
    let words = check(body, &small_pairs(), |x, y| (x & 1) * x + y.isqrt());
    assert_eq!(count(&words, Op::BitFieldUExtract), 1);
}

#[test]
fn wide_arithmetic_is_hidden_where_floats_are_divided_exactly() {
    let body = "%real = arith.sitofp %y32 : i32 to f64
        %quotient = arith.divf %real, %real : f64
        %whole = arith.fptosi %quotient : f64 to i32
        %scaled = arith.muli %x32, %whole : i32
        %wide = arith.extsi %scaled : i32 to i64
        %r = math.absi %wide : i64";
    let pairs = [0, 1, -1, 5, -5, 77, i32::MAX, i32::MIN].map(|x| [i64::from(x), 4]);
    let words = check(body, &pairs, |x, _| x.abs());
    assert_eq!(count(&words, Op::BitwiseXor), 2, "the extension and the magnitude");
}

#[test]
fn a_signed_bound_follows_an_unsigned_one() {
    let body = "%raised = arith.maxui %x32, %one : i32
        %lowered = arith.minsi %raised, %one : i32
        %bit = arith.andi %lowered, %one : i32
        %r = arith.extsi %bit : i32 to i64";
    let pairs = [0, 1, 2, 3, -1, -2, -123, -124].map(|x| [x, 0]);
    let words = check(body, &pairs, |x, _| if x < 0 { x & 1 } else { 1 });
    assert_eq!(count(&words, Op::ExtInst), 1, "only the signed bound is one");
}

#[test]
fn a_divisor_may_be_selected_from_a_vector_with_a_zero() {
    let body = "%risky = arith.constant dense<[3, 0]> : vector<2xi32>
        %ones = arith.constant dense<1> : vector<2xi32>
        %is_odd = arith.trunci %x32 : i32 to i1
        %false = arith.constant false
        %choice = vector.from_elements %is_odd, %false : vector<2xi1>
        %divisor = arith.select %choice, %risky, %ones : vector<2xi1>, vector<2xi32>
        %dividend = vector.broadcast %y32 : i32 to vector<2xi32>
        %quotient = arith.divsi %dividend, %divisor : vector<2xi32>
        %first = vector.extract %quotient[0] : i32 from vector<2xi32>
        %r = arith.extsi %first : i32 to i64";
    let words = check(body, &small_pairs(), |x, y| if x % 2 == 1 { y / 3 } else { y });
    assert!(instructions(&words, Op::SDiv).iter().all(|it| it[0] == integer_type(&words, 32)));
}

#[test]
fn wide_lanes_are_converted_one_by_one() {
    let body = "%both = vector.from_elements %x, %y : vector<2xi64>
        %sizes = math.absi %both : vector<2xi64>
        %reals = arith.uitofp %sizes : vector<2xi64> to vector<2xf32>
        %wholes = arith.fptoui %reals : vector<2xf32> to vector<2xi64>
        %r = vector.reduction <add>, %wholes : vector<2xi64> into i64";
    let words = check(body, &small_pairs().map(|[x, y]| [-256 * x, y]), |x, y| y - x);
    let float = instructions(&words, Op::TypeFloat)[0][0];
    assert!(instructions(&words, Op::ConvertUToF).iter().all(|it| it[0] == float));
}

#[test]
fn a_chain_of_maxima_keeps_a_negation() {
    let body = "%size = math.absi %x32 : i32
        %negated = arith.subi %zero, %size : i32
        %low = arith.subi %zero, %y32 : i32
        %first = arith.maxsi %low, %negated : i32
        %lowest = arith.muli %low, %y32 : i32
        %second = arith.maxsi %first, %lowest : i32
        %r = arith.extsi %second : i32 to i64";
    let words = check(body, &small_pairs(), |x, y| (-y).max(-x).max(-y * y));
    assert_eq!(count(&words, Op::ExtInst), 1, "only the magnitude is one");
}

#[test]
fn an_extended_integer_compares_with_a_constant() {
    let body = "%wide = arith.extsi %x32 : i32 to i64
        %lanes = vector.broadcast %wide : i64 to vector<2xi64>
        %bounds = arith.constant dense<[0, 5]> : vector<2xi64>
        %both = arith.cmpi sge, %lanes, %bounds : vector<2xi64>
        %first = vector.extract %both[0] : i1 from vector<2xi1>
        %r = arith.extui %first : i1 to i64";
    let pairs = [0, 1, -1, i32::MIN, i32::MAX, -8_067, 5, -5].map(|x| [x.into(), 0]);
    check(body, &pairs, |x, _| (x >= 0).into());
}

#[test]
fn a_value_that_a_loop_loads_outlives_it() {
    let body = "%r, %last = scf.while (%j = %c0) : (index) -> (i64, index) {
          %at = memref.load %in[%j, %c1] : memref<8x2xi64>
          %goes_on = arith.cmpi sgt, %at, %x : i64
          scf.condition(%goes_on) %at, %j : i64, index
        } do {
        ^bb0(%at: i64, %j: index):
          %next = arith.addi %j, %c1 : index
          scf.yield %next : index
        }";
    check(body, &small_pairs(), |x, _| x);
}

#[test]
fn swapped_vectors_stay_once_an_invocation_has_left() {
    let body = "%first = vector.from_elements %x32, %y32 : vector<2xi32>
        %second = arith.constant dense<[10, 20]> : vector<2xi32>
        %a, %b = scf.for %j = %zero to %x32 step %one iter_args(%p = %first, %q = %second)
            -> (vector<2xi32>, vector<2xi32>) : i32 {
          scf.yield %q, %p : vector<2xi32>, vector<2xi32>
        }
        %lane = vector.extract %a[1] : i32 from vector<2xi32>
        %r = arith.extsi %lane : i32 to i64";
    check(body, &small_pairs(), |x, y| if x % 2 == 0 { y } else { 20 });
}

#[test]
fn a_loop_carries_an_integer_for_a_boolean() {
    let body = "%true = arith.constant true
        %is_even = scf.for %j = %zero to %x32 step %one iter_args(%p = %true) -> i1 : i32 {
          %q = arith.xori %p, %true : i1
          scf.yield %q : i1
        }
        %r = arith.extui %is_even : i1 to i64";
    let words = check(body, &small_pairs(), |x, _| 1 - x % 2);
    let boolean = instructions(&words, Op::TypeBool)[0][0];
    assert!(instructions(&words, Op::Phi).iter().all(|it| it[0] != boolean));
}

#[test]
fn an_index_that_starts_a_loop_still_holds_after_it() {
    let words = compile_at(
        Optimization::On,
        "(%in: memref<8xindex>, %out: memref<8xindex>)",
        "%own = memref.alloca() : memref<4xindex>
         %at = memref.load %in[%i] : memref<8xindex>
         %nine = arith.constant 9 : index
         memref.store %c1, %own[%at] : memref<4xindex>
         scf.for %j = %at to %nine step %c1 {
           memref.store %c1, %out[%i] : memref<8xindex>
         }
         memref.store %c4, %own[%at] : memref<4xindex>
         %third = memref.load %own[%c2] : memref<4xindex>
         memref.store %third, %out[%i] : memref<8xindex>",
    );
    let mut out = [0; 8];
    run(&words, [1; 3], &mut [&mut [2; 8], &mut out]);
    assert_eq!(out, [4; 8]);
    // The runner clamps indices too, and so would hide the fault.
    assert_eq!(count(&words, Op::ExtInst), 2);
}

/// NVIDIA's driver spreads that decoration to all buffers of one type.
#[test]
fn a_buffer_that_is_only_read_has_a_type_of_its_own() {
    let words = compile_at(
        Optimization::On,
        "(%from: memref<8xi32> {llvm.noalias}, %to: memref<8xi32>)",
        "%x = memref.load %from[%i] : memref<8xi32>
         memref.store %x, %to[%i] : memref<8xi32>",
    );
    assert_eq!(bindings_with(&words, Decoration::NonWritable), [0]);
    assert_eq!(count(&words, Op::TypeStruct), 2);
}
