//! Symbols, routines and calls.

use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::attrs::SymbolRef;
use gyre_ir_core::{Function, Op, OpView, Region, Result, Value, ensure};
use hashbrown::HashSet;

use super::Assembler;
use super::registers::Allocator;
use crate::code::{Next, Routine, RoutineCode, Transfer};
use crate::machine::Machine;
use crate::mistake::Outcome;
use crate::poison::Sink;
use crate::register::{Datum, Storage};
use crate::semantics::{External, Unlinked};

/// A region as a routine. After its own parameters, it takes the values that it uses from outside.
#[derive(Clone, Debug)]
pub struct Outlined {
    /// The routine.
    pub routine: Routine,
    captures: Vec<Storage>,
}

impl Outlined {
    /// All arguments of the routine, from its own.
    pub fn arguments(&self, machine: &Machine, own: impl IntoIterator<Item = Datum>) -> Vec<Datum> {
        own.into_iter().chain(self.captures.iter().map(|&capture| machine.get(capture))).collect()
    }
}

impl Assembler<'_> {
    /// The symbol that an op refers to.
    ///
    /// # Errors
    /// If there is none, or it is of another kind.
    pub fn lookup<V: OpView>(&mut self, user: Op, path: impl Into<SymbolRef>) -> Result<V> {
        let (ir, path) = (self.ir, path.into());
        let mut found = user.nearest_symbol_table(ir);
        for &name in [path.root].iter().chain(&path.nested) {
            let Some(table) = found else { break };
            let symbols = self.symbol_tables.entry(table);
            found = symbols.or_insert_with(|| SymbolTable::new(ir, table)).get(name);
        }
        let name = path.leaf().as_str(ir);
        let symbol = found.and_then(|symbol| symbol.get(ir));
        symbol.ok_or_else(|| user.error(ir, format_args!("needs the source of @{name}")))
    }

    /// The routine of a function that an op uses. It is assembled later.
    ///
    /// # Errors
    /// If the function has no body.
    pub fn routine(&mut self, user: Op, function: Function) -> Result<Routine> {
        let ir = self.ir;
        let name = function.sym_name(ir).as_str(ir);
        ensure!(ir, user, function.entry(ir).is_some(), "needs @{name}, which has no body");
        if let Some(&known) = self.routines.get(&*function) {
            return Ok(known);
        }
        let routine = self.new_routine();
        self.routines.insert(*function, routine);
        self.pending.push((function, routine));
        Ok(routine)
    }

    fn new_routine(&mut self) -> Routine {
        self.code.routines.push(RoutineCode::default());
        Routine(self.code.routines.len() as u32 - 1)
    }

    pub(super) fn function(&mut self, function: Function, routine: Routine) -> Result {
        let ir = self.ir;
        let args = function.entry(ir).expect("a routine has a body").args(ir);
        let parameters = &args[..function.signature(ir).inputs.len()];
        self.fill(routine, *function, parameters, |asm| asm.op(*function))
    }

    /// Assembles a routine, with registers of its own.
    fn fill(
        &mut self,
        routine: Routine,
        owner: Op,
        parameters: &[Value],
        body: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let outer_allocator = std::mem::take(&mut self.allocator);
        let outer_site = self.site.take();
        let entry = self.code.steps.len();
        parameters.iter().try_for_each(|&parameter| self.reserve(owner, parameter))?;
        body(self)?;
        let parameters = self.storages(parameters.iter().copied());
        let Allocator { lanes, views, constants, locals, .. } =
            std::mem::replace(&mut self.allocator, outer_allocator);
        self.site = outer_site;
        self.code.routines[routine.0 as usize] =
            RoutineCode { entry, parameters, lanes, views, constants, locals };
        Ok(())
    }

    /// Makes a routine of a region of the current op, which other threads can run.
    ///
    /// `prologue` gives their values to the region's arguments that are no parameters. A terminator
    /// that is [included](crate::Semantics::include) returns its operands.
    ///
    /// # Errors
    /// Those of `prologue`, and if something in the region has no meaning.
    ///
    /// # Panics
    /// If the region is in no op.
    pub fn outline(
        &mut self,
        region: Region,
        parameters: &[Value],
        prologue: impl FnOnce(&mut Self) -> Result,
    ) -> Result<Outlined> {
        let ir = self.ir;
        let owner = region.parent(ir).expect("the region is that of an op");
        let captured = self.captured_by(region);
        captured.iter().try_for_each(|&value| self.reserve(owner, value))?;
        let captures = self.storages(captured.iter().copied());

        let (routine, after) = (self.new_routine(), self.label());
        self.jump(after);
        self.fill(routine, owner, &[parameters, &captured].concat(), |asm| {
            asm.at(owner, |asm| {
                prologue(asm)?;
                asm.region(region, |asm, terminator| {
                    asm.return_values(terminator.operands(ir));
                    Ok(())
                })
            })
        })?;
        self.place(after);
        Ok(Outlined { routine, captures })
    }

    fn captured_by(&self, region: Region) -> Vec<Value> {
        let ir = self.ir;
        let ops = || region.ops(ir).flat_map(|op| op.walk(ir));
        let inner_blocks = HashSet::<_>::from_iter(ops().filter_map(|op| op.block(ir)));
        let is_outside =
            |value: &Value| value.block(ir).is_some_and(|it| !inner_blocks.contains(&it));
        let mut seen = HashSet::new();
        let used = ops().flat_map(|op| op.operands(ir)).copied();
        used.filter(is_outside).filter(|&value| seen.insert(value)).collect()
    }

    /// Adds the steps of an op that calls a function, which may be external, for its results.
    ///
    /// # Errors
    /// If the function is external and unknown.
    pub fn call(&mut self, op: Op, callee: Function, args: &[Value]) -> Result {
        let ir = self.ir;
        if callee.entry(ir).is_some() {
            let routine = self.routine(op, callee)?;
            self.call_chosen(op, args, move |_| Ok(routine));
            return Ok(());
        }
        let external = self.link(op, callee)?;
        let args = self.storages(args.iter().copied());
        self.step(move |machine| {
            let args = Vec::from_iter(args.iter().map(|&arg| machine.get(arg)));
            machine.passed = external(machine, &args)?;
            Ok(())
        });
        self.take_results(op);
        Ok(())
    }

    fn link(&self, call: Op, callee: Function) -> Result<External> {
        let ir = self.ir;
        let (name, signature) = (callee.sym_name(ir).as_str(ir), callee.signature(ir));
        let mut cause = "which is external and not known";
        for link in &self.semantics.libraries {
            match link(ir, name, signature) {
                Ok(external) => return Ok(external),
                Err(Unlinked::Signature) => cause = "which is known, but with another signature",
                Err(Unlinked::Name) => {}
            }
        }
        let error = call.error(ir, format_args!("calls @{name}, {cause}"));
        Err(error.note_at(ir, callee.loc(ir), "it is declared here"))
    }

    /// As [`Assembler::call`], for a function that is a value: the [bits](Routine::bits) of one.
    pub fn call_indirect(&mut self, op: Op, callee: Value, args: &[Value]) {
        let callee = self.scalar(callee);
        self.call_chosen(op, args, move |machine| {
            Ok(Routine(machine.defined(callee, Sink::Branch)? as u32))
        });
    }

    fn call_chosen(
        &mut self,
        op: Op,
        args: &[Value],
        choose: impl Fn(&Machine) -> Outcome<Routine> + Send + Sync + 'static,
    ) {
        let consumed = args.iter().filter(|&&arg| self.consumes(arg));
        let consumed = Vec::from_iter(consumed.map(|&arg| self.view(arg)));
        let args = self.storages(args.iter().copied());
        self.branch(move |machine| {
            machine.pass(&args);
            machine.release(&consumed);
            Ok(Next(Transfer::Call(choose(machine)?)))
        });
        self.take_results(op);
    }

    fn take_results(&mut self, op: Op) {
        let results = self.storages(op.results(self.ir));
        self.step(move |machine| {
            for (&result, datum) in results.iter().zip(machine.passed.drain(..)) {
                machine.thread.frame.set(result, &datum);
            }
            Ok(())
        });
    }

    /// Adds a step that ends the routine, with its results.
    pub fn return_values(&mut self, values: &[Value]) {
        let values = self.storages(values.iter().copied());
        self.branch(move |machine| {
            machine.pass(&values);
            Ok(Next(Transfer::Return))
        });
    }
}

impl Machine<'_> {
    fn pass(&mut self, values: &[Storage]) {
        self.passed.clear();
        self.passed.extend(values.iter().map(|&value| self.thread.frame.get(value)));
    }
}
