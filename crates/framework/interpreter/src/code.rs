//! A program that is ready to run: one list of steps for all its functions.

use std::iter::successors;
use std::sync::Arc;

use gyre_ir_core::{Context, Loc, OpKind, Region};
use smallvec::SmallVec;

use crate::grid::Rendezvous;
use crate::machine::Machine;
use crate::mistake::Outcome;
use crate::register::{Register, Storage, ViewRegister};
use crate::settings::Settings;

/// A place among the steps that a step can jump to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub(crate) u32);

/// A function, or a region that has been [outlined](crate::Assembler::outline).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Routine(pub(crate) u32);

impl Routine {
    /// What stands for the function as a value.
    pub fn bits(self) -> u64 {
        self.0.into()
    }
}

/// Where a thread goes after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Next(pub(crate) Transfer);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transfer {
    Continue,
    Jump(Label),
    Call(Routine),
    Return,
    /// At the [`Rendezvous`] of this index.
    Wait(u32),
}

impl Next {
    /// To the following step.
    pub const CONTINUE: Self = Self(Transfer::Continue);

    /// To a label.
    #[inline]
    pub const fn jump(label: Label) -> Self {
        Self(Transfer::Jump(label))
    }
}

pub(crate) type Run = Box<dyn Fn(&mut Machine) -> Outcome<Next> + Send + Sync>;

pub(crate) struct Step {
    pub run: Run,
    pub site: SiteId,
}

/// The index of a [`Site`]. Within a routine, the numbers follow the steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SiteId(pub u32);

/// What is kept of an op, for messages and to tell where a thread is.
pub(crate) struct Site {
    pub kind: OpKind,
    pub loc: Loc,
    /// The op around it in the same routine.
    pub parent: Option<SiteId>,
    pub region: Option<Region>,
    /// For a loop, the registers that count its trips, outermost first.
    pub trips: SmallVec<[Register; 1]>,
    /// The innermost loop that the branches of its region form around it.
    pub cycle: Option<CycleId>,
    /// Whether its block is not the first of its region.
    pub follows_jump: bool,
    pub role: Role,
}

/// What an op is to the advice for a race.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Barrier,
    /// It runs one of several arms.
    Branch,
    Other,
}

/// The index of a [`Cycle`].
#[derive(Clone, Copy)]
pub(crate) struct CycleId(pub u32);

/// A loop that is made of branches between blocks.
pub(crate) struct Cycle {
    /// The one around it in the same region.
    pub outer: Option<CycleId>,
    /// Its first op.
    pub start: SiteId,
    pub trips: Register,
}

#[derive(Default)]
pub(crate) struct RoutineCode {
    pub entry: usize,
    pub parameters: Vec<Storage>,
    pub lanes: u32,
    pub views: u32,
    /// The registers that have one value from the start.
    pub constants: Vec<(Register, u64)>,
    /// The buffers whose life ends when it returns.
    pub locals: Vec<ViewRegister>,
}

pub(crate) struct Code {
    pub cx: Arc<Context>,
    pub settings: Settings,
    pub steps: Vec<Step>,
    /// The step at each label.
    pub labels: Vec<usize>,
    pub sites: Vec<Site>,
    pub cycles: Vec<Cycle>,
    pub routines: Vec<RoutineCode>,
    pub rendezvous: Vec<Rendezvous>,
}

impl Code {
    pub fn new(cx: Arc<Context>, settings: Settings) -> Self {
        Self {
            cx,
            settings,
            steps: Vec::new(),
            labels: Vec::new(),
            sites: Vec::new(),
            cycles: Vec::new(),
            routines: Vec::new(),
            rendezvous: Vec::new(),
        }
    }

    pub fn site(&self, id: SiteId) -> &Site {
        &self.sites[id.0 as usize]
    }

    pub fn routine(&self, routine: Routine) -> &RoutineCode {
        &self.routines[routine.0 as usize]
    }

    pub fn cycle(&self, id: CycleId) -> &Cycle {
        &self.cycles[id.0 as usize]
    }

    /// A site and those around it, innermost first.
    pub fn ancestors(&self, id: SiteId) -> impl Iterator<Item = SiteId> {
        successors(Some(id), |&id| self.site(id).parent)
    }

    /// The loops that the branches of a site's region form around it, innermost first.
    pub fn cycles_around(&self, id: SiteId) -> impl Iterator<Item = &Cycle> {
        successors(self.site(id).cycle, |&id| self.cycle(id).outer).map(|id| self.cycle(id))
    }
}
