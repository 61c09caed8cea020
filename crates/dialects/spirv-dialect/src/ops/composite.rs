//! Building composites and taking them apart.

use gyre_ir_core::attrs::AttrCodec;
use hashbrown::HashSet;

use super::prelude::*;
use crate::attrs::I32Array;
use crate::types::SpirvType;

ops! {
    /// A composite of its members. A vector may also be joined from shorter ones, and a
    /// cooperative matrix is filled with one scalar.
    CompositeConstruct = "spirv.CompositeConstruct"(constituents: [VALUE]) -> (result: COMPOSITE)
        .implements(&core(Code::CompositeConstruct)).pure().verify(verify_construct)
        .format("$constituents attr-dict : (type(operands)) -> type($result)");

    /// The part of a composite at a path of indices.
    CompositeExtract = "spirv.CompositeExtract"(composite: COMPOSITE) -> (result: VALUE)
        attrs(indices: I32Array)
        .generic_if_annotated().implements(&core(Code::CompositeExtract)).pure()
        .syntax(parse_extract, print_extract).verify(verify_extract);

    /// A composite with the part at a path of indices replaced.
    CompositeInsert = "spirv.CompositeInsert"(object: VALUE, composite: COMPOSITE)
        -> (result = composite)
        attrs(indices: I32Array)
        .generic_if_annotated()
        .implements(&core(Code::CompositeInsert)).pure().verify(verify_insert)
        .format("$object, $composite$indices attr-dict : type($object) into type($composite)");

    /// An array or a struct as another type that differs only in its decorations.
    CopyLogical = "spirv.CopyLogical"(operand: COMPOSITE) -> (result: COMPOSITE)
        .implements(&core(Code::CopyLogical)).pure().verify(verify_copy).format(super::CAST);

    /// One lane of a vector. Undefined if there is no such lane.
    VectorExtractDynamic = "spirv.VectorExtractDynamic"(vector: VECTOR, index: INTEGER)
        -> (result = element_of(vector))
        .implements(&core(Code::VectorExtractDynamic)).partial()
        .format("$vector[$index] attr-dict : type($vector), type($index)");

    /// A vector with one lane replaced. Undefined if there is no such lane.
    VectorInsertDynamic = "spirv.VectorInsertDynamic"
        (vector: VECTOR, component = element_of(vector), index: INTEGER) -> (result = vector)
        .implements(&core(Code::VectorInsertDynamic)).partial()
        .format("$component, $vector[$index] attr-dict : type($vector), type($index)");

    /// Picks lanes from two vectors, numbered through both. Lane -1 is undefined.
    VectorShuffle = "spirv.VectorShuffle"(lhs: VECTOR, rhs: VECTOR) -> (result: VECTOR)
        attrs(components: I32Array)
        .implements(&core(Code::VectorShuffle)).pure().verify(verify_shuffle)
        .format("attr-dict $components $lhs, $rhs : type($lhs), type($rhs) -> type($result)");
}

impl CompositeExtract {
    /// Extracts the part at some indices.
    ///
    /// # Panics
    /// If the composite has no such part.
    pub fn at(builder: &mut Builder, composite: Value, indices: &[i32]) -> Value {
        let ty = types::nested_member_type(builder, composite.ty(builder), indices);
        Self::build(builder, composite, indices.into(), ty.expect("the indices are within bounds"))
    }
}

/// The type at a path, or what is wrong with the path.
fn part_type(cx: &Context, composite: Type, indices: &[i32]) -> Result<Type, String> {
    if indices.is_empty() {
        return Err("needs at least one index".into());
    }
    types::nested_member_type(cx, composite, indices)
        .ok_or_else(|| format!("finds nothing at {indices:?} in {}", composite.display(cx)))
}

fn parse_extract(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (cx, composite) = (parser.context(), parser.operand()?);
    let (start, attr) = (parser.offset(), parser.attr()?);
    let indices = I32Array::decode(cx, attr);
    let indices = indices.ok_or_else(|| parser.error_at(start, "expected an array of i32"))?;
    state.set(CompositeExtract::INDICES, attr);
    parser.attr_dict(state)?;
    let ty = parser.colon_type()?;
    state.operands.push(parser.resolve(composite, ty)?);
    let error = |problem| parser.error_at(start, format_args!("'{:?}' {problem}", state.kind()));
    state.result_types.push(part_type(cx, ty, &indices).map_err(error)?);
    Ok(())
}

