//! Functions whose launches run on Mesa's CPU driver.

use std::fmt::Write;

use gyre_compiler::Source;
use gyre_ir_core::Unit;
use gyre_ir_core::analysis::Visibility;
use gyre_runner::{Device, DeviceChoice};
use gyre_runtime::interpreter::{MistakeKind, Settings};
use gyre_runtime::{Array, Error, Executable, Function, Value};

pub fn open() -> Device {
    Device::open(DeviceChoice::Cpu).unwrap()
}

pub fn read(text: &str) -> Executable {
    Executable::read(&Source::new("test.mlir", text)).unwrap()
}

pub fn call(function: &Function, args: &[Value]) -> Result<Vec<Value>, Error> {
    function.call(args, &mut Vec::new())
}

/// A function with one launch of `%n` blocks, between some code of the host.
pub fn launching(signature: &str, before: &str, kernel: &str, after: &str) -> Executable {
    read(&format!(
        "func.func @main{signature} {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          {before}
          gpu.launch blocks(%i, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
              threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {{
            {kernel}
            gpu.terminator
          }}
          {after}
        }}"
    ))
}

/// Adds `%k` to each element of `%a`, and also returns the old ones.
fn adder() -> Executable {
    launching(
        "(%a: memref<?xi32>, %k: i32) -> memref<?xi32>",
        "%n = memref.dim %a, %c0 : memref<?xi32>
         %old = gpu.alloc (%n) : memref<?xi32>",
        "%x = memref.load %a[%i] : memref<?xi32>
         %y = arith.addi %x, %k : i32
         memref.store %x, %old[%i] : memref<?xi32>
         memref.store %y, %a[%i] : memref<?xi32>",
        "return %old : memref<?xi32>",
    )
}

pub fn numbers(value: &Value) -> Vec<i32> {
    value.as_array().unwrap().to_vec().unwrap()
}

#[test]
fn a_device_prints_what_the_interpreter_does() {
    let device = open();
    insta::glob!("../cases", "device/*.mlir", |path| {
        let executable = read(&std::fs::read_to_string(path).unwrap());
        let (Unit { ir, root }, mut out) = (executable.unit(), String::new());
        for function in gyre_runtime::host_functions(ir, *root) {
            if function.visibility(ir) != Visibility::Public {
                continue;
            }
            let (name, mut expected) = (function.sym_name(ir).as_str(ir), Vec::new());
            let reference = executable.interpret(name, Settings::default()).unwrap();
            reference.call(&[], &mut expected).unwrap();
            let expected = String::from_utf8(expected).unwrap();

            let loaded = executable.load(name, &device).unwrap();
            // The later calls get memory that holds old results, and replay commands.
            for _ in 0..3 {
                let mut printed = Vec::new();
                loaded.call(&[], &mut printed).unwrap();
                assert_eq!(String::from_utf8(printed).unwrap(), expected, "{name}");
            }
            let launches = loaded.profile(&[], &mut Vec::new()).unwrap().1.launches;
            let interpreted = launches.iter().filter(|launch| launch.time.is_none()).count();
            _ = writeln!(out, "\n# {name}: {interpreted} of {} interpreted", launches.len());
            out += &expected;
        }
        insta::assert_snapshot!(out);
    });
}

#[test]
fn arrays_pass_between_functions_devices_and_the_interpreter() {
    let (program, a) = (adder(), Array::new(&[1, 2], &[2]));
    let functions = [
        program.load("main", &open()).unwrap(),
        program.load("main", &open()).unwrap(),
        program.interpret("main", Settings::default()).unwrap(),
    ];
    let order = [0, 0, 1, 2, 0];
    let old = order.map(|which| call(&functions[which], &[(&a).into(), 10.into()]).unwrap());
    drop(functions);
    assert_eq!(a.to_vec::<i32>().unwrap(), [51, 52]);
    assert_eq!(old.map(|results| numbers(&results[0])[0]), [1, 11, 21, 31, 41]);
}

#[test]
fn a_result_may_be_a_view_of_an_argument() {
    let program = launching(
        "(%a: memref<4xi32>) -> memref<2xi32, strided<[2], offset: 1>>",
        "%n = memref.dim %a, %c0 : memref<4xi32>",
        "%x = memref.load %a[%i] : memref<4xi32>
         %y = arith.addi %x, %x : i32
         memref.store %y, %a[%i] : memref<4xi32>",
        "%odd = memref.subview %a[1] [2] [2]
           : memref<4xi32> to memref<2xi32, strided<[2], offset: 1>>
         return %odd : memref<2xi32, strided<[2], offset: 1>>",
    );
    let double = program.load("main", &open()).unwrap();
    let args = [Array::new(&[1, 2, 3, 4], &[4]).into()];
    let odd = call(&double, &args).unwrap().remove(0);
    call(&double, &args).unwrap();
    assert_eq!(numbers(&odd), [8, 16]);
}

