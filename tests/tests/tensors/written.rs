//! The programs in `programs/`, for what the random ones lack.
//!
//! Each public function runs on small whole numbers, so that floats are exact. All dynamic sizes
//! and `index` arguments are the same number, which is each of [`SIZES`] in turn.

use std::path::Path;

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

fn compare(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tensors/programs").join(name);
    let source = &Source::new(name, std::fs::read_to_string(path).unwrap());
    let executable = Executable::read(source).unwrap();
    let Unit { ir, root } = executable.unit();
    let mut faults = String::new();
    for definition in host_functions(ir, *root) {
        if definition.visibility(ir) != Visibility::Public {
            continue;
        }
        let (function, types) = (definition.sym_name(ir).as_str(ir), definition.signature(ir));
        let rng = &mut Rng::new(1);
        let calls = &SIZES
            .map(|size| Vec::from_iter(types.inputs.iter().map(|&ty| argument(ir, ty, size, rng))));
        let trial = Trial {
            source,
            function,
            calls,
            inexact_result: None,
            may_keep_loops: false,
            seed: 0,
            device: device(),
        };
        if let Err((way, fault)) = trial.run(&Way::ALL) {
            faults += &format!("@{function}, {way:?}: {fault}\n");
        }
    }
    assert!(faults.is_empty(), "{faults}");
    for binary in Compiler::new().compile(source).unwrap() {
        validate(&binary.words);
    }
}

macro_rules! programs {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            compare(concat!(stringify!($name), ".mlir"));
        }
    )*};
}

programs!(buffers, control, elements, indexing, launches);
