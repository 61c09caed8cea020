//! `scf.while`.

use gyre_ir_core::interfaces::{BranchPoint, LoopLike, RegionBranch};
use gyre_ir_core::parse::{OpParser, OpState, Operands};
use gyre_ir_core::print::{OpPrinter, RegionStyle};
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{Block, Ir, OpView, Result, Type, ensure, ops};

use crate::regions::{self, Yield};

ops! {
    /// Runs `before`, and then `after` and `before` again for as long as `before` says so.
    ///
    /// `before` gets `inits`, and later what `after` yields. What its condition passes on goes to
    /// `after`, or at the end to the results. The two lists may differ in length and types.
    While = "scf.while"(inits: [ANY]) -> (outputs: [ANY])
        regions(before, after)
        .implements(&LoopLike::UNCOUNTED).implements(&ALTERNATING).forwards("inits")
        .partial().nested_effects().single_block()
        .syntax(parse, print).verify(verify).verify_regions(verify_terminators);

    /// Ends the first region of a [`While`]: it goes on if the condition holds.
    Condition = "scf.condition"(condition = Type::I1, values: [ANY])
        .forwards("values")
        .pure().terminator().inside(&[While::KIND])
        .format("($condition) attr-dict ($values : type($values))?");
}

static ALTERNATING: RegionBranch = RegionBranch {
    successors: |_, _, from| match from {
        BranchPoint::Region(0) => vec![BranchPoint::Region(1), BranchPoint::Outside],
        _ => vec![BranchPoint::Region(0)],
    },
};

impl While {
    /// The block of the first region.
    pub fn before_block(self, ir: &Ir) -> Block {
        regions::only_block(ir, self.before(ir))
    }

    /// The block of the second region.
    pub fn after_block(self, ir: &Ir) -> Block {
        regions::only_block(ir, self.after(ir))
    }

    /// The end of the first region.
    pub fn condition_op(self, ir: &Ir) -> Condition {
        Condition::assume(regions::terminator(ir, self.before(ir)))
    }

    /// The end of the second region.
    pub fn yield_op(self, ir: &Ir) -> Yield {
        Yield::assume(regions::terminator(ir, self.after(ir)))
    }
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let mut args = Vec::new();
    let inits =
        if parser.at("(") { regions::parse_carried(parser, &mut args)? } else { Operands::new() };
    parser.expect(":")?;
    let (start, ty) = (parser.offset(), parser.function_type()?);
    parser.resolve_all(start, &inits, &ty.inputs, &mut state.operands)?;
    args.iter_mut().zip(ty.inputs).for_each(|(arg, ty)| arg.ty = ty);
    state.result_types.extend(ty.results);
    parser.region(state, &args)?;
    parser.expect_keyword("do")?;
    parser.region(state, &[])?;
    parser.attr_dict_with_keyword(state)
}

fn print(printer: &mut OpPrinter, op: While) {
    let ir = printer.ir();
    regions::print_carried(printer, " (", op.before_block(ir).args(ir), op.inits(ir));
    printer.text(" : ");
    printer.function_type(op.operand_types(ir), op.outputs(ir).types(ir));
    printer.text(" ");
    printer.region(op.before(ir), RegionStyle::WITHOUT_ENTRY_ARGS);
    printer.text(" do ");
    printer.region(op.after(ir), RegionStyle::SHORTEST);
    printer.attr_dict_with_keyword(*op, &[]);
}

fn verify(ir: &Ir, op: While) -> Result {
    let before = regions::verify_has_block(ir, *op, op.before(ir), "its first region")?;
    let after = regions::verify_has_block(ir, *op, op.after(ir), "its second region")?;
    let ends_with = |block: Block, kind| block.last(ir).is_some_and(|last| last.kind(ir) == kind);
    ensure!(
        ir,
        op,
        ends_with(before, Condition::KIND),
        "must end its first region with 'scf.condition'"
    );
    ensure!(ir, op, ends_with(after, Yield::KIND), "must end its second region with 'scf.yield'");
    same_types(
        ir,
        *op,
        ("its first region's arguments", before.arg_types(ir)),
        ("its initial values", op.operand_types(ir)),
    )?;
    same_types(
        ir,
        *op,
        ("its second region's arguments", after.arg_types(ir)),
        ("its results", op.outputs(ir).types(ir)),
    )
}

fn verify_terminators(ir: &Ir, op: While) -> Result {
    let (passed, yielded) =
        (op.condition_op(ir).operand_types(ir).skip(1), op.yield_op(ir).operand_types(ir));
    same_types(
        ir,
        *op,
        ("what its condition passes on", passed),
        ("its results", op.outputs(ir).types(ir)),
    )?;
    same_types(ir, *op, ("what it yields", yielded), ("its initial values", op.operand_types(ir)))
}
