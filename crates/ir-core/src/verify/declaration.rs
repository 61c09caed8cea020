//! Checks an op against its signature.

use crate::def::{Arity, PartDef, Presence, Signature, TypeRule, ValueDef};
use crate::diagnostic::{Diagnostic, Result};
use crate::ensure;
use crate::ir::{Ir, Op, Value};
use crate::types::Type;

#[inline]
pub(super) fn verify(ir: &Ir, op: Op) -> Result {
    let signature = op.kind(ir).signature();
    counts(ir, op, signature)?;
    attrs(ir, op, signature)?;
    types(ir, op, signature)
}

/// Whether `count` things fit groups of these arities, of which at most one varies.
#[inline]
fn fits(arities: impl Iterator<Item = Arity>, count: usize) -> bool {
    let (mut required, mut varying) = (0, None);
    for arity in arities {
        if arity == Arity::One { required += 1 } else { varying = Some(arity) }
    }
    count >= required && varying.map_or(count == required, |arity| arity.allows(count - required))
}

#[inline]
fn counts(ir: &Ir, op: Op, signature: &Signature) -> Result {
    let values = |groups: &[ValueDef], count| fits(groups.iter().map(|def| def.arity), count);
    let parts = |groups: &[PartDef], count| fits(groups.iter().map(|def| def.arity), count);
    let (operands, results) = (op.declared_operand_count(ir), op.results(ir).len());
    let operands_fit = match signature.segmented {
        true => segments_fit(op.segments(ir), signature.operands, operands),
        false => values(signature.operands, operands),
    };
    let (regions, successors) = (op.regions(ir).len(), op.edges(ir).len());
    ensure!(ir, op, operands_fit, "can't have {operands} operands");
    ensure!(ir, op, values(signature.results, results), "can't have {results} results");
    ensure!(ir, op, parts(signature.regions, regions), "can't have {regions} regions");
    ensure!(ir, op, parts(signature.successors, successors), "can't have {successors} successors");
    Ok(())
}

fn segments_fit(sizes: &[u32], groups: &[ValueDef], total: usize) -> bool {
    sizes.len() == groups.len()
        && sizes.iter().map(|&size| size as usize).sum::<usize>() == total
        && sizes.iter().zip(groups).all(|(&size, def)| def.arity.allows(size as usize))
}

#[inline]
fn attrs(ir: &Ir, op: Op, signature: &Signature) -> Result {
    for (def, attr) in signature.attrs.iter().zip(op.attrs(ir)) {
        let (name, description) = (def.name, def.description);
        match *attr {
            Some(attr) => ensure!(
                ir,
                op,
                (def.accepts)(ir, attr),
                "needs {description} for '{name}', not {}",
                attr.display(ir)
            ),
            None => ensure!(
                ir,
                op,
                !matches!(def.presence, Presence::Required),
                "needs the attribute '{name}'"
            ),
        }
    }
    Ok(())
}

#[inline]
fn types(ir: &Ir, op: Op, signature: &Signature) -> Result {
    // Without groups that vary in size, the position of a group is that of its value.
    let operands = op.operands(ir);
    let mut is_plain = true;
    for (group, def) in signature.operands.iter().enumerate() {
        is_plain &= def.arity == Arity::One;
        let values = if is_plain { &operands[group..=group] } else { op.operand_group(ir, group) };
        values.iter().try_for_each(|&value| follows_rule(ir, op, def, value))?;
    }
    for (group, def) in signature.results.iter().enumerate() {
        let values =
            if signature.results.len() == 1 { op.results(ir) } else { op.result_group(ir, group) };
        values.into_iter().try_for_each(|value| follows_rule(ir, op, def, value))?;
    }
    Ok(())
}

#[inline]
fn follows_rule(ir: &Ir, op: Op, def: &ValueDef, value: Value) -> Result {
    let ty = value.ty(ir);
    let follows = match def.rule {
        TypeRule::Within(constraint) => (constraint.accepts)(ir, ty),
        rule => rule.infer(ir, |field| op.field_type(ir, field)) == Some(ty),
    };
    if follows { Ok(()) } else { Err(wrong_type(ir, op, def, ty)) }
}

#[cold]
fn wrong_type(ir: &Ir, op: Op, def: &ValueDef, found: Type) -> Diagnostic {
    let wanted = match (def.rule, def.rule.infer(ir, |field| op.field_type(ir, field))) {
        (TypeRule::Within(constraint), _) => constraint.description.to_owned(),
        (_, Some(ty)) => ty.display(ir).to_string(),
        (_, None) => "a type that fits its other types".to_owned(),
    };
    op.error(ir, format_args!("needs {wanted} for '{}', not {}", def.name, found.display(ir)))
}
