//! `dense<...>`, `sparse<...>` and `array<...>`.

use num_bigint::{BigInt, Sign};

use super::Printer;
use super::attrs::is_unsigned;
use crate::attrs::{DenseArrayAttr, ElementsAttr, SparseAttr, StringElementsAttr};
use crate::number::{Float, Int};
use crate::types::{ComplexType, Type, TypeKind, element_count};

impl Printer<'_> {
    pub(super) fn dense_array(&mut self, DenseArrayAttr { element, bits }: &DenseArrayAttr) {
        self.delimited("array<", if bits.is_empty() { "" } else { ": " }, [*element], Self::ty);
        self.delimited("", ">", bits, |printer, bits| {
            printer.element(&bits.to_le_bytes(), *element);
        });
    }

    pub(super) fn elements(&mut self, elements: &ElementsAttr) {
        let element = elements.element_type(self.cx);
        // An option decides the text, so a type around this must not remember it.
        self.is_file_scoped = true;
        if elements.is_splat() {
            self.element(elements.bytes(0), element);
        } else if elements.len() <= self.options.most_listed_elements {
            self.listed_elements(elements);
        } else if element.bit_width(self.cx) == Some(1) {
            let pack = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
            self.hex_string(&[&Vec::from_iter(elements.stored_bytes().chunks(8).map(pack))]);
        } else {
            self.hex_string(&[elements.stored_bytes()]);
        }
    }

    fn listed_elements(&mut self, elements: &ElementsAttr) {
        let element = elements.element_type(self.cx);
        self.lists(elements.ty(), |printer, index| printer.element(elements.bytes(index), element));
    }

    pub(super) fn string_elements(&mut self, elements: &StringElementsAttr) {
        match elements.stored() {
            [splat] => self.string(splat),
            all => self.lists(elements.ty(), |printer, index| printer.string(&all[index as usize])),
        }
    }

    pub(super) fn sparse(&mut self, SparseAttr { indices, values, .. }: &SparseAttr) {
        let Some(indices) = indices.get::<ElementsAttr>(self.cx) else { return };
        match indices.ty().shape(self.cx).and_then(|shape| shape.first()?.as_static()) {
            Some(0) => return,
            _ if indices.is_empty() => self.text("[[]]"),
            // One number reads back as one index, so it can't stand for several equal ones.
            Some(1) if indices.is_splat() => self.elements(indices),
            _ => self.listed_elements(indices),
        }
        self.text(", ");
        values.get(self.cx).into_iter().for_each(|numbers| self.elements(numbers));
        values.get(self.cx).into_iter().for_each(|strings| self.string_elements(strings));
    }

    /// Prints each element of a shaped type by its row-major index, in nested lists.
    fn lists(&mut self, ty: Type, mut element: impl FnMut(&mut Self, u64)) {
        // A list opens at each multiple of the number of elements that it holds.
        let shape = ty.shape(self.cx).unwrap_or_default();
        let sizes = shape.iter().rev().filter_map(|size| size.as_static());
        let spans = Vec::from_iter(sizes.scan(1u64, |span, size| {
            *span = span.saturating_mul(size as u64);
            Some(*span)
        }));
        let lists_at =
            |index: u64| spans.iter().take_while(|&&span| index.is_multiple_of(span)).count();
        self.each(0..element_count(&shape).unwrap_or(0), |printer, index| {
            printer.out.extend(std::iter::repeat_n('[', lists_at(index)));
            element(printer, index);
            printer.out.extend(std::iter::repeat_n(']', lists_at(index + 1)));
        });
    }

    /// Prints some runs of bytes as one string of digits.
    pub(crate) fn hex_string(&mut self, runs: &[&[u8]]) {
        self.text("\"0x");
        for bytes in runs {
            self.text(&const_hex::encode_upper(bytes));
        }
        self.text("\"");
    }

    /// Prints one element from its little-endian bytes.
    fn element(&mut self, bytes: &[u8], ty: Type) {
        let low_bits =
            || bytes.iter().take(16).rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        match (ty.kind(self.cx), ty.constant_width(self.cx).unwrap_or(0)) {
            (&TypeKind::Complex(ComplexType(part)), _) => {
                let (real, imaginary) = bytes.split_at(bytes.len() / 2);
                self.delimited("(", ",", [real], |printer, bytes| printer.element(bytes, part));
                self.delimited("", ")", [imaginary], |printer, bytes| printer.element(bytes, part));
            }
            (TypeKind::Float(format), _) => {
                Float::from_bits(*format, low_bits()).write(&mut self.out)
            }
            (_, 1) => self.int(Int::new(low_bits() as u64, 1), Type::I1),
            (_, width @ ..=64) => self.int(Int::new(low_bits() as u64, width), ty),
            (kind, width) => {
                let value = BigInt::from_bytes_le(Sign::Plus, bytes);
                let is_negative = !is_unsigned(kind) && value.bit(u64::from(width) - 1);
                self.display(if is_negative { value - (BigInt::from(1) << width) } else { value });
            }
        }
    }
}
