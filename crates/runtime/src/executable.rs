//! A program whose functions can be loaded.

use std::fmt;
use std::sync::{Arc, Mutex, Weak};

use gyre_compiler::offload::{explain, has_bulk_work, has_tensor_work};
use gyre_compiler::{Compiler, Optimization, Source, Target};
use gyre_interpreter::{Interpreter, Semantics, Settings};
use gyre_ir_core::analysis::{SymbolTable, Visibility};
use gyre_ir_core::{Function as Definition, Ir, Op, Unit};
use gyre_outline_kernels::reached_symbols;
use gyre_runner::Device;
use hashbrown::HashSet;

use crate::function::{Bodies, Body};
use crate::installation::Installation;
use crate::kernels::{Kernels, depends_on_size, outline_launches};
use crate::machine::destination_of;
use crate::specialize::{Shapes, Specializations, can_specialize, specialize};
use crate::{Error, Function, host_functions, lock, semantics};

/// A verified program. Threads can share it, and a clone is another handle to it.
#[derive(Clone)]
pub struct Executable {
    compiler: Arc<Compiler>,
    semantics: Arc<Semantics>,
    unit: Arc<Unit>,
    /// One for each device on which a function is loaded.
    installations: Arc<Mutex<Vec<Weak<Installation>>>>,
}

impl fmt::Debug for Executable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Executable").field("compiler", &self.compiler).finish_non_exhaustive()
    }
}

impl Executable {
    /// Reads a source, for the default compiler and all source dialects.
    ///
    /// # Errors
    /// If it is no valid MLIR.
    pub fn read(source: &Source) -> Result<Self, Error> {
        let compiler = Compiler::new();
        let unit = compiler.read(source)?.into_unit();
        Ok(Self::new(compiler.into(), semantics(), unit))
    }

    /// A program that a compiler has [read](Compiler::read), with the meanings of its ops.
    pub fn new(compiler: Arc<Compiler>, semantics: Semantics, unit: Unit) -> Self {
        Self {
            compiler,
            semantics: semantics.into(),
            unit: unit.into(),
            installations: Arc::default(),
        }
    }

    /// The program as it was read.
    pub fn unit(&self) -> &Unit {
        &self.unit
    }

    /// The meanings of its ops.
    pub fn semantics(&self) -> &Semantics {
        &self.semantics
    }

    /// Whether it has an op whose results may change with the size of a subgroup.
    pub fn depends_on_subgroup_size(&self) -> bool {
        let Unit { ir, root } = self.unit();
        root.walk(ir).any(|op| depends_on_size(ir, op))
    }

    /// Whether its source has kernels, as modules or as the bodies of launches.
    pub fn has_kernels(&self) -> bool {
        let Unit { ir, root } = self.unit();
        root.walk(ir).any(|op| gyre_gpu::is_device_module(ir, op) || op.is::<gyre_gpu::Launch>(ir))
    }

    /// Whether it has launches, or bulk work that may become some.
    pub fn has_device_work(&self) -> bool {
        let Unit { ir, root } = self.unit();
        gyre_resolve_launches::has_launches(ir, *root) || has_bulk_work(ir, *root)
    }

    /// The host's function of a name, in [`Executable::unit`].
    ///
    /// # Errors
    /// If there is none.
    pub fn find(&self, name: &str) -> Result<Definition, Error> {
        find(&self.unit, name)
    }

