//! The branch with many targets.

use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::Constraint;
use gyre_ir_core::types::{IntegerType, VectorType};
use gyre_ir_core::{Attr, Block, Builder, Context, Int, Ir, Result, Type, Value, ensure, ops};

const INTEGER: Constraint = Constraint::new("an integer of up to 64 bits", |cx, ty| {
    ty.get::<IntegerType>(cx).is_some_and(|integer| integer.width <= 64)
});

ops! {
    /// Continues at the block of the first case that equals `flag`, or else at the default.
    Switch = "cf.switch"(flag: INTEGER)
        attrs(case_values: Option<Attr>)
        successors(default, [cases])
        .pure().terminator().syntax(parse, print).verify(verify);
}

/// One case of a [`Switch`].
#[derive(Clone, Debug)]
pub struct Case {
    /// The value of the flag that selects it.
    pub value: Int,
    /// Where it continues.
    pub target: Block,
    /// The arguments for that block.
    pub args: Vec<Value>,
}

impl Switch {
    /// Creates a switch together with the values of its cases.
    pub fn with_cases(
        builder: &mut Builder,
        flag: Value,
        (default, default_args): (Block, &[Value]),
        cases: &[Case],
    ) -> Self {
        let edges = Vec::from_iter(cases.iter().map(|case| (case.target, &case.args[..])));
        let op = Self::create(builder, flag, default, default_args, &edges);
        let bits = Vec::from_iter(cases.iter().map(|case| case.value.unsigned()));
        let values = case_values(builder, flag.ty(builder), bits);
        op.set_case_values(builder, values);
        op
    }

    /// The value of each case.
    ///
    /// # Panics
    /// If the op is invalid.
    pub fn values(self, ir: &Ir) -> impl Iterator<Item = Int> {
        let width = self.flag(ir).ty(ir).bit_width(ir).expect("the flag is an integer");
        let all = self.case_values(ir).and_then(|all| all.get::<ElementsAttr>(ir));
        all.into_iter()
            .flat_map(move |all| (0..all.len()).map(move |at| Int::new(all.bits(at), width)))
    }

    /// Each case, with its value.
    pub fn each_case(self, ir: &Ir) -> impl Iterator<Item = Case> {
        let case =
            |(value, (target, args)): (_, (_, &[_]))| Case { value, target, args: args.into() };
        self.values(ir).zip(self.cases(ir)).map(case)
    }
}

fn case_values(cx: &Context, ty: Type, bits: Vec<u64>) -> Option<Attr> {
    let count = Some(bits.len() as u64).filter(|&count| count > 0)?;
    Attr::from_bits(cx, cx.ty(VectorType::flat(count, ty)), bits)
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (flag, ty) = (parser.operand()?, parser.colon_type()?);
    if !(INTEGER.accepts)(parser.context(), ty) {
        let message = format_args!("the flag must be {}", INTEGER.description);
        return Err(parser.error_at(flag.offset(), message));
    }
    state.operands.push(parser.resolve(flag, ty)?);
    parser.expect(",")?;
    parser.expect("[")?;
    if !parser.eat_keyword("default") {
        return Err(parser.error("the first case must be 'default'"));
    }
    parser.expect(":")?;
    parser.successor(state)?;
    let mut bits = Vec::new();
    while parser.eat(",") {
        if !parser.at_number() {
            return Err(parser.error("a case must be an integer"));
        }
        bits.push(parser.integer::<i128>()? as u64);
        parser.expect(":")?;
        parser.successor(state)?;
    }
    parser.expect("]")?;
    state.set(Switch::CASE_VALUES, case_values(parser.context(), ty, bits));
    parser.attr_dict(state)
}

fn print(printer: &mut OpPrinter, op: Switch) {
    let ir = printer.ir();
    printer.text(" ");
    printer.typed_values(&[op.flag(ir)]);
    printer.text(", [");
    printer.newline();
    printer.text("  default: ");
    printer.successor(*op, 0);
    for (edge, value) in (1..).zip(op.values(ir)) {
        printer.text(",");
        printer.newline();
        printer.display(format_args!("  {}: ", value.unsigned()));
        printer.successor(*op, edge);
    }
    if op.cases(ir).len() > 0 {
        printer.newline();
    }
    printer.text("]");
    printer.attr_dict(*op, &[Switch::CASE_VALUES]);
}

fn verify(ir: &Ir, op: Switch) -> Result {
    let (cases, flag) = (op.cases(ir).len() as u64, op.flag(ir).ty(ir));
    let fits = op.case_values(ir).map_or(cases == 0, |values| {
        let values = values.get::<ElementsAttr>(ir);
        values.is_some_and(|all| all.len() == cases && all.ty().scalar(ir) == flag)
    });
    ensure!(ir, op, fits, "needs a value of type {} for each case", flag.display(ir));
    Ok(())
}
