//! The passes that make launches of the host's bulk work.

mod explain;

use gyre_assign_buffers::ASSIGN_BUFFERS;
use gyre_fuse_tensors::FUSE_TENSORS;
use gyre_generalize::{FLATTEN_FUNCTIONS, GENERALIZE, tensor_functions};
use gyre_ir_core::report::{Message, Report};
use gyre_ir_core::{Diagnostic, Ir, Op, Unit};
use gyre_map_loops::{MAP_PARALLEL_LOOPS, has_parallel_loops, reason_on_host};
use gyre_passes::{Anchor, PassDef, Pipeline};
use gyre_schedule_kernels::SCHEDULE_KERNELS;
use gyre_spirv_dialect::TargetEnv;
use gyre_spirv_dialect::enums::Capability;

pub use gyre_elemental::Machine;
pub use gyre_map_loops::{FROM_HOST, Limits, ON_HOST};

pub use self::explain::{Explanation, explain};
use crate::{CompileOptions, Compiler, Error, ErrorKind, Optimization, target};

/// What is known of the device that launches are made for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Destination {
    /// For tensors and `linalg`.
    pub machine: Machine,
    /// For parallel loops.
    pub limits: Limits,
}

impl Destination {
    /// Leaves out what the device has, but kernels for a target may not use.
    fn within(mut self, target: &TargetEnv) -> Self {
        let machine = &mut self.machine;
        let has_matrices = |factors| {
            let needed = [Capability::CooperativeMatrixKHR, Capability::VulkanMemoryModel, factors];
            needed.into_iter().all(|capability| target.has(capability))
        };
        machine.subgroup.take_if(|_| !target.has(Capability::GroupNonUniformShuffle));
        machine.half_matrices.take_if(|_| !has_matrices(Capability::Float16));
        machine.byte_matrices.take_if(|_| !has_matrices(Capability::Int8));
        self
    }
}

/// The passes in their order, each with its options.
pub(crate) fn passes(
    options: &CompileOptions,
    destination: &Destination,
) -> Vec<(&'static PassDef, String)> {
    let machine = destination.machine.to_string();
    let explain = if options.explain { "explain" } else { "" };
    let mut passes = vec![(&FLATTEN_FUNCTIONS, String::new()), (&GENERALIZE, explain.to_owned())];
    if options.optimization == Optimization::On {
        passes.push((&FUSE_TENSORS, machine.clone()));
    }
    passes.extend([
        (&ASSIGN_BUFFERS, String::new()),
        (&SCHEDULE_KERNELS, machine),
        (&MAP_PARALLEL_LOOPS, destination.limits.to_options()),
    ]);
    passes
}

/// Whether the host's code in an op has bulk work that may become launches.
pub fn has_bulk_work(ir: &Ir, root: Op) -> bool {
    has_parallel_loops(ir, root) || has_tensor_work(ir, root)
}

/// Whether a function of the host in an op computes with tensors or with `linalg`.
pub fn has_tensor_work(ir: &Ir, root: Op) -> bool {
    !tensor_functions(ir, root).is_empty()
}

/// A remark at each op inside `root` that has stayed on the host, which says why.
pub fn remarks(ir: &Ir, root: Op) -> Vec<Message> {
    let remark = |op: Op| {
        let reason = reason_on_host(ir, op)?;
        let remark: Diagnostic = op.error(ir, format_args!("stays on the host: {reason}"));
        Some(Report::new(&[remark], None).errors.pop()?.cause)
    };
    gyre_gpu::host_ops(ir, root).filter_map(remark).collect()
}

impl Compiler {
    /// Makes launches of the bulk work in a program that this compiler has [read](Compiler::read),
    /// for a known device. Compiling does that by itself for a source without kernels.
    ///
    /// # Errors
    /// If a pass refuses the program.
    pub fn offload(
        &self,
        Unit { ir, root }: &mut Unit,
        destination: &Destination,
    ) -> Result<(), Error> {
        let failure = |error| ErrorKind::Unsupported.in_source(None)(error);
        let target = TargetEnv::new(target::of(ir, *root, self.options().target));
        let mut pipeline = Pipeline::new(Anchor::Any);
        for (def, options) in passes(self.options(), &destination.within(&target)) {
            let created = pipeline.create(ir.registry(), def, &options);
            created.map_err(Diagnostic::unplaced).map_err(failure)?;
        }
        pipeline.run_on(ir, *root, &()).map_err(failure)
    }
}
