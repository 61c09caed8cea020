//! Ops that do the same work share a kernel.

use pretty_assertions::assert_eq;

use crate::command::{Folder, gyre};

/// Shorter products would all be fused into one kernel.
const WIDTH: usize = 40;

/// Layers that each multiply by a matrix of `%w`, on a tensor with some rows or with `?`.
fn model(layers: usize, rows: &str) -> String {
    let (stack, matrix) =
        (format!("tensor<{layers}x{WIDTH}x{WIDTH}xi32>"), format!("tensor<{WIDTH}x{WIDTH}xi32>"));
    let ty = format!("tensor<{rows}x{WIDTH}xi32>");
    let mut text = format!("func.func @main(%x0: {ty}, %w: {stack}) -> {ty} {{\n");
    for layer in 0..layers {
        text += &format!(
            "%w{layer} = tensor.extract_slice %w[{layer}, 0, 0] [1, {WIDTH}, {WIDTH}] [1, 1, 1]
                : {stack} to {matrix}
            %x{next} = linalg.matmul ins(%x{layer}, %w{layer} : {ty}, {matrix})
                outs(%x{layer} : {ty}) -> {ty}\n",
            next = layer + 1
        );
    }
    text + &format!("return %x{layers} : {ty}\n}}")
}

fn numbers(count: usize) -> String {
    format!("{:?}", Vec::from_iter((0..count).map(|index| index * index % 23)))
}

fn count_binaries(text: &str) -> usize {
    let folder = Folder::new();
    folder.write("model.mlir", text);
    folder.gyre("compile model.mlir -o out/").text();
    folder.list("out").len()
}

/// Runs a program as it is, and as `gyre compile` leaves it. Both must agree with the interpreter.
fn check(text: &str, arguments: &[&str]) {
    let run =
        |text: &str, flags: &[&str]| gyre(&[&["run", "-"], arguments, flags].concat(), text).text();
    let expected = run(text, &["--device=interpreter"]);
    assert_eq!(run(text, &[]), expected);
    assert_eq!(run(&gyre(&["compile", "-", "--emit=gpu"], text).text(), &[]), expected);
}

#[test]
fn more_layers_need_no_more_kernels() {
    for rows in ["5", "?"] {
        assert_eq!(count_binaries(&model(40, rows)), count_binaries(&model(4, rows)), "{rows}");
    }
}

#[test]
fn each_layer_reads_its_own_weights() {
    for rows in ["5", "?"] {
        check(&model(6, rows), &[&numbers(5 * WIDTH), &numbers(6 * WIDTH * WIDTH)]);
    }
}

#[test]
fn an_explanation_lists_the_ops_of_every_layer() {
    let text = gyre(&["run", "-", "zeros", "zeros", "--explain"], model(6, "5")).text();
    assert_eq!(text.matches("linalg.matmul").count(), 6, "{text}");
    assert!(text.matches("stored because").count() < 6, "{text}");
}

#[test]
fn ops_that_only_look_alike_keep_their_differences() {
    let text = "!all = memref<?xi32>
    !part = memref<3xi32, strided<[1], offset: ?>>
    func.func @main(%arg0: !all, %arg1: !all, %arg2: !all, %at: index) {
      linalg.sub ins(%arg0, %arg1 : !all, !all) outs(%arg2 : !all)
      linalg.sub ins(%arg2, %arg0 : !all, !all) outs(%arg1 : !all)
      linalg.sub ins(%arg1, %arg1 : !all, !all) outs(%arg0 : !all)
      linalg.sub ins(%arg0, %arg1 : !all, !all) outs(%arg0 : !all)
      %two = arith.constant 2 : i32
      %three = arith.constant 3 : i32
      %one = arith.constant 1 : index
      %four = arith.constant 4 : index
      %first = memref.subview %arg2[%one] [3] [1] : !all to !part
      %second = memref.subview %arg1[%four] [3] [1] : !all to !part
      %third = memref.subview %arg2[%at] [3] [1] : !all to !part
      linalg.fill ins(%two : i32) outs(%first : !part)
      linalg.fill ins(%three : i32) outs(%first : !part)
      linalg.fill ins(%three : i32) outs(%second : !part)
      linalg.fill ins(%three : i32) outs(%third : !part)
      return
    }";
    check(text, &[&numbers(9), "[9,8,7,6,5,4,3,2,1]", "zeros:9", "5"]);
}

#[test]
fn a_failed_assertion_points_to_its_own_op() {
    let all_true = |name: &str| {
        format!(
            "linalg.map ins(%{name} : memref<2xi1>) outs(%out : memref<2xi1>) (%x: i1, %old: i1) {{
              cf.assert %x, \"false\"
              linalg.yield %x : i1
            }}\n"
        )
    };
    let head = "func.func @main(%a: memref<2xi1>, %b: memref<2xi1>, %out: memref<2xi1>) {";
    let text = format!("{head}\n{}{}return\n}}", all_true("a"), all_true("b"));
    let error = gyre(&["run", "-", "[true,true]", "[true,false]", "zeros"], text).refusal();
    assert!(error.starts_with("<stdin>:7:"), "{error}");
}
