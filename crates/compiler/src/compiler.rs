//! From a program to its modules, and from their errors to one report.

use std::collections::HashSet;
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::{
    Context, Diagnostic, Diagnostics, Ir, Op, OpKind, Program, Registry, Result, Source, Unit,
    builtin,
};
use gyre_passes::{Anchor, Observer, Pipeline, PipelineError};

use crate::extensions::Extensions;
use crate::reflection::HostCode;
use crate::stages::Stages;
use crate::{Binary, CompileOptions, Error, ErrorKind, binary, host, support};

/// A small module may grow a hundredfold when it is lowered, and its unit holds that memory until
/// all of its modules are done.
const MODULES_PER_UNIT: NonZeroUsize = NonZeroUsize::new(8).unwrap();

/// Compiles MLIR to SPIR-V.
///
/// It holds only tables of dialects and patterns. Threads can share it, and a compilation leaves
/// nothing behind in it.
pub struct Compiler {
    registry: Arc<Registry>,
    options: CompileOptions,
    extensions: Extensions,
    stages: Stages,
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Compiler").field("options", &self.options).finish_non_exhaustive()
    }
}

impl Compiler {
    pub(crate) fn from_parts(
        registry: Registry,
        options: CompileOptions,
        extensions: Extensions,
    ) -> Result<Self, PipelineError> {
        let stages = Stages::new(&registry, &options, &extensions)?;
        Ok(Self { registry: Arc::new(registry), options, extensions, stages })
    }

    /// One binary for each `gpu.module` and `spirv.module` in a source, in order.
    ///
    /// Modules are compiled in parallel, on the current `rayon` pool. The result is the same for
    /// any number of threads.
    ///
    /// # Errors
    /// If the source is no valid MLIR, has no such module, or has one that can't be compiled.
    pub fn compile(&self, source: &Source) -> Result<Vec<Binary>, Error> {
        self.compile_observed(source, &())
    }

    /// As [`Compiler::compile`], and tells an observer of each pass that runs.
    ///
    /// # Errors
    /// Also those of the observer.
    pub fn compile_observed(
        &self,
        source: &Source,
        observer: &dyn Observer,
    ) -> Result<Vec<Binary>, Error> {
        self.program(self.parse(source)?, Some(source), observer)
    }

    /// The passes that compile a source. They display as `gyre opt --pass-pipeline` takes them.
    ///
    /// # Errors
    /// If the source is no valid MLIR, or its launches can't be resolved.
    pub fn pipeline(&self, source: &Source) -> Result<Pipeline, Error> {
        let mut program = self.parse(source)?;
        program.verify().map_err(ErrorKind::Invalid.in_source(Some(source)))?;
        let is_offloaded = !host::has_kernels(&program);
        let host_code = self.prepare(&mut program, &());
        let host_code = host_code.map_err(ErrorKind::Unsupported.in_source(Some(source)))?;
        let Unit { ir, root } = program.join();
        let mut pipeline = Pipeline::new(Anchor::Kind(root.kind(ir)));
        pipeline.append(&self.stages.program);
        if is_offloaded {
            pipeline.append(&self.stages.offload);
        }
        if host_code.is_some() {
            pipeline.append(&self.stages.resolve_launches);
            pipeline.append(&self.stages.erase_launches);
        }
        pipeline.append(&self.stages.target);
        let mut paths = HashSet::new();
        for module in host::device_modules(ir, *root) {
            // The kinds of the module and of the ops around it, from the inside out.
            let below_root = module.ancestors(ir).take_while(|op| op != root);
            let path = Vec::from_iter(below_root.map(|op| op.kind(ir)));
            if paths.insert(Vec::from_iter(path.iter().map(|kind| kind.name()))) {
                let mut nested = self.stages.for_module(module.kind(ir));
                for &kind in path.iter().skip(1) {
                    let inner = std::mem::replace(&mut nested, Pipeline::new(Anchor::Kind(kind)));
                    nested.nest(inner);
                }
                pipeline.nest(nested);
            }
        }
        Ok(pipeline)
    }

