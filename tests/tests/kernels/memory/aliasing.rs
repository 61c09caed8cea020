//! Buffers may overlap unless something proves that they don't.

use gyre_compiler::{Aliasing, CompileOptions, Compiler, Source, Target};
use gyre_tests::{compile, run, validate};
use rspirv::spirv::{Decoration, Op};

use super::{bindings_with, file, instructions, iota, plain};

fn aliased_with(options: CompileOptions, text: &str) -> Vec<u32> {
    let binary = Compiler::with_options(options).compile_one(&Source::new("t.mlir", text)).unwrap();
    validate(&binary.words);
    let bindings = binary.reflection.entry_points[0].bindings.iter();
    let reflected = Vec::from_iter(bindings.filter(|it| it.may_alias).map(|it| it.binding));
    assert_eq!(bindings_with(&binary.words, Decoration::Aliased), reflected);
    reflected
}

fn aliased(aliasing: Aliasing, text: &str) -> Vec<u32> {
    aliased_with(CompileOptions { aliasing, ..Default::default() }, text)
}

/// The runner gives each binding a buffer of its own, so this moves binding 1 onto binding 0.
fn with_one_buffer_twice(mut words: Vec<u32>) -> Vec<u32> {
    let decorate = 4 << 16 | Op::Decorate as u32;
    let is_it = |it: &[u32]| it[0] == decorate && it[2..] == [Decoration::Binding as u32, 1];
    let start = words.windows(4).position(is_it).expect("there is a binding 1");
    words[start + 3] = 0;
    words
}

/// A kernel whose three arguments have some attributes.
fn kernel([a, b, c]: [&str; 3]) -> String {
    format!(
        "gpu.module @kernels {{
           gpu.func @main(%a: memref<8xi32> {a}, %b: memref<8xi32> {b}, %c: memref<8xi32> {c})
               kernel attributes {{known_block_size = array<i32: 8, 1, 1>}} {{
             %i = gpu.thread_id x
             %x = memref.load %a[%i] : memref<8xi32>
             memref.store %x, %b[%i] : memref<8xi32>
             memref.store %x, %c[%i] : memref<8xi32>
             gpu.return
           }}
         }}"
    )
}

/// `@go` launches the kernel with its two arguments and a fresh buffer.
fn host(visibility: &str, others: &str) -> String {
    format!(
        "!m = memref<8xi32>
         module attributes {{gpu.container_module}} {{
           {}
           func.func {visibility} @go(%a: !m, %b: !m) -> !m {{
             %n = arith.constant 1 : index
             %c = memref.alloc() : !m
             gpu.launch_func @kernels::@main blocks in (%n, %n, %n) threads in (%n, %n, %n)
               args(%a : !m, %b : !m, %c : !m)
             return %c : !m
           }}
           func.func private @fill(!m)
           func.func private @fetch() -> !m
           memref.global @global : !m
           {others}
         }}",
        kernel([""; 3])
    )
}

/// `body` defines `%second` from `%p` and `%q`, which are fresh, and `%given`, which is not.
fn called_with(body: &str) -> String {
    let main = format!(
        "func.func @main(%given: !m, %flag: i1) {{
           %p = memref.alloc() : !m
           %q = gpu.alloc () : !m
           {body}
           call @go(%p, %second) : (!m, !m) -> !m
           return
         }}"
    );
    host("private", &main)
}

