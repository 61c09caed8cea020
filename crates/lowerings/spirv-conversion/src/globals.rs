//! Variables that patterns add to the module around their op.

use std::rc::Rc;

use gyre_dialect_conversion::MemoKey;
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::{InsertPoint, Op, Type, Value};
use gyre_spirv_dialect::enums::{BuiltIn, Enum, StorageClass};
use gyre_spirv_dialect::ops::{AddressOf, GlobalVariable, Load};
use gyre_spirv_dialect::types;

use crate::{Outcome, Rewriter};

#[derive(Clone, PartialEq, Eq, Hash)]
struct SymbolsOf(Op);

impl MemoKey for SymbolsOf {
    type Value = Rc<SymbolTable>;
}

/// How many names with a stem have been tried in a module.
#[derive(Clone, PartialEq, Eq, Hash)]
struct NamesTried(Op, String);

impl MemoKey for NamesTried {
    type Value = usize;
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct BuiltInOf(Op, BuiltIn);

impl MemoKey for BuiltInOf {
    type Value = GlobalVariable;
}

fn module(rewriter: &Rewriter) -> Outcome<Op> {
    let parent = rewriter.at.block(rewriter).and_then(|block| block.parent(rewriter));
    Ok(parent.and_then(|parent| parent.nearest_symbol_table(rewriter)).ok_or("is in no module")?)
}

/// The symbols that a module had before patterns added any.
pub fn source_symbols(rewriter: &mut Rewriter, module: Op) -> Rc<SymbolTable> {
    rewriter.recall(&SymbolsOf(module)).unwrap_or_else(|| {
        let symbols = Rc::new(SymbolTable::new(rewriter, module));
        rewriter.remember(SymbolsOf(module), Rc::clone(&symbols));
        symbols
    })
}

/// Adds a variable to the module around the rewriter's place. Its name is `stem` and a number,
/// which a builtin's `__name__` goes without if it can.
///
/// # Errors
/// If the rewriter's place is in no module.
///
/// # Panics
/// If that module has no block.
pub fn add_global(
    rewriter: &mut Rewriter,
    stem: &str,
    pointer_type: Type,
) -> Outcome<GlobalVariable> {
    let module = module(rewriter)?;
    let symbols = source_symbols(rewriter, module);
    let key = NamesTried(module, stem.to_owned());
    let numbered = |number| match number {
        0 if stem.starts_with("__builtin__") => rewriter.name(stem),
        _ => rewriter.name(&format!("{stem}{number}")),
    };
    let mut names = (rewriter.recall(&key).unwrap_or(0)..).map(|n| (n, numbered(n)));
    let (number, name) =
        names.find(|&(_, name)| symbols.get(name).is_none()).expect("names don't run out");
    rewriter.remember(key, number + 1);

    let body = module.regions(rewriter)[0].entry(rewriter).expect("a symbol table has a block");
    let start = InsertPoint::start(rewriter, body);
    Ok(rewriter.with_point(start, |builder| GlobalVariable::create(builder, name, pointer_type)))
}

/// The pointer to a variable of the module.
pub fn address_of(rewriter: &mut Rewriter, variable: GlobalVariable) -> Value {
    let name = variable.sym_name(rewriter);
    let ty = variable.ty(rewriter);
    AddressOf::build(rewriter, name, ty)
}

/// The value of a builtin input. The module gets one variable for each builtin that it uses.
///
/// # Errors
/// If the rewriter's place is in no module.
pub fn load_built_in(rewriter: &mut Rewriter, built_in: BuiltIn, ty: Type) -> Outcome<Value> {
    let key = BuiltInOf(module(rewriter)?, built_in);
    let variable = match rewriter.recall(&key).or_else(|| declared(rewriter, &key)) {
        Some(variable) => variable,
        None => {
            let pointer_type = types::pointer(rewriter, ty, StorageClass::Input);
            let variable = add_global(
                rewriter,
                &format!("__builtin__{}__", built_in.keyword()),
                pointer_type,
            )?;
            variable.set_built_in(rewriter, built_in);
            variable
        }
    };
    rewriter.remember(key, variable);
    let pointer = address_of(rewriter, variable);
    Ok(Load::build(rewriter, pointer))
}

/// The variable that the module's author declared for a builtin.
fn declared(
    rewriter: &Rewriter,
    &BuiltInOf(module, built_in): &BuiltInOf,
) -> Option<GlobalVariable> {
    let mut variables = module.regions(rewriter)[0].ops(rewriter).filter_map(|op| op.get(rewriter));
    variables.find(|variable: &GlobalVariable| variable.built_in(rewriter) == Some(built_in))
}
