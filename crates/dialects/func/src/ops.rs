//! Functions and calls.

use gyre_ir_core::analysis::{Symbol, Symbols, Visibility};
use gyre_ir_core::attrs::{ArrayOf, DictionaryAttr, Flag, FlatSymbolRef, SymbolName};
use gyre_ir_core::calls::{CallsFunction, InlineAt, LimitsInlining, Returns};
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::types::constraints::{ANY, Constraint};
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{Function, Ir, Name, Op, OpView, Result, Value, ensure, ops};

const FUNCTION: Constraint = Constraint::new("a function", |cx, ty| ty.is::<FunctionType>(cx));

ops! {
    /// A function. Without a body, it is defined elsewhere.
    Func = "func.func"()
        attrs(
            sym_name: SymbolName,
            function_type: FunctionType,
            arg_attrs: Option<ArrayOf<DictionaryAttr>>,
            res_attrs: Option<ArrayOf<DictionaryAttr>>,
            sym_visibility: Option<Name>,
            no_inline: Flag,
        )
        regions(body)
        .function().affine_scope().default_dialect("func").implements(&NO_INLINE)
        .syntax(Function::parse, Function::print).verify(verify_func);

    /// Ends a function, with its results.
    Return = "func.return"(values: [ANY])
        .pure().terminator().inside(&[Func::KIND]).implements(&Returns)
        .format("attr-dict ($values : type($values))?").verify(Function::verify_return);

    /// Calls a function by its name.
    Call = "func.call"(args: [ANY]) -> (outputs: [ANY])
        attrs(
            callee: FlatSymbolRef,
            arg_attrs: Option<ArrayOf<DictionaryAttr>>,
            res_attrs: Option<ArrayOf<DictionaryAttr>>,
            no_inline: Flag,
        )
        .convergent().format("$callee($args) attr-dict : signature($args, $outputs)")
        .implements(&CALLS).verify_symbols(verify_call);

    /// Calls a function that is a value.
    CallIndirect = "func.call_indirect"(callee: FUNCTION, args: [ANY]) -> (outputs: [ANY])
        attrs(
            arg_attrs: Option<ArrayOf<DictionaryAttr>>,
            res_attrs: Option<ArrayOf<DictionaryAttr>>,
        )
        .convergent().syntax(parse_indirect, print_indirect).verify(verify_indirect);

    /// A function as a value.
    Constant = "func.constant"() -> (result: ANY)
        attrs(value: FlatSymbolRef)
        .pure().constant().format("attr-dict $value : type($result)")
        .name_results(|_, _: Op, _, out: &mut String| out.push('f'))
        .verify_symbols(verify_constant);
}

static NO_INLINE: LimitsInlining =
    LimitsInlining(|ir, op| InlineAt::nowhere_if(Func::assume(op).no_inline(ir)));

static CALLS: CallsFunction = CallsFunction {
    callee: Call::CALLEE,
    must_stay: |ir, op| Call::assume(op).no_inline(ir),
    branch: |builder, target, args| _ = gyre_cf::Br::create(builder, target, args),
};

impl Func {
    /// The view that all kinds of function share.
    pub fn as_function(self) -> Function {
        Function::assume(*self)
    }
}

fn verify_func(ir: &Ir, op: Func) -> Result {
    let is_public = op.visibility(ir) == Visibility::Public;
    ensure!(ir, op, !is_public || !op.body(ir).is_empty(ir), "has no body, so it can't be public");
    Function::verify_no_extra_args(ir, op.as_function())
}

/// The type of the function that an op refers to.
fn signature_of<'a>(ir: &Ir, op: Op, name: Name, all: &Symbols<'a>) -> Result<&'a FunctionType> {
    match all.lookup(op, name) {
        Some(Symbol { ir, op }) if op.is::<Func>(ir) => Ok(Function::assume(op).signature(ir)),
        _ => {
            Err(op.error(ir, format_args!("refers to @{}, which is no function", name.as_str(ir))))
        }
    }
}

fn fits_callee(ir: &Ir, op: Op, args: &[Value], callee: &FunctionType) -> Result {
    let (inputs, results) = (callee.inputs.iter().copied(), callee.results.iter().copied());
    let args = args.iter().map(|arg| arg.ty(ir));
    same_types(ir, op, ("its arguments", args), ("the callee's", inputs))?;
    same_types(ir, op, ("its results", op.results(ir).types(ir)), ("the callee's", results))
}

fn verify_call(ir: &Ir, op: Call, symbols: &Symbols) -> Result {
    fits_callee(ir, *op, op.args(ir), signature_of(ir, *op, op.callee(ir), symbols)?)
}

fn verify_indirect(ir: &Ir, op: CallIndirect) -> Result {
    let callee = op.callee(ir).ty(ir).get(ir).expect("the callee is a function");
    fits_callee(ir, *op, op.args(ir), callee)
}

fn verify_constant(ir: &Ir, op: Constant, symbols: &Symbols) -> Result {
    let fits = op.result(ir).ty(ir).get(ir) == Some(signature_of(ir, *op, op.value(ir), symbols)?);
    ensure!(ir, op, fits, "doesn't have the type of the function that it refers to");
    Ok(())
}

fn parse_indirect(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (callee, args) = (parser.operand()?, parser.operands_in("(", ")")?);
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let signature = parser.function_type()?;
    state.operands.push(parser.resolve(callee, parser.context().ty(signature.clone()))?);
    state.result_types.extend(signature.results);
    parser.resolve_all(state.offset(), &args, &signature.inputs, &mut state.operands)
}

fn print_indirect(printer: &mut OpPrinter, op: CallIndirect) {
    let ir = printer.ir();
    printer.text(" ");
    printer.value(op.callee(ir));
    printer.delimited("(", ")", op.args(ir).iter().copied(), OpPrinter::value);
    printer.attr_dict(*op, &[]);
    printer.text(" : ");
    printer.ty(op.callee(ir).ty(ir));
}
