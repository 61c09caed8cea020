//! Hints for caches.

use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::MEMREF;
use gyre_ir_core::{Attr, Ir, Result, Type, ensure, ops};
use gyre_shapes::verify_indices;

ops! {
    /// Says that an element will soon be used. It changes no result. The locality is from 0, for
    /// one use, to 3, for many.
    Prefetch = "memref.prefetch"(memref: MEMREF, indices = [Type::INDEX])
        attrs(
            is_write as "isWrite": bool,
            locality as "localityHint": i32,
            is_data as "isDataCache": bool,
        )
        .reads_from("memref")
        .syntax(parse, print).verify(verify);
}

/// Takes a comma and one of two keywords, and says whether it is the first.
fn parse_choice(parser: &mut OpParser, yes: &str, no: &str) -> Result<Attr> {
    parser.expect(",")?;
    if parser.eat_keyword(yes) {
        Ok(Attr::TRUE)
    } else if parser.eat_keyword(no) {
        Ok(Attr::FALSE)
    } else {
        Err(parser.expected(format_args!("'{yes}' or '{no}'")))
    }
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let memref = parser.operand()?;
    let indices = parser.operands_in("[", "]")?;
    state.set(Prefetch::IS_WRITE, parse_choice(parser, "write", "read")?);
    parser.expect(",")?;
    parser.expect_keyword("locality")?;
    let locality = parser.enclosed("<", ">", |parser| parser.attr_of_type(Type::I32))?;
    state.set(Prefetch::LOCALITY, locality);
    state.set(Prefetch::IS_DATA, parse_choice(parser, "data", "instr")?);
    parser.attr_dict(state)?;
    let ty = parser.colon_type()?;
    state.operands.push(parser.resolve(memref, ty)?);
    parser.resolve_each(&indices, Type::INDEX, &mut state.operands)
}

fn print(printer: &mut OpPrinter, op: Prefetch) {
    let ir = printer.ir();
    printer.text(" ");
    printer.value(op.memref(ir));
    printer.delimited("[", "]", [op.indices(ir)], OpPrinter::values);
    let access = if op.is_write(ir) { "write" } else { "read" };
    let cache = if op.is_data(ir) { "data" } else { "instr" };
    printer.display(format_args!(", {access}, locality<{}>, {cache}", op.locality(ir)));
    printer.attr_dict(*op, &[Prefetch::IS_WRITE, Prefetch::LOCALITY, Prefetch::IS_DATA]);
    printer.text(" : ");
    printer.ty(op.memref(ir).ty(ir));
}

fn verify(ir: &Ir, op: Prefetch) -> Result {
    ensure!(ir, op, (0..=3).contains(&op.locality(ir)), "needs a locality from 0 to 3");
    verify_indices(ir, *op, op.memref(ir), op.indices(ir))
}
