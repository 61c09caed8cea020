//! No command loses a file, or leaves one behind.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::time::Duration;

use pretty_assertions::assert_eq;

use crate::command::{Folder, kernel};

fn iota() -> String {
    kernel("k", "%out: memref<4xindex>", "memref.store %i, %out[%i] : memref<4xindex>")
}

/// Sources, a binary and links to them.
fn project() -> Folder {
    let folder = Folder::new();
    for name in ["k.mlir", "other.mlir", "UPPER.MLIR", "in.txt", "s/k.mlir"] {
        folder.write(name, iota());
    }
    folder.write("nested.mlir", format!("module {{\n{}}}", iota()));
    folder.write("noted.mlir", "// Mine.\nspirv.module Logical GLSL450 {}");
    folder.write("plain.mlir", "func.func @f(%arg0: i32) { return }");
    folder.write("inner.mlir", "module {\n  // Mine.\n}");
    folder.write("log", "first\n");
    folder.write("data.npy", b"\x93NUMPY");
    folder.gyre("compile k.mlir").text();
    folder.gyre("compile k.mlir --emit mlir").text();
    for (link, target) in [
        ("to-source.spv", "other.mlir"),
        ("to-source.npy", "other.mlir"),
        ("to-input", "in.txt"),
        ("to-log.json", "log"),
        ("dangling.json", "new.spv"),
        ("here", "."),
        ("cycle", "cycle"),
    ] {
        symlink(target, folder.path(link)).unwrap();
    }
    fs::hard_link(folder.path("in.txt"), folder.path("hard.txt")).unwrap();
    folder
}

fn contents(folder: &Folder) -> Vec<(String, Option<Vec<u8>>)> {
    let with_bytes = |name: String| (name.clone(), fs::read(folder.path(&name)).ok());
    folder.list(".").into_iter().map(with_bytes).collect()
}

#[test]
fn a_command_that_would_lose_a_file_changes_nothing() {
    let folder = project();
    let before = contents(&folder);
    for (line, cause) in [
        ("compile --emit asm -o other.mlir k.mlir", "only MLIR text"),
        ("compile k.mlir -o UPPER.MLIR", "only MLIR text"),
        ("compile k.mlir -o to-source.spv", "only MLIR text"),
        ("compile k.mlir --reflect=other.mlir", "only MLIR text"),
        ("translate --serialize-spirv k.spirv.mlir -o other.mlir", "only MLIR text"),
        ("run k.mlir zeros -o to-source.npy", "only MLIR text"),
        ("run k.mlir zeros -o other.mlir", "is no .npy file"),
        ("run k.mlir zeros -o in.txt", "is no .npy file"),
        ("run k.mlir zeros -o log", "can't create log"),
        ("compile k.mlir --emit mlir -o other.mlir", "would replace a source"),
        ("compile k.mlir --emit mlir -o noted.mlir", "would replace a source"),
        ("translate --deserialize-spirv k.spv -o other.mlir", "would replace a source"),
        ("translate --test-spirv-roundtrip k.spirv.mlir -o other.mlir", "would replace a source"),
        ("translate --deserialize-spirv -o k.spv - < /dev/null", "would replace a source"),
        ("compile k.mlir -o data.npy", "would replace a source"),
        ("opt -o nested.mlir k.mlir", "would replace a source"),
        ("opt -o plain.mlir k.mlir", "would replace a source"),
        ("opt -o inner.mlir k.mlir", "would replace a source"),
        ("opt -o noted.mlir k.mlir", "would replace a source"),
        ("compile - -o in.txt < in.txt", "would replace an input"),
        ("compile /dev/stdin -o in.txt < in.txt", "would replace an input"),
        ("compile in.txt -o to-input", "would replace an input"),
        ("compile in.txt -o hard.txt", "would replace an input"),
        ("compile in.txt -o - >> in.txt", "would replace an input"),
        ("compile in.txt -o new/ --reflect=new/../in.txt", "would replace an input"),
        ("opt in.txt >> in.txt", "would replace an input"),
        ("translate --deserialize-spirv -o k.spv < k.spv", "would replace an input"),
        ("compile k.mlir -o s/../x.spv --reflect=x.spv", "can't both go to"),
        ("compile k.mlir -o here/x.spv --reflect=x.spv", "can't both go to"),
        ("compile k.mlir -o log --reflect=to-log.json", "can't both go to"),
        ("compile k.mlir -o new.spv --reflect=dangling.json", "can't both go to"),
        ("compile k.mlir -o - --reflect=/dev/stdout", "can't both go to"),
        ("compile k.mlir -o log --reflect=- >> log", "can't both go to"),
        ("compile k.mlir -o cycle", "symbolic links"),
        ("compile k.mlir -o new/ --reflect=new", "is a directory"),
        ("compile k.mlir -o new/deeper/ --reflect=absent/k.json", "can't write absent/k.json"),
        ("compile k.mlir -o new/ --reflect=/dev/full", "can't write /dev/full"),
        ("compile k.mlir -o - --reflect=absent/k.json >> log", "can't write absent/k.json"),
        ("compile k.mlir s/k.mlir -o new/", "would replace another's"),
        ("run k.mlir zeros -o new/deeper/ --device 99", "gyre devices"),
    ] {
        let error = folder.shell(&format!("gyre {line}")).refusal();
        assert!(error.contains(cause), "{line}: {error}");
        assert!(contents(&folder) == before, "{line}");
    }
}

