//! What counts as a wrong result of a device.

use gyre_compiler::Floats;
use gyre_ir_core::FloatFormat;
use gyre_runtime::interpreter::{
    Datum, Element, Format, Grid, Interpreter, Layout, Mode, Semantics, Settings, View,
};
use gyre_runtime::{Comparison, Reference};

fn floats(numbers: &[f32]) -> Datum {
    let bytes = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let element = Element::number(Format::Float(FloatFormat::F32));
    View::new(bytes, element, Layout::dense(&[numbers.len() as i64])).unwrap().into()
}

/// `math.trunc` stands for an op whose meaning doesn't check its `index`: it negates without
/// checks.
fn semantics() -> Semantics {
    let mut semantics = gyre_runtime::semantics();
    semantics.define(|asm, op: gyre_math::Trunc| {
        let is_wide = asm.is_checked();
        asm.lanewise([op.operands(asm)[0]], op.result(asm), move |[x], _| {
            Ok(if is_wide { x.float() } else { -x.float() })
        });
        Ok(())
    });
    semantics
}

/// Each of four threads replaces its `%x` by `%y`. `device` says what a device has in its place.
fn compare(body: &str, input: [f32; 4], device: impl Fn(usize, f32) -> f32) -> Comparison {
    compare_in(Mode::Run, body, input, device)
}

fn compare_in(
    mode: Mode,
    body: &str,
    input: [f32; 4],
    device: impl Fn(usize, f32) -> f32,
) -> Comparison {
    let unit = crate::read(&format!(
        "gpu.module @kernels {{
          gpu.func @main(%a: memref<4xf32>) workgroup(%turns: memref<f32, 3>) kernel {{
            %i = gpu.thread_id x
            %x = memref.load %a[%i] : memref<4xf32>
            {body}
            memref.store %y, %a[%i] : memref<4xf32>
            gpu.return
          }}
        }}"
    ));
    let (semantics, ir, kernel) = (&semantics(), &unit.ir, crate::function(&unit, "main"));
    let (grid, settings) = (Grid::new([1; 3], [4, 1, 1]), Settings { mode, ..Settings::default() });
    let (inputs, outputs) = (&[floats(&input)], &[floats(&input)]);
    let interpreter = Interpreter::new(semantics, ir, kernel, settings).unwrap();
    interpreter.launch(grid, outputs, &mut Vec::new()).unwrap();

    let exact = outputs[0].as_view().unwrap().numbers().map(|bits| f32::from_bits(bits as u32));
    let found = floats(&Vec::from_iter(exact.enumerate().map(|(at, value)| device(at, value))));
    let floats = Floats::Exact;
    let reference = Reference {
        semantics,
        ir,
        function: kernel,
        grid: Some(grid),
        settings,
        floats,
        inputs,
        outputs,
    };
    reference.compare(&[found], &mut Vec::new())
}

fn difference(comparison: Comparison) -> Option<String> {
    comparison.difference.map(|difference| difference.to_string())
}

#[test]
fn exact_ops_allow_no_error() {
    let one_off = |at, value: f32| if at >= 2 { value.next_up() } else { value };
    let found = difference(compare("%y = arith.mulf %x, %x : f32", [1.0, 2.0, 3.0, 4.0], one_off));
    assert_eq!(found.unwrap(), "element [2] is 9.000001, but should be 9.0");
}

#[test]
fn a_function_may_be_off_by_its_error_and_no_more() {
    let (sine, input) = ("%y = math.sin %x : f32", [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(difference(compare(sine, input, |_, value| value.next_up().next_up())), None);
    let found = difference(compare(sine, input, |_, value| value * 1.0001)).unwrap();
    assert!(found.starts_with("element [0] is 0.8415551, but should be 0.84147096 ± "), "{found}");
}

#[test]
fn cancellation_magnifies_an_error() {
    let body = "%e = math.exp %x : f32
        %one = arith.constant 1.0 : f32
        %y = arith.subf %e, %one : f32";
    assert_eq!(difference(compare(body, [1e-5; 4], |_, value| value + f32::EPSILON)), None);
}

#[test]
fn subnormal_numbers_may_be_flushed() {
    let body = "%large = arith.constant 1.0e30 : f32\n%y = arith.mulf %x, %large : f32";
    assert_eq!(difference(compare(body, [1e-40; 4], |_, _| 0.0)), None);
}

#[test]
fn what_depends_on_the_order_of_threads_is_not_compared() {
    let body = "%y = memref.atomic_rmw addf %x, %turns[] : (f32, memref<f32, 3>) -> f32";
    let comparison = compare(body, [1.0; 4], |at, _| [1.0, 0.0, 3.0, 2.0][at]);
    assert_eq!(comparison.unordered, [0]);
    assert_eq!(difference(comparison), None);
}

#[test]
fn the_width_of_index_is_not_taken_for_the_order_of_threads() {
    let comparison = compare_in(Mode::Check, "%y = math.trunc %x : f32", [1.0; 4], |_, _| -1.0);
    assert_eq!(
        comparison.wide_index.unwrap().to_string(),
        "element [0] is -1.0, but should be 1.0"
    );
    assert!(comparison.unordered.is_empty());
}

#[test]
fn the_results_of_a_function_are_compared_too() {
    let unit = crate::read(
        "func.func @main(%x: f32) -> (i8, f32) {
          %seven = arith.constant 7 : i8
          %y = math.exp %x : f32
          return %seven, %y : i8, f32
        }",
    );
    let float = |x: f32| Datum::scalar(x.to_bits().into());
    let outputs = |byte, y| [float(1.0), Datum::scalar(byte), float(y)];
    let e = std::f32::consts::E;
    let reference = Reference {
        semantics: &gyre_runtime::semantics(),
        ir: &unit.ir,
        function: crate::function(&unit, "main"),
        grid: None,
        settings: Settings::default(),
        floats: Floats::Exact,
        inputs: &[float(1.0)],
        outputs: &outputs(7, e),
    };
    let wrong = |found: [Datum; 3]| {
        reference.compare(&found, &mut Vec::new()).difference.map(|it| it.argument)
    };
    assert_eq!(wrong(outputs(7, e.next_up())), None);
    assert_eq!(wrong(outputs(8, e)), Some(1));
    assert_eq!(wrong(outputs(7, 2.72)), Some(2));
}

#[test]
fn ops_on_tensors_have_their_errors_too() {
    let differs = |op: &str, scale: f32| {
        let body = format!(
            "%t = tensor.from_elements %x, %x, %x, %x : tensor<4xf32>
             %m = tensor.splat %x : tensor<4x4xf32>
             %r = {op}
             %y = tensor.extract %r[%i] : tensor<4xf32>"
        );
        compare(&body, [0.1, 0.2, 0.3, 0.4], |_, y| y * scale).difference.is_some()
    };
    let operands = "ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>";
    let barely_more = 1.0 + 2.0 * f32::EPSILON;
    assert!(differs(&format!("linalg.square {operands}"), barely_more));
    for op in [
        "math.exp %t : tensor<4xf32>".to_owned(),
        format!("linalg.softmax dimension(0) {operands}"),
        "linalg.matvec ins(%m, %t : tensor<4x4xf32>, tensor<4xf32>)
           outs(%t : tensor<4xf32>) -> tensor<4xf32>"
            .to_owned(),
    ] {
        assert!(!differs(&op, barely_more) && differs(&op, 1.001), "{op}");
    }
}
