//! Each target's binaries pass that target's validator. `cargo xtask drivers` executes the
//! other tests for OpenCL and WebGPU.

use std::fs;

use gyre_compiler::reflection::Part;
use gyre_compiler::{CompileOptions, Compiler, Scalars, Source, Target};
use gyre_tests::{run, validate_for, webgpu};

fn compile_for(target: Target, text: &str) -> Result<Vec<u32>, String> {
    let source = Source::new("test.mlir", text);
    let compiler =
        Compiler::with_options(CompileOptions { target: Some(target), ..Default::default() });
    Ok(compiler.compile(&source).map_err(|error| error.to_string())?.remove(0).words)
}

fn kernel(args: &str, body: &str) -> String {
    format!(
        "gpu.module @kernels {{
           gpu.func @main({args}) kernel attributes {{known_block_size = array<i32: 32, 1, 1>}} {{
             %i = gpu.thread_id x
             {body}
             gpu.return
           }}
         }}"
    )
}

/// The examples of one kernel, and one with wide vectors, a full product and a workgroup reduction.
fn programs() -> Vec<String> {
    let examples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples")).unwrap();
    let paths = examples.map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "mlir"));
    let paths = paths.filter(|path| !path.ends_with("network.mlir"));
    let body = "%zero = arith.constant 0 : i32
                %v = vector.transfer_read %data[%i], %zero : memref<32xi32>, vector<6xi32>
                %low, %high = arith.mului_extended %v, %v : vector<6xi32>
                %own = vector.reduction <maxui>, %high : vector<6xi32> into i32
                %sum = gpu.all_reduce add %own uniform {} : (i32) -> i32
                memref.store %sum, %data[%i] : memref<32xi32>";
    let texts = paths.map(|path| fs::read_to_string(path).unwrap());
    texts.chain([kernel("%data: memref<32xi32>", body)]).collect()
}

#[test]
fn vulkan_and_opencl_binaries_are_valid() {
    for target in Target::ALL.into_iter().filter(|&target| target != Target::WebGpu) {
        let environment = if target == Target::OpenCl { "opencl2.2" } else { target.name() };
        for text in programs() {
            validate_for(environment, &compile_for(target, &text).unwrap());
        }
    }
}

fn to_wgsl(words: Vec<u32>) -> String {
    webgpu::to_wgsl(&words).unwrap()
}

#[test]
fn webgpu_binaries_translate_to_wgsl() {
    for text in programs() {
        assert!(to_wgsl(compile_for(Target::WebGpu, &text).unwrap()).contains("@compute"));
    }
}

#[test]
fn signs_and_infinities_survive_in_wgsl() {
    let body = "%x = memref.load %data[%i] : memref<32xi32>
                %three = arith.constant 3 : i32
                %third = arith.divsi %x, %three : i32
                %real = arith.sitofp %third : i32 to f32
                %lowest = arith.constant 0xFF800000 : f32
                %is_finite = arith.cmpf ogt, %real, %lowest : f32
                %r = arith.select %is_finite, %third, %three : i32
                memref.store %r, %data[%i] : memref<32xi32>";
    let words = compile_for(Target::WebGpu, &kernel("%data: memref<32xi32>", body)).unwrap();
    let mut data = [-7; 32];
    run(&words, [1; 3], &mut [&mut data]);
    assert_eq!(data, [-2; 32]);
    let wgsl = to_wgsl(words);
    assert!(wgsl.contains("/ bitcast<i32>(3u)") && wgsl.contains("f32(bitcast<i32>("), "{wgsl}");
}

#[test]
fn webgpu_has_a_uniform_buffer_for_push_constants() {
    let body = "%x = memref.load %m[%i, %i] : memref<?x?xf32>
                %y = arith.mulf %x, %k : f32
                memref.store %y, %m[%i, %i] : memref<?x?xf32>";
    let (target, scalars) = (Some(Target::WebGpu), Scalars::PushConstants);
    let compiler = Compiler::with_options(CompileOptions { target, scalars, ..Default::default() });
    let source = Source::new("test.mlir", kernel("%m: memref<?x?xf32>, %k: f32", body));
    let binary = compiler.compile_one(&source).unwrap();

    let entry = &binary.reflection.entry_points[0];
    let uniforms = entry.uniforms.as_ref().unwrap();
    assert_eq!((uniforms.binding, uniforms.bytes, entry.push_constants.len()), (2, 16, 0));
    let members = Vec::from_iter(uniforms.members.iter().map(|it| (it.offset, it.passed.part)));
    assert_eq!(members, [(0, Part::Value), (4, Part::Size(0)), (8, Part::Size(1))]);

    let words = webgpu::from_wgsl(&to_wgsl(binary.words)).unwrap();
    let (mut matrix, mut block) = ([1.0_f32; 32 * 33], [3.0_f32.to_bits(), 32, 33, 0]);
    run(&words, [1; 3], &mut [&mut matrix, &mut [0], &mut block]);
    assert_eq!(matrix, std::array::from_fn(|at| if at % 34 == 0 { 3.0 } else { 1.0 }));
}

