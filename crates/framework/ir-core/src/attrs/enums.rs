//! Attributes that hold one keyword, or a set of flags.

use std::hash::{Hash, Hasher};

use super::{Attr, AttrCodec};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::keyword::UnknownKeyword;
use crate::parse::Parser;
use crate::print::Printer;
use crate::types::Type;

/// How an enum is written where no op's format gives it a shorter form.
#[derive(Clone, Copy, Debug)]
pub enum EnumStyle {
    /// `#arith.fastmath<fast>`.
    Angled,
    /// `#gpu<dim x>`.
    Spaced,
    /// A plain integer attribute of this type.
    Integer(Type),
}

/// The keywords of an enum attribute. Declare one with [`enum_attr!`](crate::enum_attr).
#[derive(Debug)]
pub struct EnumDef {
    /// The dialect and the mnemonic, as in `gpu.dim`.
    pub name: &'static str,
    /// How it is written on its own.
    pub style: EnumStyle,
    /// Each keyword with its value. Of several with one value, the first is printed.
    pub cases: &'static [(&'static str, u32)],
    /// For a set of flags, what is printed between them: `","`, `", "` or `"|"`.
    pub separator: Option<&'static str>,
}

impl EnumDef {
    /// The value of one keyword.
    pub fn value_of(&self, keyword: impl AsRef<[u8]>) -> Option<u32> {
        self.cases.iter().find(|case| case.0.as_bytes() == keyword.as_ref()).map(|case| case.1)
    }

    /// The keyword that stands for exactly this value.
    pub fn keyword_of(&self, value: u32) -> Option<&'static str> {
        self.cases.iter().find(|case| case.1 == value).map(|case| case.0)
    }

    fn unknown(&self, word: &str) -> UnknownKeyword {
        UnknownKeyword::new(word, self.name, self.cases.iter().map(|case| case.0))
    }

    /// Reads a keyword, or for flags several.
    ///
    /// # Errors
    /// If a word is missing, or is none of the keywords.
    pub fn parse_keywords(&self, parser: &mut Parser) -> Result<u32> {
        let mut value = 0;
        loop {
            let offset = parser.offset();
            let keyword = match parser.at("\"") {
                true => parser.string_literal()?,
                false => parser.identifier("a keyword")?.as_bytes().into(),
            };
            let Some(case) = self.value_of(&keyword) else {
                return Err(
                    parser.error_at(offset, self.unknown(&String::from_utf8_lossy(&keyword)))
                );
            };
            value |= case;
            if !self.separator.is_some_and(|separator| parser.eat(separator.trim_end())) {
                return Ok(value);
            }
        }
    }

    /// Prints the keyword, or for flags the keywords, of a value.
    pub fn print_keywords(&self, printer: &mut Printer, value: u32) {
        if let Some(keyword) = self.keyword_of(value) {
            return printer.text(keyword);
        }
        let mut left = value;
        for &(keyword, flag) in self.cases {
            if flag.is_power_of_two() && left & flag != 0 {
                printer.text(if left == value { "" } else { self.separator.unwrap_or_default() });
                printer.text(keyword);
                left &= !flag;
            }
        }
    }

    /// The attribute for a value.
    pub fn encode(&'static self, cx: &Context, value: u32) -> Attr {
        match self.style {
            EnumStyle::Integer(ty) => Attr::integer(cx, ty, value.into()),
            _ => cx.attr(EnumAttr { def: self, value }),
        }
    }

    /// The value in an attribute of this enum.
    #[inline]
    pub fn decode(&self, cx: &Context, attr: Attr) -> Option<u32> {
        match self.style {
            EnumStyle::Integer(ty) => attr.as_int_of(cx, ty)?.unsigned().try_into().ok(),
            _ => attr.get::<EnumAttr>(cx).filter(|attr| attr.def == self).map(|attr| attr.value),
        }
    }
}

impl PartialEq for EnumDef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for EnumDef {}

impl Hash for EnumDef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// A value of some enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EnumAttr {
    /// The enum.
    pub def: &'static EnumDef,
    /// The value.
    pub value: u32,
}

/// A Rust type that stands for an enum attribute. In an op's format it is its bare keywords.
pub trait Keywords: Copy + 'static {
    /// The keywords. It must point to a `static`, since enums are told apart by address.
    const DEF: &'static EnumDef;
    /// The Rust value for a number.
    fn from_value(value: u32) -> Option<Self>;
    /// The number for a Rust value.
    fn value(self) -> u32;

    /// The Rust value for a keyword, or for flags with their separator between them.
    ///
    /// # Errors
    /// If a word is no keyword.
    fn from_keywords(text: &str) -> Result<Self, UnknownKeyword> {
        let def = Self::DEF;
        let words = match def.separator {
            Some(separator) => Vec::from_iter(text.split(separator.trim_end()).map(str::trim)),
            None => vec![text],
        };
        let mut value = 0;
        for word in words {
            value |= def.value_of(word).ok_or_else(|| def.unknown(word))?;
        }
        Self::from_value(value).ok_or_else(|| def.unknown(text))
    }
}

