//! What `gyre run` takes from the file about a launch.

use crate::command::{Folder, Outcome};

const KERNEL: &str = "gpu.module @kernels {
      gpu.func @main(%out: memref<4xindex>) kernel attributes {ATTRIBUTES} {
        %i = gpu.block_id x
        %value = VALUE
        memref.store %value, %out[%i] : memref<4xindex>
        gpu.return
      }
    }";

const ONE_THREAD: &str = "known_block_size = array<i32: 1, 1, 1>";

fn kernel(attributes: &str, value: &str) -> String {
    KERNEL.replace("ATTRIBUTES", attributes).replace("VALUE", value)
}

fn launched(grids: &[&str]) -> String {
    let launch = |grid: &&str| {
        format!(
            "gpu.launch_func @kernels::@main blocks in ({grid}, %c1, %c1)
               threads in (%c1, %c1, %c1) args(%out : memref<4xindex>)\n"
        )
    };
    format!(
        "module attributes {{gpu.container_module}} {{
           {}
           func.func @host(%out: memref<4xindex>, %n: index) {{
             %c1 = arith.constant 1 : index
             %c3 = arith.constant 3 : index
             {}
             return
           }}
         }}",
        kernel("", "gpu.grid_dim x"),
        String::from_iter(grids.iter().map(launch)),
    )
}

fn run(text: &str, flags: &str) -> Outcome {
    let folder = Folder::new();
    folder.write("k.mlir", text);
    folder.gyre(&format!("run k.mlir --kernel main --device cpu zeros {flags}"))
}

#[test]
fn the_grid_comes_from_the_file_unless_it_is_given() {
    for name in ["known_grid_size", "gpu.known_grid_size"] {
        let known = format!("{ONE_THREAD}, {name} = array<i32: 4, 1, 1>");
        assert_eq!(run(&kernel(&known, "gpu.grid_dim x"), "").text(), "out = [4, 4, 4, 4]\n");
    }
    assert_eq!(run(&kernel(ONE_THREAD, "gpu.grid_dim x"), "").text(), "out = [1, 0, 0, 0]\n");
    assert_eq!(run(&launched(&["%c3", "%c3"]), "").text(), "out = [3, 3, 3, 0]\n");
    assert_eq!(run(&launched(&["%c3"]), "--groups 2").text(), "out = [2, 2, 0, 0]\n");
}

#[test]
fn a_grid_that_varies_must_be_given() {
    for grids in [&["%n"][..], &["%c1", "%c3"]] {
        assert!(run(&launched(grids), "").refusal().contains("isn't one constant"));
    }
}

#[test]
fn ids_must_fit_an_index() {
    let text = kernel("known_block_size = array<i32: 64, 1, 1>", "gpu.grid_dim x");
    assert!(run(&text, "--groups 40000000").refusal().contains("don't fit index"));
}

#[test]
fn a_size_of_subgroup_is_requested_or_refused() {
    let with_size = |lanes: u32| {
        let abi = format!(
            "spirv.entry_point_abi =
               #spirv.entry_point_abi<workgroup_size = [8, 1, 1], subgroup_size = {lanes}>"
        );
        run(&kernel(&abi, "gpu.subgroup_size : index"), "")
    };
    let device = gyre_runner::Device::open(gyre_runner::DeviceChoice::Cpu).unwrap();
    let usual = device.info().subgroup_size;
    assert_eq!(with_size(usual).text(), format!("out = [{usual}, 0, 0, 0]\n"));
    assert!(with_size(128).refusal().contains("needs subgroups of 128"));
}
