//! Printing an op by its format.

use super::{Element, Format, Step, Typed};
use crate::attrs::{AttrCodec, Extents};
use crate::def::{Arity, Field, PartDef};
use crate::ir::{Ir, Op, Value};
use crate::print::{OpPrinter, RegionStyle};
use crate::types::{Extent, Type};

/// The positions of the regions or successors in a group.
fn part_range(groups: &[PartDef], group: usize, total: usize) -> std::ops::Range<usize> {
    group..if groups[group].arity == Arity::Variadic { total } else { group + 1 }
}

fn types(ir: &Ir, op: Op, typed: Typed) -> impl Iterator<Item = Type> + Clone {
    let (operands, results): (&[Value], _) = match typed {
        Typed::AllOperands => (&op.operands(ir)[..op.declared_operand_count(ir)], None),
        Typed::AllResults => (&[], Some(op.results(ir))),
        Typed::Group(Field::Operand(group)) => (op.operand_group(ir, group), None),
        Typed::Group(Field::Result(group)) => (&[], Some(op.result_group(ir, group))),
        Typed::Group(Field::Attr(_)) => (&[], None),
    };
    operands.iter().copied().chain(results.into_iter().flatten()).map(|value| value.ty(ir))
}

fn is_present(ir: &Ir, op: Op, element: &Element) -> bool {
    match *element {
        Element::Operands(group) => !op.operand_group(ir, group).is_empty(),
        Element::Attr(slot) => op.attr(ir, slot).is_some(),
        Element::Regions(group) => {
            op.regions(ir).get(group).is_some_and(|region| !region.is_empty(ir))
        }
        Element::Successors(group) => group < op.edges(ir).len(),
        Element::Types(typed) => types(ir, op, typed).next().is_some(),
        _ => true,
    }
}

impl Format {
    #[inline]
    pub(crate) fn print(&self, printer: &mut OpPrinter, op: Op) {
        let ir = printer.ir();
        let mut index = 0;
        while let Some(Step { element, space_before }) = self.steps.get(index) {
            index += 1;
            match *element {
                Element::Optional { length, anchor, .. } => {
                    if !is_present(ir, op, &self.steps[index + anchor].element) {
                        index += length;
                    }
                }
                Element::AttrDict => printer.attr_dict(op, &self.shown),
                Element::AttrDictWithKeyword => printer.attr_dict_with_keyword(op, &self.shown),
                _ => {
                    printer.spaced_if(*space_before, |printer| print_element(element, printer, op))
                }
            }
        }
    }
}

#[inline(always)]
fn print_element(element: &Element, printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir();
    match *element {
        Element::Keyword(text) | Element::Punctuation(text) => printer.text(text),
        Element::Operands(group) => printer.values(op.operand_group(ir, group)),
        Element::Types(Typed::Group(Field::Operand(group))) => {
            printer.types(op.operand_group(ir, group).iter().map(|value| value.ty(ir)));
        }
        Element::Types(Typed::Group(Field::Result(group))) => {
            printer.types(op.result_group(ir, group).types(ir));
        }
        _ => print_rare_element(element, printer, op),
    }
}

#[inline(never)]
fn print_rare_element(element: &Element, printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir();
    let signature = op.kind(ir).signature();
    match *element {
        Element::Attr(slot) => {
            let def = &signature.attrs[usize::from(slot.0)];
            if let Some(attr) = op.attr_or_default(ir, slot) {
                (def.print)(printer, attr);
            }
        }
        Element::Mixed(group, slot) => {
            let extents = op.attr(ir, slot).and_then(|attr| Extents::decode(ir, attr));
            let mut values = op.operand_group(ir, group).iter();
            printer.delimited("[", "]", extents.unwrap_or_default(), |printer, extent| {
                if extent == Extent::Dynamic
                    && let Some(&value) = values.next()
                {
                    printer.value(value);
                } else {
                    printer.extent(extent);
                }
            });
        }
        Element::Regions(group) => {
            let regions =
                &op.regions(ir)[part_range(signature.regions, group, op.regions(ir).len())];
            printer.each(regions, |printer, &region| printer.region(region, RegionStyle::SHORTEST));
        }
        Element::Successors(group) => {
            let edges = part_range(signature.successors, group, op.edges(ir).len());
            printer.each(edges, |printer, edge| printer.successor(op, edge));
        }
        Element::Types(typed) => printer.types(types(ir, op, typed)),
        Element::Signature(inputs, results) => {
            printer.function_type(types(ir, op, inputs), types(ir, op, results));
        }
        _ => unreachable!("{element:?} is printed elsewhere"),
    }
}
