//! The generic syntax, which every op has:
//! `"name"(operands)[successors] <{..}> (regions) {..} : type`.
//!
//! The IR stores the sizes of operand groups and of each successor's arguments with the op. This
//! syntax has them as attributes, so they are taken out when reading and made up when printing.

use crate::attrs::{Attr, AttrCodec, DenseArray, DictionaryAttr, NamedAttr};
use crate::builtin::Unregistered;
use crate::context::Context;
use crate::def::{Arity, OpKind, Signature, Slot, Traits};
use crate::diagnostic::Result;
use crate::ir::{Block, Ir, Op};
use crate::parse::{OpParser, OpState};
use crate::print::{OpPrinter, RegionStyle};

/// The size of each group of operands, counting each group of successors as one.
pub(crate) const SEGMENT_SIZES: &str = "operandSegmentSizes";
/// How many arguments go to each of a variadic group of successors.
const CASE_SIZES: &str = "case_operand_segments";

type Sizes = DenseArray<i32>;

fn has_segment_sizes(kind: OpKind) -> bool {
    let Signature { operands, successors, .. } = kind.signature();
    let varying = operands.iter().filter(|group| group.arity != Arity::One).count();
    kind != Unregistered::KIND && !kind.has(Traits::EQUAL_GROUPS) && varying + successors.len() > 1
}

fn has_case_sizes(kind: OpKind) -> bool {
    let last = kind.signature().successors.last();
    kind != Unregistered::KIND && last.is_some_and(|group| group.arity == Arity::Variadic)
}

impl OpParser<'_> {
    pub(crate) fn generic_op(&mut self, state: &mut OpState) -> Result {
        let (cx, start, name) = (self.context(), self.offset(), self.name_literal()?);
        let kind = self.generic_kind(start, name.as_str(cx))?;
        state.reset(kind, start);
        let operands = self.operands_in("(", ")")?;
        let mut targets = Vec::new();
        if self.eat("[") {
            self.each(|parser| parser.block_label().map(|target| targets.push(target)))?;
            self.expect("]")?;
        }
        let properties = self.at("<").then(|| self.enclosed("<", ">", |p| p.attr())).transpose()?;
        if self.eat("(") {
            self.each(|parser| parser.region(state, &[]).map(drop))?;
            self.expect(")")?;
        }
        let mut attrs = if self.at("{") { self.named_attrs()? } else { Vec::new() };
        self.expect(":")?;
        let (type_start, ty) = (self.offset(), self.function_type()?);
        self.resolve_all(type_start, &operands, &ty.inputs, &mut state.operands)?;
        state.result_types = ty.results;

        if kind == Unregistered::KIND {
            state.set(Unregistered::OP_NAME, cx.attr(name));
            state.set(Unregistered::PROPERTIES, properties);
            targets.into_iter().for_each(|target| state.add_successor(target, &[]));
            state.discardable = attrs;
            return Ok(());
        }
        let error = |message| self.error_at(start, format_args!("'{}' {message}", kind.name()));
        if let Some(properties) = properties {
            let dictionary = properties.get::<DictionaryAttr>(cx);
            attrs.extend(
                dictionary.ok_or_else(|| error("needs a dictionary of properties"))?.entries(),
            );
        }
        split_operands(cx, state, &targets, &mut attrs)
            .ok_or_else(|| error("has operands that don't fit its groups and their sizes"))?;
        attrs.iter().for_each(|attr| state.set_named(cx, attr.name.as_str(cx), attr.value));
        Ok(())
    }
}

