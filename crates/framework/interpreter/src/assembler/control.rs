//! Labels, regions and loops.

use gyre_ir_core::{Op, Region, Result, Value};
use hashbrown::HashMap;

use super::Assembler;
use crate::code::{Label, Next, Role};
use crate::machine::Machine;
use crate::mistake::{MistakeKind, Outcome};
use crate::number::Format;
use crate::poison::Sink;
use crate::register::{Lane, Register, ViewRegister};
use crate::semantics::Meaning;

/// A loop from `lower`, in steps, while below `upper`. It ends where the next step would wrap.
#[derive(Clone, Copy, Debug)]
pub struct CountedLoop {
    /// The induction variable.
    pub counter: Register,
    /// Its first value.
    pub lower: Register,
    /// The value that it stays below.
    pub upper: Register,
    /// What is added to it, which must be positive.
    pub step: Register,
    /// The type of all four.
    pub format: Format,
    /// Whether they are compared as unsigned numbers.
    pub is_unsigned: bool,
}

impl CountedLoop {
    #[inline]
    fn number(&self, format: Format, bits: u64) -> i128 {
        let int = format.scalar(bits).int();
        if self.is_unsigned { int.unsigned().into() } else { int.signed().into() }
    }

    #[inline]
    fn format_now(&self, machine: &Machine) -> Format {
        if machine.has_narrow_index() { self.format.on_device() } else { self.format }
    }

    fn bound(&self, machine: &Machine, register: Register) -> Outcome<i128> {
        let bits = machine.defined(register, Sink::Branch)?;
        let bound = self.number(self.format_now(machine), bits);
        if machine.launched.is_some() && bound != self.number(self.format.on_device(), bits) {
            return Err(machine.wide_index_reaches(machine[register], Sink::Branch));
        }
        Ok(bound)
    }

    /// Sets the counter, and says whether there is a first trip.
    fn start(&self, machine: &mut Machine) -> Outcome<bool> {
        if self.bound(machine, self.lower)? >= self.bound(machine, self.upper)? {
            return Ok(false);
        }
        let step = self.bound(machine, self.step)?;
        if step <= 0 {
            let message = format_args!("has the step {step}, which is not positive");
            return Err(machine.mistake(MistakeKind::UndefinedBehavior, message));
        }
        machine[self.counter] = machine[self.lower];
        Ok(true)
    }

    /// Advances the counter, and says whether there is a further trip.
    #[inline]
    fn advance(&self, machine: &mut Machine) -> bool {
        let format = self.format_now(machine);
        let [counter, step, upper] =
            [self.counter, self.step, self.upper].map(|it| self.number(format, machine[it].bits));
        let next = counter + step;
        machine[self.counter] = self.format.scalar(next as u64).int().into();
        next < upper
    }
}

