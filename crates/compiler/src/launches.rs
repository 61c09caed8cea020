//! What the host's launches say about kernels.

use std::collections::HashMap;

use gyre_gpu::{Func, Launch, LaunchFunc, Module};
use gyre_gpu_to_spirv::stated_workgroup_size;
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::{Diagnostics, Ir, Op, OpView, Program, Result, Unit, Value};
use gyre_spirv_dialect::ops;

use crate::aliasing::Overlaps;
use crate::outline::outline;

/// The ops outside all device modules, and those modules themselves.
pub(crate) fn host_ops(ir: &Ir, root: Op) -> impl Iterator<Item = Op> {
    let mut walk = root.walk(ir);
    std::iter::from_fn(move || {
        let op = walk.next()?;
        if op.is::<Module>(ir) || op.is::<ops::Module>(ir) {
            walk.skip_nested();
        }
        Some(op)
    })
}

/// The tables of the modules that have been searched so far.
#[derive(Default)]
pub(crate) struct Tables(HashMap<Op, SymbolTable>);

impl Tables {
    pub(crate) fn of(&mut self, ir: &Ir, table: Op) -> &mut SymbolTable {
        self.0.entry(table).or_insert_with(|| SymbolTable::new(ir, table))
    }

    /// The op that a launch names as its kernel.
    pub(crate) fn kernel(&mut self, ir: &Ir, launch: LaunchFunc) -> Option<Op> {
        let path = launch.kernel(ir);
        let module = self.of(ir, launch.nearest_symbol_table(ir)?).get(path.root)?;
        self.of(ir, module).get(path.leaf())
    }
}

/// Makes a module of each `gpu.launch`, and gives each kernel without a workgroup size the one at
/// its launches. A launch may be in another unit than its kernel, so that work joins the program.
pub(crate) fn resolve(program: &mut Program) -> Result<(), Diagnostics> {
    let any = |test: fn(&Ir, Op) -> bool| {
        let mut units = program.units().iter();
        units.any(|Unit { ir, root }| host_ops(ir, *root).any(|op| test(ir, op)))
    };
    let needs_sizes = any(has_unsized_kernel) && any(|ir, op| op.is::<LaunchFunc>(ir));
    if !needs_sizes && !any(|ir, op| op.is::<Launch>(ir)) {
        return Ok(());
    }
    let (unit, mut tables) = (program.join(), Tables::default());
    let (mut overlaps, Unit { ir, root }) = (Overlaps::of(std::slice::from_ref(unit)), unit);
    let (mut sizes, mut errors) = (HashMap::new(), Vec::new());
    let is_launch = |op: &Op| op.is::<Launch>(ir) || op.is::<LaunchFunc>(ir);
    for op in Vec::from_iter(host_ops(ir, *root).filter(is_launch)) {
        if let Some(launch) = op.get::<Launch>(ir) {
            errors.extend(outline(ir, launch, &mut tables, &mut overlaps).err());
        } else if let Some(launch) = op.get::<LaunchFunc>(ir) {
            errors.extend(note_size(ir, launch, &mut tables, &mut sizes).err());
        }
    }
    for (kernel, size) in sizes {
        Func::assume(kernel).set_known_block_size(ir, Some(size));
    }
    Diagnostics::check(errors)
}

fn is_unsized(ir: &Ir, function: Func) -> bool {
    function.kernel(ir) && stated_workgroup_size(ir, *function).is_none()
}

fn has_unsized_kernel(ir: &Ir, op: Op) -> bool {
    let ops = op.get::<Module>(ir).into_iter().flat_map(|module| module.body_block(ir).ops(ir));
    ops.filter_map(|op| op.get(ir)).any(|function| is_unsized(ir, function))
}

fn note_size(
    ir: &Ir,
    launch: LaunchFunc,
    tables: &mut Tables,
    sizes: &mut HashMap<Op, [u32; 3]>,
) -> Result {
    let kernel = tables.kernel(ir, launch).and_then(|kernel| kernel.get::<Func>(ir));
    let Some(kernel) = kernel.filter(|&kernel| is_unsized(ir, kernel)) else { return Ok(()) };
    let size = constant_size(ir, *launch, launch.block_size(ir))?;
    match sizes.insert(*kernel, size) {
        Some(other) if other != size => {
            let message = format_args!("has blocks of {size:?} threads, but another of {other:?}");
            Err(launch.error(ir, message).note("a kernel is compiled for one workgroup size"))
        }
        _ => Ok(()),
    }
}

/// The size of a launch's blocks.
pub(crate) fn constant_size(ir: &Ir, launch: Op, size: [Value; 3]) -> Result<[u32; 3]> {
    let number = |value: Value| {
        let number = i32::try_from(value.constant(ir)?.as_int(ir)?.signed()).ok()?;
        (number > 0).then_some(number as u32)
    };
    match size.map(number) {
        [Some(x), Some(y), Some(z)] => Ok([x, y, z]),
        _ => Err(launch.error(ir, "needs positive constants for the size of a block")),
    }
}
