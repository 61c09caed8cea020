//! `vector.mask`.

use super::{check, m, tile};

#[test]
fn a_masked_read_takes_its_padding_or_the_fallback() {
    let mask = "%on = vector.create_mask %two, %five : vector<3x6xi1>";
    let read = "vector.transfer_read %m[%c1, %c6], %pad
                  {permutation_map = affine_map<(i, j) -> (j, i)>}
                  : memref<8x10xi32>, vector<6x3xi32>";
    let types = "vector<3x6xi1> -> vector<6x3xi32>";
    let padded = |j, i| if i < 2 && j < 4 { m(1 + i, 6 + j) } else { -1 };
    check(&[mask, &format!("%r = vector.mask %on {{ {read} }} : {types}")], &[6, 3], padded);

    let op = format!("%r = vector.mask %on, %a {{ {read} }} : {types}");
    let expected = |j, i| if i < 2 && j < 5 { padded(j, i) } else { m(j, i) };
    check(&[mask, &tile("a", [0, 0], "6x3"), &op], &[6, 3], expected);
}

#[test]
fn a_masked_write_and_gather_leave_the_other_lanes() {
    let ops = "%on = vector.create_mask %five : vector<6xi1>
        vector.mask %on { vector.transfer_write %a, %m[%c7, %c0] : vector<6xi32>, memref<8x10xi32> }
          : vector<6xi1>";
    let expected = |_, j| if j < 5 { m(0, j) } else { m(7, j) };
    check(&[&tile("a", [0, 0], "6"), ops, &tile("r", [7, 0], "6")], &[6], expected);

    let ops = "%on = vector.create_mask %five : vector<6xi1>
        %own = arith.constant dense<[false, true, true, true, true, true]> : vector<6xi1>
        %r = vector.mask %on { vector.gather %m[%c3, %c0] [%a], %own, %a
          : memref<8x10xi32>, vector<6xi32>, vector<6xi1>, vector<6xi32> into vector<6xi32> }
          : vector<6xi1> -> vector<6xi32>";
    let expected = |_, j| if (1..5).contains(&j) { m(3, j) } else { j };
    check(&[&tile("a", [0, 0], "6"), ops], &[6], expected);
}

#[test]
fn a_masked_reduction_skips_lanes() {
    for (kind, total) in [("add", 21), ("mul", 110), ("minsi", 10), ("maxui", 11), ("and", 10)] {
        let ops = format!(
            "%on = vector.create_mask %two : vector<6xi1>
             %total = vector.mask %on {{ vector.reduction <{kind}>, %a : vector<6xi32> into i32 }}
               : vector<6xi1> -> i32
             %r = vector.broadcast %total : i32 to vector<2xi32>"
        );
        check(&[&tile("a", [1, 0], "6"), &ops], &[2], |_, _| total);
    }
    let ops = "%on = vector.create_mask %two, %five : vector<3x6xi1>
        %r = vector.mask %on { vector.multi_reduction <add>, %a, %start [0]
          : vector<3x6xi32> to vector<6xi32> } : vector<3x6xi1> -> vector<6xi32>";
    let expected = |_, j| m(7, j) + if j < 5 { m(0, j) + m(1, j) } else { 0 };
    check(&[&tile("a", [0, 0], "3x6"), &tile("start", [7, 0], "6"), ops], &[6], expected);
}

#[test]
fn a_masked_contraction_skips_products() {
    let inputs = tile("a", [0, 0], "3x4") + &tile("b", [1, 1], "4x6") + &tile("c", [5, 0], "3x6");
    let ops = r#"%on = vector.create_mask %two, %five, %c3 : vector<3x6x4xi1>
        %r = vector.mask %on { vector.contract {
            indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                             affine_map<(i, j, k) -> (i, j)>],
            iterator_types = ["parallel", "parallel", "reduction"]}
          %a, %b, %c : vector<3x4xi32>, vector<4x6xi32> into vector<3x6xi32> }
          : vector<3x6x4xi1> -> vector<3x6xi32>"#;
    check(&[&inputs, ops], &[3, 6], |i, j| {
        let products = (0..3).map(|k| m(i, k) * m(1 + k, 1 + j));
        m(5 + i, j) + if i < 2 && j < 5 { products.sum() } else { 0 }
    });
}
