//! Getting and releasing memory.

use gyre_ir_core::types::constraints::{ANY_MEMREF, MEMREF};
use gyre_ir_core::{Ir, Op, Result, Traits, Type, Value, def::mnemonic_as_name, ensure, ops};

use crate::Alignment;
use crate::layout::{dynamic_count, memref_type, symbol_count};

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

    /// Releases the buffer of an [`Alloc`].
    Dealloc = "memref.dealloc"(memref: ANY_MEMREF).format("$memref attr-dict : type($memref)");
}

/// Checks that an op whose first result is a fresh memref has a value for each `?` in its type.
pub fn verify_allocation(ir: &Ir, op: Op, sizes: &[Value], symbols: &[Value]) -> Result {
    let ty = memref_type(ir, op.result(ir));
    let (wanted, found) = (dynamic_count(&ty.shape), sizes.len());
    ensure!(ir, op, found == wanted, "needs {wanted} dynamic sizes, not {found}");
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
