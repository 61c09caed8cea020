//! Loops and branches.

use gyre_ir_core::affine::{AffineExpr, AffineMap, IntegerSet};
use gyre_ir_core::attrs::IndexAttr;
use gyre_ir_core::interfaces::{Iterations, LoopLike, LoopRange, RegionBranch};
use gyre_ir_core::parse::{OpParser, OpState, Operands};
use gyre_ir_core::print::{OpPrinter, RegionStyle};
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{Attr, Block, Ir, Op, OpView, Result, Slot, Type, Value, ensure, ops};

use crate::apply::{Max, Min};
use crate::inputs;

ops! {
    /// Runs its body from the greatest result of `lower`, in steps, while below the least result of
    /// `upper`. Values are carried from `inits` through each iteration to the results.
    For = "affine.for"(lower_inputs = [Type::INDEX], upper_inputs = [Type::INDEX], inits: [ANY])
        -> (outputs: [ANY])
        attrs(
            lower as "lowerBoundMap": AffineMap,
            upper as "upperBoundMap": AffineMap,
            step: IndexAttr,
        )
        regions(body)
        .implements(&COUNTED).implements(&RegionBranch::REPEAT).forwards("inits")
        .partial().nested_effects().terminated_by(Yield::KIND)
        .implements(&inputs::STAYS_AT_TOP_LEVEL)
        .syntax(parse_for, print_for).verify(verify_for);

    /// Runs one region if its inputs are in a set, and the other if not. That one may be empty.
    If = "affine.if"(inputs = [Type::INDEX]) -> (outputs: [ANY])
        attrs(condition: IntegerSet)
        regions(then_region, else_region)
        .implements(&RegionBranch::ONE_OF)
        .partial().nested_effects().terminated_by(Yield::KIND).no_region_args()
        .implements(&inputs::STAYS_AT_TOP_LEVEL)
        .syntax(parse_if, print_if).verify(verify_if);

    /// Ends a region, and passes values to its op's results or to the loop's next iteration.
    Yield = "affine.yield"(values: [ANY])
        .forwards("values")
        .pure().terminator().inside(&[For::KIND, If::KIND, crate::Parallel::KIND])
        .format("attr-dict ($values : type($values))?").verify(verify_yield);
}

static COUNTED: LoopLike = LoopLike {
    iterations: Iterations::Sequential,
    induction_variables: |ir, op| &For::assume(op).body_block(ir).args(ir)[..1],
    ranges: |b, op| {
        let op = For::assume(op);
        let (inputs, map) = (op.lower_inputs(b).to_vec(), op.lower(b).clone());
        let lower = Max::build(b, &inputs, map);
        let (inputs, map) = (op.upper_inputs(b).to_vec(), op.upper(b).clone());
        let upper = Min::build(b, &inputs, map);
        let step = op.step(b);
        Some(vec![LoopRange { lower, upper, step: gyre_arith::Constant::index(b, step) }])
    },
};

impl For {
    /// The block of the body.
    ///
    /// # Panics
    /// If the op has no block yet.
    pub fn body_block(self, ir: &Ir) -> Block {
        self.body(ir).entry(ir).expect("a loop has a block")
    }

    /// The value that counts.
    pub fn induction_variable(self, ir: &Ir) -> Value {
        self.body_block(ir).args(ir)[0]
    }

    /// The carried values, as an iteration gets them.
    pub fn carried(self, ir: &Ir) -> &[Value] {
        &self.body_block(ir).args(ir)[1..]
    }
}

/// The map of a bound that is one value.
fn only_symbol() -> AffineMap {
    AffineMap { dims: 0, symbols: 1, results: vec![AffineExpr::Symbol(0)] }
}

/// Takes a number, a value, or a map with its inputs. Several results need `keyword` first.
fn parse_bound(parser: &mut OpParser, state: &mut OpState, slot: Slot, keyword: &str) -> Result {
    let (cx, has_keyword, start) = (parser.context(), parser.eat_keyword(keyword), parser.offset());
    let map = if parser.at("%") {
        let operand = parser.operand()?;
        state.operands.push(parser.resolve(operand, Type::INDEX)?);
        cx.attr(only_symbol())
    } else if parser.at_number() {
        cx.attr(AffineMap::constant(parser.integer()?))
    } else {
        inputs::parse(parser, &mut state.operands)?
    };
    if !has_keyword && map.get::<AffineMap>(cx).is_some_and(|map| map.results.len() > 1) {
        return Err(parser.error_at(start, format_args!("several bounds need '{keyword}' first")));
    }
    state.set(slot, map);
    state.end_group();
    Ok(())
}

fn print_bound(printer: &mut OpPrinter, attr: Option<Attr>, values: &[Value], keyword: &str) {
    let map: &AffineMap = attr.and_then(|map| map.get(printer.ir())).expect("a bound is a map");
    match map.as_constant() {
        Some(number) if values.is_empty() => printer.integer(number),
        _ if *map == only_symbol() => printer.values(values),
        _ => {
            printer.text(if map.results.len() > 1 { keyword } else { "" });
            inputs::print(printer, attr, values);
        }
    }
}

