//! Taking turns among the threads of one block.

use std::ops::Range;

use super::collective::{Attendance, Group, Rendezvous, Scope};
use super::launch::{Grid, coordinates};
use crate::code::{Code, Routine};
use crate::machine::{Machine, State};
use crate::mistake::{Mistake, MistakeKind, Outcome};
use crate::register::Datum;
use crate::thread::{Position, Thread};

/// The threads of a block. All blocks of a launch use the same ones in turn.
pub(super) struct Block {
    /// The first step of the kernel.
    entry: usize,
    threads: Vec<Thread>,
    states: Vec<State>,
}

impl Block {
    /// The threads have the kernel's arguments and constants from now on, as no step changes those.
    pub fn new(code: &Code, kernel: Routine, grid: Grid, args: &[Datum]) -> Self {
        let mut threads = Vec::new();
        for number in 0..grid.threads_per_block() as u32 {
            let coordinates = coordinates(number.into(), grid.threads);
            let mut thread = Thread { number, coordinates, ..Thread::default() };
            thread.frame.begin(code, kernel, args);
            threads.push(thread);
        }
        Self {
            entry: code.routine(kernel).entry,
            states: vec![State::Ready; threads.len()],
            threads,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.threads.is_empty()
    }

    pub fn run(&mut self, machine: &mut Machine) -> Outcome {
        for thread in &mut self.threads {
            thread.frame.pc = self.entry;
            thread.private_memory.clear();
        }
        self.states.fill(State::Ready);
        loop {
            self.take_turns(machine)?;
            if self.states.iter().all(|&state| state == State::Returned) {
                return Ok(());
            }
            self.meet_in_subgroups(machine)?;
            // Only now is it sure that no thread is still on its way to a barrier.
            if !self.states.contains(&State::Ready) {
                self.meet(machine, 0..self.threads.len(), Scope::Block)?;
            }
        }
    }

    fn take_turns(&mut self, machine: &mut Machine) -> Outcome {
        let (order, count) = (machine.code.settings.order, self.threads.len() as u64);
        for turn in 0..count {
            let number = order.pick(turn, count) as usize;
            if self.states[number] == State::Ready {
                let thread = &mut self.threads[number];
                self.states[number] = machine.as_thread(thread, |machine| machine.resume(0))?;
            }
        }
        Ok(())
    }

    fn meet_in_subgroups(&mut self, machine: &mut Machine) -> Outcome {
        let (size, count) =
            (machine.code.settings.subgroup_size.get() as usize, self.threads.len());
        for start in (0..count).step_by(size) {
            let subgroup = start..count.min(start + size);
            if !self.states[subgroup.clone()].contains(&State::Ready) {
                self.meet(machine, subgroup, Scope::Subgroup)?;
            }
        }
        Ok(())
    }

    fn waits_at<'c>(&self, code: &'c Code, number: usize) -> Option<&'c Rendezvous> {
        match self.states[number] {
            State::Waiting(index) => Some(&code.rendezvous[index as usize]),
            _ => None,
        }
    }

    /// Of the threads that wait at an op of a scope, lets those go on that are furthest behind.
    /// The others may be waiting for them.
    fn meet(&mut self, machine: &mut Machine, members: Range<usize>, scope: Scope) -> Outcome {
        let code = machine.code;
        let mut earliest: Option<(Position, &Rendezvous)> = None;
        let mut active = Vec::new();
        for (lane, number) in members.clone().enumerate() {
            let rendezvous = self.waits_at(code, number).filter(|it| it.collective.scope == scope);
            let Some(rendezvous) = rendezvous else { continue };
            let position = self.threads[number].position(code);
            match &earliest {
                Some((least, _)) if position > *least => {}
                Some((least, _)) if position == *least => active.push(lane),
                _ => {
                    earliest = Some((position, rendezvous));
                    active = vec![lane];
                }
            }
        }
        let Some((_, rendezvous)) = earliest else { return Ok(()) };

        let needs_all = rendezvous.collective.attendance == Attendance::All;
        if needs_all && active.len() < members.len() && machine.is_checked() {
            return Err(self.divergence(machine, members, &active, scope));
        }
        let threads = &mut self.threads[members.clone()];
        (rendezvous.exchange)(&mut Group { machine, threads, active: &active })?;
        if rendezvous.is_barrier {
            let launched = machine.launched.as_mut().expect("a block is part of a launch");
            launched.interval = launched.interval.wrapping_add(1);
        }
        for lane in active {
            self.threads[members.start + lane].frame.pc += 1;
            self.states[members.start + lane] = State::Ready;
        }
        Ok(())
    }

    #[cold]
    fn divergence(
        &mut self,
        machine: &mut Machine,
        members: Range<usize>,
        active: &[usize],
        scope: Scope,
    ) -> Mistake {
        let (code, cx) = (machine.code, machine.context());
        let missing = (0..members.len()).find(|lane| active.binary_search(lane).is_err());
        let missing = members.start + missing.expect("a lane is missing");
        let their_site = self.threads[missing].frame.site(code);

        std::mem::swap(&mut machine.thread, &mut self.threads[members.start + active[0]]);
        let launched = machine.launched.as_ref().expect("a block is part of a launch");
        let other = launched.thread_id(launched.block, missing as u32);
        let (count, all) = (active.len(), members.len());
        let group = if scope == Scope::Block { "block" } else { "subgroup" };
        let message = format_args!("is reached by only {count} of the {all} threads of a {group}");
        let mistake = machine.mistake(MistakeKind::Divergence, message).with_other_thread(other);
        let instead = match self.states[missing] {
            State::Returned => "has ended here instead",
            _ if their_site == machine.site_id() => "waits here too, but in another trip or call",
            _ => "waits here instead",
        };
        mistake.note_at(cx, code.site(their_site).loc, format_args!("{other} {instead}"))
    }
}
