//! What MLIR has or had, and gyre lacks: each such op with the way to get rid of it.

use gyre_gpu::DeviceModule;
use gyre_ir_core::attrs::{ArrayAttr, OpaqueAttr};
use gyre_ir_core::builtin::{Module, Unregistered};
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Advice, Context, Diagnostic, Ir, Op, Program, Result, Type, Unit};

pub(crate) const ADVICE: Advice = Advice { absent_op, needs_lowering, former_syntax };

/// The ops of MLIR 18 to 21 that MLIR 22 lacks, and what to write for each.
const REPLACED: &[(&str, &str)] = &[
    ("bufferization.to_memref", "write 'bufferization.to_buffer'"),
    ("gpu.module_end", "leave it out"),
    ("linalg.batch_matmul_transpose_a", TRANSPOSE_BY_MAPS),
    ("linalg.batch_matmul_transpose_b", TRANSPOSE_BY_MAPS),
    ("linalg.elemwise_binary", "write 'linalg.elementwise'"),
    ("linalg.elemwise_unary", "write 'linalg.elementwise'"),
    ("linalg.matmul_transpose_a", TRANSPOSE_BY_MAPS),
    ("linalg.matmul_transpose_b", TRANSPOSE_BY_MAPS),
    ("linalg.matmul_unsigned", "write 'linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}'"),
    ("memref.tensor_store", "write 'bufferization.materialize_in_destination'"),
    ("tensor.pack", "write 'linalg.pack'"),
    ("tensor.unpack", "write 'linalg.unpack'"),
    ("vector.extractelement", "write 'vector.extract %vector[%position]'"),
    ("vector.flat_transpose", "write 'vector.transpose'"),
    ("vector.insertelement", "write 'vector.insert %value, %vector[%position]'"),
    ("vector.matrix_multiply", "write 'vector.contract'"),
    ("vector.reshape", "write 'vector.shape_cast'"),
    ("vector.splat", "write 'vector.broadcast'"),
    ("vector.warp_execute_on_lane_0", "write 'gpu.warp_execute_on_lane_0'"),
];

const TRANSPOSE_BY_MAPS: &str = "write the plain product, with 'indexing_maps'";

/// The dialects of front ends, and the commands that lower them to `linalg`.
const FRONT_ENDS: &[(&str, &str)] = &[
    (
        "chlo mhlo stablehlo",
        "stablehlo-opt --stablehlo-legalize-to-linalg, \
         or iree-opt --iree-stablehlo-input-transformation-pipeline",
    ),
    (
        "torch torch_c",
        "torch-mlir-opt --torch-backend-to-linalg-on-tensors-backend-pipeline, \
         after --torch-onnx-to-torch-backend-pipeline if it comes from ONNX",
    ),
    (
        "tosa",
        "mlir-opt --tosa-to-linalg-pipeline --tosa-to-arith --tosa-to-tensor --tosa-to-scf \
         --canonicalize",
    ),
];

/// The dialects in which front ends keep what `linalg` can't express.
const BEYOND_LINALG: [&str; 2] = ["iree_linalg_ext", "tm_tensor"];

/// Ops of MLIR 22, and the passes that remove them, if any do. A name without a dot is a whole
/// dialect. The first row that fits counts.
const UNSUPPORTED: &[(&str, Option<&str>)] = &[
    ("affine.prefetch", Some("--lower-affine")),
    (
        "linalg.winograd_filter_transform linalg.winograd_input_transform \
         linalg.winograd_output_transform",
        None,
    ),
    ("ml_program", Some("--one-shot-bufferize")),
    ("quant", Some("--lower-quant-ops")),
    ("shape", Some("--shape-to-shape-lowering --convert-shape-to-std")),
    ("sparse_tensor", Some("--sparsification-and-bufferization")),
    (
        "gpu.create_2to4_spmat gpu.create_bsr gpu.create_coo gpu.create_coo_aos gpu.create_csc \
         gpu.create_csr gpu.create_dn_tensor gpu.destroy_dn_tensor gpu.destroy_sp_mat gpu.sddmm \
         gpu.sddmm_buffer_size gpu.set_csr_pointers gpu.spgemm_copy gpu.spgemm_create_descr \
         gpu.spgemm_destroy_descr gpu.spgemm_work_estimation_or_compute gpu.spmat_get_size \
         gpu.spmm gpu.spmm_buffer_size gpu.spmv gpu.spmv_buffer_size gpu.warp_execute_on_lane_0 \
         memref.distinct_objects memref.dma_start memref.dma_wait \
         vector.scalable.extract vector.scalable.insert affine.dma_start affine.dma_wait",
        None,
    ),
    (
        "acc amdgpu amx arm_neon arm_sme arm_sve async emitc irdl llvm mpi nvgpu nvvm omp pdl \
         pdl_interp ptr rocdl shard smt transform wasmssa x86vector xegpu xevm",
        None,
    ),
];

