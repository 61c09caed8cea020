//! Attributes.

use super::Printer;
use super::aliases::Item;
use crate::attrs::{Attr, AttrKind, DistinctAttr, EnumAttr, EnumStyle, NamedAttr};
use crate::number::{FloatFormat, Int};
use crate::recursive;
use crate::types::{Extent, IntegerType, Signedness, Type, TypeKind};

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
    #[recursive]
    pub fn attr_without_type(&mut self, attr: Attr) {
        match attr.kind(self.cx) {
            AttrKind::Unit(_) => self.text("unit"),
            AttrKind::Integer(integer) => self.int(integer.value, integer.ty),
            AttrKind::WideInteger(integer) => self.display(&integer.value),
            AttrKind::Float(value) => value.write(&mut self.out),
            AttrKind::String(name) => self.string(name.as_str(self.cx)),
            AttrKind::Bytes(bytes) => self.string(&bytes.0),
            AttrKind::TypedString(string) => self.attr_without_type(string.text),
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
            AttrKind::StringElements(elements) => {
                self.delimited("dense<", ">", [elements], Self::string_elements)
            }
            AttrKind::Sparse(sparse) => self.delimited("sparse<", ">", [sparse], Self::sparse),
            AttrKind::DenseArray(array) => self.dense_array(array),
            AttrKind::Strided(layout) => {
                self.delimited("strided<[", "]", layout.strides.iter().copied(), Self::extent);
                if layout.offset != Extent::Static(0) {
                    self.text(", offset: ");
                    self.extent(layout.offset);
                }
                self.text(">");
            }
            AttrKind::Enum(attr) => self.enum_attr(attr),
            AttrKind::Opaque(opaque) => self.opaque("#", opaque.dialect, opaque.text),
            AttrKind::Dialect(attr) => attr.print(self),
            AttrKind::AffineMap(_)
            | AttrKind::IntegerSet(_)
            | AttrKind::Location(_)
            | AttrKind::Distinct(_)
            | AttrKind::DenseResource(_) => {
                if !self.abbreviate(Item::Attr(attr)) {
                    self.file_scoped_attr(attr);
                }
            }
        }
    }

    /// Spells out an attribute that may have an alias.
    pub(super) fn file_scoped_attr(&mut self, attr: Attr) {
        match attr.kind(self.cx) {
            AttrKind::AffineMap(map) => self.display(format_args!("affine_map<{map}>")),
            AttrKind::IntegerSet(set) => self.display(format_args!("affine_set<{set}>")),
            AttrKind::Location(_) => self.delimited("loc(", ")", [attr], Self::spelled_location),
            &AttrKind::Distinct(DistinctAttr { id, value }) => {
                let number = self.distinct_number(attr).unwrap_or(id);
                self.delimited("distinct[", "]", [number], Self::integer);
                self.delimited("<", ">", Some(value).filter(|&v| v != Attr::UNIT), Self::attr);
            }
            AttrKind::DenseResource(resource) => {
                self.delimited("dense_resource<", ">", [resource.name.as_str(self.cx)], Self::name);
            }
            _ => self.attr_without_type(attr),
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
    pub(super) fn int(&mut self, value: Int, ty: Type) {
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
}

pub(super) fn is_unsigned(kind: &TypeKind) -> bool {
    matches!(kind, TypeKind::Integer(IntegerType { signedness: Signedness::Unsigned, .. }))
}
