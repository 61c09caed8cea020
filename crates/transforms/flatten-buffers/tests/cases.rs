//! What views, choices and allocations become.
//!
//! The first line of each file in `cases/` is its pipeline.

use gyre_dialect_testing::Tester;
use gyre_flatten_buffers::{HOIST_ALLOCATIONS, TargetMemory, flatten_buffers};
use gyre_ir_core::interfaces::{RegionBranch, ViewKind};
use gyre_ir_core::types::constraints::{ANY, MEMREF};
use gyre_ir_core::{Attr, Dialect, OpView, Type, ops};
use gyre_passes::{PassDef, pass};

static FLATTEN: PassDef = PassDef::new("flatten", "Flatten the buffers of a module", |_, _| {
    pass(|ir, module| {
        let memory = TargetMemory {
            local_space: Attr::integer(ir, Type::I64, 6),
            is_shared: &|_, _| false,
            is_private: &|_, _| false,
            has_length: &|_, _| true,
            extent_attrs: &|_, _| None,
        };
        flatten_buffers(ir, OpView::assume(module), &memory)
    })
})
.only_if(gyre_flatten_buffers::has_buffers_to_flatten);

ops! {
    /// The diagonal of a matrix.
    Diagonal = "toy.diagonal"(matrix: MEMREF) -> (result: MEMREF)
        .pure().view_of("matrix", ViewKind::Layout);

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
    insta::glob!("cases/*.mlir", |path| insta::assert_snapshot!(
        tester.run_file(&[&FLATTEN, &HOIST_ALLOCATIONS, &gyre_passes::CANONICALIZE], path)
    ));
}
