//! From the body of a `gpu.launch` to a `gpu.func`.

use gyre_gpu::{BlockDim, BlockId, Dimension, Func, GridDim, Launch, Return, Terminator, ThreadId};
use gyre_ir_core::attrs::NamedAttr;
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{BlockPoint, Cloner, InsertPoint, Ir, Name, Value};
use hashbrown::HashSet;

/// A kernel gets those attributes of its launch whose names start so.
const INHERITED_PREFIX: &str = "gyre.";

/// The values that a launch's body takes from around it, in the order of their first use.
fn captured(ir: &Ir, launch: Launch) -> Vec<Value> {
    let body = launch.body(ir);
    let mut seen = HashSet::new();
    let is_outer = |value: &Value| value.block(ir).is_some_and(|block| !body.encloses(ir, block));
    let used = launch.walk(ir).skip(1).flat_map(|op| op.operands(ir).iter().copied());
    used.filter(|&value| seen.insert(value)).filter(is_outer).collect()
}

/// Moves a launch's body into a new kernel, and returns that with the values of its arguments.
pub(crate) fn build(
    ir: &mut Ir,
    launch: Launch,
    name: Name,
    at: InsertPoint,
) -> (Func, Vec<Value>) {
    let (constants, args): (Vec<_>, Vec<_>) =
        captured(ir, launch).into_iter().partition(|value| value.constant(ir).is_some());
    let [ids, shared, private] = launch.body_args(ir).map(<[Value]>::to_vec);
    let loc = launch.loc(ir);
    let old_entry = launch.body(ir).entry(ir).expect("it has a body");
    let inputs = args.iter().map(|arg| arg.ty(ir)).collect();
    let signature = FunctionType { inputs, results: Vec::new() };
    let kernel = Func::create(&mut ir.builder(at, loc), name, signature);
    kernel.set_kernel(ir, true);
    kernel.set_workgroup_count(ir, shared.len() as i64);
    for NamedAttr { name, value } in launch.discardable_attrs(ir).to_vec() {
        let name = name.as_str(ir).to_owned();
        if name.starts_with(INHERITED_PREFIX) {
            ir.set_attr_named(*kernel, &name, Some(value));
        }
    }

    let entry = ir.append_block(kernel.body(ir), &[]);
    let mut cloner = Cloner::within();
    for value in [&args[..], &shared, &private].concat() {
        cloner.map_value(value, ir.add_arg(entry, value.ty(ir), value.loc(ir)));
    }
    let end = InsertPoint::End(entry);
    for constant in Vec::from_iter(constants.iter().filter_map(|value| value.defining_op(ir))) {
        cloner.clone_op(ir, constant, end);
    }
    let builders = [BlockId::build, ThreadId::build, GridDim::build, BlockDim::build];
    for (ids, build) in ids.chunks(3).zip(builders) {
        for (&id, axis) in ids.iter().zip([Dimension::X, Dimension::Y, Dimension::Z]) {
            if id.is_used(ir) {
                cloner.map_value(id, build(&mut ir.builder(end, loc), axis));
            }
        }
    }

    for op in Vec::from_iter(launch.walk(ir).skip(1)) {
        for position in 0..op.operands(ir).len() {
            if let Some(own) = cloner.value(op.operands(ir)[position]) {
                ir.set_operand(op, position, own);
            }
        }
        if op.is::<Terminator>(ir) {
            Return::create(&mut ir.builder_before(op), &[]);
            ir.erase_op(op);
        }
    }
    ir.move_ops(old_entry, end);
    ir.erase_block(old_entry);
    ir.move_blocks(launch.body(ir), BlockPoint::End(kernel.body(ir)));
    (kernel, args)
}
