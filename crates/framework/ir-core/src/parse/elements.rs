//! `dense<...>`, `sparse<...>`, `dense_resource<...>` and `array<...>`.

use super::Parser;
use super::numbers::Number;
use crate::attrs::{
    Attr, DenseArrayAttr, DenseResourceAttr, ElementsAttr, SparseAttr, StringElementsAttr,
};
use crate::diagnostic::Result;
use crate::number::Int;
use crate::types::{ComplexType, Extent, Shape, TensorType, Type, TypeKind, element_count};

impl Parser<'_> {
    /// Takes what follows `dense`.
    pub(super) fn elements(&mut self, ty: Option<Type>) -> Result<Attr> {
        self.typed_body(ty, |parser, ty, mut shape| {
            parser.element_literal(parser.element_of(ty), &mut shape, |_| ty)
        })
    }

    /// Takes what follows `sparse`.
    pub(super) fn sparse(&mut self, ty: Option<Type>) -> Result<Attr> {
        let (cx, start) = (self.cx, self.offset());
        self.typed_body(ty, |parser, ty, shape| {
            let tensor = |shape: &[Extent], element| {
                cx.ty(TensorType { shape: shape.into(), element, encoding: None })
            };
            let (is_empty, rank) = (parser.at(">"), Extent::Static(shape.len() as i64));
            let mut index_shape = match parser.peek() {
                b'"' => return Err(parser.expected("indices")),
                b'[' if shape.len() == 1 && !parser.at_nested_list() => vec![Extent::Dynamic],
                b'[' => vec![Extent::Dynamic, rank],
                _ => vec![Extent::Static(i64::from(!is_empty)), rank],
            };
            let indices = parser
                .element_literal(Type::I64, &mut index_shape, |all| tensor(all, Type::I64))?;
            if !is_empty {
                parser.expect(",")?;
            }
            let (element, count) = (parser.element_of(ty), &mut index_shape[..1]);
            let values = parser.element_literal(element, count, |count| tensor(count, element))?;

            let is_inside = |all: &ElementsAttr| {
                let mut coordinates = (0..all.len()).zip(shape.iter().cycle());
                coordinates
                    .all(|(at, size)| Some(all.bits(at)) < size.as_static().map(|n| n as u64))
            };
            if !indices.get(cx).is_some_and(is_inside) {
                let message = format_args!("an index is outside {}", ty.display(cx));
                return Err(parser.error_at(start, message));
            }
            Ok(cx.attr(SparseAttr { ty, indices, values }))
        })
    }

    /// Takes what follows `dense_resource`.
    pub(super) fn dense_resource(&mut self, ty: Option<Type>) -> Result<Attr> {
        let name = self.enclosed("<", ">", |parser| parser.name("the name of a resource"))?;
        let (start, ty) = (self.offset(), ty.map_or_else(|| self.colon_type(), Ok)?);
        if ty.element(self.cx).is_none() {
            return Err(self.error_at(start, "the type must be a vector, a tensor or a memref"));
        }
        Ok(self.cx.attr(DenseResourceAttr { name, ty }))
    }

    fn element_of(&self, shaped: Type) -> Type {
        shaped.element(self.cx).expect("a type with a shape has elements")
    }

    fn at_nested_list(&mut self) -> bool {
        let end = self.previous_end();
        let is_nested = self.eat("[") && self.at("[");
        self.advance_to(end);
        is_nested
    }

    /// Takes `<...> : type`. The type comes last, so `body` reads what is between the brackets a
    /// second time once it is known; that needs no memory for tokens.
    fn typed_body(
        &mut self,
        ty: Option<Type>,
        body: impl FnOnce(&mut Self, Type, Shape) -> Result<Attr>,
    ) -> Result<Attr> {
        let open = self.offset();
        if !self.at("<") {
            return Err(self.expected("'<'"));
        }
        self.skip_angled()?;
        let ty = ty.map_or_else(|| self.colon_type(), Ok)?;
        let end = self.previous_end();
        let Some(shape) = ty.shape(self.cx).filter(|shape| element_count(shape).is_some()) else {
            return Err(self.error_at(open, "the type must have a static shape"));
        };
        self.advance_to(open + 1);
        let attr = body(self, ty, shape)?;
        self.expect(">")?;
        self.advance_to(end);
        Ok(attr)
    }

    /// Takes nothing, a splat, or all elements. It fills in the unknown sizes of `shape`, and gives
    /// the elements the type that `ty` makes of it.
    fn element_literal(
        &mut self,
        element: Type,
        shape: &mut [Extent],
        ty: impl Fn(&[Extent]) -> Type,
    ) -> Result<Attr> {
        let (cx, start) = (self.cx, self.offset());
        let attr = if ElementsAttr::element_size(cx, element).is_none() {
            let mut strings = Vec::new();
            self.splat_or_lists(shape, &mut |parser| {
                parser.string_literal().map(|text| strings.push(text.into()))
            })?;
            StringElementsAttr::new(cx, ty(shape), strings).map(|strings| cx.attr(strings))
        } else if self.at("\"") {
            ElementsAttr::from_packed(cx, ty(shape), self.hex_string()?).map(|all| cx.attr(all))
        } else {
            let mut data = Vec::new();
            self.splat_or_lists(shape, &mut |parser| parser.element(element, &mut data))?;
            ElementsAttr::from_bytes(cx, ty(shape), data).map(|all| cx.attr(all))
        };
        attr.ok_or_else(|| {
            self.error_at(
                start,
                format_args!("these elements don't fill {}", ty(shape).display(cx)),
            )
        })
    }

    pub(crate) fn hex_string(&mut self) -> Result<Vec<u8>> {
        let (start, text) = (self.offset(), self.string_literal()?);
        let bytes = const_hex::decode(&*text).ok().filter(|_| text.starts_with(b"0x"));
        bytes.ok_or_else(|| self.error_at(start, "expected \"0x\" and pairs of hexadecimal digits"))
    }

    fn splat_or_lists(
        &mut self,
        shape: &mut [Extent],
        element: &mut impl FnMut(&mut Self) -> Result,
    ) -> Result {
        match self.peek() {
            b'>' => Ok(()),
            b'[' => self.element_lists(shape, element),
            _ => element(self),
        }
    }

    fn element_lists(
        &mut self,
        shape: &mut [Extent],
        element: &mut impl FnMut(&mut Self) -> Result,
    ) -> Result {
        let Some((size, inner)) = shape.split_first_mut() else { return element(self) };
        let (start, mut count) = (self.offset(), 0);
        self.expect("[")?;
        self.each_until("]", |parser| {
            count += 1;
            parser.nested(|parser| parser.element_lists(inner, element))
        })?;
        match std::mem::replace(size, Extent::Static(count)) {
            Extent::Static(size) if size != count => {
                Err(self.error_at(start, format_args!("expected {size} elements, found {count}")))
            }
            _ if count == 0 && !inner.is_empty() => {
                Err(self.error_at(start, "these lists have fewer dimensions than their type"))
            }
            _ => Ok(()),
        }
    }

    fn element(&mut self, ty: Type, data: &mut Vec<u8>) -> Result {
        if let Some(&ComplexType(part)) = ty.get(self.cx) {
            return self.enclosed("(", ")", |parser| {
                parser.element(part, data)?;
                parser.expect(",")?;
                parser.element(part, data)
            });
        }
        let width = ty.constant_width(self.cx).unwrap_or(0) as usize;
        let end = data.len() + width.div_ceil(8).max(1);
        match self.scalar_element(ty)? {
            Number::Int(value) => data.extend(value.unsigned().to_le_bytes()),
            Number::Float(value) => data.extend(value.bits().to_le_bytes()),
            Number::Wide(value) => {
                let mask = (num_bigint::BigInt::from(1) << width) - 1;
                data.extend(num_bigint::BigInt::to_bytes_le(&(value & mask)).1);
            }
        }
        data.resize(end, 0);
        Ok(())
    }

    fn scalar_element(&mut self, ty: Type) -> Result<Number> {
        if ty.bit_width(self.cx) == Some(1) && (self.at_keyword("true") || self.at_keyword("false"))
        {
            return Ok(Number::Int(Int::from_bool(self.identifier("a boolean")? == "true")));
        }
        let literal = self.literal()?;
        self.number(literal, ty)
    }

    /// Takes what is between the brackets of `array<i32: 1, 2>`.
    pub(super) fn dense_array(&mut self) -> Result<Attr> {
        let element = self.type_where("an array's element", |kind| match kind {
            TypeKind::Integer(integer) => {
                integer.width == 1 || matches!(integer.width, 8..=64) && integer.width % 8 == 0
            }
            TypeKind::Float(format) => matches!(format.width(), 8 | 16 | 32 | 64),
            _ => false,
        })?;
        let mut bits = Vec::new();
        if self.eat(":") {
            self.each(|parser| {
                if element == Type::I1 && parser.at_number() {
                    return Err(parser.expected("'true' or 'false'"));
                }
                bits.push(match parser.scalar_element(element)? {
                    Number::Int(value) => value.unsigned(),
                    Number::Float(value) => value.bits() as u64,
                    Number::Wide(_) => unreachable!("an array's elements have at most 64 bits"),
                });
                Ok(())
            })?;
        }
        Ok(self.cx.attr(DenseArrayAttr { element, bits: bits.into() }))
    }
}
