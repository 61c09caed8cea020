//! Canonicalizing small functions, and executing many of them in one dispatch.

use std::sync::{Arc, LazyLock};

use gyre_ir_core::{Context, Program, Registry, Source, Unit};
use gyre_passes::{Canonicalize, Pass};
use gyre_spirv_binary::{WriteOptions, serialize_program};

use crate::shape::{Kind, Shape};

static CONTEXT: LazyLock<Arc<Context>> =
    LazyLock::new(|| Context::new(Registry::new().with(gyre_spirv_canonicalize::register)));

static CANONICALIZE: LazyLock<Canonicalize> = LazyLock::new(|| {
    let mut pass = Canonicalize { must_converge: true, ..Canonicalize::new(CONTEXT.registry()) };
    gyre_spirv_canonicalize::add_proven_clamps(&mut pass.patterns);
    pass
});

pub fn read(text: &str) -> Unit {
    let source = Source::new("folds.mlir", text);
    let program = Program::read(&CONTEXT, &source, Default::default());
    program.unwrap_or_else(|errors| panic!("{}", errors.render(&source))).into_unit()
}

pub fn canonicalized(text: &str) -> Unit {
    let mut unit = read(text);
    CANONICALIZE.run(&mut unit.ir, unit.root).unwrap();
    unit.root.verify(&unit.ir).unwrap();
    unit
}

/// A function of two operands, and the lanes to run it on.
pub struct Case {
    pub name: String,
    /// The lines that define `%r` from `%x` and `%y`.
    pub body: String,
    pub result: Shape,
    pub operands: Vec<[u64; 2]>,
}

impl Case {
    fn function(&self, shape: Shape, index: usize) -> String {
        let Self { body, result, .. } = self;
        format!(
            "spirv.func @case{index}(%x: {shape}, %y: {shape}) -> {result} \"None\" {{
               {body}
               spirv.ReturnValue %r : {result}
             }}\n"
        )
    }

    /// How many `spirv.{op}` are left after canonicalization.
    pub fn count_left(&self, shape: Shape, op: &str) -> usize {
        let Unit { ir, root } = canonicalized(&self.function(shape, 0));
        root.walk(&ir).filter(|left| left.name(&ir).strip_prefix("spirv.") == Some(op)).count()
    }
}

/// The result of each case for each of its operands, after `prepare` has read the module.
pub fn execute(shape: Shape, cases: &[Case], prepare: fn(&str) -> Unit) -> Vec<Vec<u64>> {
    let longest = cases.iter().map(|case| case.operands.len()).max().expect("there are cases");
    let groups = longest.div_ceil(shape.lanes);
    let stride = groups * shape.lanes;
    let column = |side: usize| -> Vec<u64> {
        let padded = cases.iter().flat_map(|case| case.operands.iter().cycle().take(stride));
        padded.map(|pair| pair[side]).collect()
    };
    let (mut xs, mut ys, mut results) = (column(0), column(1), vec![0_u64; cases.len() * stride]);

    let program = Program::from(prepare(&module(shape, cases, stride)));
    let words = serialize_program(&program, WriteOptions::default()).unwrap();
    gyre_tests::run(&words, [groups as u32, 1, 1], &mut [&mut xs, &mut ys, &mut results]);

    let unpadded = |(case, results): (&Case, &[u64])| {
        results[..case.operands.len()].iter().map(|bits| bits & case.result.mask()).collect()
    };
    cases.iter().zip(results.chunks(stride)).map(unpadded).collect()
}

