//! Cleaning up when a signal ends the process.

use std::{fs, io, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

const TERMINATING: [i32; 6] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ];

/// Lets a signal call `clean_up` before it ends the process. The result is never dropped.
pub fn before_termination<T: 'static>(clean_up: fn() -> T) -> io::Result<()> {
    let ignored = ignored_signals().unwrap_or(0);
    let is_heeded = |signal: &i32| ignored & (1 << (signal - 1)) == 0;
    let mut signals = Signals::new(TERMINATING.into_iter().filter(is_heeded))?;
    thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _kept = clean_up();
            _ = emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// The mask of the signals that the caller has turned off, as `nohup` does.
fn ignored_signals() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}
