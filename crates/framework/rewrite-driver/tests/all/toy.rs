//! A small dialect, and ways to run the drivers on it.

use gyre_ir_core::attrs::Typed;
use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::{Attr, Context, Dialect, Int, Ir, Program, Registry, Source, Unit, Value, ops};
use gyre_rewrite_driver::*;

ops! {
    /// Holds blocks that see no value from outside.
    Func = "toy.func"() regions(body) .isolated().default_dialect("toy").format("$body attr-dict");
    /// Runs its region.
    Scope = "toy.scope"() regions(body)
        .pure().nested_effects().default_dialect("toy").format("$body attr-dict");
    /// Runs its region, whose blocks stay.
    Fixed = "toy.fixed"() regions(body)
        .fixed_blocks().default_dialect("toy").format("$body attr-dict");
    /// Ends a region.
    End = "toy.end"() .pure().terminator().format("attr-dict");
    /// Goes to any of its successors.
    Jump = "toy.jump"() successors([targets]) .pure().terminator().format("$targets attr-dict");
    /// Reads a value.
    Read = "toy.read"() -> (result: ANY) .format("attr-dict : type($result)");
    /// Shows values.
    Show = "toy.show"(inputs: [ANY]) .format("$inputs attr-dict : type($inputs)");
    /// A constant.
    Number = "toy.number"() -> (result = value) attrs(value: Typed)
        .pure().constant().format("attr-dict $value");
    /// A constant that is never stored, since it is the default.
    Nothing = "toy.nothing"() -> (result: ANY) attrs(value: i64 = 0)
        .pure().constant().format("attr-dict : type($result)");
    /// `-x`.
    Neg = "toy.neg"(input: ANY) -> (result = input)
        .pure().format("$input attr-dict : type($input)");
    /// Arithmetic.
    family Binary(lhs: ANY, rhs = lhs) -> (result = lhs)
        .pure().format("$lhs, $rhs attr-dict : type($lhs)")
    {
        /// `x + y`.
        Add = "toy.add".commutative();
        /// `x - y`.
        Sub = "toy.sub";
    }
    /// `x` and `0`.
    Pair = "toy.pair"(input: ANY) -> (same = input, zero = input)
        .pure().format("$input attr-dict : type($input)");
}

static TOY: Dialect = Dialect {
    interfaces: &[&MaterializeConstant(|builder, value, _| Some(Number::build(builder, value)))],
    ..Dialect::new("toy", &[OPS])
};

fn sum_of_constants(ir: &Ir, op: Add) -> Option<Attr> {
    let operands = [op.lhs(ir), op.rhs(ir)];
    lanes::evaluate(ir, operands, op.lhs(ir).ty(ir), |[a, b]: [Int; 2]| a.checked_sadd(b))
}

fn plus_zero(ir: &Ir, op: Add) -> Option<Value> {
    lanes::all(ir, op.rhs(ir), Int::is_zero).then(|| op.lhs(ir))
}

fn pair(ir: &Ir, op: Pair) -> Option<[Folded; 2]> {
    Some([op.input(ir).into(), lanes::splat(ir, op.input(ir).ty(ir), 0u64)?.into()])
}

/// Reads the top-level ops of a module.
pub fn read(text: &str) -> Unit {
    let mut registry = Registry::new();
    registry.add(&TOY).fold(sum_of_constants).fold(plus_zero).fold(pair);
    registry.fold(|ir: &Ir, op: Number| Some(op.value(ir)));
    let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
    let source = Source::new("test.mlir", text);
    let program = Program::read(&Context::new(registry), &source, options);
    program.unwrap_or_else(|errors| panic!("{}", errors.render(&source))).into_unit()
}

/// Reads the body of a function.
pub fn function(body: &str) -> Unit {
    read(&format!("toy.func {{ {body} }}"))
}

/// What is inside the one op of a module, once it is verified.
pub fn show(Unit { ir, root }: &Unit) -> String {
    root.verify(ir).unwrap();
    let text = root.print(ir, PrintOptions::default());
    let lines = Vec::from_iter(text.lines().map(|line| line.split("  //").next().unwrap()));
    let inner = lines[2..lines.len() - 2]
        .iter()
        .map(|line| line.strip_prefix("    ").unwrap_or(&line[2..]));
    Vec::from_iter(inner).join("\n")
}

/// Runs the greedy driver with the dialect's folds.
pub fn drive(
    unit: &mut Unit,
    patterns: &PatternSet,
    config: GreedyConfig,
) -> Result<Statistics, NotConverged> {
    let folder = Folder::new(unit.ir.registry());
    GreedyDriver { patterns, folder: Some(&folder), config }.run(&mut unit.ir, unit.root)
}

/// The body of a function after the greedy driver has converged.
pub fn rewritten(body: &str, patterns: &PatternSet, config: GreedyConfig) -> String {
    let mut unit = function(body);
    drive(&mut unit, patterns, config).unwrap();
    show(&unit)
}

/// The same without patterns.
pub fn folded(body: &str) -> String {
    rewritten(body, &PatternSet::new(), GreedyConfig::default())
}

pub fn set(patterns: impl IntoIterator<Item = Pattern>) -> PatternSet {
    let mut set = PatternSet::new();
    patterns.into_iter().for_each(|pattern| _ = set.insert(pattern));
    set
}
