//! Reading the dialect's types.

use gyre_ir_core::def::ParseType;
use gyre_ir_core::parse::Parser;
use gyre_ir_core::types::{Extent, TypeKind, VectorType};
use gyre_ir_core::{Result, Type};
use hashbrown::HashSet;

use super::*;
use crate::enums::{Decoration, Enum};

pub(crate) const PARSERS: &[(&str, ParseType)] = &[
    ("ptr", |parser| parser.enclosed("<", ">", pointer_type)),
    ("struct", |parser| parser.enclosed("<", ">", struct_type)),
    ("array", |parser| parser.enclosed("<", ">", array)),
    ("rtarray", |parser| parser.enclosed("<", ">", runtime_array)),
    ("matrix", |parser| parser.enclosed("<", ">", matrix)),
    ("coopmatrix", |parser| parser.enclosed("<", ">", cooperative_matrix)),
    ("image", |parser| parser.enclosed("<", ">", image)),
    ("sampled_image", |parser| parser.enclosed("<", ">", sampled_image)),
    ("arm.tensor", |parser| parser.enclosed("<", ">", tensor)),
];

/// Takes a type that `allowed` accepts, which is described by `wanted`.
fn type_that(parser: &mut Parser, wanted: &str, allowed: impl Fn(Type) -> bool) -> Result<Type> {
    let (start, ty) = (parser.offset(), parser.ty()?);
    if allowed(ty) {
        return Ok(ty);
    }
    let found = ty.display(parser.context());
    Err(parser.error_at(start, format_args!("expected {wanted}, not {found}")))
}

fn element(parser: &mut Parser) -> Result<Type> {
    let cx = parser.context();
    type_that(parser, "a type of SPIR-V", |ty| is_spirv(cx, ty))
}

fn after_comma<E: Enum>(parser: &mut Parser) -> Result<E> {
    parser.expect(",")?;
    E::parse(parser)
}

/// Takes `N` positive sizes, each with an `x` after it.
fn sizes<const N: usize>(parser: &mut Parser) -> Result<[u32; N]> {
    let start = parser.offset();
    let positive = |size: &Extent| u32::try_from(size.as_static()?).ok().filter(|&size| size > 0);
    let shape = parser.shape()?;
    let mut sizes = shape.iter().map_while(positive);
    let found = [(); N].map(|()| sizes.next().unwrap_or(0));
    if shape.len() == N && !found.contains(&0) {
        return Ok(found);
    }
    let wanted = if N == 1 { "one size" } else { "two sizes" };
    Err(parser.error_at(start, format_args!("expected {wanted} from 1 to {}", u32::MAX)))
}

fn stride(parser: &mut Parser) -> Result<Option<u32>> {
    if !parser.eat(",") {
        return Ok(None);
    }
    parser.expect_keyword("stride")?;
    parser.expect("=")?;
    match (parser.offset(), parser.integer()?) {
        (start, 0) => Err(parser.error_at(start, "a stride can't be zero")),
        (_, stride) => Ok(Some(stride)),
    }
}

fn pointer_type(parser: &mut Parser) -> Result<Type> {
    Ok(pointer(parser.context(), element(parser)?, after_comma(parser)?))
}

fn array(parser: &mut Parser) -> Result<Type> {
    let (cx, [len]) = (parser.context(), sizes(parser)?);
    Ok(cx.ty(ArrayType { len, element: element(parser)?, stride: stride(parser)? }))
}

fn runtime_array(parser: &mut Parser) -> Result<Type> {
    let cx = parser.context();
    Ok(cx.ty(RuntimeArrayType { element: element(parser)?, stride: stride(parser)? }))
}

fn matrix(parser: &mut Parser) -> Result<Type> {
    let (cx, start, [columns]) = (parser.context(), parser.offset(), sizes(parser)?);
    if !(2..=4).contains(&columns) {
        return Err(parser.error_at(start, "a matrix has two to four columns"));
    }
    let is_column = |vector: &VectorType| {
        matches!(vector.flat_len(), Some(2..=4))
            && matches!(vector.element.kind(cx), TypeKind::Float(_))
    };
    let wanted = "a vector of two to four floats";
    let column = type_that(parser, wanted, |ty| ty.get(cx).is_some_and(is_column))?;
    Ok(cx.ty(MatrixType { column, columns }))
}

fn cooperative_matrix(parser: &mut Parser) -> Result<Type> {
    let (cx, [rows, columns]) = (parser.context(), sizes(parser)?);
    let element = element(parser)?;
    let (scope, usage) = (after_comma(parser)?, after_comma(parser)?);
    Ok(cx.ty(CooperativeMatrixType { element, rows, columns, scope, usage }))
}

