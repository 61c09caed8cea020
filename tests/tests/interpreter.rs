//! The interpreter finds what a driver hides.

use gyre_tests::compile;
use gyre_tests::interpreter::Module;

/// What two invocations leave in a buffer that starts as `[1, 0]`. `%x` is their own element.
fn run(body: &str) -> Result<Vec<u8>, String> {
    let words = compile(&format!(
        "gpu.module @k {{
          gpu.func @main(%m: memref<2xi8>) kernel
              attributes {{known_block_size = array<i32: 2, 1, 1>}} {{
            %i = gpu.thread_id x
            %x = memref.load %m[%i] : memref<2xi8>
            %nine = arith.constant 9 : i8
            {body}
            memref.store %r, %m[%i] : memref<2xi8>
            gpu.return
          }}
        }}"
    ));
    let mut buffers = [vec![1, 0]];
    Module::new(&words).run(&mut buffers).map(|()| buffers[0].clone())
}

#[test]
fn undefined_behaviour_is_an_error() {
    assert_eq!(run("%r = arith.subi %nine, %x : i8"), Ok(vec![8, 9]));
    let beyond = "%j = arith.addi %i, %i : index\n%r = memref.load %m[%j] : memref<2xi8>";
    let alone = "%p = arith.trunci %x : i8 to i1\nscf.if %p { gpu.barrier }
        %r = arith.addi %x, %nine : i8";
    for (body, cause) in [
        ("%r = arith.divui %nine, %x : i8", "OpUDiv: it divides by zero"),
        (beyond, "OpLoad: it is out of bounds"),
        (alone, "the invocations don't reach the same barrier"),
    ] {
        assert_eq!(run(body), Err(cause.to_owned()));
    }
}
