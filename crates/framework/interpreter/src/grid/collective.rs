//! Ops that several threads execute together.

use std::fmt;

use crate::assembler::Assembler;
use crate::code::{Next, Role, Transfer};
use crate::machine::Machine;
use crate::mistake::Outcome;
use crate::register::{Lane, Register};
use crate::thread::Thread;

/// Which threads can take part in a collective op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Those of one block.
    Block,
    /// Those of one subgroup: a run of consecutive threads of a block.
    Subgroup,
}

/// Which threads of its scope must take part in a collective op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attendance {
    /// All, or none.
    All,
    /// Those that reach it together.
    Active,
}

/// The threads that meet at an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Collective {
    /// Which can take part.
    pub scope: Scope,
    /// Which must.
    pub attendance: Attendance,
}

type Exchange = Box<dyn Fn(&mut Group) -> Outcome + Send + Sync>;

pub(crate) struct Rendezvous {
    pub collective: Collective,
    pub is_barrier: bool,
    pub exchange: Exchange,
}

impl Assembler<'_> {
    /// Adds a step in which a thread waits for the others. `exchange` then runs once for them all.
    pub fn collective(
        &mut self,
        collective: Collective,
        exchange: impl Fn(&mut Group) -> Outcome + Send + Sync + 'static,
    ) {
        self.wait_at(Rendezvous { collective, is_barrier: false, exchange: Box::new(exchange) });
    }

    /// Adds a step in which all threads of a block meet, and which orders their accesses to memory.
    pub fn barrier(&mut self) {
        let collective = Collective { scope: Scope::Block, attendance: Attendance::All };
        self.site_mut().role = Role::Barrier;
        self.wait_at(Rendezvous { collective, is_barrier: true, exchange: Box::new(|_| Ok(())) });
    }

    fn wait_at(&mut self, rendezvous: Rendezvous) {
        let index = self.code.rendezvous.len() as u32;
        self.code.rendezvous.push(rendezvous);
        self.branch(move |_| Ok(Next(Transfer::Wait(index))));
    }
}

/// The threads of a block or of a subgroup at a collective op. Each has a *lane*: its position
/// here.
pub struct Group<'g, 'm> {
    pub(super) machine: &'g mut Machine<'m>,
    pub(super) threads: &'g mut [Thread],
    pub(super) active: &'g [usize],
}

impl fmt::Debug for Group<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Group").field("active", &self.active).finish_non_exhaustive()
    }
}

impl<'g> Group<'g, '_> {
    /// How many threads the scope has. The last subgroup of a block may have fewer than the others.
    pub fn size(&self) -> usize {
        self.threads.len()
    }

    /// The lanes that take part, in ascending order. There is at least one.
    pub fn active(&self) -> &'g [usize] {
        self.active
    }

    /// Whether a lane exists and takes part.
    pub fn is_active(&self, lane: usize) -> bool {
        self.active.binary_search(&lane).is_ok()
    }

    /// What an active lane has in a register.
    pub fn get(&self, lane: usize, register: Register) -> Lane {
        self.threads[lane].frame.lanes[register.0 as usize]
    }

    /// Sets a register of an active lane.
    pub fn set(&mut self, lane: usize, register: Register, value: Lane) {
        self.threads[lane].frame.lanes[register.0 as usize] = value;
    }

    /// Works on the machine with an active lane as the current thread.
    ///
    /// # Errors
    /// Those of `work`.
    pub fn as_lane<T>(
        &mut self,
        lane: usize,
        work: impl FnOnce(&mut Machine) -> Outcome<T>,
    ) -> Outcome<T> {
        self.machine.as_thread(&mut self.threads[lane], work)
    }
}

impl Machine<'_> {
    /// After a mistake, the thread stays the current one, so that its calls can be shown.
    #[inline]
    pub(super) fn as_thread<T>(
        &mut self,
        thread: &mut Thread,
        work: impl FnOnce(&mut Machine) -> Outcome<T>,
    ) -> Outcome<T> {
        std::mem::swap(&mut self.thread, thread);
        let value = work(self)?;
        std::mem::swap(&mut self.thread, thread);
        Ok(value)
    }
}
