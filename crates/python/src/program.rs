//! `gyre.compile` and `gyre.Program`.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use gyre_compiler::{CompileOptions, Compiler, Optimization, Source};
use gyre_ir_core::Unit;
use gyre_runtime::launch::{Launcher, full_name};
use gyre_runtime::{Executable, default_function, host_functions, semantics};
use pyo3::prelude::*;

use crate::binary::Binary;
use crate::callee::Callee;
use crate::device::Device;
use crate::error::{Class, Error, Result};
use crate::function::Function;
use crate::kernel::{Kernel, counts};
use crate::source;
use crate::work::detached;

/// Reads and verifies MLIR. Its kernels are compiled when they are first asked for.
///
/// `source` is text, a `pathlib.Path`, the bytes of a file, or a module of any MLIR bindings,
/// which is read through `str()`. Errors call it `name`.
///
/// `floats` is 'exact', 'contract' for `--fp-contract`, or 'fast' for `--fast-math`. `aliasing` is
/// 'unless-proven', 'possible' for `--may-alias`, or 'never' for `--no-alias`. `optimize=False` is
/// `-O0`, and `debug_info` is `-g`. The other options are the flags of `gyre compile` that have
/// their names.
#[pyfunction]
#[pyo3(signature = (
    source, *, name=None, target=None, floats="exact", aliasing="unless-proven", scalars="buffers",
    spec_constants=None, workgroup_size=None, optimize=true, debug_info=false,
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn compile(
    source: &Bound<PyAny>,
    name: Option<String>,
    target: Option<&str>,
    floats: &str,
    aliasing: &str,
    scalars: &str,
    spec_constants: Option<Vec<usize>>,
    workgroup_size: Option<&Bound<PyAny>>,
    optimize: bool,
    debug_info: bool,
) -> Result<Program> {
    let options = CompileOptions {
        target: target.map(keyword).transpose()?,
        floats: keyword(floats)?,
        aliasing: keyword(aliasing)?,
        scalars: keyword(scalars)?,
        spec_constants: spec_constants.unwrap_or_default(),
        workgroup_size: workgroup_size.map(|it| counts("workgroup_size", it)).transpose()?,
        optimization: if optimize { Optimization::On } else { Optimization::Off },
        debug_info,
        ..CompileOptions::default()
    };
    let py = source.py();
    let source = source::read(source, name)?;
    detached(py, || {
        let compiler = Arc::new(Compiler::with_options(options));
        let unit = compiler.read(&source)?.into_unit();
        let executable = Executable::new(Arc::clone(&compiler), semantics(), unit);
        Ok(Program { source, compiler, executable, binaries: OnceLock::new() })
    })
}

fn keyword<T: FromStr<Err: Display>>(word: &str) -> Result<T> {
    word.parse().map_err(Error::argument)
}

/// Verified MLIR, from `gyre.compile`. Threads can share it.
#[pyclass(module = "gyre", frozen)]
pub struct Program {
    source: Source,
    compiler: Arc<Compiler>,
    executable: Executable,
    binaries: OnceLock<Vec<Binary>>,
}

#[pymethods]
impl Program {
    /// Prepares a function of the host: by default `main`, or else the only public one.
    ///
    /// `device` is a `gyre.Device`, its number, a part of its name, 'cpu' or 'interpreter'. The
    /// default is the fastest. With `check`, each call is interpreted, raises `gyre.Mistake` at the
    /// first mistake, and is then compared with the device.
    #[pyo3(signature = (name=None, *, device=None, check=false))]
    fn function(
        &self,
        py: Python,
        name: Option<&str>,
        device: Option<&Bound<PyAny>>,
        check: bool,
    ) -> Result<Function> {
        let name = match name {
            Some(name) => name.strip_prefix('@').unwrap_or(name),
            None => self.default_function()?,
        };
        let needs_device = detached(py, || Ok(self.executable.has_device_work()))?;
        let device = match device {
            None if !needs_device => None,
            wanted => Device::resolve(py, wanted)?,
        };
        let floats = self.compiler.options().floats;
        detached(py, || Ok(Callee::load(&self.executable, name, device, check, floats)?.into()))
    }

    /// Prepares one kernel: by default the only one. Its name may be 'MODULE::NAME'.
    ///
    /// `device` and `check` are as for `function`.
    #[pyo3(signature = (name=None, *, device=None, check=false))]
    fn kernel(
        &self,
        py: Python,
        name: Option<&str>,
        device: Option<&Bound<PyAny>>,
        check: bool,
    ) -> Result<Kernel> {
        let device = Device::resolve(py, device)?;
        let name = name.map(|name| name.strip_prefix('@').unwrap_or(name));
        detached(py, || {
            let Launcher { executable, function, entry, .. } =
                Launcher::new(Arc::clone(&self.compiler), &self.executable, name)?;
            let floats = self.compiler.options().floats;
            Ok(Kernel::new(Callee::load(&executable, &function, device, check, floats)?, entry))
        })
    }

    /// The names of the host's functions.
    #[getter]
    fn functions(&self) -> Vec<&str> {
        let Unit { ir, root } = self.executable.unit();
        host_functions(ir, *root).iter().map(|it| it.sym_name(ir).as_str(ir)).collect()
    }

    /// The names of the kernels that the source has, as 'MODULE::NAME'.
    #[getter]
    fn kernels(&self, py: Python) -> Result<Vec<String>> {
        detached(py, || {
            let kernels = Launcher::kernels(&self.compiler, &self.executable)?;
            Ok(kernels.iter().map(full_name).collect())
        })
    }

    /// The SPIR-V of each module, as `gyre compile` writes it.
    #[getter]
    fn binaries(&self, py: Python) -> Result<Vec<Binary>> {
        if let Some(binaries) = self.binaries.get() {
            return Ok(binaries.clone());
        }
        let compiled = detached(py, || Ok(self.compiler.compile(&self.source)?))?;
        let binaries = compiled.into_iter().map(Binary::from).collect();
        Ok(self.binaries.get_or_init(|| binaries).clone())
    }

    fn __repr__(&self, py: Python) -> String {
        let mut parts = Vec::new();
        let kernels = self.kernels(py).unwrap_or_default();
        let kernels = kernels.iter().map(String::as_str).collect();
        for (kind, names) in [("functions", self.functions()), ("kernels", kernels)] {
            if !names.is_empty() {
                parts.push(format!("; {kind}: {}", abridged(&names)));
            }
        }
        format!("<gyre.Program {}{}>", self.source.name(), parts.concat())
    }
}

impl Program {
    fn default_function(&self) -> Result<&str> {
        let Unit { ir, root } = self.executable.unit();
        if let Some(function) = default_function(ir, *root) {
            return Ok(function.sym_name(ir).as_str(ir));
        }
        Err(match &self.functions()[..] {
            [] => Error::new(Class::General, "the program has no function of the host")
                .note("program.kernel() prepares a kernel"),
            names => Error::argument("the function needs a name, since there is no @main")
                .note(format_args!("the program has {}", abridged(names))),
        })
    }
}

/// The first few of some names.
pub fn abridged(names: &[&str]) -> String {
    const MOST_SHOWN: usize = 8;
    match names.split_at_checked(MOST_SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
