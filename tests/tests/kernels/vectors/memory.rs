//! Transfers, masks and gathers.

use gyre_tests::{compile, run};

use super::{check, kernel, m, tile};

const WHOLE: &str = "%r = vector.load %m[%c0, %c0] : memref<8x10xi32>, vector<8x10xi32>";
const ODD_LANES: &str = "%ones = arith.constant dense<1> : vector<6xi32>
                         %low = arith.andi %a, %ones : vector<6xi32>
                         %odd = arith.cmpi eq, %low, %ones : vector<6xi32>";

#[test]
fn a_read_pads_what_is_out_of_bounds_or_masked_off() {
    let op = "%r = vector.transfer_read %m[%five, %five], %pad : memref<8x10xi32>, vector<4x7xi32>";
    check(&[op], &[4, 7], |i, j| if i < 3 && j < 5 { m(5 + i, 5 + j) } else { -1 });

    // The mask has the order of memory, not that of the vector.
    let ops = "%mask = vector.create_mask %two, %five : vector<3x6xi1>
               %r = vector.transfer_read %m[%c1, %c2], %pad, %mask
                 {permutation_map = affine_map<(i, j) -> (j, 0, i)>,
                  in_bounds = [true, true, false]}
                 : memref<8x10xi32>, vector<6x2x3xi32>";
    check(&[ops], &[6, 2, 3], |j, i| if i < 2 && j / 2 < 5 { m(1 + i, 2 + j / 2) } else { -1 });
}

#[test]
fn a_write_skips_what_is_out_of_bounds_or_masked_off() {
    let ops = "%mask = vector.constant_mask [5, 2] : vector<5x3xi1>
               vector.transfer_write %a, %m[%five, %c6], %mask
                 {permutation_map = affine_map<(i, j) -> (j, i)>}
                 : vector<3x5xi32>, memref<8x10xi32>";
    let expected = |i, j| if i >= 5 && (6..8).contains(&j) { m(j - 6, i - 5) } else { m(i, j) };
    check(&[&tile("a", [0, 0], "3x5"), ops, WHOLE], &[8, 10], expected);
}

#[test]
fn masked_loads_and_gathers() {
    let inputs = tile("a", [0, 0], "6") + ODD_LANES;
    let types = "vector<6xi1>, vector<6xi32> into vector<6xi32>";
    let or_own = |j: i32, loaded| if j % 2 == 1 { loaded } else { j };
    let op = format!("%r = vector.maskedload %m[%c3, %two], %odd, %a : memref<8x10xi32>, {types}");
    check(&[&inputs, &op], &[6], |_, j| or_own(j, m(3, 2 + j)));
    let op = format!("%r = vector.expandload %m[%c3, %two], %odd, %a : memref<8x10xi32>, {types}");
    check(&[&inputs, &op], &[6], |_, j| or_own(j, m(3, 2 + j / 2)));
    let ops = format!(
        "%back = arith.subi %ones, %a : vector<6xi32>
         %r = vector.gather %m[%c3, %five] [%back], %odd, %a
           : memref<8x10xi32>, vector<6xi32>, {types}"
    );
    check(&[&inputs, &ops], &[6], |_, j| or_own(j, m(3, 6 - j)));
}

#[test]
fn masked_stores_and_scatters() {
    let ops = "vector.maskedstore %m[%c1, %c0], %odd, %a
                 : memref<8x10xi32>, vector<6xi1>, vector<6xi32>
               vector.compressstore %m[%c2, %c0], %odd, %a
                 : memref<8x10xi32>, vector<6xi1>, vector<6xi32>
               vector.scatter %m[%c3, %two] [%a], %odd, %a
                 : memref<8x10xi32>, vector<6xi32>, vector<6xi1>, vector<6xi32>";
    check(&[&tile("a", [0, 0], "6"), ODD_LANES, ops, WHOLE], &[8, 10], |i, j| match (i, j) {
        (1, 1 | 3 | 5) => j,
        (2, 0..3) => 2 * j + 1,
        (3, 3 | 5 | 7) => j - 2,
        _ => m(i, j),
    });
}

#[test]
fn a_buffer_can_hold_wide_vectors() {
    let ops = "%old = memref.load %out[%c0] : memref<2xvector<8xi32>>
               %sum = arith.addi %old, %a : vector<8xi32>
               memref.store %sum, %out[%c1] : memref<2xvector<8xi32>>";
    let words = compile(&kernel(&(tile("a", [1, 0], "8") + ops), "memref<2xvector<8xi32>>"));
    let mut out = [100; 16];
    run(&words, [1; 3], &mut [&mut Vec::from_iter(0..80), &mut out]);
    assert_eq!(out[8..], Vec::from_iter(110..118));
}

#[test]
fn a_transfer_ends_with_a_buffer_of_dynamic_length() {
    let op = "vector.transfer_write %a, %out[%two] : vector<8xi32>, memref<?xi32>";
    let words = compile(&kernel(&(tile("a", [1, 0], "8") + op), "memref<?xi32>"));
    let mut out = [0; 5];
    run(&words, [1; 3], &mut [&mut Vec::from_iter(0..80), &mut out]);
    assert_eq!(out, [0, 0, 10, 11, 12]);
}

#[test]
fn a_type_cast_sees_the_same_numbers() {
    let whole = "%scratch = memref.alloca() : memref<2x3xi32>
        %cast = vector.type_cast %scratch : memref<2x3xi32> to memref<2x3xi32>
        vector.store %a, %cast[%c0, %c0] : memref<2x3xi32>, vector<2x3xi32>
        %r = vector.load %scratch[%c0, %c0] : memref<2x3xi32>, vector<2x3xi32>";
    check(&[&tile("a", [1, 1], "2x3"), whole], &[2, 3], |i, j| m(1 + i, 1 + j));

    let by_rows = "%scratch = memref.alloca() : memref<3x4xi32>
        %whole = vector.type_cast %scratch : memref<3x4xi32> to memref<vector<3x4xi32>>
        %rows = vector.type_cast %whole : memref<vector<3x4xi32>> to memref<3xvector<4xi32>>
        memref.store %a, %whole[] : memref<vector<3x4xi32>>
        memref.store %pad, %scratch[%two, %c1] : memref<3x4xi32>
        %row = memref.load %rows[%two] : memref<3xvector<4xi32>>
        memref.store %row, %rows[%c0] : memref<3xvector<4xi32>>
        %r = memref.load %whole[] : memref<vector<3x4xi32>>";
    let expected = |i, j| match (i, j) {
        (1, _) => m(1, j),
        (_, 1) => -1,
        _ => m(2, j),
    };
    check(&[&tile("a", [0, 0], "3x4"), by_rows], &[3, 4], expected);
}
