//! The flags of `gyre opt`.

use pretty_assertions::assert_eq;

use crate::command::{Outcome, gyre};

const TWICE: &str = "func.func @f() -> (i8, i8) {
  %a = arith.constant 1 : i8
  %b = arith.constant 1 : i8
  return %a, %b : i8, i8
}";

pub fn opt(flags: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    gyre(&[&["opt"], flags].concat(), input)
}

#[test]
fn flags_take_one_dash_or_two_and_switches_take_values() {
    let generic = opt(&["--cse", "--mlir-print-op-generic"], TWICE).text();
    assert_eq!(generic.matches("\"arith.constant\"").count(), 1);
    assert_eq!(opt(&["-cse", "-cse", "-mlir-print-op-generic=1", "-"], TWICE).text(), generic);

    let undone = ["--mlir-print-op-generic", "--mlir-print-op-generic=false", "--verify-each=0"];
    assert_eq!(opt(&undone, TWICE).text(), opt(&[], TWICE).text());
}

#[test]
fn a_misspelt_pass_gets_the_nearest_name() {
    let flags = [
        "--canonicalise",
        "--pass-pipeline=any(canonicalise)",
        "--mlir-print-ir-after=canonicalise",
    ];
    for flag in flags {
        assert!(opt(&[flag], "").refusal().contains("canonicalize'"), "{flag}");
    }
}

#[test]
fn bytecode_is_recognized() {
    let error = opt(&[], b"ML\xEFR\x0d").refusal();
    assert!(error.starts_with("<stdin>:1:1: error: this is MLIR bytecode"), "{error}");
    assert!(error.contains("mlir-opt FILE -o"));
}

#[test]
fn each_part_of_a_split_file_stands_alone() {
    let text = "func.func private @f()\n// -----\n\nnonsense\n// -----\nfunc.func private @f()\n";
    let outcome = opt(&["--split-input-file"], text);
    let module = "module {\n  func.func private @f()\n}\n";
    assert_eq!(outcome.stdout, format!("{module}// -----\n// -----\n{module}").as_bytes());
    assert!(outcome.refusal().starts_with("<stdin>:4:1: error"));

    let markers = ["--split-input-file=====", "--output-split-marker=// next"];
    assert_eq!(opt(&markers, "====\n").text(), "module {\n}\n// next\nmodule {\n}\n");
}

#[test]
fn a_failure_leaves_the_output_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.mlir");
    let flags = ["--split-input-file", "-o", path.to_str().unwrap()];
    opt(&flags, "").text();
    opt(&flags, "module @new {}\n// -----\nnonsense").refusal();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "module {\n}\n");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn expected_errors_are_matched_by_line() {
    let flags = ["--split-input-file", "--verify-diagnostics"];
    let cases = [
        "nonsense // expected-error {{any words}}",
        "// expected-error @+2 {{x}}\n\nnonsense",
        "nonsense\n// expected-error-re@-1 {{x{{.*}}}}",
        "// expected-error@below {{x}}\n// expected-note@below {{y}}\nnonsense",
        "nonsense\n// expected-note@above {{y}}\n// expected-error@above {{x}}",
        "module {}",
    ];
    assert!(opt(&flags, cases.join("\n// -----\n")).text().ends_with("module {\n}\n"));

    let misplaced = "// -----\n// expected-error {{x}}\nnonsense";
    insta::assert_snapshot!(opt(&flags, misplaced).refusal());
    opt(&["--verify-diagnostics=only-expected"], "nonsense").text();
    opt(&["--verify-diagnostics=only-expected"], misplaced).refusal();
}

#[test]
fn the_ir_is_dumped_around_passes() {
    let flags = ["-p=any(func.func(cse), symbol-dce)", "--verify-each"];
    let dumps = ["--mlir-print-ir-before=cse", "--mlir-print-ir-after-all"];
    let outcome = opt(&[flags, dumps].concat(), TWICE);
    insta::assert_snapshot!(outcome.stderr);
    assert_eq!(outcome.text(), opt(&["--cse"], TWICE).text());
}

#[test]
fn timing_names_each_step() {
    let report = opt(&["--mlir-timing", "--cse", "--canonicalize", "--cse"], TWICE).stderr;
    let steps = Vec::from_iter(report.lines().skip(1).filter_map(|line| line.rsplit(' ').next()));
    assert_eq!(steps, ["parse", "verify", "cse", "canonicalize", "print", "total"]);
}

#[test]
fn printing_flags_reach_the_printer() {
    let text = "%0 = arith.constant dense<[1, 2]> : vector<2xi8>";
    let located = opt(&["--mlir-print-debuginfo", "--mlir-print-local-scope"], text).text();
    assert!(located.contains("dense<[1, 2]> : vector<2xi8> loc(\"<stdin>\":1:6)"), "{located}");
    assert!(opt(&["--mlir-print-debuginfo"], text).text().contains("#loc1 = loc(\"<stdin>\":1:6)"));

    let hexadecimal = |limit, text: &str| {
        opt(&["--mlir-print-elementsattrs-with-hex-if-larger", limit], text).text().contains("0x")
    };
    let long = format!("arith.constant dense<[{}1]> : vector<101xi8>", "0, ".repeat(100));
    assert!(hexadecimal("1", text) && !hexadecimal("2", text) && !hexadecimal("-1", &long));
}

#[test]
fn threads_change_no_output() {
    let text = String::from_iter((0..3_000).map(|n| TWICE.replace("@f", &format!("@f{n}")) + "\n"));
    let parallel = opt(&["--cse"], &text).text();
    assert!(parallel == opt(&["--cse", "--mlir-disable-threading"], &text).text());
}

#[test]
fn a_pass_reports_the_same_error_however_large_the_module() {
    let too_wide = TWICE.replace("i8", "i128") + "\n";
    let errors = |count: usize| {
        let text = String::from_iter((0..count).map(|n| too_wide.replace("@f", &format!("@f{n}"))));
        opt(&["--convert-arith-to-spirv"], text).refusal()
    };
    assert_eq!(errors(3_000), errors(1));
}
