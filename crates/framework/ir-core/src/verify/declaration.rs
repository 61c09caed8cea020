//! Checks an op against its signature.

use crate::attrs::Attr;
use crate::def::{AttrDef, Field, Presence, Signature, TypeRule, ValueDef};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Ir, Op, Value, Values};
use crate::types::Type;

/// An op with the parts that every check looks at.
struct Subject<'a> {
    ir: &'a Ir,
    op: Op,
    signature: &'a Signature,
    operands: &'a [Value],
    results: Values,
}

#[inline(always)]
pub(super) fn verify(ir: &Ir, op: Op) -> Result {
    let (signature, operands, results) = (op.kind(ir).signature(), op.operands(ir), op.results(ir));
    let subject = Subject { ir, op, signature, operands, results };
    counts(&subject)?;
    attrs(&subject)?;
    types(&subject)
}

#[inline(always)]
fn counts(&Subject { ir, op, signature, ref results, .. }: &Subject) -> Result {
    let Signature { operand_count, result_count, region_count, successor_count, .. } = signature;
    let operands = op.declared_operand_count(ir);
    let (regions, successors) = (op.regions(ir).len(), op.edges(ir).len());
    let operands_fit = match signature.segmented {
        true => segments_fit(op.segments(ir), signature.operands, operands),
        false => operand_count.allows(operands),
    };
    let check = |fits: bool, count: usize, parts: &str| {
        if fits { Ok(()) } else { Err(wrong_count(ir, op, count, parts)) }
    };
    check(operands_fit, operands, "operands")?;
    check(result_count.allows(results.len()), results.len(), "results")?;
    check(region_count.allows(regions), regions, "regions")?;
    check(successor_count.allows(successors), successors, "successors")
}

#[cold]
fn wrong_count(ir: &Ir, op: Op, count: usize, parts: &str) -> Diagnostic {
    op.error(ir, format_args!("can't have {count} {parts}"))
}

fn segments_fit(sizes: &[u32], groups: &[ValueDef], total: usize) -> bool {
    sizes.len() == groups.len()
        && sizes.iter().map(|&size| size as usize).sum::<usize>() == total
        && sizes.iter().zip(groups).all(|(&size, def)| def.arity.allows(size as usize))
}

#[inline(always)]
fn attrs(&Subject { ir, op, signature, .. }: &Subject) -> Result {
    for (def, &attr) in signature.attrs.iter().zip(op.attrs(ir)) {
        let fits = match attr {
            Some(attr) => (def.accepts)(ir, attr),
            None => !matches!(def.presence, Presence::Required),
        };
        if !fits {
            return Err(wrong_attr(ir, op, def, attr));
        }
    }
    Ok(())
}

#[cold]
fn wrong_attr(ir: &Ir, op: Op, def: &AttrDef, found: Option<Attr>) -> Diagnostic {
    let AttrDef { name, description, .. } = def;
    match found.map(|attr| attr.display(ir)) {
        Some(found) => op.error(ir, format_args!("needs {description} for '{name}', not {found}")),
        None => op.error(ir, format_args!("needs the attribute '{name}'")),
    }
}

#[inline(always)]
fn types(subject: &Subject) -> Result {
    let &Subject { ir, op, signature, operands, ref results } = subject;
    for (group, def) in signature.operands.iter().enumerate() {
        if group < signature.operand_count.leading {
            follows_rule(subject, def, operands[group])?;
        } else {
            op.operand_group(ir, group)
                .iter()
                .try_for_each(|&it| follows_rule(subject, def, it))?;
        }
    }
    for (group, def) in signature.results.iter().enumerate() {
        let is_only = signature.results.len() == 1;
        for value in if is_only { results.clone() } else { op.result_group(ir, group) } {
            follows_rule(subject, def, value)?;
        }
    }
    Ok(())
}

#[inline(always)]
fn follows_rule(subject: &Subject, def: &ValueDef, value: Value) -> Result {
    let &Subject { ir, op, signature, operands, .. } = subject;
    let ty = value.ty(ir);
    let follows = match def.rule {
        TypeRule::Within(constraint) => (constraint.accepts)(ir, ty),
        // The most common rule by far, for which the operands are at hand.
        TypeRule::Same(Field::Operand(group)) if group < signature.operand_count.leading => {
            operands[group].ty(ir) == ty
        }
        _ => def.rule.infer(ir, |field| op.field_type(ir, field)) == Some(ty),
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
