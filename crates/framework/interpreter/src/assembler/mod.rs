//! Turning ops into steps.

mod access;
mod blocks;
mod calls;
mod constants;
mod control;
mod lanewise;
mod last_uses;
mod moves;
mod registers;
mod tensors;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::{Block, Function, Ir, Op, Result, Traits, recursive};
use hashbrown::HashMap;
use smallvec::SmallVec;

pub use self::calls::Outlined;
pub use self::control::CountedLoop;
pub use self::lanewise::{Portable, Undefined};
use self::registers::Allocator;
use crate::code::{Code, CycleId, Label, Next, Role, Routine, Site, SiteId, Step};
use crate::machine::Machine;
use crate::mistake::Outcome;
use crate::register::Storage;
use crate::semantics::{Meaning, Semantics};
use crate::settings::{Mode, Settings};

/// What the meaning of an op adds its steps to. It dereferences to the IR.
///
/// The op's operands and results have their registers by then, and so do the arguments of the
/// blocks directly inside it.
pub struct Assembler<'a> {
    ir: &'a Ir,
    semantics: &'a Semantics,
    pub(crate) code: Code,
    /// The registers of the routine that is being assembled.
    allocator: Allocator,
    /// The op that new steps belong to.
    site: Option<SiteId>,
    current_op: Op,
    labels_of_blocks: HashMap<Block, Label>,
    /// The innermost loop of branches around each block that is in one.
    cycles_of_blocks: HashMap<Block, CycleId>,
    /// The blocks at which such a loop is entered. An irreducible one has several.
    headers: HashMap<Block, CycleId>,
    routines: HashMap<Op, Routine>,
    /// The functions that have a routine, but no steps yet.
    pending: Vec<(Function, Routine)>,
    symbol_tables: HashMap<Op, SymbolTable>,
}

impl fmt::Debug for Assembler<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Assembler").field("steps", &self.code.steps.len()).finish_non_exhaustive()
    }
}

impl Deref for Assembler<'_> {
    type Target = Ir;

    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl<'a> Assembler<'a> {
    /// The code of a function and of all that it reaches.
    pub(crate) fn assemble(
        semantics: &'a Semantics,
        ir: &'a Ir,
        function: Function,
        settings: Settings,
    ) -> Result<(Code, Routine)> {
        let mut asm = Self {
            ir,
            semantics,
            code: Code::new(Arc::clone(ir.context()), settings),
            allocator: Allocator::default(),
            site: None,
            current_op: *function,
            labels_of_blocks: HashMap::new(),
            cycles_of_blocks: HashMap::new(),
            headers: HashMap::new(),
            routines: HashMap::new(),
            pending: Vec::new(),
            symbol_tables: HashMap::new(),
        };
        let entry = asm.routine(*function, function)?;
        while let Some((function, routine)) = asm.pending.pop() {
            asm.function(function, routine)?;
        }
        Ok((asm.code, entry))
    }

    /// The IR, for as long as it lives and not only while the assembler is borrowed.
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    /// Whether mistakes are looked for. A step that only checks can be left out if not.
    pub fn is_checked(&self) -> bool {
        self.code.settings.mode == Mode::Check
    }

    /// Adds a step, after which the thread goes on with the next.
    pub fn step(&mut self, run: impl Fn(&mut Machine) -> Outcome + Send + Sync + 'static) {
        self.branch(move |machine| run(machine).map(|()| Next::CONTINUE));
    }

    /// Adds a step that says where the thread goes on.
    pub fn branch(&mut self, run: impl Fn(&mut Machine) -> Outcome<Next> + Send + Sync + 'static) {
        let site = self.site_id();
        self.code.steps.push(Step { run: Box::new(run), site });
    }

    /// Adds the steps of an op.
    ///
    /// # Errors
    /// If it has no meaning, or one of its types has none.
    pub fn op(&mut self, op: Op) -> Result {
        let (ir, semantics) = (self.ir, self.semantics);
        let Some(Meaning::Own(assemble)) = semantics.ops.get(&op.kind(ir)) else {
            return Err(op.error(ir, "can't be interpreted"));
        };
        self.at(op, |asm| {
            let instrumented = |asm: &mut Self| {
                assemble(asm, op)?;
                if op.results(ir).is_empty() && op.destinations(ir).is_empty() {
                    return Ok(());
                }
                semantics.instruments.iter().try_for_each(|instrument| instrument(asm, op))
            };
            let first = op.operands(ir).first().filter(|_| op.has(ir, Traits::ELEMENTWISE));
            match first.map(|&operand| asm.storage(operand)) {
                Some(Storage::View(_)) => asm.on_each_element(op, instrumented),
                _ => instrumented(asm),
            }
        })
    }

    /// Lets `assemble` add steps that belong to an op, such as a terminator of the current one.
    ///
    /// # Errors
    /// Those of `assemble`, and if one of the op's types has no meaning.
    #[recursive]
    pub fn at<T>(&mut self, op: Op, assemble: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let ir = self.ir;
        self.reserve_all(op)?;
        let parent = self.site.replace(SiteId(self.code.sites.len() as u32));
        // The root of a routine is in no block of that routine.
        let block = op.block(ir).filter(|_| parent.is_some());
        self.code.sites.push(Site {
            kind: op.kind(ir),
            loc: op.loc(ir),
            parent,
            region: op.parent_region(ir),
            trips: SmallVec::new(),
            cycle: block.and_then(|block| self.cycles_of_blocks.get(&block).copied()),
            follows_jump: block.is_some_and(|block| !block.is_entry(ir)),
            role: Role::Other,
        });
        let outer_op = std::mem::replace(&mut self.current_op, op);
        let result = assemble(self);
        self.current_op = outer_op;
        self.site = parent;
        result
    }

    fn site_id(&self) -> SiteId {
        self.site.expect("steps are added while an op is assembled")
    }

    pub(crate) fn site_mut(&mut self) -> &mut Site {
        let id = self.site_id();
        &mut self.code.sites[id.0 as usize]
    }
}
