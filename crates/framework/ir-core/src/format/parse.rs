//! Reading an op by its format.

use std::ops::Range;

use super::{Element, Format, Typed};
use crate::attrs::{AttrCodec, Extents};
use crate::context::Context;
use crate::def::{Arity, Field, Signature, Slot, ValueDef};
use crate::diagnostic::{Diagnostic, Result};
use crate::parse::{OpParser, OpState, Operand};
use crate::types::{Extent, Type};

/// Where one group's operands and spelled types are in the lists of [`Fields`].
#[derive(Clone, Default)]
struct Group {
    operands: Range<usize>,
    types: Option<Range<usize>>,
}

/// The operands and types that have been read, in the order of the text.
#[derive(Default)]
pub(crate) struct Fields {
    operands: Vec<Operand>,
    types: Vec<Type>,
    /// The groups of operands, then those of results.
    groups: Vec<Group>,
    all_operand_types: Option<Range<usize>>,
    all_result_types: Option<Range<usize>>,
}

fn locate(signature: &Signature, field: Field) -> Option<(usize, &ValueDef)> {
    match field {
        Field::Operand(group) => Some((group, &signature.operands[group])),
        Field::Result(group) => Some((signature.operands.len() + group, &signature.results[group])),
        Field::Attr(_) => None,
    }
}

impl Format {
    #[inline]
    pub(crate) fn parse(&self, parser: &mut OpParser, state: &mut OpState) -> Result {
        let signature = state.kind().signature();
        let fields = &mut state.fields;
        fields.operands.clear();
        fields.types.clear();
        fields.groups.clear();
        fields.groups.resize(signature.operands.len() + signature.results.len(), Group::default());
        fields.all_operand_types = None;
        fields.all_result_types = None;

        let mut steps = &self.steps[..];
        while let Some(step) = steps.split_off_first() {
            let Element::Optional { length, regions, .. } = step.element else {
                parse_element(&step.element, signature, parser, state)?;
                continue;
            };
            match steps[0].element {
                Element::Attr(slot) if optional_attr(slot, parser, state)? => steps = &steps[1..],
                ref first if is_next(first, parser) => {}
                _ => {
                    steps = &steps[length..];
                    (0..regions).for_each(|_| state.regions.push(parser.ir().create_region()));
                }
            }
        }
        if state.fields.all_operand_types.is_some() || state.fields.all_result_types.is_some() {
            divide_types(state)?;
        }
        resolve(parser, state)
    }
}

/// Takes an attribute if one is next, and says whether it was.
#[inline(never)]
fn optional_attr(slot: Slot, parser: &mut OpParser, state: &mut OpState) -> Result<bool> {
    let attr = parser.attempt(state.kind().signature().attrs[usize::from(slot.0)].parse)?;
    Ok(attr.inspect(|&attr| state.set(slot, attr)).is_some())
}

#[inline]
fn is_next(element: &Element, parser: &OpParser) -> bool {
    match element {
        Element::Keyword(keyword) => parser.at_keyword(keyword),
        Element::Punctuation(punctuation) => parser.at(punctuation),
        Element::Operands(_) => parser.at("%"),
        Element::Regions(_) => parser.at("{"),
        Element::Successors(_) => parser.at("^"),
        Element::Attr(_) => false,
        _ => parser.at_type(),
    }
}

#[inline]
fn parse_element(
    element: &Element,
    signature: &Signature,
    parser: &mut OpParser,
    state: &mut OpState,
) -> Result {
    match *element {
        Element::Keyword(keyword) => parser.expect_keyword(keyword),
        Element::Punctuation(punctuation) => parser.expect(punctuation),
        Element::Operands(group) => {
            let Fields { operands, groups, .. } = &mut state.fields;
            let start = operands.len();
            match signature.operands[group].arity {
                Arity::Variadic => parser.each_operand(|operand| operands.push(operand))?,
                Arity::Optional if !parser.at("%") => {}
                _ => operands.push(parser.operand()?),
            }
            groups[group].operands = start..operands.len();
            Ok(())
        }
        Element::Attr(slot) => {
            state.set(slot, (signature.attrs[usize::from(slot.0)].parse)(parser)?);
            Ok(())
        }
        Element::Types(typed) => spell(state, typed, |types, is_one| {
            if is_one {
                parser.ty().map(|ty| types.push(ty))
            } else if parser.at_type() {
                parser.types(types)
            } else {
                Ok(())
            }
        }),
        Element::AttrDict => parser.attr_dict(state),
        Element::AttrDictWithKeyword => parser.attr_dict_with_keyword(state),
        _ => parse_rare_element(element, parser, state),
    }
}

