//! Getting and releasing memory.

use gyre_ir_core::def::mnemonic_as_name;
use gyre_ir_core::interfaces::RegionBranch;
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::{OpPrinter, RegionStyle};
use gyre_ir_core::types::constraints::{ANY, ANY_MEMREF, MEMREF};
use gyre_ir_core::verify::same_types;
use gyre_ir_core::{Ir, Op, Result, Traits, Type, Value, ensure, ops};
use gyre_shapes::Mixed;

use crate::layout::{has_identity_layout, memref_type, symbol_count};
use crate::{Alignment, verify_same_contents};

ops! {
    /// A fresh buffer with undefined contents. It takes a value for each `?` in its type.
    family Allocation(dynamic_sizes = [Type::INDEX], symbols = [Type::INDEX]) -> (memref: MEMREF)
        attrs(alignment: Option<Alignment>)
        .allocates().name_results(mnemonic_as_name)
        .format("($dynamic_sizes)([$symbols])? attr-dict : type($memref)")
    {
        /// A buffer that lives until its [`Dealloc`].
        Alloc = "memref.alloc".verify(verify_alloc);
        /// A buffer that lives until the function, or a nearer scope, is left.
        Alloca = "memref.alloca".verify(verify_alloca);
    }

    /// Releases a buffer of one dimension, and gives one of another size that starts the same.
    Realloc = "memref.realloc"(input: MEMREF, size? = Type::INDEX) -> (result: MEMREF)
        attrs(alignment: Option<Alignment>)
        .format("$input(($size))? attr-dict : type($input) to type($result)")
        .verify(verify_realloc);

    /// Executes its body, and then releases each [`Alloca`] in it.
    AllocaScope = "memref.alloca_scope"() -> (outputs: [ANY])
        regions(body)
        .implements(&RegionBranch::ONE_OF)
        .pure().nested_effects().no_region_args().terminated_by(AllocaScopeReturn::KIND)
        .syntax(parse_scope, print_scope);

    /// Ends an [`AllocaScope`], with its results.
    AllocaScopeReturn = "memref.alloca_scope.return"(values: [ANY])
        .forwards("values")
        .pure().terminator().inside(&[AllocaScope::KIND])
        .format("attr-dict ($values : type($values))?").verify(verify_yield);

    /// Releases the buffer of an [`Alloc`].
    Dealloc = "memref.dealloc"(memref: ANY_MEMREF)
        .frees("memref").format("$memref attr-dict : type($memref)");
}

/// One type of result needs no parentheses.
fn parse_scope(parser: &mut OpParser, state: &mut OpState) -> Result {
    if parser.eat("->") {
        parser.result_types(&mut state.result_types)?;
    }
    parser.completed_region(state, &[])?;
    parser.attr_dict(state)
}

fn print_scope(printer: &mut OpPrinter, op: AllocaScope) {
    let ir = printer.ir();
    let types = op.results(ir).types(ir);
    if types.len() > 0 {
        printer.delimited(" -> (", ")", types, |printer, ty| printer.ty(ty));
    }
    printer.text(" ");
    printer.region(op.body(ir), RegionStyle::SHORTEST);
    printer.attr_dict(*op, &[]);
}

/// Checks that an op whose first result is a fresh memref has a value for each `?` in its type.
///
/// # Errors
/// If it has too many or too few sizes or symbols.
pub fn verify_allocation(ir: &Ir, op: Op, sizes: &[Value], symbols: &[Value]) -> Result {
    let ty = memref_type(ir, op.result(ir));
    Mixed::verify(ir, op, "sizes", &ty.shape, sizes)?;
    let (wanted, found) = (symbol_count(ir, ty), symbols.len());
    ensure!(ir, op, found == wanted, "needs {wanted} symbols for its layout, not {found}");
    Ok(())
}

fn verify_alloc(ir: &Ir, op: Allocation) -> Result {
    verify_allocation(ir, *op, op.dynamic_sizes(ir), op.symbols(ir))
}

fn verify_alloca(ir: &Ir, op: Allocation) -> Result {
    let mut around = std::iter::successors(op.parent(ir), |outer| outer.parent(ir));
    let has_scope = around.any(|outer| !outer.has(ir, Traits::SYMBOL_TABLE));
    ensure!(ir, op, has_scope, "must be inside a function or another scope that releases it");
    verify_alloc(ir, op)
}

fn verify_realloc(ir: &Ir, op: Realloc) -> Result {
    let types = [op.input(ir), op.result(ir)].map(|buffer| memref_type(ir, buffer));
    let are_rows = types.iter().all(|ty| ty.shape.len() == 1 && has_identity_layout(ir, ty));
    ensure!(ir, op, are_rows, "needs memrefs with one dimension and without a layout");
    verify_same_contents(ir, *op)?;
    verify_allocation(ir, *op, op.size(ir).as_slice(), &[])
}

/// Checks that a terminator has the results of the op around it as its operands.
pub(crate) fn verify_yield(ir: &Ir, op: Op) -> Result {
    let results = op.parent(ir).into_iter().flat_map(|parent| parent.results(ir).types(ir));
    same_types(ir, op, ("its operands", op.operand_types(ir)), ("the results around it", results))
}
