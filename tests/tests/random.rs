//! Random programs. `cargo xtask fuzz` asks for others, and more, through the environment.

use std::env;

/// Shrinking takes time, and one fault tends to show in many programs.
const MAX_FAILURES: usize = 5;

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().expect("the setting is a number"))
}

#[test]
fn random_programs_give_the_right_results() {
    let (first, count) = (setting("GYRE_FUZZ_SEED", 0), setting("GYRE_FUZZ_COUNT", 80));
    let mut failed = Vec::new();
    for done in 1..=count {
        let seed = first.wrapping_add(done - 1);
        if let Err(failure) = gyre_tests::random::check(seed) {
            println!("{failure}\n");
            failed.push(seed);
        }
        if failed.len() == MAX_FAILURES {
            break;
        }
        if done.is_multiple_of(100) {
            println!("{done} programs, up to seed {seed}");
        }
    }
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}
