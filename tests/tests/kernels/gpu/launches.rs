//! Kernels that only a launch describes.

use gyre_tests::{compile, device, run, try_compile};

/// Two kernels without a size, and host code that is long enough to be read as several units.
fn launched_with(first: u32, second: u32) -> String {
    let filler = (0..3_000).map(|n| format!("func.func @filler{n}() {{ return }}\n"));
    let launch = |kernel, size| {
        format!(
            "gpu.launch_func @kernels::@{kernel} blocks in (%one, %one, %one)
               threads in ({size}, %one, %one) args(%out : memref<1xindex>)"
        )
    };
    format!(
        "module attributes {{gpu.container_module}} {{
           gpu.module @kernels {{
             gpu.func @main(%out: memref<1xindex>) kernel {{
               %zero = arith.constant 0 : index
               %size = gpu.block_dim x
               memref.store %size, %out[%zero] : memref<1xindex>
               gpu.return
             }}
             gpu.func @other(%out: memref<1xindex>) kernel {{ gpu.return }}
           }}
           {}
           func.func @host(%out: memref<1xindex>) {{
             %one = arith.constant 1 : index
             %first = arith.constant {first} : index
             %second = arith.constant {second} : index
             {}
             return
           }}
         }}",
        String::from_iter(filler),
        [launch("main", "%first"), launch("other", "%one"), launch("main", "%second")].join("\n"),
    )
}

#[test]
fn each_kernel_gets_the_size_at_its_launches() {
    let (words, mut out) = (compile(&launched_with(24, 24)), [0]);
    run(&words, [1; 3], &mut [&mut out]);
    assert_eq!(out, [24]);
    assert_eq!(device().kernel(&words, "other").unwrap().workgroup_size(), [1; 3]);
    let error = try_compile(&launched_with(24, 0)).unwrap_err();
    assert!(error.contains("needs a block size from 1"), "{error}");
}

#[test]
fn a_block_size_is_folded_and_stays_an_argument() {
    let words = compile(
        "func.func @host(%out: memref<2xindex>, %like: memref<50xf32>) {
           %zero = arith.constant 0 : index
           %one = arith.constant 1 : index
           %length = memref.dim %like, %zero : memref<50xf32>
           %last = arith.subi %length, %one : index
           %n = affine.apply affine_map<(n) -> (n ceildiv 8)>(%last)
           gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
               threads(%tx, %ty, %tz) in (%sx = %one, %sy = %n, %sz = %one) function(@main) {
             %last_thread = arith.subi %sy, %one : index
             %is_last = arith.cmpi eq, %ty, %last_thread : index
             scf.if %is_last {
               memref.store %n, %out[%zero] : memref<2xindex>
               memref.store %ty, %out[%one] : memref<2xindex>
             }
             gpu.terminator
           }
           return
         }",
    );
    let mut out = [0; 2];
    run(&words, [1; 3], &mut [&mut [70], &mut out]);
    assert_eq!(out, [70, 6]);
}

#[test]
fn the_body_of_a_launch_becomes_a_kernel() {
    let words = compile(
        r#"memref.global "private" constant @table : memref<2xi32> = dense<[100, 200]>
           func.func @look_up(%at: index) -> i32 {
             %table = memref.get_global @table : memref<2xi32>
             %entry = memref.load %table[%at] : memref<2xi32>
             return %entry : i32
           }
           func.func @host(%out: memref<2x4xi32>, %scale: i32, %blocks: index) {
             %one = arith.constant 1 : index
             %four = arith.constant 4 : index
             gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %one, %gz = %one)
                 threads(%tx, %ty, %tz) in (%sx = %four, %sy = %one, %sz = %one) function(@main)
                 workgroup(%shared : memref<4xi32, #gpu.address_space<workgroup>>) {
               %own = arith.index_cast %tx : index to i32
               %scaled = arith.muli %own, %scale : i32
               memref.store %scaled, %shared[%tx] : memref<4xi32, #gpu.address_space<workgroup>>
               gpu.barrier
               %last = arith.subi %sx, %one : index
               %mirror = arith.subi %last, %tx : index
               %is_first = arith.cmpi ult, %tx, %one : index
               cf.cond_br %is_first, ^done, ^write
             ^write:
               %other = memref.load %shared[%mirror] : memref<4xi32, #gpu.address_space<workgroup>>
               %entry = func.call @look_up(%bx) : (index) -> i32
               %sum = arith.addi %other, %entry : i32
               memref.store %sum, %out[%bx, %tx] : memref<2x4xi32>
               gpu.terminator
             ^done:
               gpu.terminator
             }
             return
           }"#,
    );
    let mut out = [0; 8];
    run(&words, [2, 1, 1], &mut [&mut [10], &mut out]);
    assert_eq!(out, [0, 120, 110, 100, 0, 220, 210, 200]);
}

#[test]
fn a_global_that_the_host_writes_is_no_table() {
    let text = |host: &str| {
        format!(
            r#"memref.global "private" @g : memref<i32> = dense<5>
               func.func @host(%out: memref<i32>, %new: i32) {{
                 %one = arith.constant 1 : index
                 %h = memref.get_global @g : memref<i32>
                 {host}
                 gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
                     threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one)
                     function(@main) {{
                   %g = memref.get_global @g : memref<i32>
                   %x = memref.load %g[] : memref<i32>
                   memref.store %x, %out[] : memref<i32>
                   gpu.terminator
                 }}
                 return
               }}"#
        )
    };
    let mut out = [0];
    run(&compile(&text("%old = memref.load %h[] : memref<i32>")), [1; 3], &mut [&mut out]);
    assert_eq!(out, [5]);
    let unknown = r#""mine.store"(%new) <{to = @g}> : (i32) -> ()"#;
    for write in ["memref.store %new, %h[] : memref<i32>", unknown] {
        // The global is the first argument now.
        run(&compile(&text(write)), [1; 3], &mut [&mut [42], &mut out]);
        assert_eq!(std::mem::take(&mut out), [42]);
    }
}
