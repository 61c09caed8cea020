//! `scf.forall` and its terminator.

use gyre_ir_core::attrs::{ArrayOf, AttrCodec, DenseArray};
use gyre_ir_core::interfaces::{Iterations, LoopLike, LoopRange};
use gyre_ir_core::parse::{OpParser, OpState, Operands};
use gyre_ir_core::print::{OpPrinter, RegionStyle};
use gyre_ir_core::types::constraints::{ANY, TENSOR};
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{
    Attr, Builder, InsertPoint, Interface, Ir, Op, OpView, Result, Slot, Type, Value, ensure, ops,
};

use crate::regions;

ops! {
    /// Runs its body once for each point of a grid, in any order or at once. Each run may write
    /// its own part of the shared tensors, which start as `inits` and end as the results.
    ///
    /// A static bound or step of `i64::MIN` stands for the next of the dynamic ones.
    Forall = "scf.forall"(
        dynamic_lower = [Type::INDEX], dynamic_upper = [Type::INDEX], dynamic_step = [Type::INDEX],
        inits: [TENSOR]
    ) -> (outputs: [ANY])
        attrs(
            static_lower as "staticLowerBound": DenseArray<i64>,
            static_upper as "staticUpperBound": DenseArray<i64>,
            static_step as "staticStep": DenseArray<i64>,
            mapping: Option<ArrayOf<Attr>>
        )
        regions(body)
        .implements(&GRID).destination("inits")
        .partial().nested_effects().single_block()
        .syntax(parse, print).verify(verify).verify_regions(verify_terminator);

    /// Ends a run of a [`Forall`], with the ops that [update](UpdatesShared) its shared tensors.
    InParallel = "scf.forall.in_parallel"()
        regions(body)
        .pure().terminator().inside(&[Forall::KIND])
        .graph_regions().no_terminator().no_region_args().single_block()
        .syntax(parse_in_parallel, print_in_parallel).verify_regions(verify_in_parallel);
}

/// Allows an op in an [`InParallel`], and gives the tensor that it writes to.
#[derive(Clone, Copy, Debug)]
pub struct UpdatesShared(pub fn(&Ir, Op) -> Value);

impl Interface for UpdatesShared {}

impl Forall {
    /// The result that ends as an argument of the body, if that is one of the shared tensors.
    pub fn result_for(self, ir: &Ir, shared: Value) -> Option<Value> {
        let args = &regions::only_block(ir, self.body(ir)).args(ir)[self.static_lower(ir).len()..];
        self.outputs(ir).get(args.iter().position(|&arg| arg == shared)?)
    }
}

pub(crate) const DYNAMIC: i64 = i64::MIN;

static GRID: LoopLike = LoopLike {
    iterations: Iterations::Parallel,
    induction_variables: |ir, op| {
        let op = Forall::assume(op);
        &regions::only_block(ir, op.body(ir)).args(ir)[..op.static_lower(ir).len()]
    },
    ranges: |b, op| {
        let op = Forall::assume(op);
        let lower = bound_values(b, op.static_lower(b), op.dynamic_lower(b).to_vec());
        let upper = bound_values(b, op.static_upper(b), op.dynamic_upper(b).to_vec());
        let step = bound_values(b, op.static_step(b), op.dynamic_step(b).to_vec());
        Some(LoopRange::zip(&lower, &upper, &step))
    },
};

/// A value for each bound: the next of the dynamic ones, or a new constant.
fn bound_values(b: &mut Builder, bounds: Vec<i64>, dynamic: Vec<Value>) -> Vec<Value> {
    let mut dynamic = dynamic.into_iter();
    let value = |bound| match bound {
        DYNAMIC => dynamic.next().expect("an operand per dynamic bound"),
        _ => gyre_arith::Constant::index(b, bound),
    };
    bounds.into_iter().map(value).collect()
}

/// Takes `(4, %n)` with one item per dimension.
fn parse_bounds(parser: &mut OpParser, state: &mut OpState, slot: Slot, rank: usize) -> Result {
    let bounds = parser.delimited("(", ")", |parser| {
        if !parser.at("%") {
            return parser.integer();
        }
        let operand = parser.operand()?;
        state.operands.push(parser.resolve(operand, Type::INDEX)?);
        Ok(DYNAMIC)
    })?;
    if bounds.len() != rank {
        return Err(parser.error_at(state.offset(), "each counter needs its bounds and its step"));
    }
    set_bounds(parser, state, slot, bounds);
    Ok(())
}

fn set_bounds(parser: &OpParser, state: &mut OpState, slot: Slot, bounds: Vec<i64>) {
    state.set(slot, DenseArray::<i64>::encode(parser.context(), bounds));
    state.end_group();
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let mut args = parser.delimited("(", ")", |parser| parser.argument_name(Type::INDEX))?;
    let rank = args.len();
    if parser.eat_keyword("in") {
        set_bounds(parser, state, Forall::STATIC_LOWER, vec![0; rank]);
        parse_bounds(parser, state, Forall::STATIC_UPPER, rank)?;
        set_bounds(parser, state, Forall::STATIC_STEP, vec![1; rank]);
    } else {
        parser.expect("=")?;
        parse_bounds(parser, state, Forall::STATIC_LOWER, rank)?;
        parser.expect_keyword("to")?;
        parse_bounds(parser, state, Forall::STATIC_UPPER, rank)?;
        parser.expect_keyword("step")?;
        parse_bounds(parser, state, Forall::STATIC_STEP, rank)?;
    }

    let (start, mut inits) = (parser.offset(), Operands::new());
    if parser.eat_keyword("shared_outs") {
        inits = regions::parse_carried(parser, &mut args)?;
        regions::parse_arrow_types(parser, state)?;
    }
    parser.resolve_all(start, &inits, &state.result_types, &mut state.operands)?;
    state.end_group();
    args[rank..].iter_mut().zip(&state.result_types).for_each(|(arg, &ty)| arg.ty = ty);

    let loc = parser.loc_at(state.offset());
    let (body, ir) = (parser.completed_region(state, &args)?, parser.ir());
    if let Some(block) = body.last(ir).filter(|block| block.terminator(ir).is_none()) {
        let end = InParallel::create(&mut ir.builder(InsertPoint::End(block), loc));
        ir.append_block(end.body(ir), &[]);
    }
    parser.attr_dict(state)
}

