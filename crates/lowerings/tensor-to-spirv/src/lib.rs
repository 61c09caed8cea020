//! Lowers the ops of `tensor` that make small tables, read and update them. Each is a flat array.

use gyre_dialect_conversion::MemoKey;
use gyre_ir_core::{Definition, InsertPoint, Op, Value};
use gyre_spirv_conversion::{Outcome, Pattern, Patterns, Rewriter, constants, require};
use gyre_spirv_dialect::enums::StorageClass;
use gyre_spirv_dialect::ops::*;
use gyre_spirv_dialect::types::{self, ArrayType};
use gyre_tensor::{
    Empty, EmptyOperands, Extract, ExtractOperands, FromElements, Insert, InsertOperands, Splat,
};

/// Adds the patterns for `tensor`.
pub fn populate(patterns: &mut Patterns) {
    patterns
        .add(extract)
        .add(insert)
        .add(empty)
        .insert(Pattern::for_kinds(&[FromElements::KIND, Splat::KIND], construct));
}

/// A splat is a few words of text, and a word of the binary for each element.
const MOST_REPEATED: usize = 1 << 22;

/// How many elements the splats of a module have added so far.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Repeated;

impl MemoKey for Repeated {
    type Value = usize;
}

fn construct(rewriter: &mut Rewriter, op: Op, elements: &[Value]) -> Outcome<Value> {
    let ty = rewriter.converted_type_of(op.result(rewriter))?;
    let Some(&ArrayType { len, .. }) = ty.get(rewriter) else { return Ok(elements[0]) };
    let repeated = rewriter.recall(&Repeated).unwrap_or(0) + len as usize - elements.len();
    require!(
        repeated <= MOST_REPEATED,
        "brings the module's splats to over {MOST_REPEATED} elements"
    );
    rewriter.remember(Repeated, repeated);
    let elements = Vec::from_iter(elements.iter().copied().cycle().take(len as usize));
    Ok(CompositeConstruct::build(rewriter, &elements, ty))
}

fn empty(rewriter: &mut Rewriter, op: Empty, _: EmptyOperands) -> Outcome<Value> {
    let ty = rewriter.converted_type_of(op.result(rewriter))?;
    Ok(Undef::build(rewriter, ty))
}

fn extract(rewriter: &mut Rewriter, op: Extract, new: ExtractOperands) -> Outcome<Value> {
    let Some(&array) = new.tensor.ty(rewriter).get(rewriter) else { return Ok(new.tensor) };
    let variable = variable_for(rewriter, new.tensor);
    let tensor = op.tensor(rewriter);
    let pointer = element_pointer(rewriter, variable, array, tensor, new.indices);
    Ok(Load::build(rewriter, pointer))
}

/// The old tensor stays as it is, so the element goes into a copy.
fn insert(rewriter: &mut Rewriter, op: Insert, new: InsertOperands) -> Outcome<Value> {
    let ty = new.tensor.ty(rewriter);
    let tensor = op.tensor(rewriter);
    let Some(&array) = ty.get(rewriter) else { return Ok(new.value) };
    let copy = Variable::of(rewriter, ty);
    Store::create(rewriter, copy, new.tensor);
    let pointer = element_pointer(rewriter, copy, array, tensor, new.indices);
    Store::create(rewriter, pointer, new.value);
    Ok(Load::build(rewriter, copy))
}

/// Points to an element of the source's `tensor`, in a variable that holds it.
fn element_pointer(
    rewriter: &mut Rewriter,
    variable: Value,
    ArrayType { element, len, .. }: ArrayType,
    tensor: Value,
    indices: &[Value],
) -> Value {
    let shape = tensor.ty(rewriter).shape(rewriter).expect("it has a rank");
    let index_type = rewriter.converter().index_type();
    let start = constants::integer(rewriter, index_type, 0);
    let mut stride = i64::from(len);
    let mut position = None;
    for (&index, size) in indices.iter().zip(shape) {
        stride /= size.as_static().expect("an array has a static shape");
        let factor = constants::integer(rewriter, index_type, stride);
        let term = if stride == 1 { index } else { IMul::build(rewriter, index, factor) };
        position = Some(position.map_or(term, |sum| IAdd::build(rewriter, term, sum)));
    }
    let ty = types::pointer(rewriter, element, StorageClass::Function);
    AccessChain::build(rewriter, variable, &[position.unwrap_or(start)], ty)
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct VariableFor(Value);

impl MemoKey for VariableFor {
    type Value = Value;
}

/// Only memory can be indexed at run time. An array is stored there once, where it is defined.
fn variable_for(rewriter: &mut Rewriter, array: Value) -> Value {
    rewriter.recall(&VariableFor(array)).unwrap_or_else(|| {
        let at = match array.definition(rewriter) {
            Definition::Result(op, _) => InsertPoint::after(rewriter, op),
            Definition::Arg(block, _) => InsertPoint::start(rewriter, block),
        };
        let variable = rewriter.with_point(at, |builder| {
            let variable = Variable::of(builder, array.ty(builder));
            Store::create(builder, variable, array);
            variable
        });
        rewriter.remember(VariableFor(array), variable);
        variable
    })
}
