//! A compiler takes dialects, type rules, patterns and passes of its user's.

use std::sync::Mutex;
use std::time::Duration;

use gyre_compiler::{Compiler, ErrorKind, Program, Source, Stage};
use gyre_ir_core::print::Printer;
use gyre_ir_core::types::DialectType;
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::{Dialect, Ir, Op, Result, Type, Value, ops};
use gyre_passes::{Observer, PassDef, pass};
use gyre_spirv_conversion::{Outcome, Rewriter};

#[derive(Debug, PartialEq, Eq, Hash)]
struct Count;

impl DialectType for Count {
    fn print(&self, printer: &mut Printer) {
        printer.text("!tally.count");
    }
}

ops! {
    /// Twice a count.
    Double = "tally.double"(input: ANY) -> (result = input)
        .pure().format("$input attr-dict : type($input)");

    /// A count as an integer.
    Read = "tally.read"(input: ANY) -> (result = Type::I32)
        .pure().format("$input attr-dict : type($input)");
}

static TALLY: Dialect = Dialect {
    types: &[("count", |parser| Ok(parser.context().ty(Count)))],
    ..Dialect::new("tally", &[OPS])
};

fn double(b: &mut Rewriter, _: Double, new: DoubleOperands) -> Outcome<Value> {
    Ok(gyre_arith::AddI::build(b, new.input, new.input))
}

fn read(_: &mut Rewriter, _: Read, new: ReadOperands) -> Outcome<Value> {
    Ok(new.input)
}

fn kernel() -> Source {
    let text = "gpu.module @kernels {
          gpu.func @main(%n: !tally.count, %out: memref<i32>) kernel
              attributes {known_block_size = array<i32: 1, 1, 1>} {
            %twice = tally.double %n : !tally.count
            %number = tally.read %twice : !tally.count
            memref.store %number, %out[] : memref<i32>
            gpu.return
          }
        }";
    Source::new("tally.mlir", text)
}

fn with_dialect() -> gyre_compiler::CompilerBuilder {
    Compiler::builder()
        .dialects(|registry| _ = registry.add(&TALLY))
        .type_rule(|cx, ty| ty.is::<Count>(cx).then_some(Type::I32))
}

#[test]
fn patterns_and_type_rules_take_a_dialect_to_spirv() {
    let builder = with_dialect().patterns(|patterns| _ = patterns.add(double).add(read));
    let binary = builder.build().unwrap().compile_one(&kernel()).unwrap();
    assert!(binary.disassemble().unwrap().contains("OpIAdd"));
    assert_eq!(binary.reflection.entry_points[0].bindings[0].min_bytes, 4);
}

#[test]
fn an_op_without_a_pattern_is_reported_in_the_source() {
    let error = with_dialect().build().unwrap().compile(&kernel()).unwrap_err();
    assert!(error.to_string().starts_with("tally.mlir:4:"), "{error}");
}

#[test]
fn a_program_of_another_compiler_is_an_error() {
    let context = with_dialect().build().unwrap().context();
    let program = Program::read(&context, &kernel(), Default::default()).unwrap();
    assert_eq!(Compiler::new().compile_program(program).unwrap_err().kind, ErrorKind::Invalid);
}

static PROBE: PassDef = PassDef::new("probe", "Does nothing", |_, _| pass(|_, _| Ok(())));

/// The op of each run of [`PROBE`], and each run of the optimizer.
#[derive(Default)]
struct Runs(Mutex<Vec<String>>);

impl Observer for Runs {
    fn after_pass(&self, pass: &PassDef, ir: &Ir, op: Op, _: Duration) -> Result {
        match pass.name {
            "probe" => self.0.lock().unwrap().push(op.name(ir).to_owned()),
            "spirv-optimize" => self.0.lock().unwrap().push(pass.name.to_owned()),
            _ => {}
        }
        Ok(())
    }
}

#[test]
fn passes_run_at_their_stages() {
    let mut builder = with_dialect().patterns(|patterns| _ = patterns.add(double).add(read));
    for stage in [Stage::Optimized, Stage::Lowered, Stage::Kernels, Stage::Program] {
        builder = builder.pass(stage, &PROBE, "");
    }
    let (compiler, runs) = (builder.build().unwrap(), Runs::default());
    compiler.compile_observed(&kernel(), &runs).unwrap();
    assert_eq!(
        runs.0.into_inner().unwrap(),
        ["builtin.module", "gpu.module", "spirv.module", "spirv-optimize", "spirv.module"]
    );
    assert_eq!(compiler.pipeline(&kernel()).unwrap().to_string().matches("probe").count(), 4);
    assert!(Compiler::builder().pass(Stage::Program, &PROBE, "depth=1").build().is_err());
}

static EXPAND: PassDef =
    PassDef { name: "expand", ..PROBE.only_if(|_, it| it.has(&[Double::KIND])) };

#[test]
fn an_op_with_a_pattern_or_a_pass_is_supported() {
    let supported = |builder: gyre_compiler::CompilerBuilder| {
        let all = builder.build().unwrap().supported_ops();
        [Double::KIND, Read::KIND].map(|kind| all.contains(&kind))
    };
    assert_eq!(supported(with_dialect().pass(Stage::Kernels, &PROBE, "")), [false, false]);
    assert_eq!(supported(with_dialect().pass(Stage::Kernels, &EXPAND, "")), [true, false]);
    assert_eq!(supported(with_dialect().patterns(|all| _ = all.add(read))), [false, true]);
}

#[test]
fn an_error_in_a_program_that_was_read_points_into_its_file() {
    let compiler = with_dialect().build().unwrap();
    let program = Program::read(&compiler.context(), &kernel(), Default::default()).unwrap();
    assert_eq!(compiler.compile_program(program), compiler.compile(&kernel()));
}
