//! From a program to its modules, and from their errors to one report.

use std::sync::Arc;

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::{
    Context, Diagnostic, Diagnostics, Ir, Op, Program, Registry, Result, Source, Unit,
};
use gyre_spirv_dialect::ops;
use rayon::prelude::*;

use crate::pipeline::Pipeline;
use crate::{Binary, CompileOptions, Error, ErrorKind, aliasing, launches};

/// In a unit of more ops than this, each of several modules is worth an IR and a thread of its own.
const LARGE_UNIT: usize = 8_000;

/// Compiles MLIR to SPIR-V.
///
/// It holds only tables of dialects and patterns. Threads can share it, and a compilation leaves
/// nothing behind in it.
pub struct Compiler {
    registry: Arc<Registry>,
    pipeline: Pipeline,
}

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

impl Compiler {
    /// A compiler for every dialect of gyre.
    pub fn new() -> Self {
        Self::with_options(CompileOptions::default())
    }

    /// As [`Compiler::new`], with other choices than the default ones.
    pub fn with_options(options: CompileOptions) -> Self {
        let registry = Arc::new(crate::registry());
        Self { pipeline: Pipeline::new(&registry, options), registry }
    }

    /// One binary for each `gpu.module` and `spirv.module` in a source, in order.
    ///
    /// Modules are compiled in parallel, on the current `rayon` pool. The result is the same for
    /// any number of threads. For input that nests hundreds of levels deep, those threads and the
    /// caller's need a [large stack](gyre_ir_core::STACK_SIZE).
    pub fn compile(&self, source: &Source) -> Result<Vec<Binary>, Error> {
        let program = Program::parse(&self.context(), source, ParseOptions::default());
        self.program(program.map_err(ErrorKind::Syntax.in_source(Some(source)))?, Some(source))
    }

    /// As [`Compiler::compile`], for a source that must hold exactly one module.
    pub fn compile_one(&self, source: &Source) -> Result<Binary, Error> {
        <[Binary; 1]>::try_from(self.compile(source)?).map(|[only]| only).map_err(|all| {
            let error = Diagnostic::at(all[1].offset, "expected one module, but this is a second");
            ErrorKind::ModuleCount.in_source(Some(source))(error)
        })
    }

    /// A new context with every dialect, in which to build a program.
    pub fn context(&self) -> Arc<Context> {
        Context::new(Arc::clone(&self.registry))
    }

    /// As [`Compiler::compile`], for a program that was built in a [context](Compiler::context)
    /// of this compiler. It is verified first.
    ///
    /// # Panics
    /// If the program has another context.
    pub fn compile_program(&self, program: Program) -> Result<Vec<Binary>, Error> {
        let is_own = std::ptr::eq(program.units()[0].ir.registry(), &*self.registry);
        assert!(is_own, "a program must be built in a context of its compiler");
        self.program(program, None)
    }

    fn program(&self, program: Program, text: Option<&Source>) -> Result<Vec<Binary>, Error> {
        program.verify().map_err(ErrorKind::Invalid.in_source(text))?;
        let binaries =
            self.modules(program, text).map_err(ErrorKind::Unsupported.in_source(text))?;
        if binaries.is_empty() {
            let error =
                Diagnostic::unplaced("there is no gpu.module and no spirv.module to compile");
            return Err(ErrorKind::ModuleCount.in_source(text)(error));
        }
        Ok(binaries)
    }

    fn modules(
        &self,
        mut program: Program,
        text: Option<&Source>,
    ) -> Result<Vec<Binary>, Diagnostics> {
        program.write_out_resources();
        launches::resolve(&mut program)?;
        aliasing::mark_shared_buffers(&mut program);
        Diagnostics::collect(program.map_units(|unit| self.unit(unit, text)).into_iter().flatten())
    }

    fn unit(&self, Unit { mut ir, root }: Unit, text: Option<&Source>) -> Vec<Result<Binary>> {
        let modules = modules(&ir, root);
        if modules.len() > 1 && ir.live_ops() > LARGE_UNIT {
            let compile_copy = |&module| {
                let mut copy = Unit::copy_of(&ir, module);
                let target = self.pipeline.target(&ir, module);
                self.pipeline.run(&mut copy.ir, copy.root, target, text)
            };
            return modules.par_iter().map(compile_copy).collect();
        }
        // The lowered ops are added to those of the source.
        ir.reserve(ir.live_ops() * 3 / 2);
        let compile = |module| {
            let target = self.pipeline.target(&ir, module);
            self.pipeline.run(&mut ir, module, target, text)
        };
        modules.into_iter().map(compile).collect()
    }
}

/// The outermost modules that become binaries. All else, such as the host's code, is left out.
fn modules(ir: &Ir, root: Op) -> Vec<Op> {
    let is_module = |op: &Op| op.is::<gyre_gpu::Module>(ir) || op.is::<ops::Module>(ir);
    launches::host_ops(ir, root).filter(is_module).collect()
}
