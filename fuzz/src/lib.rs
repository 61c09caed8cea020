//! What both fuzz targets do with their input. Any panic is a finding.

pub mod mutate;
#[path = "../../tests/src/validate.rs"]
pub mod validate;

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock, Mutex};

use gyre_compiler::{CompileOptions, Compiler, Target};
use gyre_ir_core::{Context, Program, Registry, Source};

pub static REGISTRY: LazyLock<Arc<Registry>> =
    LazyLock::new(|| Arc::new(gyre_compiler::registry()));

/// The text of a valid program, which must be valid too.
pub fn reprint(program: &Program) -> Source {
    let mut text = Vec::new();
    program.print(Default::default(), &mut text).expect("a vector takes all bytes");
    let source = Source::new("printed.mlir", String::from_utf8(text).expect("it is UTF-8"));
    let cx = Context::new(Arc::clone(&REGISTRY));
    if let Err(errors) = Program::read(&cx, &source, Default::default()) {
        panic!("the printed text is refused: {}", errors.render(&source));
    }
    source
}

/// Compiles for a target that `choice` picks, and validates the result.
pub fn compile(source: &Source, choice: usize) {
    static COMPILERS: LazyLock<[(Compiler, &str); 4]> = LazyLock::new(|| {
        let targets = [
            ("", "vulkan1.3"),
            ("vulkan1.0", "vulkan1.0"),
            ("vulkan1.3", "vulkan1.3"),
            ("opencl", "spv1.2"),
        ];
        targets.map(|(name, environment)| {
            let options = CompileOptions { target: Target::named(name), ..Default::default() };
            (Compiler::with_options(options), environment)
        })
    });
    let (compiler, environment) = &COMPILERS[choice % COMPILERS.len()];
    match compiler.compile(source) {
        Err(error) => assert!(!error.to_string().is_empty()),
        // Some of Vulkan's rules are left to the author of such a module.
        Ok(_) if source.text().contains("spirv.module") => {}
        Ok(binaries) => {
            let environment = if source.text().contains("Kernel") { "spv1.6" } else { environment };
            for binary in binaries.iter().filter(|binary| is_new(&binary.words)) {
                validate::validate_for(environment, &binary.words);
            }
        }
    }
}

/// Many inputs give the same binary, and the validator is slow to start.
fn is_new(words: &[u32]) -> bool {
    static SEEN: LazyLock<Mutex<HashSet<u64>>> = LazyLock::new(Mutex::default);
    let mut seen = SEEN.lock().expect("a panic ends the process");
    let hash = seen.hasher().hash_one(words);
    seen.insert(hash)
}
