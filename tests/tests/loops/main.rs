//! Parallel loops of the host, on the CPU device and in the interpreter.
//!
//! Each public function in `programs/` runs on small whole numbers, so that floats are exact. All
//! dynamic sizes and `index` arguments are the same number, which is each of [`SIZES`] in turn.

use std::path::Path;

use gyre_compiler::offload::{Destination, Limits};
use gyre_compiler::{CompileOptions, Compiler, Optimization, Source};
use gyre_ir_core::analysis::Visibility;
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Function as Definition, Ir, Type, Unit};
use gyre_runtime::interpreter::{Mode, Settings};
use gyre_runtime::{Array, Executable, Function, Profile, Value, host_functions, semantics};
use gyre_tests::{Rng, device, validate};

const SIZES: [usize; 4] = [0, 1, 5, 35];

fn source(name: &str) -> Source {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/loops/programs").join(name);
    Source::new(name, std::fs::read_to_string(path).unwrap())
}

fn read(source: &Source, optimization: Optimization, limits: Option<&Limits>) -> Executable {
    let options = CompileOptions { optimization, ..CompileOptions::default() };
    let compiler = Compiler::with_options(options);
    let mut unit = compiler.read(source).unwrap().into_unit();
    if let Some(&limits) = limits {
        compiler.offload(&mut unit, &Destination { limits, ..Destination::default() }).unwrap();
        unit.root.verify(&unit.ir).unwrap();
    }
    Executable::new(compiler.into(), semantics(), unit)
}

fn argument(ir: &Ir, ty: Type, size: usize, rng: &mut Rng) -> Value {
    let Some(memref) = ty.get::<MemRefType>(ir) else { return (size as i64).into() };
    let extent = |extent: &Extent| extent.as_static().map_or(size, |fixed| fixed as usize);
    let shape = Vec::from_iter(memref.shape.iter().map(extent));
    let numbers = rng.integers(shape.iter().product(), -9..10);
    match memref.element {
        Type::F32 => Array::new(&Vec::from_iter(numbers.iter().map(|&it| it as f32)), &shape),
        _ => Array::new(&numbers, &shape),
    }
    .into()
}

/// What a call leaves: its text, and the bits of its results and arguments.
type Outcome = (String, Vec<Vec<u64>>);

fn call(function: &Function, ir: &Ir, definition: Definition, size: usize) -> (Outcome, Profile) {
    let rng = &mut Rng::new(1);
    let inputs = definition.signature(ir).inputs.iter();
    let args = Vec::from_iter(inputs.map(|&ty| argument(ir, ty, size, rng)));
    let mut printed = Vec::new();
    let (results, profile) = function.profile(&args, &mut printed).unwrap();
    let bits = |value: &Value| match value.as_array() {
        Some(array) => array.read(|view| view.buffer_bytes().iter().map(|&it| it.into()).collect()),
        None => value.to_datum().map(|datum| datum.bits()),
    };
    let outputs = results.iter().chain(&args).map(|value| bits(value).unwrap()).collect();
    ((String::from_utf8(printed).unwrap(), outputs), profile)
}

/// Compares each function with its launches, which the interpreter also checks for races. Returns
/// the reasons for which loops have stayed on the host.
fn compare(name: &str) -> Vec<String> {
    let source = source(name);
    let written = read(&source, Optimization::On, None);
    let unoptimized = read(&source, Optimization::Off, None);
    let mapped = read(&source, Optimization::On, Some(&Limits::PORTABLE));
    let tiny = Limits { threads: 4, stated_threads: 6, workgroup_bytes: 64 };
    let cramped = read(&source, Optimization::On, Some(&tiny));
    let checked = Settings { mode: Mode::Check, ..Settings::default() };

    let Unit { ir, root } = written.unit();
    let mut reasons = Vec::new();
    for definition in host_functions(ir, *root) {
        if definition.visibility(ir) != Visibility::Public {
            continue;
        }
        let name = definition.sym_name(ir).as_str(ir);
        let reference = written.interpret(name, Settings::default()).unwrap();
        let interpreted = [&mapped, &cramped].map(|it| it.interpret(name, checked).unwrap());
        let loaded = [&written, &unoptimized].map(|it| it.load(name, device()).unwrap());
        let mut last = Profile::default();
        for size in SIZES {
            let (expected, _) = call(&reference, ir, definition, size);
            for (way, function) in interpreted.iter().chain(&loaded).enumerate() {
                let found;
                (found, last) = call(function, ir, definition, size);
                assert!(found == expected, "@{name} differs at the size {size}, in way {way}");
                let are_on_device = last.launches.iter().all(|launch| launch.time.is_some());
                assert!(are_on_device, "@{name} has an interpreted launch at the size {size}");
            }
        }
        assert!(!last.launches.is_empty() || !last.on_host.is_empty(), "@{name} does nothing");
        reasons.extend(last.on_host.into_iter().map(|remark| remark.text));
    }
    for binary in Compiler::new().compile(&source).unwrap() {
        validate(&binary.words);
    }
    reasons
}