#[test]
fn arguments_and_options_say_what_may_overlap() {
    let [restrict, says_aliased, relaxed] = ["Restrict", "Aliased", "RelaxedPrecision"]
        .map(|name| format!("{{spirv.decoration = #spirv.decoration<{name}>}}"));
    let by_default = |attrs| aliased(Aliasing::UnlessProven, &kernel(attrs));
    assert_eq!(by_default(["", "", ""]), [0, 1, 2]);
    assert_eq!(by_default([&relaxed, "", ""]), [0, 1, 2]);
    assert_eq!(by_default(["", "{llvm.noalias}", ""]), [0, 2]);
    assert_eq!(by_default([&restrict, "{llvm.noalias}", ""]), [0; 0]);
    assert_eq!(aliased(Aliasing::Possible, &kernel([&restrict, "", ""])), [1, 2]);
    assert_eq!(aliased(Aliasing::Never, &kernel([""; 3])), [0; 0]);
    assert_eq!(aliased(Aliasing::Never, &kernel([&says_aliased, &says_aliased, ""])), [0, 1]);
    let webgpu = CompileOptions { target: Some(Target::WebGpu), ..Default::default() };
    assert_eq!(aliased_with(webgpu, &kernel([""; 3])), [0; 0]);
}

#[test]
fn launches_with_distinct_allocations_are_a_proof() {
    let distinct = [
        "%second = memref.cast %q : !m to !m",
        "%second = memref.cast %given : !m to !m",
        "%second = memref.cast %given : !m to !m
         memref.copy %given, %p : !m to !m",
        "%second = memref.get_global @global : !m",
        "%second = func.call @fetch() : () -> !m",
        "%second = memref.cast %q : !m to !m
         func.call @fill(%p) : (!m) -> ()
         func.call @fill(%q) : (!m) -> ()",
    ];
    for body in distinct {
        assert_eq!(aliased(Aliasing::UnlessProven, &called_with(body)), [0; 0], "{body}");
    }
    assert_eq!(aliased(Aliasing::Possible, &called_with(distinct[0])), [0, 1, 2]);
}

#[test]
fn a_launch_that_may_pass_one_buffer_twice_is_no_proof() {
    let overlapping = [
        "%second = memref.cast %p : !m to !m",
        "%second = arith.select %flag, %p, %q : !m",
        "%second = scf.execute_region -> !m { scf.yield %p : !m }",
        "cf.br ^next(%p : !m)  ^next(%second: !m):",
        "func.call @fill(%p) : (!m) -> ()
         %second = func.call @fetch() : () -> !m",
        "%box = memref.alloca() : memref<!m>
         memref.store %p, %box[] : memref<!m>
         %second = memref.load %box[] : memref<!m>",
        "%box = memref.alloca() : memref<1x!m>
         affine.store %p, %box[0] : memref<1x!m>
         %second = affine.load %box[0] : memref<1x!m>",
        "%address = builtin.unrealized_conversion_cast %p : !m to i64
         %second = builtin.unrealized_conversion_cast %address : i64 to !m",
        "%second = memref.cast %q : !m to !m
         %f = func.constant @go : (!m, !m) -> !m
         func.call_indirect %f(%p, %p) : (!m, !m) -> !m",
    ];
    for body in overlapping {
        assert_eq!(aliased(Aliasing::UnlessProven, &called_with(body)), [0, 1], "{body}");
    }
    let namesake = called_with(
        "%second = memref.cast %p : !m to !m
         builtin.module { func.func private @go(!m, !m) -> !m }",
    );
    assert!(aliased(Aliasing::UnlessProven, &namesake).starts_with(&[0, 1]));
    for uncalled in [host("", ""), host("private", "")] {
        assert_eq!(aliased(Aliasing::UnlessProven, &uncalled), [0, 1]);
    }
}

#[test]
fn a_store_through_one_argument_shows_through_another() {
    let words = plain(
        "(%a: memref<8xi32>, %b: memref<8xi32>, %out: memref<8xi32>)",
        "%one = arith.constant 1 : i32
         %two = arith.constant 2 : i32
         memref.store %one, %a[%i] : memref<8xi32>
         memref.store %two, %b[%i] : memref<8xi32>
         %x = memref.load %a[%i] : memref<8xi32>
         memref.store %x, %out[%i] : memref<8xi32>",
    );
    let mut out = [0; 8];
    run(&with_one_buffer_twice(words), [1; 3], &mut [&mut [0; 8], &mut [0; 8], &mut out]);
    assert_eq!(out, [2; 8]);
}

