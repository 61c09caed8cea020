//! Buffers that live as long as the program.

use gyre_ir_core::analysis::Symbols;
use gyre_ir_core::attrs::{Flag, FlatSymbolRef, SymbolName};
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::MEMREF;
use gyre_ir_core::types::{MemRefType, TensorType};
use gyre_ir_core::{Attr, Context, Ir, Name, Result, Type, ensure, ops};
use gyre_shapes::dynamic_count;

use crate::Alignment;

ops! {
    /// A named buffer. Its initial value is a tensor, `unit` to leave it undefined, or missing if
    /// the buffer is defined elsewhere.
    Global = "memref.global"()
        attrs(
            sym_name: SymbolName,
            sym_visibility: Option<Name>,
            ty as "type": Type,
            initial_value: Option<Attr>,
            constant: Flag,
            alignment: Option<Alignment>,
        )
        .symbol().syntax(parse, print).verify(verify);

    /// The buffer of a [`Global`].
    GetGlobal = "memref.get_global"() -> (result: MEMREF)
        attrs(global as "name": FlatSymbolRef)
        .pure().format("$global : type($result) attr-dict").verify_symbols(verify_use);
}

const NOT_STATIC: &str = "needs a memref type without dynamic sizes";

/// The type of the initial value for a global, if one can have this type.
fn contents_type(cx: &Context, ty: Type) -> Option<Type> {
    let MemRefType { shape, element, .. } = ty.get::<MemRefType>(cx)?.clone();
    (dynamic_count(&shape) == 0).then(|| cx.ty(TensorType { shape, element, encoding: None }))
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let cx = parser.context();
    if parser.at("\"") {
        state.set(Global::SYM_VISIBILITY, cx.attr(parser.name_literal()?));
    }
    state.set(Global::CONSTANT, parser.eat_keyword("constant").then_some(Attr::UNIT));
    state.set(Global::SYM_NAME, cx.attr(parser.symbol_name()?));
    let ty = parser.colon_type()?;
    let contents = contents_type(cx, ty)
        .ok_or_else(|| parser.error_at(state.offset(), format_args!("a global {NOT_STATIC}")))?;
    state.set(Global::TY, cx.attr(ty));
    if parser.eat("=") {
        let is_undefined = parser.eat_keyword("uninitialized");
        let value = if is_undefined { Attr::UNIT } else { parser.attr_of_type(contents)? };
        state.set(Global::INITIAL_VALUE, value);
    }
    parser.attr_dict(state)
}

fn print(printer: &mut OpPrinter, op: Global) {
    let ir = printer.ir();
    if let Some(visibility) = op.sym_visibility(ir) {
        printer.text(" ");
        printer.string(visibility.as_str(ir));
    }
    printer.text(if op.constant(ir) { " constant " } else { " " });
    printer.symbol_name(op.sym_name(ir));
    printer.text(" : ");
    printer.ty(op.ty(ir));
    match op.initial_value(ir) {
        None => {}
        Some(Attr::UNIT) => printer.text(" = uninitialized"),
        Some(value) => {
            printer.text(" = ");
            printer.attr_without_type(value);
        }
    }
    let (name, visibility) = (Global::SYM_NAME, Global::SYM_VISIBILITY);
    printer
        .attr_dict(*op, &[name, visibility, Global::TY, Global::INITIAL_VALUE, Global::CONSTANT]);
}

fn verify(ir: &Ir, op: Global) -> Result {
    let contents = contents_type(ir, op.ty(ir)).ok_or_else(|| op.error(ir, NOT_STATIC))?;
    let fits = |value: Attr| value == Attr::UNIT || value.ty(ir) == Some(contents);
    let fits = op.initial_value(ir).is_none_or(fits);
    ensure!(ir, op, fits, "needs an initial value of type {}", contents.display(ir));
    Ok(())
}

fn verify_use(ir: &Ir, op: GetGlobal, symbols: &Symbols) -> Result {
    let name = op.global(ir).as_str(ir);
    let found = symbols.lookup(*op, op.global(ir));
    let Some(ty) = found.and_then(|found| Some(found.op.get::<Global>(found.ir)?.ty(found.ir)))
    else {
        return Err(op.error(ir, format_args!("refers to @{name}, which is no global")));
    };
    ensure!(ir, op, op.result(ir).ty(ir) == ty, "needs the type of @{name}, {}", ty.display(ir));
    Ok(())
}
