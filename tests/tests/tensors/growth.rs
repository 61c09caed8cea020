//! The generated code grows in step with the source, also where fusion could repeat it.

use gyre_compiler::offload::Destination;
use gyre_compiler::{Compiler, Source};

/// A function on `!t` of some steps. In each, `%in` is the last one's result, `%out` its own, and
/// `#` its number.
fn chain(ty: &str, step: &str, steps: usize) -> String {
    let mut body = String::new();
    for number in 0..steps {
        let step = step.replace("%in", "%v#").replace("%out", &format!("%v{}", number + 1));
        body += &step.replace('#', &number.to_string());
        body += "\n";
    }
    format!("!t = {ty}\nfunc.func @main(%v0: !t, %x: f32) -> !t {{\n{body}return %v{steps} : !t }}")
}

#[track_caller]
fn assert_linear(program: impl Fn(usize) -> String) {
    let [short, long] = [40, 160].map(|steps| {
        let compiler = Compiler::new();
        let source = Source::new("chain.mlir", program(steps));
        let mut unit = compiler.read(&source).unwrap().into_unit();
        compiler.offload(&mut unit, &Destination::default()).unwrap();
        unit.root.walk(&unit.ir).count()
    });
    assert!(long <= 5 * short, "four times the steps make {long} ops of {short}");
}

#[test]
fn stencils_with_padding() {
    let step = "
        %wide# = tensor.pad %in low[1] high[1] { ^bb0(%i: index): tensor.yield %x : f32 }
            : !t to tensor<10xf32>
        %left# = tensor.extract_slice %wide#[0] [8] [1] : tensor<10xf32> to !t
        %right# = tensor.extract_slice %wide#[2] [8] [1] : tensor<10xf32> to !t
        %out = arith.addf %left#, %right# : !t";
    assert_linear(|steps| chain("tensor<8xf32>", step, steps));
}

#[test]
fn products_that_are_unrolled() {
    let step = "%out = linalg.matmul ins(%in, %v0 : !t, !t) outs(%in : !t) -> !t";
    assert_linear(|steps| chain("tensor<4x4xf32>", step, steps));
}

#[test]
fn sizes_that_are_long_sums() {
    let step = "
        %bits# = arith.bitcast %x : f32 to i32
        %size# = arith.index_cast %bits# : i32 to index
        %more# = tensor.splat %x[%size#] : !t
        %out = tensor.concat dim(0) %in, %more# : (!t, !t) -> !t";
    assert_linear(|steps| chain("tensor<?xf32>", step, steps));
}

#[test]
fn branches_in_one_body() {
    let step = "
        %limit# = arith.constant #.0 : f32
        %is_below# = arith.cmpf olt, %v0, %limit# : f32
        %out = scf.if %is_below# -> f32 {
          %product = arith.mulf %in, %x : f32
          scf.yield %product : f32
        } else {
          scf.yield %in : f32
        }";
    let map = "
        func.func @map(%a: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
          %b = linalg.map ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>)
              (%element: f32, %unused: f32) {
            %result = func.call @main(%element, %x) : (f32, f32) -> f32
            linalg.yield %result : f32
          }
          return %b : tensor<8xf32>
        }";
    assert_linear(|steps| chain("f32", step, steps) + map);
}
