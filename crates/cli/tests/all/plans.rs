//! Reflection says what the host's functions launch.

use gyre_compiler::reflection::{HostValue, Reflection};
use gyre_compiler::{CompileOptions, Compiler, Source, Target};
use gyre_runtime::Executable;
use serde_json::{Value, json};

const STRIDED: &str = "memref<?xindex, strided<[2], offset: 1>>";
const ODD: &str = "%odd = memref.subview %y[1] [%n] [2]
    : !buffer to memref<?xindex, strided<[2], offset: 1>>\n";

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
        assert_eq!(plan["steps"][2], json!({"kind": "free", "scratch": 0}));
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
        format!("{ODD} memref.copy %odd, %x : {STRIDED} to !buffer\n{launch}"),
        format!(
            "%many = arith.constant 1000000000000 : index
                 scf.for %i = %c0 to %many step %c1 {{ {launch} }}"
        ),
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
fn a_long_computation_has_no_description() {
    let mut body = "%n0 = arith.addi %n, %n : index\n".to_owned();
    for level in 0..100 {
        body += &format!("%n{} = arith.addi %n{level}, %n{level} : index\n", level + 1);
    }
    let reflection = reflect(&(body + &copy("%n100", "%x", "%y")));
    let launch = &reflection["entry_points"][0]["launches"][0];
    assert_eq!(launch["grid"][0], Value::Null);
    assert_eq!(reflection["plans"], json!([]));
}

#[test]
fn a_buffer_is_passed_twice_only_where_bindings_may_overlap() {
    let plans = |target| reflect_for(target, &copy("%n", "%x", "%x")).remove(0)["plans"].take();
    assert_eq!(plans("vulkan1.1")[0]["function"], "main");
    assert_eq!(plans("webgpu"), json!([]));
}

#[test]
fn a_loop_with_constant_bounds_is_unrolled_without_canonicalizing() {
    let body = format!(
        "%c2 = arith.addi %c1, %c1 : index
        %one = arith.subi %c2, %c1 : index
        %last = scf.for %i = %c0 to %c2 step %one iter_args(%old = %x) -> !buffer {{
          %new = memref.alloc(%n) : !buffer
          {}
          %is_own = arith.cmpi sgt, %i, %c0 : index
          scf.if %is_own {{ memref.dealloc %old : !buffer }}
          scf.yield %new : !buffer
        }}
        affine.for %i = 0 to 3 step 4 {{ memref.copy %last, %y : !buffer to !buffer }}",
        copy("%n", "%old", "%new").replace("threads in (%c1", "threads in (%one")
    );
    let steps = reflect(&body)["plans"][0]["steps"].take();
    assert_eq!(steps[0]["arguments"], json!([{"parameter": 0}, {"scratch": 0}]));
    assert_eq!(steps[1]["arguments"], json!([{"scratch": 0}, {"scratch": 1}]));
    assert_eq!(steps[2], json!({"kind": "free", "scratch": 0}));
    let copied = json!({"kind": "copy", "source": {"scratch": 1}, "target": {"parameter": 1}});
    assert_eq!([&steps[3], &steps[4]], [&copied, &Value::Null]);
}

#[test]
fn a_view_says_where_its_elements_are() {
    let body = format!(
        "%rows = memref.expand_shape %x [[0, 1]] output_shape [%n, 1]
          : !buffer into memref<?x1xindex>
        %same = memref.collapse_shape %rows [[0, 1]] : memref<?x1xindex> into !buffer
        %first = memref.reinterpret_cast %y to offset: [0], sizes: [%c1], strides: [1]
          : !buffer to !buffer
        {} {ODD}
        %tail = memref.subview %odd[3] [1] [1] : {STRIDED} to memref<index, strided<[], offset: 7>>
        %cell = memref.alloca() : memref<index>
        memref.copy %tail, %cell : memref<index, strided<[], offset: 7>> to memref<index>",
        copy("%n", "%same", "%first"),
    );
    let steps = reflect(&body)["plans"][0]["steps"].take();
    let view = |offset: i64, shape: Value| {
        json!({"view": {
            "buffer": {"parameter": 1}, "offset": {"integer": offset},
            "shape": shape, "strides": shape
        }})
    };
    assert_eq!(steps[0]["arguments"], json!([{"parameter": 0}, view(0, json!([{"integer": 1}]))]));
    assert_eq!(steps[1]["source"], view(7, json!([])));
}

/// Evaluates a description in which the only unknown is an integer parameter.
fn evaluate(value: &HostValue, parameter: i64) -> i64 {
    match value {
        HostValue::Parameter(_) => parameter,
        HostValue::Computed { operator, operands } => {
            let [lhs, rhs] = operands.each_ref().map(|operand| evaluate(operand, parameter));
            operator.apply(lhs, rhs).unwrap()
        }
        HostValue::Select(operands) => {
            evaluate(&operands[2 - evaluate(&operands[0], parameter) as usize], parameter)
        }
        other => other.as_integer().unwrap(),
    }
}

