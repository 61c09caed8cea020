//! Many commands in one submission.

mod command;
mod hazards;
mod recording;
mod submissions;

use std::fmt;
use std::ops::Range;
use std::time::Instant;

use self::command::{Command, Launch};
use self::submissions::Submissions;
use crate::error::Result;
use crate::guards::LoopProbe;
use crate::{Buffer, Device, Dispatch, Kernel, Slot, Span};

/// At most so many commands are unfinished, which bounds the memory that they keep alive.
const MOST_COMMANDS: usize = 4096;

/// The device begins when so many commands wait, and works while the host adds more. Each later
/// batch is twice as long, since a submission costs as much as several launches.
const FIRST_BATCH: usize = 32;

/// The first and the largest size of the buffer that transfers pass through.
const STAGING_BYTES: Range<usize> = 1 << 16..1 << 25;

/// A queue of commands for a device. Each sees what those before it have written.
///
/// They wait until there are many, something is [read](Stream::read), or they are
/// [submitted](Stream::submit). If they are the same as a recent batch, the device replays its
/// recording of them. Any method may submit, and so has the errors of `submit`. Dropping a stream
/// drops what waits.
///
/// ```
/// use gyre_runner::{Device, DeviceChoice, Memory, Stream};
///
/// let device = Device::open(DeviceChoice::Best)?;
/// let (mut stream, memory) = (Stream::new(&device)?, Memory::new(&device, 8)?);
/// stream.write(b"gyre", &memory.span(0..4))?;
/// stream.copy(&memory.span(0..4), &memory.span(4..8))?;
/// let mut text = [0; 8];
/// stream.read(&memory.span(0..8), &mut text)?;
/// assert_eq!(&text, b"gyregyre");
/// # Ok::<(), gyre_runner::Error>(())
/// ```
pub struct Stream {
    device: Device,
    waiting: Vec<Command>,
    submissions: Submissions,
    staging: Option<Buffer>,
    /// How much of the staging buffer the unfinished commands use.
    staged_bytes: usize,
    probe: Option<Buffer>,
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Stream").field("waiting", &self.waiting.len()).finish_non_exhaustive()
    }
}

