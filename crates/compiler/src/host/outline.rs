//! Making a kernel of the body of a `gpu.launch`.

use std::collections::{HashMap, HashSet};

use gyre_gpu::*;
use gyre_ir_core::attrs::SymbolRef;
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{
    Attr, BlockPoint, Cloner, Effects, Function, InsertPoint, Ir, Name, Op, Result, Value, ensure,
};
use gyre_memref::{GetGlobal, Global};

use super::symbols::{Tables, host_ops};

pub(super) struct Outliner {
    /// The globals that the host may write, each with an op that gives it their address.
    written_globals: HashMap<Name, GetGlobal>,
}

impl Outliner {
    pub(super) fn new(ir: &Ir, root: Op) -> Self {
        let mut written_globals = HashMap::new();
        for op in host_ops(ir, root).filter_map(|op| op.get::<GetGlobal>(ir)) {
            let only_loads = op.result(ir).users(ir).all(|it| it.own_effects(ir) == Effects::Reads);
            if !only_loads && op.enclosing::<Launch>(ir).is_none() {
                written_globals.insert(op.global(ir), op);
            }
        }
        Self { written_globals }
    }

    /// Moves a launch's body into a new module before the host function, and returns the kernel
    /// with the values of its arguments. The launch must then be [replaced](launch_by_name).
    pub(super) fn outline(
        &self,
        ir: &mut Ir,
        launch: Launch,
        tables: &mut Tables,
    ) -> Result<(Func, Vec<Value>)> {
        let has_clusters = launch.cluster(ir).is_some();
        ensure!(ir, launch, !has_clusters, "has clusters, which SPIR-V doesn't have");
        let is_nested = launch.walk(ir).skip(1).any(|op| op.is::<Launch>(ir));
        ensure!(ir, launch, !is_nested, "launches from the device, which SPIR-V can't");
        let host = launch.enclosing::<Function>(ir);
        let Some((host, table)) = host.zip(host.and_then(|it| it.nearest_symbol_table(ir))) else {
            return Err(launch.error(ir, "must be in a function"));
        };

        let usual = format!("{}_kernel", host.sym_name(ir).as_str(ir));
        let name = launch.function(ir).unwrap_or_else(|| ir.name(&usual));
        let wanted = launch.module(ir).unwrap_or(name).as_str(ir);
        let module_name = tables.of(ir, table).unused_name(ir, wanted);
        let (at, loc) = (InsertPoint::Before(*host), launch.loc(ir));
        let module = Module::create(&mut ir.builder(at, loc), module_name);
        tables.of(ir, table).insert(module_name, *module);
        let body = ir.append_block(module.body(ir), &[]);

        let (kernel, args) = kernel(ir, launch, name, InsertPoint::End(body));
        self.copy_symbols(ir, kernel, table, tables)?;
        Ok((kernel, args))
    }

    /// Copies the host's functions and globals that a kernel reaches into its module.
    fn copy_symbols(&self, ir: &mut Ir, kernel: Func, host: Op, tables: &mut Tables) -> Result {
        let (mut pending, mut seen) = (vec![*kernel], HashSet::new());
        while let Some(user) = pending.pop() {
            let attrs = user.walk(ir).flat_map(|op| op.attrs(ir).iter().flatten());
            let named = attrs.filter_map(|attr| Some(attr.get::<SymbolRef>(ir)?.root));
            for name in Vec::from_iter(named.filter(|&name| seen.insert(name))) {
                let is_own_name = name == kernel.sym_name(ir);
                ensure!(ir, kernel, !is_own_name, "has the name of a symbol that it uses");
                if let Some(symbol) = tables.of(ir, host).get(name) {
                    self.check_unchanged(ir, symbol)?;
                    let before = InsertPoint::Before(*kernel);
                    pending.push(Cloner::within().clone_op(ir, symbol, before));
                }
            }
        }
        Ok(())
    }

    /// A kernel gets a copy of a global's first contents, so the host must not change them.
    fn check_unchanged(&self, ir: &Ir, symbol: Op) -> Result {
        let variable = symbol.get::<Global>(ir).filter(|global| !global.constant(ir));
        match variable.and_then(|global| self.written_globals.get(&global.sym_name(ir))) {
            Some(op) => Err(op
                .error(ir, "lets the host change a global that a kernel uses")
                .note("take its address outside the launch, so that it becomes an argument")),
            None => Ok(()),
        }
    }
}

/// Builds the replacement for a `gpu.launch` whose body has become a kernel.
pub(super) fn launch_by_name(
    ir: &mut Ir,
    launch: Launch,
    kernel: Func,
    args: &[Value],
) -> LaunchFunc {
    let module = kernel.enclosing::<Module>(ir).expect("a kernel is in a module");
    let container = module.parent(ir).expect("it was put beside the host's function");
    ir.set_attr_named(container, CONTAINER_MODULE, Some(Attr::UNIT));
    let path = SymbolRef { root: module.sym_name(ir), nested: [kernel.sym_name(ir)][..].into() };
    let [grid_x, grid_y, grid_z] = launch.grid(ir);
    let [block_x, block_y, block_z] = launch.block_size(ir);
    let dependencies = launch.dependencies(ir).to_vec();
    let shared_bytes = launch.shared_memory_size(ir);
    let token = launch.token(ir).map(|token| token.ty(ir));
    LaunchFunc::create(
        &mut ir.builder_before(*launch),
        &dependencies,
        grid_x,
        grid_y,
        grid_z,
        block_x,
        block_y,
        block_z,
        None,
        None,
        None,
        shared_bytes,
        args,
        None,
        path,
        token,
    )
}

/// The values that a launch's body takes from around it, in the order of their first use.
fn captured(ir: &Ir, launch: Launch) -> Vec<Value> {
    let (body, mut seen) = (launch.body(ir), HashSet::new());
    let is_outer = |value: &Value| value.block(ir).is_some_and(|block| !body.encloses(ir, block));
    let used = launch.walk(ir).skip(1).flat_map(|op| op.operands(ir).iter().copied());
    used.filter(|&value| seen.insert(value)).filter(is_outer).collect()
}

fn kernel(ir: &mut Ir, launch: Launch, name: Name, at: InsertPoint) -> (Func, Vec<Value>) {
    let (constants, args): (Vec<_>, Vec<_>) =
        captured(ir, launch).into_iter().partition(|value| value.constant(ir).is_some());
    let [ids, shared, private] = launch.body_args(ir).map(<[Value]>::to_vec);
    let (loc, old_entry) = (launch.loc(ir), launch.body(ir).entry(ir).expect("it has a body"));
    let inputs = args.iter().map(|arg| arg.ty(ir)).collect();
    let signature = FunctionType { inputs, results: Vec::new() };
    let kernel = Func::create(&mut ir.builder(at, loc), name, signature);
    kernel.set_kernel(ir, true);
    kernel.set_workgroup_count(ir, shared.len() as i64);

    let (entry, mut cloner) = (ir.append_block(kernel.body(ir), &[]), Cloner::within());
    for value in [&args[..], &shared, &private].concat() {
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
    (kernel, args)
}
