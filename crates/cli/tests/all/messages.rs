//! Errors, logs, help and completions.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::command::{command, gyre, kernel, outcome};

const TWICE: &str = "func.func private @\"é\"()\nfunc.func private @\"é\"()";

#[test]
fn errors_in_json_have_their_places_and_notes() {
    let human = gyre(&["opt"], TWICE).refusal();
    for subcommand in [&["opt"][..], &["compile", "-"], &["run", "-"]] {
        let text = gyre(&[subcommand, &["--error-format", "json"]].concat(), TWICE).refusal();
        let [line] = Vec::from_iter(text.lines())[..] else { panic!("{text}") };
        let error: Value = serde_json::from_str(line).unwrap();
        let place = ["file", "line", "column", "end_column"].map(|key| &error[key]);
        assert_eq!(json!(place), json!(["<stdin>", 2, 1, 10]));
        assert_eq!((&error["notes"][0]["line"], &error["rendered"]), (&json!(1), &json!(human)));
    }
    let text = gyre(&["--error-format=json", "compile", "absent.mlir"], "").refusal();
    assert_eq!(serde_json::from_str::<Value>(&text).unwrap()["line"], Value::Null);
}

#[test]
fn colour_follows_the_flag_and_the_environment() {
    let has_colour = |flag: &str, variables: &[&str]| {
        let variables = variables.iter().map(|name| (name, "1"));
        let run = outcome(command().args([flag, "opt", "-cse"]).envs(variables).write_stdin(TWICE));
        run.refusal().contains('\x1B')
    };
    assert!(!has_colour("--color=auto", &[]));
    assert!(has_colour("--color=auto", &["CLICOLOR_FORCE"]));
    assert!(!has_colour("--color=auto", &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!has_colour("--color=never", &["CLICOLOR_FORCE"]));
    assert!(has_colour("--color=always", &["NO_COLOR"]));
}

#[test]
fn logs_appear_only_when_asked_for() {
    let text = kernel("k", "", "");
    assert_eq!(gyre(&["compile", "-"], &text).stderr, "");
    let logged =
        outcome(command().args(["compile", "-"]).env("RUST_LOG", "info").write_stdin(text));
    assert!(logged.stderr.contains("compiled file=\"<stdin>\" modules=1"), "{}", logged.stderr);
}

#[test]
fn each_command_with_arguments_shows_examples() {
    for subcommand in ["compile", "run", "opt", "translate", "completions"] {
        let help = gyre(&[subcommand, "--help"], "").text();
        assert!(help.contains(&format!("Examples:\n  gyre {subcommand} ")), "{help}");
    }
    assert_eq!(gyre(&["--version"], "").text(), format!("gyre {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn completions_know_the_flags_and_the_passes() {
    for shell in ["bash", "zsh", "fish"] {
        let script = gyre(&["completions", shell], "").text();
        assert!(
            script.contains("spec-constant") && script.contains("convert-scf-to-spirv"),
            "{shell}"
        );
    }
}

#[test]
fn each_function_with_wrong_syntax_is_reported() {
    let text = "spirv.module Logical GLSL450 {
      spirv.func @f() \"None\" { spirv.Retrun }
      spirv.func @g() \"None\" { spirv.Return }
      spirv.func @h() \"None\" { spirv.Return ( }
    }";
    for command in [&["opt"][..], &["translate", "--serialize-spirv"], &["compile", "-"]] {
        let errors = gyre(&[command, &["--error-format=json"]].concat(), text).refusal();
        let line = |error| serde_json::from_str::<Value>(error).unwrap()["line"].clone();
        assert_eq!(Vec::from_iter(errors.lines().map(line)), [2, 4], "{command:?}");
    }
    let marked = text.replace("Retrun }", "Retrun } // expected-error {{}}");
    gyre(&["opt", "--verify-diagnostics"], marked).text();
}
