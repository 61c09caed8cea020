//! `dense<...>` and `array<...>`.

use super::Parser;
use super::cursor::hex_byte;
use super::numbers::Number;
use crate::attrs::{Attr, DenseArrayAttr, ElementsAttr};
use crate::diagnostic::Result;
use crate::number::Int;
use crate::types::{ComplexType, Extent, Type, TypeKind, element_count};

impl Parser<'_> {
    /// Takes what follows `dense`. The type comes last, so the elements are read a second time
    /// once it is known; that needs no memory for tokens.
    pub(super) fn elements(&mut self, ty: Option<Type>) -> Result<Attr> {
        let open = self.offset;
        if !self.at("<") {
            return Err(self.expected("'<'"));
        }
        self.skip_angled(open)?;
        let ty = ty.map_or_else(|| self.colon_type(), Ok)?;
        let end = self.previous_end;

        let is_constant = matches!(ty.kind(self.cx), TypeKind::Vector(_) | TypeKind::Tensor(_));
        let shape = ty.shape(self.cx).filter(|shape| is_constant && element_count(shape).is_some());
        let element = ty.scalar(self.cx);
        let (Some(shape), Some(_)) = (shape, ElementsAttr::element_size(self.cx, element)) else {
            let message = "the type must be a vector or tensor of numbers, with a static shape";
            return Err(self.error_at(open, message));
        };

        let mut data = Vec::new();
        self.advance_to(open + 1);
        match self.peek() {
            b'>' => {}
            b'"' => data = self.hex_string()?,
            b'[' => self.element_lists(&shape, element, &mut data)?,
            _ => self.element(element, &mut data)?,
        }
        self.expect(">")?;
        self.advance_to(end);
        let elements = ElementsAttr::from_bytes(self.cx, ty, data).ok_or_else(|| {
            self.error_at(open, format_args!("these elements don't fill {}", ty.display(self.cx)))
        })?;
        Ok(self.cx.attr(elements))
    }

    fn hex_string(&mut self) -> Result<Vec<u8>> {
        let (start, text) = (self.offset, self.string_literal()?);
        let digits = text.strip_prefix(b"0x").filter(|digits| digits.len() % 2 == 0);
        digits
            .and_then(|digits| digits.chunks(2).map(|pair| hex_byte(pair[0], pair[1])).collect())
            .ok_or_else(|| self.error_at(start, "expected \"0x\" and pairs of hexadecimal digits"))
    }

    fn element_lists(&mut self, shape: &[Extent], element: Type, data: &mut Vec<u8>) -> Result {
        let Some((&size, inner)) = shape.split_first() else { return self.element(element, data) };
        let (start, mut count) = (self.offset, 0);
        self.expect("[")?;
        self.each_until("]", |parser| {
            count += 1;
            parser.nested(|parser| parser.element_lists(inner, element, data))
        })?;
        match size {
            Extent::Static(size) if size != count => {
                Err(self.error_at(start, format_args!("expected {size} elements, found {count}")))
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
            TypeKind::Integer(integer) => matches!(integer.width, 1 | 8 | 16 | 32 | 64),
            TypeKind::Float(format) => matches!(format.width(), 8 | 16 | 32 | 64),
            _ => false,
        })?;
        let mut bits = Vec::new();
        if self.eat(":") {
            self.each(|parser| {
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
