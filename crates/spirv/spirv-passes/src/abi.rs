//! Turning the arguments of entry points into global variables.

use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{
    Attr, Builder, Function, InsertPoint, Ir, Op, Result, Type, Value, ensure, recursive,
};
use gyre_spirv_dialect::attrs::{
    ALIASED, DECORATION, ENTRY_POINT_ABI, EntryPointAbi, INTERFACE_VAR_ABI, InterfaceVarAbi,
    decoration_name,
};
use gyre_spirv_dialect::enums::{Capability, Decoration, Enum, ExecutionModel, StorageClass};
use gyre_spirv_dialect::types::{self, PointerType, StructType};
use gyre_spirv_dialect::{TargetEnv, ops};

use crate::entry_points::EntryPoints;
use crate::layout::{Layouts, retype_pointer};
use crate::{SPEC_ID, scalars};

/// What the variable for an argument is called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VariableNames {
    /// After its function and its position, such as `main_arg_0`.
    #[default]
    Positions,
    /// As the argument is in the source, if it has a name there.
    Source,
}

/// Makes an entry point of each function with a `spirv.entry_point_abi`.
///
/// Each argument with a `spirv.interface_var_abi` becomes a global variable with that binding. A
/// scalar or a vector is loaded from a struct of its own. The execution model and modes are those
/// that the module's [target](TargetEnv::of) has; a mode that it lacks stays in the attribute.
///
/// Scalars of the class `PushConstant` share one block, in order. One with a [`SPEC_ID`] becomes a
/// specialization constant.
///
/// # Errors
/// If an entry point has no body, a bad workgroup size, or an argument that no variable can hold,
/// or if the target has no execution model for it.
pub fn lower_abi(ir: &mut Ir, module: ops::Module) -> Result {
    lower_abi_with(ir, module, VariableNames::default())
}

/// As [`lower_abi`], with a choice of names for the variables.
///
/// # Errors
/// As [`lower_abi`].
pub fn lower_abi_with(ir: &mut Ir, module: ops::Module, names: VariableNames) -> Result {
    let functions = module.body(ir).ops(ir).filter_map(|op| op.get::<ops::Func>(ir));
    let kernels = functions.filter(|function| function.attr_named(ir, ENTRY_POINT_ABI).is_some());
    let kernels = Vec::from_iter(kernels);
    let target = TargetEnv::of(ir, *module);
    let symbols = SymbolTable::new(ir, *module);
    let mut lowering = Lowering { symbols, layouts: Layouts::default(), names };
    let mut entry_points = EntryPoints::new(&target);
    for kernel in kernels {
        let model = execution_model(&target).ok_or_else(|| {
            kernel.error(ir, "is an entry point, so its target needs Shader or Kernel")
        })?;
        let size = EntryPointAbi::find(ir, *kernel).and_then(|abi| abi.workgroup_size.as_deref());
        size.map_or(Ok(()), |size| check_workgroup_size(ir, *kernel, size.iter().copied()))?;
        lowering.arguments(ir, kernel.as_function(), model)?;
        entry_points.declare(ir, &lowering.symbols, module, kernel, model);
    }
    Ok(())
}

/// Checks the workgroup size that an op states.
///
/// # Errors
/// Unless it is three positive numbers whose product is below 2^31.
pub fn check_workgroup_size(ir: &Ir, op: Op, size: impl ExactSizeIterator<Item = u32>) -> Result {
    let has_three = size.len() == 3;
    let threads = size.fold(1, u32::saturating_mul);
    ensure!(ir, op, has_three && threads > 0, "needs three positive numbers as its workgroup size");
    ensure!(ir, op, i32::try_from(threads).is_ok(), "has a workgroup of 2^31 threads or more");
    Ok(())
}

fn execution_model(target: &TargetEnv) -> Option<ExecutionModel> {
    let stated = target.attr().vce.capabilities.iter().find_map(|capability| match capability {
        Capability::Kernel => Some(ExecutionModel::Kernel),
        Capability::Shader => Some(ExecutionModel::GLCompute),
        _ => None,
    });
    stated
        .or(target.has(Capability::Shader).then_some(ExecutionModel::GLCompute))
        .or(target.has(Capability::Kernel).then_some(ExecutionModel::Kernel))
}

struct Lowering {
    names: VariableNames,
    symbols: SymbolTable,
    layouts: Layouts,
}

