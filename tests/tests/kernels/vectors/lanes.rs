//! Moving lanes, carrying vectors through control flow, and the limits.

use gyre_tests::try_compile;

use super::{check, kernel, m, tile};

#[test]
fn transposes_and_broadcasts() {
    let op = "%r = vector.transpose %a, [1, 0] : vector<3x7xi32> to vector<7x3xi32>";
    check(&[&tile("a", [1, 2], "3x7"), op], &[7, 3], |i, j| m(1 + j, 2 + i));

    let ops = "%b = vector.shape_cast %a : vector<3x10xi32> to vector<2x3x5xi32>
               %r = vector.transpose %b, [2, 0, 1] : vector<2x3x5xi32> to vector<5x2x3xi32>";
    check(&[&tile("a", [0, 0], "3x10"), ops], &[5, 2, 3], |i, k| i % 2 * 15 + k * 5 + i / 2);

    let op = "%r = vector.broadcast %a : vector<3x1xi32> to vector<2x3x6xi32>";
    check(&[&tile("a", [2, 4], "3x1"), op], &[2, 3, 6], |i, _| m(2 + i % 3, 4));
}

#[test]
fn shuffles_and_interleaving() {
    let inputs = tile("a", [0, 0], "2x6") + &tile("b", [5, 0], "2x6");
    let op = "%r = vector.shuffle %a, %b [3, 0, 2] : vector<2x6xi32>, vector<2x6xi32>";
    check(&[&inputs, op], &[3, 6], |i, j| m([6, 0, 5][i as usize], j));

    let op = "%r = vector.interleave %a, %b : vector<2x6xi32> -> vector<2x12xi32>";
    check(&[&inputs, op], &[2, 12], |i, j| m(i + j % 2 * 5, j / 2));

    let op = "%even, %r = vector.deinterleave %a : vector<2x6xi32> -> vector<2x3xi32>";
    check(&[&inputs, op], &[2, 3], |i, j| m(i, 2 * j + 1));
}

#[test]
fn strided_slices() {
    let ops = "%s = vector.extract_strided_slice %a
                 {offsets = [2, 3], sizes = [2, 5], strides = [1, 1]}
                 : vector<4x9xi32> to vector<2x5xi32>
               %r = vector.insert_strided_slice %s, %a {offsets = [0, 1], strides = [1, 1]}
                 : vector<2x5xi32> into vector<4x9xi32>";
    let expected = |i, j| if i < 2 && (1..6).contains(&j) { m(i + 2, j + 2) } else { m(i, j) };
    check(&[&tile("a", [0, 0], "4x9"), ops], &[4, 9], expected);
}

#[test]
fn positions_that_are_known_late() {
    let ops = "%x = vector.extract %a[%two, %five] : i32 from vector<4x7xi32>
               %row = vector.extract %a[%two] : vector<7xi32> from vector<4x7xi32>
               %b = vector.insert %row, %a[0] : vector<7xi32> into vector<4x7xi32>
               %r = vector.insert %x, %b[3, %two] : i32 into vector<4x7xi32>";
    check(&[&tile("a", [0, 0], "4x7"), ops], &[4, 7], |i, j| match (i, j) {
        (0, _) => m(2, j),
        (3, 2) => m(2, 5),
        _ => m(i, j),
    });

    let ops = "%x = vector.extract %a[%two] : i32 from vector<3xi32>
               %one = arith.subi %two, %c1 : index
               %r = vector.insert %x, %a[%one] : i32 into vector<3xi32>";
    check(&[&tile("a", [1, 0], "3"), ops], &[3], |_, j| [10, 12, 12][j as usize]);
}

#[test]
fn loops_branches_and_calls_carry_wide_vectors() {
    let ops =
        "%weights = arith.constant dense<[[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]]> : vector<2x5xi32>
               %sum = scf.for %k = %c0 to %five step %c1 iter_args(%acc = %a) -> vector<2x5xi32> {
                 %is_early = arith.cmpi ult, %k, %two : index
                 %next = scf.if %is_early -> vector<2x5xi32> {
                   %more = arith.addi %acc, %weights : vector<2x5xi32>
                   scf.yield %more : vector<2x5xi32>
                 } else {
                   scf.yield %acc : vector<2x5xi32>
                 }
                 scf.yield %next : vector<2x5xi32>
               }
               %steps = vector.step : vector<7xindex>
               %other = arith.index_cast %steps : vector<7xindex> to vector<7xi32>
               %back, %r = func.call @swap(%sum, %other)
                 : (vector<2x5xi32>, vector<7xi32>) -> (vector<7xi32>, vector<2x5xi32>)";
    check(&[&tile("a", [0, 0], "2x5"), ops], &[2, 5], |i, j| m(i, j) + 2 * (5 * i + j + 1));
}

#[test]
fn bitcasts_put_the_first_lane_lowest() {
    let ops = "%bytes = arith.trunci %a : vector<2x8xi32> to vector<2x8xi8>
               %r = vector.bitcast %bytes : vector<2x8xi8> to vector<2x2xi32>";
    let word = |i, j| i32::from_le_bytes([0, 1, 2, 3].map(|byte| m(i, 4 * j + byte) as u8));
    check(&[&tile("a", [0, 0], "2x8"), ops], &[2, 2], word);

    let ops = "%nibbles = vector.bitcast %a : vector<2xi32> to vector<16xi4>
               %r = arith.extsi %nibbles : vector<16xi4> to vector<16xi32>";
    check(&[&tile("a", [7, 8], "2"), ops], &[16], |_, j| m(7, 8 + j / 8) << (28 - j % 8 * 4) >> 28);
}

#[test]
fn what_is_too_large_to_unroll_is_refused() {
    let refusal = |body| try_compile(&kernel(body, "memref<1xi32>")).unwrap_err();
    let huge = refusal("%v = vector.broadcast %pad : i32 to vector<1048576x1048576xi32>");
    assert!(huge.contains("at most 4096 lanes"), "{huge}");
    let scalable = refusal("%v = vector.broadcast %pad : i32 to vector<[4]xi32>");
    assert!(scalable.contains("whose length is not fixed"), "{scalable}");
}
