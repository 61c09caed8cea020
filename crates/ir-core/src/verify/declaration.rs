//! Checks an op against its signature.

use crate::def::{Presence, Signature, TypeRule, ValueDef};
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

#[inline]
fn counts(ir: &Ir, op: Op, signature: &Signature) -> Result {
    let Signature { operand_count, result_count, region_count, successor_count, .. } = signature;
    let (operands, results) = (op.declared_operand_count(ir), op.results(ir).len());
    let operands_fit = match signature.segmented {
        true => segments_fit(op.segments(ir), signature.operands, operands),
        false => operand_count.allows(operands),
    };
    let (regions, successors) = (op.regions(ir).len(), op.edges(ir).len());
    ensure!(ir, op, operands_fit, "can't have {operands} operands");
    ensure!(ir, op, result_count.allows(results), "can't have {results} results");
    ensure!(ir, op, region_count.allows(regions), "can't have {regions} regions");
    ensure!(ir, op, successor_count.allows(successors), "can't have {successors} successors");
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
    let (operands, leading) = (op.operands(ir), signature.operand_count.leading);
    for (def, &value) in signature.operands[..leading].iter().zip(operands) {
        follows_rule(ir, op, def, value)?;
    }
    for (group, def) in signature.operands.iter().enumerate().skip(leading) {
        op.operand_group(ir, group)
            .iter()
            .try_for_each(|&value| follows_rule(ir, op, def, value))?;
    }
    for (group, def) in signature.results.iter().enumerate() {
        let values =
            if signature.results.len() == 1 { op.results(ir) } else { op.result_group(ir, group) };
        values.into_iter().try_for_each(|value| follows_rule(ir, op, def, value))?;
    }
    Ok(())
}

#[inline(always)]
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
