//! `gyre run` on a function of the host.

use pretty_assertions::assert_eq;

use crate::command::{Folder, gyre, kernel};
use crate::run::{contents, npy};

const SWAP: &str =
    "func.func @swap(%a: memref<?xindex>, %b: memref<2xf32>, %k: index) -> (index, memref<2xf32>) {
  %c0 = arith.constant 0 : index
  %old = memref.load %a[%c0] : memref<?xindex>
  memref.store %k, %a[%c0] : memref<?xindex>
  return %old, %b : index, memref<2xf32>
}";

#[test]
fn results_and_written_arguments_are_printed() {
    let printed = gyre(&["run", "-", "[5000000000,2]", "[1,2]", "-7"], SWAP).text();
    assert_eq!(printed, "result0 = 5000000000\nresult1 = [1.0, 2.0]\na = [-7, 2]\n");
}

#[test]
fn schedules_use_only_what_the_target_has() {
    let text = "func.func @main(%start: tensor<f32>) -> tensor<f32> {
      %x = tensor.extract %start[] : tensor<f32>
      %terms = tensor.splat %x : tensor<100xf32>
      %sum = linalg.reduce { arith.addf } ins(%terms : tensor<100xf32>) outs(%start : tensor<f32>)
          dimensions = [0]
      return %sum : tensor<f32>
    }";
    for target in ["vulkan1.0", "webgpu"] {
        let printed = gyre(&["run", "-", "2", "--target", target], text).text();
        assert_eq!(printed, "result0 = 202.0\n", "{target}");
    }
}

#[test]
fn integers_may_have_any_width() {
    for ty in ["i3", "i12", "i24", "i48"] {
        let text = format!(
            "gpu.module @kernels {{ gpu.func @set(%a: memref<3x{ty}>, %x: {ty}) kernel
                attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
              %c1 = arith.constant 1 : index
              %c2 = arith.constant 2 : index
              memref.store %x, %a[%c1] : memref<3x{ty}>
              memref.atomic_rmw maxs %x, %a[%c2] : ({ty}, memref<3x{ty}>) -> {ty}
              gpu.return
            }} }}"
        );
        for device in ["interpreter", "cpu"] {
            let printed = gyre(&["run", "-", "[-1,2,3]", "-2", "--device", device], &*text).text();
            assert_eq!(printed, "a = [-1, -2, 3]\n", "{ty} on {device}");
        }
    }
}

#[test]
fn they_are_saved_with_the_types_that_were_given() {
    let folder = Folder::new();
    folder.write("f.mlir", SWAP);
    folder.write("x.npy", npy("<i4", false, "(2,)", &[-1_i32, 2]));
    folder.write("k.npy", npy("<i8", false, "()", &[9_i64]));
    let printed =
        folder.gyre("run --function swap f.mlir x.npy zeros k.npy -o out/ --repeat 3").text();
    assert!(printed.starts_with("median ") && printed.contains(" in 3 runs on "), "{printed}");
    assert_eq!(folder.list("out"), ["result0.npy", "result1.npy", "x.npy"]);
    assert_eq!(contents(&folder.read("out/result0.npy")), ("'<i8'".into(), vec![], vec![-1_i64]));
    assert_eq!(contents(&folder.read("out/x.npy")), ("'<i4'".into(), vec![2], vec![9_i32, 2]));
}

#[test]
fn main_runs_unless_a_flag_means_the_kernel() {
    let print =
        |name: &str| format!("func.func {name}() {{\nvector.print str \"{name}\"\nreturn\n}}\n");
    let kernel = kernel("k", "", "gpu.printf \"k\"");
    let run =
        |text: &[String], flags: &[&str]| gyre(&[&["run", "-"], flags].concat(), text.concat());

    let all = [print("@other"), print("@main"), kernel.clone()];
    assert_eq!(run(&all, &[]).text(), "@main");
    assert_eq!(run(&all, &["--function", "other"]).text(), "@other");
    assert_eq!(run(&all, &["--groups", "1"]).text(), "kkkk");
    assert_eq!(run(&all, &["--kernel", "main"]).text(), "kkkk");
    assert_eq!(run(&[print("private @a"), print("@b"), kernel.clone()], &[]).text(), "@b");
    assert_eq!(run(&[print("@a"), print("@b"), kernel], &[]).text(), "kkkk");
    assert!(run(&all, &["--function", "mian"]).refusal().contains("did you mean 'main'?"));
}

