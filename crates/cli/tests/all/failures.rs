//! Output that can't be written, and errors that come in numbers.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::command::gyre;

const KERNEL: &str = "gpu.module @k {
  gpu.func @main() kernel attributes {known_block_size = array<i32: 1, 1, 1>} { gpu.return }
}\n";

#[test]
fn a_closed_pipe_ends_quietly() {
    for command in ["compile", "opt"] {
        let mut child = Command::new(env!("CARGO_BIN_EXE_gyre"));
        child.args([command, "-", "-o", "-"]);
        child.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = child.spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(KERNEL.as_bytes()).unwrap();
        let outcome = child.wait_with_output().unwrap();
        assert_eq!((outcome.status.code(), &*outcome.stderr), (Some(0), &[][..]), "{command}");
    }
}

#[test]
fn a_closed_pipe_keeps_no_file_from_being_written() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_gyre"));
    child.args(["compile", "-", "-o", "k.spv", "--reflect=-"]).current_dir(&folder);
    let mut child = child.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(KERNEL.as_bytes()).unwrap();
    assert!(child.wait().unwrap().success() && folder.path().join("k.spv").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for command in ["compile", "opt"] {
        let error = gyre(&[command, "-", "-o", "/dev/full"], KERNEL).refusal();
        assert!(error.starts_with("error: can't write /dev/full: No space left"), "{error}");
    }
}

#[test]
fn each_function_and_each_module_reports_its_error() {
    let lines = |text: String| {
        let error = gyre(&["compile", "-", "-o", "-"], text).refusal();
        let places = error.lines().filter_map(|line| line.strip_prefix("<stdin>:"));
        Vec::from_iter(places.map(|place| place.split(':').next().unwrap().to_owned()))
    };
    let twice = |module: String| module.replace("@k", "@other") + &module;
    let with = |op: &str| twice(KERNEL.replace("gpu.return", &format!("{op} gpu.return")));
    let unverified = "%a = arith.constant 1 : i32 %b = arith.extsi %a : i32 to i8";
    assert_eq!(lines(with(unverified)), ["2", "5"]);
    for unreadable in ["%a = arith.constant", "%a = arith.addi %b, %b : i32", "%a = ("] {
        assert_eq!(lines(with(unreadable)), ["2", "5"], "{unreadable}");
    }
    let after_alias = "func.func @f() { ? }\n!t = i32\nfunc.func private @g(!t)\nfunc.func @h(!u)";
    assert_eq!(lines(after_alias.into()), ["1", "4"]);
    assert_eq!(lines(with("%a = arith.constant 1 : i128")), ["2", "5"]);
}
