//! What a program on tensors can get wrong only while it runs.

use gyre_compiler::Source;
use gyre_runtime::{Array, Executable, Value};
use gyre_tests::device;

fn row(len: usize) -> Value {
    Array::new(&vec![1.0_f32; len], &[len]).into()
}

/// The first line of the error of a function, whose body starts in line 2.
fn error_of(body: &str, len: usize, number: i64) -> String {
    let text = format!("func.func @main(%a: tensor<?xf32>, %n: index) -> tensor<?xf32> {{{body}}}");
    let executable = Executable::read(&Source::new("wrong.mlir", text)).unwrap();
    let function = executable.load("main", device()).unwrap();
    let error = function.call(&[row(len), number.into()], &mut Vec::new()).unwrap_err();
    error.to_string().lines().next().unwrap().to_owned()
}

#[track_caller]
fn assert_error(error: &str, line: usize, cause: &str) {
    assert!(error.starts_with(&format!("wrong.mlir:{line}:")) && error.contains(cause), "{error}");
}

#[test]
fn sizes_that_disagree() {
    let body = "
        %b = tensor.empty(%n) : tensor<?xf32>
        %c = linalg.copy ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
        return %c : tensor<?xf32>";
    assert_error(&error_of(body, 3, 4), 3, "'linalg.copy' has sizes that disagree");
    assert_error(&error_of(body, 3, -1), 2, "'tensor.empty' has a negative size");
}

#[test]
fn a_slice_outside_its_tensor() {
    let body = "
        %b = tensor.extract_slice %a[1] [%n] [2] : tensor<?xf32> to tensor<?xf32>
        return %b : tensor<?xf32>";
    assert_error(&error_of(body, 5, 3), 2, "reaches outside its tensor in dimension 0");
}

#[test]
fn a_tensor_too_large_for_the_device() {
    let body = "
        %one = arith.constant 1.0 : f32
        %b = tensor.splat %one[%n] : tensor<?xf32>
        return %b : tensor<?xf32>";
    assert_error(&error_of(body, 1, 2_000_000_000), 3, "exceed the device's limit");
}

#[test]
fn more_terms_than_a_kernel_counts() {
    let body = "
        %one = arith.constant 1.0 : f32
        %ones = tensor.splat %one[%n, %n] : tensor<1x?x?xf32>
        %start = tensor.cast %a : tensor<?xf32> to tensor<1xf32>
        %sum = linalg.reduce { arith.addf } ins(%ones : tensor<1x?x?xf32>)
            outs(%start : tensor<1xf32>) dimensions = [1, 2]
        %b = tensor.cast %sum : tensor<1xf32> to tensor<?xf32>
        return %b : tensor<?xf32>";
    assert_error(&error_of(body, 1, 70_000), 5, "combines too many terms for one result");
}
