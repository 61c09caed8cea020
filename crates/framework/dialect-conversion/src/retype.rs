//! A pattern for ops that stay what they are, with converted types.

use std::ops::Range;

use gyre_ir_core::{BlockPoint, Function, NewOp, Op, OpView, Region, Value};

use crate::pattern::converted_operands;
use crate::reason::Outcome;
use crate::require;
use crate::rewriter::Rewriter;
use crate::types::TypeConverter;

/// Replaces an op by one of the same kind in which every type is converted: those of its operands,
/// its results, the arguments of its blocks and, for a function, its signature.
///
/// It fits functions, calls, returns, branches and structured control flow. Add it with
/// [`ConversionPattern::raw`](crate::ConversionPattern::raw), and make those ops legal
/// [if their types are](TypeConverter::check_types).
///
/// # Errors
/// If a type can't be converted, or becomes more or fewer types than the op can have there.
pub fn retype<C: TypeConverter>(rewriter: &mut Rewriter<C>, op: Op) -> Outcome {
    let kind = op.kind(rewriter);
    let lists = converted_operands(rewriter, op)?;
    let operands: Vec<Value> = lists.concat();
    // How many values replace the operands at some positions.
    let new_count = |old: Range<usize>| lists[old].iter().map(|list| list.len() as u32).sum();

    let mut segments = Vec::new();
    for (group, def) in kind.signature().operands.iter().enumerate() {
        let size: u32 = new_count(op.operand_range(rewriter, group));
        require!(def.arity.allows(size as usize), "can't take {size} values for '{}'", def.name);
        if kind.signature().segmented {
            segments.push(size);
        }
    }
    let mut edges = op.edges(rewriter).to_vec();
    for (index, edge) in edges.iter_mut().enumerate() {
        edge.args = new_count(op.edge_range(rewriter, index));
    }

    let mut result_types = Vec::new();
    let mut result_counts = Vec::new();
    for result in op.results(rewriter) {
        let types = rewriter.convert_types(result.ty(rewriter))?;
        result_types.extend(types);
        result_counts.push(types.len());
    }
    let mut counts = result_counts.iter();
    for (group, def) in kind.signature().results.iter().enumerate() {
        let size = counts.by_ref().take(op.result_group(rewriter, group).len()).sum();
        require!(def.arity.allows(size), "can't give {size} values for '{}'", def.name);
    }

    let mut regions = op.regions(rewriter).to_vec();
    for region in &mut regions {
        *region = take_converted(rewriter, *region)?;
    }
    let attrs = op.attrs(rewriter).to_vec();
    let discardable = op.discardable(rewriter);
    let new = rewriter.create(NewOp {
        segments: &segments,
        attrs: &attrs,
        discardable,
        regions: &regions,
        edges: &edges,
        ..NewOp::new(kind, &operands, &result_types)
    });
    if let Some(function) = new.get::<Function>(rewriter) {
        convert_signature(rewriter, function)?;
    }
    let mut results = new.results(rewriter);
    let lists = result_counts.into_iter().map(|count| Vec::from_iter(results.by_ref().take(count)));
    rewriter.replace_op_with_many(op, lists);
    Ok(())
}

fn take_converted<C: TypeConverter>(rewriter: &mut Rewriter<C>, old: Region) -> Outcome<Region> {
    let new = rewriter.create_region();
    rewriter.move_blocks(old, BlockPoint::End(new));
    rewriter.convert_region(new).map(|()| new)
}

/// Converts a function's declared types in place. Each new argument or result gets the attributes
/// of the one that it replaces.
///
/// # Errors
/// If a type can't be converted.
pub fn convert_signature<C: TypeConverter>(
    rewriter: &mut Rewriter<C>,
    function: Function,
) -> Outcome {
    let mut signature = function.signature(rewriter).clone();
    let lists = [
        (Function::ARG_ATTRS, &mut signature.inputs),
        (Function::RESULT_ATTRS, &mut signature.results),
    ];
    for (slot, types) in lists {
        let mut attrs = Vec::new();
        for (index, ty) in std::mem::take(types).into_iter().enumerate() {
            let dictionary =
                function.dictionary(rewriter, slot, index).map(|own| rewriter.attr(own.clone()));
            types.extend(rewriter.convert_types(ty)?);
            attrs.resize(types.len(), dictionary);
        }
        let attrs = Function::dictionaries(rewriter, attrs);
        rewriter.set_attr(function.op(), slot, attrs);
    }
    function.set_signature(rewriter, signature);
    Ok(())
}
