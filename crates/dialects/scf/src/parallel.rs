//! `scf.parallel` and its reductions.

use gyre_ir_core::interfaces::{Iterations, LoopLike, LoopRange};
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::{OpPrinter, RegionStyle};
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{Ir, OpView, Result, Type, ensure, ops};

use crate::regions;

ops! {
    /// A nest of loops whose iterations may run in any order, or at once.
    Parallel = "scf.parallel"(
        lower = [Type::INDEX], upper = [Type::INDEX], step = [Type::INDEX], inits: [ANY]
    ) -> (outputs: [ANY])
        regions(body)
        .implements(&NEST)
        .partial().nested_effects().terminated_by(Reduce::KIND)
        .syntax(parse, print).verify(verify).verify_regions(verify_reduced_types);

    /// Ends an iteration of a [`Parallel`], and combines each value into a result by its region.
    Reduce = "scf.reduce"(values: [ANY])
        regions([reductions])
        .pure().nested_effects().terminator().inside(&[Parallel::KIND])
        .format("(($values : type($values)))? $reductions attr-dict")
        // MLIR would take the attributes for a region.
        .generic_if(|ir, op| op.regions(ir).is_empty() && op.discardable(ir).is_some())
        .verify(verify_reduce);

    /// Ends a region of a [`Reduce`] with the combined value.
    ReduceReturn = "scf.reduce.return"(value: ANY)
        .pure().terminator().inside(&[Reduce::KIND])
        .format("$value attr-dict : type($value)")
        .verify(verify_return);
}

static NEST: LoopLike = LoopLike {
    iterations: Iterations::Parallel,
    induction_variables: |ir, op| regions::only_block(ir, Parallel::assume(op).body(ir)).args(ir),
    ranges: |b, op| {
        let op = Parallel::assume(op);
        Some(LoopRange::zip(op.lower(b), op.upper(b), op.step(b)))
    },
};

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let args = parser.delimited("(", ")", |parser| parser.argument_name(Type::INDEX))?;
    for before in ["=", "to", "step"] {
        parser.expect(before)?;
        let (start, operands) = (parser.offset(), parser.operands_in("(", ")")?);
        parser.resolve_all(
            start,
            &operands,
            &vec![Type::INDEX; args.len()],
            &mut state.operands,
        )?;
        state.end_group();
    }
    let inits =
        if parser.eat_keyword("init") { parser.operands_in("(", ")")? } else { Default::default() };
    regions::parse_arrow_types(parser, state)?;
    parser.resolve_all(state.offset(), &inits, &state.result_types, &mut state.operands)?;
    state.end_group();
    parser.completed_region(state, &args)?;
    parser.attr_dict(state)
}

fn print(printer: &mut OpPrinter, op: Parallel) {
    let ir = printer.ir();
    let counters = regions::only_block(ir, op.body(ir)).args(ir);
    let lists = [
        (" (", counters),
        (" = (", op.lower(ir)),
        (" to (", op.upper(ir)),
        (" step (", op.step(ir)),
        (" init (", op.inits(ir)),
    ];
    for (open, values) in lists.into_iter().filter(|list| !list.1.is_empty()) {
        printer.delimited(open, ")", [values], OpPrinter::values);
    }
    if !op.outputs(ir).is_empty() {
        printer.text(" -> ");
        printer.result_types(op.outputs(ir).types(ir));
    }
    printer.text(" ");
    printer.region(
        op.body(ir),
        RegionStyle { implicit_terminator: true, ..RegionStyle::WITHOUT_ENTRY_ARGS },
    );
    printer.attr_dict(*op, &[]);
}

fn verify(ir: &Ir, op: Parallel) -> Result {
    let (body, rank) =
        (regions::verify_has_block(ir, *op, op.body(ir), "its body")?, op.step(ir).len());
    ensure!(ir, op, rank > 0, "needs at least one dimension");
    ensure!(
        ir,
        op,
        op.lower(ir).len() == rank && op.upper(ir).len() == rank,
        "needs two bounds per step"
    );
    let mut steps = op.step(ir).iter().filter_map(|step| step.constant(ir)?.as_int(ir));
    ensure!(ir, op, steps.all(|step| step.signed() > 0), "needs positive steps");
    let counters = std::iter::repeat_n(Type::INDEX, rank);
    same_types(
        ir,
        *op,
        ("its body's arguments", body.arg_types(ir)),
        ("its dimensions", counters),
    )?;
    let reductions = regions::terminator(ir, op.body(ir)).regions(ir).len();
    ensure!(ir, op, reductions == op.outputs(ir).len(), "needs one reduction per result");
    let inits = op.inits(ir).iter().map(|init| init.ty(ir));
    same_types(ir, *op, ("its initial values", inits), ("its results", op.outputs(ir).types(ir)))
}

fn verify_reduced_types(ir: &Ir, op: Parallel) -> Result {
    let reduce = regions::terminator(ir, op.body(ir));
    same_types(
        ir,
        reduce,
        ("the reduced values", reduce.operand_types(ir)),
        ("the results", op.outputs(ir).types(ir)),
    )
}

fn verify_reduce(ir: &Ir, op: Reduce) -> Result {
    ensure!(ir, op, op.reductions(ir).len() == op.values(ir).len(), "needs one region per value");
    for (&region, ty) in op.reductions(ir).iter().zip(op.operand_types(ir)) {
        let block = regions::verify_has_block(ir, *op, region, "each reduction")?;
        same_types(
            ir,
            *op,
            ("a reduction's arguments", block.arg_types(ir)),
            ("its value", [ty, ty].into_iter()),
        )?;
        let returns = block.last(ir).is_some_and(|last| last.is::<ReduceReturn>(ir));
        ensure!(ir, op, returns, "must end each region with 'scf.reduce.return'");
    }
    Ok(())
}

fn verify_return(ir: &Ir, op: ReduceReturn) -> Result {
    let reduced = op.block(ir).into_iter().flat_map(|block| block.arg_types(ir).take(1));
    same_types(ir, *op, ("its value", op.operand_types(ir)), ("the reduction", reduced))
}
