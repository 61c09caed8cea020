//! `--inline`.
//!
//! Callers go first, and copy their callees as those were written. A private function that no call
//! needs any more is then erased without ever having been expanded, so the time is linear in the
//! result even for a long chain of calls.

mod callee;
mod order;

use gyre_ir_core::analysis::{Visibility, each_reference};
use gyre_ir_core::calls::{CallsFunction, InlineAt};
use gyre_ir_core::{Function, Ir, Name, Op, Registry, Result, Traits};
use hashbrown::{HashMap, HashSet};

use self::callee::Callee;
use self::order::Order;
use crate::catalog::Catalog;
use crate::options::{OptionDef, PassOptions, PipelineError};
use crate::pass::{Pass, PassDef, pass};

/// `--inline`.
pub static INLINE: PassDef =
    PassDef::new("inline", "Replace calls by the bodies of their functions", create)
        .with_options(&[OptionDef(
            "default-pipeline",
            "Passes to run on each function, before and after (default: canonicalize)",
        )])
        .within_own_op();

/// Inlining copies at most this many ops, plus [`GROWTH_FACTOR`] for each op of the input.
/// Functions that each call the next twice would grow exponentially.
const GROWTH_ALLOWANCE: usize = 1 << 20;
const GROWTH_FACTOR: usize = 16;

fn create(registry: &Registry, options: &PassOptions) -> Result<Box<dyn Pass>, PipelineError> {
    let steps = options.text("default-pipeline").unwrap_or(crate::CANONICALIZE.name);
    let pipeline = Catalog { passes: crate::PASSES, registry }.parse(&format!("any({steps})"))?;
    pass(move |ir, op| inline_calls(ir, op, |ir, function| pipeline.run_on(ir, *function, &())))
}

/// Inlines the calls in each symbol table from `root` on, and erases the private functions that
/// are not needed after that. `simplify` runs on each function, and again if it has changed.
///
/// A call stays if its callee is recursive or has no body, if an interface in
/// [`calls`](gyre_ir_core::calls) says so, if a callee of several blocks is called where only one
/// may be, or once a million ops and 16 times the input have been copied.
///
/// # Errors
/// The first error of `simplify`.
pub fn inline_calls(
    ir: &mut Ir,
    root: Op,
    mut simplify: impl FnMut(&mut Ir, Function) -> Result,
) -> Result {
    let mut budget = GROWTH_ALLOWANCE + GROWTH_FACTOR * root.walk(ir).count();
    let tables = Vec::from_iter(root.walk(ir).filter(|op| op.has(ir, Traits::SYMBOL_TABLE)));
    // Inner tables go first, since a function that holds one may be erased.
    for table in tables.into_iter().rev() {
        let members = table.regions(ir).iter().flat_map(|region| region.ops(ir));
        let (functions, others): (Vec<_>, Vec<_>) = members.partition(|&op| is_defined(ir, op));
        let functions = Vec::from_iter(functions.iter().filter_map(|op| op.get::<Function>(ir)));
        functions.iter().try_for_each(|&function| simplify(ir, function))?;

        let (mut inliner, order) = Inliner::new(ir, table, &functions, &mut budget);
        for op in others {
            inliner.expand(ir, op);
        }
        for function in order.into_iter().map(|index| functions[index]) {
            let is_private =
                function.visibility(ir) == Visibility::Private && !function.is_exported(ir);
            if is_private && !inliner.needed.contains(&function.sym_name(ir)) {
                ir.erase_op(*function);
            } else if inliner.expand(ir, *function) {
                simplify(ir, function)?;
            }
        }
    }
    Ok(())
}

/// A cycle of calls.
#[derive(Clone, Copy, Debug)]
pub struct Recursion {
    /// A function that calls itself, directly or through others.
    pub function: Function,
    /// The call of that function that closes the cycle.
    pub call: Op,
}