#[test]
fn accesses_are_not_merged_across_a_store_to_another_argument() {
    let words = plain(
        "(%a: memref<8x4xi32>, %b: memref<8x4xi32>)",
        "scf.for %j = %c0 to %c4 step %c1 {
           %x = memref.load %a[%i, %j] : memref<8x4xi32>
           %next = arith.addi %j, %c1 : index
           %k = arith.remui %next, %c4 : index
           memref.store %x, %b[%i, %k] : memref<8x4xi32>
         }",
    );
    let mut data = iota::<32>();
    run(&with_one_buffer_twice(words), [1; 3], &mut [&mut data, &mut [0; 32]]);
    assert_eq!(data, iota().map(|n| n / 4 * 4));
}

#[test]
fn a_load_sees_what_another_invocation_wrote_through_another_argument() {
    let words = plain(
        "(%a: memref<8xi32>, %b: memref<8xi32>, %out: memref<8xi32>)",
        "%other = arith.xori %i, %c1 : index
         %first = memref.load %a[%i] : memref<8xi32>
         scf.for %round = %c0 to %c3 step %c1 {
           %x = memref.load %a[%i] : memref<8xi32>
           %y = arith.addi %x, %first : i32
           memref.store %y, %out[%i] : memref<8xi32>
           gpu.barrier
           memref.store %y, %b[%other] : memref<8xi32>
           gpu.barrier
         }",
    );
    let mut out = [0; 8];
    run(&with_one_buffer_twice(words), [1; 3], &mut [&mut iota::<8>(), &mut [0; 8], &mut out]);
    assert_eq!(out, iota().map(|i| 3 * i + (i ^ 1)));
}

/// Sums `weights[j] * rows[i][j]` twice, with a barrier between. Neither array is whole vectors.
#[test]
fn loads_before_the_first_store_are_merged() {
    let sum = |name: &str, start: &str| {
        format!(
            "{name} = scf.for %j = %c0 to %c9 step %c1 iter_args(%sum = {start}) -> i32 {{
               %w = memref.load %weights[%j] : memref<9xi32>
               %x = memref.load %rows[%i, %j] : memref<8x9xi32>
               %product = arith.muli %w, %x : i32
               %next = arith.addi %sum, %product : i32
               scf.yield %next : i32
             }}"
        )
    };
    let body = format!(
        "%c9 = arith.constant 9 : index
         %zero = arith.constant 0 : i32
         {}
         gpu.barrier
         {}
         memref.store %twice, %out[%i] : memref<8xi32>",
        sum("%once", "%zero"),
        sum("%twice", "%once"),
    );
    let words =
        plain("(%weights: memref<9xi32>, %rows: memref<8x9xi32>, %out: memref<8xi32>)", &body);
    let (id, weights, rows) = (1, 3, 9);
    assert_eq!(instructions(&words, Op::Load).len(), id + weights + rows);
    let mut out = [0; 8];
    run(&words, [1; 3], &mut [&mut iota::<9>(), &mut iota::<72>(), &mut out]);
    assert_eq!(out, iota().map(|i| (0..9).map(|j| 2 * j * (9 * i + j)).sum::<i32>()));
}

#[test]
fn a_word_that_another_argument_may_write_is_loaded_atomically() {
    let atomic_loads = |columns: u32| {
        let body = format!(
            "%zero = arith.constant 0 : i8
             %sum = scf.for %j = %c0 to %c{columns} step %c1 iter_args(%sum = %zero) -> i8 {{
               %x = memref.load %in[%i, %j] : memref<8x4xi8>
               %next = arith.addi %sum, %x : i8
               scf.yield %next : i8
             }}
             memref.store %sum, %out[%i] : memref<8xi8>"
        );
        let words = compile(&file("", "", "(%in: memref<8x4xi8>, %out: memref<8xi8>)", &body));
        instructions(&words, Op::AtomicLoad).len()
    };
    assert_eq!([atomic_loads(3), atomic_loads(4)], [1, 0]);
}
