//! Running one function of a program.

use std::fmt::{self, Display};

use gyre_ir_core::types::TypeKind;
use gyre_ir_core::{Context, Function, Ir, Loc, Result, Type};

use crate::accelerator::Accelerator;
use crate::assembler::Assembler;
use crate::code::{Code, Routine};
use crate::console::Console;
use crate::grid::Grid;
use crate::machine::Machine;
use crate::memory::Element;
use crate::mistake::{Mistake, MistakeKind, Outcome};
use crate::poison::Sink;
use crate::register::{Datum, Storage};
use crate::semantics::Semantics;
use crate::settings::Settings;

/// A function that is ready to run, with all that it calls and launches.
///
/// It no longer needs the IR, and threads can share it. Each run starts with fresh globals.
pub struct Interpreter {
    code: Code,
    entry: Routine,
    inputs: Vec<Type>,
    /// What a message calls each argument.
    names: Vec<String>,
    loc: Loc,
}

impl fmt::Debug for Interpreter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Interpreter").field("settings", &self.code.settings).finish_non_exhaustive()
    }
}

impl Interpreter {
    /// Prepares a function of a verified program.
    ///
    /// # Errors
    /// If it reaches an op, a type or an external function that has no meaning.
    pub fn new(
        semantics: &Semantics,
        ir: &Ir,
        function: Function,
        settings: Settings,
    ) -> Result<Self> {
        let (code, entry) = Assembler::assemble(semantics, ir, function, settings)?;
        let inputs = function.signature(ir).inputs.clone();
        let args = function.entry(ir).map_or(&[][..], |block| block.args(ir));
        let name = |index: usize| match args[index].loc(ir).argument_name(ir) {
            Some(name) => format!("%{}", name.as_str(ir)),
            None => format!("argument {index}"),
        };
        let names = (0..inputs.len()).map(name).collect();
        Ok(Self { code, entry, inputs, names, loc: function.loc(ir) })
    }

    /// Runs the function on the host, and returns its results. It changes memrefs in place.
    ///
    /// # Errors
    /// At the first mistake, or if the arguments don't fit the function.
    pub fn call(&self, args: &[Datum], console: &mut dyn Console) -> Outcome<Vec<Datum>> {
        self.finish(self.start(args, console)?, args)
    }

    /// As [`Interpreter::call`], and offers each launch to an accelerator. Arguments and results
    /// may [reside](crate::Residence) on that. The checks don't see what it does.
    ///
    /// # Errors
    /// Also if the accelerator fails.
    pub fn call_with(
        &self,
        accelerator: &mut dyn Accelerator,
        args: &[Datum],
        console: &mut dyn Console,
    ) -> Outcome<Vec<Datum>> {
        let mut machine = self.start(args, console)?;
        machine.accelerator = Some(accelerator);
        self.finish(machine, args)
    }

    fn finish(&self, mut machine: Machine, args: &[Datum]) -> Outcome<Vec<Datum>> {
        machine.run_to_end().map_err(|mistake| machine.with_calls(mistake))?;
        let results = std::mem::take(&mut machine.passed);
        for (index, result) in results.iter().enumerate() {
            for &lane in result.lanes() {
                machine.require_defined(lane, Sink::Result)?;
            }
            if let Some(view) = result.as_view() {
                machine.require_alive(view)?;
                machine.require_all_defined(view, format_args!("result {index}"))?;
            }
        }
        check_outputs(&machine, args, &self.names)?;
        Ok(results)
    }

    /// Runs the function as a kernel, in each thread of a grid.
    ///
    /// # Errors
    /// As [`Interpreter::call`].
    pub fn launch(&self, grid: Grid, args: &[Datum], console: &mut dyn Console) -> Outcome {
        let mut machine = self.start(args, console)?;
        machine.run_grid(self.entry, grid, args)?;
        check_outputs(&machine, args, &self.names)
    }

    fn start<'a>(&'a self, args: &[Datum], console: &'a mut dyn Console) -> Outcome<Machine<'a>> {
        let cx = &*self.code.cx;
        if args.len() != self.inputs.len() {
            let (wanted, given) = (self.inputs.len(), args.len());
            return Err(self.misfit(format_args!("takes {wanted} arguments, not {given}")));
        }
        let parameters = &self.code.routine(self.entry).parameters;
        for (index, arg) in args.iter().enumerate() {
            let ty = self.inputs[index];
            if !fits(cx, arg, ty, parameters[index]) {
                let ty = ty.display(cx);
                return Err(self.misfit(format_args!("needs {ty} as argument {index}")));
            }
        }
        let mut machine = Machine::new(&self.code, console);
        args.iter().filter_map(Datum::as_view).for_each(|view| machine.adopt(view));
        machine.thread.frame.begin(&self.code, self.entry, args);
        Ok(machine)
    }

    fn misfit(&self, message: impl Display) -> Mistake {
        let message = format_args!("the function {message}");
        Mistake::new(&self.code.cx, MistakeKind::Arguments, self.loc, None, message)
    }
}

fn fits(cx: &Context, arg: &Datum, ty: Type, storage: Storage) -> bool {
    match (arg, storage) {
        // The lane of a function is the number of a routine, which a caller can't know.
        _ if matches!(ty.kind(cx), TypeKind::Function(_)) => false,
        (Datum::Lanes(lanes), Storage::Lanes(registers)) => lanes.len() == registers.len(),
        (Datum::View(view), Storage::View(_)) => {
            let element = ty.element(cx).and_then(|element| Element::of(cx, element));
            element.is_some_and(|element| element.is_like(view.element()))
                && view.layout().disagreement(cx, ty).is_none()
        }
        _ => false,
    }
}

/// What a function leaves in its arguments is a result too.
fn check_outputs(machine: &Machine, args: &[Datum], names: &[String]) -> Outcome {
    for (arg, name) in args.iter().zip(names) {
        if let Some(view) = arg.as_view() {
            machine.require_all_defined(view, name)?;
        }
    }
    Ok(())
}