#[test]
fn what_was_printed_before_a_mistake_stays_and_no_file_is_written() {
    let folder = Folder::new();
    folder.write(
        "f.mlir",
        "func.func @main(%holds: i1) -> i1 {
          vector.print str \"so far\"
          cf.assert %holds, \"it must\"
          return %holds : i1
        }",
    );
    let outcome = folder.gyre("run f.mlir false -o out/");
    assert_eq!(outcome.stdout, b"so far");
    assert!(outcome.refusal().starts_with("f.mlir:3:11: error: 'cf.assert' fails: it must\n"));
    assert_eq!(folder.list(""), ["f.mlir"]);
}

#[test]
fn an_unknown_external_function_is_an_error_at_its_call() {
    let text =
        "func.func private @puts()\nfunc.func @main() {\n  call @puts() : () -> ()\n  return\n}";
    assert!(
        gyre(&["run", "-"], text)
            .refusal()
            .starts_with("<stdin>:3:3: error: 'func.call' calls @puts")
    );
}

#[test]
fn a_profile_and_a_trace_list_the_launches() {
    let folder = Folder::new();
    let kernel = kernel("k", "%a: memref<1xi32>", "");
    let launch = "gpu.launch_func @k::@main blocks in (%n, %c1, %c1) threads in (%c4, %c1, %c1)
        args(%a : memref<1xi32>)";
    let host = format!(
        "func.func @host(%a: memref<1xi32>, %n: index) {{
          %c1 = arith.constant 1 : index
          %c4 = arith.constant 4 : index
          {launch}
          {launch}
          return
        }}"
    );
    folder.write(
        "f.mlir",
        format!("module attributes {{gpu.container_module}} {{\n{kernel}{host}}}"),
    );
    let printed = folder.gyre("run f.mlir zeros 3 --profile --trace t.json").text();
    let rows = Vec::from_iter(printed.lines().map(|it| Vec::from_iter(it.split_whitespace())));
    assert_eq!(rows[0], ["kernel", "source", "blocks", "threads", "calls", "time"]);
    assert_eq!([rows[1][0], rows[1][2], rows[1][3], rows[1][4]], ["main", "3x1x1", "4x1x1", "2"]);
    assert!(rows[1][1].starts_with("f.mlir:"), "{printed}");

    let trace: serde_json::Value = serde_json::from_slice(&folder.read("t.json")).unwrap();
    let slices = trace["traceEvents"].as_array().unwrap().iter().filter(|it| it["ph"] == "X");
    assert_eq!(Vec::from_iter(slices.map(|it| &it["name"])), ["host", "main", "main"]);
}

/// The CPU driver's memory is the process's, so a limit on that exhausts it.
#[cfg(target_os = "linux")]
#[test]
fn a_device_without_memory_blames_the_allocation() {
    let text = "func.func @main() {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %trips = arith.constant 1000 : index
        %kept = memref.alloc() : memref<1000xmemref<30000000xindex>>
        scf.for %trip = %c0 to %trips step %c1 {
          %large = memref.alloc() : memref<30000000xindex>
          memref.store %large, %kept[%trip] : memref<1000xmemref<30000000xindex>>
          gpu.launch blocks(%i, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
              threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
            %is_first = arith.cmpi eq, %i, %c0 : index
            cf.assert %is_first, \"the host waits for each launch\"
            memref.store %trip, %large[%i] : memref<30000000xindex>
            gpu.terminator
          }
        }
        return
      }";
    let script = "ulimit -v 8000000 && exec \"$0\" run --device cpu -";
    let mut command = assert_cmd::Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_gyre")]).write_stdin(text);
    // Each thread takes some of that memory.
    command.envs([("RAYON_NUM_THREADS", "1"), ("LP_NUM_THREADS", "1")]);
    let output = command.assert().code(1);
    let error = String::from_utf8_lossy(&output.get_output().stderr);
    assert!(
        error.starts_with("<stdin>:7:20: error: ") && error.contains("no memory left"),
        "{error}"
    );
}

/// A kernel that is launched with two block sizes, and gets a constant.
const TWO_SIZES: &str = "module attributes {gpu.container_module} {
  memref.global constant @table : memref<3xi32> = dense<[4, 5, 6]>
  gpu.module @m {
    gpu.func @copy(%from: memref<3xi32>, %to: memref<3xi32>) kernel {
      %i = gpu.thread_id x
      %x = memref.load %from[%i] : memref<3xi32>
      memref.store %x, %to[%i] : memref<3xi32>
      gpu.return
    }
  }
  func.func @main(%out: memref<3xi32>) {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %table = memref.get_global @table : memref<3xi32>
    gpu.launch_func @m::@copy blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%table : memref<3xi32>, %out : memref<3xi32>)
    gpu.launch_func @m::@copy blocks in (%c1, %c1, %c1) threads in (%c2, %c1, %c1)
        args(%table : memref<3xi32>, %out : memref<3xi32>)
    return
  }
}";