/// An attribute that holds an enum: the enum's own, or one that a dialect names after itself.
pub trait Spelling: 'static {
    /// What it holds.
    type Enum: Keywords;
    /// How it is written. It must point to a `static`, with the cases of [`Self::Enum`].
    const SPELLED: &'static EnumDef;
}

impl<E: Keywords> Spelling for E {
    type Enum = E;
    const SPELLED: &'static EnumDef = E::DEF;
}

impl<S: Spelling> AttrCodec for S {
    type Value = S::Enum;
    const DESCRIPTION: &'static str = S::SPELLED.name;

    fn decode(cx: &Context, attr: Attr) -> Option<S::Enum> {
        S::Enum::from_value(S::SPELLED.decode(cx, attr)?)
    }

    fn encode(cx: &Context, value: S::Enum) -> Attr {
        S::SPELLED.encode(cx, value.value())
    }

    fn parse(parser: &mut Parser) -> Result<Attr> {
        let value = S::SPELLED.parse_keywords(parser)?;
        Ok(S::SPELLED.encode(parser.context(), value))
    }

    fn print(printer: &mut Printer, attr: Attr) {
        match S::SPELLED.decode(printer.context(), attr) {
            Some(value) => S::SPELLED.print_keywords(printer, value),
            None => printer.attr(attr),
        }
    }
}

/// Declares an enum attribute, or a set of flags, together with its Rust type.
///
/// ```
/// gyre_ir_core::enum_attr! {
///     /// An axis.
///     pub enum Axis("toy.axis", Spaced) {
///         X = 0 => "x",
///         Y = 1 => "y",
///     }
/// }
/// gyre_ir_core::enum_attr! {
///     /// What may be done to a buffer.
///     pub flags Access("toy.access", Angled, ", ") {
///         NONE = 0 => "none",
///         READ = 1 => "read",
///         WRITE = 2 => "write",
///     }
/// }
/// assert_eq!("y".parse(), Ok(Axis::Y));
/// assert_eq!("read, write".parse(), Ok(Access::READ | Access::WRITE));
/// ```
#[macro_export]
macro_rules! enum_attr {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $name:ident($mnemonic:literal, $style:expr) {
            $($(#[$doc:meta])* $case:ident = $value:literal => $keyword:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name {
            $($(#[$doc])* #[doc = concat!("`", $keyword, "`")] $case = $value,)*
        }

        impl $crate::attrs::Keywords for $name {
            $crate::enum_attr!(@def $mnemonic, $style, None, $(($keyword, $value))*);

            fn from_value(value: u32) -> Option<Self> {
                match value {
                    $($value => Some(Self::$case),)*
                    _ => None,
                }
            }

            fn value(self) -> u32 {
                self as u32
            }
        }

        $crate::enum_attr!(@from_str $name);
    };
    (
        $(#[$meta:meta])*
        $visibility:vis flags $name:ident($mnemonic:literal, $style:expr, $separator:literal) {
            $($(#[$doc:meta])* $case:ident = $value:literal => $keyword:literal,)*
        }
    ) => {
        $crate::macro_support::bitflags! {
            $(#[$meta])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            $visibility struct $name: u32 {
                $($(#[$doc])* #[doc = concat!("`", $keyword, "`")] const $case = $value;)*
            }
        }

        impl $crate::attrs::Keywords for $name {
            $crate::enum_attr!(@def $mnemonic, $style, Some($separator), $(($keyword, $value))*);

            fn from_value(value: u32) -> Option<Self> {
                Self::from_bits(value)
            }

            fn value(self) -> u32 {
                self.bits()
            }
        }

        $crate::enum_attr!(@from_str $name);
    };
    (@from_str $name:ident) => {
        impl ::core::str::FromStr for $name {
            type Err = $crate::UnknownKeyword;

            #[inline]
            fn from_str(text: &str) -> ::core::result::Result<Self, $crate::UnknownKeyword> {
                <Self as $crate::attrs::Keywords>::from_keywords(text)
            }
        }
    };
    (@def $mnemonic:literal, $style:expr, $separator:expr, $($case:tt)*) => {
        const DEF: &'static $crate::attrs::EnumDef = {
            use $crate::attrs::{EnumDef, EnumStyle::*};
            static DEF: EnumDef = EnumDef {
                name: $mnemonic,
                style: $style,
                cases: &[$($case),*],
                separator: $separator,
            };
            &DEF
        };
    };
}
