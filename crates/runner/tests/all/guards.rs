//! A driver that runs on the host's processor neither crashes the host nor ends a loop silently.

use bytemuck::cast_slice_mut as bytes;
use gyre_compiler::{CompileOptions, Compiler, Source, Target};
use gyre_runner::Error;

use crate::run;

fn compile(target: Target, attributions: &str, body: &str) -> Vec<u32> {
    let text = format!(
        "gpu.module @kernels {{
           gpu.func @main(%n: index, %out: memref<1xf32>) {attributions} kernel
               attributes {{known_block_size = array<i32: 16, 1, 1>}} {{
             %c0 = arith.constant 0 : index
             %c1 = arith.constant 1 : index
             %one = arith.constant 1.0 : f32
             {body}
             gpu.return
           }}
         }}"
    );
    let options = CompileOptions { target: Some(target), ..Default::default() };
    Compiler::with_options(options).compile_one(&Source::new("test.mlir", text)).unwrap().words
}

fn result(words: &[u32], n: u32) -> Result<f32, Error> {
    let mut out = [0.0];
    run(words, 1, &mut [bytes(&mut [n]), bytes(&mut out)]).map(|()| out[0])
}

#[test]
fn a_long_loop_gives_the_right_result_or_an_error() {
    let body = "scf.for %i = %c0 to %n step %c1 {
          %old = memref.atomic_rmw addf %one, %out[%c0] : (f32, memref<1xf32>) -> f32
        }";
    for target in [Target::Vulkan1_0, Target::Vulkan1_1, Target::Vulkan1_3] {
        let words = compile(target, "", body);
        assert_eq!(result(&words, 100), Ok(1_600.0));
        let long = result(&words, 70_000);
        assert!(long == Ok(1_120_000.0) || long == Err(Error::LoopCutShort), "{long:?}");
    }
}

#[test]
fn deep_branches_give_the_right_result_or_an_error() {
    let nest = |depth: u32| {
        let level = |level| {
            format!(
                "%bound{level} = arith.constant {level} : index
                 %goes_on{level} = arith.cmpi ugt, %n, %bound{level} : index
                 scf.if %goes_on{level} {{
                   %old{level} = memref.atomic_rmw addf %one, %out[%c0]
                     : (f32, memref<1xf32>) -> f32
                "
            )
        };
        let body = String::from_iter((0..depth).map(level)) + &"}".repeat(depth as usize);
        result(&compile(Target::Vulkan1_1, "", &body), depth - 2)
    };
    assert_eq!(nest(70), Ok(16.0 * 68.0));
    let deep = nest(90);
    assert!(deep == Ok(16.0 * 88.0) || deep == Err(Error::NestedTooDeeply), "{deep:?}");
}

#[test]
fn an_index_stays_inside_workgroup_memory() {
    let words = compile(
        Target::Vulkan1_1,
        "workgroup(%shared: memref<4xf32, 3>)",
        "memref.store %one, %shared[%n] : memref<4xf32, 3>
         gpu.barrier
         %x = memref.load %shared[%n] : memref<4xf32, 3>
         memref.store %x, %out[%c0] : memref<1xf32>",
    );
    for index in [3, 4, 1_000_000_000, u32::MAX] {
        assert_eq!(result(&words, index), Ok(1.0));
    }
}
