//! One compiler in a process that lives long. This binary has one test, since it counts all memory.

use std::alloc::System;

use gyre_compiler::{CompileOptions, Compiler, Source};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const THREADS: usize = 2;

fn bytes_in_use() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

/// Each kernel has names, a type and a constant of its own. One in ten has an error.
fn compile(compiler: &Compiler, n: usize) {
    let is_valid = !n.is_multiple_of(10);
    let (ty, element) = (format!("memref<{}xi32>", n + 1), if is_valid { "i32" } else { "i16" });
    let text = format!(
        "gpu.module @module{n} {{
          gpu.func @kernel{n}(%out: {ty}) kernel
              attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
            %i = arith.constant {n} : index
            %x = arith.constant {n} : {element}
            memref.store %x, %out[%i] : {ty}
            gpu.return
          }}
        }}"
    );
    assert_eq!(compiler.compile(&Source::new(format!("{n}.mlir"), text)).is_ok(), is_valid);
}

#[test]
fn ten_thousand_compilations_on_shared_threads_leave_nothing_behind() {
    let compiler =
        &Compiler::with_options(CompileOptions { debug_info: true, ..Default::default() });
    let compile_all = |numbers: std::ops::Range<usize>| {
        let share = &|first| numbers.clone().skip(first).step_by(THREADS);
        std::thread::scope(|scope| {
            let spawn =
                |first| scope.spawn(move || share(first).for_each(|n| compile(compiler, n)));
            Vec::from_iter((0..THREADS).map(spawn)).into_iter().for_each(|it| it.join().unwrap());
        });
    };
    // Some tables are made on first use.
    compile_all(0..20);
    let before = bytes_in_use();
    compile_all(20..10_020);
    let after = bytes_in_use();
    // The test harness may allocate a little meanwhile. One byte per compilation would be more.
    assert!(after < before + 4096, "from {before} to {after} bytes");
}
