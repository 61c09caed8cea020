//! A workgroup size that the host chooses, as three specialization constants.
//!
//! They make up the builtin `WorkgroupSize`, which every version of Vulkan has. It holds for all
//! entry points of its module, so the host sets it for those of a fixed size too.

use gyre_gpu::OPEN_BLOCK_SIZE;
use gyre_gpu_to_spirv::{has_open_size, stated_workgroup_size};
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Attr, Diagnostic, Function, InsertPoint, Ir, Name, Op, Result, Type};
use gyre_spirv_dialect::attrs::decoration_name;
use gyre_spirv_dialect::enums::{BuiltIn, ClientApi, Decoration, Enum};
use gyre_spirv_dialect::ops::{
    AddressOf, GlobalVariable, Load, Module, ReferenceOf, SpecConstant, SpecConstantComposite,
};
use gyre_spirv_passes::SPEC_ID;

fn open_kernels(ir: &Ir, module: Module) -> Vec<Op> {
    module.body_block(ir).ops(ir).filter(|&op| has_open_size(ir, op)).collect()
}

/// The ids of the constants for x, y and z, if a lowered module needs them. They follow the ids of
/// its kernels' arguments.
pub(crate) fn constant_ids(ir: &Ir, module: Module) -> Option<[u32; 3]> {
    if open_kernels(ir, module).is_empty() || module.client_api(ir) != ClientApi::Vulkan {
        return None;
    }
    let mut first = 0;
    for function in module.body_block(ir).ops(ir).filter_map(|op| op.get::<Function>(ir)) {
        for index in 0..function.signature(ir).inputs.len() {
            if let Some(id) = function.arg_attr(ir, index, SPEC_ID).and_then(|id| id.as_int(ir)) {
                first = first.max((id.unsigned() as u32).saturating_add(1));
            }
        }
    }
    Some([0, 1, 2].map(|axis| first.wrapping_add(axis)))
}

/// Leaves the size of the open kernels in a lowered module to the host.
pub(crate) fn leave_to_host(ir: &mut Ir, module: Module) -> Result {
    let kernels = open_kernels(ir, module);
    let Some(&first) = kernels.first() else { return Ok(()) };
    if module.client_api(ir) == ClientApi::WebGpu {
        let message = "the launches of this kernel don't agree on one constant block size";
        let error = Diagnostic::new(ir, first.loc(ir), message);
        return Err(error
            .note("WebGPU needs a fixed one, so each constant size needs its own kernel")
            .note("--workgroup-size stands in for sizes that aren't constants"));
    }
    if let Some(ids) = constant_ids(ir, module) {
        let size = declare_constants(ir, module, ids);
        replace_built_in(ir, module, size);
    }
    for kernel in kernels {
        ir.set_attr_named(kernel, OPEN_BLOCK_SIZE, None);
    }
    Ok(())
}

/// Returns the name of the builtin.
fn declare_constants(ir: &mut Ir, module: Module, ids: [u32; 3]) -> Name {
    let body = module.body_block(ir);
    let default = body.ops(ir).find_map(|op| stated_workgroup_size(ir, op)).unwrap_or([1; 3]);
    let mut symbols = SymbolTable::new(ir, *module);
    let b = &mut ir.builder(InsertPoint::start(ir, body), module.loc(ir));
    let mut axes = Vec::new();
    for ((axis, id), default) in ["x", "y", "z"].into_iter().zip(ids).zip(default) {
        let name = symbols.unused_name(b, &format!("workgroup_size_{axis}"));
        let [id, default] = [id, default].map(|number| Attr::integer(b, Type::I32, number.into()));
        let constant = SpecConstant::create(b, name, default);
        b.set_attr_named(*constant, SpecConstant::SPEC_ID, Some(id));
        symbols.insert(name, *constant);
        axes.push(name);
    }
    let name = symbols.unused_name(b, "workgroup_size");
    let ty = b.ty(VectorType::flat(3, Type::I32));
    let size = SpecConstantComposite::create(b, name, axes, ty);
    let built_in = Attr::string(b, BuiltIn::WorkgroupSize.keyword());
    b.set_attr_named(*size, &decoration_name(Decoration::BuiltIn), Some(built_in));
    name
}

/// The lowering reads the size from a variable, but in Vulkan this builtin is a constant.
fn replace_built_in(ir: &mut Ir, module: Module, constant: Name) {
    let is_size = |it: &GlobalVariable| it.built_in(ir) == Some(BuiltIn::WorkgroupSize);
    let found = module.body_block(ir).ops(ir).filter_map(|op| op.get(ir)).find(is_size);
    let Some(variable) = found else { return };
    let name = variable.sym_name(ir);
    let addresses = module.walk(ir).filter_map(|op| op.get::<AddressOf>(ir));
    for address in Vec::from_iter(addresses.filter(|address| address.variable(ir) == name)) {
        let users = address.pointer(ir).users(ir);
        for load in Vec::from_iter(users.filter(|user| user.is::<Load>(ir))) {
            let ty = load.result(ir).ty(ir);
            let size = ReferenceOf::build(&mut ir.builder_before(load), constant, ty);
            ir.replace_op(load, &[size]);
        }
        ir.erase_op(*address);
    }
    ir.erase_op(*variable);
}