    /// Prepares a function whose tensors, parallel loops and launches run on a device.
    ///
    /// The kernels of launches with a constant block size are compiled now, on the current `rayon`
    /// pool. The others are compiled at their first launch. The functions that are loaded on one
    /// device share equal kernels, and the program's constants.
    ///
    /// A program with tensors or `linalg` whose arguments have dynamic shapes is compiled later, at
    /// its first call with each combination of shapes.
    ///
    /// # Errors
    /// If there is no such function, it reaches something that has no meaning, or the compiler's
    /// target is OpenCL.
    pub fn load(&self, name: &str, device: &Device) -> Result<Function, Error> {
        if self.compiler.options().target == Some(Target::OpenCl) {
            return Err(Error::unplaced("the target is OpenCL, and gyre runs kernels on Vulkan"));
        }
        let (ir, definition) = (&self.unit.ir, self.find(name)?);
        let installation = self.installation(device);
        let is_optimized = self.compiler.options().optimization == Optimization::On;
        let bodies = if is_optimized && self.has_tensor_work() && can_specialize(ir, definition) {
            Bodies::PerShape(self.clone(), name.into(), Specializations::default())
        } else {
            Bodies::One(self.body(name, &installation, &Shapes::new())?.into())
        };
        Function::new(ir, definition, bodies, Some(installation))
    }

    fn has_tensor_work(&self) -> bool {
        has_tensor_work(&self.unit.ir, self.unit.root)
    }

    /// Compiles a function for a device, and for the shapes of its first arguments.
    pub(crate) fn body(
        &self,
        name: &str,
        installation: &Installation,
        shapes: &Shapes,
    ) -> Result<Body, Error> {
        let mut unit = Unit::copy_of(&self.unit.ir, self.unit.root);
        let definition = find(&unit, name)?;
        erase_other_functions(&mut unit.ir, definition);
        specialize(&mut unit.ir, definition, shapes);
        self.compiler.offload(&mut unit, &destination_of(installation.device().info()))?;
        outline_launches(&mut unit.ir, unit.root)?;
        let (ir, definition) = (&unit.ir, find(&unit, name)?);
        let explains = self.compiler.options().explain;
        Ok(Body {
            interpreter: Interpreter::new(&self.semantics, ir, definition, Settings::default())?,
            kernels: Kernels::new(&installation.library, ir, definition),
            explanations: if explains { explain(ir, unit.root) } else { Vec::new() },
        })
    }

    fn installation(&self, device: &Device) -> Arc<Installation> {
        let mut all = lock(&self.installations);
        all.retain(|installation| installation.strong_count() > 0);
        let known = all.iter().filter_map(Weak::upgrade).find(|it| it.device() == device);
        known.unwrap_or_else(|| {
            let new = Arc::new(Installation::new(device, Arc::clone(&self.compiler)));
            all.push(Arc::downgrade(&new));
            new
        })
    }

    /// Prepares a function whose launches are interpreted too.
    ///
    /// # Errors
    /// As [`Executable::load`].
    pub fn interpret(&self, name: &str, settings: Settings) -> Result<Function, Error> {
        let (ir, definition) = (&self.unit.ir, self.find(name)?);
        let interpreter = Interpreter::new(&self.semantics, ir, definition, settings)?;
        let body = Body { interpreter, kernels: Kernels::default(), explanations: Vec::new() };
        Function::new(ir, definition, Bodies::One(body.into()), None)
    }
}

/// Leaves the functions that one function reaches, and makes that one public.
fn erase_other_functions(ir: &mut Ir, function: Definition) {
    ir.set_attr_named(*function, Visibility::ATTR, None);
    let Some(table) = function.parent(ir) else { return };
    let reached = reached_symbols(ir, *function, &SymbolTable::new(ir, table));
    let needed = HashSet::<Op>::from_iter(reached.into_iter().chain([*function]));
    let members = table.regions(ir).iter().flat_map(|region| region.ops(ir));
    for other in
        Vec::from_iter(members.filter(|op| op.is::<Definition>(ir) && !needed.contains(op)))
    {
        ir.erase_op(other);
    }
}

fn find(Unit { ir, root }: &Unit, name: &str) -> Result<Definition, Error> {
    let all = host_functions(ir, *root);
    let name_of = |function: &Definition| function.sym_name(ir).as_str(ir);
    all.iter().copied().find(|function| name_of(function) == name).ok_or_else(|| {
        let available = all.iter().map(|function| name_of(function).to_owned()).collect();
        Error::NoSuchFunction { name: name.into(), available }
    })
}
