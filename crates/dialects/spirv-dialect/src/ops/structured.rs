//! Structured control flow.
//!
//! A construct is an op whose region holds its blocks. The last is the merge block, which has
//! only a [`Merge`]. Control leaves through it, or by returning from the function.

use gyre_ir_core::print::RegionStyle;
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{Block, Slot};

use super::Branch;
use super::prelude::*;
use crate::enums::{LoopControl, SelectionControl};

ops! {
    /// A choice between paths. The first block is the header, which ends with the choice.
    Selection = "spirv.mlir.selection"() -> (outputs: [ANY])
        attrs(control as "selection_control": Bare<SelectionControl>)
        regions(body)
        .generic_if_annotated().pure().nested_effects().fixed_blocks()
        .syntax(parse::<SelectionControl>, print::<SelectionControl>)
        .verify(in_function).verify_regions(verify_construct);

    /// A loop. The first block only branches to the second, the header. The last but one is the
    /// continue block, and no other branches back to the header.
    Loop = "spirv.mlir.loop"() -> (outputs: [ANY])
        attrs(control as "loop_control": Bare<LoopControl>)
        regions(body)
        .generic_if_annotated().partial().nested_effects().fixed_blocks()
        .syntax(parse::<LoopControl>, print::<LoopControl>)
        .verify(in_function).verify_regions(verify_loop);

    /// Leaves a construct, with its results.
    Merge = "spirv.mlir.merge"(values: [ANY])
        .pure().terminator().inside(&[Selection::KIND, Loop::KIND])
        .format("attr-dict ($values : type($values))?");
}

const CONTROL: Slot = Loop::CONTROL;

impl Selection {
    /// The block that makes the choice, unless the region is empty.
    pub fn header_block(self, ir: &Ir) -> Option<Block> {
        self.body(ir).entry(ir)
    }

    /// The block where the paths meet, unless the region is empty.
    pub fn merge_block(self, ir: &Ir) -> Option<Block> {
        self.body(ir).last(ir)
    }
}

impl Loop {
    /// The block that each trip starts at, unless the region is empty.
    pub fn header_block(self, ir: &Ir) -> Option<Block> {
        self.body(ir).entry(ir)?.next(ir)
    }

    /// The block that branches back to the header, unless the region is empty.
    pub fn continue_block(self, ir: &Ir) -> Option<Block> {
        self.merge_block(ir)?.prev(ir)
    }

    /// The block that the loop is left through, unless the region is empty.
    pub fn merge_block(self, ir: &Ir) -> Option<Block> {
        self.body(ir).last(ir)
    }
}

fn parse<E: Enum>(parser: &mut OpParser, state: &mut OpState) -> Result {
    let control = match parser.eat_keyword("control") {
        true => parser.enclosed("(", ")", E::parse)?.word(),
        false => 0,
    };
    state.set(CONTROL, E::DEF.encode(parser.context(), control));
    if parser.eat("->") {
        parser.types(&mut state.result_types)?;
    }
    parser.attr_dict_with_keyword(state)?;
    parser.region(state, &[]).map(drop)
}

fn print<E: Enum>(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir();
    let control = op.attr(ir, CONTROL).and_then(|attr| E::from_attr(ir, attr));
    if let Some(control) = control.filter(|control| control.word() != 0) {
        printer.delimited(" control(", ")", [control], |printer, flags| flags.print(printer));
    }
    if !op.results(ir).is_empty() {
        printer.text(" -> ");
        printer.types(op.results(ir).types(ir));
    }
    printer.attr_dict_with_keyword(op, &[CONTROL]);
    printer.text(" ");
    printer.region(op.regions(ir)[0], RegionStyle::SHORTEST);
}

fn verify_construct(ir: &Ir, op: Op) -> Result {
    let body = op.regions(ir)[0];
    let Some(last) = body.last(ir) else { return Ok(()) };
    let Some(merge) = last.first(ir).filter(|first| first.is::<Merge>(ir)) else {
        return Err(op.error(ir, "needs a last block with only a spirv.mlir.merge"));
    };
    let merges = |block: Block| block.last(ir).is_some_and(|op| op.is::<Merge>(ir));
    let is_alone = !body.blocks(ir).any(|block| block != last && merges(block));
    ensure!(ir, op, is_alone, "can have a spirv.mlir.merge only in its last block");
    ensure!(ir, op, !last.is_entry(ir), "needs a block before its merge block");
    let results = op.results(ir).types(ir);
    same_types(ir, merge, ("its operands", merge.operand_types(ir)), ("the results", results))
}

fn verify_loop(ir: &Ir, op: Loop) -> Result {
    verify_construct(ir, *op)?;
    let body = op.body(ir);
    let (Some(entry), Some(header), Some(latch)) =
        (body.entry(ir), op.header_block(ir), op.continue_block(ir))
    else {
        return Ok(());
    };
    ensure!(ir, op, latch != entry, "needs a header block after its entry block");
    let jump = entry.first(ir).and_then(|first| first.get::<Branch>(ir));
    let enters = jump.is_some_and(|jump| jump.target(ir) == header);
    ensure!(ir, op, enters, "needs an entry block with only a spirv.Branch to the second block");
    ensure!(ir, op, latch != header, "needs a continue block after its header block");
    let repeats = |block: Block| block.edges(ir).iter().any(|edge| edge.target == header);
    ensure!(ir, op, repeats(latch), "needs its last block but one to branch to the header");
    let is_alone = !body.blocks(ir).skip(1).any(|block| block != latch && repeats(block));
    ensure!(ir, op, is_alone, "can branch to its header only from its entry and continue blocks");
    Ok(())
}