fn print_extract(printer: &mut OpPrinter, op: CompositeExtract) {
    let ir = printer.ir();
    printer.text(" ");
    printer.value(op.composite(ir));
    printer.each(op.attr(ir, CompositeExtract::INDICES), |printer, indices| printer.attr(indices));
    printer.attr_dict(*op, &[CompositeExtract::INDICES]);
    printer.text(" : ");
    printer.ty(op.composite(ir).ty(ir));
}

fn verify_part(ir: &Ir, op: Op, composite: Value, indices: &[i32], part: Value) -> Result {
    let ty = part_type(ir, composite.ty(ir), indices).map_err(|problem| op.error(ir, problem))?;
    expect_type(ir, op, "the part at its indices", part.ty(ir), ty)
}

fn verify_extract(ir: &Ir, op: CompositeExtract) -> Result {
    verify_part(ir, *op, op.composite(ir), &op.indices(ir), op.result(ir))
}

fn verify_insert(ir: &Ir, op: CompositeInsert) -> Result {
    verify_part(ir, *op, op.composite(ir), &op.indices(ir), op.object(ir))
}

fn verify_construct(ir: &Ir, op: CompositeConstruct) -> Result {
    let (ty, parts) = (op.result(ir).ty(ir), op.operand_types(ir));
    let kind = SpirvType::of(ir, ty);
    let is_vector = matches!(kind, Some(SpirvType::Vector { .. }));
    let wanted = match kind {
        Some(SpirvType::CooperativeMatrix(_)) => Some(1),
        _ => types::member_count(ir, ty),
    };
    let wanted = wanted.ok_or_else(|| op.error(ir, "needs a result of known size"))?;
    let found: u32 = parts.clone().map(|ty| if is_vector { types::lanes(ir, ty) } else { 1 }).sum();
    ensure!(ir, op, found == wanted, "needs {wanted} members, not {found}");
    ensure!(ir, op, !is_vector || parts.len() > 1, "needs at least two operands for a vector");
    (0..).zip(parts).try_for_each(|(index, part)| {
        let member = types::member_type(ir, ty, index).expect("the members were counted");
        let part = if is_vector { part.scalar(ir) } else { part };
        expect_type(ir, *op, format_args!("operand {index}"), part, member)
    })
}

fn verify_copy(ir: &Ir, op: CopyLogical) -> Result {
    let (from, to) = (op.operand(ir).ty(ir), op.result(ir).ty(ir));
    ensure!(ir, op, from != to, "must change the type");
    let (mut pending, mut seen) = (vec![(from, to)], HashSet::new());
    while let Some((from, to)) = pending.pop() {
        if from == to || !seen.insert((from, to)) {
            continue;
        }
        match (SpirvType::of(ir, from), SpirvType::of(ir, to)) {
            (Some(SpirvType::Array(from)), Some(SpirvType::Array(to))) if from.len == to.len => {
                pending.push((from.element, to.element));
            }
            (Some(SpirvType::Struct(from)), Some(SpirvType::Struct(to)))
                if from.members().len() == to.members().len() =>
            {
                pending.extend(from.members().iter().zip(to.members()).map(|(a, b)| (a.ty, b.ty)));
            }
            _ => return expect_type(ir, *op, "a part of its result", to, from),
        }
    }
    Ok(())
}

fn verify_shuffle(ir: &Ir, op: VectorShuffle) -> Result {
    let (result, components) = (op.result(ir).ty(ir), op.components(ir));
    let mut available = 0;
    for ty in op.operand_types(ir) {
        expect_type(ir, *op, "the lanes of its operands", ty.scalar(ir), result.scalar(ir))?;
        available += types::lanes(ir, ty) as i32;
    }
    let (found, lanes) = (components.len(), types::lanes(ir, result) as usize);
    ensure!(ir, op, found == lanes, "needs {lanes} components, not {found}");
    for lane in components {
        ensure!(ir, op, (-1..available).contains(&lane), "has no lane {lane} in its operands");
    }
    Ok(())
}
