//! Copying registers.

use gyre_ir_core::Value;
use hashbrown::HashSet;

use super::Assembler;
use super::last_uses::Source;
use crate::machine::Machine;
use crate::register::{Register, Storage, ViewRegister};

/// Copies between registers that happen at once, as when a branch passes its arguments.
#[derive(Default)]
struct Moves {
    /// Each source with its destination.
    lanes: Vec<(Register, Register)>,
    views: Vec<(Source, ViewRegister)>,
    /// Whether a lane is read after another move has written it.
    overlaps: bool,
}

impl Moves {
    fn is_empty(&self) -> bool {
        self.lanes.is_empty() && self.views.is_empty()
    }

    #[inline]
    fn apply(&self, machine: &mut Machine) {
        if self.overlaps {
            self.apply_through_scratch(machine);
        } else {
            for &(from, to) in &self.lanes {
                machine[to] = machine[from];
            }
        }
        if !self.views.is_empty() {
            self.move_views(machine);
        }
    }

    fn apply_through_scratch(&self, machine: &mut Machine) {
        let mut scratch = std::mem::take(&mut machine.scratch);
        scratch.extend(self.lanes.iter().map(|&(from, _)| machine[from]));
        for (lane, &(_, to)) in scratch.drain(..).zip(&self.lanes) {
            machine[to] = lane;
        }
        machine.scratch = scratch;
    }

    fn move_views(&self, machine: &mut Machine) {
        let sources = self.views.iter().map(|&(from, _)| from.read(machine));
        let sources = smallvec::SmallVec::<[_; 4]>::from_iter(sources);
        for (view, &(_, to)) in sources.into_iter().zip(&self.views) {
            machine.set_view(to, view);
        }
    }
}

impl Assembler<'_> {
    /// Adds a step that copies each of some values to its partner, which has as many lanes. All
    /// are read before any is written.
    ///
    /// # Panics
    /// If only one of two partners is a memref or a tensor.
    pub fn copy(&mut self, from: &[Value], to: impl IntoIterator<Item = Value>) {
        let mut moves = Moves::default();
        for (&from, to) in from.iter().zip(to).filter(|&(&from, to)| from != to) {
            match (self.storage(from), self.storage(to)) {
                (Storage::Lanes(from), Storage::Lanes(to)) => {
                    moves.lanes.extend(from.iter().zip(to.iter()));
                }
                (Storage::View(_), Storage::View(to)) => moves.views.push((self.source(from), to)),
                _ => panic!("both sides of a move have one kind of type"),
            }
        }
        let mut written = HashSet::new();
        for &(from, to) in &moves.lanes {
            moves.overlaps |= written.contains(&from);
            written.insert(to);
        }
        self.step_of(moves);
    }

    /// Adds a step that fills each of some registers from a source that is not among them.
    pub fn gather(
        &mut self,
        from: impl IntoIterator<Item = Register>,
        to: impl IntoIterator<Item = Register>,
    ) {
        self.step_of(Moves { lanes: from.into_iter().zip(to).collect(), ..Moves::default() });
    }

    fn step_of(&mut self, moves: Moves) {
        if !moves.is_empty() {
            self.step(move |machine| {
                moves.apply(machine);
                Ok(())
            });
        }
    }
}
