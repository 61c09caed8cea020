//! Calling a function of the host.

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use gyre_compiler::offload::Explanation;
use gyre_interpreter::{Console, Datum, Element, Format, Interpreter, Mistake, MistakeKind};
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{Context, Function as Definition, Ir, Loc, Type};

use crate::device::{Offload, Workspace, Workspaces};
use crate::installation::Installation;
use crate::kernels::Kernels;
use crate::loan::{AtRisk, Loan};
use crate::profile::profiled_launches;
use crate::specialize::Specializations;
use crate::tensors::{separate_arguments, separate_results};
use crate::value::{are_compatible, element_type};
use crate::{Error, Executable, Profile, Value};

/// A function of an [`Executable`](crate::Executable) that is ready to be called.
///
/// Threads can call it at once. It keeps its kernels and its constants on the device, and the
/// memory and the recorded commands of recent calls.
pub struct Function {
    bodies: Bodies,
    cx: Arc<Context>,
    signature: FunctionType,
    loc: Loc,
    installation: Option<Arc<Installation>>,
}

/// The host's code of a function, and the kernels that it launches on a device.
pub(crate) struct Body {
    pub interpreter: Interpreter,
    pub kernels: Kernels,
    pub explanations: Vec<Explanation>,
}

pub(crate) enum Bodies {
    One(Arc<Body>),
    /// Those that have been compiled so far, from the function of a name in a program.
    PerShape(Executable, String, Specializations),
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let device = self.installation.as_ref().map(|it| it.device());
        f.debug_struct("Function").field("device", &device).finish_non_exhaustive()
    }
}

impl Function {
    pub(crate) fn new(
        ir: &Ir,
        definition: Definition,
        bodies: Bodies,
        installation: Option<Arc<Installation>>,
    ) -> Result<Self, Error> {
        let signature = definition.signature(ir).clone();
        let has_value = |ty: &&Type| element_of(ir, **ty).is_some();
        if let Some(ty) = signature.results.iter().find(|ty| !has_value(ty)) {
            let message = format_args!("gives {}, which is no number or array", ty.display(ir));
            return Err(definition.error(ir, message).into());
        }
        let (cx, loc) = (Arc::clone(ir.context()), definition.loc(ir));
        Ok(Self { bodies, cx, signature, loc, installation })
    }

    pub(crate) fn workspaces(&self) -> Option<&Arc<Workspaces>> {
        Some(&self.installation.as_ref()?.workspaces)
    }

    fn body_for(&self, args: &[Value]) -> Result<Arc<Body>, Error> {
        match &self.bodies {
            Bodies::One(body) => Ok(Arc::clone(body)),
            Bodies::PerShape(executable, name, known) => {
                let installation = self.installation.as_ref().expect("it is on a device");
                let shape =
                    |arg: &Value| arg.as_array().map_or(Vec::new(), |it| it.shape().to_vec());
                let shapes = args.iter().map(shape).collect();
                known.get_or_make(shapes, |shapes| executable.body(name, installation, shapes))
            }
        }
    }

    /// Runs the function, and returns when the device is done. It changes memrefs in place. What
    /// it prints goes to the console, which may be a `Vec<u8>`.
    ///
    /// # Errors
    /// If the arguments don't fit, a kernel can't be compiled, the program makes a mistake, or the
    /// device fails. The memrefs then hold what has been written so far, or are
    /// [lost](Error::Lost).
    pub fn call(&self, args: &[Value], console: &mut dyn Console) -> Result<Vec<Value>, Error> {
        self.run(args, console, None)
    }

    /// As [`Function::call`], and times each launch. They then don't overlap.
    ///
    /// # Errors
    /// As [`Function::call`].
    pub fn profile(
        &self,
        args: &[Value],
        console: &mut dyn Console,
    ) -> Result<(Vec<Value>, Profile), Error> {
        let (start, mut profile) = (Instant::now(), Profile::default());
        let results = self.run(args, console, Some((start, &mut profile)))?;
        profile.duration = start.elapsed();
        Ok((results, profile))
    }

    /// The kernels that are made of the function's tensor ops, for the shapes of some arguments.
    /// There are none unless the compiler has the option
    /// [`explain`](gyre_compiler::CompileOptions::explain).
    ///
    /// # Errors
    /// If the function can't be compiled for those shapes.
    pub fn explain(&self, args: &[Value]) -> Result<Vec<Explanation>, Error> {
        Ok(self.body_for(args)?.explanations.clone())
    }