impl Stream {
    /// A stream without commands.
    ///
    /// # Errors
    /// If the driver fails.
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            device: device.clone(),
            waiting: Vec::new(),
            submissions: Submissions::new(device)?,
            staging: None,
            staged_bytes: 0,
            probe: None,
        })
    }

    /// The device that it feeds.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Sends bytes to the device. They are copied at once.
    ///
    /// # Errors
    /// If there is no memory to stage them in.
    ///
    /// # Panics
    /// If the span has another length, or is another device's.
    pub fn write(&mut self, bytes: &[u8], target: &Span) -> Result<()> {
        assert_eq!(bytes.len() as u64, target.len, "the lengths differ");
        for (index, chunk) in bytes.chunks(STAGING_BYTES.end).enumerate() {
            let (source, room) = self.stage(chunk.len())?;
            room.copy_from_slice(chunk);
            self.copy(&source, &target.part((index * STAGING_BYTES.end) as u64, source.len))?;
        }
        Ok(())
    }

    /// Gets bytes from the device, after all commands so far.
    ///
    /// # Errors
    /// If there is no memory to stage them in.
    ///
    /// # Panics
    /// If the span has another length, or is another device's.
    pub fn read(&mut self, source: &Span, bytes: &mut [u8]) -> Result<()> {
        assert_eq!(bytes.len() as u64, source.len, "the lengths differ");
        for (index, chunk) in bytes.chunks_mut(STAGING_BYTES.end).enumerate() {
            let (target, _) = self.stage(chunk.len())?;
            self.copy(&source.part((index * STAGING_BYTES.end) as u64, target.len), &target)?;
            self.submit()?;
            let staging = self.staging.as_ref().expect("the chunk has been staged");
            chunk.copy_from_slice(&staging[target.offset as usize..][..chunk.len()]);
        }
        Ok(())
    }

    /// Reserves room in the staging buffer. That grows until a whole submission fits.
    fn stage(&mut self, len: usize) -> Result<(Span, &mut [u8])> {
        let size = self.staging.as_ref().map_or(0, |staging| staging.len());
        let needed = self.staged_bytes + len;
        if needed > size {
            self.submit()?;
            if size < STAGING_BYTES.end {
                let size = needed.next_power_of_two().clamp(STAGING_BYTES.start, STAGING_BYTES.end);
                self.staging = Some(Buffer::on_host(&self.device, size)?);
            }
        }
        let start = self.staged_bytes;
        self.staged_bytes = (start + len).next_multiple_of(16);
        let staging = self.staging.as_mut().expect("there is room now");
        Ok((staging.span().part(start as u64, len as u64), &mut staging[start..][..len]))
    }

    /// Copies bytes on the device.
    ///
    /// # Errors
    /// Those of [`Stream::submit`].
    ///
    /// # Panics
    /// If the spans overlap, have different lengths, or are another device's.
    pub fn copy(&mut self, source: &Span, target: &Span) -> Result<()> {
        assert_eq!(source.len, target.len, "the lengths differ");
        let is_same = source.memory.serial() == target.memory.serial();
        assert!(!is_same || source.offset.abs_diff(target.offset) >= source.len, "they overlap");
        self.require_own(source.memory.device());
        self.require_own(target.memory.device());
        match source.len {
            0 => Ok(()),
            _ => self.push(Command::Copy { source: source.clone(), target: target.clone() }),
        }
    }

    /// Clears the words that a span lies in.
    ///
    /// # Errors
    /// Those of [`Stream::submit`].
    ///
    /// # Panics
    /// If the span is another device's.
    pub fn zero(&mut self, Span { memory, offset, len }: &Span) -> Result<()> {
        self.require_own(memory.device());
        match len {
            0 => Ok(()),
            _ => self.push(Command::Zero(
                memory.span(offset - offset % 4..(offset + len).next_multiple_of(4)),
            )),
        }
    }

    /// Launches a kernel. Spans in slots that it doesn't use are ignored.
    ///
    /// # Errors
    /// If a span or the push constants are missing, or a limit is exceeded.
    ///
    /// # Panics
    /// If something is another device's, or a span isn't
    /// [aligned](crate::DeviceInfo::binding_alignment).
    pub fn dispatch(
        &mut self,
        kernel: &Kernel,
        dispatch: Dispatch<'_>,
        spans: &[(Slot, Span)],
    ) -> Result<()> {
        self.require_own(&kernel.0.device);
        let mut probe = None;
        if let Some(LoopProbe { slot }) = kernel.0.probe {
            if self.probe.is_none() {
                self.probe = Some(LoopProbe::buffer(&self.device)?);
            }
            probe = self.probe.as_ref().map(|buffer| (slot, buffer.span()));
        }
        let span_at = |slot| probe.iter().chain(spans).find(|it| it.0 == slot).map(|it| &it.1);
        let launch = Launch::new(kernel, dispatch, span_at)?;
        self.push(Command::Launch(launch))
    }

    fn require_own(&self, device: &Device) {
        assert!(*device == self.device, "that is another device's");
    }

    fn push(&mut self, command: Command) -> Result<()> {
        self.waiting.push(command);
        let running = self.submissions.running_commands();
        let is_timed = self.submissions.times.is_some();
        if running + self.waiting.len() >= MOST_COMMANDS {
            self.submit()
        } else if !is_timed && self.waiting.len() >= FIRST_BATCH + running {
            self.start_waiting()
        } else {
            Ok(())
        }
    }

    fn start_waiting(&mut self) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let commands = std::mem::replace(&mut self.waiting, Vec::with_capacity(FIRST_BATCH));
        self.submissions.start(commands)
    }

    /// Executes the waiting commands, and returns when they are done.
    ///
    /// # Errors
    /// If the driver fails, or has [cut a loop short](crate::Error::LoopCutShort).
    pub fn submit(&mut self) -> Result<()> {
        let started = self.start_waiting();
        let finished = self.submissions.wait();
        self.staged_bytes = 0;
        started.and(finished)?;
        self.probe.as_mut().map_or(Ok(()), LoopProbe::check)
    }

    /// Whether a submission has ever failed. What its commands were to write is then undefined.
    pub fn has_dropped_commands(&self) -> bool {
        self.submissions.has_failed
    }

    /// Times each dispatch from now on. Those then don't overlap.
    ///
    /// # Errors
    /// Those of [`Stream::submit`].
    pub fn start_timing(&mut self) -> Result<()> {
        self.submit()?;
        self.submissions.times = Some(Vec::new());
        Ok(())
    }

    /// Submits, and tells when each timed dispatch has run. The first of each submission counts as
    /// starting with it. If the device has no clock, they share the submission's time equally.
    ///
    /// # Errors
    /// Those of [`Stream::submit`].
    pub fn stop_timing(&mut self) -> Result<Vec<Range<Instant>>> {
        let submitted = self.submit();
        let times = self.submissions.times.take().unwrap_or_default();
        submitted.map(|()| times)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{DeviceChoice, Memory};

    #[test]
    fn only_the_same_commands_on_the_same_memory_are_replayed() -> Result<()> {
        let device = Device::open(DeviceChoice::Cpu)?;
        let mut stream = Stream::new(&device)?;
        let mut echo = |memory: &Memory, number: u8| {
            let mut heard = [0];
            stream.write(&[number], &memory.span(1..2))?;
            stream.read(&memory.span(1..2), &mut heard)?;
            Ok::<_, crate::Error>((heard[0], stream.submissions.recordings.len()))
        };
        let memory = Memory::new(&device, 4)?;
        assert_eq!([echo(&memory, 7)?, echo(&memory, 8)?], [(7, 1), (8, 1)]);
        drop(memory);
        assert_eq!(echo(&Memory::new(&device, 4)?, 9)?, (9, 2));
        Ok(())
    }
}
