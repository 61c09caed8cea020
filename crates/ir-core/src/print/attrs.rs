//! Attributes.

use num_bigint::{BigInt, Sign};

use super::Printer;
use crate::attrs::{Attr, AttrKind, ElementsAttr, EnumAttr, EnumStyle, Location, NamedAttr};
use crate::number::{Float, FloatFormat, Int};
use crate::types::{ComplexType, Extent, IntegerType, Signedness, Type, TypeKind};

/// A constant with more elements than this is printed in hexadecimal.
const MOST_LISTED_ELEMENTS: u64 = 100;

impl Printer<'_> {
    /// Prints an attribute, with its type if it has one.
    #[inline]
    pub fn attr(&mut self, attr: Attr) {
        self.attr_without_type(attr);
        let has_own_syntax =
            attr.as_bool().is_some() || matches!(attr.kind(self.cx), AttrKind::Dialect(_));
        if let Some(ty) = attr.ty(self.cx).filter(|_| !has_own_syntax) {
            self.text(" : ");
            self.ty(ty);
        }
    }

    /// Prints an attribute, without the type that a bare number has anyway.
    pub fn short_attr(&mut self, attr: Attr) {
        let is_default = match attr.kind(self.cx) {
            AttrKind::Integer(integer) => integer.ty == Type::I64,
            AttrKind::Float(value) => {
                value.format() == FloatFormat::F64 && value.to_string().contains('.')
            }
            _ => false,
        };
        if is_default { self.attr_without_type(attr) } else { self.attr(attr) }
    }

    /// Prints an attribute without the type after it.
    pub fn attr_without_type(&mut self, attr: Attr) {
        match attr.kind(self.cx) {
            AttrKind::Unit(_) => self.text("unit"),
            AttrKind::Integer(integer) => self.int(integer.value, integer.ty),
            AttrKind::WideInteger(integer) => self.display(&integer.value),
            AttrKind::Float(value) => value.write(&mut self.out),
            AttrKind::String(name) => self.string(name.as_str(self.cx)),
            AttrKind::Bytes(bytes) => self.string(&bytes.0),
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Array(array) => {
                self.delimited("[", "]", array.0.iter().copied(), Self::short_attr)
            }
            AttrKind::Dictionary(dictionary) => self.dictionary(dictionary.entries()),
            AttrKind::SymbolRef(path) => {
                self.symbol_name(path.root);
                for &name in &path.nested {
                    self.text("::");
                    self.symbol_name(name);
                }
            }
            AttrKind::Elements(elements) => {
                self.delimited("dense<", ">", [elements], Self::elements)
            }
            AttrKind::DenseArray(array) => {
                self.delimited(
                    "array<",
                    if array.bits.is_empty() { "" } else { ": " },
                    [array.element],
                    Self::ty,
                );
                self.delimited("", ">", &array.bits, |printer, bits| {
                    printer.element(&bits.to_le_bytes(), array.element);
                });
            }
            AttrKind::Strided(layout) => {
                self.delimited("strided<[", "]", layout.strides.iter().copied(), Self::extent);
                if layout.offset != Extent::Static(0) {
                    self.text(", offset: ");
                    self.extent(layout.offset);
                }
                self.text(">");
            }
            AttrKind::AffineMap(map) => self.display(format_args!("affine_map<{map}>")),
            AttrKind::IntegerSet(set) => self.display(format_args!("affine_set<{set}>")),
            AttrKind::Location(_) => self.delimited("loc(", ")", [attr], Self::location),
            AttrKind::Enum(attr) => self.enum_attr(attr),
            AttrKind::Opaque(opaque) => self.opaque("#", opaque.dialect, opaque.text),
            AttrKind::Dialect(attr) => attr.print(self),
        }
    }

    /// Prints a space and a dictionary, unless it is empty.
    pub fn optional_dictionary(&mut self, entries: &[NamedAttr]) {
        if !entries.is_empty() {
            self.text(" ");
            self.dictionary(entries);
        }
    }

    fn dictionary(&mut self, entries: &[NamedAttr]) {
        let cx = self.cx;
        self.named_attrs(entries.iter().map(|entry| (entry.name.as_str(cx), entry.value)));
    }

    pub(super) fn named_attrs<'n>(&mut self, entries: impl IntoIterator<Item = (&'n str, Attr)>) {
        self.delimited("{", "}", entries, |printer, (name, value)| {
            printer.name(name);
            if value != Attr::UNIT {
                printer.text(" = ");
                printer.attr(value);
            }
        });
    }

    #[inline]
    fn int(&mut self, value: Int, ty: Type) {
        if ty == Type::I1 {
            self.text(if value.is_zero() { "false" } else { "true" });
        } else if ty != Type::I32 && is_unsigned(ty.kind(self.cx)) {
            self.integer(value.unsigned());
        } else {
            self.integer(value.signed());
        }
    }

    fn enum_attr(&mut self, &EnumAttr { def, value }: &EnumAttr) {
        self.text("#");
        if let EnumStyle::Spaced = def.style {
            self.text(&def.name.replacen('.', "<", 1));
            self.text(" ");
        } else {
            self.text(def.name);
            self.text("<");
        }
        def.print_keywords(self, value);
        self.text(">");
    }

    fn elements(&mut self, elements: &ElementsAttr) {
        let element = elements.ty().scalar(self.cx);
        if elements.is_splat() {
            return self.element(elements.bytes(0), element);
        } else if elements.len() > MOST_LISTED_ELEMENTS && element != Type::I1 {
            return self.hex_string(elements.stored_bytes());
        }
        // A list opens at each multiple of the number of elements that it holds.
        let shape = elements.ty().shape(self.cx).unwrap_or_default();
        let sizes = shape.iter().rev().filter_map(|size| size.as_static());
        let spans = Vec::from_iter(sizes.scan(1u64, |span, size| {
            *span = span.saturating_mul(size as u64);
            Some(*span)
        }));
        self.each(0..elements.len(), |printer, index| {
            let lists_at =
                |index: u64| spans.iter().take_while(|&&span| index.is_multiple_of(span)).count();
            printer.out.extend(std::iter::repeat_n('[', lists_at(index)));
            printer.element(elements.bytes(index), element);
            printer.out.extend(std::iter::repeat_n(']', lists_at(index + 1)));
        });
    }

    fn hex_string(&mut self, bytes: &[u8]) {
        let digit = |nibble: u8| char::from(b"0123456789ABCDEF"[usize::from(nibble)]);
        self.text("\"0x");
        self.out.extend(bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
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
            (_, width @ ..=64) => self.int(Int::new(low_bits() as u64, width), ty),
            (kind, width) => {
                let value = BigInt::from_bytes_le(Sign::Plus, bytes);
                let is_negative = !is_unsigned(kind) && value.bit(u64::from(width) - 1);
                self.display(if is_negative { value - (BigInt::from(1) << width) } else { value });
            }
        }
    }

    fn location(&mut self, attr: Attr) {
        match attr.get(self.cx).unwrap_or(&Location::Unknown) {
            Location::Unknown => self.text("unknown"),
            Location::File { name, start, end } => {
                self.string(name.as_str(self.cx));
                self.display(format_args!(":{}:{}", start.0, start.1));
                if end.0 != start.0 {
                    self.display(format_args!(" to {}:{}", end.0, end.1));
                } else if end.1 != start.1 {
                    self.display(format_args!(" to :{}", end.1));
                }
            }
            Location::Named(name, inner) => {
                self.string(name.as_str(self.cx));
                if let Some(inner) = *inner {
                    self.delimited("(", ")", [inner], Self::location);
                }
            }
            Location::CallSite { callee, caller } => {
                self.delimited("callsite(", " at ", [*callee], Self::location);
                self.delimited("", ")", [*caller], Self::location);
            }
            Location::Fused(metadata, parts) => {
                self.text("fused");
                if let Some(metadata) = *metadata {
                    self.delimited("<", ">", [metadata], Self::attr);
                }
                self.delimited("[", "]", parts.iter().copied(), Self::location);
            }
        }
    }
}

fn is_unsigned(kind: &TypeKind) -> bool {
    matches!(kind, TypeKind::Integer(IntegerType { signedness: Signedness::Unsigned, .. }))
}
