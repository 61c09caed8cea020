//! What a driver is told about floats, and how that is waived.

use gyre_compiler::{CompileOptions, Compiler, Floats, Source};

/// The start and the last word of `OpDecorate %id NoContraction`.
const NO_CONTRACTION: (u32, u32) = (3 << 16 | 71, 42);

/// The same for `OpExecutionMode %id SignedZeroInfNanPreserve`, without the width.
const PRESERVE: (u32, u32) = (4 << 16 | 16, 4461);

/// The same for `RoundingModeRTE`.
const NEAREST_EVEN: (u32, u32) = (4 << 16 | 16, 4462);

fn has(words: &[u32], wanted: (u32, u32)) -> bool {
    words.windows(3).any(|w| (w[0], w[2]) == wanted)
}

fn protection(op: &str, floats: Floats) -> [bool; 2] {
    [NO_CONTRACTION, PRESERVE].map(|wanted| has(&binary(op, floats), wanted))
}

/// The binary for an op on `%x`.
fn binary(op: &str, floats: Floats) -> Vec<u32> {
    let text = format!(
        "gpu.module @numbers {{
          gpu.func @main(%x: f32, %out: memref<f32>) kernel
              attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
            %y = {op} : f32
            memref.store %y, %out[] : memref<f32>
            gpu.return
          }}
        }}"
    );
    let compiler = Compiler::with_options(CompileOptions { floats, ..Default::default() });
    let words = compiler.compile(&Source::new("test.mlir", text)).unwrap().remove(0).words;
    gyre_tests::validate(&words);
    words
}

#[test]
fn arithmetic_is_protected_unless_that_is_waived() {
    assert_eq!(protection("arith.mulf %x, %x", Floats::Exact), [true, true]);
    assert_eq!(protection("arith.mulf %x, %x fastmath<contract>", Floats::Exact), [true, true]);
    assert_eq!(protection("arith.mulf %x, %x fastmath<fast>", Floats::Exact), [false, true]);
    assert_eq!(protection("arith.mulf %x, %x", Floats::Contract), [false, true]);
    assert_eq!(protection("arith.mulf %x, %x", Floats::Fast), [false, false]);
}

#[test]
fn expansions_are_never_reordered() {
    assert_eq!(protection("math.erfc %x", Floats::Fast), [true, false]);
}

#[test]
fn the_rounding_mode_is_declared() {
    let has_mode = |floats| has(&binary("arith.mulf %x, %x", floats), NEAREST_EVEN);
    assert!(has_mode(Floats::Exact) && !has_mode(Floats::Fast));
}

#[test]
fn an_approximation_is_one_instruction() {
    let size = |op: &str| binary(op, Floats::Exact).len();
    for name in ["sin", "cos", "tan", "log", "sqrt", "rsqrt"] {
        assert_eq!(size(&format!("math.{name} %x fastmath<afn>")), size("math.exp %x"), "{name}");
    }
}
