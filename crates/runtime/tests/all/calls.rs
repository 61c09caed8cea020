//! Calling a function from Rust.

use gyre_runtime::interpreter::{
    Datum, Element, Format, Interpreter, Layout, MistakeKind, Mode, Settings, View,
};

use crate::{function, read};

fn prepare(text: &str) -> Result<Interpreter, String> {
    let (unit, settings) = (read(text), Settings { mode: Mode::Check, ..Settings::default() });
    let main = function(&unit, "main");
    Interpreter::new(&gyre_runtime::semantics(), &unit.ir, main, settings)
        .map_err(|it| it.to_string())
}

fn bytes(numbers: &[u8]) -> Datum {
    let layout = Layout::dense(&[numbers.len() as i64]);
    View::new(numbers.into(), Element::number(Format::signless(8)), layout).unwrap().into()
}

const COUNT: &str = "memref.global @calls : memref<i8> = dense<0>
    func.func @main(%out: memref<2xi8>, %k: i8) -> i8 {
      %c1 = arith.constant 1 : index
      %calls = memref.get_global @calls : memref<i8>
      %before = memref.atomic_rmw addi %k, %calls[] : (i8, memref<i8>) -> i8
      memref.store %k, %out[%c1] : memref<2xi8>
      return %before : i8
    }";

#[test]
fn threads_share_an_interpreter_and_each_call_has_fresh_globals() {
    let interpreter = prepare(COUNT).unwrap();
    std::thread::scope(|scope| {
        for k in [3, 4] {
            let interpreter = &interpreter;
            scope.spawn(move || {
                let args = [bytes(&[1, 2]), Datum::scalar(k)];
                assert_eq!(interpreter.call(&args, &mut Vec::new()).unwrap()[0].bits(), [0]);
                assert_eq!(Vec::from_iter(args[0].as_view().unwrap().numbers()), [1, k]);
            });
        }
    });
}

#[test]
fn arguments_must_fit() {
    let interpreter = prepare(COUNT).unwrap();
    let scalar = || Datum::scalar(0);
    for args in
        [&[][..], &[bytes(&[0; 3]), scalar()], &[scalar(), scalar()], &[bytes(&[0; 2]), bytes(&[])]]
    {
        let mistake = interpreter.call(args, &mut Vec::new()).unwrap_err();
        assert_eq!(mistake.kind(), MistakeKind::Arguments, "{mistake}");
    }
}

#[test]
fn what_has_no_meaning_is_refused_before_anything_runs() {
    let refusal = |body: &str| {
        let text = format!("func.func private @exit()\nfunc.func @main() {{\n{body}\nreturn\n}}");
        prepare(&text).unwrap_err()
    };
    assert_eq!(
        refusal("call @exit() : () -> ()"),
        "'func.call' calls @exit, which is external and not known"
    );
    assert!(
        refusal("%0 = arith.constant 1 : i128")
            .ends_with("the type i128, which can't be interpreted")
    );
    assert!(refusal("%0 = spirv.Constant 1 : i32").ends_with("can't be interpreted"));
    assert!(refusal("%0 = ub.poison : vector<65536x65536xi8>").ends_with("lanes"));
}

#[test]
fn a_known_external_function_needs_its_signature() {
    for name in ["printMemrefF32", "printF32"] {
        let text = format!(
            "func.func private @{name}(i32)
            func.func @main(%x: i32) {{ call @{name}(%x) : (i32) -> () return }}"
        );
        assert!(prepare(&text).unwrap_err().ends_with("is known, but with another signature"));
    }
}

#[test]
fn deep_nesting_needs_no_large_stack() {
    let (opened, closed) = ("scf.execute_region {\n".repeat(1000), "scf.yield }\n".repeat(1000));
    let text =
        format!("func.func @main() {{\n{opened}vector.print str \"deep\"\n{closed}return\n}}");
    let small_stack = std::thread::Builder::new().stack_size(512 << 10);
    let printed = small_stack.spawn(move || {
        let mut printed = Vec::new();
        prepare(&text).unwrap().call(&[], &mut printed).unwrap();
        printed
    });
    assert_eq!(printed.unwrap().join().unwrap(), b"deep");
}

#[test]
fn written_arguments_are_followed_through_views_calls_and_loops() {
    let unit = read(
        "!row = memref<4xf32>
        func.func private @printMemrefF32(memref<*xf32>)
        func.func private @fill(%from: !row, %to: memref<?xf32>) {
          memref.copy %from, %to : !row to memref<?xf32>
          return
        }
        func.func @main(%read: !row, %called: !row, %carried: !row, %printed: !row, %i: index) {
          %cast = memref.cast %called : !row to memref<?xf32>
          call @fill(%read, %cast) : (!row, memref<?xf32>) -> ()
          scf.for %k = %i to %i step %i iter_args(%row = %carried) -> !row {
            memref.copy %read, %row : !row to !row
            scf.yield %row : !row
          }
          %unranked = memref.cast %printed : !row to memref<*xf32>
          call @printMemrefF32(%unranked) : (memref<*xf32>) -> ()
          return
        }",
    );
    let written = gyre_runtime::written_arguments(&unit.ir, function(&unit, "main"));
    assert_eq!(written, [false, true, true, false, false]);
}

#[test]
fn a_type_cast_that_would_move_padding_is_refused() {
    let unit = crate::read(
        "func.func @main(%whole: memref<vector<2x3xi32>>) {
          %lanes = vector.type_cast %whole : memref<vector<2x3xi32>> to memref<2x3xi32>
          return
        }",
    );
    let (semantics, main) = (gyre_runtime::semantics(), crate::function(&unit, "main"));
    let error = Interpreter::new(&semantics, &unit.ir, main, Settings::default()).unwrap_err();
    assert!(error.to_string().ends_with("the padding of rows"), "{error}");
}
