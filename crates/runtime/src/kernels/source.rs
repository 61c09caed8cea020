//! A kernel by itself, and what its launches must know of it.

use std::sync::Arc;

use gyre_compiler::offload::FROM_HOST;
use gyre_gpu::{DynamicSharedMemory, Func, IN_BOUNDS, Module};
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Cloner, InsertPoint, Ir, Op, Type, Unit};
use gyre_memref::{ExtractStridedMetadata, ReinterpretCast};
use gyre_outline_kernels::reached_symbols;
use gyre_runner::{Bounds, DeviceInfo};

use super::library::{Cache, Compiled};
use super::{Variant, arguments, subgroups};
use crate::log::is_logged;
use crate::written_arguments;

pub(crate) struct Source {
    /// The kernel after the symbols that it reaches, inside the modules that may state its target.
    unit: Unit,
    kernel: Func,
    /// For each argument, whether it is a buffer that the kernel may change.
    pub is_written: Vec<bool>,
    /// The positions of the memrefs without a rank.
    pub unranked: Vec<usize>,
    /// Whether it may reach elements of a buffer that are outside the view that it gets.
    pub may_leave_views: bool,
    /// The positions of the arguments that it only loads from and stores to, so it needs no size.
    pub only_accessed: Vec<usize>,
    pub uses_shared_bytes: bool,
    pub bounds: Bounds,
    /// Whether it was code of the host, which the interpreter may run if the device can't.
    pub is_from_host: bool,
    /// The lanes that it needs in a subgroup, unless it states a size.
    lanes: u32,
    pub(super) variants: Cache<Variant, Arc<Compiled>>,
}

impl Source {
    /// Copies a kernel out of the module with the symbols in `table`.
    pub fn new(program: &Ir, kernel: Func, table: &SymbolTable) -> Self {
        let (mut unit, kernel) =
            isolate(program, kernel, &reached_symbols(program, *kernel, table));
        arguments::load_wide_vectors(&mut unit.ir, kernel);
        let ir = &unit.ir;
        let ops = || unit.root.walk(ir);
        let widest = ops().filter_map(|op| subgroups::width(ir, op)).max();
        let is_proven = kernel.attr_named(ir, IN_BOUNDS).is_some();
        Self {
            kernel,
            is_written: written_arguments(ir, kernel.as_function()),
            unranked: arguments::unranked(ir, kernel),
            may_leave_views: ops()
                .any(|op| op.is::<ReinterpretCast>(ir) || op.is::<ExtractStridedMetadata>(ir)),
            only_accessed: arguments::only_accessed(ir, kernel),
            uses_shared_bytes: ops().any(|op| op.is::<DynamicSharedMemory>(ir)),
            bounds: if is_proven { Bounds::Proven } else { Bounds::Guarded },
            is_from_host: kernel.attr_named(ir, FROM_HOST).is_some(),
            lanes: widest.filter(|_| !subgroups::states_size(ir, kernel)).unwrap_or(1),
            variants: Cache::default(),
            unit,
        }
    }

    /// A program with only this kernel.
    pub fn copy(&self) -> (Unit, Func) {
        let ir = &self.unit.ir;
        let module: Module = self.kernel.enclosing(ir).expect("a kernel is in a module");
        let others = module.body_block(ir).ops(ir).filter(|&op| op != *self.kernel);
        isolate(ir, self.kernel, &Vec::from_iter(others))
    }

    /// Whether a device's subgroups are wide enough for it, in blocks of some size.
    pub fn suits(&self, device: &DeviceInfo, threads: [u32; 3]) -> bool {
        let threads = threads.into_iter().fold(1, u32::saturating_mul);
        threads.min(self.lanes) <= device.subgroup_size
    }

    /// Whether each scalar that it takes has 32 bits, so that any target can push it.
    pub fn has_plain_scalars(&self) -> bool {
        let ir = &self.unit.ir;
        self.kernel
            .as_function()
            .signature(ir)
            .inputs
            .iter()
            .all(|&ty| is_memref(ir, ty) || matches!(ty, Type::INDEX | Type::I32 | Type::F32))
    }

    /// A text that two kernels have in common exactly if one can stand for the other. It lacks
    /// their names, and has only the locations that a failed assertion or print would show.
    pub(super) fn fingerprint(&mut self) -> String {
        let (Unit { ir, root }, kernel) = (&mut self.unit, self.kernel);
        let module: Module = kernel.enclosing(ir).expect("a kernel is in a module");
        let checkpoint = ir.checkpoint();
        let blank = ir.name("");
        kernel.set_sym_name(ir, blank);
        module.set_sym_name(ir, blank);
        let options = PrintOptions { local_scope: true, ..PrintOptions::GENERIC };
        let text = root.print(ir, options);
        ir.roll_back(checkpoint);
        let reporting = root.walk(ir).filter(|&op| is_logged(ir, op));
        format!("{text}{:?}", Vec::from_iter(reporting.map(|op| op.loc(ir))))
    }
}

/// Copies a kernel with the modules around it, and with some symbols of its own module.
fn isolate(program: &Ir, kernel: Func, symbols: &[Op]) -> (Unit, Func) {
    let mut ir = Ir::new(program.context());
    let mut cloner = Cloner::from(program);
    let around = Vec::from_iter(kernel.ancestors(program).filter(|op| *op != *kernel));
    let (mut root, mut at) = (None, InsertPoint::Detached);
    for &module in around.iter().rev() {
        let shell = cloner.clone_shell(&mut ir, module, at);
        root.get_or_insert(shell);
        let region = shell.regions(&ir)[0];
        at = InsertPoint::End(ir.append_block(region, &[]));
    }
    for &symbol in symbols {
        cloner.clone_op(&mut ir, symbol, at);
    }
    let copy = cloner.clone_op(&mut ir, *kernel, at).get(&ir).expect("it is a copy");
    (Unit { ir, root: root.expect("a kernel is in a module") }, copy)
}