fn lowering_command(dialect: &str) -> Option<&'static str> {
    let row = FRONT_ENDS.iter().find(|row| row.0.split(' ').any(|it| it == dialect));
    row.map(|row| row.1)
}

fn needs_lowering(dialect: &str) -> bool {
    lowering_command(dialect).is_some()
}

fn absent_op(name: &str) -> Option<String> {
    if let Some((_, instead)) = REPLACED.iter().find(|row| row.0 == name) {
        return Some(format!("'{name}' is from an MLIR before 22: {instead}"));
    }
    let (dialect, _) = name.split_once('.')?;
    if let Some(command) = lowering_command(dialect) {
        return Some(format!("'{name}' is unsupported: lower it to linalg with {command}"));
    }
    if BEYOND_LINALG.contains(&dialect) {
        let instead = "write a sort, a scan or a scatter as loops in the model";
        return Some(format!("'{name}' is unsupported, since it is no op of linalg: {instead}"));
    }
    let lists_it = |names: &str| names.split(' ').any(|it| it == name || it == dialect);
    let (_, passes) = UNSUPPORTED.iter().find(|row| lists_it(row.0))?;
    Some(match passes {
        Some(passes) => format!("'{name}' is unsupported: remove it with mlir-opt {passes}"),
        None => format!("'{name}' is unsupported"),
    })
}

fn former_syntax(line: &str) -> Option<&'static str> {
    if line.contains(".expand_shape") && !line.contains("output_shape") {
        return Some("since MLIR 19, the groups are followed by 'output_shape [SIZES]'");
    }
    let (_, printed) = line.split_once("gpu.printf")?;
    let (_, after_format) = printed.rsplit_once('"')?;
    let lacks_comma = after_format.trim_start().starts_with('%');
    lacks_comma.then_some("since MLIR 20, a comma follows the format: gpu.printf \"%d\", %x : i32")
}

/// Whether a type is a memref in a space that no dialect defines. Nothing tells who shares it.
pub(crate) fn is_in_unknown_space(cx: &Context, ty: Type) -> bool {
    let space = ty.get::<MemRefType>(cx).and_then(|memref| memref.memory_space);
    space.is_some_and(|space| space.is::<OpaqueAttr>(cx))
}

/// Host code may hold ops and memory spaces that no dialect defines, but a device's module may not.
pub(crate) fn refuse_unknown(ir: &Ir, module: Op) -> Result {
    for op in module.walk(ir) {
        if let Some(op) = op.get::<Unregistered>(ir) {
            let name = op.op_name(ir).as_str(ir);
            let unknown = || format!("'{name}' is of no dialect that gyre knows");
            return Err(Diagnostic::new(ir, op.loc(ir), absent_op(name).unwrap_or_else(unknown)));
        }
        let mut types = op.results(ir).types(ir).chain(op.operand_types(ir));
        if let Some(ty) = types.find(|&ty| is_in_unknown_space(ir, ty)) {
            let message = format_args!("uses {}, whose memory space is unknown", ty.display(ir));
            return Err(op.error(ir, message));
        }
    }
    Ok(())
}

/// Erases what stands for the ops that the parser has skipped. It lacks their text, so it can't be
/// printed as they were.
pub(crate) fn erase_skipped_ops(Unit { ir, root }: &mut Unit) {
    let lists_symbols =
        |op: &Unregistered| op.properties(ir).is_some_and(|it| it.is::<ArrayAttr>(ir));
    let skipped = root.walk(ir).filter_map(|op| op.get::<Unregistered>(ir)).filter(lists_symbols);
    let is_in_module = |op: &Unregistered| op.parent(ir).is_some_and(|it| it.is::<Module>(ir));
    for op in Vec::from_iter(skipped.filter(is_in_module).filter(|op| op.results(ir).is_empty())) {
        ir.erase_op(*op);
    }
}

/// Refuses the first op of a front end, unless the program has kernels, which can do without it.
pub(crate) fn refuse_front_ends(program: &Program) -> Result {
    let mut first = None;
    for Unit { ir, root } in program.units() {
        for op in root.walk(ir) {
            if op.is::<gyre_gpu::Launch>(ir) || op.interface::<DeviceModule>(ir).is_some() {
                return Ok(());
            }
            let Some(op) = op.get::<Unregistered>(ir).filter(|_| first.is_none()) else { continue };
            let name = op.op_name(ir).as_str(ir);
            if name.split('.').next().is_some_and(needs_lowering) {
                first = absent_op(name).map(|message| Diagnostic::new(ir, op.loc(ir), message));
            }
        }
    }
    first.map_or(Ok(()), Err)
}
