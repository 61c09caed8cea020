//! From a program to its modules, and from their errors to one report.

use std::sync::Arc;

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::{
    Context, Diagnostic, Diagnostics, Ir, Op, Program, Registry, Result, Source, Unit,
};
use gyre_spirv_dialect::ops;
use rayon::prelude::*;

use crate::pipeline::Pipeline;
use crate::{Binary, CompileOptions, Error, ErrorKind, host};

/// Once a unit has held this many ops, each of its modules gets an IR and a thread of its own.
const LARGE_UNIT: usize = 16_000;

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
    /// any number of threads.
    pub fn compile(&self, source: &Source) -> Result<Vec<Binary>, Error> {
        let options = ParseOptions { keep_going: true, ..ParseOptions::default() };
        let program = Program::parse(&self.context(), source, options);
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
        host::resolve_launches(&mut program, self.pipeline.options.aliasing)?;
        Diagnostics::collect(program.map_units(|unit| self.unit(unit, text)).into_iter().flatten())
    }

    fn unit(&self, Unit { mut ir, root }: Unit, text: Option<&Source>) -> Vec<Result<Binary>> {
        let modules = modules(&ir, root);
        let mut binaries = Vec::new();
        let is_small =
            |ir: &Ir| modules.len() == 1 || ir.live_ops() + ir.erased_ops() <= LARGE_UNIT;
        if is_small(&ir) {
            // The lowered ops are added to those of the source.
            ir.reserve(ir.live_ops() * 3 / 2);
        }
        while let Some(&module) = modules.get(binaries.len()).filter(|_| is_small(&ir)) {
            let target = self.pipeline.target(&ir, module);
            binaries.push(self.pipeline.run(&mut ir, module, target, text));
        }
        let compile_copy = |&module| {
            let mut copy = Unit::copy_of(&ir, module);
            self.pipeline.run(&mut copy.ir, copy.root, self.pipeline.target(&ir, module), text)
        };
        // Even an empty parallel loop would start the threads.
        if let rest @ [_, ..] = &modules[binaries.len()..] {
            binaries.par_extend(rest.par_iter().map(compile_copy));
        }
        binaries
    }
}

/// The outermost modules that become binaries. All else, such as the host's code, is left out.
fn modules(ir: &Ir, root: Op) -> Vec<Op> {
    let is_module = |op: &Op| op.is::<gyre_gpu::Module>(ir) || op.is::<ops::Module>(ir);
    host::host_ops(ir, root).filter(is_module).collect()
}
