//! Reads MLIR. What verifies is printed, compiled, and given to one of the passes.

#![no_main]

use std::sync::{Arc, LazyLock};

use gyre_fuzz::mutate::mutate;
use gyre_fuzz::{REGISTRY, compile, reprint};
use gyre_ir_core::{Context, Program, Source};
use gyre_passes::{Anchor, Catalog, Pipeline};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static PIPELINES: LazyLock<Vec<Pipeline>> = LazyLock::new(|| {
    let catalog = Catalog { passes: &gyre_compiler::passes(), registry: &REGISTRY };
    let of_pass = |name| {
        let mut pipeline = Pipeline::new(Anchor::Any);
        catalog.add(&mut pipeline, name, "").expect("no option is required");
        pipeline
    };
    catalog.passes.iter().map(|pass| of_pass(pass.name)).collect()
});

fuzz_target!(|bytes: &[u8]| read(bytes));

fn read(bytes: &[u8]) {
    let Ok(source) = Source::from_bytes("fuzz.mlir", bytes.to_vec()) else { return };
    let cx = Context::new(Arc::clone(&REGISTRY));
    let mut program = match Program::read(&cx, &source, Default::default()) {
        Ok(program) => program,
        Err(errors) => return assert!(!errors.render(&source).is_empty()),
    };
    reprint(&program);
    gyre_spirv_binary::serialize_program(&program, Default::default()).ok();
    compile(&source, bytes.len() / PIPELINES.len());
    if PIPELINES[bytes.len() % PIPELINES.len()].run(&mut program, &()).is_ok() {
        reprint(&program);
    }
}

fuzz_mutator!(|bytes: &mut [u8], length: usize, most: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let text = str::from_utf8(&bytes[..length]).ok().filter(|_| rng.u8(..4) != 0);
    match text.and_then(|text| mutate(text, &mut rng)).filter(|text| text.len() <= most) {
        Some(text) => {
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => fuzzer_mutate(bytes, length, most),
    }
});
