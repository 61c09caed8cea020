//! How the host passes scalars and shapes, as `docs/reference/abi.md` states it.

use gyre_compiler::{CompileOptions, Compiler, Scalars, Source, Target};
use gyre_runner::Dispatch;
use gyre_tests::{compile, device, run, validate, validate_for};

use super::{NARROW_CAPABILITIES, file, iota, plain};

fn compile_with(options: CompileOptions, text: &str) -> Vec<u32> {
    let source = Source::new("test.mlir", text);
    let binaries = Compiler::with_options(options).compile(&source);
    binaries.unwrap().remove(0).words
}

fn run_pushing(words: &[u32], pushed: &[i32], buffers: &mut [&mut [i32]]) {
    validate(words);
    let mut bytes = Vec::from_iter(buffers.iter_mut().map(|it| bytemuck::cast_slice_mut(it)));
    let dispatch = Dispatch::groups([1; 3]).push_constants(bytemuck::cast_slice(pushed));
    device().kernel(words, "main").unwrap().run(dispatch, &mut bytes).unwrap();
}

/// Where the operands of each instruction with an opcode start.
fn find(words: &[u32], opcode: u32) -> Vec<usize> {
    let next = |&at: &usize| Some(at + (words[at] >> 16) as usize).filter(|&at| at < words.len());
    let all = std::iter::successors(Some(5), next);
    all.filter(|&at| words[at] & 0xFFFF == opcode).map(|at| at + 1).collect()
}

const SPEC_CONSTANT: u32 = 50;
const DECORATE: u32 = 71;
const SPEC_ID: u32 = 1;

fn decorations(words: &[u32], decoration: u32) -> Vec<usize> {
    find(words, DECORATE).into_iter().filter(|&at| words[at + 1] == decoration).collect()
}

#[test]
fn one_dynamic_size_comes_from_the_length() {
    let words = plain(
        "(%in: memref<3x?xi32>, %out: memref<8xi32>)",
        "%x = memref.load %in[%c2, %i] : memref<3x?xi32>
        memref.store %x, %out[%i] : memref<8xi32>",
    );
    let mut out = [0; 8];
    run(&words, [1; 3], &mut [&mut iota::<33>(), &mut out]);
    assert_eq!(out, iota().map(|i| 22 + i));
}

#[test]
fn other_extents_are_pushed_after_the_scalars() {
    let strided = "memref<?x?xi32, strided<[?, 1], offset: ?>>";
    let head = format!("(%out: memref<?x?xi32>, %in: {strided}, %bytes: memref<?xi8>, %k: i32)");
    let body = format!(
        "%rows = memref.dim %in, %c0 : {strided}
        %last = arith.subi %rows, %c1 : index
        %x = memref.load %in[%last, %i] : {strided}
        %n = memref.dim %bytes, %c0 : memref<?xi8>
        %n32 = arith.index_cast %n : index to i32
        %scaled = arith.muli %n32, %k : i32
        %y = arith.addi %x, %scaled : i32
        memref.store %y, %out[%c1, %i] : memref<?x?xi32>"
    );
    let options = CompileOptions { scalars: Scalars::PushConstants, ..Default::default() };
    let words = compile_with(options, &file("", "", &head, &body));
    let (k, out_sizes, in_sizes, offset, stride, bytes) = (100, [2, 9], [3, 8], 5, 10, 3);
    let pushed = [&[k][..], &out_sizes, &in_sizes, &[offset, stride, bytes]].concat();
    let mut out = [0; 18];
    run_pushing(&words, &pushed, &mut [&mut out, &mut iota::<40>(), &mut [0]]);
    assert_eq!(out[9..17], iota::<8>().map(|i| 325 + i));
}

const SCALARS: &str = "(%out: memref<8xi32>, %a: i1, %b: i8, %c: i16, %d: f16, %e: index)";
const SUM: &str = "%a32 = arith.extui %a : i1 to i32
    %b32 = arith.extsi %b : i8 to i32
    %c32 = arith.extui %c : i16 to i32
    %d32 = arith.fptosi %d : f16 to i32
    %e32 = arith.index_cast %e : index to i32
    %v = vector.from_elements %a32, %b32, %c32, %d32, %e32 : vector<5xi32>
    %x = vector.reduction <add>, %v : vector<5xi32> into i32
    memref.store %x, %out[%i] : memref<8xi32>";

#[test]
fn narrow_scalars_are_the_low_bits_of_a_word() {
    let words: [i32; 5] = [0x7777_7701, 0x7777_77FE, 0x7777_9000, 0x7777_4500, 70_000];
    let expected = [1 - 2 + 0x9000 + 5 + 70_000; 8];
    for capabilities in NARROW_CAPABILITIES {
        let text = file(&format!(", Float16 {capabilities}"), "", SCALARS, SUM);
        let (mut out, [mut a, mut b, mut c, mut d, mut e]) = ([0; 8], words.map(|word| [word]));
        run(&compile(&text), [1; 3], &mut [&mut out, &mut a, &mut b, &mut c, &mut d, &mut e]);
        assert_eq!(out, expected, "{capabilities}");

        let options = CompileOptions { scalars: Scalars::PushConstants, ..Default::default() };
        let mut out = [0; 8];
        run_pushing(&compile_with(options, &text), &words, &mut [&mut out]);
        assert_eq!(out, expected, "{capabilities}");
    }
}

#[test]
fn a_scalar_becomes_a_specialization_constant() {
    let body = "memref.store %k, %out[%i] : memref<8xi32>";
    let text = file("", "", "(%out: memref<8xi32>, %k: i32)", body);
    let options = CompileOptions { spec_constants: vec![1], ..Default::default() };
    let mut words = compile_with(options, &text);
    let ([constant], [id]) = (&find(&words, SPEC_CONSTANT)[..], &decorations(&words, SPEC_ID)[..])
    else {
        panic!("there is one constant, with an id");
    };
    assert_eq!((words[*id], words[id + 2]), (words[constant + 1], 1));
    words[constant + 2] = 42;
    let mut out = [0; 8];
    run(&words, [1; 3], &mut [&mut out]);
    assert_eq!(out, [42; 8]);
}

#[test]
fn opencl_has_no_signed_integer_type() {
    let body = "%x = memref.load %from[%i] : memref<8xsi32>
        memref.store %x, %to[%i] : memref<8xsi32>";
    let text = file("", "", "(%from: memref<8xsi32>, %to: memref<8xsi32>)", body);
    let options = CompileOptions { target: Some(Target::OpenCl), ..Default::default() };
    validate_for("opencl2.2", &compile_with(options, &text));
}