    /// The ops that it can compile, in some form and for some target.
    ///
    /// An op of an extension counts if it has a pattern, or if a pass for [`Stage::Kernels`] runs
    /// [only if](gyre_passes::PassDef::only_if) there is such an op.
    ///
    /// [`Stage::Kernels`]: crate::Stage::Kernels
    pub fn supported_ops(&self) -> Vec<OpKind> {
        let passes = self.stages.kernel_passes();
        support::supported_ops(&self.context(), &self.extensions.patterns(), &passes)
    }

    /// As [`Compiler::compile`], for a source that must hold exactly one module.
    ///
    /// # Errors
    /// Also if it holds several.
    pub fn compile_one(&self, source: &Source) -> Result<Binary, Error> {
        <[Binary; 1]>::try_from(self.compile(source)?).map(|[only]| only).map_err(|all| {
            let error = Diagnostic::at(all[1].offset, "expected one module, but this is a second");
            ErrorKind::ModuleCount.in_source(Some(source))(error)
        })
    }

    /// Parses and verifies a source in a [context](Compiler::context) of this compiler. Constants
    /// that name a resource get its data.
    ///
    /// # Errors
    /// If the source is no valid MLIR.
    pub fn read(&self, source: &Source) -> Result<Program, Error> {
        let mut program = self.parse(source)?;
        program.verify().map_err(ErrorKind::Invalid.in_source(Some(source)))?;
        program.write_out_resources();
        Ok(program)
    }

    /// Reads a source, and runs only the passes over the host's code. The program then has kernels
    /// in `gpu.module`s, and host code that launches them.
    ///
    /// # Errors
    /// If the source is no valid MLIR, a launch can't be compiled, or the observer fails.
    pub fn outline(&self, source: &Source, observer: &dyn Observer) -> Result<Program, Error> {
        let mut program = self.read(source)?;
        let prepared = self.prepare_host(&mut program, observer);
        prepared.map_err(ErrorKind::Unsupported.in_source(Some(source)))?;
        program.for_each_unit(crate::absent::erase_skipped_ops);
        Ok(program)
    }

    /// Does the first steps of compiling a verified program. Each `gpu.launch` becomes a kernel,
    /// each kernel gets what its launches state, and the launches are erased.
    ///
    /// # Errors
    /// If a launch can't be compiled.
    pub fn isolate_kernels(&self, program: &mut Program) -> Result<(), Error> {
        self.prepare(program, &()).map(drop).map_err(ErrorKind::Unsupported.in_source(None))
    }

    /// The options that it was built with.
    pub fn options(&self) -> &CompileOptions {
        &self.options
    }

    /// A new context with every dialect, in which to build a program.
    pub fn context(&self) -> Arc<Context> {
        Context::new(Arc::clone(&self.registry))
    }

    /// As [`Compiler::compile`], for a program that was built in a [context](Compiler::context)
    /// of this compiler. It is verified first.
    ///
    /// # Errors
    /// Also if the program has another context.
    pub fn compile_program(&self, program: Program) -> Result<Vec<Binary>, Error> {
        if !std::ptr::eq(program.units()[0].ir.registry(), &*self.registry) {
            let error = Diagnostic::unplaced("the program wasn't built in this compiler's context");
            return Err(ErrorKind::Invalid.in_source(None)(error.note(
                "Compiler::builder adds dialects, and Compiler::context makes a context with them",
            )));
        }
        self.program(program, None, &())
    }

    fn parse(&self, source: &Source) -> Result<Program, Error> {
        // What no kernel needs can't stop it from being compiled.
        let options = ParseOptions {
            allow_unregistered: true,
            skip_foreign_ops: true,
            keep_going: true,
            ..ParseOptions::default()
        };
        let program = Program::parse(&self.context(), source, options);
        let program = program.map_err(ErrorKind::Syntax.in_source(Some(source)))?;
        let refusal = crate::absent::refuse_front_ends(&program);
        refusal.map_err(ErrorKind::Unsupported.in_source(Some(source)))?;
        Ok(program)
    }

