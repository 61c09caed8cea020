//! What the test of each fault does.

use gyre_ir_core::{Context, Program, Registry, Source, Unit};
use gyre_spirv_dialect::enums::ClientApi;

use crate::fault::{Fault, Workaround};
use crate::faults::avoid_chosen;

/// A module of some ops, after the workaround for one fault and no other.
pub(crate) fn avoid(fault: &Fault, ops: &str) -> String {
    let is_opencl = fault.drivers[0].api() == ClientApi::OpenCL;
    let models = if is_opencl { "Physical64 OpenCL" } else { "Logical GLSL450" };
    let cx = Context::new(Registry::new().with(gyre_spirv_dialect::register));
    let source = Source::new("fault.mlir", format!("spirv.module {models} {{ {ops} }}"));
    let program = Program::read(&cx, &source, Default::default()).unwrap();
    let before = program.to_string();
    let Unit { mut ir, root } = program.into_unit();
    let module = root.walk(&ir).find_map(|op| op.get(&ir)).unwrap();
    match fault.workaround {
        Workaround::AfterLowering(apply) => apply(&mut ir, module),
        _ => avoid_chosen(&mut ir, module, |other| std::ptr::eq(other, fault)),
    }
    root.verify(&ir).unwrap();
    let after = Program::from(Unit { ir, root }).to_string();
    assert_ne!(before, after, "the ops don't set the fault off");
    after
}
