//! `--inline` and `--symbol-dce`, with the real dialects.

use crate::opt::opt;

const ONLY_INLINE: &str = "--inline=default-pipeline=";

#[test]
fn calls_are_inlined_where_that_is_valid() {
    let flags = [ONLY_INLINE, "--split-input-file", "--allow-unregistered-dialect"];
    insta::assert_snapshot!(opt(&flags, include_str!("../cases/inline.mlir")).text());
}

#[test]
fn unreachable_symbols_are_removed() {
    let flags = ["--symbol-dce", "--allow-unregistered-dialect"];
    insta::assert_snapshot!(opt(&flags, include_str!("../cases/symbol-dce.mlir")).text());
}

/// `@f0` adds one, each other function has `body` with `@f` for the one before, and `@main` calls
/// the last with zero.
fn chain(length: usize, body: &str) -> String {
    let function = |n: usize, body: &str| {
        format!("func.func private @f{n}(%x: i32) -> i32 {{ {body} return %y : i32 }}\n")
    };
    let first = function(0, "%one = arith.constant 1 : i32  %y = arith.addi %x, %one : i32");
    let links = (0..length).map(|n| function(n + 1, &body.replace("@f", &format!("@f{n}"))));
    format!(
        "{first}{} func.func @main() -> i32 {{
           %x = arith.constant 0 : i32
           %y = call @f{length}(%x) : (i32) -> i32
           return %y : i32
         }}",
        String::from_iter(links)
    )
}

const CALL_TWICE: &str = "%t = call @f(%x) : (i32) -> i32  %y = call @f(%t) : (i32) -> i32";

#[test]
fn the_result_is_canonicalized_by_default() {
    let text = opt(&["--inline"], chain(5, CALL_TWICE)).text();
    let body = "%c32_i32 = arith.constant 32 : i32\n    return %c32_i32 : i32";
    assert_eq!(text, format!("module {{\n  func.func @main() -> i32 {{\n    {body}\n  }}\n}}\n"));
}

#[test]
fn a_long_chain_is_inlined_whole() {
    let link = "%t = call @f(%x) : (i32) -> i32  %y = arith.muli %t, %t : i32";
    let text = opt(&[ONLY_INLINE], chain(5_000, link)).text();
    assert_eq!((text.matches("call").count(), text.matches("arith.muli").count()), (0, 5_000));
}

#[test]
fn exponential_growth_stops_with_valid_calls_left() {
    assert!(opt(&[ONLY_INLINE], chain(60, CALL_TWICE)).text().contains("call @f59"));
}

#[test]
fn a_private_kernel_stays_for_its_launch() {
    let text = r#"module attributes {gpu.container_module} {
      gpu.module @m {
        gpu.func @k() kernel attributes {sym_visibility = "private"} { gpu.return }
        func.func private @unused() { return }
      }
      func.func @host(%n: index) {
        gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
        return
      }
    }"#;
    for steps in ["inline", "symbol-dce", "gpu.module(inline)", "gpu.module(symbol-dce)"] {
        let printed = opt(&[&format!("--pass-pipeline=builtin.module({steps})")], text).text();
        let kernel = r#"gpu.func @k() kernel attributes {sym_visibility = "private"}"#;
        assert!(printed.contains(kernel) && !printed.contains("@unused"), "{steps}: {printed}");
    }
}

#[test]
fn a_body_is_not_inlined_where_it_would_be_invalid() {
    let text = "func.func private @allocate() { %m = memref.alloca() : memref<f32> return }
      func.call @allocate() : () -> ()
      func.func private @next(%n: index) -> index {
        %r = affine.apply affine_map<()[s] -> (s + 1)>()[%n]
        return %r : index
      }
      func.func @f() {
        affine.for %i = 0 to 4 { %r = func.call @next(%i) : (index) -> index }
        return
      }";
    assert_eq!(opt(&[ONLY_INLINE], text).text().matches("call @").count(), 2);
}
