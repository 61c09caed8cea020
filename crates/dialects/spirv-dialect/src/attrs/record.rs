//! Attributes that are written as named fields, as in `#spirv.name<a = 1, b = 2>`.

use gyre_ir_core::parse::Parser;
use gyre_ir_core::print::Printer;
use gyre_ir_core::{Attr, Name, Result, Type};

use crate::enums::{Angled, Enum, LinkageType, LoadCacheControl, Scope, StoreCacheControl};

/// The value of a field.
pub(super) trait Field: Sized {
    fn parse(parser: &mut Parser) -> Result<Self>;
    fn print(&self, printer: &mut Printer);
}

impl<T: Field> Field for Option<T> {
    fn parse(parser: &mut Parser) -> Result<Self> {
        T::parse(parser).map(Some)
    }

    fn print(&self, printer: &mut Printer) {
        printer.each(self, |printer, value| value.print(printer));
    }
}

impl<T: Field> Field for Vec<T> {
    fn parse(parser: &mut Parser) -> Result<Self> {
        parser.delimited("[", "]", T::parse)
    }

    fn print(&self, printer: &mut Printer) {
        printer.delimited("[", "]", self, |printer, value| value.print(printer));
    }
}

macro_rules! fields {
    ($($ty:ty: $parse:expr, $print:expr;)*) => {$(
        impl Field for $ty {
            fn parse(parser: &mut Parser) -> Result<Self> {
                let parse: fn(&mut Parser) -> Result<Self> = $parse;
                parse(parser)
            }

            fn print(&self, printer: &mut Printer) {
                let print: fn(&mut Printer, Self) = $print;
                print(printer, *self);
            }
        }
    )*};
}

fields! {
    u32: |parser| parser.integer(), |printer, value| printer.integer(value);
    bool: parse_bool, |printer, value| printer.display(value);
    Type: |parser| parser.ty(), |printer, ty| printer.ty(ty);
    Attr: |parser| parser.attr(), |printer, attr| printer.attr(attr);
    Name: |parser| parser.name_literal(), |out, name| out.string(name.as_str(out.context()));
    Scope: Angled::parse_value, Angled::print_value;
    LinkageType: Angled::parse_value, Angled::print_value;
    LoadCacheControl: Enum::parse, |printer, value| Enum::print(value, printer);
    StoreCacheControl: Enum::parse, |printer, value| Enum::print(value, printer);
}

fn parse_bool(parser: &mut Parser) -> Result<bool> {
    let start = parser.offset();
    parser.attr()?.as_bool().ok_or_else(|| parser.error_at(start, "expected true or false"))
}

/// Declares such attributes. A field with a default may be left out, and is not printed then.
macro_rules! records {
    (@impl_default $name:ident $($field:ident $default:expr,)*) => {
        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }
    };
    (@impl_default $($with_required_fields:tt)*) => {};
    (@default) => { None };
    (@default $default:expr) => { Some($default) };
    ($(
        $(#[$doc:meta])*
        $name:ident $mnemonic:literal {
            $($(#[$field_doc:meta])* $field:ident: $ty:ty $(= $default:expr)?,)*
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $ty,)*
        }

        impl $name {
            /// Reads the attribute from its `<`.
            pub(super) fn parse(parser: &mut Parser) -> Result<Self> {
                let start = parser.offset();
                $(let mut $field: Option<$ty> = None;)*
                parser.expect("<")?;
                parser.each_until(">", |parser| {
                    let (offset, key) = (parser.offset(), parser.identifier("a field's name")?);
                    parser.expect("=")?;
                    match key {
                        $(stringify!($field) if $field.is_none() => {
                            $field = Some(Field::parse(parser)?);
                        })*
                        _ => {
                            let message = format_args!("'{key}' is unknown, or is given twice");
                            return Err(parser.error_at(offset, message));
                        }
                    }
                    Ok(())
                })?;
                let missing = |key| parser.error_at(start, format_args!("'{key}' is missing"));
                Ok(Self {$(
                    $field: $field
                        .or(records!(@default $($default)?))
                        .ok_or_else(|| missing(stringify!($field)))?,
                )*})
            }
        }

        records!(@impl_default $name $($field $($default)?,)*);

        impl DialectAttr for $name {
            fn print(&self, printer: &mut Printer) {
                printer.text(concat!("#spirv.", $mnemonic, "<"));
                let mut separator = "";
                $(
                    let default: Option<$ty> = records!(@default $($default)?);
                    if default.as_ref() != Some(&self.$field) {
                        printer.text(std::mem::replace(&mut separator, ", "));
                        printer.text(concat!(stringify!($field), " = "));
                        Field::print(&self.$field, printer);
                    }
                )*
                printer.text(">");
            }
        }
    )*};
}
pub(super) use records;
