//! Each stage of the way from text to words, on generated kernels.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use gyre_benches::mixed;
use gyre_compiler::{Compiler, passes, registry};
use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::{Context, Program, Source};
use gyre_passes::Catalog;
use gyre_spirv_binary::{WriteOptions, deserialize, serialize_program};

fn stages(criterion: &mut Criterion) {
    let (cx, passes) = (Context::new(registry()), passes());
    let pipeline = |text| Catalog { passes: &passes, registry: cx.registry() }.parse(text).unwrap();
    let read = |source| Program::read(&cx, source, ParseOptions::default()).unwrap();
    let lower = pipeline("builtin.module(convert-scf-to-spirv)");
    let simplify = pipeline("builtin.module(canonicalize, cse)");

    let source = Source::new("functions.mlir", mixed::functions(1, 40, 500));
    let (program, mut lowered) = (read(&source), read(&source));
    lower.run(&mut lowered, &()).unwrap();
    let lowered = Source::new("lowered.mlir", lowered.to_string());
    let spirv = Source::new("spirv.mlir", mixed::as_spirv_module(lowered.text()));
    let (optimize, module) =
        (pipeline("builtin.module(spirv.module(spirv-optimize))"), read(&spirv));
    let write = || serialize_program(&module, WriteOptions::NAMES).unwrap();
    let bytes = Vec::from_iter(write().into_iter().flat_map(u32::to_le_bytes));

    let mut group = criterion.benchmark_group("stage");
    let ops = program.units().iter().map(|unit| unit.ir.live_ops() as u64).sum();
    group.throughput(Throughput::Elements(ops));
    group.bench_function("parse", |bencher| {
        bencher.iter(|| Program::parse(&cx, black_box(&source), ParseOptions::default()).unwrap());
    });
    group.bench_function("verify", |bencher| bencher.iter(|| program.verify().unwrap()));
    group.bench_function("print", |bencher| {
        bencher.iter(|| program.to_text(PrintOptions::default()))
    });
    group.bench_function("serialize", |bencher| bencher.iter(write));
    group.bench_function("deserialize", |bencher| {
        bencher.iter(|| deserialize(&cx, &bytes).unwrap())
    });
    for (name, pipeline, source) in [
        ("convert", &lower, &source),
        ("canonicalize", &simplify, &lowered),
        ("optimize", &optimize, &spirv),
    ] {
        let run = |program: &mut Program| pipeline.run(program, &()).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(|| read(source), run, BatchSize::LargeInput)
        });
    }
}

fn compile(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("compile");
    group.bench_function("start", |bencher| bencher.iter(Compiler::new));
    let compiler = Compiler::new();
    for (name, modules, ops) in [("small", 1, 200), ("many", 40, 500), ("huge", 1, 20_000)] {
        let source = Source::new("kernels.mlir", mixed::gpu_modules(1, modules, ops));
        group.bench_function(name, |bencher| {
            bencher.iter(|| compiler.compile(black_box(&source)).unwrap())
        });
    }
}

criterion_group!(benches, stages, compile);
criterion_main!(benches);
