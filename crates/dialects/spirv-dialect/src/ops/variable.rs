//! Variables, global and local.

use gyre_ir_core::analysis::Symbols;
use gyre_ir_core::attrs::{AttrCodec, FlatSymbolRef, SymbolName};

use super::constant::spec_constant_type;
use super::prelude::*;
use super::{Constant, ReferenceOf};
use crate::attrs::Linkage;
use crate::enums::{BuiltIn, Decoration};
use crate::types::{ArrayType, PointerType};

ops! {
    /// A variable of a module. Its type is that of the pointer to it.
    GlobalVariable = "spirv.GlobalVariable"()
        attrs(
            sym_name: SymbolName,
            ty as "type": Type,
            initializer: Option<FlatSymbolRef>,
            location: Option<i32>,
            descriptor_set: Option<i32>,
            binding: Option<i32>,
            built_in_name as "built_in": Option<Name>,
            linkage as "linkage_attributes": Option<Linkage>,
        )
        .implements(&FurtherNeeds(global_needs)).symbol().syntax(parse_global, print_global)
        .verify(verify_global).verify_symbols(verify_initializer);

    /// The pointer to a global variable.
    AddressOf = "spirv.mlir.addressof"() -> (pointer: POINTER)
        attrs(variable: FlatSymbolRef)
        .pure().name_results(name_address).verify(in_function).verify_symbols(verify_address)
        .format("$variable attr-dict : type($pointer)");

    /// A variable of one call of a function.
    Variable = "spirv.Variable"(initializer?: ANY) -> (pointer: POINTER)
        attrs(storage_class: Bare<StorageClass>)
        .implements(&core(Code::Variable)).allocates().kept_unused()
        .syntax(parse_variable, print_variable).verify(verify_variable);
}

/// The attributes that say how the host or the device provides a variable.
const INTERFACE: [&str; 3] = ["descriptor_set", "binding", "built_in"];

impl GlobalVariable {
    /// The builtin that the variable is, if its `built_in` names one.
    pub fn built_in(self, ir: &Ir) -> Option<BuiltIn> {
        BuiltIn::from_keyword(self.built_in_name(ir)?.as_str(ir))
    }

    /// Makes the variable a builtin.
    pub fn set_built_in(self, ir: &mut Ir, built_in: BuiltIn) {
        self.set_built_in_name(ir, Some(ir.name(built_in.keyword())));
    }

    /// The type of the pointer to the variable.
    ///
    /// # Panics
    /// If its type is no pointer, which the verifier refuses.
    pub fn pointer_type(self, ir: &Ir) -> PointerType {
        *self.ty(ir).get(ir).expect("a variable has a pointer type")
    }
}

impl Variable {
    /// Creates a variable for a value of some type, and returns the pointer to it.
    pub fn of(builder: &mut Builder, pointee: Type) -> Value {
        let ty = types::pointer(builder, pointee, StorageClass::Function);
        Self::build(builder, None, StorageClass::Function, ty)
    }
}

/// Reads `bind(0, 1)` or `built_in("Name")`, other attributes, and `: !spirv.ptr<...>`.
fn parse_tail(parser: &mut OpParser, state: &mut OpState) -> Result<(Type, PointerType)> {
    let (cx, [set, binding, built_in]) = (parser.context(), INTERFACE);
    if parser.eat_keyword("bind") {
        for (before, name) in [("(", set), (",", binding)] {
            parser.expect(before)?;
            state.set_named(cx, name, i32::parse(parser)?);
        }
        parser.expect(")")?;
    } else if parser.eat_keyword(built_in) {
        let name = parser.enclosed("(", ")", |parser| parser.name_literal())?;
        state.set_named(cx, built_in, cx.attr(name));
    }
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let (start, ty) = (parser.offset(), parser.ty()?);
    Ok((ty, *ty.get(cx).ok_or_else(|| parser.error_at(start, "expected a pointer type"))?))
}

fn parse_global(parser: &mut OpParser, state: &mut OpState) -> Result {
    let cx = parser.context();
    state.set(GlobalVariable::SYM_NAME, SymbolName::parse(parser)?);
    if parser.eat_keyword("initializer") {
        state.set(GlobalVariable::INITIALIZER, parser.enclosed("(", ")", FlatSymbolRef::parse)?);
    }
    let (ty, _) = parse_tail(parser, state)?;
    state.set(GlobalVariable::TY, cx.attr(ty));
    Ok(())
}

fn print_global(printer: &mut OpPrinter, op: GlobalVariable) {
    use GlobalVariable as Global;
    let ir = printer.ir();
    let mut shown = vec![Global::SYM_NAME, Global::TY, Global::INITIALIZER];
    printer.text(" ");
    printer.symbol_name(op.sym_name(ir));
    if let Some(name) = op.initializer(ir) {
        printer.delimited(" initializer(", ")", [name], |printer, name| printer.symbol_name(name));
    }
    if let (Some(set), Some(binding)) = (op.descriptor_set(ir), op.binding(ir)) {
        printer.display(format_args!(" bind({set}, {binding})"));
        shown.extend([Global::DESCRIPTOR_SET, Global::BINDING]);
    } else if let Some(name) = op.attr(ir, Global::BUILT_IN_NAME) {
        printer.delimited(" built_in(", ")", [name], |printer, name| printer.attr(name));
        shown.push(Global::BUILT_IN_NAME);
    }
    printer.attr_dict(*op, &shown);
    printer.text(" : ");
    printer.ty(op.ty(ir));
}