    fn program(
        &self,
        mut program: Program,
        input: Option<&Source>,
        observer: &dyn Observer,
    ) -> Result<Vec<Binary>, Error> {
        program.verify().map_err(ErrorKind::Invalid.in_source(input))?;
        let is_offloaded = !host::has_kernels(&program);
        let host_code = self.prepare(&mut program, observer);
        let host_code = host_code.map_err(ErrorKind::Unsupported.in_source(input))?;
        let remarks = if is_offloaded { host::remarks(&program) } else { Vec::new() };
        let binaries = self.binaries(program, host_code, observer);
        let mut binaries = binaries.map_err(ErrorKind::Unsupported.in_source(input))?;
        let Some(first) = binaries.first_mut() else {
            let cause = "there is no gpu.module and no spirv.module to compile";
            let mut error = ErrorKind::ModuleCount.in_source(input)(Diagnostic::unplaced(cause));
            error.report.errors[0].notes = remarks;
            return Err(error);
        };
        first.remarks = remarks;
        Ok(binaries)
    }

    fn binaries(
        &self,
        mut program: Program,
        host_code: Option<HostCode>,
        observer: &dyn Observer,
    ) -> Result<Vec<Binary>, Diagnostics> {
        let Unit { ir, root } = &program.units()[0];
        let may_split = root.is::<builtin::Module>(ir) && observer.accepts_units();
        if !may_split {
            program.join();
        }
        let choose_targets =
            |unit: &mut Unit| self.stages.target.run_on(&mut unit.ir, unit.root, observer);
        Diagnostics::collect(program.for_each_unit(choose_targets))?;
        // A module that has its target needs nothing from around it.
        if may_split {
            program.split_among(MODULES_PER_UNIT, host::device_modules);
        }
        let results = program.map_units(|unit| self.unit(unit, observer));
        let mut binaries = Diagnostics::collect(results.into_iter().flatten())?;
        if let Some(host_code) = host_code {
            host_code.add_to(&mut binaries);
        }
        Ok(binaries)
    }

    /// Runs the passes over the whole program. Returns what its launches say, if it has any.
    fn prepare(
        &self,
        program: &mut Program,
        observer: &dyn Observer,
    ) -> Result<Option<HostCode>, Diagnostics> {
        if !self.prepare_host(program, observer)? {
            return Ok(None);
        }
        let Unit { ir, root } = program.join();
        let host_code = HostCode::of(ir, *root);
        self.stages.erase_launches.run(program, observer)?;
        Ok(Some(host_code))
    }

    /// Runs the passes that leave a program able to run. Returns whether it has launches.
    fn prepare_host(
        &self,
        program: &mut Program,
        observer: &dyn Observer,
    ) -> Result<bool, Diagnostics> {
        program.write_out_resources();
        self.stages.program.run(program, observer)?;
        if !host::has_kernels(program) {
            self.stages.offload.run(program, observer)?;
        }
        if !program.units().iter().any(|unit| host::has_launches(&unit.ir, unit.root)) {
            return Ok(false);
        }
        let Unit { ir, root } = program.join();
        self.stages.resolve_launches.run_on(ir, *root, observer)?;
        Ok(true)
    }

    fn unit(&self, Unit { mut ir, root }: Unit, observer: &dyn Observer) -> Vec<Result<Binary>> {
        // The lowered ops are added to those of the source.
        ir.reserve(ir.live_ops() * 3 / 2);
        let modules = host::device_modules(&ir, root);
        modules.into_iter().map(|module| self.module(&mut ir, module, observer)).collect()
    }

    fn module(&self, ir: &mut Ir, source: Op, observer: &dyn Observer) -> Result<Binary> {
        let (module, origin) = self.stages.run(ir, source, observer)?;
        let mlir = self.options.keep_mlir.then(|| binary::print(ir, module, &self.options));
        self.stages.strip.run_on(ir, *module, observer)?;
        Binary::write(ir, module, origin, mlir, &self.options)
    }
}