impl Lowering {
    fn arguments(&mut self, ir: &mut Ir, function: Function, model: ExecutionModel) -> Result {
        let Some(entry) = function.entry(ir) else {
            return Err(function.error(ir, "is an entry point, so it needs a body"));
        };
        let args = entry.args(ir).to_vec();
        let abi_of = |index| function.arg_attr(ir, index, INTERFACE_VAR_ABI)?.get(ir).copied();
        let abis: Vec<Option<InterfaceVarAbi>> = (0..args.len()).map(abi_of).collect();
        // OpenCL passes arguments to its kernels as they are.
        if model == ExecutionModel::Kernel && abis.iter().all(Option::is_none) {
            return Ok(());
        }
        let mut builder = ir.builder(InsertPoint::start(ir, entry), function.loc(ir));
        let mut pushed = Vec::new();
        for (index, (arg, abi)) in args.into_iter().zip(abis).enumerate() {
            if let Some(id) = function.arg_attr(&builder, index, SPEC_ID) {
                scalars::specialize(&mut builder, &mut self.symbols, function, arg, id)?;
                continue;
            }
            let Some(abi) = abi else {
                let message = format_args!("needs a '{INTERFACE_VAR_ABI}' on argument {index}");
                return Err(function.error(&builder, message));
            };
            let is_pushed = abi.storage_class == Some(StorageClass::PushConstant);
            if is_pushed && !arg.ty(&builder).is::<PointerType>(&builder) {
                pushed.push(arg);
            } else {
                self.argument(&mut builder, function, index, arg, abi)?;
            }
        }
        let module = (&mut self.symbols, &mut self.layouts);
        scalars::push_constants(&mut builder, module, function, &pushed)?;
        ir.retain_args(entry, |_| false);
        let results = function.signature(ir).results.clone();
        function.set_signature(ir, FunctionType { inputs: Vec::new(), results });
        ir.set_attr(*function, Function::ARG_ATTRS, None);
        Ok(())
    }

    fn argument(
        &mut self,
        builder: &mut Builder,
        function: Function,
        index: usize,
        arg: Value,
        abi: InterfaceVarAbi,
    ) -> Result {
        let (ir, given) = (&**builder, arg.ty(builder));
        let is_pointer = given.is::<PointerType>(ir);
        let is_boolean = given.scalar(ir) == Type::I1;
        ensure!(ir, function, !is_boolean, "has a boolean argument {index}, which no buffer holds");
        let ty = match abi.storage_class {
            Some(class) if !is_pointer => types::pointer(ir, ir.ty(StructType::of([given])), class),
            _ => given,
        };
        let is_placed = ty.is::<PointerType>(ir);
        ensure!(ir, function, is_placed, "needs a storage class for argument {index}");
        let ty = self.layouts.pointer(ir, *function, ty)?;

        let wanted = match (self.names, arg.loc(ir).argument_name(ir)) {
            (VariableNames::Source, Some(name)) => name.as_str(ir).to_owned(),
            _ => format!("{}_arg_{index}", function.sym_name(ir).as_str(ir)),
        };
        let name = self.symbols.unused_name(ir, &wanted);
        let before = InsertPoint::Before(*function);
        let global = builder.with_point(before, |at| ops::GlobalVariable::create(at, name, ty));
        global.set_descriptor_set(builder, Some(abi.descriptor_set as i32));
        global.set_binding(builder, Some(abi.binding as i32));
        self.symbols.insert(name, *global);
        let decoration = function.arg_attr(builder, index, DECORATION);
        let decoration = decoration.and_then(|it| Decoration::from_attr(builder, it));
        let aliased = function.arg_attr(builder, index, ALIASED).map(|_| Decoration::Aliased);
        for decoration in decoration.into_iter().chain(aliased) {
            let name = decoration_name(decoration);
            builder.set_attr_named(*global, &name, Some(Attr::UNIT));
        }

        let mut value = ops::AddressOf::build(builder, name, ty);
        if is_pointer {
            retype_pointer(builder, arg, ty)?;
        } else {
            let zero = ops::Constant::integer(builder, Type::I32, 0);
            let member = ops::AccessChain::to(builder, value, &[zero]);
            let stored = ops::Load::build(builder, member);
            value = without_layout(builder, stored, given);
        }
        builder.replace_uses(arg, value);
        Ok(())
    }
}

/// Rebuilds an array or a struct from a buffer in a type that lacks its strides and offsets.
#[recursive]
fn without_layout(builder: &mut Builder, stored: Value, ty: Type) -> Value {
    let count = types::member_count(builder, ty).filter(|_| stored.ty(builder) != ty);
    let Some(count) = count else { return stored };
    let mut members = Vec::new();
    for index in 0..count {
        let member = ops::CompositeExtract::at(builder, stored, &[index as i32]);
        let plain = types::member_type(builder, ty, index).expect("the type has that member");
        members.push(without_layout(builder, member, plain));
    }
    ops::CompositeConstruct::build(builder, &members, ty)
}