fn print_bounds(printer: &mut OpPrinter, open: &str, bounds: Vec<i64>, dynamic: &[Value]) {
    let mut dynamic = dynamic.iter();
    printer.delimited(open, ")", bounds, |printer, bound| match bound {
        DYNAMIC => printer.value(*dynamic.next().expect("an operand per dynamic bound")),
        _ => printer.integer(bound),
    });
}

fn print(printer: &mut OpPrinter, op: Forall) {
    let ir = printer.ir();
    let (lower, upper, step) = (op.static_lower(ir), op.static_upper(ir), op.static_step(ir));
    let (counters, shared) = regions::only_block(ir, op.body(ir)).args(ir).split_at(lower.len());
    printer.delimited(" (", ")", [counters], OpPrinter::values);
    if lower.iter().all(|&lower| lower == 0) && step.iter().all(|&step| step == 1) {
        print_bounds(printer, " in (", upper, op.dynamic_upper(ir));
    } else {
        print_bounds(printer, " = (", lower, op.dynamic_lower(ir));
        print_bounds(printer, " to (", upper, op.dynamic_upper(ir));
        print_bounds(printer, " step (", step, op.dynamic_step(ir));
    }
    regions::print_carried(printer, " shared_outs(", shared, op.inits(ir));
    regions::print_arrow_types(printer, *op);
    printer.text(" ");

    let end = regions::terminator(ir, op.body(ir));
    if shared.is_empty() && end.discardable(ir).is_none() {
        printer.region_without(op.body(ir), RegionStyle::WITHOUT_ENTRY_ARGS, |op| op == end);
    } else {
        printer.region(op.body(ir), RegionStyle::WITHOUT_ENTRY_ARGS);
    }
    printer.attr_dict(*op, &[Forall::STATIC_LOWER, Forall::STATIC_UPPER, Forall::STATIC_STEP]);
}

fn verify(ir: &Ir, op: Forall) -> Result {
    let body = regions::verify_has_block(ir, *op, op.body(ir), "its body")?;
    let rank = op.static_lower(ir).len();
    for (bounds, dynamic) in [
        (op.static_lower(ir), op.dynamic_lower(ir)),
        (op.static_upper(ir), op.dynamic_upper(ir)),
        (op.static_step(ir), op.dynamic_step(ir)),
    ] {
        ensure!(ir, op, bounds.len() == rank, "needs two bounds and a step per dimension");
        let open = bounds.into_iter().filter(|&bound| bound == DYNAMIC).count();
        ensure!(ir, op, open == dynamic.len(), "needs an operand per dynamic bound or step");
    }
    let is_mapped = op.mapping(ir).is_none_or(|ids| ids.is_empty() || ids.len() == rank);
    ensure!(ir, op, is_mapped, "needs one item per dimension in its mapping");

    let (inits, results) = (op.inits(ir).iter().map(|init| init.ty(ir)), op.outputs(ir).types(ir));
    same_types(ir, *op, ("its shared tensors", inits), ("its results", results.clone()))?;
    let wanted =
        ("its dimensions and results", std::iter::repeat_n(Type::INDEX, rank).chain(results));
    same_types(ir, *op, ("its body's arguments", body.arg_types(ir)), wanted)
}

fn verify_terminator(ir: &Ir, op: Forall) -> Result {
    let ends_well = regions::terminator(ir, op.body(ir)).is::<InParallel>(ir);
    ensure!(ir, op, ends_well, "must end its body with 'scf.forall.in_parallel'");
    Ok(())
}

fn parse_in_parallel(parser: &mut OpParser, state: &mut OpState) -> Result {
    parser.completed_region(state, &[])?;
    parser.attr_dict(state)
}

fn print_in_parallel(printer: &mut OpPrinter, op: InParallel) {
    printer.text(" ");
    printer.region(op.body(printer.ir()), RegionStyle::SHORTEST);
    printer.attr_dict(*op, &[]);
}

fn verify_in_parallel(ir: &Ir, op: InParallel) -> Result {
    let is_shared = |value: Value| {
        let is_arg = value.defining_op(ir).is_none() && value.block(ir) == op.block(ir);
        is_arg && value.ty(ir) != Type::INDEX
    };
    for update in regions::verify_has_block(ir, *op, op.body(ir), "its body")?.ops(ir) {
        let Some(UpdatesShared(target)) = update.interface(ir) else {
            return Err(op.error(ir, format_args!("can't hold '{}'", update.name(ir))));
        };
        ensure!(ir, update, is_shared(target(ir, update)), "may write only to a shared tensor");
    }
    Ok(())
}