macro_rules! all_on_device {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            assert_eq!(compare(concat!(stringify!($name), ".mlir")), [""; 0]);
        }
    )*};
}

all_on_device!(nests, reductions, teams, temporaries, mappings, surroundings);

#[test]
fn what_no_kernel_can_run_stays_on_the_host() {
    let reasons = compare("on_host.mlir");
    let reasons = Vec::from_iter(reasons.iter().filter_map(|it| Some(it.split_once(": ")?.1)));
    let expected = [
        "it holds 'vector.print'",
        "it calls @printI64, which has no body",
        "it calls @count_down, which is recursive",
        "it allocates a size that the host can't bound",
        "it passes an allocation on from one iteration or block",
        "its index 6000000000 needs over 32 bits",
        "its arithmetic on index may need over 32 bits",
        "its arithmetic on index may need over 32 bits",
    ];
    assert_eq!(reasons, expected);
}

#[test]
fn grids_fit_any_device() {
    let executable = read(&source("large.mlir"), Optimization::On, None);
    let mut blocks = Vec::new();
    for name in ["rows", "stated"] {
        let rows = 70_000;
        let counts = Array::new(&vec![0; rows * 2], &[rows, 2]);
        let function = executable.load(name, device()).unwrap();
        let (_, profile) = function.profile(&[(&counts).into()], &mut Vec::new()).unwrap();
        assert!(counts.to_vec::<i32>().unwrap().iter().all(|&count| count == 1));
        blocks.extend(profile.launches.iter().map(|launch| launch.grid.blocks));
    }
    assert_eq!(blocks, [[4096, 18, 1], [1, 65_535, 1]]);
}

#[test]
fn few_columns_get_a_block_each_and_many_a_thread() {
    let executable = read(&source("large.mlir"), Optimization::On, None);
    let function = executable.load("column_sums", device()).unwrap();
    for (rows, columns, blocks) in [(100_000, 3, 3), (3, 4096, 16)] {
        let ones = Array::new(&vec![1; rows * columns], &[rows, columns]);
        let sums = Array::new(&vec![0; columns], &[columns]);
        let (_, profile) =
            function.profile(&[ones.into(), (&sums).into()], &mut Vec::new()).unwrap();
        assert_eq!(sums.to_vec::<i32>().unwrap(), vec![rows as i32; columns]);
        let grids = Vec::from_iter(profile.launches.iter().map(|launch| launch.grid.blocks));
        assert_eq!(grids, [[blocks, 1, 1]]);
    }
}

#[test]
fn a_long_sum_keeps_its_loops_short_and_its_bits() {
    let executable = read(&source("large.mlir"), Optimization::On, None);
    let sum = executable.load("sum", device()).unwrap();
    let numbers = Rng::new(1).floats(1_000_003);
    let array = Array::new(&numbers, &[numbers.len()]);
    let [first, second] = [(); 2].map(|()| {
        sum.call(&[(&array).into()], &mut Vec::new()).unwrap()[0].to_scalar::<f32>().unwrap()
    });
    assert_eq!(first.to_bits(), second.to_bits());
    let exact: f64 = numbers.iter().map(|&it| f64::from(it)).sum();
    let scale: f64 = numbers.iter().map(|&it| f64::from(it.abs())).sum();
    assert!((f64::from(first) - exact).abs() < 1e-6 * scale, "{first} is not {exact}");
}

#[test]
fn a_file_with_kernels_compiles_only_those() {
    let text = "gpu.module @kernels {
          gpu.func @main() kernel attributes {known_block_size = array<i32: 1, 1, 1>} { gpu.return }
        }
        func.func @fill(%a: memref<8xf32>, %x: f32) {
          scf.forall (%i) in (8) { memref.store %x, %a[%i] : memref<8xf32> }
          return
        }";
    assert_eq!(gyre_compiler::compile(text).unwrap().name.as_deref(), Some("kernels"));
}
