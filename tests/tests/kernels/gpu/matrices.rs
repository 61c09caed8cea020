//! Cooperative matrices keep Vulkan's rules.

use gyre_runner::{Capability, Dispatch, Error};
use gyre_tests::{compile, device, try_compile, validate};
use rspirv::spirv::{Decoration, Op};

use crate::memory::instructions;

/// Computes `x * x + x` for the matrix `x` of some size at `%in[0, column]`.
fn squares(size: u32, memory: &str, lead: u32, column: u32) -> String {
    let matrix = format!(r#"!gpu.mma_matrix<{size}x{size}xf32, "COp">"#);
    let (input, output) = (format!("memref<16x{lead}xf32>"), format!("memref<{size}x{size}xf32>"));
    format!(
        "gpu.module @kernels {{
           gpu.func @main(%in: {input}, %out: {output}) kernel
               attributes {{known_block_size = array<i32: 8, 1, 1>}} {{
             %c0 = arith.constant 0 : index
             %column = arith.constant {column} : index
             %own = memref.alloca() : {input}
             %x = gpu.subgroup_mma_load_matrix {memory}[%c0, %column]
               {{leadDimension = {lead} : index}} : {input} -> {matrix}
             %y = gpu.subgroup_mma_elementwise mulf %x, %x : ({matrix}, {matrix}) -> {matrix}
             %z = gpu.subgroup_mma_elementwise addf %y, %x : ({matrix}, {matrix}) -> {matrix}
             gpu.subgroup_mma_store_matrix %z, %out[%c0, %c0] {{leadDimension = {size} : index}}
               : {matrix}, {output}
             gpu.return
           }}
         }}"
    )
}

#[test]
fn a_matrix_is_in_shared_and_aligned_memory() {
    for (memory, lead, column, cause) in [
        ("%own", 16, 0, "needs a buffer or workgroup memory"),
        ("%in", 17, 0, "a leading dimension that is a multiple of 16 bytes"),
        ("%in", 16, 1, "a first element at a multiple of 16 bytes"),
    ] {
        let error = try_compile(&squares(8, memory, lead, column)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn arithmetic_on_matrices_is_not_fused() {
    let words = compile(&squares(8, "%in", 16, 4));
    validate(&words);
    let decorations = instructions(&words, Op::Decorate);
    let exact = decorations.iter().filter(|it| it[1] == Decoration::NoContraction as u32);
    assert_eq!(exact.count(), 2);
}

/// Mesa 26 has matrices of 8 by 8, and Mesa 22.3 has none.
#[test]
fn a_device_runs_only_the_matrices_that_it_has() {
    let odd = device().kernel(&compile(&squares(4, "%in", 16, 4)), "main").map(drop);
    let usual = device().kernel(&compile(&squares(8, "%in", 16, 4)), "main");
    let lacking = Error::UnsupportedCapability(Capability::CooperativeMatrixKHR);
    match usual {
        Err(error) => assert_eq!((odd, error), (Err(lacking.clone()), lacking)),
        Ok(kernel) => {
            assert!(matches!(odd, Err(Error::UnsupportedMatrix { .. })), "{odd:?}");
            let (mut input, mut out) = (Vec::from_iter((0..256).map(|n| n as f32)), [0.0_f32; 64]);
            let buffers = [&mut input[..], &mut out].map(bytemuck::cast_slice_mut);
            kernel.run(Dispatch::groups([1; 3]), &mut { buffers }).unwrap();
            let x = |n: usize| input[n / 8 * 16 + 4 + n % 8];
            assert_eq!(out, std::array::from_fn(|n| x(n) * x(n) + x(n)));
        }
    }
}