/// Apart from the common elements, to keep the frames of nested ops small.
#[inline(never)]
fn parse_rare_element(element: &Element, parser: &mut OpParser, state: &mut OpState) -> Result {
    let signature = state.kind().signature();
    match *element {
        Element::Regions(group) => {
            let is_variadic = signature.regions[group].arity == Arity::Variadic;
            if !is_variadic || parser.at("{") {
                parser.completed_region(state, &[])?;
            }
            while is_variadic && parser.eat(",") {
                parser.completed_region(state, &[])?;
            }
            Ok(())
        }
        Element::Successors(group) => match signature.successors[group].arity {
            Arity::Variadic if !parser.at("^") => Ok(()),
            Arity::Variadic => parser.each(|parser| parser.successor(state)),
            _ => parser.successor(state),
        },
        Element::Mixed(group, slot) => {
            let Fields { operands, groups, .. } = &mut state.fields;
            let start = operands.len();
            let extents = parser.delimited("[", "]", |parser| {
                if parser.at("%") {
                    operands.push(parser.operand()?);
                    Ok(Extent::Dynamic)
                } else {
                    Ok(Extent::Static(parser.integer()?))
                }
            })?;
            groups[group].operands = start..operands.len();
            state.set(slot, Extents::encode(parser.context(), extents.into()));
            Ok(())
        }
        Element::Signature(inputs, results) => {
            let function = parser.function_type()?;
            for (typed, spelled) in [(inputs, function.inputs), (results, function.results)] {
                spell(state, typed, |types, _| {
                    types.extend(spelled);
                    Ok(())
                })?;
            }
            Ok(())
        }
        _ => unreachable!("{element:?} is read elsewhere"),
    }
}

/// Records the types that `read` adds. It is told whether there must be exactly one.
#[inline]
fn spell(
    state: &mut OpState,
    typed: Typed,
    read: impl FnOnce(&mut Vec<Type>, bool) -> Result,
) -> Result {
    let signature = state.kind().signature();
    let Fields { types, groups, all_operand_types, all_result_types, .. } = &mut state.fields;
    let (range, is_one) = match typed {
        Typed::AllOperands => (all_operand_types, false),
        Typed::AllResults => (all_result_types, false),
        Typed::Group(field) => {
            let (index, def) = locate(signature, field).expect("only values have spelled types");
            (&mut groups[index].types, def.arity == Arity::One)
        }
    };
    let start = types.len();
    read(types, is_one)?;
    *range = Some(start..types.len());
    Ok(())
}

/// Divides the types of all operands, and of all results, among their groups.
fn divide_types(state: &mut OpState) -> Result {
    let Signature { operands, result_count, .. } = state.kind().signature();
    let Fields { groups, all_operand_types, all_result_types, .. } = &mut state.fields;
    let mut fits = true;
    if let Some(Range { mut start, end }) = all_operand_types.take() {
        for group in &mut groups[..operands.len()] {
            group.types = Some(start..start + group.operands.len());
            start += group.operands.len();
        }
        fits &= start == end;
    }
    if let Some(all) = all_result_types.take() {
        let mut end = all.start;
        for (index, group) in groups[operands.len()..].iter_mut().enumerate() {
            let range = result_count.range(all.len(), index);
            end = all.start + range.end;
            group.types = Some(all.start + range.start..end);
        }
        fits &= end == all.end;
    }
    if fits { Ok(()) } else { Err(error(state, "has too many or too few types")) }
}

#[cold]
fn error(state: &OpState, message: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::at(state.offset(), format_args!("'{}' {message}", state.kind().name()))
}

/// The type of a field: as spelled, or else as its rule says.
#[inline(always)]
fn type_of(cx: &Context, state: &OpState, field: Field) -> Option<Type> {
    let (group, def) = match field {
        Field::Attr(slot) => return state.get(slot)?.ty(cx),
        _ => locate(state.kind().signature(), field)?,
    };
    match &state.fields.groups[group].types {
        Some(range) => state.fields.types[range.clone()].first().copied(),
        None => infer_source(cx, state, def),
    }
}

#[inline(never)]
fn infer_source(cx: &Context, state: &OpState, def: &ValueDef) -> Option<Type> {
    def.rule.infer(cx, |source| type_of(cx, state, source))
}

#[inline(always)]
fn infer(cx: &Context, state: &OpState, def: &ValueDef) -> Result<Type> {
    let ty = def.rule.infer(cx, |source| type_of(cx, state, source));
    ty.ok_or_else(|| no_type(state, def))
}

#[cold]
fn no_type(state: &OpState, def: &ValueDef) -> Diagnostic {
    error(state, format_args!("has types from which that of '{}' doesn't follow", def.name))
}

#[inline]
fn resolve(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (cx, signature) = (parser.context(), state.kind().signature());
    for (index, def) in signature.operands.iter().enumerate() {
        let Group { operands, types } = state.fields.groups[index].clone();
        if let Some(types) = types {
            let (operands, types) = (&state.fields.operands[operands], &state.fields.types[types]);
            parser.resolve_all(state.offset, operands, types, &mut state.operands)?;
        } else if !operands.is_empty() {
            let ty = infer(cx, state, def)?;
            parser.resolve_each(&state.fields.operands[operands], ty, &mut state.operands)?;
        }
        state.end_group();
    }
    for (index, def) in signature.results.iter().enumerate() {
        match state.fields.groups[signature.operands.len() + index].types.clone() {
            Some(types) => types.for_each(|at| state.result_types.push(state.fields.types[at])),
            None if def.arity == Arity::One => state.result_types.push(infer(cx, state, def)?),
            None => {}
        }
    }
    Ok(())
}