#[test]
fn threads_share_a_function_and_an_array() {
    let (add, shared) = (adder().load("main", &open()).unwrap(), Array::new(&[0; 64], &[64]));
    std::thread::scope(|scope| {
        for thread in 1..=4 {
            let (add, shared) = (&add, &shared);
            scope.spawn(move || {
                let own = Array::new(&[0; 64], &[64]);
                for trip in 0..25 {
                    call(add, &[shared.into(), 1.into()]).unwrap();
                    let old = call(add, &[(&own).into(), thread.into()]).unwrap();
                    assert_eq!(numbers(&old[0]), [trip * thread; 64]);
                }
            });
        }
    });
    assert_eq!(shared.to_vec::<i32>().unwrap(), [100; 64]);
}

#[test]
fn ten_thousand_calls_keep_no_more_memory_than_the_first() {
    let device = open();
    let add = adder().load("main", &device).unwrap();
    let mut most = [0; 2];
    for trip in 0..10_000 {
        let length = 1 + trip * 37 % 200;
        call(&add, &[Array::new(&vec![0; length], &[length]).into(), 1.into()]).unwrap();
        let peak = &mut most[usize::from(trip >= 400)];
        *peak = device.allocated_bytes().max(*peak);
    }
    assert!(most[1] <= most[0], "{most:?}");
    drop(add);
    assert_eq!(device.allocated_bytes(), 0);
}

#[test]
fn more_scalars_than_push_constants_hold_still_arrive() {
    let names = Vec::from_iter((0..5).map(|index| format!("%v{index}")));
    let parameters = String::from_iter(names.iter().map(|it| format!("{it}: vector<4xi64>, ")));
    let stores = names.iter().zip(0..).map(|(name, row)| {
        format!(
            "%r{row} = arith.constant {row} : index
            vector.store {name}, %out[%r{row}, %c0] : memref<5x4xi64>, vector<4xi64>\n"
        )
    });
    let program = launching(
        &format!("({parameters}%out: memref<5x4xi64>)"),
        "%n = arith.constant 1 : index",
        &String::from_iter(stores),
        "return",
    );
    let format = gyre_runtime::interpreter::Format::signless(64);
    let vector = |row: u64| Value::Numbers { format, bits: Vec::from_iter(4 * row..4 * row + 4) };
    let out = Array::new(&[0_u64; 20], &[5, 4]);
    let args = Vec::from_iter((0..5).map(vector).chain([(&out).into()]));
    call(&program.load("main", &open()).unwrap(), &args).unwrap();
    assert_eq!(out.to_vec::<u64>().unwrap(), Vec::from_iter(0..20));
}

#[test]
fn errors_have_their_place_and_leave_the_function_usable() {
    let program = launching(
        "(%limit: index, %bytes: index)",
        "%n = arith.constant 3 : index
         %scratch = gpu.alloc (%bytes) : memref<?xi8>",
        "%is_low = arith.cmpi ult, %i, %limit : index
         cf.assert %is_low, \"too high\"
         %byte = arith.index_cast %i : index to i8
         memref.store %byte, %scratch[%i] : memref<?xi8>",
        "return",
    );
    let device = open();
    let function = program.load("main", &device).unwrap();
    let run = |limit: i64, bytes: i64| call(&function, &[limit.into(), bytes.into()]);
    let first_line = |error: Error| error.to_string().lines().next().unwrap().to_owned();

    let Err(Error::Mistake(failed)) = run(2, 4) else { panic!("the assertion holds") };
    assert_eq!(failed.kind(), MistakeKind::FailedAssertion);
    assert_eq!(failed.thread().unwrap().block, [2, 0, 0]);
    assert_eq!(
        first_line(run(1 << 32, 4).unwrap_err()),
        "test.mlir:6:11: error: 'gpu.launch_func' passes the index 4294967296 as argument 0, \
         and a kernel's has 32 bits"
    );
    let too_many = i64::from(device.info().max_buffer_bytes) + 4;
    let error = first_line(run(3, too_many).unwrap_err());
    assert!(error.starts_with("test.mlir:5:21: ") && error.contains("device's limit"), "{error}");
    let error = first_line(call(&function, &[1.0_f64.into(), 4_i64.into()]).unwrap_err());
    assert!(error.ends_with("the function needs index as argument 0"), "{error}");
    run(3, 4).unwrap();
}

#[test]
fn an_array_whose_launch_never_ran_is_not_read() {
    struct Panicking;
    impl gyre_runtime::interpreter::Console for Panicking {
        fn print(&mut self, _: &[u8]) -> std::io::Result<()> {
            panic!("the console gives up")
        }
    }
    let program = launching(
        "(%from: memref<1xi32>, %to: memref<1xi32>)",
        "%n = arith.constant 1 : index",
        "%x = memref.load %from[%i] : memref<1xi32>
         memref.store %x, %to[%i] : memref<1xi32>",
        "vector.print %n : index
         return",
    );
    let copy = program.load("main", &open()).unwrap();
    let (from, to) = (Array::new(&[7], &[1]), Array::new(&[0], &[1]));
    let attempt = || copy.call(&[(&from).into(), (&to).into()], &mut Panicking);
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt)).is_err());
    assert_eq!(to.to_vec::<i32>(), Err(Error::Lost));

    let fresh = Array::new(&[0], &[1]);
    call(&copy, &[from.into(), (&fresh).into()]).unwrap();
    assert_eq!(fresh.to_vec::<i32>(), Ok(vec![7]));
}
