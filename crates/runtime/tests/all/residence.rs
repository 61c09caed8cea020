//! What stays on the device between launches, calls and functions.

use std::sync::atomic::{AtomicUsize, Ordering};

use gyre_compiler::{Compiler, Source, Stage};
use gyre_passes::{PassDef, pass};
use gyre_runtime::{Array, Executable, Value};

use crate::device::{call, launching, numbers, open, read};

const LENGTH: usize = 4096;
const BYTES: u64 = 4 * LENGTH as u64;
const ROW: &str = "memref<4096xi32>";

/// A launch that computes `to = op(left, right)`.
fn combine(op: &str, left: &str, right: &str, to: &str) -> String {
    format!(
        "gpu.launch blocks(%b, %by, %bz) in (%gx = %c64, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {{
           %i = gpu.global_id x
           %x = memref.load {left}[%i] : {ROW}
           %y = memref.load {right}[%i] : {ROW}
           %z = {op} %x, %y : i32
           memref.store %z, {to}[%i] : {ROW}
           gpu.terminator
         }} {{gyre.in_bounds}}\n"
    )
}

/// A function from `%in` to `%out`, which has the numbers from 0 on as `%weights`.
fn function(name: &str, body: &str) -> String {
    format!(
        "func.func @{name}(%in: {ROW}) -> {ROW} {{
           %c0 = arith.constant 0 : index
           %c1 = arith.constant 1 : index
           %c64 = arith.constant 64 : index
           %weights = memref.get_global @weights : {ROW}
           {body}
           return %out : {ROW}
         }}\n"
    )
}

fn program(functions: &[String]) -> String {
    let weights = Vec::from_iter(0..LENGTH);
    format!("memref.global constant @weights : {ROW} = dense<{weights:?}>\n") + &functions.concat()
}

fn once(op: &str) -> String {
    format!("%out = memref.alloc() : {ROW}\n") + &combine(op, "%in", "%weights", "%out")
}

fn ones() -> Value {
    Array::new(&[1; LENGTH], &[LENGTH]).into()
}

fn expected(element: impl Fn(i32) -> i32) -> Vec<i32> {
    (0..LENGTH as i32).map(element).collect()
}

#[test]
fn a_long_chain_of_launches_reuses_freed_memory() {
    let body = format!(
        "%first = memref.alloc() : {ROW}
         memref.copy %weights, %first : {ROW} to {ROW}
         %trips = arith.constant 300 : index
         %out = scf.for %trip = %c0 to %trips step %c1 iter_args(%old = %first) -> {ROW} {{
           %new = memref.alloc() : {ROW}
           {}
           memref.dealloc %old : {ROW}
           scf.yield %new : {ROW}
         }}",
        combine("arith.addi", "%old", "%in", "%new")
    );
    let device = open();
    let chain = read(&program(&[function("chain", &body)])).load("chain", &device).unwrap();
    for _ in 0..3 {
        assert_eq!(numbers(&call(&chain, &[ones()]).unwrap()[0]), expected(|i| i + 300));
    }
    assert!(device.allocated_bytes() < 16 * BYTES, "{}", device.allocated_bytes());
}

#[test]
fn a_result_outlives_the_call_that_takes_it() {
    let add = read(&program(&[function("add", &once("arith.addi"))])).load("add", &open()).unwrap();
    let mut values = vec![ones()];
    for last in 0..4 {
        values.extend(call(&add, &values[last..]).unwrap());
    }
    for (calls, value) in (0..).zip(&values) {
        assert_eq!(numbers(value), expected(|i| 1 + calls * i));
    }
}

#[test]
fn functions_share_their_weights() {
    let functions = [function("add", &once("arith.addi")), function("sub", &once("arith.subi"))];
    let (program, device, args) = (read(&program(&functions)), open(), [ones()]);
    let [add, sub] = ["add", "sub"].map(|name| program.load(name, &device).unwrap());
    assert_eq!(numbers(&call(&add, &args).unwrap()[0]), expected(|i| 1 + i));
    let before = device.allocated_bytes();
    assert_eq!(numbers(&call(&sub, &args).unwrap()[0]), expected(|i| 1 - i));
    assert_eq!(device.allocated_bytes(), before);
}

#[test]
fn a_returned_constant_can_be_changed_without_changing_the_program() {
    let get = function("get", &format!("%out = memref.cast %weights : {ROW} to {ROW}"));
    let in_place = combine("arith.addi", "%in", "%weights", "%in");
    let add = function("add", &format!("{in_place} %out = memref.cast %in : {ROW} to {ROW}"));
    let (program, device) = (read(&program(&[get, add])), open());
    let [get, add] = ["get", "add"].map(|name| program.load(name, &device).unwrap());
    for _ in 0..2 {
        let weights = call(&get, &[ones()]).unwrap();
        assert_eq!(numbers(&call(&add, &weights).unwrap()[0]), expected(|i| 2 * i));
    }
}

