//! The parallel loops and the index arithmetic of `affine`.

use gyre_tests::{compile, run};

use crate::memory::file;

/// What some ops make the index `%r` in each of 8 invocations.
fn results(body: &str) -> [i32; 8] {
    let body = format!(
        "{body}
         %narrow = arith.index_cast %r : index to i32
         memref.store %narrow, %out[%i] : memref<8xi32>"
    );
    let mut out = [0; 8];
    run(&compile(&file("", "", "(%out: memref<8xi32>)", &body)), [1; 3], &mut [&mut out]);
    out
}

#[test]
fn a_parallel_loop_reduces_from_the_identity() {
    let body = r#"%sum, %product = affine.parallel (%x, %y) = (0, max(1, %i - 4))
                                                        to (min(%i, 5), 4) step (2, 1)
                      reduce ("addi", "muli") -> (i32, i32) {
          %both = affine.apply affine_map<(x, y) -> (x + y)>(%x, %y)
          %term = arith.index_cast %both : index to i32
          affine.yield %term, %term : i32, i32
        }
        %total = arith.addi %sum, %product : i32
        %r = arith.index_cast %total : i32 to index"#;
    let expected = std::array::from_fn(|i| {
        let i = i as i32;
        let terms = (0..i.min(5)).step_by(2).flat_map(|x| (1.max(i - 4)..4).map(move |y| x + y));
        terms.clone().sum::<i32>() + terms.product::<i32>()
    });
    assert_eq!(results(body), expected);
}

#[test]
fn digits_round_down_and_the_first_has_no_bound() {
    let body = "%n = affine.apply affine_map<(i) -> (i * 11 - 30)>(%i)
        %a, %b, %c = affine.delinearize_index %n into (2, %c3, 4) : index, index, index
        %r = affine.linearize_index [%a, %b, %c] by (10, 10) : index";
    let expected = std::array::from_fn(|i| {
        let n = i as i32 * 11 - 30;
        n.div_euclid(12) * 100 + n.rem_euclid(12) / 4 * 10 + n.rem_euclid(4)
    });
    assert_eq!(results(body), expected);
}
