//! What the ops of this dialect share: `scf.yield`, and the syntax and checks around regions.

use gyre_ir_core::parse::{Argument, OpParser, OpState, Operands};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{Block, Ir, Op, Region, Result, Type, Value, ops};

use crate::{ExecuteRegion, For, If, IndexSwitch, While};

ops! {
    /// Ends a region, and passes values to its op's results or to the loop's next iteration.
    Yield = "scf.yield"(values: [ANY])
        .forwards("values")
        .pure().terminator()
        .inside(&[For::KIND, If::KIND, While::KIND, IndexSwitch::KIND, ExecuteRegion::KIND])
        .format("attr-dict ($values : type($values))?");
}

/// The block of a region that has been verified to have one.
pub(crate) fn only_block(ir: &Ir, region: Region) -> Block {
    region.entry(ir).expect("the region has a block")
}

/// The terminator of such a block.
pub(crate) fn terminator(ir: &Ir, region: Region) -> Op {
    only_block(ir, region).last(ir).expect("the block has a terminator")
}

pub(crate) fn verify_has_block(ir: &Ir, op: Op, region: Region, role: &str) -> Result<Block> {
    region.single_block(ir).ok_or_else(|| op.error(ir, format_args!("needs one block for {role}")))
}

/// Checks that each `scf.yield` that ends a block of `region` gives the op's results.
pub(crate) fn verify_yields_results(ir: &Ir, op: Op, region: Region) -> Result {
    for end in region.blocks(ir).filter_map(|block| block.last(ir)?.get::<Yield>(ir)) {
        same_types(
            ir,
            op,
            ("what it yields", end.operand_types(ir)),
            ("its results", op.results(ir).types(ir)),
        )
        .map_err(|error| error.note_at(ir, end.loc(ir), "it yields here"))?;
    }
    Ok(())
}

/// Takes `-> type` or `-> (types)`, if an arrow is next.
pub(crate) fn parse_arrow_types(parser: &mut OpParser, state: &mut OpState) -> Result {
    if parser.eat("->") { parser.result_types(&mut state.result_types) } else { Ok(()) }
}

/// Prints ` -> (types)`, if the op has results.
pub(crate) fn print_arrow_types(printer: &mut OpPrinter, op: Op) {
    let types = op.results(printer.ir()).types(printer.ir());
    if types.len() > 0 {
        printer.delimited(" -> (", ")", types, |printer, ty| printer.ty(ty));
    }
}

/// Takes `(%arg = %init, ...)`. The arguments have no types yet.
pub(crate) fn parse_carried<'s>(
    parser: &mut OpParser<'s>,
    args: &mut Vec<Argument<'s>>,
) -> Result<Operands> {
    let mut inits = Operands::new();
    parser.expect("(")?;
    parser.each_until(")", |parser| {
        args.push(parser.argument_name(Type::NONE)?);
        parser.expect("=")?;
        parser.operand().map(|init| inits.push(init))
    })?;
    Ok(inits)
}

/// Prints `open`, `%arg = %init, ...` and `)`, if there are such values.
pub(crate) fn print_carried(printer: &mut OpPrinter, open: &str, args: &[Value], inits: &[Value]) {
    if !inits.is_empty() {
        printer.delimited(open, ")", args.iter().zip(inits), |printer, (&arg, &init)| {
            printer.value(arg);
            printer.text(" = ");
            printer.value(init);
        });
    }
}