#[test]
fn an_earlier_output_is_replaced() {
    let folder = project();
    folder.write("empty.mlir", "");
    for line in [
        "compile k.mlir --emit mlir -g -o lowered.mlir",
        "translate --deserialize-spirv k.spv -o lowered.mlir",
        "opt k.mlir -o lowered.mlir",
        "opt k.mlir --mlir-print-op-generic --mlir-print-debuginfo -o empty.mlir",
        "opt k.mlir -o k.mlir",
    ] {
        folder.gyre(line).text();
        folder.gyre(line).text();
    }
    assert!(folder.read("k.mlir").starts_with(b"module {"));
}

#[test]
fn a_descriptor_keeps_what_it_holds() {
    let folder = project();
    let printed = folder.gyre("opt k.mlir").text();
    for line in [
        "gyre opt k.mlir -o /dev/stdout >> log; echo last >> log",
        "gyre opt k.mlir -o /dev/stderr 2>> log; echo last >> log",
        "gyre opt k.mlir -o /dev/fd/3 3>> log; echo last >> log",
        "{ echo first; gyre opt k.mlir -o /dev/stdout; echo last; } > log",
    ] {
        folder.write("log", "first\n");
        folder.shell(line).text();
        assert_eq!(folder.read("log"), format!("first\n{printed}last\n").as_bytes(), "{line}");
    }
    folder.shell("gyre compile /dev/stdin < k.mlir > piped.spv").text();
    assert_eq!(folder.read("piped.spv"), folder.read("k.spv"));
}

#[test]
fn links_stay_links_and_hard_links_part() {
    let folder = project();
    folder.gyre("compile k.mlir -o dangling.json").text();
    assert!(folder.path("dangling.json").is_symlink());
    assert_eq!(folder.read("new.spv"), folder.read("k.spv"));

    folder.gyre("compile k.mlir -o in.txt --reflect=hard.txt").text();
    assert_eq!(folder.read("in.txt"), folder.read("k.spv"));
    assert!(folder.read("hard.txt").starts_with(b"{"));
}

#[test]
fn inputs_with_modules_of_one_name_stay_apart_in_a_folder() {
    let folder = project();
    folder.gyre("compile k.mlir -o out/").text();
    folder.gyre("compile other.mlir -o out/").text();
    assert_eq!(folder.list("out"), ["k.spv", "other.spv"]);
}

/// A run that has staged its binary in `new/`, and waits for a reader of `pipe`.
fn waiting_run(folder: &Folder, prelude: &str) -> Child {
    folder.write("k.mlir", iota());
    folder.shell("mkfifo pipe").text();
    let line = format!("{prelude} exec gyre compile k.mlir -o new/ --reflect=pipe");
    let mut child = folder.shell_command(&line).spawn().unwrap();
    while !folder.path("new").exists() || folder.list("new").is_empty() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

fn send(signal: i32, child: &Child) {
    let line = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

#[test]
fn a_signal_leaves_nothing_behind() {
    const TERMINATE: i32 = 15;
    let folder = Folder::new();
    let mut child = waiting_run(&folder, "");
    send(TERMINATE, &child);
    assert_eq!(child.wait().unwrap().signal(), Some(TERMINATE));
    assert_eq!(folder.list("."), ["k.mlir", "pipe"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_that_the_caller_ignores_stays_ignored() {
    const HANG_UP: i32 = 1;
    let folder = Folder::new();
    let mut child = waiting_run(&folder, "trap '' HUP;");
    send(HANG_UP, &child);
    let _reader = File::options().read(true).write(true).open(folder.path("pipe")).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.list("new"), ["k.spv"]);
}
