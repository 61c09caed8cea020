//! Declaring entry points, with their interfaces and execution modes.

use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::{InsertPoint, Ir, Name, Op};
use gyre_spirv_dialect::attrs::{ENTRY_POINT_ABI, EntryPointAbi};
use gyre_spirv_dialect::enums::{Enum, ExecutionMode, ExecutionModel, StorageClass};
use gyre_spirv_dialect::{TargetEnv, ops};
use hashbrown::{HashMap, HashSet};

pub(crate) struct EntryPoints<'a> {
    target: &'a TargetEnv,
    /// The symbols that each function names, so that its body is walked once.
    named_by: HashMap<Op, Vec<Name>>,
}

impl<'a> EntryPoints<'a> {
    pub(crate) fn new(target: &'a TargetEnv) -> Self {
        Self { target, named_by: HashMap::new() }
    }

    /// Declares a function as an entry point, and takes what that states out of its attribute.
    pub(crate) fn declare(
        &mut self,
        ir: &mut Ir,
        symbols: &SymbolTable,
        module: ops::Module,
        function: ops::Func,
        model: ExecutionModel,
    ) {
        let Some(mut abi) = EntryPointAbi::find(ir, *function).cloned() else { return };
        let name = function.sym_name(ir);
        let interface = self.interface(ir, symbols, name);
        let mut builder = ir.builder(InsertPoint::End(module.body_block(ir)), function.loc(ir));
        ops::EntryPoint::create(&mut builder, model, name, interface);

        let mut state = |mode: ExecutionMode, values: &[u32]| {
            let is_available =
                self.target.check_needs(ExecutionMode::needs_of(mode.word())).is_ok();
            if is_available {
                let values = values.iter().map(|&value| value as i32).collect();
                ops::ExecutionMode::create(&mut builder, name, mode, values);
            }
            is_available
        };
        abi.workgroup_size.take_if(|size| state(ExecutionMode::LocalSize, size));
        abi.subgroup_size.take_if(|size| state(ExecutionMode::SubgroupSize, &[*size]));
        abi.target_width.take_if(|width| state(ExecutionMode::SignedZeroInfNanPreserve, &[*width]));
        let rest = (abi != EntryPointAbi::default()).then(|| ir.attr(abi));
        ir.set_attr_named(*function, ENTRY_POINT_ABI, rest);
    }

    /// The inputs and outputs that a function reaches, also through calls, in the order of use.
    fn interface(&mut self, ir: &Ir, symbols: &SymbolTable, function: Name) -> Vec<Name> {
        let (mut interface, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![function]);
        while let Some(name) = pending.pop() {
            let Some(symbol) = symbols.get(name).filter(|_| seen.insert(name)) else { continue };
            if let Some(global) = symbol.get::<ops::GlobalVariable>(ir) {
                let class = global.pointer_type(ir).storage_class;
                let is_varying = matches!(class, StorageClass::Input | StorageClass::Output);
                interface.extend(is_varying.then_some(name));
            } else {
                let named = self.named_by.entry(symbol).or_insert_with(|| named_in(ir, symbol));
                pending.extend(named.iter().rev());
            }
        }
        interface
    }
}

/// The variables and the functions that a function names, once each.
fn named_in(ir: &Ir, function: Op) -> Vec<Name> {
    let name_in = |op: Op| {
        (op.get::<ops::AddressOf>(ir).map(|address| address.variable(ir)))
            .or_else(|| Some(op.get::<ops::FunctionCall>(ir)?.callee(ir)))
    };
    let mut seen = HashSet::new();
    function.walk(ir).filter_map(name_in).filter(|&name| seen.insert(name)).collect()
}
