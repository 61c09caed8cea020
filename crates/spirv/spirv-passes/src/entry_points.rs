//! Declaring entry points, with their interfaces and execution modes.

use gyre_ir_core::analysis::{Mention, Reach, SymbolTable};
use gyre_ir_core::{InsertPoint, Ir, Name, Op};
use gyre_spirv_dialect::attrs::{ENTRY_POINT_ABI, EntryPointAbi};
use gyre_spirv_dialect::enums::{Enum, ExecutionMode, ExecutionModel, StorageClass};
use gyre_spirv_dialect::{TargetEnv, ops};

pub(crate) struct EntryPoints<'a> {
    target: &'a TargetEnv,
    varyings: Reach<Name>,
}

impl<'a> EntryPoints<'a> {
    pub(crate) fn new(target: &'a TargetEnv) -> Self {
        Self { target, varyings: Reach::default() }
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
        self.varyings.items(function, |name| {
            let body = symbols.get(name).into_iter().flat_map(|function| function.walk(ir));
            body.filter_map(|op| mention(ir, symbols, op)).collect()
        })
    }
}

/// The input, the output or the function that an op names.
fn mention(ir: &Ir, symbols: &SymbolTable, op: Op) -> Option<Mention<Name>> {
    if let Some(call) = op.get::<ops::FunctionCall>(ir) {
        return Some(Mention::Call(call.callee(ir)));
    }
    let name = op.get::<ops::AddressOf>(ir)?.variable(ir);
    let class = symbols.get(name)?.get::<ops::GlobalVariable>(ir)?.pointer_type(ir).storage_class;
    matches!(class, StorageClass::Input | StorageClass::Output).then_some(Mention::Item(name))
}
