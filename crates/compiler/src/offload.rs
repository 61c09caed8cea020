//! The passes that make launches of the host's bulk work.

use gyre_ir_core::report::{Message, Report};
use gyre_ir_core::{Diagnostic, Ir, Op, Unit};
use gyre_map_loops::{MAP_PARALLEL_LOOPS, has_parallel_loops, reason_on_host};
use gyre_passes::{Anchor, PassDef, Pipeline};

pub use gyre_map_loops::{FROM_HOST, Limits, ON_HOST};

use crate::{Compiler, Error, ErrorKind};

/// The passes in their order, each with its options.
pub(crate) fn passes(limits: &Limits) -> Vec<(&'static PassDef, String)> {
    vec![(&MAP_PARALLEL_LOOPS, limits.to_options())]
}

/// Whether the host's code in an op has bulk work that may become launches.
pub fn has_bulk_work(ir: &Ir, root: Op) -> bool {
    has_parallel_loops(ir, root)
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
    /// for a device with some limits. Compiling does that by itself for a source without kernels.
    ///
    /// # Errors
    /// If a pass refuses the program.
    pub fn offload(&self, Unit { ir, root }: &mut Unit, limits: &Limits) -> Result<(), Error> {
        let failure = |error| ErrorKind::Unsupported.in_source(None)(error);
        let mut pipeline = Pipeline::new(Anchor::Any);
        for (def, options) in passes(limits) {
            let created = pipeline.create(ir.registry(), def, &options);
            created.map_err(Diagnostic::unplaced).map_err(failure)?;
        }
        pipeline.run_on(ir, *root, &()).map_err(failure)
    }
}
