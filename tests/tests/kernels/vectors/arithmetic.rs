//! Reductions and products.

use super::{check, m, tile};

const SPLAT: &str = "%r = vector.broadcast %x : i32 to vector<1xi32>";

#[test]
fn every_kind_of_reduction() {
    type Combine = fn(i32, i32) -> i32;
    let kinds: [(&str, Combine); 9] = [
        ("add", i32::wrapping_add),
        ("mul", i32::wrapping_mul),
        ("minsi", i32::min),
        ("maxsi", i32::max),
        ("minui", |x, y| (x as u32).min(y as u32) as i32),
        ("maxui", |x, y| (x as u32).max(y as u32) as i32),
        ("and", |x, y| x & y),
        ("or", |x, y| x | y),
        ("xor", |x, y| x ^ y),
    ];
    for (kind, combine) in kinds {
        let op = format!("%x = vector.reduction <{kind}>, %a, %pad : vector<9xi32> into i32");
        check(&[&tile("a", [6, 1], "9"), &op, SPLAT], &[1], |_, _| (61..70).fold(-1, combine));
    }
}

#[test]
fn a_sum_of_floats_goes_from_its_accumulator_through_each_lane() {
    // From 2^24 on, a one is lost unless it is added to another first.
    let ops = "%large = arith.constant 16777216.0 : f32
               %ones = arith.divsi %a, %a : vector<9xi32>
               %floats = arith.sitofp %ones : vector<9xi32> to vector<9xf32>
               %sum = vector.reduction <add>, %floats, %large : vector<9xf32> into f32
               %x = arith.fptosi %sum : f32 to i32";
    check(&[&tile("a", [1, 0], "9"), ops, SPLAT], &[1], |_, _| 1 << 24);
}

#[test]
fn reductions_along_dimensions() {
    let inputs =
        tile("a", [0, 0], "5x6") + &tile("five_rows", [7, 0], "5") + &tile("six", [7, 0], "6");
    let op = "%r = vector.multi_reduction <add>, %a, %six [0] : vector<5x6xi32> to vector<6xi32>";
    check(&[&inputs, op], &[6], |_, j| m(7, j) + (0..5).map(|i| m(i, j)).sum::<i32>());
    let op = "%r = vector.multi_reduction <minsi>, %a, %five_rows [1]
                : vector<5x6xi32> to vector<5xi32>";
    check(&[&inputs, op], &[5], |_, i| m(i, 0));
    let op = "%x = vector.multi_reduction <maxsi>, %a, %pad [0, 1] : vector<5x6xi32> to i32";
    check(&[&inputs, op, SPLAT], &[1], |_, _| m(4, 5));
}

#[test]
fn a_contraction_extends_the_signs_of_its_factors() {
    let inputs = tile("a", [0, 0], "3x5") + &tile("b", [2, 5], "6x5") + &tile("c", [1, 1], "6x3");
    let ops = r#"%doubled = arith.addi %b, %b : vector<6x5xi32>
                 %x = arith.trunci %a : vector<3x5xi32> to vector<3x5xi8>
                 %y = arith.trunci %doubled : vector<6x5xi32> to vector<6x5xi8>
                 %r = vector.contract {
                   indexing_maps = [affine_map<(i, k, j) -> (i, k)>,
                     affine_map<(i, k, j) -> (j, k)>, affine_map<(i, k, j) -> (j, i)>],
                   iterator_types = ["parallel", "reduction", "parallel"]}
                   %x, %y, %c : vector<3x5xi8>, vector<6x5xi8> into vector<6x3xi32>"#;
    check(&[&inputs, ops], &[6, 3], |j, i| {
        let product = |k| m(i, k) * i32::from((2 * m(2 + j, 5 + k)) as i8);
        m(1 + j, 1 + i) + (0..5).map(product).sum::<i32>()
    });
}

#[test]
fn outer_products() {
    let inputs = tile("a", [1, 0], "3") + &tile("b", [2, 0], "6") + &tile("c", [3, 0], "3x6");
    let op = "%r = vector.outerproduct %a, %b, %c : vector<3xi32>, vector<6xi32>";
    check(&[&inputs, op], &[3, 6], |i, j| m(1, i) * m(2, j) + m(3 + i, j));
    let op = "%r = vector.outerproduct %b, %two_i32 : vector<6xi32>, i32";
    check(&[&inputs, op], &[6], |_, j| 2 * m(2, j));
}

#[test]
fn a_scan_gives_the_running_totals_and_the_last() {
    let inputs =
        tile("a", [1, 0], "3x6") + &tile("row", [7, 0], "6") + &tile("column", [6, 0], "3");
    let along_rows = "%r, %last = vector.scan <add>, %a, %column
        {inclusive = true, reduction_dim = 1} : vector<3x6xi32>, vector<3xi32>";
    check(&[&inputs, along_rows], &[3, 6], |i, j| (0..=j).map(|k| m(1 + i, k)).sum());

    let down = "vector.scan <add>, %a, %row
        {inclusive = false, reduction_dim = 0} : vector<3x6xi32>, vector<6xi32>";
    let before = |i, j| m(7, j) + (0..i).map(|k| m(1 + k, j)).sum::<i32>();
    check(&[&inputs, "%r, %last =", down], &[3, 6], before);
    check(&[&inputs, "%all, %r =", down], &[6], |_, j| before(2, j));
}