fn parse_for(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (mut args, mut inits) = (vec![parser.argument_name(Type::INDEX)?], Operands::new());
    parser.expect("=")?;
    parse_bound(parser, state, For::LOWER, "max")?;
    parser.expect_keyword("to")?;
    parse_bound(parser, state, For::UPPER, "min")?;
    let step = if parser.eat_keyword("step") { parser.integer()? } else { 1 };
    state.set(For::STEP, Attr::integer(parser.context(), Type::INDEX, step));
    if parser.eat_keyword("iter_args") {
        parser.delimited("(", ")", |parser| {
            args.push(parser.argument_name(Type::NONE)?);
            parser.expect("=")?;
            parser.operand().map(|init| inits.push(init))
        })?;
        parser.expect("->")?;
        parser.result_types(&mut state.result_types)?;
    }
    parser.resolve_all(state.offset(), &inits, &state.result_types, &mut state.operands)?;
    state.end_group();
    args[1..].iter_mut().zip(&state.result_types).for_each(|(arg, &ty)| arg.ty = ty);
    parser.completed_region(state, &args)?;
    parser.attr_dict(state)
}

fn print_for(printer: &mut OpPrinter, op: For) {
    let ir = printer.ir();
    printer.delimited(" ", " = ", [op.induction_variable(ir)], |printer, counter| {
        printer.value(counter);
        printer.argument_location(counter.loc(ir));
    });
    print_bound(printer, op.attr(ir, For::LOWER), op.lower_inputs(ir), "max ");
    printer.text(" to ");
    print_bound(printer, op.attr(ir, For::UPPER), op.upper_inputs(ir), "min ");
    if op.step(ir) != 1 {
        printer.display(format_args!(" step {}", op.step(ir)));
    }
    if !op.inits(ir).is_empty() {
        let carried = op.carried(ir).iter().zip(op.inits(ir));
        printer.delimited(" iter_args(", ")", carried, |printer, (&arg, &init)| {
            printer.value(arg);
            printer.text(" = ");
            printer.value(init);
        });
        printer.delimited(" -> (", ")", op.outputs(ir).types(ir), |printer, ty| printer.ty(ty));
    }
    printer.text(" ");
    printer.region(op.body(ir), RegionStyle::WITHOUT_ENTRY_ARGS);
    printer.attr_dict(*op, &[For::LOWER, For::UPPER, For::STEP]);
}

fn verify_for(ir: &Ir, op: For) -> Result {
    ensure!(ir, op, op.step(ir) > 0, "needs a positive step");
    let has_bounds = !op.lower(ir).results.is_empty() && !op.upper(ir).results.is_empty();
    ensure!(ir, op, has_bounds, "needs a result in the map of each bound");
    inputs::verify(ir, *op, op.attr(ir, For::LOWER), op.lower_inputs(ir))?;
    inputs::verify(ir, *op, op.attr(ir, For::UPPER), op.upper_inputs(ir))?;

    ensure!(ir, op, !op.body(ir).is_empty(ir), "needs a body");
    let inits = op.inits(ir).iter().map(|init| init.ty(ir));
    let (args, results) = (op.body_block(ir).arg_types(ir), op.outputs(ir).types(ir));
    same_types(ir, *op, ("its initial values", inits), ("its results", results.clone()))?;
    let wanted = [Type::INDEX].into_iter().chain(results);
    same_types(ir, *op, ("its body's arguments", args), ("its counter and results", wanted))
}

fn parse_if(parser: &mut OpParser, state: &mut OpState) -> Result {
    let condition = inputs::parse(parser, &mut state.operands)?;
    state.set(If::CONDITION, condition);
    if parser.eat("->") {
        parser.result_types(&mut state.result_types)?;
    }
    parser.then_and_else(state)?;
    parser.attr_dict(state)
}

fn print_if(printer: &mut OpPrinter, op: If) {
    let ir = printer.ir();
    printer.text(" ");
    inputs::print(printer, op.attr(ir, If::CONDITION), op.inputs(ir));
    if !op.outputs(ir).is_empty() {
        printer.text(" -> ");
        printer.result_types(op.outputs(ir).types(ir));
    }
    for (before, region) in [(" ", op.then_region(ir)), (" else ", op.else_region(ir))] {
        if !region.is_empty(ir) {
            printer.text(before);
            printer.region(region, RegionStyle::SHORTEST);
        }
    }
    printer.attr_dict(*op, &[If::CONDITION]);
}

fn verify_if(ir: &Ir, op: If) -> Result {
    ensure!(ir, op, !op.then_region(ir).is_empty(ir), "needs a block in its first region");
    let is_defined = op.outputs(ir).is_empty() || !op.else_region(ir).is_empty(ir);
    ensure!(ir, op, is_defined, "has results, so it needs an 'else'");
    inputs::verify(ir, *op, op.attr(ir, If::CONDITION), op.inputs(ir))
}

fn verify_yield(ir: &Ir, op: Op) -> Result {
    let results = op.parent(ir).expect("it is inside its op").results(ir).types(ir);
    same_types(ir, op, ("its operands", op.operand_types(ir)), ("the results around it", results))
}
