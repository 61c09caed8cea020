//! The state of a running program, and the loop that executes its steps.

use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};

use gyre_ir_core::{Context, Loc};

use crate::accelerator::Accelerator;
use crate::code::{Code, Routine, Site, SiteId, Transfer};
use crate::console::{Console, Progress};
use crate::grid::{Launched, ThreadId};
use crate::memory::{Heap, Trails, View};
use crate::mistake::{Mistake, MistakeKind, Outcome};
use crate::poison::Origins;
use crate::register::{Datum, Lane, Register, Storage, ViewRegister};
use crate::settings::Mode;
use crate::thread::{Frame, Thread};

/// How many jumps a thread takes before the next one has its turn, which it may be waiting for.
pub(crate) const TIME_SLICE: u32 = 1 << 16;

const MAX_CALL_DEPTH: usize = 100_000;

/// How many of the calls that led to a mistake it shows.
const CALLS_SHOWN: usize = 4;

/// The state of a thread that isn't running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    /// It can go on at its next turn.
    Ready,
    Returned,
    /// At the rendezvous of this index.
    Waiting(u32),
}

/// What a step works on: the registers of the current thread, and all memory.
pub struct Machine<'a> {
    pub(crate) code: &'a Code,
    pub(crate) thread: Thread,
    /// The arguments of a call that is being made, or the results of one that has just returned.
    pub(crate) passed: Vec<Datum>,
    pub(crate) launched: Option<Launched>,
    pub(crate) launches: u64,
    /// The blocks that have begun, in all launches together.
    pub(crate) blocks_begun: u64,
    pub(crate) heap: Heap,
    pub(crate) origins: Origins,
    pub(crate) trails: Trails,
    /// Room for the lanes of a parallel move.
    pub(crate) scratch: Vec<Lane>,
    spare_frames: Vec<Frame>,
    work_since_progress: u32,
    pub(crate) console: &'a mut dyn Console,
    pub(crate) accelerator: Option<&'a mut dyn Accelerator>,
}

impl fmt::Debug for Machine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Machine").field("thread", &self.thread_id()).finish_non_exhaustive()
    }
}

impl Index<Register> for Machine<'_> {
    type Output = Lane;

    #[inline]
    fn index(&self, register: Register) -> &Lane {
        &self.thread.frame.lanes[register.0 as usize]
    }
}

impl IndexMut<Register> for Machine<'_> {
    #[inline]
    fn index_mut(&mut self, register: Register) -> &mut Lane {
        &mut self.thread.frame.lanes[register.0 as usize]
    }
}

impl<'a> Machine<'a> {
    pub(crate) fn new(code: &'a Code, console: &'a mut dyn Console) -> Self {
        Self {
            code,
            thread: Thread::default(),
            passed: Vec::new(),
            launched: None,
            launches: 0,
            blocks_begun: 0,
            heap: Heap::default(),
            origins: Origins::default(),
            trails: Trails::default(),
            scratch: Vec::new(),
            spare_frames: Vec::new(),
            work_since_progress: 0,
            console,
            accelerator: None,
        }
    }