fn image(parser: &mut Parser) -> Result<Type> {
    let cx = parser.context();
    Ok(cx.ty(ImageType {
        element: type_that(parser, "a type of SPIR-V", |ty| is_spirv(cx, ty) || ty == Type::NONE)?,
        dim: after_comma(parser)?,
        depth: after_comma(parser)?,
        arrayed: after_comma(parser)?,
        sampling: after_comma(parser)?,
        sampler_use: after_comma(parser)?,
        format: after_comma(parser)?,
    }))
}

fn sampled_image(parser: &mut Parser) -> Result<Type> {
    let cx = parser.context();
    let can_sample = |image: &ImageType| !matches!(image.dim, Dim::DimSubpassData | Dim::DimBuffer);
    let wanted = "an image other than SubpassData or Buffer";
    let image = type_that(parser, wanted, |ty| ty.get(cx).is_some_and(can_sample))?;
    Ok(cx.ty(SampledImageType(image)))
}

fn tensor(parser: &mut Parser) -> Result<Type> {
    let (cx, start) = (parser.context(), parser.offset());
    if parser.eat("*") {
        parser.expect("x")?;
        return Ok(cx.ty(TensorArmType { shape: None, element: element(parser)? }));
    }
    let shape = parser.shape()?;
    let dynamic = shape.iter().filter(|&&size| size == Extent::Dynamic).count();
    let problem = match shape.len() {
        0 => "a tensor needs at least one dimension",
        _ if shape.contains(&Extent::Static(0)) => "a tensor's sizes can't be zero",
        rank if dynamic != 0 && dynamic != rank => "either all sizes are known or none is",
        _ => return Ok(cx.ty(TensorArmType { shape: Some(shape), element: element(parser)? })),
    };
    Err(parser.error_at(start, problem))
}

fn struct_type(parser: &mut Parser) -> Result<Type> {
    let (cx, start) = (parser.context(), parser.offset());
    if parser.at("(") {
        return Ok(cx.ty(StructType::literal(struct_body(parser)?)));
    }
    let ty = cx.ty(StructType::named(parser.name("a struct's name or members")?));
    let problem = match (parser.at(">"), parser.is_inside_type(ty)) {
        (true, true) => return Ok(ty),
        (true, false) => "only inside its own members can a struct be written without them",
        (false, true) => "a struct around this one has the same name",
        (false, false) => {
            parser.expect(",")?;
            let body = parser.inside_type(ty, struct_body)?;
            if holds(cx, &body, ty) {
                "a struct can contain itself only through a pointer"
            } else if ty.get::<StructType>(cx).is_some_and(|named| named.define(body)) {
                return Ok(ty);
            } else {
                "an earlier struct of this name has other members or decorations"
            }
        }
    };
    Err(parser.error_at(start, problem))
}

/// Whether a type is among some members, or among the members of those.
fn holds(cx: &Context, body: &StructBody, wanted: Type) -> bool {
    let mut pending = Vec::from_iter(body.members.iter().map(|member| member.ty));
    let mut seen = HashSet::new();
    while let Some(ty) = pending.pop() {
        match ty.get::<StructType>(cx) {
            _ if !seen.insert(ty) => {}
            Some(inner) => pending.extend(inner.members().iter().map(|member| member.ty)),
            None => pending.extend(member_type(cx, ty, 0)),
        }
    }
    seen.contains(&wanted)
}

fn struct_body(parser: &mut Parser) -> Result<StructBody> {
    let (start, members) = (parser.offset(), parser.delimited("(", ")", member)?);
    if members.iter().any(|member| member.offset.is_some() != members[0].offset.is_some()) {
        return Err(parser.error_at(start, "either all members have an offset or none has"));
    }
    let mut decorations = Vec::new();
    while parser.eat(",") {
        decorations.push(decorated(parser)?);
    }
    Ok(StructBody { members, decorations })
}

fn member(parser: &mut Parser) -> Result<Member> {
    let mut member = Member::new(parser.ty()?, None);
    if parser.eat("[") {
        parser.each_until("]", |parser| {
            if parser.at_number() && member.offset.is_none() && member.decorations.is_empty() {
                member.offset = Some(parser.integer()?);
            } else {
                member.decorations.push(decorated(parser)?);
            }
            Ok(())
        })?;
    }
    Ok(member)
}

fn decorated(parser: &mut Parser) -> Result<Decorated> {
    let decoration = Decoration::parse(parser)?;
    Ok(Decorated { decoration, value: parser.eat("=").then(|| parser.attr()).transpose()? })
}
