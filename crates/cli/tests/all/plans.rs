//! Reflection says what the host's functions launch.

use gyre_compiler::reflection::Reflection;
use gyre_compiler::{CompileOptions, Compiler, Source, Target};
use serde_json::{Value, json};

/// The reflection of each binary, for a function with a body and a kernel `@k::@copy`.
fn reflect_for(target: &str, body: &str) -> Vec<Value> {
    let text = format!(
        "!buffer = memref<?xindex>
        module attributes {{gpu.container_module}} {{
          gpu.module @k {{
            gpu.func @copy(%from: !buffer, %to: !buffer) kernel
                attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
              %i = gpu.block_id x
              %v = memref.load %from[%i] : !buffer
              memref.store %v, %to[%i] : !buffer
              gpu.return
            }}
          }}
          func.func private @unknown()
          func.func @main(%x: !buffer, %y: !buffer, %count: i32, %flag: i1) {{
            %c0 = arith.constant 0 : index
            %c1 = arith.constant 1 : index
            %n = memref.dim %x, %c0 : !buffer
            {body}
            return
          }}
        }}"
    );
    let target: Target = target.parse().unwrap();
    let options = CompileOptions { target: Some(target), ..Default::default() };
    let binaries = Compiler::with_options(options).compile(&Source::new("k.mlir", text)).unwrap();
    let to_json = |reflection: &Reflection| {
        let json = serde_json::to_value(reflection).unwrap();
        assert_eq!(&serde_json::from_value::<Reflection>(json.clone()).unwrap(), reflection);
        json
    };
    binaries.iter().map(|binary| to_json(&binary.reflection)).collect()
}

fn reflect(body: &str) -> Value {
    reflect_for("vulkan1.1", body).remove(0)
}

fn copy(blocks: &str, from: &str, to: &str) -> String {
    format!(
        "gpu.launch_func @k::@copy blocks in ({blocks}, %c1, %c1) threads in (%c1, %c1, %c1)
            args({from} : !buffer, {to} : !buffer)\n"
    )
}

fn computed(operator: &str, lhs: Value, rhs: i64) -> Value {
    json!({"computed": {"operator": operator, "operands": [lhs, {"integer": rhs}]}})
}

#[test]
fn a_plan_has_its_scratch_buffers_and_its_steps_in_order() {
    let body = format!(
        "%half = affine.apply affine_map<()[n] -> (n ceildiv 2)>()[%n]
        %between = gpu.alloc (%half) : !buffer
        %size = memref.dim %between, %c0 : !buffer
        {} {} gpu.dealloc %between : !buffer",
        copy("%size", "%x", "%between"),
        copy("%c1", "%between", "%y")
    );
    let half = computed("ceil_div_s", json!({"size": {"parameter": 0, "dim": 0}}), 2);
    for (target, index_bits) in [("webgpu", 32), ("opencl", 64)] {
        let plan = &reflect_for(target, &body)[0]["plans"][0];
        assert_eq!(plan["scratch"][0]["shape"], json!([half]));
        assert_eq!(plan["scratch"][0]["element"]["number_bits"], index_bits);
        assert_eq!(plan["steps"][0]["grid"], json!([half, {"integer": 1}, {"integer": 1}]));
        assert_eq!(plan["steps"][0]["arguments"], json!([{"parameter": 0}, {"scratch": 0}]));
        assert_eq!(plan["steps"][1]["arguments"], json!([{"scratch": 0}, {"parameter": 1}]));
    }
}

#[test]
fn an_outlined_kernel_says_which_value_each_argument_is() {
    let launch = "gpu.launch blocks(%i, %j, %k) in (%gx = %n, %gy = %c1, %gz = %c1)
            threads(%t, %u, %w) in (%sx = %c1, %sy = %c1, %sz = %c1) {
          %v = memref.load %y[%i] : !buffer
          memref.store %v, %x[%i] : !buffer
          gpu.terminator
        }\n";
    let binaries = reflect_for("vulkan1.1", &(launch.to_owned() + &copy("%n", "%x", "%y")));
    let launch = &binaries[1]["entry_points"][0]["launches"][0];
    assert_eq!(launch["function"], "main");
    assert_eq!(launch["arguments"], json!([{"parameter": 1}, {"parameter": 0}]));
    let steps = &binaries[1]["plans"][0]["steps"];
    assert_eq!([&steps[0]["binary"], &steps[1]["binary"]], [1, 0]);
    assert_eq!([&steps[0]["module"], &steps[1]["module"]], ["main_kernel", "k"]);
    assert_eq!(binaries[0]["plans"], json!([]));
}

#[test]
fn narrow_arithmetic_wraps() {
    let body = "%three = arith.constant 3 : i32
        %thrice = arith.muli %count, %three : i32
        %blocks = arith.index_cast %thrice : i32 to index\n";
    let reflection = reflect(&(body.to_owned() + &copy("%blocks", "%x", "%y")));
    let wrapped = computed("truncate", computed("mul", json!({"parameter": 2}), 3), 32);
    assert_eq!(reflection["plans"][0]["steps"][0]["grid"][0], wrapped);
}

#[test]
fn a_function_that_does_more_has_launches_but_no_plan() {
    let launch = copy("%n", "%x", "%y");
    for body in [
        format!("{launch} %v = memref.load %y[%c0] : !buffer"),
        format!("memref.store %n, %x[%c0] : !buffer\n{launch}"),
        format!("memref.copy %y, %x : !buffer to !buffer\n{launch}"),
        format!("{launch} memref.dealloc %x : !buffer"),
        format!("{launch} func.call @unknown() : () -> ()"),
        format!("{launch} \"other.op\"() : () -> ()"),
        format!("{launch} cf.br ^next\n^next:"),
        format!("scf.if %flag {{ {launch} }}"),
        format!("scf.for %i = %c0 to %n step %c1 {{ {launch} }}"),
        launch.replace("threads in (%c1", "threads in (%n"),
    ] {
        let reflection = reflect(&body);
        assert_eq!(reflection["plans"], json!([]), "{body}");
        let arguments = &reflection["entry_points"][0]["launches"][0]["arguments"];
        assert_eq!(arguments, &json!([{"parameter": 0}, {"parameter": 1}]), "{body}");
    }
}

#[test]
fn a_view_and_a_long_computation_have_no_description() {
    let mut body =
        "%view = memref.subview %y[0] [%n] [1] : !buffer to memref<?xindex, strided<[1]>>
        %part = memref.cast %view : memref<?xindex, strided<[1]>> to !buffer
        %n0 = arith.addi %n, %n : index\n"
            .to_owned();
    for level in 0..100 {
        body += &format!("%n{} = arith.addi %n{level}, %n{level} : index\n", level + 1);
    }
    let reflection = reflect(&(body + &copy("%n100", "%x", "%part")));
    let launch = &reflection["entry_points"][0]["launches"][0];
    assert_eq!(launch["arguments"], json!([{"parameter": 0}, null]));
    assert_eq!(launch["grid"][0], Value::Null);
    assert_eq!(reflection["plans"], json!([]));
}

#[test]
fn a_buffer_is_passed_twice_only_where_bindings_may_overlap() {
    let plans = |target| reflect_for(target, &copy("%n", "%x", "%x")).remove(0)["plans"].take();
    assert_eq!(plans("vulkan1.1")[0]["function"], "main");
    assert_eq!(plans("webgpu"), json!([]));
}
