//! Building ops, and their effects.

use gyre_ir_core::{Attr, Effects, Type};
use gyre_spirv_dialect::ops;
use pretty_assertions::assert_eq;

use crate::{first, function};

#[test]
fn a_volatile_load_has_effects() {
    let effects = |access: &str| {
        let load = format!("spirv.Load \"Private\" %p {access} : f32");
        let unit = function("%p: !spirv.ptr<f32, Private>", &load);
        first::<ops::Load>(&unit).effects(&unit.ir)
    };
    assert_eq!(effects("[\"Aligned\", 4]"), Effects::Reads);
    assert_eq!(effects("[\"Volatile\"]"), Effects::Writes);
}

#[test]
fn a_selection_is_dead_unless_it_returns() {
    let is_dead = |end: &str| {
        let blocks = format!("spirv.BranchConditional %c, ^a, ^b ^a: {end} ^b: spirv.mlir.merge");
        let unit = function("%c: i1", &format!("spirv.mlir.selection {{ {blocks} }}"));
        first::<ops::Selection>(&unit).is_dead(&unit.ir)
    };
    assert!(is_dead("spirv.Branch ^b"));
    assert!(!is_dead("spirv.Return"));
}

#[test]
fn builders_work_out_types() {
    let mut unit = function("%s: !spirv.struct<(i32, vector<2xf32>)>", "");
    let end = first::<ops::Return>(&unit);
    let value = end.block(&unit.ir).unwrap().args(&unit.ir)[0];
    let ty = value.ty(&unit.ir);
    let builder = &mut unit.ir.builder_before(end);

    let (variable, one) =
        (ops::Variable::of(builder, ty), ops::Constant::integer(builder, Type::I32, 1));
    let pointer = ops::AccessChain::to(builder, variable, &[one, one]);
    let lane = ops::CompositeExtract::at(builder, value, &[1, 0]);
    ops::Store::create(builder, pointer, lane);
    assert_eq!(lane.ty(builder), Type::F32);
    unit.root.verify(&unit.ir).unwrap();
}

#[test]
fn only_values_of_spirv_types_become_constants() {
    let mut unit = function("", "");
    let end = first::<ops::Return>(&unit);
    let builder = &mut unit.ir.builder_before(end);
    let mut becomes_constant = |value_type, ty| {
        let value = Attr::integer(builder, value_type, 1);
        ops::Constant::materialize(builder, value, ty).is_some()
    };
    assert!(becomes_constant(Type::I32, Type::I32));
    assert!(!becomes_constant(Type::I32, Type::I64));
    assert!(!becomes_constant(Type::INDEX, Type::INDEX));
}
