//! Attributes.

use hashbrown::HashSet;

use super::Parser;
use crate::affine::{AffineMap, IntegerSet};
use crate::attrs::{
    ArrayAttr, Attr, BytesAttr, DictionaryAttr, EnumDef, EnumStyle, NamedAttr, OpaqueAttr,
    StridedLayout, SymbolRef, TypedStringAttr,
};
use crate::def::Dialect;
use crate::diagnostic::Result;
use crate::types::{Extent, Type};

impl Parser<'_> {
    /// Takes an attribute.
    #[inline]
    pub fn attr(&mut self) -> Result<Attr> {
        if !self.at_number() {
            return self.nested(|parser| parser.other_attr(None));
        }
        let literal = self.literal()?;
        let ty = if self.eat(":") { self.ty()? } else { literal.default_type() };
        self.number_attr(literal, ty)
    }

    /// Takes an attribute whose type is known, and so is not written after it.
    pub fn attr_of_type(&mut self, ty: Type) -> Result<Attr> {
        match self.at_number() {
            true => self.number_of_type(ty),
            false => self.nested(|parser| parser.other_attr(Some(ty))),
        }
    }

    fn other_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let cx = self.cx;
        match self.peek() {
            b'"' => {
                let bytes = self.string_literal()?;
                let text = match str::from_utf8(&bytes) {
                    Ok(text) => Attr::string(cx, text),
                    Err(_) => cx.attr(BytesAttr(bytes.into())),
                };
                let ty = if ty.is_none() && self.eat(":") { self.ty()? } else { Type::NONE };
                Ok(if ty == Type::NONE { text } else { cx.attr(TypedStringAttr { text, ty }) })
            }
            b'[' => Ok(cx.attr(ArrayAttr(self.delimited("[", "]", Self::attr)?.into()))),
            b'{' => Ok(cx.attr(DictionaryAttr::new(cx, self.named_attrs()?))),
            b'@' => Ok(cx.attr(self.symbol_ref()?)),
            b'#' => self.dialect_attr(),
            _ if self.eat_keyword("true") => Ok(Attr::TRUE),
            _ if self.eat_keyword("false") => Ok(Attr::FALSE),
            _ if self.eat_keyword("unit") => Ok(Attr::UNIT),
            _ if self.eat_keyword("dense") => self.elements(ty),
            _ if self.eat_keyword("array") => self.enclosed("<", ">", Self::dense_array),
            _ if self.eat_keyword("strided") => self.enclosed("<", ">", Self::strided_layout),
            _ if self.eat_keyword("loc") => self.enclosed("(", ")", Self::location),
            _ if self.eat_keyword("sparse") => self.sparse(ty),
            _ if self.eat_keyword("dense_resource") => self.dense_resource(ty),
            _ if self.eat_keyword("distinct") => self.distinct(),
            _ if self.eat_keyword("affine_map") => {
                Ok(cx.attr(self.enclosed("<", ">", AffineMap::parse_body)?))
            }
            _ if self.eat_keyword("affine_set") => {
                Ok(cx.attr(self.enclosed("<", ">", IntegerSet::parse_body)?))
            }
            _ if self.at_type() => Ok(cx.attr(self.ty()?)),
            _ => Err(self.expected("an attribute")),
        }
    }

    /// Takes `{name = attribute, name}`, and returns the entries as they were written.
    pub fn named_attrs(&mut self) -> Result<Vec<NamedAttr>> {
        let mut names = HashSet::new();
        self.delimited("{", "}", |parser| {
            let (start, name) = (parser.offset(), parser.name("an attribute's name")?);
            let text = name.as_str(parser.cx);
            if text.is_empty() {
                return Err(parser.error_at(start, "an attribute's name can't be empty"));
            } else if !names.insert(name) {
                return Err(parser.error_at(start, format_args!("'{text}' is given twice")));
            }
            let value = if parser.eat("=") { parser.attr()? } else { Attr::UNIT };
            Ok(NamedAttr { name, value })
        })
    }

    /// Takes a dictionary if one is next.
    pub fn optional_dictionary(&mut self) -> Result<Option<Attr>> {
        self.at("{").then(|| self.attr()).transpose()
    }

    /// Takes `@outer::@inner`.
    pub fn symbol_ref(&mut self) -> Result<SymbolRef> {
        let mut path = SymbolRef::from(self.symbol_name()?);
        while self.eat("::") {
            path.nested.push(self.symbol_name()?);
        }
        Ok(path)
    }

    /// Takes an integer or `?`.
    pub fn extent(&mut self) -> Result<Extent> {
        if self.eat("?") { Ok(Extent::Dynamic) } else { self.integer().map(Extent::Static) }
    }

    fn strided_layout(&mut self) -> Result<Attr> {
        let strides = self.delimited("[", "]", Self::extent)?.into();
        let mut offset = Extent::Static(0);
        if self.eat(",") {
            self.expect_keyword("offset")?;
            self.expect(":")?;
            offset = self.extent()?;
        }
        Ok(self.cx.attr(StridedLayout { strides, offset }))
    }

    fn dialect_attr(&mut self) -> Result<Attr> {
        self.dialect_symbol(
            |aliases| &aliases.attrs,
            Self::attr_after_mnemonic,
            |parser, dialect, text| {
                let ty = parser.eat(":").then(|| parser.ty()).transpose()?;
                Ok(parser.cx.attr(OpaqueAttr { dialect, text, ty }))
            },
        )
    }

    fn attr_after_mnemonic(&mut self, dialect: &Dialect, mnemonic: &str) -> Option<Result<Attr>> {
        if let Some((_, parse)) = dialect.attrs.iter().find(|entry| entry.0 == mnemonic) {
            return Some(parse(self));
        }
        let is_named = |def: &&&EnumDef| def.name.get(dialect.name.len() + 1..) == Some(mnemonic);
        let def = dialect.enums.iter().find(is_named)?;
        let value = match def.style {
            EnumStyle::Spaced => def.parse_keywords(self),
            _ => self.enclosed("<", ">", |parser| def.parse_keywords(parser)),
        };
        Some(value.map(|value| def.encode(self.cx, value)))
    }
}
