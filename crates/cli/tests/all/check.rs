//! `gyre run` on a kernel: in the interpreter, with `--check`, and with prints and assertions.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::command::{Outcome, command, gyre, kernel, outcome};

const DEVICES: [&str; 2] = ["cpu", "interpreter"];

fn run(text: &str, line: &str) -> Outcome {
    gyre(&Vec::from_iter(["run", "-"].into_iter().chain(line.split_whitespace())), text)
}

fn iota(size: usize) -> String {
    let ty = format!("memref<{size}xindex>");
    kernel("k", &format!("%out: {ty}"), &format!("memref.store %i, %out[%i] : {ty}"))
}

#[test]
fn without_vulkan_the_interpreter_stands_in_and_says_so() {
    let without_driver = |flags: &[&str]| {
        let mut gyre = command();
        gyre.env("VK_DRIVER_FILES", "none").env("VK_ICD_FILENAMES", "none");
        outcome(gyre.args(["run", "-", "zeros"]).args(flags).write_stdin(iota(4)))
    };
    let by_default = without_driver(&[]);
    assert_eq!(
        by_default.stderr,
        "note: there is no Vulkan device, so the interpreter runs this\n"
    );
    assert_eq!(by_default.text(), "out = [0, 1, 2, 3]\n");
    assert_eq!(without_driver(&["--device", "interpreter"]).stderr, "");
    without_driver(&["--device", "cpu"]).refusal();
}

#[test]
fn a_right_kernel_passes_the_check_in_silence() {
    let checked = run(&iota(8), "zeros --groups 2 --check --device cpu");
    assert_eq!(checked.stderr, "");
    assert_eq!(checked.text(), "out = [0, 1, 2, 3, 4, 5, 6, 7]\n");
}

#[test]
fn a_mistake_has_its_kind_and_its_thread_as_json() {
    let error = run(&iota(6), "zeros --groups 2 --check --error-format json").refusal();
    let error: Value = serde_json::from_str(&error).unwrap();
    assert_eq!(error["line"], 4);
    let at = json!({ "thread": [2, 0, 0], "block": [1, 0, 0] });
    assert_eq!(error["mistake"], json!({ "kind": "out_of_bounds", "at": at, "other": null }));
}

#[test]
fn a_kernel_prints_the_same_on_each_device() {
    let body = "%wide = arith.extf %x : f16 to f64
        %long = arith.constant -5000000000 : i64
        %is_first = arith.constant true
        func.call @say(%i) : (index) -> ()
        gpu.printf \" %g %.1f %lld %d %d\\n\", %x, %wide, %long, %n, %is_first
          : f16, f64, i64, i8, i1";
    let say = "func.func @say(%i: index) attributes {no_inline} {\n\
        gpu.printf \"%d:\", %i : index\nreturn\n}";
    let text = kernel("k", "%x: f16, %n: i8", body).replacen('\n', &format!("\n{say}\n"), 1);
    let expected = String::from_iter((0..8).map(|i| format!("{i}: 1.5 1.5 -5000000000 -3 1\n")));
    for device in DEVICES {
        assert_eq!(run(&text, &format!("1.5 -3 --groups 2 --device {device}")).text(), expected);
    }
}

#[test]
fn a_long_log_loses_nothing_and_the_kernel_counts_once() {
    let body = "%one = arith.constant 1 : i32
        %old = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32
        gpu.printf \"%d\\n\", %i : index";
    let printed =
        run(&kernel("k", "%count: memref<i32>", body), "zeros --groups 10000 --device cpu");
    let lines = String::from_iter((0..40_000).map(|i| format!("{i}\n")));
    assert!(printed.text() == lines + "count = 40000\n");
}

#[test]
fn an_assertion_fails_the_run_on_each_device() {
    let abi = "{spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}";
    let body = "%holds = arith.cmpi ne, %i, %bad : index\ncf.assert %holds, \"not that one\"";
    let text = kernel("k", &format!("%bad: index {abi}"), body);
    for device in DEVICES {
        assert_eq!(run(&text, &format!("8 --groups 2 --device {device}")).text(), "");
        let error = run(&text, &format!("6 --groups 2 --device {device}")).refusal();
        let first = "<stdin>:5:1: error: 'cf.assert' fails: not that one, \
            in thread (2, 0, 0) of block (1, 0, 0)";
        assert_eq!(error.lines().next(), Some(first));
    }
}

#[test]
fn a_compiled_binary_has_no_log() {
    let text = kernel("k", "%x: i1", "cf.assert %x, \"holds\"\ngpu.printf \"hello\"");
    let reflection = gyre(&["compile", "-", "--reflect=-", "-o", "/dev/null"], text).text();
    let reflection: Value = serde_json::from_str(&reflection).unwrap();
    assert_eq!(reflection["entry_points"][0]["bindings"].as_array().unwrap().len(), 1);
}

#[test]
fn a_kernel_needs_to_compile_only_for_a_device() {
    let body = "%size = gpu.block_dim x
        %more = arith.addi %size, %i : index
        %own = memref.alloca(%more) : memref<?xindex>
        vector.print %more : index
        memref.store %i, %out[%i] : memref<4xindex>";
    let text = kernel("k", "%out: memref<4xindex>", body);
    let expected = "4\n5\n6\n7\nout = [0, 1, 2, 3]\n";
    run(&text, "zeros --device cpu").refusal();
    assert_eq!(run(&text, "zeros --device interpreter").text(), expected);
    let checked = run(&text, "zeros --device cpu --check");
    assert!(checked.stderr.starts_with("note: the results aren't compared"), "{}", checked.stderr);
    assert_eq!(checked.text(), expected);
}

#[test]
fn threads_meet_in_a_loop_of_branches_as_on_a_device() {
    let body = "%one = arith.constant 1 : i32
        %own = arith.index_cast %i : index to i32
        cf.br ^head(%one : i32)
        ^head(%trip: i32):
        %next = arith.addi %trip, %one : i32
        %again = arith.cmpi ule, %trip, %own : i32
        cf.cond_br %again, ^stay, ^done
        ^done:
        %all = gpu.subgroup_reduce add %trip : (i32) -> i32
        memref.store %all, %out[%i] : memref<4xi32>
        cf.br ^end
        ^stay:
        %some = gpu.subgroup_reduce add %one : (i32) -> i32
        memref.store %some, %out[%i] : memref<4xi32>
        cf.br ^head(%next : i32)
        ^end:";
    let text = kernel("k", "%out: memref<4xi32>", body);
    for device in DEVICES {
        let printed = run(&text, &format!("zeros --device {device}")).text();
        assert_eq!(printed, "out = [10, 10, 10, 10]\n");
    }
}

#[test]
fn what_is_left_undefined_in_an_argument_is_shown_at_its_store() {
    let store = "memref.store %x, %out[%i] : memref<4xi32>";
    let check = |body: &str| {
        let text = kernel("k", "%out: memref<4xi32>", &format!("{body}\n{store}"));
        run(&text, "zeros --check --device interpreter").refusal()
    };
    let poison = check("%x = ub.poison : i32");
    let first = "<stdin>:5:1: error: 'memref.store' passes poison to element [0] of %out";
    assert_eq!(poison.lines().next(), Some(first));
    let unwritten =
        check("%own = memref.alloca() : memref<i32>\n%x = memref.load %own[] : memref<i32>");
    let note = "<stdin>:6:1: note: the value reaches element [0] of %out here";
    assert!(unwritten.contains(note), "{unwritten}");
}
