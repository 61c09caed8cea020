//! Making a kernel of the body of a `gpu.launch`.

use std::collections::HashSet;

use gyre_gpu::*;
use gyre_ir_core::attrs::SymbolRef;
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{
    BlockPoint, Cloner, Function, InsertPoint, Ir, Name, Op, Result, Value, ensure,
};

use crate::aliasing::Overlaps;
use crate::launches::{Tables, constant_size};

/// Moves a launch's body into a new module before the host function. The launch is left without
/// one, so the host's code is of no further use.
pub(crate) fn outline(
    ir: &mut Ir,
    launch: Launch,
    tables: &mut Tables,
    overlaps: &mut Overlaps,
) -> Result {
    ensure!(ir, launch, launch.cluster(ir).is_none(), "has clusters, which SPIR-V doesn't have");
    let is_nested = launch.walk(ir).skip(1).any(|op| op.is::<Launch>(ir));
    ensure!(ir, launch, !is_nested, "launches from the device, which SPIR-V can't");
    let size = constant_size(ir, *launch, launch.block_size(ir))?;
    let host = launch.enclosing::<Function>(ir);
    let table = host.and_then(|host| host.nearest_symbol_table(ir));
    let (host, table) = host.zip(table).ok_or_else(|| launch.error(ir, "must be in a function"))?;

    let usual = format!("{}_kernel", host.sym_name(ir).as_str(ir));
    let name = launch.function(ir).unwrap_or_else(|| ir.name(&usual));
    let wanted = launch.module(ir).unwrap_or(name).as_str(ir);
    let module_name = tables.of(ir, table).unused_name(ir, wanted);
    let (at, loc) = (InsertPoint::Before(*host), launch.loc(ir));
    let module = Module::create(&mut ir.builder(at, loc), module_name);
    tables.of(ir, table).insert(module_name, *module);
    let body = ir.append_block(module.body(ir), &[]);

    let kernel = kernel(ir, launch, name, InsertPoint::End(body), overlaps);
    kernel.set_known_block_size(ir, Some(size));
    copy_symbols(ir, kernel, table, tables)
}

/// The values that a launch's body takes from around it, in the order of their first use.
fn captured(ir: &Ir, launch: Launch) -> Vec<Value> {
    let (body, mut seen) = (launch.body(ir), HashSet::new());
    let is_outer = |value: &Value| value.block(ir).is_some_and(|block| !body.encloses(ir, block));
    let used = launch.walk(ir).skip(1).flat_map(|op| op.operands(ir).iter().copied());
    used.filter(|&value| seen.insert(value)).filter(is_outer).collect()
}

fn kernel(
    ir: &mut Ir,
    launch: Launch,
    name: Name,
    at: InsertPoint,
    overlaps: &mut Overlaps,
) -> Func {
    let (constants, args): (Vec<_>, Vec<_>) =
        captured(ir, launch).into_iter().partition(|value| value.constant(ir).is_some());
    let [ids, shared, private] = launch.body_args(ir).map(<[Value]>::to_vec);
    let (loc, old_entry) = (launch.loc(ir), launch.body(ir).entry(ir).expect("it has a body"));
    let inputs = args.iter().map(|arg| arg.ty(ir)).collect();
    let signature = FunctionType { inputs, results: Vec::new() };
    let kernel = Func::create(&mut ir.builder(at, loc), name, signature);
    kernel.set_kernel(ir, true);
    kernel.set_workgroup_count(ir, shared.len() as i64);
    let is_shared = overlaps.shared(0, ir, &args);
    crate::interface::mark_aliased(ir, kernel.as_function(), |index| is_shared[index]);

    let (entry, mut cloner) = (ir.append_block(kernel.body(ir), &[]), Cloner::within());
    for value in [args, shared, private].concat() {
        cloner.map_value(value, ir.add_arg(entry, value.ty(ir), value.loc(ir)));
    }
    let end = InsertPoint::End(entry);
    for constant in
        constants.into_iter().filter_map(|value| value.defining_op(ir)).collect::<Vec<_>>()
    {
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
    kernel
}

/// Copies the host's functions and globals that a kernel reaches into its module.
fn copy_symbols(ir: &mut Ir, kernel: Func, host: Op, tables: &mut Tables) -> Result {
    let (mut pending, mut seen) = (vec![*kernel], HashSet::new());
    while let Some(user) = pending.pop() {
        let attrs = user.walk(ir).flat_map(|op| op.attrs(ir).iter().flatten());
        let named = attrs.filter_map(|attr| Some(attr.get::<SymbolRef>(ir)?.root));
        for name in Vec::from_iter(named.filter(|&name| seen.insert(name))) {
            ensure!(
                ir,
                kernel,
                name != kernel.sym_name(ir),
                "has the name of a symbol that it uses"
            );
            if let Some(symbol) = tables.of(ir, host).get(name) {
                pending.push(Cloner::within().clone_op(ir, symbol, InsertPoint::Before(*kernel)));
            }
        }
    }
    Ok(())
}
