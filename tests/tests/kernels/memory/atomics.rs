//! Atomic updates, with several invocations on each element and on each word.

use gyre_tests::{compile, run};

use super::{NARROW_CAPABILITIES, file, plain};

/// Invocation `i` updates cell `i % 4` with value `i`, and stores what it found there.
fn update(capabilities: &str, kind: &str, ty: &str) -> Vec<u32> {
    let head =
        format!("(%values: memref<16x{ty}>, %cells: memref<4x{ty}>, %found: memref<16x{ty}>)");
    let body = format!(
        "%value = memref.load %values[%i] : memref<16x{ty}>
        %cell = arith.remui %i, %c4 : index
        %old = memref.atomic_rmw {kind} %value, %cells[%cell] : ({ty}, memref<4x{ty}>) -> {ty}
        memref.store %old, %found[%i] : memref<16x{ty}>"
    );
    compile(&file(capabilities, "", &head, &body))
}

/// Checks that each update of a cell found what another left, or what the cell started with.
fn check<T: bytemuck::Pod + PartialOrd + std::fmt::Debug>(
    words: &[u32],
    (mut values, start): ([T; 16], [T; 4]),
    apply: fn(T, T) -> T,
    label: &str,
) {
    let (mut cells, mut found) = (start, values);
    run(words, [2, 1, 1], &mut [&mut values, &mut cells, &mut found]);
    for cell in 0..4 {
        let updates = (cell..16).step_by(4);
        let mut seen = Vec::from_iter(updates.clone().map(|i| found[i]).chain([cells[cell]]));
        let mut left = Vec::from_iter(updates.map(|i| apply(found[i], values[i])));
        left.push(start[cell]);
        for list in [&mut seen, &mut left] {
            list.sort_by(|a, b| a.partial_cmp(b).expect("there is no NaN"));
        }
        assert_eq!(seen, left, "{label}");
    }
}

