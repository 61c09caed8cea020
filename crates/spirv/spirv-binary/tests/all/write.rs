//! The instructions that small modules become, and the modules that are refused.
//!
//! The package `gyre-tests` validates these cases, and executes the control flow.

use std::fmt::Write;

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::{Context, Program, Registry, Source, Unit};
use gyre_spirv_binary::{WriteOptions, serialize, serialize_program};
use rspirv::binary::Disassemble;

const ALONE: ParseOptions = ParseOptions {
    implicit_module: false,
    allow_unregistered: false,
    skip_foreign_ops: false,
    keep_going: false,
};

fn read(text: &str, options: ParseOptions) -> Program {
    let cx = Context::new(Registry::new().with(gyre_spirv_dialect::register));
    let source = Source::new("test.mlir", text);
    Program::read(&cx, &source, options).unwrap_or_else(|all| panic!("{}", all.render(&source)))
}

fn module(body: &str) -> String {
    format!("spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader], []> {{\n{body}}}\n")
}

fn function(body: &str) -> String {
    module(&format!("spirv.func @f(%c: i1) \"None\" {{\n{body}\nspirv.Return\n}}\n"))
}

fn write(text: &str) -> Result<Vec<u32>, String> {
    let words = serialize_program(&read(text, Default::default()), WriteOptions::NAMES);
    words.map_err(|error| error.cause().message.clone())
}

#[test]
fn instructions() {
    insta::glob!("../cases", "write/*.mlir", |path| {
        let words = write(&std::fs::read_to_string(path).unwrap()).unwrap();
        insta::assert_snapshot!(rspirv::dr::load_words(words).unwrap().disassemble());
    });
}

#[test]
fn other_modules_and_erased_ops_leave_no_trace() {
    let (other, text) =
        (include_str!("../cases/write/constants.mlir"), include_str!("../cases/write/loops.mlir"));
    let Unit { mut ir, root } =
        read(&[other, other, text].concat(), Default::default()).into_unit();
    ir.erase_op(root.first_nested(&ir).unwrap());
    let last = root.walk(&ir).filter_map(|op| op.get(&ir)).last().unwrap();
    assert_eq!(serialize(&ir, last, WriteOptions::NAMES).ok(), write(text).ok());
}

/// Functions that each call the next and use a variable, which is declared last.
fn long_chain() -> String {
    let mut body = String::from("spirv.func @f3000() \"None\" { spirv.Return }\n");
    for index in 0..3000 {
        let next = index + 1;
        _ = writeln!(
            body,
            "spirv.func @f{index}() \"None\" {{
               %p = spirv.mlir.addressof @last : !spirv.ptr<i32, Private>
               %n = spirv.Constant {index} : i32
               spirv.Store \"Private\" %p, %n : i32
               spirv.FunctionCall @f{next}() : () -> ()
               spirv.Return
             }}"
        );
    }
    body + "spirv.GlobalVariable @last : !spirv.ptr<i32, Private>\n"
}

const ENTRY_POINT: &str = "spirv.EntryPoint \"GLCompute\" @f0\n";

#[test]
fn units_give_the_bytes_of_the_whole() {
    let mut program = read(&module(&(long_chain() + ENTRY_POINT)), ALONE);
    assert!(program.units().len() > 2);
    let from_units = serialize_program(&program, WriteOptions::default()).unwrap();
    program.join();
    assert!(from_units == serialize_program(&program, WriteOptions::default()).unwrap());
}

#[test]
fn an_entry_point_is_not_repeated_in_another_unit() {
    let text = module(&[ENTRY_POINT, &long_chain(), ENTRY_POINT].concat());
    let cx = Context::new(Registry::new().with(gyre_spirv_dialect::register));
    let program = Program::parse(&cx, &Source::new("test.mlir", text), ALONE).unwrap();
    assert!(program.units().len() > 2);
    let errors = program.verify().unwrap_err();
    assert_eq!(errors.len(), 1);
    assert_eq!(errors[0].cause().message, "'spirv.EntryPoint' repeats an earlier entry point");
}

#[test]
fn refusals() {
    let add = |attrs| format!("%0 = spirv.LogicalOr %c, %c : i1 {{{attrs}}}");
    let parameters = Vec::from_iter((0..256).map(|index| format!("%p{index}: i32"))).join(", ");
    let cases = [
        "spirv.module Logical GLSL450 {}".to_owned(),
        String::new(),
        module("") + &module(""),
        function(&add("no_such_thing")),
        function(&add("no_contraction = 1")),
        function(&add("location")),
        function("%0 = spirv.Constant dense<1> : tensor<65533xi32> : !spirv.array<65533 x i32>"),
        module("spirv.GlobalVariable @\"a\\00\" : !spirv.ptr<i32, Private>"),
        module("spirv.GlobalVariable @id built_in(\"Nothing\") : !spirv.ptr<i32, Input>"),
        module("spirv.ExecutionMode @missing \"LocalSize\", 1, 1, 1"),
        module(&format!("spirv.func @f({parameters}) \"None\" {{ spirv.Return }}")),
    ];
    insta::assert_snapshot!(cases.map(|text| write(&text).unwrap_err()).join("\n"));
}

#[test]
fn the_longest_instruction_is_written() {
    let text = "%0 = spirv.Constant dense<1> : tensor<65532xi32> : !spirv.array<65532 x i32>";
    assert!(write(&function(text)).unwrap().iter().any(|word| word >> 16 == 0xFFFF));
}

/// Writes selections inside each other. They are built, since the text can't nest as deeply.
fn write_nested(depth: usize) -> Result<Vec<u32>, String> {
    use gyre_ir_core::InsertPoint;
    use gyre_spirv_dialect::enums::SelectionControl;
    use gyre_spirv_dialect::ops::{Branch, Merge, Return, Selection};

    let Unit { mut ir, root } = read(&function(""), ALONE).into_unit();
    let mut end = root.walk(&ir).find(|op| op.is::<Return>(&ir)).unwrap();
    for _ in 0..depth {
        let b = &mut ir.builder_before(end);
        let body = Selection::create(b, SelectionControl::NONE, &[]).body(b);
        let [header, merge] = [(); 2].map(|()| b.append_block(body, &[]));
        end = *b.with_point(InsertPoint::End(header), |b| Branch::create(b, merge, &[]));
        b.with_point(InsertPoint::End(merge), |b| Merge::create(b, &[]));
    }
    let words = serialize(&ir, root.get(&ir).unwrap(), WriteOptions::default());
    words.map_err(|error| error.cause().message.clone())
}

#[test]
fn nesting_has_a_limit() {
    let [deepest, deeper] = [1023, 1024].map(write_nested);
    assert!(deepest.is_ok());
    assert_eq!(
        deeper.unwrap_err(),
        "'spirv.mlir.selection' needs 1024 levels of nested control flow, and SPIR-V allows 1023"
    );
}

#[test]
fn structs_count_as_nested_even_if_the_inner_ones_were_written_before() {
    let nested = |levels: usize| {
        let (mut aliases, mut variables) = (String::from("!s0 = i32\n"), String::new());
        for level in 1..=levels {
            _ = writeln!(aliases, "!s{level} = !spirv.struct<(!s{})>", level - 1);
            _ = writeln!(
                variables,
                "spirv.GlobalVariable @v{level} : !spirv.ptr<!s{level}, Private>"
            );
        }
        write(&(aliases + &module(&variables)))
    };
    assert!(nested(255).is_ok());
    assert!(nested(256).unwrap_err().contains("256 levels of nested structs"));
}
