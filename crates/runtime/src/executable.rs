//! A program whose functions can be loaded.

use std::fmt;
use std::sync::{Arc, Mutex, Weak};

use gyre_compiler::offload::{Limits, has_bulk_work};
use gyre_compiler::{Compiler, Source};
use gyre_interpreter::{Semantics, Settings};
use gyre_ir_core::{Function as Definition, Unit};
use gyre_runner::Device;

use crate::installation::Installation;
use crate::kernels::{Kernels, depends_on_size, outline_launches};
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

    /// Prepares a function whose launches and parallel loops run on a device.
    ///
    /// The kernels of launches with a constant block size are compiled now, on the current `rayon`
    /// pool. The others are compiled at their first launch. The functions that are loaded on one
    /// device share equal kernels, and the program's constants.
    ///
    /// # Errors
    /// If there is no such function, or it reaches something that has no meaning.
    pub fn load(&self, name: &str, device: &Device) -> Result<Function, Error> {
        let mut unit = Unit::copy_of(&self.unit.ir, self.unit.root);
        // The passes may take a private function for unneeded.
        let definition = find(&unit, name)?;
        unit.ir.set_attr_named(*definition, "sym_visibility", None);
        let info = device.info();
        let limits = Limits::of_device(info.max_workgroup_invocations, info.max_workgroup_bytes);
        self.compiler.offload(&mut unit, &limits)?;
        self.load_from(unit, name, device)
    }

    /// As [`Executable::load`], from a copy of the program that may have been rewritten.
    pub(crate) fn load_from(
        &self,
        mut unit: Unit,
        name: &str,
        device: &Device,
    ) -> Result<Function, Error> {
        outline_launches(&mut unit.ir, unit.root)?;
        let definition = find(&unit, name)?;
        let function = Function::new(&self.semantics, &unit.ir, definition, Settings::default())?;
        let installation = self.installation(device);
        let kernels = Kernels::new(&installation.library, &unit.ir, definition);
        Ok(function.on_device(installation, kernels))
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
        Function::new(&self.semantics, &self.unit.ir, self.find(name)?, settings)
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
