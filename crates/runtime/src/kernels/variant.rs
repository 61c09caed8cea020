//! A kernel, rewritten for what only its launch knows.

use gyre_alias_analysis::NO_ALIAS;
use gyre_arith::{AddI, MulI};
use gyre_compiler::Scalars;
use gyre_gpu::{self as gpu, Coordinate, DynamicSharedMemory, Func};
use gyre_gpu_to_spirv::stated_target;
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Attr, Cloner, InsertPoint, Ir, Result, Type, Unit, Value};
use gyre_memref::layout::memref_type;
use gyre_memref::{Cast, GetGlobal, Global};
use gyre_memref_to_spirv::replace_memory_spaces;
use gyre_spirv_conversion::{Api, storage_class_for};
use gyre_spirv_dialect::attrs::{
    ENTRY_POINT_ABI, EntryPointAbi, INTERFACE_VAR_ABI, InterfaceVarAbi, TARGET_ENV,
};
use gyre_spirv_dialect::enums::{Capability, Enum, StorageClass};

use super::Source;
use crate::log::Log;
use crate::parameter::add_parameter;

/// What a binary is specialized for. Launches that agree in it share one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub threads: [u32; 3],
    pub shared_bytes: u32,
    /// For each argument, whether it overlaps another.
    pub overlaps: Vec<bool>,
    /// Whether the grid runs in several dispatches. The kernel then takes six more arguments: the
    /// first block of a dispatch, and the size of the whole grid.
    pub is_split: bool,
}

impl Variant {
    /// A program with only this variant of a kernel. If the log is used, it follows the kernel's
    /// own arguments.
    pub fn rewrite(&self, source: &Ir, kernel: &Source, scalars: Scalars) -> Result<(Unit, Log)> {
        let (mut unit, kernel) = isolate(source, kernel);
        let (ir, function) = (&mut unit.ir, kernel.as_function());
        let module = kernel.enclosing::<gpu::Module>(ir).expect("a kernel is in a module");
        forget_opencl(ir, module);
        let inputs = function.signature(ir).inputs.iter();
        let is_buffer = Vec::from_iter(inputs.map(|ty| is_memref(ir, *ty)));
        function.add_arg_attr(ir, NO_ALIAS, Attr::UNIT, |at| is_buffer[at] && !self.overlaps[at]);
        set_block_size(ir, kernel, self.threads);
        fix_shared_memory(ir, module, self.shared_bytes);
        let log = Log::instrument(ir, unit.root);
        let first_of_grid = function.signature(ir).inputs.len();
        if self.is_split {
            shift_grid(ir, module, kernel);
        }
        let storage_class = Some(StorageClass::PushConstant);
        let pushed = ir.attr(InterfaceVarAbi { descriptor_set: 0, binding: 0, storage_class });
        function.add_arg_attr(ir, INTERFACE_VAR_ABI, pushed, |at| {
            at >= first_of_grid
                || scalars == Scalars::PushConstants && is_buffer.get(at) == Some(&false)
        });
        use_storage_buffers(ir, module, kernel)?;
        Ok((unit, log))
    }
}