type Kind<T> = (&'static str, fn(T, T) -> T);

macro_rules! check_integers {
    ($capabilities:expr, $signed:ident, $unsigned:ident) => {
        let kinds: [Kind<$signed>; 10] = [
            ("addi", $signed::wrapping_add),
            ("muli", $signed::wrapping_mul),
            ("andi", |a, b| a & b),
            ("ori", |a, b| a | b),
            ("xori", |a, b| a ^ b),
            ("assign", |_, b| b),
            ("maxs", Ord::max),
            ("mins", Ord::min),
            ("maxu", |a, b| (a as $unsigned).max(b as $unsigned) as $signed),
            ("minu", |a, b| (a as $unsigned).min(b as $unsigned) as $signed),
        ];
        let values = std::array::from_fn(|i| (i as i64 * 0x3779_B9A7 + 91) as $signed);
        for (kind, apply) in kinds {
            let words = update($capabilities, kind, stringify!($signed));
            let label = format!("{kind} {} {}", stringify!($signed), $capabilities);
            check(&words, (values, [-1, 3, 127, -128]), apply, &label);
        }
    };
}

#[test]
fn every_update_of_words() {
    check_integers!("", i32, u32);
}

#[test]
fn every_update_of_narrow_integers() {
    for capabilities in [NARROW_CAPABILITIES[0], NARROW_CAPABILITIES[3]] {
        check_integers!(capabilities, i8, u8);
        check_integers!(capabilities, i16, u16);
    }
}

#[test]
fn every_update_of_floats() {
    let kinds: [Kind<f32>; 7] = [
        ("addf", |a, b| a + b),
        ("mulf", |a, b| a * b),
        ("assign", |_, b| b),
        ("maximumf", f32::max),
        ("maxnumf", f32::max),
        ("minimumf", f32::min),
        ("minnumf", f32::min),
    ];
    let values = std::array::from_fn(|i| (i * 7 % 16) as f32 - 7.5);
    for (kind, apply) in kinds {
        check(&update("", kind, "f32"), (values, [1.0, -2.0, 0.25, 9.0]), apply, kind);
    }
}

#[test]
fn a_body_updates_shared_and_private_memory() {
    let words = plain(
        "(%out: memref<8xf32>) workgroup(%sum: memref<f32>) private(%own: memref<f32>)",
        "%one = arith.constant 1.0 : f32
        memref.store %one, %own[] : memref<f32>
        %first = arith.cmpi eq, %i, %c0 : index
        scf.if %first { memref.store %one, %sum[] : memref<f32> }
        gpu.barrier
        %old = memref.generic_atomic_rmw %sum[] : memref<f32> {
        ^bb0(%x: f32):
          %twice = arith.addf %x, %x : f32
          %next = arith.addf %twice, %one : f32
          memref.atomic_yield %next : f32
        }
        gpu.barrier
        %total = memref.load %sum[] : memref<f32>
        %was = memref.atomic_rmw addf %total, %own[] : (f32, memref<f32>) -> f32
        %now = memref.load %own[] : memref<f32>
        %both = arith.addf %was, %now : f32
        memref.store %both, %out[%i] : memref<8xf32>",
    );
    let mut out = [0.0_f32; 8];
    run(&words, [1; 3], &mut [&mut out]);
    assert_eq!(out, [513.0; 8]);
}

#[test]
fn no_update_is_lost_when_subgroups_make_different_numbers_of_them() {
    let body = "%one = arith.constant 1.0 : f32
        %step = arith.constant 1 : i32
        scf.for %k = %c0 to %i step %c1 {
          %count = memref.atomic_rmw addi %step, %counts[] : (i32, memref<i32>) -> i32
          %sum = memref.atomic_rmw addf %one, %sums[] : (f32, memref<f32>) -> f32
        }";
    let text = file("", "", "(%counts: memref<i32>, %sums: memref<f32>)", body);
    let (mut counts, mut sums) = ([0], [0f32]);
    run(&compile(&text.replace("i32: 8,", "i32: 64,")), [1; 3], &mut [&mut counts, &mut sums]);
    assert_eq!((counts, sums), ([2016], [2016.0]));
}

/// Each of 256 invocations updates cell `i % 4` with value `i`, and drops the result.
fn check_totals<T: bytemuck::Pod + PartialEq + std::fmt::Debug>(
    (kind, apply): Kind<T>,
    value: fn(usize) -> T,
) {
    let ty = std::any::type_name::<T>();
    let body = format!(
        "%value = memref.load %values[%i] : memref<256x{ty}>
        %cell = arith.remui %i, %c4 : index
        %old = memref.atomic_rmw {kind} %value, %cells[%cell] : ({ty}, memref<4x{ty}>) -> {ty}"
    );
    let words = plain(&format!("(%values: memref<256x{ty}>, %cells: memref<4x{ty}>)"), &body);
    let mut values = Vec::from_iter((0..256).map(value));
    let mut cells = [0, 1, 2, 3].map(|cell| value(cell + 300));
    let expected =
        [0, 1, 2, 3].map(|cell| (cell..256).step_by(4).map(value).fold(cells[cell], apply));
    run(&words, [32, 1, 1], &mut [&mut values, &mut cells]);
    assert_eq!(cells, expected, "{kind} of {ty}");
}

#[test]
fn updates_without_a_result_reach_their_totals() {
    let varied = |i: usize| (i * 37 % 101) as f32 - 50.0;
    check_totals(("addf", |a, b| a + b), varied);
    check_totals(("maximumf", f32::max), varied);
    check_totals(("minimumf", f32::min), varied);
    check_totals(("maxnumf", f32::max), varied);
    check_totals(("minnumf", f32::min), varied);
    check_totals(("mulf", |a, b| a * b), |i| [2.0_f32, -1.0, 0.5][i % 3]);
    check_totals(("assign", |_, b| b), |i| (i % 4) as f32 + (i / 300) as f32);
    let odd = |i: usize| (i as i32).wrapping_mul(0x3779_B9A7) | 1;
    check_totals(("muli", i32::wrapping_mul), odd);
    check_totals(("maxs", i32::max), odd);
    check_totals(("mins", i32::min), odd);
    check_totals(("addi", i8::wrapping_add), |i| (i * 37) as i8);
    check_totals(("addi", i16::wrapping_add), |i| (i * 3779) as i16);
    check_totals(("xori", |a, b| a ^ b), |i| (i * i / 3) as i8);
    check_totals(("ori", |a, b| a | b), |i| 1_i8 << (i % 4 + i / 100));
    check_totals(("andi", |a, b| a & b), |i| !(1_i8 << (i % 4 + i / 100)));
}