/// A kernel in which each invocation calls every case once. Case `n` has the elements of each
/// buffer from `n * stride` on, with a lane in each.
fn module(shape: Shape, cases: &[Case], stride: usize) -> String {
    let mut functions = load(shape, "xs") + &load(shape, "ys") + &store(shape, "values");
    functions += &store(shape.bools(), "bools");
    let mut calls = String::new();
    for (n, case) in cases.iter().enumerate() {
        let (start, result) = (n * stride, case.result);
        let store = if result == shape { "values" } else { "bools" };
        functions += &case.function(shape, n);
        calls += &format!(
            "%start{n} = spirv.Constant {start} : i32
             %at{n} = spirv.IAdd %first, %start{n} : i32
             %x{n} = spirv.FunctionCall @load_xs(%at{n}) : (i32) -> {shape}
             %y{n} = spirv.FunctionCall @load_ys(%at{n}) : (i32) -> {shape}
             %r{n} = spirv.FunctionCall @case{n}(%x{n}, %y{n}) : ({shape}, {shape}) -> {result}
             spirv.FunctionCall @store_{store}(%at{n}, %r{n}) : (i32, {result}) -> ()\n"
        );
    }
    let lanes = shape.lanes;
    let float_width = if shape.kind == Kind::Float { shape.width } else { 32 };
    format!(
        r#"!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i64, stride=8> [0])>, StorageBuffer>
           !element = !spirv.ptr<i64, StorageBuffer>
           spirv.module Logical GLSL450 requires #spirv.vce<v1.3,
               [Shader, Int8, Int16, Int64, Float16, Float64, SignedZeroInfNanPreserve],
               [SPV_KHR_float_controls]> {{
             spirv.GlobalVariable @id built_in("WorkgroupId") : !spirv.ptr<vector<3xi32>, Input>
             spirv.GlobalVariable @xs bind(0, 0) : !buffer
             spirv.GlobalVariable @ys bind(0, 1) : !buffer
             spirv.GlobalVariable @results bind(0, 2) : !buffer
             {functions}
             spirv.func @main() "None" {{
               %pointer = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi32>, Input>
               %id = spirv.Load "Input" %pointer : vector<3xi32>
               %group = spirv.CompositeExtract %id[0 : i32] : vector<3xi32>
               %lanes = spirv.Constant {lanes} : i32
               %first = spirv.IMul %group, %lanes : i32
               {calls}
               spirv.Return
             }}
             spirv.EntryPoint "GLCompute" @main, @id
             spirv.ExecutionMode @main "LocalSize", 1, 1, 1
             spirv.ExecutionMode @main "SignedZeroInfNanPreserve", {float_width}
           }}"#
    )
}

/// The lines that define `%p0` and so on: the address of each lane from `%at` on in a buffer.
fn lane_addresses(shape: Shape, buffer: &str) -> String {
    let mut text = format!(
        "%buffer = spirv.mlir.addressof @{buffer} : !buffer
         %zero = spirv.Constant 0 : i64
         %one = spirv.Constant 1 : i64\n"
    );
    text.extend((0..shape.lanes).map(|n| {
        format!(
            "%c{n} = spirv.Constant {n} : i32
             %i{n} = spirv.IAdd %at, %c{n} : i32
             %p{n} = spirv.AccessChain %buffer[%c0, %i{n}] : !buffer, i32, i32 -> !element\n"
        )
    }));
    text
}

const ELEMENT: Shape = Shape { kind: Kind::Signless, width: 64, lanes: 1 };

/// The name of a value with the low bits of `value` as another scalar type. Adds its lines.
fn convert(text: &mut String, mut value: String, from: Shape, to: Shape) -> String {
    let steps = [from, from.signless(), to.signless(), to];
    for &[from, to] in steps.array_windows().filter(|[from, to]| from != to) {
        let op = if from.width == to.width { "Bitcast" } else { "UConvert" };
        *text += &format!("{value}_ = spirv.{op} {value} : {from} to {to}\n");
        value.push('_');
    }
    value
}

fn load(shape: Shape, buffer: &str) -> String {
    let (scalar, mut body) = (shape.scalar(), lane_addresses(shape, buffer));
    let lanes = Vec::from_iter((0..shape.lanes).map(|n| {
        body += &format!("%w{n} = spirv.Load \"StorageBuffer\" %p{n} : i64\n");
        if shape.kind != Kind::Bool {
            return convert(&mut body, format!("%w{n}"), ELEMENT, scalar);
        }
        body += &format!("%b{n} = spirv.INotEqual %w{n}, %zero : i64\n");
        format!("%b{n}")
    }));
    let mut value = lanes.join(", ");
    if shape != scalar {
        let types = vec![scalar.to_string(); shape.lanes].join(", ");
        body += &format!("%value = spirv.CompositeConstruct {value} : ({types}) -> {shape}\n");
        value = "%value".into();
    }
    format!(
        "spirv.func @load_{buffer}(%at: i32) -> {shape} \"None\" {{
           {body} spirv.ReturnValue {value} : {shape}
         }}\n"
    )
}

fn store(shape: Shape, name: &str) -> String {
    let (scalar, mut body) = (shape.scalar(), lane_addresses(shape, "results"));
    for n in 0..shape.lanes {
        let mut lane = String::from("%value");
        if shape != scalar {
            lane = format!("%lane{n}");
            body += &format!("{lane} = spirv.CompositeExtract %value[{n} : i32] : {shape}\n");
        }
        let word = if shape.kind == Kind::Bool {
            body += &format!("%w{n} = spirv.Select {lane}, %one, %zero : i1, i64\n");
            format!("%w{n}")
        } else {
            convert(&mut body, lane, scalar, ELEMENT)
        };
        body += &format!("spirv.Store \"StorageBuffer\" %p{n}, {word} : i64\n");
    }
    format!(
        "spirv.func @store_{name}(%at: i32, %value: {shape}) \"None\" {{ {body} spirv.Return }}\n"
    )
}
