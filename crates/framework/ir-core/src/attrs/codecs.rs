//! Typed views of the attributes that ops declare.

use std::marker::PhantomData;

use super::{ArrayAttr, Attr, DenseArrayAttr, DictionaryAttr, SymbolRef};
use crate::context::{Context, Name};
use crate::diagnostic::Result;
use crate::number::{Float, FloatFormat};
use crate::parse::Parser;
use crate::print::Printer;
use crate::types::{Extent, FunctionType, Shape, Type};

/// A class of attributes: its Rust view, and its short form inside an op's format.
pub trait AttrCodec: 'static {
    /// What accessors return and builders take.
    type Value;
    /// The class in words, to follow "must be".
    const DESCRIPTION: &'static str;

    /// The Rust view of an attribute, if it is of this class.
    fn decode(cx: &Context, attr: Attr) -> Option<Self::Value>;

    /// The attribute for a Rust value.
    fn encode(cx: &Context, value: Self::Value) -> Attr;

    /// Reads the short form, which by default is the full one.
    ///
    /// # Errors
    /// If the text holds something else.
    fn parse(parser: &mut Parser) -> Result<Attr> {
        parser.attr()
    }

    /// Prints the short form.
    fn print(printer: &mut Printer, attr: Attr) {
        printer.attr(attr);
    }
}

/// Implements [`AttrCodec`] from a pair of closures, and optionally a pair for the short form.
#[macro_export]
macro_rules! attr_codec {
    (
        $codec:ty => $value:ty, $description:literal, decode: $decode:expr, encode: $encode:expr,
        $(parse: $parse:expr, print: $print:expr,)?
    ) => {
        impl $crate::attrs::AttrCodec for $codec {
            type Value = $value;
            const DESCRIPTION: &'static str = $description;

            #[inline]
            fn decode(cx: &$crate::Context, attr: $crate::Attr) -> Option<$value> {
                let decode: fn(&$crate::Context, $crate::Attr) -> Option<$value> = $decode;
                decode(cx, attr)
            }

            #[inline]
            fn encode(cx: &$crate::Context, value: $value) -> $crate::Attr {
                let encode: fn(&$crate::Context, $value) -> $crate::Attr = $encode;
                encode(cx, value)
            }

            $(fn parse(parser: &mut $crate::parse::Parser) -> $crate::Result<$crate::Attr> {
                let parse: fn(&mut $crate::parse::Parser) -> $crate::Result<$value> = $parse;
                let value = parse(parser)?;
                Ok(<Self as $crate::attrs::AttrCodec>::encode(parser.context(), value))
            }

            fn print(printer: &mut $crate::print::Printer, attr: $crate::Attr) {
                let print: fn(&mut $crate::print::Printer, $value) = $print;
                match <Self as $crate::attrs::AttrCodec>::decode(printer.context(), attr) {
                    Some(value) => print(printer, value),
                    None => printer.attr(attr),
                }
            })?
        }
    };
}

attr_codec! {
    Attr => Attr, "an attribute",
    decode: |_, attr| Some(attr),
    encode: |_, attr| attr,
}

/// An attribute that has a type, such as `1 : i32`.
#[derive(Debug)]
pub struct Typed;

attr_codec! {
    Typed => Attr, "an attribute with a type",
    decode: |cx, attr| attr.ty(cx).map(|_| attr),
    encode: |_, attr| attr,
}

/// A unit attribute. An op's accessor for it says whether it is present.
#[derive(Debug)]
pub struct Flag;

attr_codec! {
    Flag => (), "a unit attribute",
    decode: |_, attr| (attr == Attr::UNIT).then_some(()),
    encode: |_, ()| Attr::UNIT,
    parse: |_| Ok(()),
    print: |_, ()| {},
}

attr_codec! {
    bool => bool, "true or false",
    decode: |_, attr| attr.as_bool(),
    encode: |_, value| Attr::bool(value),
}

attr_codec! {
    i32 => i32, "an i32",
    decode: |cx, attr| Some(attr.as_int_of(cx, Type::I32)?.signed() as i32),
    encode: |cx, value| Attr::integer(cx, Type::I32, value.into()),
    parse: |parser| parser.integer(),
    print: |printer, value| printer.integer(value),
}

attr_codec! {
    i64 => i64, "an i64",
    decode: |cx, attr| Some(attr.as_int_of(cx, Type::I64)?.signed()),
    encode: |cx, value| Attr::integer(cx, Type::I64, value),
    parse: |parser| parser.integer(),
    print: |printer, value| printer.integer(value),
}

macro_rules! float_codecs {
    ($float:ty, $format:ident, $description:literal, $array_description:literal) => {
        attr_codec! {
            $float => $float, $description,
            decode: |cx, attr| {
                Some(<$float>::from_bits(attr.as_float_of(cx, Type::$format)?.bits() as _))
            },
            encode: |cx, value| cx.attr(Float::from(value)),
            parse: |parser| {
                Ok(<$float>::from_bits(parser.float(FloatFormat::$format)?.bits() as _))
            },
            print: |printer, value| printer.display(Float::from(value)),
        }

        attr_codec! {
            DenseArray<$float> => Vec<$float>, $array_description,
            decode: |cx, attr| {
                let array = attr.get::<DenseArrayAttr>(cx).filter(|a| a.element == Type::$format)?;
                Some(array.bits.iter().map(|&bits| <$float>::from_bits(bits as _)).collect())
            },
            encode: |cx, values| {
                let bits = values.iter().map(|&value| Float::from(value).bits() as u64).collect();
                cx.attr(DenseArrayAttr { element: Type::$format, bits })
            },
            parse: |parser| parser.delimited("[", "]", |parser| {
                Ok(<$float>::from_bits(parser.float(FloatFormat::$format)?.bits() as _))
            }),
            print: |printer, values| {
                printer.delimited("[", "]", values.into_iter().map(Float::from), Printer::display);
            },
        }
    };
}