#[test]
fn the_advice_for_an_open_block_size_works() {
    let folder = Folder::new();
    folder.write("f.mlir", TWO_SIZES);
    for device in ["cpu", "interpreter"] {
        let run = format!("run f.mlir --kernel copy [1,2,3] zeros --device {device}");
        assert!(folder.gyre(&run).refusal().contains("--workgroup-size supplies one"));
        assert_eq!(folder.gyre(&(run + " --workgroup-size 3")).text(), "to = [1, 2, 3]\n");
    }
}

#[test]
fn a_program_is_written_with_its_weights_or_as_text_that_runs() {
    let folder = Folder::new();
    folder.write("f.mlir", TWO_SIZES);
    folder.gyre("compile f.mlir -o out/").text();
    assert_eq!(folder.list("out"), ["f.spv", "f.weights"]);
    assert_eq!(folder.read("out/f.weights"), [4, 0, 0, 0, 5, 0, 0, 0, 6, 0, 0, 0]);
    folder.gyre("compile f.mlir --emit gpu").text();
    assert_eq!(folder.gyre("run f.gpu.mlir zeros").text(), "arg0 = [4, 5, 0]\n");
    assert!(folder.gyre("compile f.mlir --emit gpu -o f.mlir").refusal().contains("an input"));
}

#[test]
fn tensors_are_arguments_and_results() {
    let text = "func.func @main(%a: tensor<?xi1>, %b: tensor<f16>, %c: tensor<?xcomplex<f32>>)
                    -> (tensor<?xi1>, tensor<?xi1>, tensor<f16>, tensor<?xcomplex<f32>>) {
                  %c0 = arith.constant 0 : index
                  %true = arith.constant true
                  %set = tensor.insert %true into %a[%c0] : tensor<?xi1>
                  %twice = arith.addf %b, %b : tensor<f16>
                  %square = linalg.mul ins(%c, %c : tensor<?xcomplex<f32>>, tensor<?xcomplex<f32>>)
                    outs(%c : tensor<?xcomplex<f32>>) -> tensor<?xcomplex<f32>>
                  return %a, %set, %twice, %square
                    : tensor<?xi1>, tensor<?xi1>, tensor<f16>, tensor<?xcomplex<f32>>
                }";
    let arguments = ["run", "-", "--device", "interpreter", "[0,0]", "1.5", "[[1,2]]"];
    let printed = gyre(&arguments, text).text();
    let results = "result0 = [false, false]\nresult1 = [true, false]\nresult2 = 3.0\n";
    assert_eq!(printed, format!("{results}result3 = [[-3.0, 4.0]]\n"));
}

const TWO_KERNELS: &str = "func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %squares = arith.mulf %x, %x : tensor<?xf32>
  %sums = arith.addf %squares, %x : tensor<?xf32>
  return %sums : tensor<?xf32>
}";

#[test]
fn a_profile_names_kernels_as_their_explanations_do() {
    let text = gyre(&["run", "-", "[1,2]", "-O0", "--explain", "--profile"], TWO_KERNELS).text();
    for start in ["main_kernel: ", "main_kernel_0: ", "main_kernel  ", "main_kernel_0  "] {
        assert_eq!(text.lines().filter(|line| line.starts_with(start)).count(), 1, "{text}");
    }
}

#[test]
fn only_a_file_with_kernels_gets_the_advice_to_run_one() {
    assert!(!gyre(&["run", "-"], TWO_KERNELS).refusal().contains("--kernel"));
    let both = format!("{TWO_KERNELS}\n{}", kernel("k", "", ""));
    assert!(gyre(&["run", "-"], both).refusal().contains("--kernel"));
}

#[test]
fn the_size_of_a_tensor_does_not_take_its_name() {
    let assembly = gyre(&["compile", "-", "-g", "--emit=asm"], TWO_KERNELS).text();
    let is_named_x = |line: &&str| line.contains("OpName") && line.contains("\"x");
    assert_eq!(assembly.lines().filter(is_named_x).count(), 1, "{assembly}");
}