#[test]
fn equal_kernels_are_compiled_once_when_they_are_loaded() {
    static COMPILED: AtomicUsize = AtomicUsize::new(0);
    static COUNT: PassDef = PassDef::new("count", "Count the modules", |_, _| {
        pass(|_, _| _ = COMPILED.fetch_add(1, Ordering::Relaxed))
    });
    let body = [
        format!("%t = memref.alloc() : {ROW}  %u = memref.alloc() : {ROW}"),
        format!("%out = memref.alloc() : {ROW}"),
        combine("arith.addi", "%in", "%weights", "%t"),
        combine("arith.muli", "%t", "%weights", "%u"),
        combine("arith.addi", "%t", "%u", "%out"),
    ];
    let text =
        program(&[function("three", &body.join("\n")), function("add", &once("arith.addi"))]);
    let compiler = Compiler::builder().pass(Stage::Kernels, &COUNT, "").build().unwrap();
    let unit = compiler.read(&Source::new("test.mlir", text)).unwrap().into_unit();
    let (program, device) =
        (Executable::new(compiler.into(), gyre_runtime::semantics(), unit), open());

    let [three, add] = ["three", "add"].map(|name| program.load(name, &device).unwrap());
    assert_eq!(COMPILED.load(Ordering::Relaxed), 2);
    assert_eq!(numbers(&call(&three, &[ones()]).unwrap()[0]), expected(|i| (1 + i) * (1 + i)));
    assert_eq!(numbers(&call(&add, &[ones()]).unwrap()[0]), expected(|i| 1 + i));
    assert_eq!(COMPILED.load(Ordering::Relaxed), 2);
}

#[test]
fn arrays_may_be_empty() {
    let program = launching(
        "(%n: index, %a: memref<?xi32>, %b: memref<0x4xi32>, %count: memref<1xi32>)
           -> memref<?xi32>",
        "%length = memref.dim %a, %c0 : memref<?xi32>
         %out = memref.alloc(%length) : memref<?xi32>
         memref.copy %a, %out : memref<?xi32> to memref<?xi32>",
        "%seen = memref.dim %out, %c0 : memref<?xi32>
         scf.for %j = %c0 to %seen step %c1 {
           %x = memref.load %b[%j, %j] : memref<0x4xi32>
           memref.store %x, %out[%j] : memref<?xi32>
         }
         %number = arith.index_cast %seen : index to i32
         memref.store %number, %count[%c0] : memref<1xi32>",
        "return %out : memref<?xi32>",
    );
    let function = program.load("main", &open()).unwrap();
    for (blocks, left) in [(0_i64, 7), (1, 0)] {
        let [a, b] = [&[0][..], &[0, 4]].map(|shape| Array::new::<i32>(&[], shape).into());
        let args = [blocks.into(), a, b, Array::new(&[7], &[1]).into()];
        let (results, profile) = function.profile(&args, &mut Vec::new()).unwrap();
        assert_eq!((numbers(&results[0]), numbers(&args[3])), (vec![], vec![left]));
        assert_eq!(profile.launches.iter().flat_map(|it| &it.time).count() as i64, blocks);
    }
}

#[test]
fn a_tensor_keeps_its_value_when_a_memref_of_its_array_is_written() {
    let program = launching(
        "(%t: tensor<1xi32>, %m: memref<1xi32>) -> (tensor<1xi32>, tensor<1xi32>)",
        "%n = arith.constant 1 : index",
        "%x = memref.load %m[%i] : memref<1xi32>
         %y = arith.addi %x, %x : i32
         memref.store %y, %m[%i] : memref<1xi32>",
        "return %t, %t : tensor<1xi32>, tensor<1xi32>",
    );
    let device = open();
    let double = program.load("main", &device).unwrap();
    let both = Value::from(Array::new(&[1], &[1]));
    call(&double, &[both.clone(), both.clone()]).unwrap();
    let old = call(&double, &[both.clone(), both.clone()]).unwrap();
    call(&double, &[both.clone(), old[0].clone()]).unwrap();
    assert_eq!(old[1].as_array().unwrap().device(), Ok(Some(device)));
    assert_eq!([&both, &old[0], &old[1]].map(numbers), [[4], [4], [2]]);
}
