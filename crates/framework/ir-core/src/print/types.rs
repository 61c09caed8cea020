//! Types.

use super::Printer;
use super::aliases::Item;
use crate::attrs::Attr;
use crate::context::Name;
use crate::parse::IDENTIFIER;
use crate::recursive;
use crate::types::{Extent, FunctionType, Signedness, Type, TypeKind};

impl Printer<'_> {
    /// Prints a type.
    #[inline]
    pub fn ty(&mut self, ty: Type) {
        match self.cx.type_entry(ty).text.get() {
            // Inside a recursive type, another type can print differently than outside.
            Some(text) if self.open_types.is_empty() => self.out.push_str(text),
            _ => self.unseen_type(ty),
        }
    }

    fn unseen_type(&mut self, ty: Type) {
        let (start, was_in_type) = (self.out.len(), std::mem::replace(&mut self.is_in_type, true));
        self.is_file_scoped &= was_in_type;
        let kind = ty.kind(self.cx);
        if !(kind.is_file_scoped() && self.abbreviate(Item::Type(ty))) {
            self.type_kind(kind);
        }
        self.is_in_type = was_in_type;
        if !was_in_type && !self.is_file_scoped {
            self.cx.type_entry(ty).text.get_or_init(|| self.out[start..].into());
        }
    }

    /// Prints types with commas between them.
    #[inline]
    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) {
        self.each(types, Self::ty);
    }

    /// Prints what follows the arrow of a function type: one type, or a list in parentheses.
    pub fn result_types(&mut self, types: impl Iterator<Item = Type> + Clone) {
        let mut peek = types.clone();
        match (peek.next(), peek.next()) {
            (Some(only), None) if !only.is::<FunctionType>(self.cx) => self.ty(only),
            _ => self.delimited("(", ")", types, Self::ty),
        }
    }

    /// Prints `(inputs) -> results`.
    pub fn function_type(
        &mut self,
        inputs: impl Iterator<Item = Type>,
        results: impl Iterator<Item = Type> + Clone,
    ) {
        self.delimited("(", ") -> ", inputs, Self::ty);
        self.result_types(results);
    }

    /// Prints an integer or `?`.
    pub fn extent(&mut self, extent: Extent) {
        match extent {
            Extent::Static(number) => self.integer(number),
            Extent::Dynamic => self.text("?"),
        }
    }

    /// Prints the `4x?x` before an element type.
    pub fn shape(&mut self, shape: &[Extent]) {
        for &size in shape {
            self.extent(size);
            self.text("x");
        }
    }

    /// Runs `print` inside the body of a recursive type, which the body may refer to.
    pub fn inside_type(&mut self, ty: Type, print: impl FnOnce(&mut Self)) {
        self.open_types.push(ty);
        print(self);
        self.open_types.pop();
    }

    /// Whether the body of a recursive type is being printed.
    pub fn is_inside_type(&self, ty: Type) -> bool {
        self.open_types.contains(&ty)
    }

    #[recursive]
    pub(super) fn type_kind(&mut self, kind: &TypeKind) {
        match kind {
            TypeKind::Integer(integer) => {
                self.text(match integer.signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                });
                self.integer(integer.width);
            }
            TypeKind::Index(_) => self.text("index"),
            TypeKind::Float(format) => self.text(format.keyword()),
            TypeKind::None(_) => self.text("none"),
            TypeKind::Vector(vector) => {
                self.text("vector<");
                for dim in &vector.dims {
                    let (open, close) = if dim.scalable { ("[", "]x") } else { ("", "x") };
                    self.delimited(open, close, [dim.size], Self::integer);
                }
                self.shaped_end(vector.element, []);
            }
            TypeKind::MemRef(memref) => {
                self.text("memref<");
                self.shape(&memref.shape);
                self.shaped_end(memref.element, [memref.layout, memref.memory_space]);
            }
            TypeKind::UnrankedMemRef(memref) => {
                self.text("memref<*x");
                self.shaped_end(memref.element, [memref.memory_space]);
            }
            TypeKind::Tensor(tensor) => {
                self.text("tensor<");
                self.shape(&tensor.shape);
                self.ty(tensor.element);
                self.delimited(
                    if tensor.encoding.is_some() { ", " } else { "" },
                    ">",
                    tensor.encoding,
                    Self::attr,
                );
            }
            TypeKind::UnrankedTensor(tensor) => {
                self.delimited("tensor<*x", ">", [tensor.0], Self::ty)
            }
            TypeKind::Complex(complex) => self.delimited("complex<", ">", [complex.0], Self::ty),
            TypeKind::Tuple(tuple) => {
                self.delimited("tuple<", ">", tuple.0.iter().copied(), Self::ty)
            }
            TypeKind::Function(FunctionType { inputs, results }) => {
                self.function_type(inputs.iter().copied(), results.iter().copied());
            }
            TypeKind::Opaque(opaque) => self.opaque("!", opaque.dialect, opaque.text),
            TypeKind::Dialect(ty) => ty.print(self),
        }
    }

    fn shaped_end<const N: usize>(&mut self, element: Type, attrs: [Option<Attr>; N]) {
        self.ty(element);
        for attr in attrs.into_iter().flatten() {
            self.text(", ");
            self.short_attr(attr);
        }
        self.text(">");
    }

    /// Prints `dialect.text` where that reads back the same, and `dialect<text>` elsewhere.
    pub(super) fn opaque(&mut self, sigil: &str, dialect: Name, text: Name) {
        let text = text.as_str(self.cx);
        let body = text
            .trim_start_matches(|c: char| c.is_ascii() && c != '$' && IDENTIFIER.contains(c as u8));
        let is_pretty = text.starts_with(|c: char| c.is_ascii_alphabetic())
            && (body.is_empty() || body.starts_with('<') && body.ends_with('>'));
        let (open, close) = if is_pretty { (".", "") } else { ("<", ">") };
        self.display(format_args!("{sigil}{}{open}{text}{close}", dialect.as_str(self.cx)));
    }
}
