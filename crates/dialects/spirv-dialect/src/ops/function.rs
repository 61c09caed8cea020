//! Functions, calls and returns.

use gyre_ir_core::Function;
use gyre_ir_core::analysis::Symbols;
use gyre_ir_core::attrs::{ArrayOf, AttrCodec, DictionaryAttr, FlatSymbolRef, SymbolName};
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::verify::same_types;

use super::prelude::*;
use super::variable::Aliasing;
use crate::attrs::{DECORATION, Linkage};
use crate::enums::{Decoration, FunctionControl};

ops! {
    /// A function with at most one result. Without a body, it is imported.
    Func = "spirv.func"()
        attrs(
            sym_name: SymbolName,
            function_type: FunctionType,
            arg_attrs: Option<ArrayOf<DictionaryAttr>>,
            res_attrs: Option<ArrayOf<DictionaryAttr>>,
            function_control: Quoted<FunctionControl>,
            linkage as "linkage_attributes": Option<Linkage>,
        )
        regions(body)
        .implements(&FurtherNeeds(function_needs))
        .function().syntax(parse_func, print_func).verify(verify_func);

    /// Calls a function.
    FunctionCall = "spirv.FunctionCall"(arguments: [VALUE]) -> (return_value?: VALUE)
        attrs(
            callee: FlatSymbolRef,
            arg_attrs: Option<ArrayOf<DictionaryAttr>>,
            res_attrs: Option<ArrayOf<DictionaryAttr>>,
        )
        .convergent().verify(in_function).verify_symbols(verify_call)
        .format("$callee($arguments) attr-dict : signature($arguments, $return_value)");

    /// Leaves a function that has no result.
    Return = "spirv.Return"()
        .implements(&core(Code::Return)).terminator().verify(verify_return).format("attr-dict");

    /// Leaves a function with its result.
    ReturnValue = "spirv.ReturnValue"(value: VALUE)
        .implements(&core(Code::ReturnValue)).terminator().verify(verify_return)
        .format("$value attr-dict : type($value)");
}

impl Func {
    /// The view that all function-like ops share.
    pub fn as_function(self) -> Function {
        gyre_ir_core::OpView::assume(*self)
    }
}

fn parse_func(parser: &mut OpParser, state: &mut OpState) -> Result {
    let args = Function::parse_header(parser, state)?;
    state.set(Func::FUNCTION_CONTROL, Quoted::<FunctionControl>::parse(parser)?);
    Function::parse_rest(parser, state, &args)
}

fn print_func(printer: &mut OpPrinter, op: Func) {
    let control = op.function_control(printer.ir());
    op.as_function().print_header(printer);
    printer.text(" ");
    Quoted::print_value(printer, control);
    op.as_function().print_rest(printer, &["function_control"]);
}

fn function_needs(ir: &Ir, op: Op, requirements: &mut Requirements) {
    let Some(function) = op.get::<Func>(ir) else { return };
    let FunctionType { inputs, results } = function.as_function().signature(ir);
    inputs.iter().chain(results).for_each(|&ty| requirements.add_type(ir, ty, None));
    if let Some(linkage) = function.linkage(ir) {
        requirements.add_enum(linkage.linkage_type);
    }
}

fn verify_func(ir: &Ir, op: Func) -> Result {
    let function = op.as_function();
    let FunctionType { inputs, results } = function.signature(ir);
    in_module(ir, *op)?;
    ensure!(ir, op, results.len() <= 1, "can have at most one result");
    for (index, &ty) in inputs.iter().enumerate() {
        let Some(Aliasing([aliased, restrict])) = Aliasing::of_argument(ir, ty) else { continue };
        let found = function.arg_attr(ir, index, DECORATION);
        let found = found.and_then(|attr| Decoration::from_attr(ir, attr));
        ensure!(
            ir,
            op,
            found == Some(aliased) || found == Some(restrict),
            "needs {aliased:?} or {restrict:?} on argument {index}, for its physical pointer"
        );
    }
    Function::verify_no_extra_args(ir, function)
}

fn verify_return(ir: &Ir, op: Op) -> Result {
    let Some(function) = enclosing_function(ir, op)?.get::<Func>(ir) else { return Ok(()) };
    let declared = function.as_function().signature(ir).results.iter().copied();
    same_types(ir, op, ("its operands", op.operand_types(ir)), ("the function's results", declared))
}

fn verify_call(ir: &Ir, op: FunctionCall, symbols: &Symbols) -> Result {
    let name = op.callee(ir);
    let Some(callee) = symbols
        .lookup(*op, name)
        .and_then(|found| Some(found.op.get::<Func>(found.ir)?.as_function().signature(found.ir)))
    else {
        return Err(op.error(ir, format_args!("finds no spirv.func @{}", name.as_str(ir))));
    };
    let (inputs, results) = (callee.inputs.iter().copied(), callee.results.iter().copied());
    same_types(ir, *op, ("its operands", op.operand_types(ir)), ("the callee's", inputs))?;
    same_types(ir, *op, ("its results", op.results(ir).types(ir)), ("the callee's", results))
}