    /// Sends the arrays among some arguments to the device now, and compiles the function for
    /// their shapes, so that a call needn't.
    ///
    /// # Errors
    /// If a number has the wrong type, or the device fails.
    pub fn upload(&self, args: &[Value]) -> Result<(), Error> {
        let Some(workspaces) = self.workspaces() else { return Ok(()) };
        self.body_for(args)?;
        let loan = Loan::new(args, Some(workspaces))?;
        let args = self.datums(args, &loan)?;
        workspaces.with(|workspace| {
            let mut at_risk = AtRisk(&args);
            let mut views = args.iter().filter_map(Datum::as_view);
            let sent = views.try_for_each(|view| workspace.replicate(view).map(drop));
            let submitted = workspace.stream.submit();
            at_risk.settle(&workspace.stream);
            Ok(sent.and(submitted)?)
        })?
    }

    fn run(
        &self,
        args: &[Value],
        console: &mut dyn Console,
        profile: Option<(Instant, &mut Profile)>,
    ) -> Result<Vec<Value>, Error> {
        let args = separate_arguments(&self.cx, args, &self.signature.inputs)?;
        let mut results = self.run_with_loan(&args, console, profile)?;
        separate_results(&self.cx, &mut results, &self.signature.results)?;
        Ok(results)
    }

    fn run_with_loan(
        &self,
        args: &[Value],
        console: &mut dyn Console,
        profile: Option<(Instant, &mut Profile)>,
    ) -> Result<Vec<Value>, Error> {
        let body = self.body_for(args)?;
        let loan = Loan::new(args, self.workspaces())?;
        let args = self.datums(args, &loan)?;
        let results = match &self.installation {
            Some(installation) => installation.workspaces.with(|workspace| {
                self.run_on(installation, &body, workspace, &args, console, profile)
            })??,
            None => body.interpreter.call(&args, console)?,
        };
        let views = Vec::from_iter(results.iter().filter_map(Datum::as_view));
        let mut arrays = loan.arrays(&views).into_iter();
        let value = |(datum, &ty): (&Datum, &Type)| match Format::of(&self.cx, ty) {
            Some(format) if datum.as_view().is_none() => {
                Value::Numbers { format, bits: datum.bits() }
            }
            _ => arrays.next().expect("any other result is a view").into(),
        };
        Ok(results.iter().zip(&self.signature.results).map(value).collect())
    }

    fn run_on(
        &self,
        installation: &Installation,
        Body { interpreter, kernels, .. }: &Body,
        workspace: &mut Workspace,
        args: &[Datum],
        console: &mut dyn Console,
        profile: Option<(Instant, &mut Profile)>,
    ) -> Result<Vec<Datum>, Error> {
        if profile.is_some() {
            workspace.stream.start_timing()?;
        }
        let mut at_risk = AtRisk(args);
        let mut offload = Offload::new(&self.cx, &installation.library, kernels, workspace);
        offload.launches = profile.as_ref().map(|_| Vec::new());
        let results = interpreter.call_with(&mut offload, args, console);
        let results = results.map_err(|mistake| offload.explain(mistake));
        let launches = offload.launches.unwrap_or_default();
        // Also after an error, the arrays must hold what they are said to.
        let times = workspace.stream.stop_timing();
        at_risk.settle(&workspace.stream);
        workspace.pool.end_call();
        let (results, times) = (results?, times?);
        if let Some((start, profile)) = profile {
            profile.launches = profiled_launches(&self.cx, kernels, start, &launches, &times);
            profile.on_host.clone_from(&kernels.on_host);
        }
        Ok(results)
    }

    fn datums(&self, args: &[Value], loan: &Loan) -> Result<Vec<Datum>, Mistake> {
        args.iter().enumerate().map(|(index, arg)| self.datum(index, arg, loan)).collect()
    }

    /// The interpreter checks all but the types of numbers.
    fn datum(&self, index: usize, arg: &Value, loan: &Loan) -> Result<Datum, Mistake> {
        let ty = self.signature.inputs.get(index).copied();
        let wanted = ty.and_then(|ty| element_of(&self.cx, ty));
        match arg {
            Value::Array(array) => {
                let given = array.element();
                let is_alike = |wanted: &Element| {
                    are_compatible(given.format(), wanted.format())
                        && (given.bits(), given.lanes()) == (wanted.bits(), wanted.lanes())
                };
                let element = wanted.filter(is_alike).unwrap_or(given);
                Ok(array.view_of(loan.buffer_of(array), element).into())
            }
            Value::Numbers { format, bits } => match ty.zip(wanted) {
                Some((ty, wanted)) if !are_compatible(*format, wanted.format()) => {
                    let ty = ty.display(&self.cx);
                    let message = format_args!("the function needs {ty} as argument {index}");
                    Err(Mistake::new(&self.cx, MistakeKind::Arguments, self.loc, None, message))
                }
                _ => Ok(Datum::from_bits(bits.iter().copied())),
            },
        }
    }
}

fn element_of(cx: &Context, ty: Type) -> Option<Element> {
    Element::of(cx, element_type(cx, ty))
}
