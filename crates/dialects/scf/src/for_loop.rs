//! `scf.for`.

use gyre_ir_core::attrs::Flag;
use gyre_ir_core::interfaces::{Iterations, LoopLike, LoopRange, RegionBranch};
use gyre_ir_core::parse::{OpParser, OpState, Operands};
use gyre_ir_core::print::{OpPrinter, RegionStyle};
use gyre_ir_core::types::constraints::{ANY, SIGNLESS_OR_INDEX};
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{Attr, Block, Int, Ir, OpView, Result, Type, Value, ops};

use crate::regions::{self, Yield};

ops! {
    /// Runs its body for `lower`, `lower + step`, and so on, while that is below `upper`. The step
    /// must be positive. Values are carried from `inits` through each iteration to the results.
    For = "scf.for"(lower: SIGNLESS_OR_INDEX, upper = lower, step = lower, inits: [ANY])
        -> (outputs: [ANY])
        attrs(unsigned as "unsignedCmp": Flag)
        regions(body)
        .implements(&COUNTED).implements(&RegionBranch::REPEAT).forwards("inits")
        .partial().nested_effects().terminated_by(Yield::KIND)
        .syntax(parse, print).verify(verify).verify_regions(verify_body);
}

static COUNTED: LoopLike = LoopLike {
    iterations: Iterations::Sequential,
    induction_variables: |ir, op| &For::assume(op).body_block(ir).args(ir)[..1],
    ranges: |b, op| {
        let op = For::assume(op);
        let range = LoopRange { lower: op.lower(b), upper: op.upper(b), step: op.step(b) };
        (!op.unsigned(b)).then(|| vec![range])
    },
};

impl For {
    /// The block of the body.
    ///
    /// # Panics
    /// If the op has no block yet.
    pub fn body_block(self, ir: &Ir) -> Block {
        regions::only_block(ir, self.body(ir))
    }

    /// The value that counts.
    pub fn induction_variable(self, ir: &Ir) -> Value {
        self.body_block(ir).args(ir)[0]
    }

    /// The carried values, as an iteration gets them.
    pub fn carried(self, ir: &Ir) -> &[Value] {
        &self.body_block(ir).args(ir)[1..]
    }

    /// The carried values, as an iteration passes them on.
    pub fn yielded(self, ir: &Ir) -> &[Value] {
        regions::terminator(ir, self.body(ir)).operands(ir)
    }

    /// The number that a constant bound or step stands for in this loop. An `index` has one only if
    /// that is the same whether `index` has 32 bits or 64.
    fn number(self, ir: &Ir, value: Value) -> Option<i128> {
        let read = |int: Int| {
            if self.unsigned(ir) { i128::from(int.unsigned()) } else { int.signed().into() }
        };
        let int = value.constant(ir)?.as_int(ir)?;
        (value.ty(ir) != Type::INDEX || read(int.zext(32)) == read(int)).then(|| read(int))
    }

    /// How many iterations the loop has, if its operands show that.
    pub fn trip_count(self, ir: &Ir) -> Option<u64> {
        if self.lower(ir) == self.upper(ir) {
            return Some(0);
        }
        let distance = self.number(ir, self.upper(ir))? - self.number(ir, self.lower(ir))?;
        if distance <= 0 {
            return Some(0);
        }
        let step = self.number(ir, self.step(ir)).filter(|&step| step > 0)?;
        u64::try_from((distance + step - 1) / step).ok()
    }
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    state.set(For::UNSIGNED, parser.eat_keyword("unsigned").then_some(Attr::UNIT));
    let mut args = vec![parser.argument_name(Type::INDEX)?];
    parser.expect("=")?;
    let lower = parser.operand()?;
    parser.expect_keyword("to")?;
    let upper = parser.operand()?;
    parser.expect_keyword("step")?;
    let step = parser.operand()?;

    let mut inits = Operands::new();
    if parser.eat_keyword("iter_args") {
        inits = regions::parse_carried(parser, &mut args)?;
        parser.expect("->")?;
        parser.result_types(&mut state.result_types)?;
    }
    if parser.at(":") {
        args[0].ty = parser.colon_type()?;
    }
    parser.resolve_each(&[lower, upper, step], args[0].ty, &mut state.operands)?;
    parser.resolve_all(state.offset(), &inits, &state.result_types, &mut state.operands)?;
    args[1..].iter_mut().zip(&state.result_types).for_each(|(arg, &ty)| arg.ty = ty);
    parser.completed_region(state, &args)?;
    parser.attr_dict(state)
}

fn print(printer: &mut OpPrinter, op: For) {
    let ir = printer.ir();
    let (counter, start) =
        (op.induction_variable(ir), if op.unsigned(ir) { " unsigned " } else { " " });
    for (before, value) in
        [(start, counter), (" = ", op.lower(ir)), (" to ", op.upper(ir)), (" step ", op.step(ir))]
    {
        printer.text(before);
        printer.value(value);
    }
    regions::print_carried(printer, " iter_args(", op.carried(ir), op.inits(ir));
    regions::print_arrow_types(printer, *op);
    if counter.ty(ir) != Type::INDEX {
        printer.text("  : ");
        printer.ty(counter.ty(ir));
    }
    printer.text(" ");
    printer.region(op.body(ir), RegionStyle::WITHOUT_ENTRY_ARGS);
    printer.attr_dict(*op, &[For::UNSIGNED]);
}

fn verify(ir: &Ir, op: For) -> Result {
    let body = regions::verify_has_block(ir, *op, op.body(ir), "its body")?;
    let (inits, results) = (op.operand_types(ir).skip(3), op.outputs(ir).types(ir));
    same_types(ir, *op, ("its initial values", inits), ("its results", results.clone()))?;
    let wanted = [op.lower(ir).ty(ir)].into_iter().chain(results);
    same_types(
        ir,
        *op,
        ("its body's arguments", body.arg_types(ir)),
        ("its bounds and results", wanted),
    )
}

fn verify_body(ir: &Ir, op: For) -> Result {
    regions::verify_yields_results(ir, *op, op.body(ir))
}
