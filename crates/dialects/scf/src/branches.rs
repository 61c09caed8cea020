//! The ops that run at most one of their regions, once.

use gyre_ir_core::attrs::{AttrCodec, DenseArray, Flag};
use gyre_ir_core::interfaces::RegionBranch;
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::{OpPrinter, RegionStyle};
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::{Attr, Builder, InsertPoint, Ir, Op, Region, Result, Type, Value, ensure, ops};

use crate::regions::{self, Yield};

ops! {
    /// Runs one of two regions. Without results, the second may be empty.
    If = "scf.if"(condition = Type::I1) -> (outputs: [ANY])
        regions(then_region, else_region)
        .implements(&RegionBranch::ONE_OF)
        .pure().nested_effects().no_region_args().terminated_by(Yield::KIND)
        .syntax(parse_if, print_if).verify(verify_if).verify_regions(verify_yields);

    /// Runs the region of the case that equals the selector, or else the default region.
    IndexSwitch = "scf.index_switch"(selector = Type::INDEX) -> (outputs: [ANY])
        attrs(cases: DenseArray<i64>)
        regions(default_region, [case_regions])
        .implements(&RegionBranch::ONE_OF)
        .pure().nested_effects().no_region_args().terminated_by(Yield::KIND)
        .syntax(parse_switch, print_switch).verify(verify_switch).verify_regions(verify_yields);

    /// Runs its region, which may have several blocks and yield from any of them.
    ExecuteRegion = "scf.execute_region"() -> (outputs: [ANY])
        attrs(no_inline: Flag)
        regions(body)
        .implements(&RegionBranch::ONE_OF)
        .partial().nested_effects().no_region_args()
        .syntax(parse_execute, print_execute).verify(verify_execute).verify_regions(verify_yields);
}

impl If {
    /// Creates the op. Each closure builds a region and returns what it yields.
    pub fn with_bodies(
        builder: &mut Builder,
        condition: Value,
        result_types: &[Type],
        then_body: impl FnOnce(&mut Builder) -> Vec<Value>,
        else_body: impl FnOnce(&mut Builder) -> Vec<Value>,
    ) -> Self {
        let op = Self::create(builder, condition, result_types);
        fill(builder, op.then_region(builder), then_body);
        fill(builder, op.else_region(builder), else_body);
        op
    }
}

fn fill(builder: &mut Builder, region: Region, body: impl FnOnce(&mut Builder) -> Vec<Value>) {
    let block = builder.append_block(region, &[]);
    builder.with_point(InsertPoint::End(block), |builder| {
        let values = body(builder);
        Yield::create(builder, &values);
    });
}

fn verify_yields(ir: &Ir, op: Op) -> Result {
    op.regions(ir).iter().try_for_each(|&region| regions::verify_yields_results(ir, op, region))
}

fn parse_if(parser: &mut OpParser, state: &mut OpState) -> Result {
    let condition = parser.operand()?;
    state.operands.push(parser.resolve(condition, Type::I1)?);
    regions::parse_arrow_types(parser, state)?;
    parser.then_and_else(state)?;
    parser.attr_dict(state)
}

fn print_if(printer: &mut OpPrinter, op: If) {
    let ir = printer.ir();
    printer.text(" ");
    printer.value(op.condition(ir));
    regions::print_arrow_types(printer, *op);
    printer.text(" ");
    printer.region(op.then_region(ir), RegionStyle::SHORTEST);
    if !op.else_region(ir).is_empty(ir) {
        printer.text(" else ");
        printer.region(op.else_region(ir), RegionStyle::SHORTEST);
    }
    printer.attr_dict(*op, &[]);
}

fn verify_if(ir: &Ir, op: If) -> Result {
    regions::verify_has_block(ir, *op, op.then_region(ir), "its first region")?;
    let is_complete = op.outputs(ir).is_empty() || !op.else_region(ir).is_empty(ir);
    ensure!(ir, op, is_complete, "has results, so it needs an else region");
    Ok(())
}

fn parse_switch(parser: &mut OpParser, state: &mut OpState) -> Result {
    let selector = parser.operand()?;
    state.operands.push(parser.resolve(selector, Type::INDEX)?);
    parser.attr_dict(state)?;
    if parser.eat("->") {
        parser.types(&mut state.result_types)?;
    }
    let mut cases = Vec::new();
    while parser.eat_keyword("case") {
        cases.push(parser.integer()?);
        parser.completed_region(state, &[])?;
    }
    state.set(IndexSwitch::CASES, DenseArray::<i64>::encode(parser.context(), cases));
    parser.expect_keyword("default")?;
    parser.completed_region(state, &[])?;
    // The default region is written last, but is the op's first.
    state.regions.rotate_right(1);
    Ok(())
}

fn print_switch(printer: &mut OpPrinter, op: IndexSwitch) {
    let ir = printer.ir();
    printer.text(" ");
    printer.value(op.selector(ir));
    printer.attr_dict(*op, &[IndexSwitch::CASES]);
    if !op.outputs(ir).is_empty() {
        printer.text(" -> ");
        printer.types(op.outputs(ir).types(ir));
    }
    printer.text(" ");
    for (case, &region) in op.cases(ir).into_iter().zip(op.case_regions(ir)) {
        printer.newline();
        printer.display(format_args!("case {case} "));
        printer.region(region, RegionStyle { implicit_terminator: true, ..RegionStyle::SHORTEST });
    }
    printer.newline();
    printer.text("default ");
    printer.region(op.default_region(ir), RegionStyle::SHORTEST);
}

fn verify_switch(ir: &Ir, op: IndexSwitch) -> Result {
    let (mut cases, regions) = (op.cases(ir), op.case_regions(ir).len());
    ensure!(
        ir,
        op,
        cases.len() == regions,
        "has {} cases, but {regions} regions for them",
        cases.len()
    );
    cases.sort_unstable();
    if let Some([case, _]) = cases.array_windows().find(|[a, b]| a == b) {
        return Err(op.error(ir, format_args!("has the case {case} twice")));
    }
    op.regions(ir)
        .iter()
        .try_for_each(|&region| regions::verify_has_block(ir, *op, region, "each case").map(drop))
}

fn parse_execute(parser: &mut OpParser, state: &mut OpState) -> Result {
    regions::parse_arrow_types(parser, state)?;
    state.set(ExecuteRegion::NO_INLINE, parser.eat_keyword("no_inline").then_some(Attr::UNIT));
    parser.region(state, &[])?;
    parser.attr_dict(state)
}

fn print_execute(printer: &mut OpPrinter, op: ExecuteRegion) {
    let ir = printer.ir();
    if !op.outputs(ir).is_empty() {
        printer.text(" -> ");
        printer.result_types(op.outputs(ir).types(ir));
    }
    printer.text(if op.no_inline(ir) { " no_inline " } else { " " });
    printer.region(op.body(ir), RegionStyle::SHORTEST);
    printer.attr_dict(*op, &[ExecuteRegion::NO_INLINE]);
}

fn verify_execute(ir: &Ir, op: ExecuteRegion) -> Result {
    ensure!(ir, op, !op.body(ir).is_empty(ir), "needs a block in its region");
    Ok(())
}