#[test]
fn results_are_computed_as_the_interpreter_does() {
    let binary = "addi subi muli divsi divui ceildivsi ceildivui floordivsi remsi remui minsi \
        minui maxsi maxui andi ori xori shli shrsi shrui";
    let mut ops = Vec::from_iter(binary.split(' ').map(|op| format!("arith.{op} %x, %k : i32")));
    let mut body = String::new();
    for predicate in "eq ne slt sle sgt sge ult ule ugt uge".split(' ') {
        body += &format!("%{predicate} = arith.cmpi {predicate}, %x, %k : i32\n");
        ops.push(format!("arith.select %{predicate}, %x, %k : i32"));
    }
    body += "%byte = arith.trunci %x : i32 to i8  %bit = arith.trunci %x : i32 to i1
        %both = arith.xori %bit, %slt : i1  %less = arith.cmpi slt, %bit, %ugt : i1\n";
    for narrow in ["%byte : i8", "%both : i1", "%less : i1"] {
        ops.extend(["extsi", "extui"].map(|op| format!("arith.{op} {narrow} to i32")));
    }
    body.extend(ops.iter().enumerate().map(|(index, op)| format!("%r{index} = {op}\n")));
    let results = Vec::from_iter((0..ops.len()).map(|index| format!("%r{index}"))).join(", ");
    let types = vec!["i32"; ops.len()].join(", ");
    let source = Source::new(
        "k.mlir",
        format!(
            "func.func @main(%x: i32) -> ({types}) {{
              %k = arith.constant 3 : i32
              %c1 = arith.constant 1 : index
              gpu.launch blocks(%i, %j, %l) in (%gx = %c1, %gy = %c1, %gz = %c1)
                  threads(%t, %u, %w) in (%sx = %c1, %sy = %c1, %sz = %c1) {{ gpu.terminator }}
              {body}
              return {results} : {types}
            }}"
        ),
    );
    let plan = Compiler::new().compile_one(&source).unwrap().reflection.plans.remove(0);
    let function =
        Executable::read(&source).unwrap().interpret("main", Default::default()).unwrap();
    for x in [i32::MIN, -200, -7, -1, 0, 2, 3, 4, 200, i32::MAX] {
        let expected = function.call(&[x.into()], &mut Vec::new()).unwrap();
        for ((planned, expected), op) in plan.results.iter().zip(expected).zip(&ops) {
            let expected = expected.to_scalar::<i32>().unwrap();
            assert_eq!(evaluate(planned, x.into()), i64::from(expected), "{op} of {x}");
        }
    }
}

#[test]
fn weights_are_in_one_file_as_kernels_read_them() {
    let large = Vec::from_iter((0..70_000).map(|number| (number % 100) as u8));
    let globals = [
        ("indices", "2xindex", "[-1, 2]".to_owned(), vec![255, 255, 255, 255, 2, 0, 0, 0]),
        ("same", "2xindex", "[-1, 2]".to_owned(), vec![255, 255, 255, 255, 2, 0, 0, 0]),
        ("nibbles", "3xi4", "[1, -1, 3]".to_owned(), vec![0xF1, 0x03]),
        ("splat", "3xi16", "258".to_owned(), vec![2, 1, 2, 1, 2, 1]),
        ("large", "70000xi8", format!("{large:?}"), large),
    ];
    let (mut text, mut body) = (String::new(), String::new());
    for (name, ty, contents, _) in &globals {
        text += &format!("memref.global constant @{name} : memref<{ty}> = dense<{contents}>\n");
        // No shader can hold the large one, so it is passed wherever its address is taken.
        let address = format!("%{name} = memref.get_global @{name} : memref<{ty}>");
        let (before, inside) = if *name == "large" { ("", &*address) } else { (&*address, "") };
        body += &format!(
            "{before}
            gpu.launch blocks(%i, %j, %l) in (%gx = %c1, %gy = %c1, %gz = %c1)
                threads(%t, %u, %w) in (%sx = %c1, %sy = %c1, %sz = %c1) {{
              {inside}
              %x = memref.load %{name}[%i] : memref<{ty}>
              gpu.terminator
            }}\n"
        );
    }
    text += &format!("func.func @main() {{ %c1 = arith.constant 1 : index\n {body} return }}");
    let first = Compiler::new().compile(&Source::new("k.mlir", text)).unwrap().remove(0);
    let mut file = Vec::new();
    first.weights.unwrap().write(&mut file).unwrap();
    for (name, _, _, expected) in &globals {
        let weight = first.reflection.weights.iter().find(|it| it.name == *name).unwrap();
        assert!(weight.offset.is_multiple_of(256));
        assert_eq!(&file[weight.offset as usize..][..weight.bytes as usize], expected, "{name}");
    }
    assert!(file.len() < 70_000 + 4 * 256 - 128, "equal weights are there once: {}", file.len());
}
