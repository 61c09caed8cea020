//! Which operands of each `toy.ask` overlap none of its others.
//!
//! The first line of each file in `cases/` is its pipeline.

use gyre_alias_analysis::{AliasAnalysis, has_no_alias};
use gyre_dialect_testing::Tester;
use gyre_ir_core::attrs::{ArrayOf, AttrCodec};
use gyre_ir_core::interfaces::{RegionBranch, ViewKind};
use gyre_ir_core::types::constraints::{ANY, MEMREF};
use gyre_ir_core::{Dialect, Type, ops};
use gyre_passes::{PassDef, pass};

static ANSWER: PassDef = PassDef::new("answer", "Give each toy.ask its answer", |_, _| {
    pass(|ir, root| {
        let mut analysis = AliasAnalysis::new(ir, root, has_no_alias);
        for op in Vec::from_iter(root.walk(ir).filter(|op| op.is::<Ask>(ir))) {
            let distinct = ArrayOf::<bool>::encode(ir, analysis.distinct(ir, op.operands(ir)));
            ir.set_attr_named(op, "distinct", Some(distinct));
        }
        Ok(())
    })
});

ops! {
    /// Asks about some memrefs.
    Ask = "toy.ask"(memrefs: [ANY])
        .reads_from("memrefs").format("$memrefs attr-dict : type($memrefs)");

    /// Writes zeros.
    Clear = "toy.clear"(memref: MEMREF).writes_to("memref");

    /// A part of a buffer, at an offset that is read from another.
    Part = "toy.part"(whole: MEMREF, offset: MEMREF) -> (result: MEMREF)
        .reads().view_of("whole", ViewKind::Layout).reads_from("offset");

    /// Runs its body some number of times.
    Repeat = "toy.repeat"(count = Type::INDEX, inits: [ANY]) -> (outputs: [ANY]) regions(body)
        .implements(&RegionBranch::REPEAT).forwards("inits");

    /// Ends the body.
    Next = "toy.next"(values: [ANY]).terminator().forwards("values");
}

static TOY: Dialect = Dialect::new("toy", &[OPS]);

#[test]
fn cases() {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_scf::register,
        gyre_memref::register,
        gyre_gpu::register,
        |registry| _ = registry.add(&TOY),
    ]);
    insta::glob!("cases/*.mlir", |path| insta::assert_snapshot!(tester.run_file(&[&ANSWER], path)));
}