/// Divides the operands among the groups and the successors, and removes the sizes from `attrs`.
fn split_operands(
    cx: &Context,
    state: &mut OpState,
    targets: &[Block],
    attrs: &mut Vec<NamedAttr>,
) -> Option<()> {
    let (kind, total) = (state.kind(), state.operands.len());
    let Signature { operands: groups, successors, segmented, .. } = kind.signature();
    let mut take = |name: &str| -> Option<Vec<usize>> {
        let index = attrs.iter().position(|attr| attr.name.as_str(cx) == name)?;
        let sizes = Sizes::decode(cx, attrs.remove(index).value)?;
        sizes.into_iter().map(|size| size.try_into().ok()).collect()
    };

    if kind.has(Traits::EQUAL_GROUPS) {
        state.segments.resize(groups.len(), (total / groups.len()) as u32);
    }
    let mut passed = match successors.len() {
        _ if has_segment_sizes(kind) => {
            let mut sizes = take(SEGMENT_SIZES)?;
            let is_whole = sizes.len() == groups.len() + successors.len();
            let passed = (is_whole && sizes.iter().sum::<usize>() == total)
                .then(|| sizes.split_off(groups.len()))?;
            state.segments.extend(sizes.iter().filter(|_| *segmented).map(|&size| size as u32));
            passed
        }
        0 => vec![0; targets.len()],
        _ => vec![total.checked_sub(groups.len())?],
    };
    if has_case_sizes(kind) {
        let (cases, sum) = (take(CASE_SIZES)?, passed.pop()?);
        passed.extend((cases.iter().sum::<usize>() == sum).then_some(cases)?);
    }
    if passed.len() != targets.len() {
        return None;
    }
    let mut args = &state.operands.split_off(total - passed.iter().sum::<usize>())[..];
    for (&target, count) in targets.iter().zip(passed) {
        state.add_successor(target, args.split_off(..count)?);
    }
    Some(())
}

impl OpPrinter<'_> {
    /// Prints an op in the generic syntax, without the names of its results.
    pub fn generic_op(&mut self, op: Op) {
        let ir = self.ir();
        self.string(op.name(ir));
        self.delimited("(", ")", op.operands(ir).iter().copied(), Self::value);
        if !op.edges(ir).is_empty() {
            self.delimited("[", "]", op.edges(ir), |printer, edge| {
                printer.block_label(edge.target)
            });
        }
        // Aliases are numbered by their mentions in regions, then in types, then in attributes.
        let start = self.mention_count();
        if let Some(properties) = properties(ir, op) {
            self.delimited(" <", ">", [properties], |printer, attr| printer.attr(attr));
        }
        let after_properties = self.mention_count();
        if !op.regions(ir).is_empty() {
            self.delimited(" (", ")", op.regions(ir), |printer, &region| {
                printer.region(region, RegionStyle::GENERIC);
            });
        }
        let attrs_start = start + self.mention_count() - after_properties;
        self.move_mentions_up(start, after_properties);
        let others = declared_attrs(ir, op, false)
            .filter_map(|(name, value)| Some(NamedAttr { name: ir.name(name), value: value? }))
            .chain(op.discardable_attrs(ir).iter().copied());
        self.optional_dictionary(DictionaryAttr::new(ir, others).entries());
        self.text(" : ");
        let types_start = self.mention_count();
        self.function_type(op.operand_types(ir), op.results(ir).types(ir));
        self.move_mentions_up(attrs_start, types_start);
    }
}

/// The declared attributes that are properties, or those that are not.
fn declared_attrs(
    ir: &Ir,
    op: Op,
    are_properties: bool,
) -> impl Iterator<Item = (&'static str, Option<Attr>)> {
    let def = op.kind(ir).def();
    let all = (0..).map(Slot).zip(def.signature.attrs).zip(op.attrs(ir));
    all.filter(move |((slot, _), _)| def.outside_properties.contains(slot) != are_properties)
        .map(|((_, def), attr)| (def.name, attr.or(def.default(ir))))
}

fn properties(ir: &Ir, op: Op) -> Option<Attr> {
    if let Some(unregistered) = op.get::<Unregistered>(ir) {
        return unregistered.properties(ir);
    }
    let (kind, signature) = (op.kind(ir), op.kind(ir).signature());
    let mut entries = Vec::from_iter(declared_attrs(ir, op, true));

    let mut passed = Vec::from_iter(op.edges(ir).iter().map(|edge| edge.args as i32));
    if has_case_sizes(kind) {
        let cases = passed.split_off(passed.len().min(signature.successors.len() - 1));
        passed.push(cases.iter().sum());
        entries.push((CASE_SIZES, Some(Sizes::encode(ir, cases))));
    }
    if has_segment_sizes(kind) {
        let groups =
            (0..signature.operands.len()).map(|group| op.operand_range(ir, group).len() as i32);
        entries.push((SEGMENT_SIZES, Some(Sizes::encode(ir, groups.chain(passed).collect()))));
    }
    let named = entries
        .into_iter()
        .filter_map(|(name, value)| Some(NamedAttr { name: ir.name(name), value: value? }));
    let dictionary = DictionaryAttr::new(ir, named);
    (!dictionary.entries().is_empty()).then(|| ir.attr(dictionary))
}
