//! Input that nests or grows without bound.

use gyre_ir_core::print::PrintOptions;

use crate::toy::{read, refusal};

#[test]
fn a_thousand_nested_modules_work() {
    let program = read(&["module {".repeat(1_000), "}".repeat(1_000)].concat());
    let text = program.to_string();
    assert_eq!(text.matches("module {").count(), 1_000);
    assert_eq!(read(&program.to_text(PrintOptions::GENERIC)).to_string(), text);
}

#[test]
fn deeper_nesting_is_refused() {
    let shapes = [
        ("", "toy.scope {"),
        ("", "\"other.op\"() ({"),
        ("!t = ", "tuple<"),
        ("!t = ", "() -> ("),
        ("#a = ", "["),
        ("#a = ", "{a = "),
        ("#a = ", "distinct[0]<"),
        ("#a = loc(", "\"name\"("),
        ("#a = affine_map<(i) -> (", "("),
        ("#a = affine_map<(i) -> (", "-"),
        ("#a = affine_map<(i)[n] -> (i", " floordiv n"),
        ("#a = affine_map<(i, j) -> (i", " + j + i"),
    ];
    for (start, level) in shapes {
        let error = refusal(&[start, &level.repeat(100_000)].concat());
        assert!(error.contains("nesting is limited to 1024 levels"), "{level}: {error}");
    }
}

/// Aliases that each wrap the one before, which `wrap` calls `$`.
fn chain(first: &str, wrap: &str, length: usize) -> String {
    let sigil = &first[..1];
    let link = |n| format!("{sigil}a{} = {}\n", n + 1, wrap.replace('$', &format!("{sigil}a{n}")));
    format!("{first}\n{}", String::from_iter((0..length).map(link)))
}

#[test]
fn aliases_count_as_deep_as_their_values() {
    for text in [chain("#a0 = 1", "[$]", 2_000), chain("!a0 = i1", "tuple<$>", 2_000)] {
        assert!(refusal(&text).contains("nesting is limited"));
    }
}

#[test]
fn aliases_may_not_grow_exponentially() {
    let doubling = [
        ("#a0 = 1", "[$, $]"),
        ("!a0 = i1", "tuple<tuple<$>, tuple<$>>"),
        ("#a0 = loc(\"x\")", "loc(callsite($ at $))"),
    ];
    for (first, wrap) in doubling {
        read(&chain(first, wrap, 10));
        assert!(refusal(&chain(first, wrap, 60)).contains("4 MiB longer than the input"));
    }
}
