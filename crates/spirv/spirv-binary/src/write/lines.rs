//! The places in the source that instructions came from.

use gyre_ir_core::attrs::Location;
use gyre_ir_core::{Attr, Context, Name, Op};
use rspirv::spirv::Op as Code;

use super::{Fallible, Writer};

impl Writer<'_> {
    /// States the place of the next instruction, if that was asked for.
    #[inline]
    pub(super) fn line(&mut self, op: Op) -> Fallible {
        if self.options.lines { self.write_line(op) } else { Ok(()) }
    }

    fn write_line(&mut self, op: Op) -> Fallible {
        let ir = self.ir;
        let Some((file, (line, column))) = first_place(ir, op.loc(ir).to_attr(ir)) else {
            return Ok(());
        };
        // A line holds until the end of its block.
        let line = (self.body.label, [self.string_id(ir.attr(file))?, line, column]);
        if std::mem::replace(&mut self.body.line, line) != line {
            self.body.code.emit(Code::Line, line.1);
        }
        Ok(())
    }
}

/// The file, line and column that a location leads to.
fn first_place(cx: &Context, mut location: Attr) -> Option<(Name, (u32, u32))> {
    loop {
        location = match location.get(cx)? {
            &Location::File { name, start, .. } => return Some((name, start)),
            &Location::Named(_, inner) => inner?,
            &Location::CallSite { callee, .. } => callee,
            Location::Fused(_, parts) => *parts.first()?,
            Location::Unknown => return None,
        };
    }
}
