//! Numeric literals.

use num_bigint::{BigInt, BigUint, Sign};

use super::Parser;
use crate::attrs::{Attr, IntegerAttr, WideIntegerAttr};
use crate::diagnostic::{Diagnostic, Result};
use crate::number::{Float, FloatFormat, Int};
use crate::types::{IntegerType, Signedness, Type, TypeKind};

/// The most characters in a number. Converting a longer one would take quadratic time.
const MAX_LITERAL_LENGTH: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
enum Notation {
    Decimal,
    Hexadecimal,
    Float,
}

/// A number whose type isn't known yet.
#[derive(Clone, Copy)]
pub(super) struct Literal<'s> {
    offset: usize,
    is_negative: bool,
    notation: Notation,
    /// Without a sign or `0x`.
    digits: &'s str,
}

/// A number of a known type.
pub(super) enum Number {
    Int(Int),
    Wide(BigInt),
    Float(Float),
}

impl Literal<'_> {
    /// The type of the literal when none is given.
    pub(super) fn default_type(self) -> Type {
        if self.notation == Notation::Float { Type::F64 } else { Type::I64 }
    }

    fn radix(self) -> u32 {
        if self.notation == Notation::Hexadecimal { 16 } else { 10 }
    }

    fn error(self, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::at(self.offset, message)
    }

    #[inline]
    fn small_integer(self) -> Option<i128> {
        let magnitude = i128::from(u64::from_str_radix(self.digits, self.radix()).ok()?);
        Some(if self.is_negative { -magnitude } else { magnitude })
    }

    /// A signless integer may be written as signed or as unsigned.
    #[inline]
    fn integer(self, IntegerType { width, signedness }: IntegerType) -> Option<Number> {
        let sign_bits = u32::from(self.is_negative || signedness == Signedness::Signed);
        if self.is_negative && signedness == Signedness::Unsigned {
            return None;
        }
        if width <= 64 {
            let value = self.small_integer()?;
            let bits = 128 - (if value < 0 { !value } else { value }).leading_zeros();
            let fits = value == 0 || bits + sign_bits <= width;
            return fits.then(|| Number::Int(Int::new(value as u64, width)));
        }
        let magnitude = BigUint::parse_bytes(self.digits.as_bytes(), self.radix())?;
        let sign = if self.is_negative { Sign::Minus } else { Sign::Plus };
        let value = BigInt::from_biguint(sign, magnitude);
        let bits = (if self.is_negative { !&value } else { value.clone() }).bits();
        let wraps = signedness == Signedness::Signless && bits == u64::from(width);
        (bits + u64::from(sign_bits) <= u64::from(width))
            .then(|| Number::Wide(if wraps { value - (BigInt::from(1) << width) } else { value }))
    }

    fn float(self, format: FloatFormat) -> Result<Float> {
        match self.notation {
            Notation::Float if self.is_negative => {
                Float::parse_decimal(format, &format!("-{}", self.digits))
            }
            Notation::Float => Float::parse_decimal(format, self.digits),
            Notation::Decimal => return Err(self.error("a float needs a decimal point")),
            Notation::Hexadecimal => u128::from_str_radix(self.digits, 16)
                .ok()
                .filter(|bits| !self.is_negative && 128 - bits.leading_zeros() <= format.width())
                .map(|bits| Float::from_bits(format, bits)),
        }
        .ok_or_else(|| self.error(format_args!("this is not a value of {}", format.keyword())))
    }
}

impl<'s> Parser<'s> {
    /// Whether a number is next.
    pub fn at_number(&self) -> bool {
        self.peek().is_ascii_digit() || self.at("-") && !self.at("->")
    }

    /// Whether a digit is next, or a minus sign directly before one.
    pub(crate) fn at_integer(&self) -> bool {
        self.ahead(usize::from(self.at("-"))).is_ascii_digit()
    }

    #[inline]
    pub(super) fn literal(&mut self) -> Result<Literal<'s>> {
        let (offset, is_negative) = (self.offset(), self.eat("-"));
        let digits_from = |start| self.scan(start, |byte| byte.is_ascii_digit());
        let (mut length, mut notation) = (digits_from(0), Notation::Decimal);
        if length == 0 {
            return Err(self.expected("a number"));
        } else if self.ahead(length) == b'.' {
            notation = Notation::Float;
            length = digits_from(length + 1);
            let exponent = length + 1 + usize::from(matches!(self.ahead(length + 1), b'+' | b'-'));
            if self.ahead(length) | 0x20 == b'e' && self.ahead(exponent).is_ascii_digit() {
                length = digits_from(exponent);
            }
        } else if let [b'0', b'x', digits @ ..] = self.rest
            && self.ahead(2).is_ascii_hexdigit()
        {
            self.rest = digits;
            notation = Notation::Hexadecimal;
            length = self.scan(0, |byte| byte.is_ascii_hexdigit());
        }
        if length > MAX_LITERAL_LENGTH {
            let message = format_args!("a number is limited to {MAX_LITERAL_LENGTH} characters");
            return Err(self.error_at(offset, message));
        }
        Ok(Literal { offset, is_negative, notation, digits: self.take(length) })
    }

    /// Takes an integer that fits a `T`.
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let literal = self.literal()?;
        if literal.notation == Notation::Float {
            return Err(literal.error("expected an integer, found a float"));
        }
        let value = literal.small_integer().and_then(|value| value.try_into().ok());
        value.ok_or_else(|| literal.error("this integer is out of range"))
    }

    /// Takes a float without a type after it.
    pub fn float(&mut self, format: FloatFormat) -> Result<Float> {
        self.literal()?.float(format)
    }

    /// Takes a number without a type after it, as a value of an integer or float type.
    pub fn number_of_type(&mut self, ty: Type) -> Result<Attr> {
        let literal = self.literal()?;
        self.number_attr(literal, ty)
    }

    #[inline]
    pub(super) fn number_attr(&self, literal: Literal, ty: Type) -> Result<Attr> {
        Ok(match self.number(literal, ty)? {
            Number::Int(value) => self.cx.attr(IntegerAttr { ty, value }),
            Number::Wide(value) => self.cx.attr(WideIntegerAttr { ty, value }),
            Number::Float(value) => self.cx.attr(value),
        })
    }

    #[inline]
    pub(super) fn number(&self, literal: Literal, ty: Type) -> Result<Number> {
        let integer = match *ty.kind(self.cx) {
            TypeKind::Float(format) => return literal.float(format).map(Number::Float),
            TypeKind::Integer(integer) => Some(integer),
            TypeKind::Index(_) => Some(IntegerType { width: 64, signedness: Signedness::Signed }),
            _ => None,
        };
        let integer = integer.filter(|_| literal.notation != Notation::Float);
        integer.and_then(|integer| literal.integer(integer)).ok_or_else(|| {
            literal.error(format_args!("this is not a value of {}", ty.display(self.cx)))
        })
    }
}
