//! A kernel, rewritten for what only its launch knows.

use gyre_alias_analysis::NO_ALIAS;
use gyre_arith::{AddI, MulI};
use gyre_compiler::{Scalars, UNIFORMS};
use gyre_gpu::{self as gpu, Coordinate, DynamicSharedMemory, Func, LaunchFunc};
use gyre_gpu_to_spirv::stated_target;
use gyre_interpreter::{Datum, Grid};
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Attr, InsertPoint, Ir, Result, Type, Unit, Value};
use gyre_memref::layout::memref_type;
use gyre_memref::{Cast, GetGlobal, Global};
use gyre_memref_to_spirv::replace_memory_spaces;
use gyre_runner::DeviceInfo;
use gyre_spirv_conversion::{Api, storage_class_for};
use gyre_spirv_dialect::attrs::{
    ENTRY_POINT_ABI, EntryPointAbi, INTERFACE_VAR_ABI, InterfaceVarAbi, TARGET_ENV,
};
use gyre_spirv_dialect::enums::{Capability, Enum, StorageClass};

use super::Source;
use super::arguments::set_ranks;
use crate::log::Log;
use crate::parameter::add_parameters;

/// What a binary is specialized for. Launches that agree in it share one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub threads: [u32; 3],
    pub shared_bytes: u32,
    /// The arguments that overlap another where either may be written, in order.
    pub overlapping: Vec<usize>,
    /// The rank of each argument whose type has none.
    pub ranks: Vec<usize>,
    /// Whether the grid runs in several dispatches. The kernel then takes six more arguments: the
    /// first block of a dispatch, and the size of the whole grid.
    pub is_split: bool,
}

impl Variant {
    pub fn new(
        source: &Source,
        grid: Grid,
        args: &[Datum],
        overlapping: Vec<usize>,
        device: &DeviceInfo,
    ) -> Self {
        let unranked = source.unranked.iter().filter_map(|&position| args[position].as_view());
        Self {
            threads: grid.threads,
            shared_bytes: if source.uses_shared_bytes { grid.shared_bytes } else { 0 },
            overlapping,
            ranks: unranked.map(|view| view.sizes().len()).collect(),
            is_split: (0..3).any(|axis| grid.blocks[axis] > device.max_groups[axis]),
        }
    }

    /// The variant of a launch with a constant block size, if its buffers turn out distinct and its
    /// grid small. `None` if the device won't run it, or it depends on a rank.
    pub fn foresee(
        ir: &Ir,
        launch: LaunchFunc,
        source: &Source,
        device: &DeviceInfo,
    ) -> Option<Self> {
        let count = |value: Value| u32::try_from(value.constant(ir)?.as_int(ir)?.signed()).ok();
        let [x, y, z] = launch.block_size(ir).map(count);
        let blocks = launch.grid(ir).map(|value| count(value).unwrap_or(1));
        let mut grid = Grid::new(blocks, [x?, y?, z?]);
        if source.uses_shared_bytes {
            grid.shared_bytes = launch.shared_memory_size(ir).map_or(Some(0), count)?;
        }
        let runs = !grid.is_empty() && source.suits(device, grid.threads);
        (runs && source.unranked.is_empty())
            .then(|| Self::new(source, grid, &[], Vec::new(), device))
    }

    /// A program with only this variant of a kernel. If the log is used, it follows the kernel's
    /// own arguments.
    pub fn rewrite(
        &self,
        source: &Source,
        scalars: Scalars,
        has_uniforms: bool,
    ) -> Result<(Unit, Log)> {
        let (mut unit, kernel) = source.copy();
        let (ir, function) = (&mut unit.ir, kernel.as_function());
        let module = kernel.enclosing::<gpu::Module>(ir).expect("a kernel is in a module");
        forget_opencl(ir, module);
        set_ranks(ir, kernel, &self.ranks);
        let inputs = function.signature(ir).inputs.iter();
        let is_buffer = Vec::from_iter(inputs.map(|ty| is_memref(ir, *ty)));
        function.add_arg_attr(ir, NO_ALIAS, Attr::UNIT, |at| {
            is_buffer[at] && !self.overlapping.contains(&at)
        });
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
        if has_uniforms {
            ir.set_attr_named(*kernel, UNIFORMS, Some(Attr::UNIT));
        }
        use_storage_buffers(ir, module, kernel)?;
        Ok((unit, log))
    }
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
    for (function, parameters) in add_parameters(ir, module, [Type::INDEX; 6]) {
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
