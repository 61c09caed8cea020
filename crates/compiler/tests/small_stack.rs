//! Input that nests almost as deeply as it may, on threads with small stacks.

use gyre_compiler::{Binary, CompileOptions, Compiler, Context, Optimization, Program, Source};
use gyre_ir_core::Unit;
use gyre_ir_core::print::PrintOptions;
use gyre_passes::Catalog;

const DEPTH: usize = 1_000;
/// An eighth of what Rust gives a thread, although a debug build has far larger frames.
const STACK_BYTES: usize = 256 << 10;

fn on_small_stacks(test: impl FnOnce() + Send) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).stack_size(STACK_BYTES);
    pool.build().unwrap().install(test);
}

fn nest(open: &str, innermost: &str, close: &str) -> String {
    [&open.repeat(DEPTH), innermost, &close.repeat(DEPTH)].concat()
}

/// A kernel in which `%x` is a number, `%i` an index and `%p` a condition.
fn kernel(name: &str, body: &str) -> String {
    format!(
        "gpu.module @{name} {{
          gpu.func @main(%m: memref<8xi32>) kernel
              attributes {{known_block_size = array<i32: 8, 1, 1>}} {{
            %i = gpu.thread_id x
            %p = arith.index_cast %i : index to i1
            %x = memref.load %m[%i] : memref<8xi32>
            {body}
            gpu.return
          }}
        }}\n"
    )
}

const STORE: &str = "memref.store %x, %m[%i] : memref<8xi32>\n";

/// Compiles a text without optimizations, and returns the binaries with them.
fn compile(text: &str) -> Vec<Binary> {
    let source = Source::new("deep.mlir", text);
    let plain = CompileOptions { optimization: Optimization::Off, ..Default::default() };
    Compiler::with_options(plain).compile(&source).unwrap();
    Compiler::new().compile(&source).unwrap()
}

/// Takes a text through some passes, and checks that a copy and each syntax keep the result.
fn optimize(text: &str, passes: &str) -> String {
    let cx = Context::new(gyre_compiler::registry());
    let read = |source: &Source| Program::read(&cx, source, Default::default()).unwrap();
    let source = Source::new("deep.mlir", text);
    let mut program = read(&source);
    let catalog = Catalog { passes: &gyre_compiler::passes(), registry: cx.registry() };
    catalog.parse(&format!("any({passes})")).unwrap().run(&mut program, &()).unwrap();

    let printed = program.to_string();
    let generic = program.to_text(PrintOptions {
        locations: true,
        local_scope: true,
        ..PrintOptions::GENERIC
    });
    assert!(read(&Source::new("generic.mlir", generic)).to_string() == printed);
    let Unit { ir, root } = program.into_unit();
    assert!(Program::from(Unit::copy_of(&ir, root)).to_string() == printed);
    printed
}

#[test]
fn regions() {
    on_small_stacks(|| {
        let body = nest("scf.if %p {\n", STORE, &format!("}}\n{STORE}"));
        let text = kernel("first", &body) + &kernel("second", &body);
        let bytes = compile(&text)[1].to_bytes();
        let read_back = gyre_spirv_binary::deserialize(&Compiler::new().context(), &bytes).unwrap();
        assert_eq!(read_back.to_string().matches("spirv.mlir.selection").count(), DEPTH);
        let passes = "cse, inline, map-memref-spirv-storage-class, convert-scf-to-spirv";
        assert!(optimize(&text, passes).contains("gpu.module @second"));
    });
}

#[test]
fn branches_that_become_regions() {
    on_small_stacks(|| {
        let mut body = String::new();
        for level in 0..DEPTH {
            body += &format!("cf.cond_br %p, ^then{level}, ^end{level}\n^then{level}: {STORE}");
        }
        for level in (0..DEPTH).rev() {
            body += &format!("cf.br ^end{level}\n^end{level}: {STORE}");
        }
        let text = kernel("k", &body);
        compile(&text);
        assert!(!optimize(&text, "lift-cf-to-scf").contains("cf.cond_br"));
    });
}

#[test]
fn affine_expressions() {
    on_small_stacks(|| {
        let map = format!("affine_map<(i)[n] -> (i{})>", " floordiv n".repeat(DEPTH));
        let apply = |result| format!("%{result} = affine.apply {map}(%i)[%i]\n");
        let body = apply("j") + &apply("k") + &STORE.replace("%i", "%j");
        let text = kernel("k", &body);
        compile(&text);
        let lowered = optimize(&text, "canonicalize, lower-affine");
        assert_eq!(lowered.matches("arith.floordivsi").count(), DEPTH);

        let parentheses = format!("#map = affine_map<(i) -> ({})>", nest("(", "i", ")"));
        assert_eq!(optimize(&parentheses, ""), "module {\n}\n");
    });
}

#[test]
fn types_and_attributes() {
    on_small_stacks(|| {
        let values = [
            nest("[", "@symbol", "]"),
            nest("{a = ", "1", "}"),
            nest("tuple<", "memref<i1>", ">"),
            nest("memref<", "i1", ">"),
            nest("() -> (", "i1", ")"),
            format!("loc({})", nest("\"name\"(", "\"innermost\"", ")")),
            format!("dense<{}> : tensor<{}i1>", nest("[", "true", "]"), "1x".repeat(DEPTH)),
        ];
        for value in values {
            let text = format!("func.func @f() attributes {{value = {value}}} {{ return }}");
            let printed = optimize(&text, "symbol-dce, map-memref-spirv-storage-class");
            assert!(printed.len() > 2 * DEPTH, "{printed}");
        }
    });
}

#[test]
fn types_and_constants_of_spirv() {
    on_small_stacks(|| {
        let array = nest("!spirv.array<1 x ", "i32", ", stride=4>");
        let members = nest("[", "7 : i32", "]");
        let pointer = "!spirv.ptr<!spirv.struct<(!array [0]), Block>, StorageBuffer>";
        let binaries = compile(&format!(
            "!array = {array}
            spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {{
              spirv.GlobalVariable @out bind(0, 0) : {pointer}
              spirv.func @main() \"None\" {{
                %value = spirv.Constant {members} : !array
                %zero = spirv.Constant 0 : i32
                %out = spirv.mlir.addressof @out : {pointer}
                %member = spirv.AccessChain %out[%zero]
                    : {pointer}, i32 -> !spirv.ptr<!array, StorageBuffer>
                spirv.Store \"StorageBuffer\" %member, %value : !array
                spirv.Return
              }}
              spirv.EntryPoint \"GLCompute\" @main
              spirv.ExecutionMode @main \"LocalSize\", 1, 1, 1
            }}"
        ));
        assert_eq!(binaries[0].disassemble().unwrap().matches("OpTypeArray").count(), DEPTH);
    });
}