fn global_needs(ir: &Ir, op: Op, requirements: &mut Requirements) {
    let Some(global) = op.get::<GlobalVariable>(ir) else { return };
    requirements.add_type(ir, global.ty(ir), None);
    global.built_in(ir).into_iter().for_each(|built_in| requirements.add_enum(built_in));
    global.linkage(ir).into_iter().for_each(|linkage| requirements.add_enum(linkage.linkage_type));
}

fn verify_global(ir: &Ir, op: GlobalVariable) -> Result {
    in_module(ir, *op)?;
    match types::storage_class(ir, op.ty(ir)) {
        None => Err(op.error(ir, "needs a pointer type")),
        Some(class @ (StorageClass::Generic | StorageClass::Function)) => {
            Err(op.error(ir, format_args!("can't have the storage class {class:?}")))
        }
        Some(_) => Ok(()),
    }
}

fn verify_initializer(ir: &Ir, op: GlobalVariable, symbols: &Symbols) -> Result {
    let Some(name) = op.initializer(ir) else { return Ok(()) };
    spec_constant_type(ir, *op, symbols, name).map(drop)
}

fn name_address(ir: &Ir, op: AddressOf, _: usize, name: &mut String) {
    name.extend([op.variable(ir).as_str(ir), "_addr"]);
}

fn verify_address(ir: &Ir, op: AddressOf, symbols: &Symbols) -> Result {
    let name = op.variable(ir);
    let found = symbols.lookup(*op, name);
    let Some(ty) = found.and_then(|at| Some(at.op.get::<GlobalVariable>(at.ir)?.ty(at.ir))) else {
        return Err(op.error(ir, format_args!("finds no global variable @{}", name.as_str(ir))));
    };
    expect_type(ir, *op, "its result", op.pointer(ir).ty(ir), ty)
}

fn parse_variable(parser: &mut OpParser, state: &mut OpState) -> Result {
    let mut initializer = None;
    if parser.eat_keyword("init") {
        parser.expect("(")?;
        initializer = Some(parser.operand()?);
        parser.expect(")")?;
    }
    let (ty, pointer) = parse_tail(parser, state)?;
    parser.resolve_each(initializer.as_slice(), pointer.pointee, &mut state.operands)?;
    state.set(Variable::STORAGE_CLASS, pointer.storage_class.attr(parser.context()));
    state.result_types.push(ty);
    Ok(())
}

fn print_variable(printer: &mut OpPrinter, op: Variable) {
    let ir = printer.ir();
    if let Some(initializer) = op.initializer(ir) {
        printer.delimited(" init(", ")", [initializer], OpPrinter::value);
    }
    printer.attr_dict(*op, &[Variable::STORAGE_CLASS]);
    printer.text(" : ");
    printer.ty(op.pointer(ir).ty(ir));
}

fn verify_variable(ir: &Ir, op: Variable) -> Result {
    let pointer: &PointerType = op.pointer(ir).ty(ir).get(ir).expect("the result is a pointer");
    ensure!(
        ir,
        op,
        [op.storage_class(ir), pointer.storage_class] == [StorageClass::Function; 2],
        "must have the storage class Function. Others are for spirv.GlobalVariable"
    );
    if let Some(value) = op.initializer(ir) {
        let kinds = [Constant::KIND, ReferenceOf::KIND, AddressOf::KIND];
        let is_constant = value.defining_op(ir).is_some_and(|op| kinds.contains(&op.kind(ir)));
        ensure!(ir, op, is_constant, "needs a constant or a global's address for its initializer");
        expect_type(ir, *op, "its initializer", value.ty(ir), pointer.pointee)?;
    }
    for name in op.discardable_attrs(ir).iter().map(|attr| attr.name.as_str(ir)) {
        ensure!(ir, op, !INTERFACE.contains(&name), "can't have '{name}', as only globals can");
    }
    if holds_physical_pointers(ir, pointer.pointee) {
        let names = ["aliased_pointer", "restrict_pointer"];
        let [aliased, restrict] = names.map(|name| op.attr_named(ir, name).is_some());
        ensure!(ir, op, aliased != restrict, "holds a physical pointer, so needs one of {names:?}");
    }
    Ok(())
}

/// Whether a type is a pointer into `PhysicalStorageBuffer`, or an array of such.
fn holds_physical_pointers(cx: &Context, ty: Type) -> bool {
    let element = ty.get::<ArrayType>(cx).map_or(ty, |array| array.element);
    types::storage_class(cx, element) == Some(StorageClass::PhysicalStorageBuffer)
}

/// The two decorations of which an argument with a physical pointer needs one.
pub(super) struct Aliasing(pub(super) [Decoration; 2]);

impl Aliasing {
    pub(super) fn of_argument(cx: &Context, ty: Type) -> Option<Self> {
        let pointee = pointee(cx, ty)?;
        if pointee.is::<PointerType>(cx) {
            let choices = Self([Decoration::AliasedPointer, Decoration::RestrictPointer]);
            return holds_physical_pointers(cx, pointee).then_some(choices);
        }
        let holder = if pointee.is::<ArrayType>(cx) { pointee } else { ty };
        holds_physical_pointers(cx, holder)
            .then_some(Self([Decoration::Aliased, Decoration::Restrict]))
    }
}