#[test]
fn webgpu_never_relies_on_compare_exchange() {
    let update = "%one = arith.constant 1.0 : f32
                  %old = memref.atomic_rmw addf %one, %sum[] : (f32, memref<f32>) -> f32";
    let compile = |body: &str| compile_for(Target::WebGpu, &kernel("%sum: memref<f32>", body));
    assert!(!to_wgsl(compile(update).unwrap()).contains("CompareExchange"));
    let error = compile(&format!("{update} memref.store %old, %sum[] : memref<f32>")).unwrap_err();
    assert!(error.contains("compare-exchange"), "{error}");
}

#[test]
fn opencl_has_no_boolean_parameter_and_no_contraction() {
    let words = compile_for(Target::OpenCl, &kernel("%flag: i1", "")).unwrap();
    let module = rspirv::dr::load_words(words).unwrap();
    let parameter = module.functions[0].parameters[0].result_type;
    let ty = module.types_global_values.iter().find(|ty| ty.result_id == parameter).unwrap();
    assert_eq!(ty.operands, [8_u32.into(), 0_u32.into()]);
    let forbidden = rspirv::spirv::ExecutionMode::ContractionOff.into();
    assert!(module.execution_modes.iter().any(|mode| mode.operands.contains(&forbidden)));
}

#[test]
fn what_a_requires_clause_lacks_is_blamed_on_it() {
    let text = r#"spirv.module Physical64 OpenCL
        requires #spirv.vce<v1.0, [Kernel, Addresses], []> {
        spirv.func @main(%x: i16) "None" { spirv.Return }
        spirv.EntryPoint "Kernel" @main
    }"#;
    let error = compile_for(Target::OpenCl, text).unwrap_err();
    assert!(error.contains("needs Int16, which the module's 'requires' clause lacks"), "{error}");
}

#[test]
fn what_a_target_lacks_is_named() {
    let doubles = kernel("%data: memref<32xf64>", "");
    assert!(compile_for(Target::WebGpu, &doubles).unwrap_err().contains("Float64"));
    let lanes = kernel(
        "%data: memref<32xindex>",
        "%lane = gpu.lane_id  memref.store %lane, %data[%i] : memref<32xindex>",
    );
    assert!(compile_for(Target::Vulkan1_0, &lanes).unwrap_err().contains("GroupNonUniform"));
}

#[test]
fn printf_is_valid() {
    let body = r#"%small = arith.index_cast %i : index to i8
                  %half = arith.sitofp %small : i8 to f16
                  gpu.printf "%d is %f\n", %small, %half : i8, f16"#;
    let text = kernel("", body);
    validate_for("vulkan1.1", &compile_for(Target::Vulkan1_1, &text).unwrap());
    validate_for("opencl2.2", &compile_for(Target::OpenCl, &text).unwrap());
}

#[test]
fn cooperative_matrices_are_valid() {
    for (stored, factor, sum) in [("f16", "f16", "f32"), ("i8", "si8", "i32")] {
        let [a, b, c] = [(factor, "AOp"), (factor, "BOp"), (sum, "COp")]
            .map(|(element, role)| format!("!gpu.mma_matrix<16x16x{element}, \"{role}\">"));
        let [input, output] = [stored, sum].map(|element| format!("memref<16x16x{element}>"));
        let add = if sum == "f32" { "addf" } else { "addi" };
        let body = format!(
            "%c0 = arith.constant 0 : index
             %start = memref.load %out[%c0, %c0] : {output}
             gpu.barrier
             %a = gpu.subgroup_mma_load_matrix %in[%c0, %c0] {{leadDimension = 16 : index}}
               : {input} -> {a}
             %b = gpu.subgroup_mma_load_matrix %in[%c0, %c0]
               {{leadDimension = 16 : index, transpose}} : {input} -> {b}
             %c = gpu.subgroup_mma_constant_matrix %start : {c}
             %d = gpu.subgroup_mma_compute %a, %b, %c : {a}, {b} -> {c}
             %e = gpu.subgroup_mma_elementwise {add} %d, %c : ({c}, {c}) -> {c}
             %own = gpu.subgroup_mma_extract_thread_local %d[%c0] : {c} -> {sum}
             %f = gpu.subgroup_mma_insert_thread_local %own, %e[%c0] : {sum}, {c} -> {c}
             gpu.subgroup_mma_store_matrix %f, %out[%c0, %c0] {{leadDimension = 16 : index}}
               : {c}, {output}"
        );
        let text = kernel(&format!("%in: {input}, %out: {output}"), &body);
        validate_for("vulkan1.1", &compile_for(Target::Vulkan1_1, &text).unwrap());
    }
}
