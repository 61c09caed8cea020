//! Making ops, attributes and keywords from Rust values.

use gyre_ir_core::analysis::Visibility;
use gyre_ir_core::attrs::DenseArray;
use gyre_ir_core::types::constraints::{ANY, element_of};
use gyre_ir_core::{
    Attr, Context, Dialect, FloatFormat, InsertPoint, Ir, Loc, Program, Registry, Source, Type, ops,
};

ops! {
    /// Has floats for attributes.
    Blur = "image.blur"() attrs(radius: f32, gain: f64 = 1.0, weights: DenseArray<f32>)
        .format("$radius (gain $gain)? $weights attr-dict");
    /// Has a result whose type follows from that of its operand.
    First = "image.first"(input: ANY) -> (result = element_of(input));
}
static IMAGE: Dialect = Dialect::new("image", &[OPS]);

fn empty_ir() -> Ir {
    Ir::new(&Context::new(Registry::new().with(|registry| _ = registry.add(&IMAGE))))
}

#[test]
fn floats_are_declared_like_integers() {
    let source = Source::new("blur.mlir", "image.blur 1.5 [-0.25, 0x7F800000]");
    let program = Program::read(empty_ir().context(), &source, Default::default());
    let mut unit = program.unwrap().into_unit();
    let blur: Blur = unit.root.walk(&unit.ir).find_map(|op| op.get(&unit.ir)).unwrap();
    assert_eq!((blur.radius(&unit.ir), blur.gain(&unit.ir)), (1.5, 1.0));
    assert_eq!(blur.weights(&unit.ir), [-0.25, f32::INFINITY]);

    blur.set_gain(&mut unit.ir, 2.0);
    assert_eq!(
        blur.print(&unit.ir, Default::default()),
        "image.blur 1.500000e+00 gain 2.000000e+00 [-2.500000e-01, 0x7F800000]"
    );
}

#[test]
fn a_number_takes_the_nearest_value_of_its_float_type() {
    let ir = empty_ir();
    let rounded = Attr::float(&ir, Type::F16, 2049.0);
    assert_eq!(rounded.display(&ir).to_string(), "2.048000e+03 : f16");
    assert_eq!(Attr::integer(&ir, Type::F16, 2049), rounded);
    assert_eq!(rounded.as_float(&ir).unwrap().to_f64(), 2048.0);
    assert_eq!(rounded.as_float_of(&ir, Type::F32), None);
}

#[test]
fn an_operand_of_the_wrong_type_is_left_to_the_verifier() {
    let mut ir = empty_ir();
    let scalar = ir.create_placeholder(Type::I32);
    let first = First::create(&mut ir.builder(InsertPoint::Detached, Loc::UNKNOWN), scalar);
    assert_eq!(
        first.verify_alone(&ir).unwrap_err().to_string(),
        "'image.first' needs a type that fits its other types for 'result', not none"
    );
}

#[test]
fn keywords_are_parsed() {
    assert_eq!("bf16".parse(), Ok(FloatFormat::BF16));
    assert_eq!("nested".parse(), Ok(Visibility::Nested));
    assert_eq!(
        "privat".parse::<Visibility>().unwrap_err().to_string(),
        "'privat' is not a visibility; did you mean 'private'?"
    );
}
