//! `loc(...)`.

use super::Printer;
use super::aliases::{Aliasing, Item, Mention};
use crate::attrs::{Attr, Location};
use crate::location::Loc;
use crate::recursive;

impl Printer<'_> {
    /// Prints what `op` prints, and then the op's location.
    pub(super) fn located<P: AsMut<Self>>(printer: &mut P, loc: Loc, op: impl FnOnce(&mut P)) {
        let location = loc.to_attr(printer.as_mut().cx);
        if let Aliasing::Gather = printer.as_mut().aliasing {
            printer.as_mut().mentions.push(Mention::Trailing(location));
            return op(printer);
        }
        op(printer);
        printer.as_mut().delimited(" loc(", ")", [location], Self::location);
    }

    /// Prints the location of a block's argument, if locations are printed. An alias for it is
    /// defined, as in MLIR, but not used.
    #[inline]
    pub fn argument_location(&mut self, loc: Loc) {
        if self.options.locations {
            let location = loc.to_attr(self.cx);
            match self.aliasing {
                Aliasing::Gather => self.location(location),
                _ => self.delimited(" loc(", ")", [location], Self::spelled_location),
            }
        }
    }

    fn location(&mut self, attr: Attr) {
        if !self.abbreviate(Item::Attr(attr)) {
            self.spelled_location(attr);
        }
    }

    #[recursive]
    pub(super) fn spelled_location(&mut self, attr: Attr) {
        match attr.get(self.cx).unwrap_or(&Location::Unknown) {
            Location::Unknown => self.text("unknown"),
            Location::File { name, start, end } => {
                self.string(name.as_str(self.cx));
                self.display(format_args!(":{}:{}", start.0, start.1));
                if end.0 != start.0 {
                    self.display(format_args!(" to {}:{}", end.0, end.1));
                } else if end.1 != start.1 {
                    self.display(format_args!(" to :{}", end.1));
                }
            }
            Location::Named(name, inner) => {
                self.string(name.as_str(self.cx));
                if let Some(inner) = *inner {
                    self.delimited("(", ")", [inner], Self::location);
                }
            }
            Location::CallSite { callee, caller } => {
                self.delimited("callsite(", " at ", [*callee], Self::location);
                self.delimited("", ")", [*caller], Self::location);
            }
            Location::Fused(metadata, parts) => {
                self.text("fused");
                if let Some(metadata) = *metadata {
                    self.delimited("<", ">", [metadata], Self::attr);
                }
                self.delimited("[", "]", parts.iter().copied(), Self::location);
            }
        }
    }
}
