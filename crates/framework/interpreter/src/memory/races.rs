//! Finding data races.
//!
//! Launches run one after another, and so do their blocks. The barriers of a block cut its run into
//! *intervals*. Two accesses of one launch are concurrent if they are in different blocks, or in
//! the same interval of different threads.
//!
//! Each granule remembers two accesses of each kind. A new one replaces the first unless the two
//! are concurrent, and else the second. So if any earlier access is concurrent with a new one, a
//! remembered one is.

use std::fmt::{self, Display};
use std::ops::Range;

use super::access::Place;
use super::buffer::Sharing;
use super::remedy::advise;
use super::trail::Trail;
use crate::grid::{Launched, THREAD_BITS};
use crate::machine::Machine;
use crate::mistake::{Mistake, MistakeKind, Outcome};

/// How memory is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// A plain load.
    Read,
    /// A plain store.
    Write,
    /// An atomic update.
    Atomic,
}

impl Access {
    const ALL: [Self; 3] = [Self::Write, Self::Atomic, Self::Read];

    /// Two writes of the same value can't be told apart, so they are no race.
    #[inline]
    fn conflicts_with(self, other: Self, changes: bool) -> bool {
        self != other || (self == Self::Write && changes)
    }
}

impl Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Read => "reads",
            Self::Write => "writes",
            Self::Atomic => "updates",
        })
    }
}

/// Who made an access, and when. All zeros stand for none, since blocks are numbered from 1.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Stamp {
    /// The number of the block among all that have run, and then that of the thread in it.
    thread: u64,
    interval: u32,
    trail: Trail,
}

impl Stamp {
    #[inline]
    fn block(self) -> u64 {
        self.thread >> THREAD_BITS
    }

    #[inline]
    fn is_concurrent_with(self, now: Self, launched: &Launched) -> bool {
        if self.block() == now.block() {
            self.interval == now.interval && self.thread != now.thread
        } else {
            self.block() >= launched.first_block_serial
        }
    }
}

/// The accesses that each granule of a buffer remembers.
pub(crate) struct History {
    granules: usize,
    /// For each kind of access, the first and the second stamps. An empty table has none.
    stamps: [[Vec<Stamp>; 2]; 3],
}

impl History {
    pub fn new(granules: usize) -> Self {
        Self { granules, stamps: Default::default() }
    }

    #[inline]
    fn concurrent(&self, kind: Access, granule: usize, now: Stamp, at: &Launched) -> Option<Stamp> {
        let stamps = self.stamps[kind as usize].iter().map_while(|table| table.get(granule));
        stamps.copied().find(|stamp| stamp.is_concurrent_with(now, at))
    }

    #[inline]
    fn remember(&mut self, kind: Access, granule: usize, now: Stamp, at: &Launched) {
        let [first, second] = &mut self.stamps[kind as usize];
        let is_taken = first.get(granule).is_some_and(|stamp| stamp.is_concurrent_with(now, at));
        let table = if is_taken { second } else { first };
        if table.is_empty() {
            *table = bytemuck::zeroed_vec(self.granules);
        }
        table[granule] = now;
    }
}

impl Machine<'_> {
    /// Checks an access against the earlier ones, and remembers it.
    #[inline]
    pub(super) fn record_access(
        &mut self,
        history: &mut History,
        granules: Range<usize>,
        access: Access,
        place: Place,
        changes: bool,
    ) -> Outcome {
        let Some(launched) = &self.launched else { return Ok(()) };
        if place.view.buffer().sharing == Sharing::Thread {
            return Ok(());
        }
        let now = Stamp {
            thread: self.blocks_begun << THREAD_BITS | u64::from(self.thread.number),
            interval: launched.interval,
            trail: self.trails.of(self.code, &self.thread),
        };
        for granule in granules {
            for kind in Access::ALL {
                if access.conflicts_with(kind, changes)
                    && let Some(earlier) = history.concurrent(kind, granule, now, launched)
                {
                    return Err(self.race(launched, place, (access, now), (kind, earlier)));
                }
            }
            history.remember(access, granule, now, launched);
        }
        Ok(())
    }

    #[cold]
    fn race(
        &self,
        launched: &Launched,
        place: Place,
        (access, now): (Access, Stamp),
        (earlier_access, earlier): (Access, Stamp),
    ) -> Mistake {
        let (cx, code) = (self.context(), self.code);
        let number = (earlier.thread & ((1 << THREAD_BITS) - 1)) as u32;
        let other = launched.thread_id(launched.block_of_serial(earlier.block()), number);
        let message = format_args!("{access} {place} in a data race");
        let mistake = self.mistake(MistakeKind::DataRace, message).with_other_thread(other);
        let note = format_args!("{other} {earlier_access} the same memory here");
        let [theirs, ours] = [earlier, now].map(|stamp| self.trails.sites(code, stamp.trail));
        let (&their_site, their_calls) = theirs.split_last().expect("a trail ends at its op");
        let mut mistake = mistake.note_at(cx, code.site(their_site).loc, note);
        let common = their_calls.iter().zip(&ours).take_while(|(a, b)| a == b).count();
        for &call in their_calls[common..].iter().rev() {
            mistake = mistake.note_at(cx, code.site(call).loc, "that thread called it from here");
        }

        if earlier.block() != now.block() {
            return mistake.note("no barrier orders two blocks: use atomics, or a second launch");
        }
        advise(code, mistake, &theirs, &ours)
    }
}
