//! Sending batches of commands to the device, and replaying those that it has had before.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use ash::vk;

use super::command::{Command, Transcript};
use super::recording::{Position, Recording, Timing};
use crate::Device;
use crate::error::{Error, Result};
use crate::owned::Owned;

const MOST_RECORDINGS: usize = 64;

pub(super) struct Submissions {
    device: Device,
    pool: Arc<Owned<vk::CommandPool>>,
    /// Those that the device may not have finished, in order.
    running: Vec<Batch>,
    /// Those that aren't running. The most recently used is last.
    pub recordings: Vec<(Transcript, Recording)>,
    /// While dispatches are timed, when each has run.
    pub times: Option<Vec<Range<Instant>>>,
    pub has_failed: bool,
}

struct Batch {
    /// They keep all that the recording uses alive.
    commands: Vec<Command>,
    transcript: Transcript,
    recording: Recording,
    start: Instant,
}

impl Submissions {
    pub fn new(device: &Device) -> Result<Self> {
        let info =
            vk::CommandPoolCreateInfo::default().queue_family_index(device.adapter.queue_family);
        // SAFETY: the device has a queue of this family, and the new pool has no other owner.
        let pool = unsafe { device.own(device.raw.create_command_pool(&info, None)) }?;
        Ok(Self {
            device: device.clone(),
            pool: Arc::new(pool),
            running: Vec::new(),
            recordings: Vec::new(),
            times: None,
            has_failed: false,
        })
    }

    /// How many commands have been started since the last [wait](Self::wait).
    pub fn running_commands(&self) -> usize {
        self.running.iter().map(|batch| batch.commands.len()).sum()
    }

    /// Lets the device begin with some commands, once it is done with those before them.
    pub fn start(&mut self, commands: Vec<Command>) -> Result<()> {
        let started = self.try_start(commands);
        self.note_failure(&started);
        started
    }

    fn try_start(&mut self, commands: Vec<Command>) -> Result<()> {
        let timing = if self.times.is_some() { Timing::On } else { Timing::Off };
        let position = if self.running.is_empty() { Position::First } else { Position::Following };
        let transcript = Transcript::of((timing, position, &commands));
        let recording = match self.recordings.iter().rposition(|known| known.0 == transcript) {
            Some(index) => self.recordings.remove(index).1,
            None => Recording::new(&self.device, &self.pool, &commands, timing, position)?,
        };
        let start = Instant::now();
        // SAFETY: the recording is of these commands and isn't running. Both are kept until `wait`.
        unsafe { self.device.raw.start(recording.buffer, *recording.fence) }?;
        self.running.push(Batch { commands, transcript, recording, start });
        Ok(())
    }

    /// Returns when nothing is running, also after an error.
    pub fn wait(&mut self) -> Result<()> {
        let mut result = Ok(());
        for batch in std::mem::take(&mut self.running) {
            // SAFETY: the batch has been started.
            let done = unsafe { self.device.raw.wait(*batch.recording.fence) };
            self.note_failure(&done);
            result = result.and(done).and_then(|()| self.retire(batch));
        }
        result
    }

    fn note_failure(&mut self, result: &Result<()>) {
        self.has_failed |= result.is_err();
        if *result == Err(Error::DeviceLost) {
            self.device.raw.is_lost.store(true, Ordering::Relaxed);
        }
    }

    fn retire(&mut self, Batch { commands, transcript, recording, start }: Batch) -> Result<()> {
        if let Some(times) = &mut self.times {
            let laps = match &recording.stopwatch {
                Some(stopwatch) => stopwatch.read()?,
                None => {
                    let count = commands.iter().filter_map(Command::as_launch).count() as u32;
                    let share = start.elapsed() / count.max(1);
                    (0..count).map(|lap| share * lap..share * (lap + 1)).collect()
                }
            };
            times.extend(laps.into_iter().map(|lap| start + lap.start..start + lap.end));
        }
        if self.recordings.len() == MOST_RECORDINGS {
            self.recordings.remove(0);
        }
        self.recordings.push((transcript, recording));
        Ok(())
    }
}

impl Drop for Submissions {
    fn drop(&mut self) {
        _ = self.wait();
    }
}
