//! Each stage of the way from text to words, on generated kernels.

mod input;

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use gyre_compiler::{Compiler, passes, registry};
use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::{Context, Program, Source};
use gyre_passes::Catalog;

fn stages(criterion: &mut Criterion) {
    let (cx, passes) = (Context::new(registry()), passes());
    let pipeline = |text| Catalog { passes: &passes, registry: cx.registry() }.parse(text).unwrap();
    let read = |source| Program::read(&cx, source, ParseOptions::default()).unwrap();
    let lower = pipeline("builtin.module(convert-scf-to-spirv)");
    let simplify = pipeline("builtin.module(canonicalize, cse)");

    let source = Source::new("functions.mlir", input::functions(40, 50));
    let (program, mut lowered) = (read(&source), read(&source));
    lower.run(&mut lowered, &()).unwrap();
    let lowered = Source::new("lowered.mlir", lowered.to_string());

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
    for (name, pipeline, source) in
        [("convert", &lower, &source), ("canonicalize", &simplify, &lowered)]
    {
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
    for (name, modules, stanzas) in [("small", 1, 20), ("many", 40, 50), ("huge", 1, 2_000)] {
        let source = Source::new("kernels.mlir", input::gpu_modules(modules, stanzas));
        group.bench_function(name, |bencher| {
            bencher.iter(|| compiler.compile(black_box(&source)).unwrap())
        });
    }
}

criterion_group!(benches, stages, compile);
criterion_main!(benches);
