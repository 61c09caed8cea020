//! Each target's binaries pass that target's validator. The CPU device can't run most of them.

use std::fs;

use gyre_compiler::{CompileOptions, Compiler, Source, Target};
use gyre_tests::{run, validate_for};
use naga::valid::{Capabilities, ValidationFlags, Validator};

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

/// The examples, and a kernel with wide vectors, a full product and a workgroup reduction.
fn programs() -> Vec<String> {
    let examples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples")).unwrap();
    let paths = examples.map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "mlir"));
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
    let module = naga::front::spv::Frontend::new(words.into_iter(), &Default::default()).parse();
    let module = module.unwrap();
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    let flags = naga::back::wgsl::WriterFlags::empty();
    naga::back::wgsl::write_string(&module, &info.unwrap(), flags).unwrap()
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
