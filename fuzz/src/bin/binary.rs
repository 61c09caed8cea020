//! Reads a SPIR-V binary. What verifies is written again, printed and compiled.

#![no_main]

use std::sync::Arc;

use gyre_fuzz::{REGISTRY, compile, reprint};
use gyre_ir_core::Context;
use gyre_spirv_binary::{deserialize, serialize_program};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read(bytes));

fn read(bytes: &[u8]) {
    if let Ok(program) = deserialize(&Context::new(Arc::clone(&REGISTRY)), bytes) {
        serialize_program(&program, Default::default()).ok();
        compile(&reprint(&program), 0);
    }
}
