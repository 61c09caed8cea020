//! Compares random programs on tensors with the interpreter, on all cores and the best device.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use clap::Parser;
use gyre_runner::{Device, DeviceChoice};
use gyre_tests::tensors::{Way, check, text_of};

/// Shrinking takes time, and one fault tends to show in many programs.
const MOST_FAILURES: usize = 20;

/// Compares random programs on tensors with the interpreter, on the best device.
///
/// It needs no other file. Each program that goes wrong is shrunk and printed. The last lines count
/// the kernels of each schedule, and list the seeds that have failed.
///
/// `random-tensors 0 10000` tries ten thousand programs. If a driver compiles only one kernel at a
/// time, start several processes with `--threads 1`, each with its own seeds.
#[derive(Parser)]
struct Args {
    /// The first seed.
    first: u64,
    /// How many seeds to try. With 0, print the program of the first.
    count: u64,
    /// The ways to run a program. The seeds take them in turn.
    #[arg(default_values = ["default", "portable", "few-cores", "unoptimized"])]
    ways: Vec<Way>,
    /// Run every program in all of the ways.
    #[arg(long)]
    each: bool,
    /// Start no further program after so many seconds.
    #[arg(long)]
    seconds: Option<u64>,
    /// How many programs run at once [default: one for each core].
    #[arg(long)]
    threads: Option<usize>,
}

#[derive(Default)]
struct Tally {
    programs: u64,
    failed_seeds: Vec<u64>,
    schedules: BTreeMap<String, u64>,
}

impl Args {
    fn ways_of(&self, seed: u64) -> &[Way] {
        let turn = (seed % self.ways.len() as u64) as usize;
        if self.each { &self.ways } else { &self.ways[turn..=turn] }
    }
}

/// A schedule without its sizes.
fn kind_of(schedule: &str) -> String {
    let words = schedule.split(' ').map(|word| match word.contains(char::is_numeric) {
        true => "N",
        false => word,
    });
    Vec::from_iter(words).join(" ")
}

fn try_seeds(args: &Args, device: &Device) -> std::io::Result<Tally> {
    let (start, started, tally) = (Instant::now(), AtomicU64::new(0), Mutex::new(Tally::default()));
    let time = args.seconds.map_or(Duration::MAX, Duration::from_secs);
    let work = || {
        while start.elapsed() < time
            && tally.lock().unwrap().failed_seeds.len() < MOST_FAILURES
            && let number = started.fetch_add(1, Relaxed)
            && number < args.count
        {
            let seed = args.first + number;
            let outcome = check(seed, args.ways_of(seed), device);
            let mut tally = tally.lock().unwrap();
            tally.programs += 1;
            match outcome {
                Ok(schedules) => {
                    for schedule in schedules {
                        *tally.schedules.entry(kind_of(&schedule)).or_default() += 1;
                    }
                }
                Err(failure) => {
                    println!("{failure}\n");
                    tally.failed_seeds.push(seed);
                }
            }
        }
    };
    let threads = args.threads.unwrap_or(std::thread::available_parallelism()?.get());
    std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    Ok(tally.into_inner().unwrap())
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let args = Args::parse();
    if args.count == 0 {
        print!("{}", text_of(args.first));
        return Ok(ExitCode::SUCCESS);
    }
    let device = Device::open(DeviceChoice::Best)?;
    let Tally { programs, failed_seeds, schedules } = try_seeds(&args, &device)?;
    for (schedule, count) in schedules {
        println!("// {count:>7} {schedule}");
    }
    let (wrong, name) = (failed_seeds.len(), &device.info().name);
    println!("// {wrong} of {programs} programs are wrong on {name}: {failed_seeds:?}");
    Ok(if wrong == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
