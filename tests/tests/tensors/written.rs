//! The programs in `programs/`, for what the random ones lack.
//!
//! Each public function runs on small whole numbers, so that floats are exact. All dynamic sizes
//! and `index` arguments are the same number, which is each of [`SIZES`] in turn.

use std::path::Path;

use gyre_compiler::offload::Machine;
use gyre_compiler::{Compiler, Source};
use gyre_ir_core::analysis::Visibility;
use gyre_ir_core::{FloatFormat, Ir, Type, Unit};
use gyre_runtime::interpreter::{Element, Format, Layout, View};
use gyre_runtime::{Array, Executable, Value, host_functions};
use gyre_tests::tensors::{Trial, Way};
use gyre_tests::{Rng, device, validate};

const SIZES: [i64; 4] = [0, 1, 5, 35];

fn encode(number: i32, format: Format) -> u64 {
    match format {
        Format::Float(FloatFormat::F32) => (number as f32).to_bits().into(),
        Format::Float(other) => panic!("no argument may be {other:?}"),
        _ => i64::from(number) as u64 & (u64::MAX >> (64 - format.width())),
    }
}

fn argument(ir: &Ir, ty: Type, size: i64, rng: &mut Rng) -> Value {
    if ty == Type::INDEX {
        return size.into();
    }
    let element = Element::of(ir, ty.element(ir).unwrap_or(ty)).unwrap();
    let format = element.format();
    let Some(shape) = ty.shape(ir) else {
        return Value::Numbers { format, bits: vec![encode(-2, format)] };
    };
    let sizes = Vec::from_iter(shape.iter().map(|extent| extent.as_static().unwrap_or(size)));
    let mut bytes = Vec::new();
    for number in rng.integers(sizes.iter().product::<i64>() as usize, -9..10) {
        bytes.extend(&encode(number, format).to_le_bytes()[..element.bits() as usize / 8]);
    }
    Array::from(View::new(bytes, element, Layout::dense(&sizes)).unwrap()).into()
}

fn read(name: &str) -> Source {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tensors/programs").join(name);
    Source::new(name, std::fs::read_to_string(path).unwrap())
}

/// Hands a trial of each public function to `run`.
fn for_each_function(source: &Source, mut run: impl FnMut(Trial)) {
    let executable = Executable::read(source).unwrap();
    let Unit { ir, root } = executable.unit();
    for definition in host_functions(ir, *root) {
        if definition.visibility(ir) != Visibility::Public {
            continue;
        }
        let (function, types) = (definition.sym_name(ir).as_str(ir), definition.signature(ir));
        let is_static = |ty: &Type| {
            ty.shape(ir).is_some_and(|shape| shape.iter().all(|size| size.as_static().is_some()))
        };
        let sizes = if types.inputs.iter().all(is_static) { &SIZES[..1] } else { &SIZES };
        let rng = &mut Rng::new(1);
        let call =
            |&size| Vec::from_iter(types.inputs.iter().map(|&it| argument(ir, it, size, rng)));
        let calls = &Vec::from_iter(sizes.iter().map(call));
        run(Trial {
            source,
            function,
            calls,
            inexact_result: None,
            may_keep_loops: false,
            seed: 0,
            device: device(),
        });
    }
}

fn compare(name: &str) {
    let (source, mut faults) = (&read(name), String::new());
    for_each_function(source, |trial| {
        if let Err((way, fault)) = trial.run(&Way::ALL) {
            faults += &format!("@{}, {way:?}: {fault}\n", trial.function);
        }
    });
    assert!(faults.is_empty(), "{faults}");
    for binary in Compiler::new().compile(source).unwrap() {
        validate(&binary.words);
    }
}

#[test]
fn the_schedules_of_a_gpu_are_right() {
    let gpu = Machine {
        threads: 1024,
        workgroup_bytes: 49_152,
        buffers: 1000,
        cores: 1,
        subgroup: Some(32),
        half_matrices: Some([16, 16, 16]),
        byte_matrices: Some([16, 16, 32]),
    };
    let mut schedules = String::new();
    for (name, cores) in [("schedules.mlir", 132), ("schedules.mlir", 1), ("searches.mlir", 2)] {
        let machine = Machine { cores, ..gpu };
        let mut used = Vec::new();
        for_each_function(&read(name), |trial| {
            used =
                trial.check_for(machine).unwrap_or_else(|it| panic!("@{}: {it}", trial.function));
        });
        schedules += &format!("{name}, cores={cores}:\n  {}\n", used.join("\n  "));
    }
    insta::assert_snapshot!(schedules);
}

macro_rules! programs {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            compare(concat!(stringify!($name), ".mlir"));
        }
    )*};
}

programs!(buffers, control, elements, indexing, launches, schedules, searches);
