//! A program that is ready to run: one list of steps for all its functions.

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

/// The index of a [`Site`]. Within a routine, the numbers follow the text.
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
    pub is_barrier: bool,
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

    /// A site and those around it, outermost first.
    pub fn path_to(&self, id: SiteId) -> SmallVec<[SiteId; 8]> {
        let ancestors = std::iter::successors(Some(id), |&id| self.site(id).parent);
        let mut path = SmallVec::from_iter(ancestors);
        path.reverse();
        path
    }
}
