//! What `cargo xtask fuzz` runs: `random FIRST_SEED COUNT DRIVER_EVERY`.

use std::process::ExitCode;

use gyre_tests::random::check_all;

fn main() -> ExitCode {
    let numbers = Vec::<u64>::from_iter(std::env::args().skip(1).flat_map(|number| number.parse()));
    let [first, count, driver_every] = numbers[..] else { panic!("it takes three numbers") };
    for start in (first..first + count).step_by(1_000) {
        let end = (start + 1_000).min(first + count);
        let failures = check_all(start..end, driver_every);
        failures.iter().for_each(|failure| println!("{failure}\n"));
        if !failures.is_empty() {
            return ExitCode::FAILURE;
        }
        println!("the {} programs before seed {end} are right", end - first);
    }
    ExitCode::SUCCESS
}
