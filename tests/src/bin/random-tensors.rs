//! `random-tensors FIRST_SEED COUNT [WAY…]` runs random programs on tensors, on all cores and the
//! best device. Without a way, it tries all of them. With a count of 0, it prints the first program.

use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gyre_runner::{Device, DeviceChoice};
use gyre_tests::tensors::{Way, check, text_of};

/// Shrinking takes time, and one fault tends to show in many programs.
const MOST_FAILURES: u64 = 20;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let args = Vec::from_iter(std::env::args().skip(1));
    let [first, count, ways @ ..] = &args[..] else { return Err("it takes two numbers".into()) };
    let (first, count): (u64, u64) = (first.parse()?, count.parse()?);
    let ways = Result::<Vec<Way>, _>::from_iter(ways.iter().map(|way| way.parse()))?;
    let ways = if ways.is_empty() { &Way::ALL[..] } else { &ways };
    if count == 0 {
        print!("{}", text_of(first));
        return Ok(ExitCode::SUCCESS);
    }

    let device = Device::open(DeviceChoice::Best)?;
    let [started, finished, failures] = [0; 3].map(AtomicU64::new);
    let report = || {
        let (finished, failures) = (finished.load(Relaxed), failures.load(Relaxed));
        println!("// {failures} of {finished} programs are wrong on {}", device.info().name);
    };
    let work = || {
        while failures.load(Relaxed) < MOST_FAILURES
            && let number = started.fetch_add(1, Relaxed)
            && number < count
        {
            if let Err(failure) = check(first + number, ways, &device) {
                failures.fetch_add(1, Relaxed);
                println!("{failure}\n");
            }
            if (finished.fetch_add(1, Relaxed) + 1).is_multiple_of(500) {
                report();
            }
        }
    };
    let threads = std::thread::available_parallelism()?.get();
    std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    report();
    Ok(if failures.into_inner() == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