/// Copies a kernel with the modules around it, which may state its target, and with the symbols
/// that it reaches.
fn isolate(source: &Ir, &Source { kernel, ref symbols, .. }: &Source) -> (Unit, Func) {
    let mut ir = Ir::new(source.context());
    let mut cloner = Cloner::from(source);
    let around = Vec::from_iter(kernel.ancestors(source).filter(|op| *op != *kernel));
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

/// The launch decides, whatever the kernel states.
fn set_block_size(ir: &mut Ir, kernel: Func, threads: [u32; 3]) {
    kernel.set_known_block_size(ir, Some(threads));
    if let Some(abi) = EntryPointAbi::find(ir, *kernel).filter(|it| it.workgroup_size.is_some()) {
        let abi =
            ir.attr(EntryPointAbi { workgroup_size: Some(threads[..].into()), ..abi.clone() });
        ir.set_attr_named(*kernel, ENTRY_POINT_ABI, Some(abi));
    }
}

/// The device is Vulkan's, so a module that is meant for OpenCL gets the default target.
fn forget_opencl(ir: &mut Ir, module: gpu::Module) {
    let target = stated_target(ir, *module);
    if target.is_some_and(|target| target.vce.capabilities.contains(&Capability::Kernel)) {
        module.set_targets(ir, None);
        for around in Vec::from_iter(module.ancestors(ir)) {
            ir.set_attr_named(around, TARGET_ENV, None);
        }
    }
}

/// The host's buffers are storage buffers, also those in the global memory of CUDA or OpenCL.
fn use_storage_buffers(ir: &mut Ir, module: gpu::Module, kernel: Func) -> Result {
    use StorageClass::{CrossWorkgroup, Generic, StorageBuffer, Uniform};
    let is_foreign = |class| matches!(class, Generic | CrossWorkgroup | Uniform);
    let inputs = kernel.as_function().signature(ir).inputs.iter();
    let spaces = inputs.filter_map(|ty| Some(ty.get::<MemRefType>(ir)?.memory_space));
    if !spaces.filter_map(|space| storage_class_for(ir, space, Api::Vulkan)).any(is_foreign) {
        return Ok(());
    }
    replace_memory_spaces(
        ir,
        *module,
        &|cx, space| match storage_class_for(cx, space, Api::Vulkan)? {
            class if is_foreign(class) => Some(StorageBuffer.attr(cx)),
            class => space.or(Some(class.attr(cx))),
        },
    )
}

/// Makes the dynamic shared memory a global of a static size.
fn fix_shared_memory(ir: &mut Ir, module: gpu::Module, bytes: u32) {
    let uses = Vec::from_iter(module.walk(ir).filter_map(|op| op.get::<DynamicSharedMemory>(ir)));
    let Some(&first) = uses.first() else { return };
    let dynamic = first.result(ir).ty(ir);
    let shape = [Extent::Static(bytes.into())][..].into();
    let fixed = ir.ty(MemRefType { shape, ..memref_type(ir, first.result(ir)).clone() });
    let name = SymbolTable::new(ir, *module).unused_name(ir, "dynamic_shared_memory");
    let (start, loc) = (InsertPoint::start(ir, module.body_block(ir)), first.loc(ir));
    let global = Global::create(&mut ir.builder(start, loc), name, fixed);
    global.set_sym_visibility(ir, Some(ir.name("private")));
    for op in uses {
        let b = &mut ir.builder_before(*op);
        let whole = GetGlobal::build(b, name, fixed);
        let memory = Cast::build(b, whole, dynamic);
        ir.replace_op(*op, &[memory]);
    }
}

/// Lets a dispatch stand for a part of a larger grid.
fn shift_grid(ir: &mut Ir, module: gpu::Module, kernel: Func) {
    kernel.forget_grid_size(ir);
    let added = [(); 6].map(|()| add_parameter(ir, module, Type::INDEX));
    for (index, &(function, _)) in added[0].iter().enumerate() {
        let parameters: [Value; 6] = added.each_ref().map(|all| all[index].1);
        let (first_block, blocks) = parameters.split_at(3);
        for op in Vec::from_iter(function.walk(ir).filter_map(|op| op.get::<Coordinate>(ir))) {
            let dimension = op.dimension(ir);
            let axis = dimension as usize;
            let b = &mut ir.builder_before(*op);
            let shifted = if op.is::<gpu::GridDim>(b) {
                blocks[axis]
            } else if op.is::<gpu::BlockId>(b) {
                let own = gpu::BlockId::build(b, dimension);
                AddI::build(b, own, first_block[axis])
            } else if op.is::<gpu::GlobalId>(b) {
                let own = gpu::GlobalId::build(b, dimension);
                let threads = gpu::BlockDim::build(b, dimension);
                let before = MulI::build(b, first_block[axis], threads);
                AddI::build(b, own, before)
            } else {
                continue;
            };
            ir.replace_op(*op, &[shifted]);
        }
    }
}