    /// The context of the program's types and attributes.
    pub fn context(&self) -> &'a Context {
        &self.code.cx
    }

    /// Whether mistakes are looked for.
    #[inline]
    pub fn is_checked(&self) -> bool {
        self.code.settings.mode == Mode::Check
    }

    /// Whether `index` has a device's 32 bits now, as it has in a kernel. The checks compute in 64
    /// bits instead, and find where that matters.
    #[inline]
    pub(crate) fn has_narrow_index(&self) -> bool {
        self.launched.is_some() && !self.is_checked()
    }

    /// The memref or the tensor in a register.
    #[inline]
    pub fn view(&self, register: ViewRegister) -> View {
        self.thread.frame.view(register).clone()
    }

    /// Puts a memref or a tensor into a register.
    #[inline]
    pub fn set_view(&mut self, register: ViewRegister, view: View) {
        self.thread.frame.views[register.0 as usize] = Some(view);
    }

    /// Empties the registers of tensors that aren't used again.
    #[inline]
    pub(crate) fn release(&mut self, registers: &[ViewRegister]) {
        for register in registers {
            self.thread.frame.views[register.0 as usize] = None;
        }
    }

    /// A value of any type.
    pub fn get(&self, storage: Storage) -> Datum {
        self.thread.frame.get(storage)
    }

    /// Sets a value of any type.
    ///
    /// # Panics
    /// If the datum has another number of lanes.
    pub fn set(&mut self, storage: Storage, datum: &Datum) {
        self.thread.frame.set(storage, datum);
    }

    /// Writes to the program's output.
    ///
    /// # Errors
    /// If the console fails.
    pub fn print(&mut self, text: impl AsRef<[u8]>) -> Outcome {
        let printed = self.console.print(text.as_ref());
        printed.map_err(|error| {
            self.mistake(MistakeKind::Resources, format_args!("can't print: {error}"))
        })
    }

    /// A mistake of the current op in the current thread. The message follows the op's name.
    #[cold]
    pub fn mistake(&self, kind: MistakeKind, message: impl Display) -> Mistake {
        self.mistake_at(self.site_id(), self.thread_id(), kind, message)
    }

    #[cold]
    pub(crate) fn mistake_at(
        &self,
        site: SiteId,
        thread: Option<ThreadId>,
        kind: MistakeKind,
        message: impl Display,
    ) -> Mistake {
        let Site { kind: op, loc, .. } = *self.code.site(site);
        Mistake::new(self.context(), kind, loc, thread, format_args!("'{op:?}' {message}"))
    }

    #[inline]
    pub(crate) fn site_id(&self) -> SiteId {
        self.thread.frame.site(self.code)
    }

    /// The place of the current op.
    pub fn loc(&self) -> Loc {
        self.code.site(self.site_id()).loc
    }

    /// Runs a routine to its end in the current thread. No other thread runs meanwhile.
    ///
    /// # Errors
    /// At a mistake in it, and if it waits for other threads.
    #[gyre_ir_core::recursive]
    pub fn call(&mut self, routine: Routine, args: Vec<Datum>) -> Outcome<Vec<Datum>> {
        self.passed = args;
        self.push_frame(routine)?;
        self.run_to_end()?;
        self.pop_frame();
        Ok(std::mem::take(&mut self.passed))
    }

    /// Runs the current call until it returns. Its results are then in `passed`.
    pub(crate) fn run_to_end(&mut self) -> Outcome {
        let depth = self.thread.callers.len();
        loop {
            match self.resume(depth)? {
                State::Returned => return Ok(()),
                State::Ready => {}
                State::Waiting(_) => {
                    let message = "is outside a kernel, or where it can't wait for other threads";
                    return Err(self.mistake(MistakeKind::Divergence, message));
                }
            }
        }
    }

    /// Executes steps until the call at a depth returns, or the thread must give way.
    pub(crate) fn resume(&mut self, depth: usize) -> Outcome<State> {
        let code = self.code;
        let mut jumps = 0;
        let state = loop {
            let pc = self.thread.frame.pc;
            match (code.steps[pc].run)(self)?.0 {
                Transfer::Continue => self.thread.frame.pc = pc + 1,
                Transfer::Jump(label) => {
                    self.thread.frame.pc = code.labels[label.0 as usize];
                    jumps += 1;
                    if jumps == TIME_SLICE {
                        break State::Ready;
                    }
                }
                Transfer::Call(routine) => self.push_frame(routine)?,
                Transfer::Return => {
                    self.end_locals(&code.routine(self.thread.frame.routine).locals);
                    if self.thread.callers.len() == depth {
                        break State::Returned;
                    }
                    self.pop_frame();
                    self.thread.frame.pc += 1;
                }
                Transfer::Wait(rendezvous) => break State::Waiting(rendezvous),
            }
        };
        self.count_work(jumps + 1)?;
        Ok(state)
    }

    fn push_frame(&mut self, routine: Routine) -> Outcome {
        if self.thread.callers.len() == MAX_CALL_DEPTH {
            let message = format_args!("is more than {MAX_CALL_DEPTH} calls deep");
            return Err(self.mistake(MistakeKind::Resources, message));
        }
        let mut frame = self.spare_frames.pop().unwrap_or_default();
        frame.begin(self.code, routine, &self.passed);
        self.passed.clear();
        let caller = std::mem::replace(&mut self.thread.frame, frame);
        self.thread.callers.push(caller);
        Ok(())
    }

    fn pop_frame(&mut self) {
        let caller = self.thread.callers.pop().expect("a call has a caller");
        let mut ended = std::mem::replace(&mut self.thread.frame, caller);
        ended.views.clear();
        self.spare_frames.push(ended);
    }

    /// Adds the calls that led the current thread to a mistake.
    pub(crate) fn with_calls(&self, mut mistake: Mistake) -> Mistake {
        for frame in self.thread.callers.iter().rev().take(CALLS_SHOWN) {
            let loc = self.code.site(frame.site(self.code)).loc;
            mistake = mistake.note_at(self.context(), loc, "called from here");
        }
        mistake
    }

    /// Lets the console hear of the progress after each [`TIME_SLICE`] of work.
    pub(crate) fn count_work(&mut self, amount: u32) -> Outcome {
        self.work_since_progress += amount;
        if self.work_since_progress >= TIME_SLICE {
            self.work_since_progress = 0;
            let blocks = self.launched.as_ref().map(Launched::progress);
            if self.console.progress(Progress { launches: self.launches, blocks }).is_break() {
                return Err(self.mistake(MistakeKind::Interrupted, "was interrupted"));
            }
        }
        Ok(())
    }
}