float_codecs!(f32, F32, "an f32", "an array<f32>");
float_codecs!(f64, F64, "an f64", "an array<f64>");

/// An integer attribute of type `index`.
#[derive(Debug)]
pub struct IndexAttr;

attr_codec! {
    IndexAttr => i64, "an index",
    decode: |cx, attr| Some(attr.as_int_of(cx, Type::INDEX)?.signed()),
    encode: |cx, value| Attr::integer(cx, Type::INDEX, value),
    parse: |parser| parser.integer(),
    print: |printer, value| printer.integer(value),
}

attr_codec! {
    Name => Name, "a string",
    decode: |cx, attr| attr.get(cx).copied(),
    encode: |cx, name| cx.attr(name),
    // In an op's format, a colon after the string doesn't start its type.
    parse: |parser| match parser.at("\"") {
        true => parser.name_literal(),
        false => {
            let (start, attr) = (parser.offset(), parser.attr()?);
            let name = Name::decode(parser.context(), attr);
            name.ok_or_else(|| parser.error_at(start, "expected a string"))
        }
    },
    print: |printer, name| printer.string(name.as_str(printer.context())),
}

/// The string that names a symbol. Its short form is `@name`.
#[derive(Debug)]
pub struct SymbolName;

attr_codec! {
    SymbolName => Name, "a string",
    decode: Name::decode,
    encode: Name::encode,
    parse: |parser| parser.symbol_name(),
    print: |printer, name| printer.symbol_name(name),
}

/// A reference of one name, to a symbol in the nearest symbol table.
#[derive(Debug)]
pub struct FlatSymbolRef;

attr_codec! {
    FlatSymbolRef => Name, "a symbol reference without nesting",
    decode: |cx, attr| {
        attr.get::<SymbolRef>(cx).filter(|path| path.nested.is_empty()).map(|path| path.root)
    },
    encode: |cx, name| cx.attr(SymbolRef::from(name)),
}

attr_codec! {
    SymbolRef => SymbolRef, "a symbol reference",
    decode: |cx, attr| attr.get(cx).cloned(),
    encode: |cx, path| cx.attr(path),
}

attr_codec! {
    Type => Type, "a type",
    decode: |cx, attr| attr.get(cx).copied(),
    encode: |cx, ty| cx.attr(ty),
}

attr_codec! {
    FunctionType => FunctionType, "a function type",
    decode: |cx, attr| attr.get::<Type>(cx)?.get(cx).cloned(),
    encode: |cx, function| cx.attr(cx.ty(function)),
}

attr_codec! {
    DictionaryAttr => DictionaryAttr, "a dictionary",
    decode: |cx, attr| attr.get(cx).cloned(),
    encode: |cx, dictionary| cx.attr(dictionary),
}

/// An array whose elements are all of one class.
#[derive(Debug)]
pub struct ArrayOf<C>(PhantomData<C>);

impl<C: AttrCodec> AttrCodec for ArrayOf<C> {
    type Value = Vec<C::Value>;
    const DESCRIPTION: &'static str = "an array with elements of the right kind";

    fn decode(cx: &Context, attr: Attr) -> Option<Self::Value> {
        attr.get::<ArrayAttr>(cx)?.0.iter().map(|&element| C::decode(cx, element)).collect()
    }

    fn encode(cx: &Context, values: Self::Value) -> Attr {
        cx.attr(ArrayAttr(values.into_iter().map(|value| C::encode(cx, value)).collect()))
    }
}

/// `array<i32: ...>`, or the same of `i64`, `f32` or `f64`. Its short form is `[1, 2]`.
#[derive(Debug)]
pub struct DenseArray<T>(PhantomData<T>);

macro_rules! dense_array_codec {
    ($signed:ty, $unsigned:ty, $element:expr, $description:literal) => {
        attr_codec! {
            DenseArray<$signed> => Vec<$signed>, $description,
            decode: |cx, attr| {
                let array = attr.get::<DenseArrayAttr>(cx).filter(|a| a.element == $element)?;
                Some(array.bits.iter().map(|&bits| bits as $signed).collect())
            },
            encode: |cx, values| {
                let bits = values.iter().map(|&value| u64::from(value as $unsigned)).collect();
                cx.attr(DenseArrayAttr { element: $element, bits })
            },
            parse: |parser| parser.delimited("[", "]", |parser| parser.integer()),
            print: |printer, values| printer.delimited("[", "]", values, Printer::integer),
        }
    };
}

dense_array_codec!(i32, u32, Type::I32, "an array<i32>");
dense_array_codec!(i64, u64, Type::I64, "an array<i64>");

/// An `array<i64: ...>` in which the lowest number stands for a value that an operand gives.
#[derive(Debug)]
pub struct Extents;

attr_codec! {
    Extents => Shape, "an array<i64>",
    decode: |cx, attr| {
        let array = attr.get::<DenseArrayAttr>(cx).filter(|array| array.element == Type::I64)?;
        let extent = |&bits: &u64| match bits as i64 {
            i64::MIN => Extent::Dynamic,
            number => Extent::Static(number),
        };
        Some(array.bits.iter().map(extent).collect())
    },
    encode: |cx, extents| {
        let numbers = extents.iter().map(|extent| extent.as_static().unwrap_or(i64::MIN));
        DenseArray::<i64>::encode(cx, numbers.collect())
    },
}
