//! Workgroup sizes that the source leaves open.

use gyre_compiler::{Binary, CompileOptions, Compiler, Source, Target};
use gyre_runner::Dispatch;
use gyre_tests::{device, validate};

/// Stores the number of threads along x, and the sum of all threads' numbers from 1 on.
const KERNEL: &str = "gpu.module @kernels {
      gpu.func @main(%out: memref<2xi32>) kernel {
        %zero = arith.constant 0 : index
        %one = arith.constant 1 : index
        %x = gpu.thread_id x
        %y = gpu.thread_id y
        %width = gpu.block_dim x
        %number = affine.apply affine_map<(x, y)[width] -> (y * width + x + 1)>(%x, %y)[%width]
        %own = arith.index_cast %number : index to i32
        %sum = gpu.all_reduce add %own uniform {} : (i32) -> i32
        %is_first = arith.cmpi eq, %number, %one : index
        scf.if %is_first {
          %size = arith.index_cast %width : index to i32
          memref.store %size, %out[%zero] : memref<2xi32>
          memref.store %sum, %out[%one] : memref<2xi32>
        }
        gpu.return
      }
    }";

fn launched() -> String {
    format!(
        "module attributes {{gpu.container_module}} {{
           {KERNEL}
           func.func @host(%out: memref<2xi32>, %width: index) {{
             %one = arith.constant 1 : index
             %two = arith.constant 2 : index
             gpu.launch_func @kernels::@main blocks in (%one, %one, %one)
               threads in (%width, %two, %one) args(%out : memref<2xi32>)
             return
           }}
         }}"
    )
}

fn compile(text: &str, options: CompileOptions) -> Result<Binary, String> {
    let binary = Compiler::with_options(options).compile_one(&Source::new("open.mlir", text));
    binary.map_err(|error| error.to_string())
}

#[test]
fn the_host_sets_a_size_that_stays_unknown() {
    let binary = compile(&launched(), CompileOptions::default()).unwrap();
    validate(&binary.words);
    let entry = &binary.reflection.entry_points[0];
    assert_eq!(entry.workgroup_size, None);
    for size in [[1_u32, 1, 1], [7, 2, 1], [128, 2, 1], [301, 2, 1]] {
        let bytes = size.map(u32::to_le_bytes);
        let constants = entry.spec_constants.iter();
        let constants = constants.map(|it| (it.id, &bytes[it.workgroup_axis.unwrap()][..]));
        let kernel = device().specialized_kernel(&binary.words, "main", &Vec::from_iter(constants));
        let mut out = [0_u32; 2];
        kernel
            .unwrap()
            .run(Dispatch::groups([1; 3]), &mut [bytemuck::cast_slice_mut(&mut out)])
            .unwrap();
        let threads = size[0] * size[1];
        assert_eq!(out, [size[0], threads * (threads + 1) / 2]);
    }
}

#[test]
fn an_option_supplies_only_what_the_file_lacks() {
    let size = |text: &str| {
        let options = CompileOptions { workgroup_size: Some([8, 4, 1]), ..Default::default() };
        compile(text, options).unwrap().reflection.entry_points[0].workgroup_size
    };
    assert_eq!(size(KERNEL), Some([8, 4, 1]));
    assert_eq!(size(&launched()), Some([8, 2, 1]));
    let stated = "kernel attributes {gpu.known_block_size = array<i32: 3, 1, 1>} {";
    assert_eq!(size(&KERNEL.replace("kernel {", stated)), Some([3, 1, 1]));
}

#[test]
fn webgpu_needs_a_fixed_size() {
    let options = CompileOptions { target: Some(Target::WebGpu), ..Default::default() };
    let error = compile(&launched(), options).map(drop).unwrap_err();
    assert!(error.contains("--workgroup-size"), "{error}");
}
