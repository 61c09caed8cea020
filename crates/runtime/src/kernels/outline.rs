//! Making every launch of a program one of a kernel by its name, with all that it shares with the
//! host as arguments.

use std::collections::{HashMap, HashSet};

use gyre_gpu::{Launch, LaunchFunc, Module, host_ops};
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::{Diagnostics, InsertPoint, Ir, Op, Result};
use gyre_memref::{GetGlobal, Global};
use gyre_outline_kernels::{Outliner, hoist_globals, is_larger, replace_launches};

use crate::parameter::add_parameters;
use crate::semantics::is_seen_by_host;

/// A larger table is read faster from a buffer than from a copy in each thread.
const MOST_COPIED_ELEMENTS: u64 = 64;

pub(crate) fn outline_launches(ir: &mut Ir, root: Op) -> Result {
    hoist_globals(ir, root, |ir, global| is_larger(ir, global, MOST_COPIED_ELEMENTS));
    let modules =
        |ir: &Ir| Vec::from_iter(host_ops(ir, root).filter_map(|op| op.get::<Module>(ir)));
    let authored = HashSet::<Op>::from_iter(modules(ir).into_iter().map(|module| *module));
    let launches = Vec::from_iter(host_ops(ir, root).filter_map(|op| op.get::<Launch>(ir)));
    let mut outliner = Outliner::copying_variables();
    let outlined = Diagnostics::collect(launches.iter().map(|&it| outliner.outline(ir, it)))?;
    replace_launches(ir, outlined);

    let mut launches = HashMap::<_, Vec<_>>::new();
    for launch in host_ops(ir, root).filter_map(|op| op.get::<LaunchFunc>(ir)) {
        let module = (launch.nearest_symbol_table(ir), launch.kernel(ir).root);
        launches.entry(module).or_default().push(launch);
    }
    let mut tables = HashMap::new();
    for module in modules(ir) {
        let Some(host) = module.ancestors(ir).nth(1) else { continue };
        let Some(launches) = launches.get(&(Some(host), module.sym_name(ir))) else { continue };
        for variable in variables(ir, module) {
            let mut name = variable.sym_name(ir);
            pass_as_argument(ir, module, variable);
            let ty = variable.ty(ir);
            if authored.contains(&*module) {
                let symbols = tables.entry(host).or_insert_with(|| SymbolTable::new(ir, host));
                name = symbols.unused_name(ir, name.as_str(ir));
                symbols.insert(name, *variable);
                variable.set_sym_name(ir, name);
                ir.move_op(*variable, InsertPoint::Before(*module));
            } else {
                // It is a copy of the host's.
                ir.erase_op(*variable);
            }
            for &launch in launches {
                let buffer = GetGlobal::build(&mut ir.builder_before(*launch), name, ty);
                launch.push_arg(ir, buffer);
            }
        }
    }
    Ok(())
}

/// The globals that can change. Each is one buffer for the host and all kernels.
fn variables(ir: &Ir, module: Module) -> Vec<Global> {
    let globals = module.body_block(ir).ops(ir).filter_map(|op| op.get::<Global>(ir));
    globals.filter(|global| !global.constant(ir) && is_seen_by_host(ir, global.ty(ir))).collect()
}

fn pass_as_argument(ir: &mut Ir, module: Module, variable: Global) {
    let name = variable.sym_name(ir);
    let ty = variable.ty(ir);
    for (function, [buffer]) in add_parameters(ir, module, [ty]) {
        let uses = function.walk(ir).filter_map(|op| op.get::<GetGlobal>(ir));
        for op in Vec::from_iter(uses.filter(|op| op.global(ir) == name)) {
            ir.replace_op(*op, &[buffer]);
        }
    }
}
