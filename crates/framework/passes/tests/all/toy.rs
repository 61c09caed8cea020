//! A small dialect, and a way to run pipelines on it.

use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::{Context, Dialect, Program, Registry, Source, ops};
use gyre_passes::{Catalog, PASSES};

ops! {
    /// Holds blocks that see no value from outside.
    Func = "toy.func"() regions(body) .isolated().default_dialect("toy").format("$body attr-dict");
    /// Runs its region any number of times.
    Repeat = "toy.repeat"() regions(body)
        .pure().nested_effects().no_terminator().default_dialect("toy").format("$body attr-dict");
    /// Ends a region.
    End = "toy.end"() .pure().terminator().format("attr-dict");
    /// Goes to any of its successors.
    Jump = "toy.jump"() successors([targets]) .pure().terminator().format("$targets attr-dict");
    /// Writes values to memory.
    Store = "toy.store"(inputs: [ANY]) .format("$inputs attr-dict : type($inputs)");
    /// Ops that give a value.
    family Nullary() -> (result: ANY) .format("attr-dict : type($result)") {
        /// Always the same.
        Make = "toy.make".pure();
        /// What is in memory.
        Load = "toy.load".reads();
        /// Fresh memory.
        Alloc = "toy.alloc".allocates();
    }
    /// Arithmetic.
    family Binary(lhs: ANY, rhs = lhs) -> (result = lhs)
        .format("$lhs, $rhs attr-dict : type($lhs)")
    {
        /// `x + y`.
        Add = "toy.add".pure().commutative();
        /// `x / y`.
        Div = "toy.div".partial();
    }
}
static TOY: Dialect = Dialect::new("toy", &[OPS]);

pub fn read(text: &str) -> Program {
    let cx = Context::new(Registry::new().with(|registry| _ = registry.add(&TOY)));
    let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
    let source = Source::new("test.mlir", text);
    Program::read(&cx, &source, options)
        .unwrap_or_else(|errors| panic!("{}", errors.render(&source)))
}

/// The text of a program after a pipeline, or what is wrong with either.
pub fn run(pipeline: &str, text: &str) -> Result<String, String> {
    let mut program = read(text);
    let catalog = Catalog { passes: PASSES, registry: program.units()[0].ir.registry() };
    let pipeline = catalog.parse(pipeline).map_err(|error| error.to_string())?;
    pipeline.run(&mut program, &()).map_err(|error| error.to_string())?;
    Ok(program.to_string())
}
