//! A binary gets the workarounds of every driver, unless the user names one.

use gyre_compiler::{CompileOptions, Compiler, Driver, Source};

/// A kernel whose module has some attributes, and that stores what an op makes of `%x` and `%y`.
fn compile(driver: Option<Driver>, attributes: &str, op: &str, [from, to]: [&str; 2]) -> String {
    let text = format!(
        "gpu.module @kernels attributes {{{attributes}}} {{
           gpu.func @main(%x: {from}, %y: {from}, %out: memref<{to}>) kernel
               attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
             %r = {op} %x, %y : {from}
             memref.store %r, %out[] : memref<{to}>
             gpu.return
           }}
         }}"
    );
    let options = CompileOptions { driver, keep_mlir: true, ..CompileOptions::default() };
    let binary = Compiler::with_options(options).compile_one(&Source::new("k.mlir", text));
    binary.unwrap().mlir.unwrap()
}

/// Whether a binary avoids NVIDIA's narrow integers and its maxima, and lavapipe's comparisons.
fn workarounds(driver: Option<Driver>, attributes: &str) -> [bool; 3] {
    let text = |op, types| compile(driver, attributes, op, types);
    [
        text("arith.addi", ["i16", "i16"]).contains("spirv.SConvert"),
        !text("arith.maxui", ["i32", "i32"]).contains("spirv.GL.UMax"),
        !text("arith.cmpi slt,", ["i64", "i1"]).contains("spirv.SLessThan"),
    ]
}

#[test]
fn a_named_driver_gets_only_its_own_workarounds() {
    assert_eq!(workarounds(None, ""), [true, true, true]);
    assert_eq!(workarounds(Some(Driver::Nvidia), ""), [true, true, false]);
    assert_eq!(workarounds(Some(Driver::Lavapipe), ""), [false, false, true]);
}

#[test]
fn a_file_can_drop_no_workaround() {
    assert_eq!(workarounds(None, r#"gyre.driver = "nvidia""#), [true, true, true]);
}
