//! `loc(...)`.

use super::Parser;
use crate::attrs::{Attr, Location};
use crate::context::Name;
use crate::diagnostic::Result;
use crate::location::Loc;

/// The use of an alias for a location before its definition.
pub(super) struct PendingLocation {
    loc: Loc,
    alias: Box<str>,
    offset: usize,
}

impl Parser<'_> {
    /// Takes the `loc(...)` after an op or an argument, if there is one, and adds it to `loc`.
    #[inline(always)]
    pub fn trailing_location(&mut self, loc: Loc) -> Result<Loc> {
        if self.at_keyword("loc") { self.given_location(loc) } else { Ok(loc) }
    }

    #[inline(never)]
    fn given_location(&mut self, loc: Loc) -> Result<Loc> {
        self.expect_keyword("loc")?;
        self.enclosed("(", ")", |parser| parser.origin(loc))
    }

    fn origin(&mut self, loc: Loc) -> Result<Loc> {
        if !self.at("#") {
            return Ok(loc.with_origin(self.cx, self.location()?));
        }
        let (offset, alias) = (self.offset(), self.prefixed_name(b'#', "an alias")?);
        let loc = loc.with_pending_origin(self.cx);
        self.pending_locations.push(PendingLocation { loc, alias: alias.into(), offset });
        Ok(loc)
    }

    pub(super) fn resolve_pending_locations(&mut self) -> Result {
        for PendingLocation { loc, alias, offset } in std::mem::take(&mut self.pending_locations) {
            match self.aliases.attrs.get(&*alias) {
                Some(alias) if alias.value.is::<Location>(self.cx) => {
                    loc.resolve_origin(self.cx, alias.value)
                }
                _ => return Err(self.error_at(offset, format_args!("'{alias}' is not a location"))),
            }
        }
        Ok(())
    }

    /// Takes what is between the parentheses of `loc(...)`.
    pub(super) fn location(&mut self) -> Result<Attr> {
        if self.at("#") {
            let (start, attr) = (self.offset(), self.attr()?);
            let error = || self.error_at(start, "this is not a location");
            return attr.is::<Location>(self.cx).then_some(attr).ok_or_else(error);
        }
        Ok(match self.nested(Self::spelled_location)? {
            Location::Fused(metadata, parts) => Location::fuse(self.cx, metadata, &parts),
            other => self.cx.attr(other),
        })
    }

    fn spelled_location(&mut self) -> Result<Location> {
        if self.eat_keyword("unknown") {
            Ok(Location::Unknown)
        } else if self.eat_keyword("callsite") {
            self.enclosed("(", ")", |parser| {
                let callee = parser.location()?;
                parser.expect_keyword("at")?;
                Ok(Location::CallSite { callee, caller: parser.location()? })
            })
        } else if self.eat_keyword("fused") {
            let metadata = self.at("<").then(|| self.enclosed("<", ">", Self::attr)).transpose()?;
            Ok(Location::Fused(metadata, self.delimited("[", "]", Self::location)?.into()))
        } else if self.at("\"") {
            let name = self.name_literal()?;
            if self.eat(":") {
                return self.file_range(name);
            }
            let inner =
                self.at("(").then(|| self.enclosed("(", ")", Self::location)).transpose()?;
            Ok(Location::Named(
                name,
                inner.filter(|at| at.get(self.cx) != Some(&Location::Unknown)),
            ))
        } else {
            Err(self.expected("a location"))
        }
    }

    fn file_range(&mut self, name: Name) -> Result<Location> {
        let line = self.integer()?;
        let start = (line, if self.eat(":") { self.integer()? } else { 0 });
        let mut end = start;
        if self.eat_keyword("to") {
            end.0 = if self.at(":") { line } else { self.integer()? };
            self.expect(":")?;
            end.1 = self.integer()?;
        }
        Ok(Location::File { name, start, end })
    }
}
