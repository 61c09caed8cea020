//! A few random programs. `cargo xtask fuzz` tries many more.

use gyre_tests::random::check_all;

#[test]
fn random_programs_give_the_right_results() {
    let failures = check_all(0..100, 4);
    failures.iter().for_each(|failure| println!("{failure}\n"));
    assert!(failures.is_empty());
}
