//! Input that has more of MLIR than gyre knows.

use gyre_compiler::{Compiler, Source};

/// A file with some text beside the kernel's module, in a host function, and in the kernel.
fn compile(beside: &str, host: &str, kernel: &str) -> Result<Vec<u32>, String> {
    let text = format!(
        r#"module attributes {{dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little">}} {{
             {beside}
             gpu.module @kernels {{
               gpu.func @main(%x: f32, %m: memref<4xf32>) kernel
                   attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
                 {kernel}
                 gpu.return
               }}
             }}
             func.func @host(%x: f32, %m: memref<4xf32>, %p: !llvm.ptr) {{
               {host}
               return
             }}
             {beside_again}
           }}"#,
        beside_again = beside.replace('@', "@other_"),
    );
    let binary = Compiler::new().compile_one(&Source::new("k.mlir", text));
    binary.map(|binary| binary.words).map_err(|error| error.to_string())
}

#[test]
fn what_no_kernel_needs_changes_nothing() {
    let plain = compile("", "", "").unwrap();
    let schedule = r#"transform.named_sequence @schedule(%all: !transform.any_op)
          attributes {note = "}"} {
        %0 = transform.structured.match ops{["func.func"]} in %all // {
          : (!transform.any_op) -> !transform.any_op
        transform.yield
      }
      llvm.func @free(!llvm.ptr)"#;
    assert_eq!(compile(schedule, "", "").unwrap(), plain);
    let host = r#"%y = "mine.twice"(%x) {how = #mine.fast} : (f32) -> !mine.pair<f32>"#;
    assert_eq!(compile("", host, "").unwrap(), plain);
}

#[test]
fn a_skipped_op_is_left_out_of_the_outlined_program() {
    let text = "ml_program.global private mutable @seed(dense<0> : tensor<i64>) : tensor<i64>
        func.func private @stays()";
    let outlined = Compiler::new().outline(&Source::new("k.mlir", text), &()).unwrap().to_string();
    assert!(outlined.contains("@stays") && !outlined.contains("@seed"), "{outlined}");
}

#[test]
fn a_foreign_op_that_holds_known_ones_is_not_skipped() {
    let error = compile("mine.region { %one = arith.constant 1 : index }", "", "").unwrap_err();
    assert!(error.starts_with("k.mlir:2:") && error.contains("'mine'"), "{error}");
}

#[test]
fn a_missing_op_comes_with_the_way_to_replace_it() {
    for (op, advice) in [
        ("ml_program.global_store @g = %x : f32", "--one-shot-bufferize"),
        ("tm_tensor.sort dimension(0) outs(%m : memref<4xf32>)", "as loops in the model"),
        (r#""tosa.abs"(%x) : (f32) -> ()"#, "tosa-to-linalg"),
        (r#""mine.op"() : () -> ()"#, "'mine.op' is of no dialect"),
        ("%a = memref.alloc() : memref<4xf32, #mine.shared>", "memory space is unknown"),
        ("affine.prefetch %m[0], read, locality<3>, data : memref<4xf32>", "--lower-affine"),
        ("%v = vector.splat %x : vector<4xf32>", "write 'vector.broadcast'"),
        (r#"gpu.printf "%f" %x : f32"#, "a comma follows the format"),
        ("%e = memref.expand_shape %m [[0, 1]] : memref<4xf32> into memref<2x2xf32>", "MLIR 19"),
        ("%v = vector.braodcast %x : f32 to vector<4xf32>", "did you mean 'vector.broadcast'?"),
        ("vector.sort %x", "there is no op 'vector.sort'\n"),
    ] {
        let error = compile("", "", op).unwrap_err();
        assert!(error.starts_with("k.mlir:6:") && error.contains(advice), "{error}");
    }
}

#[test]
fn an_op_of_a_front_end_comes_with_the_command_that_lowers_it() {
    for (op, command) in [
        ("stablehlo.abs %x : tensor<4xf32>", "--stablehlo-legalize-to-linalg"),
        (r#""stablehlo.abs"(%x) : (tensor<4xf32>) -> tensor<4xf32>"#, "stablehlo-opt"),
        (r#""tosa.abs"(%x) : (tensor<4xf32>) -> tensor<4xf32>"#, "--tosa-to-linalg-pipeline"),
        (r#""torch.constant.none"() : () -> !torch.none"#, "torch-mlir-opt"),
    ] {
        let text = format!("func.func @main(%x: tensor<4xf32>) {{\n%y = {op}\nreturn\n}}");
        let error = Compiler::new().read(&Source::new("f.mlir", text)).unwrap_err().to_string();
        assert!(error.starts_with("f.mlir:2:6:") && error.contains(command), "{error}");
        assert!(!error.contains("generic syntax"), "{error}");
    }
}