/// The cycle through the first recursive function in a symbol table.
pub fn find_recursion(ir: &Ir, table: Op) -> Option<Recursion> {
    let members = table.regions(ir).iter().flat_map(|region| region.ops(ir));
    let functions = Vec::from_iter(members.filter_map(|op| op.get::<Function>(ir)));
    let Order { cycle, .. } = call_order(ir, &functions);
    let first = cycle.iter().position(Option::is_some)?;
    let function = functions[first];
    let on_cycle = (first..functions.len()).filter(|&index| cycle[index] == cycle[first]);
    let mut calls = on_cycle.flat_map(|index| Call::all_in(ir, *functions[index]));
    let call = calls.find(|call| call.callee == function.sym_name(ir))?;
    Some(Recursion { function, call: call.op })
}

fn call_order(ir: &Ir, functions: &[Function]) -> Order {
    let names = functions.iter().map(|function| function.sym_name(ir));
    let positions: HashMap<Name, usize> = names.zip(0..).collect();
    let mut call_graph = Vec::new();
    for function in functions {
        let calls = Call::all_in(ir, **function);
        call_graph.push(calls.filter_map(|call| positions.get(&call.callee).copied()).collect());
    }
    Order::of(&call_graph)
}

fn is_defined(ir: &Ir, op: Op) -> bool {
    op.get::<Function>(ir).is_some_and(|function| function.entry(ir).is_some())
}

#[derive(Clone, Copy)]
struct Call {
    op: Op,
    callee: Name,
    interface: CallsFunction,
}

impl Call {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let interface = *op.interface::<CallsFunction>(ir)?;
        Some(Self { op, callee: interface.callee_of(ir, op)?, interface })
    }

    fn all_in(ir: &Ir, op: Op) -> impl Iterator<Item = Self> {
        in_same_table(ir, op).filter_map(|op| Self::of(ir, op))
    }
}

/// An op and those inside it, without the members of symbol tables.
fn in_same_table(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    let mut walk = op.walk(ir);
    std::iter::from_fn(move || {
        walk.next().inspect(|op| {
            if op.has(ir, Traits::SYMBOL_TABLE) {
                walk.skip_nested();
            }
        })
    })
}

/// The state for one symbol table.
struct Inliner<'a> {
    callees: HashMap<Name, Callee>,
    /// The functions that must stay, as far as is known.
    needed: HashSet<Name>,
    /// How many more ops may be copied.
    budget: &'a mut usize,
}

impl<'a> Inliner<'a> {
    /// Also returns the positions of the functions, with callers first.
    fn new(
        ir: &Ir,
        table: Op,
        functions: &[Function],
        budget: &'a mut usize,
    ) -> (Self, Vec<usize>) {
        let names = functions.iter().map(|function| function.sym_name(ir));
        let Order { callers_first, cycle } = call_order(ir, functions);

        let mut inliner = Self { callees: HashMap::new(), needed: HashSet::new(), budget };
        for ((name, &function), cycle) in names.zip(functions).zip(cycle) {
            let mut callee = Callee::new(ir, function);
            if cycle.is_some() {
                callee.limit = InlineAt::Nowhere;
                inliner.needed.insert(name);
            }
            inliner.callees.insert(name, callee);
        }
        let members = table.regions(ir).iter().flat_map(|region| region.ops(ir));
        for op in members.flat_map(|member| in_same_table(ir, member)).chain([table]) {
            // A call's first mention of its callee is the one that inlining removes.
            let mut called = Call::of(ir, op).map(|call| call.callee);
            each_reference(ir, op, &mut |path| {
                if called.take_if(|name| *name == path.root).is_none() {
                    inliner.needed.insert(path.root);
                }
            });
        }
        (inliner, callers_first)
    }

    /// Inlines the calls in an op, and those that this brings in. Returns whether there were any.
    fn expand(&mut self, ir: &mut Ir, op: Op) -> bool {
        // Going backwards, splitting a block at a call moves each op only once.
        let mut calls = Vec::from_iter(Call::all_in(ir, op));
        let budget_before = *self.budget;
        while let Some(Call { op: call, callee: name, interface }) = calls.pop() {
            let callee = self.callees.get(&name).filter(|callee| {
                callee.size <= *self.budget
                    && !(interface.must_stay)(ir, call)
                    && callee.fits(ir, call)
            });
            let Some(callee) = callee else {
                self.needed.insert(name);
                continue;
            };
            *self.budget -= callee.size;
            callee.inline(ir, call, interface, |ir, copy| calls.extend(Call::all_in(ir, copy)));
        }
        *self.budget < budget_before
    }
}