impl Assembler<'_> {
    /// A label that is yet to be [placed](Assembler::place).
    pub fn label(&mut self) -> Label {
        self.code.labels.push(usize::MAX);
        Label(self.code.labels.len() as u32 - 1)
    }

    /// Puts a label before the next step.
    pub fn place(&mut self, label: Label) {
        self.code.labels[label.0 as usize] = self.code.steps.len();
    }

    /// Adds a step that goes to a label.
    pub fn jump(&mut self, label: Label) {
        self.branch(move |_| Ok(Next::jump(label)));
    }

    /// Adds a step that goes on at the arm whose number is in a register, or else after itself. It
    /// returns the label of each arm. Of equal numbers, the first counts.
    pub fn switch(&mut self, selector: Value, numbers: impl Iterator<Item = u64>) -> Vec<Label> {
        let (register, is_index) = (self.scalar(selector), self.format(selector) == Format::Index);
        self.site_mut().role = Role::Branch;
        let arms = Vec::from_iter(numbers.map(|number| (number, self.label())));
        let table = HashMap::<u64, Label>::from_iter(arms.iter().rev().copied());
        self.branch(move |machine| {
            if is_index {
                machine.whole_index(register, Sink::Branch)?;
            }
            let arm = table.get(&machine.defined(register, Sink::Branch)?);
            Ok(arm.map_or(Next::CONTINUE, |&label| Next::jump(label)))
        });
        arms.into_iter().map(|(_, label)| label).collect()
    }

    /// Adds a step that goes to a label if an `i1` is false.
    pub fn jump_unless(&mut self, condition: Register, label: Label) {
        self.branch(move |machine| match machine.defined(condition, Sink::Branch)? {
            0 => Ok(Next::jump(label)),
            _ => Ok(Next::CONTINUE),
        });
    }

    /// Adds the steps of a region. A thread leaves it by the last of them.
    ///
    /// `exit` adds those of each terminator that is [included](crate::Semantics::include) in the
    /// meaning of the current op.
    ///
    /// # Errors
    /// Those of `exit`, and if something in the region has no meaning.
    pub fn region(
        &mut self,
        region: Region,
        mut exit: impl FnMut(&mut Self, Op) -> Result,
    ) -> Result {
        let (ir, end) = (self.ir, self.label());
        let blocks = self.lay_out(region)?;
        for (index, &(block, cycle)) in blocks.iter().enumerate() {
            self.begin_block(block, cycle);
            for op in block.ops(ir) {
                match self.semantics.ops.get(&op.kind(ir)) {
                    Some(Meaning::Included) if op.next(ir).is_none() => {
                        self.at(op, |asm| exit(asm, op))?;
                        if index + 1 < blocks.len() {
                            self.jump(end);
                        }
                    }
                    _ => {
                        self.op(op)?;
                        self.release_tensors(op);
                    }
                }
            }
        }
        self.place(end);
        Ok(())
    }

    /// As [`Assembler::region`], with terminators that pass their operands to some values.
    ///
    /// # Errors
    /// If something in the region has no meaning.
    pub fn region_yielding(&mut self, region: Region, receivers: &[Value]) -> Result {
        self.region(region, |asm, terminator| {
            asm.copy(terminator.operands(asm.ir), receivers.iter().copied());
            Ok(())
        })
    }

    /// Adds the steps of two regions, of which an `i1` chooses one to give the current op's
    /// results.
    ///
    /// # Errors
    /// If something in a region has no meaning.
    pub fn either(&mut self, condition: Register, arms: [Region; 2], results: &[Value]) -> Result {
        let (otherwise, end) = (self.label(), self.label());
        self.site_mut().role = Role::Branch;
        self.jump_unless(condition, otherwise);
        self.region_yielding(arms[0], results)?;
        if !arms[1].is_empty(self.ir) {
            self.jump(end);
        }
        self.place(otherwise);
        self.region_yielding(arms[1], results)?;
        self.place(end);
        Ok(())
    }

    /// Adds a loop that has no end of its own. `body` gets the label after it.
    ///
    /// # Errors
    /// Those of `body`.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Self, Label) -> Result) -> Result {
        self.any_loop(|_| Ok(true), body, |_| true)
    }

    /// Adds a counted loop whose body is a region. It carries values from `inits` through the
    /// arguments after the counter, and through the terminator, to the current op's results.
    ///
    /// # Errors
    /// If something in the region has no meaning.
    pub fn carrying_loop(
        &mut self,
        bounds: CountedLoop,
        body: Region,
        inits: &[Value],
        results: impl IntoIterator<Item = Value>,
    ) -> Result {
        let carried = body.entry(self.ir).map_or(&[][..], |entry| &entry.args(self.ir)[1..]);
        self.copy(inits, carried.iter().copied());
        self.counted_loop(bounds, |asm| asm.region_yielding(body, carried))?;
        self.copy(carried, results);
        Ok(())
    }

    /// Adds a counted loop.
    ///
    /// # Errors
    /// Those of `body`.
    pub fn counted_loop(
        &mut self,
        bounds: CountedLoop,
        body: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let start = move |machine: &mut Machine| bounds.start(machine);
        self.any_loop(start, |asm, _| body(asm), move |machine| bounds.advance(machine))
    }

    /// Every loop counts its trips, which tells whether two threads are in the same one.
    fn any_loop(
        &mut self,
        start: impl Fn(&mut Machine) -> Outcome<bool> + Send + Sync + 'static,
        body: impl FnOnce(&mut Self, Label) -> Result,
        advance: impl Fn(&mut Machine) -> bool + Send + Sync + 'static,
    ) -> Result {
        let (head, end, trips) = (self.label(), self.label(), self.temporary());
        self.site_mut().trips.push(trips);
        self.branch(move |machine| {
            machine[trips] = Lane::new(0);
            Ok(if start(machine)? { Next::CONTINUE } else { Next::jump(end) })
        });
        self.place(head);
        body(self, end)?;
        self.branch(move |machine| {
            machine[trips].bits += 1;
            Ok(if advance(machine) { Next::jump(head) } else { Next::CONTINUE })
        });
        self.place(end);
        Ok(())
    }

    /// A loop from 0 to the `index` in a register.
    pub fn loop_up_to(&mut self, counter: Register, upper: Register) -> CountedLoop {
        let (lower, step) = (self.constant_index(0), self.constant_index(1));
        CountedLoop { counter, lower, upper, step, format: Format::Index, is_unsigned: false }
    }

    /// Adds some loops, each inside the one before it.
    ///
    /// # Errors
    /// Those of `body`.
    #[gyre_ir_core::recursive]
    pub fn loop_nest(
        &mut self,
        loops: &[CountedLoop],
        body: &mut dyn FnMut(&mut Self) -> Result,
    ) -> Result {
        match loops.split_first() {
            Some((&outer, inner)) => self.counted_loop(outer, |asm| asm.loop_nest(inner, body)),
            None => body(self),
        }
    }

    /// Makes the life of a buffer end with the nearest [scope](Assembler::scope), or the routine.
    pub fn keep_local(&mut self, buffer: ViewRegister) {
        if self.is_checked() {
            self.allocator.locals.push(buffer);
        }
    }

    /// Adds the steps of `body`, and then ends the life of its [locals](Assembler::keep_local).
    ///
    /// # Errors
    /// Those of `body`.
    pub fn scope(&mut self, body: impl FnOnce(&mut Self) -> Result) -> Result {
        let outer = self.allocator.locals.len();
        body(self)?;
        let locals = self.allocator.locals.split_off(outer);
        self.step(move |machine| {
            machine.end_locals(&locals);
            Ok(())
        });
        Ok(())
    }
}
