//! Checks and type rules that ops of several topics share.

use std::fmt::Display;

use gyre_ir_core::{Context, Ir, Op, Result, Slot, Traits, Type, ensure};

use crate::enums::{Enum, Scope};
use crate::types::{self, CooperativeMatrixType};

/// Checks that the type of something is the one that the rest of the op calls for.
#[inline]
pub(crate) fn expect_type(ir: &Ir, op: Op, what: impl Display, found: Type, want: Type) -> Result {
    let (shown, wanted) = (found.display(ir), want.display(ir));
    ensure!(ir, op, found == want, "needs {wanted} for {what}, not {shown}");
    Ok(())
}

/// The function around an op, unless a symbol table comes first.
#[inline]
pub(crate) fn enclosing_function(ir: &Ir, op: Op) -> Result<Op> {
    let is_scope = |op: &Op| op.has(ir, Traits::FUNCTION) || op.has(ir, Traits::SYMBOL_TABLE);
    let scope = std::iter::successors(op.parent(ir), |op| op.parent(ir)).find(is_scope);
    let function = scope.filter(|scope| scope.has(ir, Traits::FUNCTION));
    function.ok_or_else(|| op.error(ir, "must be inside a function"))
}

pub(crate) fn in_function(ir: &Ir, op: Op) -> Result {
    enclosing_function(ir, op).map(drop)
}

pub(crate) fn in_module(ir: &Ir, op: Op) -> Result {
    let is_inside = op.parent(ir).is_some_and(|parent| parent.has(ir, Traits::SYMBOL_TABLE));
    ensure!(ir, op, is_inside, "must be directly inside a module");
    Ok(())
}

/// Checks that operands and results are all scalars, or vectors or cooperative matrices alike.
pub(crate) fn same_shape(ir: &Ir, op: Op) -> Result {
    let shape = |ty: Type| {
        let matrix = ty.get::<CooperativeMatrixType>(ir);
        (types::lanes(ir, ty), matrix.map(|matrix| (matrix.rows, matrix.columns, matrix.scope)))
    };
    let wanted = shape(op.result(ir).ty(ir));
    let agree = op.operand_types(ir).all(|ty| shape(ty) == wanted);
    ensure!(ir, op, agree, "needs operands and a result of one shape");
    Ok(())
}

/// The scalar that a vector or a matrix is made of, as a rule for a type in a declaration.
pub(crate) fn scalar_of(cx: &Context, ty: Type) -> Option<Type> {
    Some(types::component(cx, ty))
}

/// The execution scope of a group op is its first attribute.
fn execution_scope(ir: &Ir, op: Op) -> Option<Scope> {
    Scope::from_attr(ir, op.attr(ir, Slot(0))?)
}

pub(crate) fn group_scope(ir: &Ir, op: Op) -> Result {
    let is_group = matches!(execution_scope(ir, op), Some(Scope::Workgroup | Scope::Subgroup));
    ensure!(ir, op, is_group, "needs the scope Workgroup or Subgroup");
    Ok(())
}

pub(crate) fn subgroup_scope(ir: &Ir, op: Op) -> Result {
    ensure!(ir, op, execution_scope(ir, op) == Some(Scope::Subgroup), "needs the scope Subgroup");
    Ok(())
}
