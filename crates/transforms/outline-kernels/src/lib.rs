//! Making a kernel of the body of a `gpu.launch`.
//!
//! The kernel gets a `gpu.module` of its own, with copies of the functions and the globals that it
//! uses. The values that it takes from the host become its arguments, except for constants.
//! It inherits the launch's attributes whose names start with `gyre.`.

mod kernel;
mod symbols;

use std::collections::HashMap;

use gyre_gpu::{CONTAINER_MODULE, Func, Launch, LaunchFunc, Module, host_ops};
use gyre_ir_core::analysis::{SymbolTable, each_reference};
use gyre_ir_core::attrs::SymbolRef;
use gyre_ir_core::builtin::Unregistered;
use gyre_ir_core::interfaces::OperandEffects;
use gyre_ir_core::{Attr, Cloner, Function, InsertPoint, Ir, Name, Op, Result, Use, Value, ensure};
use gyre_memref::{GetGlobal, Global};

pub use self::symbols::{hoist_globals, is_larger, reached_symbols};

/// No instruction of SPIR-V can list more.
const MOST_COPIED_ELEMENTS: u64 = 65_532;

/// Outlines the launches of one program.
#[derive(Debug)]
pub struct Outliner {
    /// The globals that the host may write, each with an op that gives it their address, or an
    /// unknown one that names them.
    written_globals: HashMap<Name, Op>,
    /// The symbols of the modules that have been searched so far.
    tables: HashMap<Op, SymbolTable>,
}

/// A `gpu.launch` whose body has moved to a kernel. It is invalid until [`replace_launches`].
#[derive(Debug)]
#[must_use = "the launch has no body until it is replaced"]
pub struct Outlined {
    launch: Launch,
    module: Module,
    /// The module that holds both the launch and the kernel's module.
    container: Op,
    kernel: Func,
    args: Vec<Value>,
}

impl Outlined {
    /// The new kernel.
    pub fn kernel(&self) -> Func {
        self.kernel
    }

    /// The host's values that the kernel gets as arguments.
    pub fn args(&self) -> &[Value] {
        &self.args
    }
}

impl Outliner {
    /// An outliner for the launches inside `root`.
    pub fn new(ir: &Ir, root: Op) -> Self {
        let only_reads = |operand: Use| OperandEffects::READ.contains(operand.effects(ir));
        let mut written_globals = HashMap::new();
        for op in host_ops(ir, root) {
            let may_write = op.is::<Unregistered>(ir)
                || op.is::<GetGlobal>(ir) && !op.result(ir).uses(ir).all(only_reads);
            if may_write && op.enclosing::<Launch>(ir).is_none() {
                each_reference(ir, op, &mut |global| _ = written_globals.insert(global.leaf(), op));
            }
        }
        Self { written_globals, tables: HashMap::new() }
    }

    /// Lets launches take the globals that a kernel can't have a copy of from around them: those
    /// that the host may write, and constants that are too large for a shader.
    pub fn hoist_globals(&self, ir: &mut Ir, root: Op) {
        hoist_globals(ir, root, |ir, global| match global.constant(ir) {
            true => is_larger(ir, global, MOST_COPIED_ELEMENTS),
            false => self.written_globals.contains_key(&global.sym_name(ir)),
        });
    }

    /// An outliner that also copies globals that the host may write. Its caller must then give
    /// the kernels the host's own.
    pub fn copying_variables() -> Self {
        Self { written_globals: HashMap::new(), tables: HashMap::new() }
    }

    /// Moves a launch's body into a new module before the host's function.
    ///
    /// # Errors
    /// If the launch has clusters, holds another or is in no function, or if its body uses a
    /// global that the host may write, or a symbol with the kernel's name.
    pub fn outline(&mut self, ir: &mut Ir, launch: Launch) -> Result<Outlined> {
        let has_clusters = launch.cluster(ir).is_some();
        ensure!(ir, launch, !has_clusters, "has clusters, which SPIR-V doesn't have");
        let is_nested = launch.walk(ir).skip(1).any(|op| op.is::<Launch>(ir));
        ensure!(ir, launch, !is_nested, "launches from the device, which SPIR-V can't");
        let host = launch.enclosing::<Function>(ir);
        let container = host.and_then(|host| host.nearest_symbol_table(ir));
        let (Some(host), Some(container)) = (host, container) else {
            return Err(launch.error(ir, "must be in a function"));
        };

        let usual = format!("{}_kernel", host.sym_name(ir).as_str(ir));
        let name = launch.function(ir).unwrap_or_else(|| ir.name(&usual));
        let wanted = launch.module(ir).unwrap_or(name).as_str(ir);
        let module_name = self.symbols(ir, container).unused_name(ir, wanted);
        let loc = launch.loc(ir);
        let module = Module::create(&mut ir.builder(InsertPoint::Before(*host), loc), module_name);
        self.symbols(ir, container).insert(module_name, *module);
        let body = ir.append_block(module.body(ir), &[]);

        let (kernel, args) = kernel::build(ir, launch, name, InsertPoint::End(body));
        self.copy_symbols(ir, kernel, container)?;
        Ok(Outlined { launch, module, container, kernel, args })
    }

    fn symbols(&mut self, ir: &Ir, table: Op) -> &mut SymbolTable {
        self.tables.entry(table).or_insert_with(|| SymbolTable::new(ir, table))
    }

    /// Copies the host's functions and globals that a kernel reaches into its module.
    fn copy_symbols(&mut self, ir: &mut Ir, kernel: Func, container: Op) -> Result {
        for symbol in reached_symbols(ir, *kernel, self.symbols(ir, container)) {
            let is_own_name = symbol.symbol_name(ir) == Some(kernel.sym_name(ir));
            ensure!(ir, kernel, !is_own_name, "has the name of a symbol that it uses");
            self.check_unchanged(ir, symbol)?;
            Cloner::within().clone_op(ir, symbol, InsertPoint::Before(*kernel));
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

/// Replaces each outlined `gpu.launch` by a `gpu.launch_func`.
pub fn replace_launches(ir: &mut Ir, outlined: Vec<Outlined>) {
    // The token of one launch may be an argument of another, so none goes before all are built.
    let calls = Vec::from_iter(outlined.iter().map(|outlined| launch_by_name(ir, outlined)));
    for (Outlined { launch, .. }, call) in outlined.into_iter().zip(calls) {
        let results = Vec::from_iter(call.results(ir));
        ir.replace_op(*launch, &results);
    }
}

fn launch_by_name(ir: &mut Ir, outlined: &Outlined) -> LaunchFunc {
    let &Outlined { launch, module, container, kernel, ref args } = outlined;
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
