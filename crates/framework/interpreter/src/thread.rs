//! The state of one thread: that of the host, or one of a kernel.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::code::{Code, Routine, SiteId};
use crate::memory::{MemoryKey, View};
use crate::register::{Datum, Lane, Register, Storage, ViewRegister};

/// One call of a routine.
pub(crate) struct Frame {
    pub routine: Routine,
    /// The step that it is executing, or waiting in.
    pub pc: usize,
    pub lanes: Vec<Lane>,
    pub views: Vec<Option<View>>,
}

impl Default for Frame {
    fn default() -> Self {
        Self { routine: Routine(0), pc: 0, lanes: Vec::new(), views: Vec::new() }
    }
}

impl Frame {
    /// Makes it the start of a call. Old contents can stay, since a value is set before its uses.
    pub fn begin(&mut self, code: &Code, routine: Routine, args: &[Datum]) {
        let callee = code.routine(routine);
        self.routine = routine;
        self.pc = callee.entry;
        self.lanes.resize(callee.lanes as usize, Lane::default());
        self.views.resize(callee.views as usize, None);
        for &(register, bits) in &callee.constants {
            self.lanes[register.0 as usize] = Lane::new(bits);
        }
        for (&parameter, arg) in callee.parameters.iter().zip(args) {
            self.set(parameter, arg);
        }
    }

    /// The op that it is executing, or waiting in.
    #[inline]
    pub fn site(&self, code: &Code) -> SiteId {
        code.steps[self.pc].site
    }

    #[inline]
    pub fn view(&self, register: ViewRegister) -> &View {
        self.views[register.0 as usize].as_ref().expect("a value is set before its uses")
    }

    pub fn get(&self, storage: Storage) -> Datum {
        match storage {
            Storage::Lanes(run) => {
                Datum::Lanes(SmallVec::from_slice(&self.lanes[run.start as usize..][..run.len()]))
            }
            Storage::View(register) => Datum::View(self.view(register).clone()),
        }
    }

    pub fn set(&mut self, storage: Storage, datum: &Datum) {
        match storage {
            Storage::Lanes(run) => {
                self.lanes[run.start as usize..][..run.len()].copy_from_slice(datum.lanes());
            }
            Storage::View(register) => self.views[register.0 as usize] = datum.as_view().cloned(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Thread {
    pub frame: Frame,
    /// The frames beneath it, outermost first.
    pub callers: Vec<Frame>,
    /// Its position in its block, with x counting fastest.
    pub number: u32,
    /// The same along x, y and z.
    pub coordinates: [u32; 3],
    pub private_memory: HashMap<MemoryKey, View>,
}

/// How far a thread is. Of two threads, the one that is behind has the lesser position, and they
/// execute an op together exactly if they have the same.
pub(crate) type Position = SmallVec<[u64; 8]>;

impl Thread {
    /// For each call, the loops around its op, each with its trip, and then the op.
    pub fn position(&self, code: &Code) -> Position {
        // It is built from its end, since a site knows only what is around it.
        let mut position = Position::new();
        for frame in self.callers.iter().chain([&self.frame]).rev() {
            let trip = |register: &Register| frame.lanes[register.0 as usize].bits;
            let own = frame.site(code);
            for id in code.ancestors(own) {
                let trips = &code.site(id).trips;
                if id == own || !trips.is_empty() {
                    position.extend(trips.iter().rev().map(trip));
                    position.push(id.0.into());
                }
                for cycle in code.cycles_around(id) {
                    position.extend([trip(&cycle.trips), cycle.start.0.into()]);
                }
            }
        }
        position.reverse();
        position
    }
}
