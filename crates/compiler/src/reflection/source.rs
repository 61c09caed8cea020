//! What a source says of its kernels, whether or not they compile.

use gyre_gpu_to_spirv::stated_workgroup_size;
use gyre_ir_core::{Function, Ir, Op, Type, Value};
use gyre_spirv_dialect::attrs::EntryPointAbi;
use gyre_spirv_dialect::ops;

use super::{Argument, EntryPoint};
use crate::host::{device_modules, launched_grid};

/// A kernel that hasn't been compiled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceKernel {
    /// The name of its module.
    pub module: Option<String>,
    /// The position of its module among those that become binaries.
    pub binary: usize,
    /// Its function, unless it is in a `spirv.module`.
    pub function: Option<Function>,
    /// Its name. With a function, also its sizes and its arguments, in which `index` has 32 bits.
    pub entry: EntryPoint,
}

impl SourceKernel {
    /// The kernels of a program, in order. Those of a `gpu.launch` count once they have been
    /// [isolated](crate::Compiler::isolate_kernels).
    pub fn all(ir: &Ir, root: Op) -> Vec<Self> {
        let mut kernels = Vec::new();
        for (binary, module) in device_modules(ir, root).into_iter().enumerate() {
            let name = module.symbol_name(ir).map(|name| name.as_str(ir).to_owned());
            for op in module.regions(ir)[0].ops(ir) {
                let Some(entry) = stated_entry_point(ir, op) else { continue };
                let function = op.get(ir).filter(|_| module.is::<gyre_gpu::Module>(ir));
                kernels.push(Self { module: name.clone(), binary, function, entry });
            }
        }
        kernels
    }
}

fn stated_entry_point(ir: &Ir, op: Op) -> Option<EntryPoint> {
    if let Some(declared) = op.get::<ops::EntryPoint>(ir) {
        let name = declared.function(ir).as_str(ir).to_owned();
        return Some(EntryPoint { name, ..EntryPoint::default() });
    }
    let function = op.get::<Function>(ir)?;
    let kernel = op.get::<gyre_gpu::Func>(ir).filter(|it| it.kernel(ir));
    let abi = EntryPointAbi::find(ir, op);
    let is_authored = op.enclosing::<ops::Module>(ir).is_some() && abi.is_some();
    if kernel.is_none() && !is_authored {
        return None;
    }
    let argument = |arg: &Value| {
        let name = arg.loc(ir).argument_name(ir).map(|name| name.as_str(ir));
        Argument::new(ir, name, arg.ty(ir), Type::I32)
    };
    let args = &function.entry(ir)?.args(ir)[..function.signature(ir).inputs.len()];
    Some(EntryPoint {
        name: function.sym_name(ir).as_str(ir).to_owned(),
        workgroup_size: stated_workgroup_size(ir, op),
        grid: kernel.and_then(|kernel| launched_grid(ir, kernel)),
        subgroup_size: abi.and_then(|abi| abi.subgroup_size),
        arguments: args.iter().map(argument).collect(),
        ..EntryPoint::default()
    })
}
