//! A small dialect, and ways to read it.

use std::sync::Arc;

use gyre_ir_core::analysis::Symbols;
use gyre_ir_core::attrs::{ArrayOf, DictionaryAttr, FlatSymbolRef, SymbolName, Typed};
use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::types::constraints::{ANY, SIGNLESS};
use gyre_ir_core::{Attr, Context, Dialect, Function, Name, Program, Registry, Source};
use gyre_ir_core::{Type, ensure, ops};

ops! {
    /// A function.
    Func = "toy.func"()
        attrs(
            sym_name: SymbolName,
            function_type: FunctionType,
            arg_attrs: Option<ArrayOf<DictionaryAttr>>,
            res_attrs: Option<ArrayOf<DictionaryAttr>>,
            sym_visibility: Option<Name>,
        )
        regions(body)
        .function().default_dialect("toy").syntax(Function::parse, Function::print);
    /// Ends a function.
    Return = "toy.return"(values: [ANY])
        .terminator().verify(Function::verify_return)
        .format("attr-dict ($values : type($values))?");
    /// Calls a function.
    Call = "toy.call"() attrs(callee: FlatSymbolRef)
        .format("$callee attr-dict")
        .verify_symbols(|ir, op: Call, symbols: &Symbols| {
            ensure!(ir, op, symbols.lookup(*op, op.callee(ir)).is_some(), "has no callee");
            Ok(())
        });
    /// A constant.
    Constant = "toy.constant"() -> (result = value) attrs(value: Typed)
        .pure().constant().format("attr-dict $value");
    /// A sum.
    Add = "toy.add"(lhs: SIGNLESS, rhs = lhs) -> (result = lhs)
        .pure().format("$lhs, $rhs attr-dict : type($lhs)");
    /// Has several groups of operands, results and an attribute.
    Mix = "toy.mix"(left: [ANY], right: [ANY]) -> (outputs: [ANY]) attrs(tag: Option<Attr>)
        .format("($left : type($left))? [($right : type($right))?] attr-dict \
            (-> (type($outputs)))?");
    /// Holds blocks that see the values around them.
    Scope = "toy.scope"() regions(body) .no_terminator().format("$body attr-dict");
    /// Goes to a block.
    Jump = "toy.jump"() successors(target) .terminator().format("$target attr-dict");
    /// Goes to one of two blocks.
    Fork = "toy.fork"(condition = Type::I1) successors(on_true, on_false)
        .terminator().format("$condition, $on_true, $on_false attr-dict");
    /// Goes to any of its successors.
    Switch = "toy.switch"() successors([targets]) .terminator().format("$targets attr-dict");
}
pub static TOY: Dialect = Dialect::new("toy", &[OPS]);

pub fn context() -> Arc<Context> {
    Context::new(Registry::new().with(|registry| _ = registry.add(&TOY)))
}

/// A valid program, or its errors as a person reads them.
pub fn read_in(cx: &Arc<Context>, text: &str) -> Result<Program, String> {
    let source = Source::new("test.mlir", text);
    let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
    Program::read(cx, &source, options).map_err(|errors| errors.render(&source))
}

#[track_caller]
pub fn read(text: &str) -> Program {
    read_in(&context(), text).unwrap_or_else(|errors| panic!("{errors}"))
}

#[track_caller]
pub fn refusal(text: &str) -> String {
    read_in(&context(), text).err().unwrap_or_else(|| panic!("accepted: {text:.200}"))
}
