//! What the host does with a device and its memory.

use gyre_ir_core::attrs::Flag;
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::UnrankedMemRefType;
use gyre_ir_core::types::constraints::{Constraint, MEMREF, element_of};
use gyre_ir_core::{Attr, Ir, Op, Result, Type, Value, ops};
use gyre_memref::verify_allocation;
use gyre_shapes::verify_alike;

use crate::token::{TOKEN, parse_async, print_async_or_space};

const UNRANKED: Constraint =
    Constraint::new("a memref of unknown rank", |cx, ty| ty.is::<UnrankedMemRefType>(cx));

ops! {
    /// Waits for tokens; or with a result, joins them into one.
    Wait = "gpu.wait"(dependencies: [TOKEN]) -> (token?: TOKEN).syntax(parse_typed, print_typed);

    /// A fresh buffer on the device. It takes a value for each `?` in its type.
    Alloc = "gpu.alloc"(
        dependencies: [TOKEN], dynamic_sizes = [Type::INDEX], symbols = [Type::INDEX]
    ) -> (memref: MEMREF, token?: TOKEN)
        attrs(host_shared as "hostShared": Flag)
        .syntax(parse_alloc, print_alloc).verify(verify_alloc)
        .name_results(|_, _: Op, at: usize, out: &mut String| *out += ["memref", "asyncToken"][at]);

    /// Releases the buffer of an [`Alloc`].
    Dealloc = "gpu.dealloc"(dependencies: [TOKEN], memref: MEMREF) -> (token?: TOKEN)
        .frees("memref")
        .syntax(parse_typed, print_typed);

    /// Writes each element of one buffer to another of the same shape.
    Memcpy = "gpu.memcpy"(dependencies: [TOKEN], target: MEMREF, source: MEMREF)
        -> (token?: TOKEN)
        .reads_from("source").writes_to("target")
        .syntax(parse_typed, print_typed)
        .verify(|ir, op: Memcpy| verify_alike(ir, *op, op.source(ir), op.target(ir)));

    /// Writes one value to each element of a buffer.
    Memset = "gpu.memset"(dependencies: [TOKEN], target: MEMREF, value = element_of(target))
        -> (token?: TOKEN)
        .writes_to("target")
        .syntax(parse_typed, print_typed);

    /// Changes whether the device can reach a buffer of the host.
    family Registration(memref: UNRANKED).format("$memref attr-dict : type($memref)") {
        /// Lets it.
        HostRegister = "gpu.host_register";
        /// Stops it.
        HostUnregister = "gpu.host_unregister";
    }

    /// Chooses the device for the ops that follow.
    SetDefaultDevice = "gpu.set_default_device"(device = Type::I32).format("attr-dict $device");
}

/// Reads `async [%token] %a, %b : type, type`. Attributes may precede the colon or the end.
fn parse_typed(parser: &mut OpParser, state: &mut OpState) -> Result {
    parse_async(parser, state)?;
    if state.kind() != Wait::KIND {
        let (operands, mut types) = (parser.operands()?, Vec::new());
        parser.attr_dict(state)?;
        parser.expect(":")?;
        parser.types(&mut types)?;
        parser.resolve_all(state.offset(), &operands, &types, &mut state.operands)?;
    }
    parser.attr_dict(state)
}

fn print_typed(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir();
    print_async_or_space(printer, op);
    let operands = &op.operands(ir)[op.operand_range(ir, 0).end..];
    if let Some(dealloc) = op.get::<Dealloc>(ir) {
        printer.spaced(|printer| printer.values(operands));
        return print_attrs_and_type(printer, op, dealloc.memref(ir));
    }
    printer.spaced(|printer| printer.typed_values(operands));
    printer.attr_dict(op, &[]);
}

fn print_attrs_and_type(printer: &mut OpPrinter, op: Op, memref: Value) {
    let ir = printer.ir();
    printer.attr_dict(op, &[Alloc::HOST_SHARED]);
    printer.text(" : ");
    printer.ty(memref.ty(ir));
}

fn parse_alloc(parser: &mut OpParser, state: &mut OpState) -> Result {
    parse_async(parser, state)?;
    state.set(Alloc::HOST_SHARED, parser.eat_keyword("host_shared").then_some(Attr::UNIT));
    let sizes = parser.operands_in("(", ")")?;
    let symbols = if parser.at("[") { parser.operands_in("[", "]")? } else { Default::default() };
    for group in [sizes, symbols] {
        parser.resolve_each(&group, Type::INDEX, &mut state.operands)?;
        state.end_group();
    }
    parser.attr_dict(state)?;
    state.result_types.insert(0, parser.colon_type()?);
    Ok(())
}

fn print_alloc(printer: &mut OpPrinter, op: Alloc) {
    let ir = printer.ir();
    print_async_or_space(printer, *op);
    printer.text(if op.host_shared(ir) { " host_shared" } else { "" });
    printer.delimited(" (", ")", op.dynamic_sizes(ir).iter().copied(), OpPrinter::value);
    if !op.symbols(ir).is_empty() {
        printer.delimited("[", "]", op.symbols(ir).iter().copied(), OpPrinter::value);
    }
    print_attrs_and_type(printer, *op, op.memref(ir));
}

fn verify_alloc(ir: &Ir, op: Alloc) -> Result {
    verify_allocation(ir, *op, op.dynamic_sizes(ir), op.symbols(ir))
}
